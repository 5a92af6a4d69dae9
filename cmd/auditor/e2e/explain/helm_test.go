package explain_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"auditor/internal/testenv/testtools"
	"auditor/report"
)

// chart is a random chart, all of whose objects have the label "seed".
type chart struct {
	*rand.Rand
	name      string
	templates []string
	crds      []string
	// sets counts its StatefulSets, each of which makes one claim and one Pod.
	sets int
}

func pick(r *rand.Rand, choices ...string) string { return choices[r.IntN(len(choices))] }

func newChart(seed uint64) *chart {
	c := &chart{Rand: rand.New(rand.NewPCG(seed, 0)), name: fmt.Sprintf("seed-%d", seed)}
	for i := range 4 + c.IntN(8) {
		c.add(fmt.Sprintf("%s-%d", c.name, i))
	}
	if c.IntN(4) == 0 {
		c.crds = append(c.crds, fmt.Sprintf(`{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition,
  metadata: {name: things.%[1]s.test, labels: {seed: %[1]s}}, spec: {group: %[1]s.test, scope: Namespaced, names: {kind: Thing, plural: things},
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}}`, c.name))
	}
	return c
}

func (c *chart) add(name string) {
	annotations := pick(c.Rand, "", "", "", "",
		"helm.sh/resource-policy: keep", `helm.sh/resource-policy: " Keep"`, "helm.sh/resource-policy: delete")
	finalizers := pick(c.Rand, "", "", "", "", "", "example.test/hold")
	metadata := func() string {
		return fmt.Sprintf("metadata: {name: %s, labels: {seed: %s}, annotations: {%s}, finalizers: [%s]}", name, c.name, annotations, finalizers)
	}
	pods := fmt.Sprintf("selector: {matchLabels: {app: %s, seed: %s}}, template: {metadata: {labels: {app: %[1]s, seed: %[2]s}}, "+
		"spec: {containers: [{name: c, image: c}]}}", name, c.name)
	var manifest string
	switch c.IntN(10) {
	case 0:
		manifest = fmt.Sprintf("{apiVersion: apps/v1, kind: Deployment, %s, spec: {%s}}", metadata(), pods)
	case 1:
		c.sets++
		manifest = fmt.Sprintf("{apiVersion: apps/v1, kind: StatefulSet, %s, spec: {%s, persistentVolumeClaimRetentionPolicy: {whenDeleted: %s}, "+
			"volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]}}",
			metadata(), pods, pick(c.Rand, "Retain", "Delete"))
	case 2:
		manifest = fmt.Sprintf("{apiVersion: v1, kind: Service, %s, spec: {clusterIP: None, selector: {app: %s}}}", metadata(), name)
	case 3:
		manifest = fmt.Sprintf("{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, %s}", metadata())
	case 4:
		manifest = fmt.Sprintf("{apiVersion: v1, kind: List, items: [{apiVersion: v1, kind: ConfigMap, %s}]}", metadata())
	case 5, 6:
		finalizers, annotations = "", fmt.Sprintf("helm.sh/hook: %q", pick(c.Rand, "pre-install", "post-install,post-upgrade", "test",
			"pre-delete", "post-delete", "pre-install,pre-delete"))
		annotations += pick(c.Rand, "", ", helm.sh/hook-delete-policy: 'before-hook-creation,hook-succeeded'")
		manifest = fmt.Sprintf("{apiVersion: v1, kind: ConfigMap, %s}", metadata())
	case 7:
		elsewhere := strings.Replace(metadata(), "{name:", "{namespace: kube-public, name:", 1)
		manifest = fmt.Sprintf("{apiVersion: v1, kind: Secret, %s}", elsewhere)
	default:
		manifest = fmt.Sprintf("{apiVersion: v1, kind: %s, %s}", pick(c.Rand, "ConfigMap", "Secret", "ServiceAccount"), metadata())
		if c.IntN(2) == 0 {
			manifest = "{{ if .Release.IsInstall }}\n# Dropped by an upgrade\n" + manifest + "\n{{ end }}"
		}
	}
	c.templates = append(c.templates, "# "+name+"\n"+manifest)
}

