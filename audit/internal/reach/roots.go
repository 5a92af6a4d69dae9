package reach

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"auditor/audit/internal/catalog/facts"
	"auditor/audit/internal/deployer"
	"auditor/audit/internal/graph"
	"auditor/audit/internal/lock"
)

// Bodies lists the kinds that tracing always needs in full.
var Bodies = slices.Concat(
	graph.Referrers,
	[]schema.GroupKind{graph.DisruptionBudget, graph.NetworkPolicy, graph.PriorityClass, graph.Lease},
)

// judged lists the built-in kinds that can be found dead.
var judged = []schema.GroupKind{
	graph.ConfigMap, graph.Secret, graph.Claim, graph.Volume, graph.StorageClass, graph.PriorityClass, graph.IngressClass, graph.CRD,
	graph.ServiceAccount, graph.Role, graph.ClusterRole, graph.RoleBinding, graph.ClusterRoleBinding,
	graph.Service, graph.Ingress, graph.Autoscaler, graph.DisruptionBudget, graph.NetworkPolicy,
	graph.MutatingWebhooks, graph.ValidatingWebhooks, graph.APIService, graph.Job, graph.Pod,
}

const (
	unfinished   = "is a workload or a Pod that has not finished"
	unjudgedKind = "is of a kind that auditor never reports as unused"
)

func neverJudged(o *graph.Object) bool { return o.Resource.Builtin && !o.Is(judged...) && !o.Judged() }

// outlastsOwner reports whether an object may do work although its owner is dead, as a quota does that a finished run made.
// Only the kinds that Kubernetes derives from their owners are nothing more than parts.
func outlastsOwner(o *graph.Object) bool {
	return neverJudged(o) && !o.Is(graph.Endpoints, graph.EndpointSlice, graph.ControllerRevision, graph.Lease)
}

// startFromWorkloads follows the workloads before their Pods, so that an explanation ends at the name that people know.
func (t *trace) startFromWorkloads() {
	var previous *graph.Object
	for o := range t.seen.Each(graph.PodMakers...) {
		if !o.Runs() {
			continue
		}
		if previous == nil || !alike(previous, o) {
			t.followUses(o)
			t.followOwners(o)
		}
		t.followDependents(o)
		t.followServers(o)
		previous = o
	}
	t.spread()
}

// alike reports whether two objects name the same things, as the Pods of one ReplicaSet do. A workload's own name counts too.
func alike(a, b *graph.Object) bool {
	return a.Traits == b.Traits && (b.MadeByWorkload() || !b.Is(graph.Workloads...)) &&
		a.Namespace == b.Namespace && a.Body != nil && b.Body != nil &&
		a.Body.Clues == b.Body.Clues && a.Body.Declared == b.Body.Declared && a.Body.SameUses(b.Body)
}

// startFromRoots takes the sure roots first, so that an assumption explains only what nothing better does.
func (t *trace) startFromRoots() {
	var rest []*graph.Object
	for _, o := range t.seen.Objects() {
		if o.Resource.Virtual || t.isNeeded(o) {
			continue
		}
		if root := t.sureRoot(o); root.how != "" {
			t.reach(o, root)
		} else {
			rest = append(rest, o)
		}
	}
	t.spread()
	for _, o := range rest {
		if !t.isNeeded(o) {
			if how := t.assumption(o); how != "" {
				t.assume(o, link{how: how, needsOperator: !o.Resource.Builtin && !o.Judged()})
			}
		}
	}
	t.spread()
}

func (t *trace) sureRoot(o *graph.Object) link {
	if uses := t.Logged(o).Current; len(uses) > 0 {
		return link{how: "was used recently: " + Clause(uses[0])}
	}
	if root := t.worksAlone(o); root.how != "" {
		return root
	}
	if facts.Own(o) {
		return link{how: "belongs to auditor itself"}
	}
	if entry := t.facts.Platform.Match(o); entry != nil {
		return link{how: "is managed by Kubernetes or the cluster's provider: " + entry.Reason}
	}
	if entry := t.facts.KeepMarks.Match(o); entry != nil && t.keptTooLong(o) == graph.No {
		return link{how: "has a label or an annotation that keeps it: " + entry.Reason}
	}
	if entry := t.facts.LookAlikes.Match(o); entry != nil {
		return link{how: "stores an application's state: " + entry.Reason}
	}
	if entry := t.facts.ReadByName.Match(o); entry != nil && !t.operators().leftRole(o) && !o.InvalidToken() {
		return link{how: "is read by name, label or type, so nothing needs to refer to it: " + entry.Reason}
	}
	return link{}
}

