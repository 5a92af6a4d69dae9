package reach

import (
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"auditor/audit/internal/graph"
	"auditor/audit/internal/lock"
)

// hook is a Service that the API server calls, for a webhook, an APIService or a CRD's conversion.
type hook struct {
	caller *graph.Object
	// service is nil if it was not found.
	service *graph.Object
	target  graph.Use
	// groups lists the custom API groups that it is called for.
	groups []string
	backed bool
}

// indexHooks files the hooks by their Service's namespace.
func (t *Trace) indexHooks() map[string][]*hook {
	hooks := map[string][]*hook{}
	for caller := range t.seen.Each(graph.Hooks...) {
		for _, use := range caller.CalledServices() {
			h := &hook{
				caller:  caller,
				target:  use,
				service: t.seen.Get(graph.Service, use.Namespace, use.Name),
				groups:  []string{definedGroup(caller)},
			}
			if webhooks := graph.DetailOf[graph.Webhooks](caller); webhooks != nil {
				h.groups = webhooks.Groups
			}
			health := graph.DetailOf[graph.Health](caller)
			h.backed = h.service != nil && t.seenBacked(h.service) || health != nil && health.Available
			hooks[use.Namespace] = append(hooks[use.Namespace], h)
		}
	}
	return hooks
}

// hooksOf picks an account's own hooks from those in its namespace.
func (t *Trace) hooksOf(a *account, beside []*hook) []*hook {
	return slices.DeleteFunc(slices.Clone(beside), func(h *hook) bool {
		switch {
		case slices.ContainsFunc(h.groups, func(group string) bool { return slices.Contains(a.groups, group) }):
		case a.object != nil && installedTogether(a.object, h.caller):
		case len(a.groups) > 0 && !h.backed && t.runningIn(a.namespace).Empty():
		default:
			return true
		}
		return false
	})
}

// bindingsToNobody files the bindings none of whose subjects was found by those subjects' namespaces.
func (t *Trace) bindingsToNobody() map[string][]*graph.Object {
	bindings := map[string][]*graph.Object{}
	for binding := range t.seen.Each(graph.RoleBinding, graph.ClusterRoleBinding) {
		subjects := servedBy(binding)
		exists := func(use graph.Use) bool { return t.seen.Get(use.Kind, use.Namespace, use.Name) != nil }
		if len(subjects) == 0 || graph.DetailOf[graph.Binding](binding).Outsiders || slices.ContainsFunc(subjects, exists) {
			continue
		}
		if t.deployers.Lists(binding) != graph.Yes { // A chart may leave it to its users to make the account.
			for _, subject := range subjects {
				bindings[subject.Namespace] = append(bindings[subject.Namespace], binding)
			}
		}
	}
	return bindings
}

// findDeadPart looks for the evidence that the operator is gone, and reports whether there is any.
func (t *Trace) findDeadPart(operator *Operator, toNobody []*graph.Object) bool {
	a := operator.account
	found := func(part *graph.Object, format string) bool {
		operator.DeadPart, operator.Evidence = part, fmt.Sprintf(format, part)
		return true
	}
	if len(operator.hooks) > 0 {
		return found(operator.hooks[0].caller, "%s calls a Service that is missing, or has nothing behind it.")
	}
	if len(a.groups) == 0 {
		return false
	}
	for _, binding := range toNobody {
		if slices.Contains(a.bindings, binding) || slices.Contains(a.roles, roleOf(t.seen, binding)) && a.object != nil &&
			installedTogether(a.object, binding) {
			return found(binding, "%s grants its rights to an account that no longer exists.")
		}
	}
	// Any program may have left a lock there, so it is this one's only if it could take one, or was alone in the namespace.
	if slices.ContainsFunc(a.rights, func(rights *graph.Rights) bool { return rights.Locks }) || t.runningIn(a.namespace).Empty() {
		for _, o := range t.locksIn(a.namespace) {
			if t.expired(o) {
				return found(o, "%s, a lock beside its account, has expired.")
			}
		}
	}
	return false
}

