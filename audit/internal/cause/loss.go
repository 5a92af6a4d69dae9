package cause

import (
	"slices"

	"auditor/audit/internal/check"
	"auditor/audit/internal/graph"
	"auditor/internal/words"
	"auditor/report"
)

// deletion is the step that deletes objects of one kind and namespace. It says what is lost.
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
