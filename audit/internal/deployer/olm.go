package deployer

import (
	"fmt"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"auditor/audit/internal/graph"
)

const olmGroup = "operators.coreos.com"

// olm judges what the Operator Lifecycle Manager owns by label, where an owner reference could not reach.
func (j *Judge) olm(o *graph.Object) Verdict {
	name := o.Labels.Get("olm.owner")
	if name == "" {
		return Verdict{}
	}
	kind, namespace := schema.GroupKind{Group: olmGroup, Kind: o.Labels.Get("olm.owner.kind")}, o.Labels.Get("olm.owner.namespace")
	// It leaves CRDs on purpose, and copies its own records into every namespace.
	if namespace == "" || j.seen.Resource(kind) == nil || o.Is(graph.CRD) || o.Resource.Group == olmGroup {
		return Verdict{State: Wanted}
	}
	switch j.ask.Exists(kind, namespace, name, o) {
	case graph.Yes:
		return Verdict{State: Wanted}
	case graph.Unknown:
		return Verdict{State: Unknown}
	default:
		return Verdict{
			State:  Abandoned,
			Reason: "olm-owner-gone",
			Message: fmt.Sprintf(
				"It was installed by the Operator Lifecycle Manager for %s %s/%s, which no longer exists.",
				kind.Kind,
				namespace,
				name,
			),
			Evidence: "Its olm.owner labels name that object. The kind is served, and the object is not there.",
		}
	}
}
