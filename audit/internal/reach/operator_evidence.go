package reach

import (
	"cmp"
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

// survey holds the evidence for and against operators, indexed so that each account costs little.
type survey struct {
	*Trace
	// hooksIn files the hooks by their Service's namespace, and hooksFor by API group.
	hooksIn, hooksFor map[string][]*hook
	// servedGroups holds the API groups of the hooks that have something behind them, or call a URL.
	servedGroups map[string]bool
	// dangling holds the bindings none of whose subjects was found, and toNobody files them by those subjects' namespaces.
	dangling map[*graph.Object]bool
	toNobody map[string][]*graph.Object

	signsIn                      func(namespace string) *signs
	statusWritten, runningWriter func(*graph.Resource) bool
}

// signs is what one namespace shows of programs that have no workload in it.
type signs struct {
	expiredLock *graph.Object
	// heldFromOutside is set if a lock is being renewed by something that is no Pod.
	heldFromOutside bool
	tokens          []*graph.Object
	// empty is set if the namespace has no workload.
	empty bool
}

func (t *Trace) surveyOperators() *survey {
	s := &survey{
		Trace: t, hooksIn: map[string][]*hook{}, hooksFor: map[string][]*hook{}, servedGroups: map[string]bool{},
		dangling: map[*graph.Object]bool{}, toNobody: map[string][]*graph.Object{},
		signsIn: memo(t.readSigns), statusWritten: memo(t.freshStatus), runningWriter: memo(t.writtenByWorkload),
	}
	s.findDangling()
	for caller := range t.seen.Each(graph.Hooks...) {
		groups, health := []string{definedGroup(caller)}, graph.DetailOf[graph.Health](caller)
		served := health != nil && health.Available && len(caller.Body.Uses) > 0
		if webhooks := graph.DetailOf[graph.Webhooks](caller); webhooks != nil {
			groups, served = webhooks.Groups, webhooks.URL
		}
		for _, use := range caller.CalledServices() {
			h := &hook{caller: caller, target: use, service: t.seen.Get(graph.Service, use.Namespace, use.Name), groups: groups}
			h.backed = h.service != nil && t.seenBacked(h.service) || health != nil && health.Available
			served = served || h.backed
			s.hooksIn[use.Namespace] = append(s.hooksIn[use.Namespace], h)
			for _, group := range groups {
				s.hooksFor[group] = append(s.hooksFor[group], h)
			}
		}
		for _, group := range groups {
			s.servedGroups[group] = s.servedGroups[group] || served
		}
	}
	return s
}

// hooksOf returns an account's own hooks. One for an API group that the account merely uses is another operator's.
func (s *survey) hooksOf(a *account) []*hook {
	var hooks []*hook
	for _, h := range s.hooksIn[a.namespace] {
		if slices.ContainsFunc(h.groups, func(group string) bool { return slices.Contains(a.groups, group) }) ||
			a.object != nil && installedTogether(a.object, h.caller) ||
			len(a.groups) > 0 && len(h.groups) == 0 && !h.backed && s.signsIn(a.namespace).empty {
			hooks = append(hooks, h)
		}
	}
	for _, group := range a.groups {
		for _, h := range s.hooksFor[group] {
			if !h.backed && h.target.Namespace != a.namespace &&
				a.may(func(g graph.Grant) bool { return g.Group == group && g.Writes && controls(g) }) {
				hooks = append(hooks, h)
			}
		}
	}
	return hooks
}

func (s *survey) findDangling() {
	for binding := range s.seen.Each(graph.RoleBinding, graph.ClusterRoleBinding) {
		// A chart may leave it to its users to make the account.
		if grantsToMissing(s.seen, binding) && s.deployers.Lists(binding) != graph.Yes {
			s.dangling[binding] = true
			for _, subject := range servedBy(binding) {
				s.toNobody[subject.Namespace] = append(s.toNobody[subject.Namespace], binding)
			}
		}
	}
}

// findDeadPart looks for the evidence that the operator is gone, and reports whether there is any.
func (s *survey) findDeadPart(operator *Operator) bool {
	a := operator.account
	found := func(part *graph.Object, format string) bool {
		operator.DeadPart, operator.Evidence = part, fmt.Sprintf(format, part)
		return true
	}
	if len(operator.hooks) > 0 && s.facts.Platform.Match(operator.hooks[0].caller) == nil {
		return found(operator.hooks[0].caller, "%s calls a Service that is missing, or has nothing behind it.")
	}
	// The platform's controllers run where no Pod shows them.
	if len(a.groups) == 0 || a.object != nil && a.name != defaultAccount && s.facts.Platform.Match(a.object) != nil {
		return false
	}
	const toNobody = "%s grants its rights to an account that no longer exists."
	if a.object == nil {
		i := slices.IndexFunc(a.bindings, func(binding *graph.Object) bool { return s.dangling[binding] })
		return i >= 0 && found(a.bindings[i], toNobody)
	}
	for _, binding := range s.toNobody[a.namespace] {
		if installedTogether(a.object, binding) && slices.Contains(a.roles, roleOf(s.seen, binding)) {
			return found(binding, toNobody)
		}
	}
	// Any program may have left a lock there, so it is this one's only if it could take one, or was alone in the namespace.
	signs := s.signsIn(a.namespace)
	return signs.expiredLock != nil &&
		(signs.empty || slices.ContainsFunc(a.rights, func(rights *graph.Rights) bool { return rights.Locks })) &&
		found(signs.expiredLock, "%s, a lock beside its account, has expired.")
}

// atWork reports whether the operator shows signs of life although no built-in workload runs as its account.
func (s *survey) atWork(operator *Operator) bool {
	a, signs := operator.account, s.signsIn(operator.account.namespace)
	if signs.heldFromOutside || slices.ContainsFunc(operator.hooks, func(h *hook) bool { return h.backed }) ||
		slices.ContainsFunc(s.kindsOf(a), func(r *graph.Resource) bool { return s.statusWritten(r) && !s.runningWriter(r) }) {
		return true
	}
	runsAs := func(o *graph.Object) bool { return o.Mentioned(a.name) && o.Mentioned("serviceAccountName") }
	servedWithoutPods := func(group string) bool {
		return s.servedGroups[group] && s.operates(a, group) && !slices.ContainsFunc(s.hooksFor[group], func(h *hook) bool { return h.backed })
	}
	return a.object != nil && (slices.ContainsFunc(signs.tokens, func(token *graph.Object) bool { return token.Mentioned(a.name) }) ||
		slices.ContainsFunc(s.customIn(a.namespace).templates, runsAs) || slices.ContainsFunc(a.groups, servedWithoutPods))
}

func (t *Trace) readSigns(namespace string) *signs {
	found := &signs{empty: t.runningIn(namespace).Empty()}
	for _, kind := range []schema.GroupKind{graph.Lease, graph.ConfigMap, graph.Endpoints} {
		for _, o := range t.seen.Resource(kind).In(namespace) {
			switch record := lock.Of(o); {
			case record == nil || !record.Timed() || t.facts.LookAlikes.Match(o) != nil:
			case record.StaleAt(t.seen.ReadAt(o), t.options.LockStaleAfter):
				found.expiredLock = cmp.Or(found.expiredLock, o)
			case len(lock.Holders(t.seen, record)) == 0:
				found.heldFromOutside = true
			}
		}
	}
	for _, o := range t.seen.Resource(graph.Secret).In(namespace) {
		if o.Annotations.Has(graph.TokenAccount) {
			found.tokens = append(found.tokens, o)
		}
	}
	return found
}

func (t *Trace) freshStatus(r *graph.Resource) bool {
	for o := range r.All() {
		if o.Body != nil && o.Body.StatusWritten != 0 && t.seen.Now.Sub(time.Unix(o.Body.StatusWritten, 0)) <= t.options.LockStaleAfter {
			return true
		}
	}
	return false
}

// writtenByWorkload reports whether a workload may write the kind, and so accounts for any write.
func (t *Trace) writtenByWorkload(r *graph.Resource) bool {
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
