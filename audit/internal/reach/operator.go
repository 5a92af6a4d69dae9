package reach

import (
	"cmp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"auditor/audit/internal/graph"
)

// Operator is a program that looks gone: nothing runs as its account, nothing shows it at work, and something shows that it was here.
type Operator struct {
	// Groups lists the custom API groups that it operated. It is empty for a program that had none of its own.
	Groups []string
	// DeadPart is the object that shows it gone, if one does. Evidence says how it is known.
	DeadPart *graph.Object
	Evidence string
	// Inferred is set if no part of it is broken. An idle controller outside the cluster looks the same, so a person must decide.
	Inferred bool
	// LatelyActive is set if a status of its kinds is fresh, which a pipeline's gate overlooks. Nothing of it may then be deleted.
	LatelyActive bool

	// account is nil if only its CRDs are left, which definitions then holds.
	account     *account
	definitions []*graph.Object
	hooks       []*hook
	// confirmed is the answer of [Survey.confirmGone], once that has run.
	confirmed graph.Answer
}

// operators holds those that look gone. Each is confirmed only if a verdict hangs on it.
type operators struct {
	byAccount map[*account]*Operator
	byKind    map[*graph.Resource]*Operator
	byGroup   map[string]*Operator
	// parts holds accounts, roles, bindings, hooks and Services, and the CRDs that nobody has rights to.
	parts map[*graph.Object]*Operator
	// keeper says who, other than those that look gone, operates a kind.
	keeper func(*graph.Resource) Controller
	// unsure holds the kinds whose operator may or may not be gone, as when a deployer could not say whether it still has their CRD.
	unsure map[*graph.Resource]bool
	// unseen is set when some kind that could show an operator to be gone is out of sight.
	unseen bool
}

var evidenceKinds = []schema.GroupKind{
	graph.ServiceAccount, graph.Role, graph.ClusterRole, graph.RoleBinding, graph.ClusterRoleBinding,
	graph.Service, graph.MutatingWebhooks, graph.ValidatingWebhooks, graph.APIService, graph.Lease,
}

// of returns the operator that left the object behind, or nil.
func (x *operators) of(o *graph.Object) *Operator {
	switch {
	case !o.Resource.Builtin:
		return x.byKind[o.Resource]
	case o.Is(graph.CRD):
		return cmp.Or(x.parts[o], x.byGroup[o.DefinedGroup()])
	case x.leftRole(o):
		return x.byGroup[graph.DetailOf[graph.Rights](o).Grants[0].Group]
	}
	return x.parts[o]
}

// leftRole reports whether the object is a role that is only about API groups that nothing operates any more.
func (x *operators) leftRole(o *graph.Object) bool {
	rights := graph.DetailOf[graph.Rights](o)
	return rights != nil && len(rights.Grants) > 0 && !rights.Builtin &&
		!slices.ContainsFunc(rights.Grants, func(grant graph.Grant) bool { return x.byGroup[grant.Group] == nil })
}

// goneOperatorOf returns the operator whose remains a dead object is among, or nil.
func (s *Survey) goneOperatorOf(o *graph.Object) *Operator {
	if operator := s.operators().of(o); operator != nil && s.confirmGone(operator) {
		return operator
	}
	return nil
}

func (s *Survey) suspectOperators() *operators {
	x := &operators{
		byAccount: map[*account]*Operator{},
		byKind:    map[*graph.Resource]*Operator{},
		byGroup:   map[string]*Operator{},
		parts:     map[*graph.Object]*Operator{},
		unsure:    map[*graph.Resource]bool{},
		unseen:    slices.ContainsFunc(evidenceKinds, func(kind schema.GroupKind) bool { return !s.seen.Covers(kind, "") }),
	}
	evidence := s.gatherEvidence()
	suspects := slices.DeleteFunc(evidence.idleOperators(), evidence.atWork)
	for _, operator := range suspects {
		x.byAccount[operator.account] = operator
	}
	x.keeper = memo(func(r *graph.Resource) Controller { return evidence.findKeeper(x, r) })
	for _, operator := range suspects {
		s.claimKinds(x, operator)
		// A binding to a missing account that operated nothing is a mere broken reference, and says nothing of its role.
		if operator.account.object != nil || len(operator.Groups)+len(operator.hooks) > 0 || s.accountNamed(operator.account) {
			claimParts(x, operator)
		}
	}
	evidence.claimUnoperatedKinds(x)
	s.claimUndefinedGroups(x)
	return x
}

