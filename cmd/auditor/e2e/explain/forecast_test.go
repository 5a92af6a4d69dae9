package explain_test

import (
	"fmt"
	"os"
	"testing"
)

const (
	settings = `{apiVersion: v1, kind: ConfigMap, metadata: {name: settings, namespace: NS}}`
	web      = `
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: NS}
spec:
  replicas: 2
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: web, image: web, envFrom: [{configMapRef: {name: settings}}]}]}`
)

func stageWeb(t *testing.T, namespace string, more ...string) scene {
	t.Helper()
	s := stage(t, namespace, append(more, settings, web)...)
	s.await("deployment/web", "{.status.replicas}", "2")
	return s
}

func TestCoreADeployment(t *testing.T) {
	t.Parallel()
	for cascade, want := range map[string][2]string{
		"background": {"Deployment Pod Pod ReplicaSet", ""},
		"foreground": {"Deployment Pod Pod ReplicaSet", ""},
		"orphan":     {"Deployment", "Pod Pod ReplicaSet"},
	} {
		t.Run(cascade, func(t *testing.T) {
			t.Parallel()
			s := stageWeb(t, cascade)
			e := s.explain("deploy/web", "--cascade", cascade)
			if len(e.Dependents) != 3 || e.Dependents[0].Kind != "ReplicaSet" || e.Dependents[2].Depth != 2 || len(e.Alternatives) > 0 {
				t.Errorf("dependents %+v, and %d alternatives", e.Dependents, len(e.Alternatives))
			}
			wantKinds(t, "deleted", e.Forecast.Deleted, want[0])
			wantKinds(t, "survives", e.Forecast.Survives, want[1])
			s.fulfil(e)
		})
	}
}

func TestCoreANamespaceWithAFinalizerInside(t *testing.T) {
	t.Parallel()
	s := stageWeb(t, "held", `{apiVersion: v1, kind: Secret, metadata: {name: key, namespace: NS, finalizers: [example.com/hold]}}`)
	e := s.explain("ns/held")
	wantKinds(t, "deleted", e.Forecast.Deleted, "ConfigMap ConfigMap Deployment Pod Pod ReplicaSet ServiceAccount")
	wantKinds(t, "blocked", e.Forecast.Blocked, "Namespace Secret")
	wantReason(t, e.Forecast.Blocked, "held", "Secret held/key")
	wantReason(t, e.Forecast.Blocked, "key", "example.com/hold")
	s.fulfil(e)
}

func TestANamespaceThatCannotBeDeleted(t *testing.T) {
	t.Parallel()
	s := scene{shared.Get(t), t, "default"}
	f := s.explain("ns/kube-system").Forecast
	wantKinds(t, "deleted", f.Deleted, "")
	wantReason(t, f.Survives, "kube-system", "refuses")
	if _, err := s.Run("", "kubectl", "delete", "namespace", "kube-system", "--dry-run=server"); err == nil {
		t.Error("the server would delete it")
	}
}

func TestCoreACRD(t *testing.T) {
	t.Parallel()
	s := stage(t, "custom", `
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Widget, plural: widgets, shortNames: [wd]}
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]`,
		`{apiVersion: example.com/v1, kind: Widget, metadata: {name: free, namespace: NS}}`,
		`{apiVersion: example.com/v1, kind: Widget, metadata: {name: held, namespace: NS, finalizers: [example.com/hold]}}`)
	s.Apply(t, fmt.Sprintf(`{apiVersion: v1, kind: Secret, metadata: {name: child, namespace: custom,
  ownerReferences: [{apiVersion: example.com/v1, kind: Widget, name: free, uid: %s}]}}`, s.explain("wd/free").Object.UID))
	e := s.explain("crd/widgets.example.com")
	wantKinds(t, "deleted", e.Forecast.Deleted, "Secret Widget")
	wantKinds(t, "blocked", e.Forecast.Blocked, "CustomResourceDefinition Widget")
	s.fulfil(e)
}

func TestCoreAClaimAndItsData(t *testing.T) {
	t.Parallel()
	for name, policy := range map[string]string{"delete": "Delete", "retain": "Retain"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			// The controller manager deletes a host path only under /tmp.
			disk, err := os.MkdirTemp("/tmp", "volume-") //nolint:usetesting // See above.
			if err != nil {
				t.Fatal(err)
			}
			t.Cleanup(func() { _ = os.RemoveAll(disk) })
			s := stage(t, name, fmt.Sprintf(`{apiVersion: v1, kind: PersistentVolume, metadata: {name: NS}, spec: {capacity: {storage: 5Gi},
  accessModes: [ReadWriteOnce], persistentVolumeReclaimPolicy: %s, hostPath: {path: %s}, claimRef: {namespace: NS, name: data}}}`, policy, disk),
				`{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data, namespace: NS},
  spec: {volumeName: NS, accessModes: [ReadWriteOnce], resources: {requests: {storage: 5Gi}}}}`)
			s.await("pvc/data", "{.status.phase}", "Bound")
			e := s.explain("pvc/data")
			if s.fulfil(e); policy == "Delete" {
				wantKinds(t, "deleted", e.Forecast.Deleted, "PersistentVolume PersistentVolumeClaim")
				wantReason(t, e.Forecast.DataLoss, name, "5Gi")
			} else {
				wantReason(t, e.Forecast.Survives, name, "Retain")
				s.await("pv/"+name, "{.status.phase}", "Released")
			}
			if _, err := os.Stat(disk); os.IsNotExist(err) != (len(e.Forecast.DataLoss) > 0) {
				t.Errorf("the forecast loses %v, and of the data: %v", e.Forecast.DataLoss, err)
			}
		})
	}
}
