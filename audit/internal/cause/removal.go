package cause

import (
	"cmp"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"auditor/audit/internal/check"
	"auditor/audit/internal/graph"
	"auditor/internal/words"
	"auditor/report"
)

const (
	// maxNames bounds the objects that one command deletes.
	maxNames = 50
	// maxLeft bounds the steps for objects that cannot just be deleted.
	maxLeft = 20

	checkOutsideUse = "Make sure that nothing outside the cluster needs what follows. To keep an object, say why in an " +
		graph.AllowAnnotation + " annotation."
)

// removalOrder lists kinds in the order in which they go. The zero kind stands for custom resources, and "*" for the rest.
// What could refuse a deletion goes first. The rights that show an operator's parts to be its own go after them, and data last.
var removalOrder = []schema.GroupKind{
	graph.ValidatingWebhooks, graph.MutatingWebhooks, graph.APIService, {}, graph.CRD, graph.Job, graph.Pod, graph.Ingress, graph.Service,
	graph.ClusterRoleBinding, graph.RoleBinding, graph.ClusterRole, graph.Role, {Kind: "*"}, graph.Secret, graph.Claim, graph.Volume,
}

func stage(o *graph.Object) int {
	if i := slices.Index(removalOrder, o.Resource.GroupKind); i >= 0 {
		return i
	} else if !o.Resource.Builtin {
		return slices.Index(removalOrder, schema.GroupKind{})
	}
	return slices.Index(removalOrder, schema.GroupKind{Kind: "*"})
}

// family returns the objects and all that the collector takes with them, owners first.
func family(seen *graph.Snapshot, objects ...*graph.Object) []*graph.Object {
	all, listed := slices.Clone(objects), map[*graph.Object]bool{}
	for _, o := range objects {
		listed[o] = true
	}
	for i := 0; i < len(all); i++ {
		for _, dependent := range seen.Dependents(all[i]) {
			if !listed[dependent] {
				listed[dependent], all = true, append(all, dependent)
			}
		}
	}
	return all
}

// removable reports whether a step may delete the object: it is dead, and takes nothing with it that a person must weigh.
func (g *gatherer) removable(m member) bool {
	if !m.Dead || m.Subject.Is(graph.Namespace) || graph.DetailOf[graph.Inventory](m.Subject) != nil {
		return false
	}
	if r := g.seen.Defined(m.Subject); m.Subject.Is(graph.CRD) && r != nil && !g.seen.Covers(r.GroupKind, "") {
		return false
	}
	return !slices.ContainsFunc(family(g.seen, m.Subject), func(o *graph.Object) bool {
		neverForce := func(name string) bool { return g.facts.Finalizer(name).NeverForce }
		return g.allowed[o] || o.Runs() || o != m.Subject && o.Is(graph.Claim, graph.Volume, graph.Namespace, graph.CRD) ||
			!o.Resource.Builtin && slices.ContainsFunc(o.Finalizers, neverForce)
	})
}

// removal gives the steps that delete what is dead among the members, and then the remedies of the rest.
func (g *gatherer) removal(decision string, members []member) []report.Step {
	going := map[*graph.Object]bool{}
	for _, m := range members {
		if !m.Subject.Is(graph.CRD) && g.removable(m) {
			for _, o := range family(g.seen, m.Subject) {
				going[o] = true
			}
		}
	}
	stays := func(o *graph.Object) bool { return !going[o] }
	var doomed []*graph.Object
	var inTheWay, left []member
	for _, m := range members {
		switch {
		case g.removable(m) && !slices.ContainsFunc(g.seen.Contents(m.Subject), stays):
			doomed = append(doomed, m.Subject)
		case m.deadHook():
			inTheWay = append(inTheWay, m)
		case !m.taken():
			left = append(left, m)
		}
	}
	doomed = graph.Sorted(doomed)
	slices.SortStableFunc(doomed, func(a, b *graph.Object) int {
		return cmp.Or(cmp.Compare(stage(a), stage(b)), cmp.Compare(a.Resource.Name(), b.Resource.Name()))
	})
	steps := append([]report.Step{{Summary: decision}}, remedies(inTheWay)...)
	for len(doomed) > 0 {
		batch := doomed[:batchSize(doomed)]
		steps = append(append(steps, g.unblock(batch, members)...), g.deletion(batch))
		doomed = doomed[len(batch):]
	}
	return append(steps, remedies(left)...)
}

// batchSize counts the first objects that one command can delete.
func batchSize(objects []*graph.Object) int {
	objects = objects[:min(len(objects), maxNames)]
	other := func(o *graph.Object) bool {
		return o.Resource != objects[0].Resource || o.Namespace != objects[0].Namespace
	}
	if n := slices.IndexFunc(objects, other); n > 0 {
		return n
	}
	return len(objects)
}