func (c *chart) write(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	for path, documents := range map[string][]string{
		"Chart.yaml": {"{apiVersion: v2, name: seeded, version: 1.0.0}"}, "templates/all.yaml": c.templates, "crds/all.yaml": c.crds,
	} {
		if len(documents) == 0 {
			continue
		}
		path = filepath.Join(dir, path)
		content := []byte("# Seeded\n" + strings.Join(documents, "\n---\n"))
		if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, content, 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// states gives "live" or "terminating" for each of a chart's objects, and all that controllers made of them.
func (s scene) states(c *chart) map[string]string {
	const kinds = "cm,secret,sa,svc,endpoints,endpointslice,deploy,rs,sts,controllerrevision,pod,pvc,clusterrole,crd"
	const line = `{{range .items}}{{.kind}} {{with .metadata}}{{with .namespace}}{{.}}/{{end}}{{.name}}=` +
		`{{if .deletionTimestamp}}terminating{{else}}live{{end}}{{end}};{{end}}`
	text := s.Kubectl(s.t, "get", kinds, "-A", "-l", "seed="+c.name, "-o", "go-template="+line) +
		s.Kubectl(s.t, "get", "cm,secret", "-n", s.namespace, "-l", "owner=helm,name="+c.name, "-o", "go-template="+line)
	states := map[string]string{}
	for entry := range strings.SplitSeq(strings.TrimSuffix(text, ";"), ";") {
		if object, state, found := strings.Cut(entry, "="); found {
			states[object] = state
		}
	}
	return states
}

// AUDITOR_TEST_CHARTS sets how many charts are tried.
func TestAnUninstallGoesAsForecast(t *testing.T) {
	t.Parallel()
	count, err := strconv.ParseUint(cmp.Or(os.Getenv("AUDITOR_TEST_CHARTS"), "4"), 10, 64)
	if err != nil {
		t.Fatal(err)
	}
	stage(t, "charts")
	for seed := range count {
		t.Run(strconv.FormatUint(seed, 10), func(t *testing.T) {
			t.Parallel()
			uninstallAsForecast(scene{shared.Get(t), t, "charts"}, newChart(seed))
		})
	}
}

func uninstallAsForecast(s scene, c *chart) {
	driver, dir := pick(c.Rand, "secret", "secret", "configmap"), c.write(s.t)
	helm := func(args ...string) {
		if _, err := s.Run("", "env", slices.Concat([]string{"HELM_DRIVER=" + driver, "helm", "-n", s.namespace}, args)...); err != nil {
			s.t.Fatal(err)
		}
	}
	if helm("install", c.name, dir, "--disable-openapi-validation"); c.IntN(3) == 0 {
		helm("upgrade", c.name, dir, "--disable-openapi-validation")
	}
	var before map[string]string
	testtools.Eventually(s.t, func() error {
		before = s.states(c)
		return c.awaits(before)
	})
	f := s.explain(pick(c.Rand, "helm/", "release/") + c.name).Forecast
	want := map[string]string{}
	for state, effects := range map[string][]report.Effect{"": f.Deleted, "live": f.Survives, "terminating": f.Blocked} {
		for _, effect := range effects {
			want[effect.String()] = state
		}
	}
	for _, hook := range f.Unforeseen {
		if strings.Contains(hook.Reason, "leaves it behind") {
			want[hook.String()] = "live"
		}
	}
	for object := range before {
		// What a controller made of an object that stays needs no line of its own.
		kind, _, _ := strings.Cut(object, " ")
		if _, told := want[object]; !told && slices.Contains(derivedKinds, kind) {
			want[object] = "live"
		} else if !told {
			s.t.Errorf("the forecast says nothing of %s", object)
		}
	}
	helm("uninstall", c.name)
	testtools.Eventually(s.t, func() error {
		got := s.states(c)
		for _, states := range []map[string]string{want, got} {
			for object := range states {
				if got[object] != want[object] {
					return fmt.Errorf("%s is %q, and was forecast to be %q: %+v", object, got[object], want[object], f)
				}
			}
		}
		return nil
	})
	s.t.Logf("%d objects agree", len(want))
}

var derivedKinds = []string{"Pod", "ReplicaSet", "ControllerRevision", "Endpoints", "EndpointSlice", "PersistentVolumeClaim"}

// awaits says what the controllers have yet to make.
func (c *chart) awaits(states map[string]string) error {
	have := map[string]int{}
	for object := range states {
		kind, _, _ := strings.Cut(object, " ")
		have[kind]++
	}
	if have["Pod"] != have["Deployment"]+c.sets || have["PersistentVolumeClaim"] != c.sets || have["ControllerRevision"] != c.sets ||
		have["Endpoints"] != have["Service"] || have["EndpointSlice"] != have["Service"] {
		return fmt.Errorf("the controllers have made only %v", have)
	}
	return nil
}
