package checks

import (
	"testing"

	"auditor/internal/testenv/controlplane"
)

const adopted = `
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: applications.argoproj.io}
spec:
  group: argoproj.io
  scope: Namespaced
  names: {kind: Application, plural: applications}
  versions: [{name: v1alpha1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: annotating, namespace: default}
spec: {destination: {name: in-cluster}}
status:
  sync: {status: Synced}
  resources: [{kind: LimitRange, namespace: default, name: annotated}]
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: labelling, namespace: default}
spec: {destination: {name: in-cluster}}
status:
  sync: {status: Synced}
  resources: [{kind: LimitRange, namespace: default, name: labelled}]
`

// argoLetsGo follows the remedy for objects that a controller has adopted: out of the source, and then the command.
func argoLetsGo(t *testing.T, plane *controlplane.Plane, owner string) {
	t.Helper()
	plane.Apply(t, adopted)
	for name, marks := range map[string]string{
		"annotated": "annotations: {argocd.argoproj.io/tracking-id: 'annotating:/LimitRange:default/annotated'}, " +
			"labels: {argocd.argoproj.io/instance: annotating}",
		"labelled": "labels: {app.kubernetes.io/instance: labelling}",
	} {
		manifest := "{apiVersion: v1, kind: LimitRange, metadata: {name: " + name + ", " + marks + ", " + owner + "}}"
		if _, err := plane.Run("---\n"+manifest, "kubectl", "apply", "--field-manager", "argocd-controller", "-f", "-"); err != nil {
			t.Fatal(err)
		}
	}
	checks := []string{"--checks", "abandoned,unprunable"}
	findings := []string{"unprunable LimitRange default/annotated", "unprunable LimitRange default/labelled"}
	listed := expect(t, run(t, plane, checks...), findings...)
	plane.Kubectl(t, "patch", "application/annotating", "application/labelling", "--type", "merge", "-p", `{"status": {"resources": []}}`)
	expect(t, run(t, plane, checks...), findings...)
	for _, f := range listed.Findings {
		if _, err := plane.Run("", "sh", "-c", f.Remedy.Command); err != nil || f.Reason != "will-be-left" {
			t.Errorf("%s is %s: %v", f.Object, f.Reason, err)
		}
	}
	expect(t, run(t, plane, checks...))
}