// seenAtWork reports whether the operator shows signs of life although nothing here runs as its account.
func (t *Trace) seenAtWork(operator *Operator) bool {
	a := operator.account
	heldFromOutside := func(o *graph.Object) bool {
		return !t.expired(o) && len(lock.Holders(t.seen, lock.Of(o))) == 0
	}
	isToken := func(o *graph.Object) bool { return o.Annotations.Has(graph.TokenAccount) && o.Mentioned(a.name) }
	wroteStatus := func(r *graph.Resource) bool { return t.statusWritten(r) && !t.runningWriter(r) }
	return slices.ContainsFunc(operator.hooks, func(h *hook) bool { return h.backed }) ||
		slices.ContainsFunc(t.locksIn(a.namespace), heldFromOutside) ||
		a.object != nil && slices.ContainsFunc(t.seen.Resource(graph.Secret).In(a.namespace), isToken) ||
		slices.ContainsFunc(t.kindsOf(a), wroteStatus)
}

func (t *Trace) statusWritten(r *graph.Resource) bool {
	for o := range r.All() {
		if o.Body != nil && o.Body.StatusWritten != 0 && t.seen.Now.Sub(time.Unix(o.Body.StatusWritten, 0)) <= t.options.LockStaleAfter {
			return true
		}
	}
	return false
}

// runningWriter reports whether a workload may write the kind, and so accounts for any write.
func (t *Trace) runningWriter(r *graph.Resource) bool {
	return slices.ContainsFunc(t.access.all, func(a *account) bool {
		return a.running && a.may(func(grant graph.Grant) bool { return grant.Group == r.Group && grant.Writes })
	})
}

// kindsOf returns the served kinds of the custom API groups that the account's roles name.
func (t *Trace) kindsOf(a *account) []*graph.Resource {
	var kinds []*graph.Resource
	for _, group := range a.groups {
		for _, definition := range t.definitions[group] {
			if r := t.seen.Defined(definition); r != nil {
				kinds = append(kinds, r)
			}
		}
	}
	return kinds
}

// locksIn returns the namespace's leader-election locks that can expire.
func (t *Trace) locksIn(namespace string) []*graph.Object {
	var locks []*graph.Object
	for _, kind := range []schema.GroupKind{graph.Lease, graph.ConfigMap, graph.Endpoints} {
		for _, o := range t.seen.Resource(kind).In(namespace) {
			if record := lock.Of(o); record != nil && record.Timed() && t.facts.LookAlikes.Match(o) == nil {
				locks = append(locks, o)
			}
		}
	}
	return locks
}

func (t *Trace) expired(o *graph.Object) bool {
	return lock.Of(o).StaleAt(t.seen.ReadAt(o), t.options.LockStaleAfter)
}

// confirmGone reports whether all has been read that could show the operator to be there after all.
func (t *Trace) confirmGone(operator *Operator) bool {
	if operator.confirmed != graph.Unknown {
		return operator.confirmed == graph.Yes
	}
	a, part := operator.account, operator.DeadPart
	sure := all(
		t.confirmWorkloads(a.namespace, part), t.ask.SeenTwice(part), t.ask.Bodies(graph.Lease, a.namespace),
		t.ask.Exists(graph.ServiceAccount, a.namespace, a.name, part) != graph.Unknown,
		a.object == nil || t.ask.Listed(graph.Secret, a.namespace),
	)
	if part.Is(graph.RoleBinding, graph.ClusterRoleBinding) {
		sure = t.deployers.Lists(part) == graph.No && sure
	}
	for _, use := range servedBy(part) {
		sure = t.ask.Exists(use.Kind, use.Namespace, use.Name, part) != graph.Unknown && sure
	}
	for _, h := range operator.hooks {
		sure = t.confirmUnserved(h.caller, h.target) && sure
	}
	for _, r := range t.kindsOf(a) {
		sure = t.ask.Bodies(r.GroupKind, "") && sure
	}
	if operator.confirmed = graph.No; sure {
		operator.confirmed = graph.Yes
	}
	return sure
}
