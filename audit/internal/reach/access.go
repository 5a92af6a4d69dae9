package reach

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"auditor/audit/internal/catalog/facts"
	"auditor/audit/internal/graph"
)

const defaultAccount = "default"

// access holds who may do what.
type access struct {
	// accounts holds each account that a binding names, whether or not it exists, and all lists them in order.
	accounts map[graph.Key]*account
	all      []*account
	// byGroup files those by the custom API groups that their roles name. admins holds those that run and may write everything.
	byGroup map[string][]*account
	admins  []*account
	// wide files those that have a rule for every API group, by the groups and resources in their rules and the words in their names.
	wide map[string][]*account
	// editors holds those that have one of the default roles in every namespace.
	editors []*account
	// outsiders holds the rights that each binding gives to users or groups.
	outsiders []*account
	// bound holds the roles that some binding names. unbound files those that wait to be bound by the API groups that they name.
	bound   map[*graph.Object]bool
	unbound map[string][]*graph.Object
	// parts holds the roles that an aggregated ClusterRole takes its rules from.
	parts map[*graph.Object][]*graph.Object
}

// account is a ServiceAccount with its rights.
type account struct {
	namespace, name string
	// object is nil if the account was not found.
	object          *graph.Object
	bindings, roles []*graph.Object
	// boundIn holds its bindings by namespace, with "" for the ClusterRoleBindings.
	boundIn map[string][]*graph.Object
	// groups lists the custom API groups that its roles name, and rights what those roles allow.
	groups []string
	rights []*graph.Rights
	// aggregated holds what it may do everywhere through the default roles, such as "admin".
	aggregated []graph.Grant
	// workload runs as it, paused or not. It is nil if none does.
	workload *graph.Object
}

func accountKey(namespace, name string) graph.Key { return graph.Key{Namespace: namespace, Name: name} }

func (x *access) accountOf(o *graph.Object) *account {
	if !o.Is(graph.ServiceAccount) {
		return nil
	}
	return x.accounts[accountKey(o.Namespace, o.Name)]
}

func (s *Survey) indexAccess() *access {
	known, groups := s.facts, map[string][]string{}
	for group := range s.definitions() {
		word := firstWord(productOf(group))
		groups[word] = append(groups[word], group)
	}
	x := &access{
		accounts: map[graph.Key]*account{}, byGroup: map[string][]*account{}, wide: map[string][]*account{},
		bound: map[*graph.Object]bool{}, unbound: map[string][]*graph.Object{}, parts: aggregatedParts(s.seen),
	}
	inUse := map[*graph.Object]bool{}
	for binding := range s.seen.Each(graph.RoleBinding, graph.ClusterRoleBinding) {
		role := roleOf(s.seen, binding)
		x.bound[role] = true
		inUse[role] = inUse[role] || !grantsToMissing(s.seen, binding)
		if detail := graph.DetailOf[graph.Binding](binding); detail != nil && detail.Outsiders && len(detail.Namespaces) == 0 {
			x.outsiders = append(x.outsiders, &account{})
			x.grant(x.outsiders[len(x.outsiders)-1], binding, role, known)
		}
		for _, subject := range append(servedBy(binding), byGroup(s.seen, known, binding)...) {
			key := accountKey(subject.Namespace, subject.Name)
			if x.accounts[key] == nil {
				x.accounts[key] = &account{namespace: key.Namespace, name: key.Name, object: s.seen.Get(graph.ServiceAccount, key.Namespace, key.Name)}
				x.all = append(x.all, x.accounts[key])
			}
			x.grant(x.accounts[key], binding, role, known)
		}
	}
	for _, a := range x.all {
		a.dropRepeatedRights()
		a.grantNamesakes(groups)
		slices.Sort(a.groups)
		a.groups = slices.Compact(a.groups)
		for _, group := range a.groups {
			x.byGroup[group] = append(x.byGroup[group], a)
		}
	}
	for role := range s.seen.Each(graph.Role, graph.ClusterRole) {
		if rights := graph.DetailOf[graph.Rights](role); rights != nil && (!x.bound[role] || !inUse[role] && forPeople(rights)) {
			for _, group := range rights.Groups() {
				x.unbound[group] = append(x.unbound[group], role)
			}
		}
	}
	for o := range s.seen.Each(graph.PodMakers...) {
		if o.Runs() && o.Body != nil {
			if a := x.accounts[accountKey(o.Namespace, cmp.Or(o.Account(), defaultAccount))]; a != nil {
				a.workload = cmp.Or(a.workload, o)
			}
		}
	}
	for _, a := range x.all {
		x.addIfWide(a)
	}
	x.admins = slices.DeleteFunc(slices.Clone(x.all), func(a *account) bool { return !a.running() || !a.writesAll() })
	return x
}

