package reach

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"auditor/audit/internal/deployer"
	"auditor/audit/internal/graph"
)

// claimUnoperatedKinds finds the operators that have left nothing but CRDs and custom resources: those that Helm installed,
// those that an earlier run knew, and those that a person names.
func (e *evidence) claimUnoperatedKinds(x *operators) {
	found := map[string]*Operator{}
	for _, group := range slices.Sorted(maps.Keys(e.definitions())) {
		definitions := e.definitions()[group]
		active := memo(func(within time.Duration) bool {
			return slices.ContainsFunc(definitions, func(crd *graph.Object) bool {
				r := e.seen.Defined(crd)
				return r != nil && e.writtenFromOutside(r, within)
			})
		})
		operatedTimes := e.operatedCreationTimes(x, definitions)
		for _, crd := range definitions {
			r := e.seen.Defined(crd)
			if r == nil || x.byKind[r] != nil || x.keeper(r).State != ControllerUnknown || e.facts.Platform.Match(crd) != nil {
				continue
			}
			key, evidence := e.goneSinceEarlierRun(x, r)
			if key == "" && !e.cameWithOperatedKind(crd, operatedTimes) {
				key, evidence = e.goneWithHelmRelease(x, crd, r)
			}
			if key == "" {
				key, evidence = e.goneByWord(x, group)
			}
			if active(e.options.StatusStaleAfter) {
				continue
			}
			if key == "" {
				// A newcomer that only might be its controller puts an earlier verdict in doubt, but does not reverse it.
				if e.remembered(r).GoneWith != "" && len(e.controllerAccounts(r)) == 0 {
					x.unsure[r] = true
				}
				continue
			}
			delete(x.unsure, r)
			if found[key] == nil {
				found[key] = &Operator{Inferred: true, Evidence: evidence}
			}
			operator := found[key]
			operator.LatelyActive = operator.LatelyActive || active(e.options.LockStaleAfter)
			if operator.definitions, x.byKind[r] = append(operator.definitions, crd), operator; !slices.Contains(operator.Groups, group) {
				operator.Groups = append(operator.Groups, group)
			}
			if len(e.holders(x, r)) == 0 { // A client that only reads the kind still needs its CRD.
				x.parts[crd] = operator
			}
		}
		claimGroup(x, e.seen, group, definitions)
	}
}

// claimGroup gives an API group to the operator of its first kind, if none of its kinds is operated.
func claimGroup(x *operators, s *graph.Snapshot, group string, definitions []*graph.Object) {
	if !slices.ContainsFunc(definitions, func(crd *graph.Object) bool { return x.byKind[s.Defined(crd)] == nil }) {
		x.byGroup[group] = cmp.Or(x.byGroup[group], x.byKind[s.Defined(definitions[0])])
	}
}

// goneWithHelmRelease returns a key that the kinds of one operator share, and the evidence, or no key.
func (e *evidence) goneWithHelmRelease(x *operators, crd *graph.Object, r *graph.Resource) (key, evidence string) {
	if len(e.holders(x, r)) > 0 || e.unexplainedAdmin(crd.Created) != nil {
		return "", ""
	}
	switch e.deployers.LeftByHelm(crd) {
	case graph.Yes:
		return "helm " + productOf(r.Group), "Inferred: Helm installed the CustomResourceDefinition, no release with a workload has it " +
			"any more, and no ServiceAccount, user or group has RBAC permissions for its kind."
	case graph.Unknown:
		x.unsure[r] = true
	default:
	}
	return "", ""
}

// operatedCreationTimes returns, in order, when those of the CRDs were made whose controller runs.
func (e *evidence) operatedCreationTimes(x *operators, definitions []*graph.Object) (times []int64) {
	for _, crd := range definitions {
		if r := e.seen.Defined(crd); r != nil && x.keeper(r).State == ControllerRunning {
			times = append(times, crd.Created)
		}
	}
	slices.Sort(times)
	return times
}

// cameWithOperatedKind reports whether a CRD that names no release was made along with another of its API group, whose
// controller runs. Charts bring CRDs for features that are turned off.
func (e *evidence) cameWithOperatedKind(crd *graph.Object, operatedTimes []int64) bool {
	i, _ := slices.BinarySearch(operatedTimes, crd.Created-siblingSeconds)
	return !e.deployers.Marked(crd) && i < len(operatedTimes) && operatedTimes[i] <= crd.Created+siblingSeconds
}

// siblingSeconds is how far apart the CRDs of one chart may have been created.
const siblingSeconds = 5

// holders names whoever has any right to the kind in particular, and does not look gone. Rights to everything count for an
// account that is named after a part of the kind's API group.
func (s *Survey) holders(x *operators, r *graph.Resource) (names []string) {
	for _, a := range s.access().candidatesFor(r) {
		present := a.running() || a.object != nil && !deployer.IsHook(a.object)
		if present && x.byAccount[a] == nil && (a.mayUse(r) || a.readsAll() && a.namedAfter(r.Group)) {
			names = append(names, a.String())
		}
	}
	for _, a := range s.access().editors {
		if a.running() && slices.ContainsFunc(a.aggregated, func(grant graph.Grant) bool { return covers(grant, r) && grant.Writes }) {
			names = append(names, a.String())
		}
	}
	for _, a := range s.access().outsiders {
		if a.mayUse(r) {
			names = append(names, a.bindings[0].String())
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// confirmNoRights reports whether roles, bindings and Helm's records have been read later than the operator's CRDs, which an
// installation makes first.
func (s *Survey) confirmNoRights(operator *Operator) bool {
	sure, groups := true, map[string]bool{}
	for _, crd := range operator.definitions {
		for _, kind := range append(slices.Clone(rightsKinds), graph.ServiceAccount) {
			sure = all(s.ask.ListedAfter(kind, "", "", crd), s.ask.Bodies(kind, ""), sure)
		}
		for _, sibling := range when(!groups[crd.DefinedGroup()], s.definitions()[crd.DefinedGroup()]) {
			r := s.seen.Defined(sibling)
			sure = (r == nil || s.ask.Bodies(r.GroupKind, "")) && sure
		}
		groups[crd.DefinedGroup()] = true
		if _, known := s.options.Operated[crd.UID]; !known && !s.groupNamed(crd.DefinedGroup()) {
			sure = s.deployers.ConfirmLeftByHelm(crd) && sure
		}
	}
	return sure
}
