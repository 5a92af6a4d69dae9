package chart_test

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"auditor/internal/testenv/helmtest"
	"auditor/internal/testenv/testtools"
)

// openShift serves the API group by which OpenShift is known and, as its restricted-v2 does, refuses Pods that pin an ID.
const openShift = `
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: securitycontextconstraints.security.openshift.io}
spec:
  group: security.openshift.io
  scope: Cluster
  names: {kind: SecurityContextConstraints, plural: securitycontextconstraints}
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: restricted-v2}
spec:
  matchConstraints:
    namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: on-openshift}}
    resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]
  validations:
    - expression: "!has(object.spec.securityContext.runAsUser) && !has(object.spec.securityContext.fsGroup)"
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: restricted-v2}
spec: {policyName: restricted-v2, validationActions: [Deny]}
`

func TestOpenShiftIsDetectedAndAdmitsThePod(t *testing.T) {
	plane := shared.Get(t)
	plane.Apply(t, openShift)
	defer func() {
		if _, err := plane.Run(openShift, "kubectl", "delete", "--filename", "-"); err != nil {
			t.Error(err)
		}
	}()
	r := helmtest.Install(t, plane, "on-openshift", "openShift: false")
	defer r.Uninstall(t)
	pod := podManifest(t, r.Pod(t, "cronjob/auditor"))
	testtools.Eventually(t, func() error {
		_, err := plane.Run(pod, "kubectl", "create", "--dry-run=server", "-n", r.Namespace, "--filename", "-")
		if err == nil || !strings.Contains(err.Error(), "restricted-v2") {
			return fmt.Errorf("a Pod that pins its user was not refused: %w", err)
		}
		return nil
	})
	r.Upgrade(t, "")
	startJob(t, r, "auditor", 1)
}

func podManifest(t *testing.T, template corev1.PodTemplateSpec) string {
	manifest, err := yaml.Marshal(corev1.Pod{
		TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Pod"}, ObjectMeta: metav1.ObjectMeta{Name: "pod"}, Spec: template.Spec,
	})
	if err != nil {
		t.Fatal(err)
	}
	return string(manifest)
}

func TestValuesForPlatforms(t *testing.T) {
	const istio, linkerd, s3 = `sidecar.istio.io/inject: "false"`, "linkerd.io/inject: disabled", "store: {type: s3, s3: {bucket: b, "
	for _, tc := range []struct {
		values, text string
		times        int
	}{
		{"", "65532", 3},
		{"openShift: true", "65532", 0},
		{"openShift: true\npodSecurityContext: {runAsUser: 1000680000}", "runAsUser: 1000680000", 1},
		{slack, istio, 2},
		{slack + hub, linkerd, 2},
		{"mode: serve", "inject", 0},
		{"job: {meshSidecar: true}", "inject", 0},
		{"podAnnotations: {sidecar.istio.io/inject: 'true'}", istio, 0},
		{"podAnnotations: {linkerd.io/inject: enabled}", "linkerd.io/inject: enabled", 1},
		{s3 + "endpoint: 'https://s3.example', pathStyle: false}}", "s3://b?path-style=false", 1},
		{s3 + "endpoint: 'https://s3.example'}}", "path-style", 0},
	} {
		if got := strings.Count(render(t, tc.values), tc.text); got != tc.times {
			t.Errorf("%q renders %q %d times, want %d", tc.values, tc.text, got, tc.times)
		}
	}
}

// Calico's API server lists a policy for an account that may get its tier, and list the tier's policies.
func TestTheRoleSuitsCalicoAndTakesExtraRules(t *testing.T) {
	const extra = "extraRules: [{apiGroups: [example.com], resources: [gates], verbs: [get]}]"
	calico := []string{"get tiers.projectcalico.org", "list networkpolicies.projectcalico.org"}
	r := helmtest.Install(t, shared.Get(t), "calico", "")
	defer r.Uninstall(t)
	access(t, r, true, calico...)
	access(t, r, false, "get gates.example.com")
	r.Upgrade(t, "rbac: {readSecrets: false, extraGroups: [projectcalico.org], "+extra+"}")
	access(t, r, true, append(calico, "get gates.example.com", "list evictionrequests.lifecycle.k8s.io")...)
	access(t, r, false, append(neverGranted, "get networkpolicies.projectcalico.org")...)
}

func TestUnderAnUmbrellaChart(t *testing.T) {
	umbrella := t.TempDir()
	const chart = "{apiVersion: v2, name: all, version: 1.0.0, dependencies: [{name: auditor, version: '*', condition: auditor.enabled}]}"
	err := errors.Join(os.WriteFile(filepath.Join(umbrella, "Chart.yaml"), []byte(chart), 0o600),
		os.CopyFS(filepath.Join(umbrella, "charts", "auditor"), os.DirFS(helmtest.Chart(t))))
	if err != nil {
		t.Fatal(err)
	}
	for _, enabled := range []bool{true, false} {
		cmd := exec.Command(testtools.Path(t, "helm"), "template", umbrella, "--set", fmt.Sprint("global.team=a,auditor.enabled=", enabled))
		cmd.Env = []string{"HOME=" + t.TempDir(), "KUBECONFIG=" + os.DevNull}
		if out, err := cmd.CombinedOutput(); err != nil || strings.Contains(string(out), "kind: CronJob") != enabled {
			t.Errorf("enabled is %t: %v\n%.400s", enabled, err, out)
		}
	}
}
