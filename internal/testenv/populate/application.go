package populate

import (
	"fmt"
	"maps"
	"strconv"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

const replicas = 8

// application is sixteen objects: two ConfigMaps, a Secret, a Service, a Deployment, three ReplicaSets and eight Pods.
func (t *tenant) application(app string) {
	labels := map[string]string{"app.kubernetes.io/name": app, "app.kubernetes.io/part-of": t.namespace}
	named := func(name string) metav1.ObjectMeta { return metav1.ObjectMeta{Name: name, Labels: labels} }
	t.add(object{APIVersion: "v1", Kind: "ConfigMap", Metadata: named(app + "-config"), Data: map[string]string{"app.conf": t.text(t.size())}})
	t.add(object{APIVersion: "v1", Kind: "ConfigMap", Metadata: named(app + "-env"), Data: map[string]string{"OPTIONS": t.text(t.size())}})
	t.add(object{APIVersion: "v1", Kind: "Secret", Metadata: named(app), Type: "Opaque", Data: map[string]string{"token": t.base64(t.size())}})
	t.add(object{APIVersion: "v1", Kind: "Service", Metadata: named(app), Spec: corev1.ServiceSpec{
		Type: corev1.ServiceTypeClusterIP, Selector: labels,
		Ports: []corev1.ServicePort{{Name: "http", Port: 80, TargetPort: intstr.FromString("http")}},
	}})
	pod := t.podSpec(app)
	deployment := t.add(object{APIVersion: "apps/v1", Kind: "Deployment", Metadata: named(app), Spec: workload(labels, replicas, pod)})
	for revision, count := range []int32{0, 0, replicas} {
		hash, selector := t.hex(5), maps.Clone(labels)
		selector["pod-template-hash"] = hash
		set := t.add(object{APIVersion: "apps/v1", Kind: "ReplicaSet", Spec: workload(selector, count, pod), Metadata: metav1.ObjectMeta{
			Name: app + "-" + hash, Labels: selector, OwnerReferences: deployment,
			Annotations: map[string]string{"deployment.kubernetes.io/revision": strconv.Itoa(revision + 1)},
		}})
		for i := range count {
			t.add(object{
				APIVersion: "v1", Kind: "Pod", Spec: pod, Status: corev1.PodStatus{Phase: corev1.PodPending},
				Metadata: metav1.ObjectMeta{Name: fmt.Sprintf("%s-%s-%d", app, hash, i), Labels: selector, OwnerReferences: set},
			})
		}
	}
}

// workload is the spec of a ReplicaSet, which is also a valid one for a Deployment.
func workload(labels map[string]string, count int32, pod corev1.PodSpec) appsv1.ReplicaSetSpec {
	return appsv1.ReplicaSetSpec{
		Replicas: &count,
		Selector: &metav1.LabelSelector{MatchLabels: labels},
		Template: corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: labels}, Spec: pod},
	}
}

func local(name string) corev1.LocalObjectReference { return corev1.LocalObjectReference{Name: name} }

func (t *tenant) podSpec(app string) corev1.PodSpec {
	return corev1.PodSpec{
		Containers:      []corev1.Container{t.container(app, "http", 8080, t.between(4, 24)), t.container(app, "proxy", 9090, 2)},
		SecurityContext: &corev1.PodSecurityContext{RunAsNonRoot: new(true), RunAsUser: new(int64(1000))},
		Volumes: []corev1.Volume{
			{Name: "config", VolumeSource: corev1.VolumeSource{
				ConfigMap: &corev1.ConfigMapVolumeSource{LocalObjectReference: local(app + "-config")},
			}},
			{Name: "secret", VolumeSource: corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{SecretName: app}}},
		},
	}
}

func (t *tenant) container(app, name string, port int32, variables int) corev1.Container {
	token := &corev1.SecretKeySelector{LocalObjectReference: local(app), Key: "token"}
	env := []corev1.EnvVar{{Name: "TOKEN", ValueFrom: &corev1.EnvVarSource{SecretKeyRef: token}}}
	for i := range variables {
		env = append(env, corev1.EnvVar{Name: fmt.Sprintf("SETTING_%d", i), Value: t.hex(12)})
	}
	probe := &corev1.Probe{
		ProbeHandler:        corev1.ProbeHandler{HTTPGet: &corev1.HTTPGetAction{Path: "/healthz", Port: intstr.FromInt32(port)}},
		InitialDelaySeconds: 5,
	}
	return corev1.Container{
		Name:    name,
		Image:   fmt.Sprintf("registry.example.com/%s/%s:1.%d.0", app, name, t.rng.IntN(40)),
		Args:    []string{fmt.Sprintf("--listen=:%d", port), "--config=/etc/app/app.conf"},
		Ports:   []corev1.ContainerPort{{Name: name, ContainerPort: port}},
		EnvFrom: []corev1.EnvFromSource{{ConfigMapRef: &corev1.ConfigMapEnvSource{LocalObjectReference: local(app + "-env")}}},
		Env:     env,
		Resources: corev1.ResourceRequirements{
			Requests: corev1.ResourceList{"cpu": resource.MustParse("100m"), "memory": resource.MustParse("128Mi")},
			Limits:   corev1.ResourceList{"cpu": resource.MustParse("1"), "memory": resource.MustParse("512Mi")},
		},
		VolumeMounts:   []corev1.VolumeMount{{Name: "config", MountPath: "/etc/app"}, {Name: "secret", MountPath: "/etc/key"}},
		LivenessProbe:  probe,
		ReadinessProbe: probe,
	}
}