// unblock gives the steps without which a deletion of custom resources would fail or hang.
func (g *gatherer) unblock(batch []*graph.Object, members []member) (steps []report.Step) {
	if batch[0].Resource.Builtin {
		return nil
	}
	gone := map[string]bool{}
	for _, m := range members {
		if m.OfGoneOperator() {
			gone[groupOf(m.Subject)] = true
		}
		if m.deadHook() && m.Subject.Is(graph.CRD) && g.seen.Defined(m.Subject) == batch[0].Resource {
			steps = append(steps, report.Step{
				Summary: "Stop the API server from calling the dead conversion webhook of " + m.Subject.Name + ".",
				Command: check.StopConversionCommand(m.Subject),
			})
		}
	}
	for _, o := range family(g.seen, batch...) {
		if o.Resource.Builtin || !gone[o.Resource.Group] {
			continue
		}
		for _, name := range slices.Backward(o.Finalizers) {
			if name != graph.ForegroundFinalizer && name != graph.OrphanFinalizer {
				steps = append(steps, report.Step{
					Summary: fmt.Sprintf("Remove the finalizer %s from %s, since its operator will not. That leaves behind %s.",
						name, o, g.facts.Finalizer(name).Leaks),
					Command: check.RemoveFinalizerCommand(o, name),
				})
			}
		}
	}
	return steps
}

func (g *gatherer) deletion(batch []*graph.Object) report.Step {
	first := batch[0]
	what := first.String()
	if len(batch) > 1 {
		what = words.Kinds(len(batch), first.Resource.Kind)
		if first.Namespace != "" {
			what += " in " + first.Namespace
		}
	}
	summary := "Delete " + what + "."
	if loss := g.loss(batch); loss != "" {
		summary += " " + loss
	}
	if dependents := family(g.seen, batch...)[len(batch):]; len(dependents) > 0 {
		summary += " The collector then takes " + kindsOf(dependents) + "."
	}
	return report.Step{Summary: summary, Command: check.DeleteCommand(batch)}
}

// loss says what deleting objects of one kind destroys.
func (g *gatherer) loss(batch []*graph.Object) string {
	its := words.Agree(len(batch), "Its", "Their")
	switch o := batch[0]; {
	case o.Is(graph.Claim, graph.Volume):
		return g.storageLoss(batch)
	case o.Is(graph.Secret, graph.ConfigMap):
		return its + " contents are lost."
	case o.Is(graph.Job, graph.Pod):
		return its + " logs are lost."
	case o.Is(graph.Service) && slices.ContainsFunc(batch, isLoadBalancer):
		return "A load balancer's address is given up for good."
	case !o.Resource.Builtin:
		return its + " spec and status are lost."
	}
	return ""
}

func (g *gatherer) storageLoss(batch []*graph.Object) string {
	var destroyed, retained report.Holds
	for _, o := range batch {
		storage := graph.DetailOf[graph.Storage](o)
		if neverBound := storage != nil && storage.Phase == "Pending" && storage.Volume == ""; !neverBound && held(o).StorageBytes == 0 {
			return "That destroys whatever data is there, unless a volume's reclaim policy is Retain."
		}
		volume := o
		if o.Is(graph.Claim) {
			volume = g.seen.VolumeOf(o)
		}
		// A volume that cannot be seen is taken to have the usual policy.
		if storage := graph.DetailOf[graph.Storage](volume); storage != nil && storage.Reclaim == "Retain" {
			retained = retained.Plus(held(o))
		} else {
			destroyed = destroyed.Plus(held(o))
		}
	}
	var fates []string
	if destroyed.StorageBytes > 0 {
		fates = append(fates, "destroys the data on "+destroyed.String()+" of storage")
	}
	if retained.StorageBytes > 0 {
		fates = append(fates, "leaves "+retained.String()+" of storage allocated, with its data, until you delete it at the provider")
	}
	if len(fates) == 0 {
		return "No storage is bound, so no data is lost."
	}
	return "That " + words.Some(fates, len(fates)) + "."
}

// remedies gives a step for each finding whose object cannot just be deleted.
func remedies(members []member) (steps []report.Step) {
	for _, m := range members[:min(len(members), maxLeft)] {
		step := report.Step(m.Remedy)
		if m.Dead && !m.Broken() {
			step = report.Step{
				Summary: "See what deleting it would take with it, and delete it only if none of that is needed.",
				Command: check.ExplainCommand(m.Subject),
			}
		}
		step.Summary = m.Object.String() + ": " + step.Summary
		steps = append(steps, step)
	}
	if rest := len(members) - maxLeft; rest > 0 {
		steps = append(steps, report.Step{Summary: "Go on with the remedies of the other " + words.Count(rest, "finding") + "."})
	}
	return steps
}