// keptTooLong says whether a keep mark has only carried the object past its release's uninstall. That is worth a finding for a
// claim, which costs money, and for what an operator left. The mark still spares it from deletion.
func (t *trace) keptTooLong(o *graph.Object) graph.Answer {
	if !o.Is(graph.Claim) && (o.Resource.Builtin && !o.Is(graph.CRD) || t.operators().of(o) == nil) {
		return graph.No
	}
	return t.deployers.KeptByGoneRelease(o)
}

// worksAlone recognises what points outside the cluster, or has an effect although nothing names it.
func (t *trace) worksAlone(o *graph.Object) link {
	if o.Is(graph.ServiceAccount) {
		// A Helm hook's account is made for one Job, and nobody outside holds its token.
		if a := t.access().accountOf(o); a != nil && t.operators().byAccount[a] == nil && !deployer.IsHook(o) {
			return link{how: "has RBAC permissions, which something outside the cluster may use", needsOperator: true}
		}
	}
	if o.Is(graph.Secret) && o.Annotations.Has(graph.TokenAccount) && !o.InvalidToken() {
		return link{how: "is a ServiceAccount token, which something outside the cluster may use"}
	}
	if o.Body == nil {
		return link{}
	}
	if serves(o) && t.operators().of(o) == nil {
		return t.servesAlone(o)
	}
	var how string
	switch detail := o.Body.Detail.(type) {
	case *graph.Selecting:
		return t.worksForPods(o, detail.Selector)
	case *graph.Workload:
		how = when(detail.Expires, "has ttlSecondsAfterFinished, so Kubernetes will delete it")
	case *graph.Binding:
		how = when(detail.Outsiders, "grants its role to a user or a group")
	case *graph.Webhooks:
		how = when(detail.URL, "calls a URL")
	case *graph.Route:
		how = when(detail.Acts, "has a route or a setting that its controller handles without a Service")
	case *graph.Class:
		how = when(detail.Default, "is the default class")
	case *graph.Health:
		how = when(o.Is(graph.APIService) && len(o.Body.Uses) == 0, "is served by the API server itself")
	}
	return link{how: how}
}

// when returns the value, or else the zero value.
func when[T any](condition bool, value T) (zero T) {
	if condition {
		return value
	}
	return zero
}

// assumption says why the object is taken to be alive without evidence, or "".
func (t *trace) assumption(o *graph.Object) string {
	switch {
	case o.InvalidToken() || t.stale[o] || t.deadEnds[o] != nil:
		return ""
	case !o.Resource.Builtin && t.operators().of(o) == nil && !o.Judged():
		return "is a custom resource, and there is no sign that its operator was removed"
	case slices.ContainsFunc(o.Owners, func(ref graph.OwnerRef) bool { return t.seen.ByUID(ref.UID) != nil }):
		return "" // It lives or dies with its owner.
	case o.IsLock():
		return lock.MayBeInUse(t.ask, t.facts, o, t.options.LockStaleAfter)
	case neverJudged(o):
		return unjudgedKind
	case o.Is(graph.CRD) && t.seen.Defined(o) != nil && t.operatedWithoutGroup(t.seen.Defined(o)):
		return "defines a kind for which a user, a group or a workload has an operator's RBAC permissions"
	case o.Namespace == metav1.NamespaceSystem && o.Is(graph.ConfigMap, graph.Secret):
		return "is in kube-system, where Kubernetes distributions keep state that they read by name"
	case o.Is(graph.Service) && o.Body != nil && graph.DetailOf[graph.Selecting](o).Selector == nil:
		return "has no selector, so someone else may write its endpoints"
	}
	if entry := t.facts.Copies.Match(o); entry != nil {
		return "is maintained by a controller: " + entry.Reason
	}
	return ""
}

// indexDefinitions files the CRDs by API group, which their names give.
func (s *Survey) indexDefinitions() map[string][]*graph.Object {
	definitions := map[string][]*graph.Object{}
	for o := range s.seen.Each(graph.CRD) {
		definitions[o.DefinedGroup()] = append(definitions[o.DefinedGroup()], o)
	}
	return definitions
}

// worksForPods says what a Service, a disruption budget or a NetworkPolicy works for, by what has been read.
func (t *trace) worksForPods(o *graph.Object, selector graph.Selector) link {
	switch {
	case selector == nil:
		leads := o.Is(graph.Service) && (graph.DetailOf[graph.Selecting](o).External || len(t.endpoints(o)) > 0 && t.deadEnds[o] == nil)
		return link{how: when(leads, "has no selector, and routes to its external name or to endpoints that someone else writes")}
	case o.Is(graph.NetworkPolicy) && selector.Matches(graph.Pairs{}):
		return link{how: "applies to every Pod that its namespace will have"}
	}
	if maker := t.podMaker(o, selector); maker != nil {
		return link{from: maker, how: "is selected by it"}
	}
	if o.Is(graph.Service) && slices.ContainsFunc(t.manualSlices()[o], hasEntries) {
		return link{how: "has endpoints that someone else writes"}
	}
	return link{}
}