func (x *access) addIfWide(a *account) {
	if !slices.ContainsFunc(a.rights, func(rights *graph.Rights) bool { return rights.ReadsAll || len(rights.InAnyGroup) > 0 }) {
		return
	}
	keys := strings.Split(a.names(), "-")
	for _, rights := range a.rights {
		keys = append(keys, rights.InAnyGroup...)
		for _, grant := range rights.Grants {
			keys = append(keys, grant.Group)
		}
	}
	slices.Sort(keys)
	for _, key := range slices.Compact(keys) {
		x.wide[key] = append(x.wide[key], a)
	}
}

// candidatesFor returns, with repeats, the accounts that may have a rule for a custom kind or be named after its API group.
func (x *access) candidatesFor(r *graph.Resource) []*account {
	accounts := slices.Concat(x.byGroup[r.Group], x.wide[r.Group], x.wide[r.Plural])
	for label := range strings.SplitSeq(r.Group, ".") {
		accounts = append(accounts, x.wide[firstWord(label)]...)
	}
	return accounts
}

// byGroup returns the accounts that a binding covers through the group of their namespace.
func byGroup(s *graph.Snapshot, known *facts.Facts, binding *graph.Object) []graph.Use {
	var accounts []graph.Use
	if detail := graph.DetailOf[graph.Binding](binding); detail != nil && len(detail.Namespaces) > 0 && known.Platform.Match(binding) == nil {
		for _, namespace := range detail.Namespaces {
			for _, o := range s.Resource(graph.ServiceAccount).In(namespace) {
				accounts = append(accounts, graph.Use{Namespace: namespace, Name: o.Name})
			}
		}
	}
	return accounts
}

// grantsToMissing reports whether a binding's subjects are all accounts that were not found.
func grantsToMissing(s *graph.Snapshot, binding *graph.Object) bool {
	subjects := servedBy(binding)
	return len(subjects) > 0 && !graph.DetailOf[graph.Binding](binding).Outsiders &&
		!slices.ContainsFunc(subjects, func(use graph.Use) bool { return s.Get(use.Kind, use.Namespace, use.Name) != nil })
}

// forPeople recognises the editor and viewer roles that an operator ships, as opposed to its own.
func forPeople(rights *graph.Rights) bool {
	return !rights.Builtin && !slices.ContainsFunc(rights.Grants, func(grant graph.Grant) bool { return grant.Writes && controls(grant) })
}

func (a *account) running() bool { return a.workload != nil }

func (a *account) String() string { return a.namespace + "/" + a.name }

func (a *account) clusterWide() bool { return a.boundIn[""] != nil }

func (x *access) grant(a *account, binding, role *graph.Object, known *facts.Facts) {
	if a.boundIn == nil {
		a.boundIn = map[string][]*graph.Object{}
	}
	a.bindings, a.boundIn[binding.Namespace] = append(a.bindings, binding), append(a.boundIn[binding.Namespace], binding)
	// The default roles gather every add-on's groups, so holding one says nothing about which of those is needed.
	own := graph.DetailOf[graph.Rights](role)
	if own == nil {
		return
	}
	if len(x.parts[role]) > 0 && known.Platform.Match(role) != nil {
		if binding.Namespace == "" && a.name != "" {
			a.aggregated, x.editors = append(a.aggregated, own.Grants...), append(x.editors, a)
		}
		return
	}
	for _, role := range append([]*graph.Object{role}, x.parts[role]...) {
		if rights := graph.DetailOf[graph.Rights](role); rights != nil {
			a.roles, a.rights, a.groups = append(a.roles, role), append(a.rights, rights), append(a.groups, rights.Groups()...)
		}
	}
}

