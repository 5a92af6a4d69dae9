package reach

import (
	"cmp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"auditor/audit/internal/graph"
	"auditor/internal/glob"
)

var (
	controllerKinds = []schema.GroupKind{graph.Deployment, graph.StatefulSet, graph.DaemonSet, graph.Pod}
	rightsKinds     = []schema.GroupKind{graph.Role, graph.ClusterRole, graph.RoleBinding, graph.ClusterRoleBinding}
	// anonymous holds the field managers that many programs share.
	anonymous = []string{"", "manager", "main", "controller", "operator", "helm", "app", "server"}
)

// Controller returns the workload, paused or not, that is likeliest to remove a finalizer from the object.
// Without one, the answer is No if all workloads and rights were seen. The controller may then still run outside the cluster.
func (t *Trace) Controller(o *graph.Object, finalizer string) (*graph.Object, graph.Answer) {
	key := controllerKey{kind: o.Resource, namespace: o.Namespace, finalizer: finalizer}
	if o.Deletion != nil {
		key.manager = o.Deletion.Managers[finalizer]
	}
	found, looked := t.controllers[key]
	if !looked {
		found.workload, found.exists = t.findController(o, finalizer, key.manager)
		t.controllers[key] = found
	}
	return found.workload, found.exists
}

type controllerKey struct {
	kind                          *graph.Resource
	namespace, finalizer, manager string
}

type controller struct {
	workload *graph.Object
	exists   graph.Answer
}

func (t *Trace) findController(o *graph.Object, finalizer, manager string) (*graph.Object, graph.Answer) {
	absent := graph.No
	for _, kind := range slices.Concat(controllerKinds, rightsKinds) {
		if !t.seen.Covers(kind, "") || !t.ask.Bodies(kind, "") {
			absent = graph.Unknown
		}
	}
	known := t.facts.Finalizer(finalizer)
	// The controller of a kind is not that of a stranger's finalizer which someone added by hand.
	ofKind := known.Names != nil || strings.Contains(finalizer, productOf(o.Resource.Group)) || !strings.HasPrefix(manager, "kubectl")
	domain, _, _ := strings.Cut(finalizer, "/")

	var best *graph.Object
	var bestScore int
	for w := range t.seen.Each(controllerKinds...) {
		if w.Body == nil || !w.Runs() || w.MadeByWorkload() || w.Deletion != nil {
			continue
		}
		a := t.access.accounts[accountKey(w.Namespace, cmp.Or(w.Account(), defaultAccount))]
		score := 0
		for _, sign := range []bool{
			slices.ContainsFunc(known.RunsAs, func(pattern string) bool { return glob.Match(pattern, w.Name) }),
			signsAs(w, manager),
			t.mayWrite(a, o, domain, func(graph.Grant) bool { return domain != o.Resource.Group }),
			ofKind && t.mayWrite(a, o, o.Resource.Group, func(g graph.Grant) bool { return g.Resource == o.Resource.Plural || g.Resource == "*" }),
			ofKind && t.mayWrite(a, o, o.Resource.Group, func(g graph.Grant) bool { return strings.HasPrefix(g.Resource, o.Resource.Plural+"/") }),
		} {
			if sign {
				score++
			}
		}
		if score > bestScore || score > 0 && score == bestScore && best.Paused() && !w.Paused() {
			best, bestScore = w, score
		}
	}
	if best == nil {
		return nil, absent
	}
	return best, graph.Yes
}

// signsAs reports whether a field manager has the workload's name.
func signsAs(workload *graph.Object, manager string) bool {
	return !slices.Contains(anonymous, manager) && !strings.HasPrefix(manager, "kubectl") &&
		(strings.Contains("-"+workload.Name+"-", "-"+manager+"-") ||
			strings.Contains(workload.Name, "-") && strings.HasSuffix(manager, "-"+workload.Name))
}

// mayWrite reports whether the account has a fitting right to write in an API group, through a binding that reaches the object.
func (t *Trace) mayWrite(a *account, o *graph.Object, group string, fits func(graph.Grant) bool) bool {
	return a != nil && a.may(func(grant graph.Grant) bool { return grant.Group == group && grant.Writes && fits(grant) }) &&
		slices.ContainsFunc(a.bindings, func(binding *graph.Object) bool {
			rights := graph.DetailOf[graph.Rights](roleOf(t.seen, binding))
			return (binding.Namespace == "" || binding.Namespace == o.Namespace) && rights != nil &&
				(rights.WritesAll || len(rights.Aggregates) > 0 || slices.Contains(rights.Groups(), group))
		})
}
