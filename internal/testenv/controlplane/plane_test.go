package controlplane

import (
	"fmt"
	"strings"
	"testing"

	"auditor/internal/testenv/testtools"
)

const manifests = `
apiVersion: example.com/v1
kind: Widget
metadata: {name: first}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: reader}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: garbage
  ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: gone, uid: gone}]
`

func TestLifeCycle(t *testing.T) {
	t.Parallel()
	plane := Start(t, Options{Controllers: true})
	plane.StopControllers()
	plane.Apply(t, manifests)
	reader := plane.ServiceAccountKubeconfig(t, "default", "reader")
	if err := plane.RestartAPIServer(); err != nil {
		t.Fatal(err)
	}
	plane.Kubectl(t, "get", "widget/first", "configmap/garbage")
	_, err := plane.Run("", "kubectl", "--kubeconfig", reader, "get", "secrets")
	if err == nil || !strings.Contains(err.Error(), `"system:serviceaccount:default:reader" cannot list`) {
		t.Errorf("the service account was not refused by name: %v", err)
	}
	plane.StartControllers(t)
	testtools.Eventually(t, func() error {
		if left := plane.Kubectl(t, "get", "configmap/garbage", "--ignore-not-found", "-o", "name"); left != "" {
			return fmt.Errorf("%s is not collected", left)
		}
		return nil
	})
}

func TestOldest(t *testing.T) {
	t.Parallel()
	plane := Start(t, Options{Oldest: true, Controllers: true})
	if version := plane.Kubectl(t, "get", "--raw", "/version"); !strings.Contains(version, "v1.29.4") {
		t.Errorf("the version is %s", version)
	}
}
