package helmtest

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
)

const indexField = "metadata.annotations['batch.kubernetes.io/job-completion-index']"

// Container is what a kubelet would hand to a Pod's program, with every mount path moved under a local folder.
// Env holds only the Pod's own variables: add KUBECONFIG, and keep --listen on loopback, before running it.
type Container struct {
	Args, Env []string
}

// Container writes the volumes of pod under root, and resolves its arguments and environment.
// Calls with the same root share a claim's contents. index is the Pod's place in an Indexed Job.
func (r *Release) Container(t testing.TB, pod corev1.PodTemplateSpec, root string, index int) Container {
	t.Helper()
	spec := pod.Spec.Containers[0]
	var rewrites []string
	for _, mount := range spec.VolumeMounts {
		dir := filepath.Join(root, mount.MountPath)
		rewrites = append(rewrites, "="+mount.MountPath, "="+dir)
		for _, volume := range pod.Spec.Volumes {
			if volume.Name == mount.Name {
				writeFiles(t, dir, r.files(t, volume))
			}
		}
	}
	var c Container
	for _, source := range spec.EnvFrom {
		for name, value := range r.secret(t, source.SecretRef.Name) {
			c.Env = append(c.Env, name+"="+string(value))
		}
	}
	for _, v := range spec.Env {
		value := r.value(t, v, index)
		c.Env = append(c.Env, strings.NewReplacer(rewrites...).Replace(v.Name+"="+value))
		rewrites = append(rewrites, "$("+v.Name+")", value)
	}
	for _, arg := range spec.Args {
		c.Args = append(c.Args, strings.NewReplacer(rewrites...).Replace(arg))
	}
	return c
}

func (r *Release) value(t testing.TB, v corev1.EnvVar, index int) string {
	t.Helper()
	switch from := v.ValueFrom; {
	case from == nil:
		return v.Value
	case from.SecretKeyRef != nil:
		return string(r.secret(t, from.SecretKeyRef.Name)[from.SecretKeyRef.Key])
	case from.FieldRef != nil && from.FieldRef.FieldPath == indexField:
		return strconv.Itoa(index)
	}
	t.Fatalf("cannot resolve the variable %s", v.Name)
	return ""
}

func (r *Release) secret(t testing.TB, name string) map[string][]byte {
	t.Helper()
	return Get[map[string][]byte](t, r, "secret/"+name, "{.data}")
}

func (r *Release) files(t testing.TB, volume corev1.Volume) map[string][]byte {
	t.Helper()
	files := map[string][]byte{}
	if source := volume.ConfigMap; source != nil {
		for name, text := range Get[map[string]string](t, r, "configmap/"+source.Name, "{.data}") {
			files[name] = []byte(text)
		}
	}
	if source := volume.Secret; source != nil {
		data := r.secret(t, source.SecretName)
		if len(source.Items) == 0 {
			return data
		}
		for _, item := range source.Items {
			if content, ok := data[item.Key]; ok {
				files[item.Path] = content
			} else if source.Optional == nil || !*source.Optional {
				t.Fatalf("the Pod would not start: Secret %s has no key %s", source.SecretName, item.Key)
			}
		}
	}
	return files
}

func writeFiles(t testing.TB, dir string, files map[string][]byte) {
	t.Helper()
	if err := os.MkdirAll(dir, 0o700); err != nil {
		t.Fatal(err)
	}
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, content, 0o600); err != nil {
			t.Fatal(err)
		}
	}
}
