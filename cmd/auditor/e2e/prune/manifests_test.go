package prune

import (
	"fmt"
	"strings"
	"time"
)

// manifest is one object. metadata and body are entries of YAML flow mappings.
func manifest(apiVersion, kind, name, metadata, body string) string {
	return fmt.Sprintf("{apiVersion: %s, kind: %s, metadata: {name: %q, %s}, %s}", apiVersion, kind, name, metadata, body)
}

const deadUID = "00000000-0000-4000-8000-00000000dead"

func reference(apiVersion, kind, name, uid string) string {
	return fmt.Sprintf("{apiVersion: %s, kind: %s, name: %s, uid: %s}", apiVersion, kind, name, uid)
}

func referenceTo(o *object) string {
	return reference(o.GetAPIVersion(), o.GetKind(), o.GetName(), string(o.GetUID()))
}

func ownedBy(references ...string) string {
	return "ownerReferences: [" + strings.Join(references, ", ") + "], "
}

var (
	// deadReference names a retired version, so the collector never acts on an object that has it.
	deadReference = reference("apps/v1beta1", "Deployment", "departed", deadUID)
	deadOwner     = ownedBy(deadReference)
	longAgo       = time.Date(2024, 1, 1, 0, 0, 0, 0, time.UTC)
)

func configMap(name, metadata string) string {
	return manifest("v1", "ConfigMap", name, metadata, "data: {setting: precious}")
}

func secret(name, metadata string) string {
	return manifest("v1", "Secret", name, metadata, "stringData: {password: hunter2}")
}

func microTime(at time.Time) string { return at.UTC().Format("2006-01-02T15:04:05.000000Z") }

func lease(name, metadata, holder string, renewed time.Time) string {
	return manifest("coordination.k8s.io/v1", "Lease", name, metadata,
		fmt.Sprintf("spec: {holderIdentity: %s_1, leaseDurationSeconds: 15, renewTime: %q}", holder, microTime(renewed)))
}

func deadLock(name string) string { return lease(name, "", "departed", longAgo) }

func renewal() string { return fmt.Sprintf(`{"spec":{"renewTime":%q}}`, microTime(time.Now())) }

const edit = `{"metadata":{"labels":{"edited":"yes"}}}`

// expiredRecord is the annotation of a dead ConfigMap or Endpoints lock.
const expiredRecord = `annotations: {control-plane.alpha.kubernetes.io/leader: ` +
	`'{"holderIdentity":"departed_1","leaseDurationSeconds":15,"renewTime":"2024-01-01T00:00:00Z"}'}, `

const container = "containers: [{name: main, image: example.invalid/app}], "

func pod(name, metadata, spec string) string {
	return manifest("v1", "Pod", name, metadata, "spec: {"+container+spec+"}")
}

func mounting(configMap string) string {
	return "volumes: [{name: v, configMap: {name: " + configMap + "}}]"
}

// idleJob makes no Pods.
func idleJob(name, metadata string) string {
	return manifest("batch/v1", "Job", name, metadata, "spec: {parallelism: 0, template: {spec: {"+container+"restartPolicy: Never}}}")
}

func service(name, metadata, spec string) string {
	return manifest("v1", "Service", name, metadata, "spec: {ports: [{port: 80}], "+spec+"}")
}

func networkPolicy(name, metadata, selector string) string {
	return manifest("networking.k8s.io/v1", "NetworkPolicy", name, metadata, "spec: {podSelector: {"+selector+"}}")
}

// widgetDefinition has no status subresource, so a Widget's status is content like the rest.
const widgetDefinition = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.prune.test}
spec:
  group: prune.test
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
  versions:
  - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
`

func widget(name, metadata, body string) string {
	return manifest("prune.test/v1", "Widget", name, metadata, body)
}