// idleOperators returns one for each account that no workload runs as, and that something shows to have had one.
func (e *evidence) idleOperators() (idle []*Operator) {
	for _, a := range e.access().all {
		if a.running() {
			continue
		}
		operator := &Operator{account: a, hooks: e.hooksOf(a)}
		broken := e.findDeadPart(operator) || e.lostItsWorkload(operator)
		if !broken && !e.takeWord(operator) {
			continue
		}
		idle = append(idle, operator)
		for _, group := range a.groups {
			if e.groupNamed(group) && e.operates(a, group) && (broken || !e.signsIn(a.namespace).justExpired.IsZero()) {
				e.brokenGroups[group] = true
			}
		}
	}
	return idle
}

func claimParts(x *operators, operator *Operator) {
	parts := slices.Concat(operator.account.bindings, operator.account.roles, []*graph.Object{operator.account.object})
	for _, h := range operator.hooks {
		parts = append(parts, h.caller, h.service)
	}
	for _, part := range parts {
		if other := x.parts[part]; part != nil && (other == nil || len(other.Groups) < len(operator.Groups)) {
			x.parts[part] = operator
		}
	}
}

// claimKinds gives the operator the custom kinds that it looked after, and that nothing else does.
func (s *Survey) claimKinds(x *operators, operator *Operator) {
	for _, group := range operator.account.groups {
		served := slices.ContainsFunc(operator.hooks, func(h *hook) bool { return slices.Contains(h.groups, group) })
		if !served && (!s.operates(operator.account, group) || !s.hadEveryObject(operator.account, group)) {
			continue
		}
		left := len(s.definitions()[group]) > 0
		for _, definition := range s.definitions()[group] {
			// A dead webhook for the group shows that its operator has not merely moved, unless an admin has come since the CRD.
			admin := s.unexplainedAdmin(when(served || s.groupNamed(group), definition.Created))
			// Nor need a controller write anything: an ingress controller or a node agent only watches.
			r := s.seen.Defined(definition)
			if r == nil || x.keeper(r).State != ControllerUnknown || admin != nil || !served && len(s.controllerAccounts(r)) > 0 {
				left = false
			} else {
				x.byKind[r] = cmp.Or(x.byKind[r], operator)
				// An old binding or lock may be all that a move left, if something that runs could be doing the work.
				operator.Inferred = operator.Inferred || !served && s.groupInUse(group)
			}
		}
		if left {
			operator.Groups, x.byGroup[group] = append(operator.Groups, group), cmp.Or(x.byGroup[group], operator)
		}
	}
}

// operates tells the operator of an API group from its clients, which also write, but only some kinds and not their status.
func (s *Survey) operates(a *account, group string) bool {
	writes := func(grant graph.Grant) bool { return grant.Group == group && grant.Writes }
	unnamed := func(crd *graph.Object) bool {
		return !a.may(func(grant graph.Grant) bool {
			return grant.Group == group && strings.HasPrefix(crd.Name, grant.Resource+".")
		})
	}
	// Tenants are often given every resource of a group in their own namespace, but rarely a status by name.
	return a.may(func(grant graph.Grant) bool { return writes(grant) && controls(grant) }) ||
		a.clusterWide() && a.may(writes) && (a.may(func(grant graph.Grant) bool { return writes(grant) && grant.Resource == "*" }) ||
			!slices.ContainsFunc(s.definitions()[group], unnamed))
}

// hadEveryObject reports whether the account's rights reach all objects of an API group. If not, those have another operator.
func (s *Survey) hadEveryObject(a *account, group string) bool {
	for _, definition := range s.definitions()[group] {
		for o := range s.seen.Defined(definition).All() {
			if a.clusterWide() {
				return true
			}
			if a.boundIn[o.Namespace] == nil {
				return false
			}
		}
	}
	return true
}

// controls reports whether the grant is for what only a kind's controller touches.
func controls(grant graph.Grant) bool {
	return strings.HasSuffix(grant.Resource, "/status") || strings.HasSuffix(grant.Resource, "/finalizers")
}