// dropRepeatedRights keeps questions about an account quick when it has the same role in every namespace.
func (a *account) dropRepeatedRights() {
	const few = 16
	if len(a.rights) <= few {
		return
	}
	kept := map[string]bool{}
	a.rights = slices.DeleteFunc(a.rights, func(rights *graph.Rights) bool {
		content := fmt.Sprintf("%#v", *rights)
		repeated := kept[content]
		kept[content] = true
		return repeated
	})
}

// grantNamesakes spells out a right to everything for the API groups that the account is named after, as "velero" is
// after "velero.io". For any other group, such a right says nothing.
// byWord files the groups by the first word of their product.
func (a *account) grantNamesakes(byWord map[string][]string) {
	if !a.readsAll() {
		return
	}
	writes := a.writesAll()
	names := "-" + a.namespace + "-" + a.name + "-"
	var groups []string
	for word := range strings.SplitSeq(names, "-") {
		groups = append(groups, byWord[word]...)
	}
	slices.Sort(groups)
	for _, group := range slices.Compact(groups) {
		if strings.Contains(names, "-"+productOf(group)+"-") {
			a.groups = append(a.groups, group)
			a.rights = append(a.rights, &graph.Rights{Grants: []graph.Grant{{Group: group, Resource: "*", Writes: writes}}})
		}
	}
}

// productOf returns the label of an API group that names its maker: "gatekeeper" for "config.gatekeeper.sh", and "kueue"
// for "kueue.x-k8s.io".
func productOf(group string) string {
	labels := strings.Split(strings.TrimSuffix(strings.TrimSuffix(group, ".x-k8s.io"), ".k8s.io"), ".")
	if strings.HasSuffix(group, "k8s.io") || len(labels) == 1 {
		return labels[len(labels)-1]
	}
	return labels[len(labels)-2]
}

// mayUse reports whether a rule names the kind, or its whole API group.
func (a *account) mayUse(r *graph.Resource) bool {
	return a.may(func(grant graph.Grant) bool { return covers(grant, r) }) ||
		slices.ContainsFunc(a.rights, func(rights *graph.Rights) bool { return slices.Contains(rights.InAnyGroup, r.Plural) })
}

// namedAfter reports whether the account, its namespace or its workload has a label of the API group in its name.
func (a *account) namedAfter(group string) bool {
	names, labels := a.names(), strings.Split(group, ".")
	return slices.ContainsFunc(labels[:len(labels)-1], func(label string) bool {
		return label != "k8s" && label != "x-k8s" && strings.Contains(names, "-"+label+"-")
	})
}

// names joins the names of the account's namespace, itself and its workload, with a hyphen on both sides of each.
func (a *account) names() string {
	names := "-" + a.namespace + "-" + a.name + "-"
	if a.running() {
		names += a.workload.Name + "-"
	}
	return names
}

func firstWord(name string) string {
	word, _, _ := strings.Cut(name, "-")
	return word
}

func (a *account) readsAll() bool {
	return slices.ContainsFunc(a.rights, func(rights *graph.Rights) bool { return rights.ReadsAll })
}

func (a *account) writesAll() bool {
	return slices.ContainsFunc(a.rights, func(rights *graph.Rights) bool { return rights.WritesAll })
}

// may reports whether any of the account's grants passes the test.
func (a *account) may(test func(graph.Grant) bool) bool {
	return slices.ContainsFunc(a.rights, func(rights *graph.Rights) bool { return slices.ContainsFunc(rights.Grants, test) })
}

func roleOf(s *graph.Snapshot, binding *graph.Object) *graph.Object {
	if binding.Body != nil {
		for _, use := range binding.Body.Uses {
			if use.Kind != graph.ServiceAccount {
				return s.Get(use.Kind, use.Namespace, use.Name)
			}
		}
	}
	return nil
}

func aggregatedParts(s *graph.Snapshot) map[*graph.Object][]*graph.Object {
	roles := s.Resource(graph.ClusterRole).In("")
	index, parts := graph.NewPodIndex(roles), map[*graph.Object][]*graph.Object{}
	for _, role := range roles {
		if rights := graph.DetailOf[graph.Rights](role); rights != nil {
			for _, selector := range rights.Aggregates {
				parts[role] = slices.AppendSeq(parts[role], index.Matching(selector))
			}
		}
	}
	return parts
}
