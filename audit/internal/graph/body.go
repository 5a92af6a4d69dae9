package graph

import (
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"
)

// Body is what is kept of an object beyond its metadata.
type Body struct {
	Uses   []Use
	Detail Detail
	// StatusWritten is when a custom resource's status last changed, in Unix seconds, or 0 if managedFields does not say.
	StatusWritten int64
	// Rules is nil unless some rule of the user's may match the object.
	Rules RuleResults
	// Declared is nil unless an entry of the catalog found a selector in the body, or judges it.
	Declared *Declared
	// Clues may be nil, and may be shared. [Object.Clues] reads it.
	Clues *Clues
}

// RuleResults is what users' rules keep of an object in place of its content. Only they can read it.
type RuleResults interface{ RuleResults() }

// Use is a field that names another object.
type Use struct {
	Kind schema.GroupKind
	// Namespace is empty for a cluster-scoped kind. It and Name may hold `*`, for a template or a wildcard.
	Namespace string
	Name      string
	// Via says which field it is, in a few words.
	Via string
	// Required is set when the user cannot work without the object.
	Required bool
	// Declared is set if an entry of the catalog found the reference.
	Declared *Declaration
}

// Detail is the part of a body that is particular to its kind.
type Detail interface{ detail() }

type isDetail struct{}

func (isDetail) detail() {}

// DetailOf returns the object's detail, or nil if its body is unread or of another kind.
func DetailOf[T any, P interface {
	*T
	Detail
}](o *Object) P {
	if o == nil || o.Body == nil {
		return nil
	}
	detail, _ := o.Body.Detail.(P)
	return detail
}

// PodDetail is the detail of a Pod.
type PodDetail struct {
	isDetail
	Phase       string
	Reason      string
	Node        string
	HostNetwork bool
	// Started and Ended are in Unix seconds. Each is 0 if it has not happened, or the status does not say.
	Started, Ended int64
}

// Finished reports whether the Pod will never run again.
func (p *PodDetail) Finished() bool { return p.Phase == "Succeeded" || p.Phase == "Failed" }

// Workload is the detail of anything with a Pod template.
type Workload struct {
	isDetail
	// Selector is nil where the server generates it, so that it cannot overlap.
	Selector Selector
	Template Pairs
	// PortNames lists the template's named container ports, and Ports the numbers of all.
	PortNames []string
	Ports     []int32
	// ClaimTemplates names a StatefulSet's volumeClaimTemplates.
	ClaimTemplates []string
	// Volumes holds the selectors by which those pick volumes.
	Volumes []Selector
	// EndOrdinal is one above the highest ordinal that a StatefulSet wants. Scaling is set while it may still have Pods from there up.
	EndOrdinal uint32
	Scaling    bool
	// Paused is set when it is scaled to zero or suspended.
	Paused bool
	// Expires is set if a Job has a time to live. Finished is when it ended, and zero for anything else.
	Expires  bool
	Finished time.Time
}

// Selecting is the detail of a Service, a disruption budget or a NetworkPolicy.
type Selecting struct {
	isDetail
	// Selector is nil if the object has none.
	Selector Selector
	// TargetPorts lists a Service's target port names. It is nil if any target port is a number.
	TargetPorts []string
	// Ports lists the target ports that are numbers. It is nil for a headless Service, which forwards nothing.
	Ports []int32
	// NamedPorts is set if any target port is a name.
	NamedPorts   bool
	LoadBalancer bool
	// External is set on an ExternalName Service.
	External bool
	// Exhausted is set on a disruption budget that allows no eviction now.
	Exhausted bool
}

// Lock is a leader-election record, from a Lease or from an annotation.
type Lock struct {
	isDetail
	Holder string
	// Renewed and Duration are zero where the record lacks them.
	Renewed  time.Time
	Duration time.Duration
}

// Timed reports whether the record can expire. One that lacks either time is a mutex or a heartbeat.
func (l *Lock) Timed() bool { return l.Renewed.Unix() > 0 && l.Duration > 0 }

// StaleAt reports whether the record ran out more than grace before now.
func (l *Lock) StaleAt(now time.Time, grace time.Duration) bool {
	return l.Timed() && now.Sub(l.Renewed.Add(l.Duration)) > grace
}

// Content is the detail of a ConfigMap, a Secret, an Endpoints object or an EndpointSlice.
type Content struct {
	isDetail
	// Entries counts data keys, subsets or endpoints.
	Entries int
	// Targets lists the objects that the addresses stand for. It is nil if any address names none.
	Targets []Use
	// Type is a Secret's type.
	Type string
	// Values holds the few ConfigMap entries that a check reads.
	Values Pairs
	// Record is set if a deployer keeps its state in the object.
	Record Record
}

// Storage is the detail of a claim or a volume.
type Storage struct {
	isDetail
	Size  string
	Phase string
	Class string
	// Volume is the volume that a claim is bound to.
	Volume string
	// Selector picks the volumes that a claim would take. It may be nil.
	Selector Selector
	// Claim is the claim that a volume is reserved for, and Reclaim is its reclaim policy.
	Claim    Key
	ClaimUID string
	Reclaim  string
	// Disk is nil for a claim.
	Disk *Disk
}

// Route is the detail of an Ingress.
type Route struct {
	isDetail
	// Acts is set if its controller has something to do for it that needs no Service.
	Acts bool
}

// Class is the detail of a PriorityClass.
type Class struct {
	isDetail
	Default bool
}

// Health is the detail of a Namespace, a Node or an APIService.
type Health struct {
	isDetail
	// Problems holds the conditions that say something is wrong.
	Problems []Problem
	// Available is set on an APIService that says it is.
	Available bool
	// Finalizers holds a Namespace's spec.finalizers, other than Kubernetes' own.
	Finalizers []string
}

// Problem is a status condition.
type Problem struct{ Type, Reason, Message string }

// Definition is the detail of a CustomResourceDefinition.
type Definition struct {
	isDetail
	Defines    schema.GroupKind
	Plural     string
	ShortNames []string
	Namespaced bool
	// Served lists the served versions, the preferred one first.
	Served []string
	// Unserved lists the versions that objects may be stored at, although they are not served.
	Unserved []string
	// OneVersion is set if objects are served and stored at one version only, so that no conversion webhook is ever called.
	OneVersion bool
	// Pending is set while the server has not accepted the definition.
	Pending bool
}

// SameUses reports whether two bodies name the same objects in the same fields.
func (b *Body) SameUses(other *Body) bool {
	shared := len(b.Uses) > 0 && len(b.Uses) == len(other.Uses) && &b.Uses[0] == &other.Uses[0]
	return shared || slices.Equal(b.Uses, other.Uses)
}
