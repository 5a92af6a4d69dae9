package check

import (
	"fmt"
	"slices"

	"auditor/audit/internal/deployer"
	"auditor/audit/internal/graph"
	"auditor/audit/internal/known"
	"auditor/report"
)

var unprunable = &Check{
	Name:   "unprunable",
	Doc:    "Argo CD tracks an object but will never prune it, because it has an owner reference.",
	Spares: "Objects that only inherited a tracking mark from their owner, and those with a keep mark.",
	Reasons: []Reason{
		{"will-be-left", "It is still in the Application's source, and will stay when it is removed from there."},
		{"left-behind", "It is no longer in the source, and has stayed."},
	},
	Run: func(p *Pass) {
		for o := range p.Subjects() {
			// One whose owners are all gone is dangling-owner's.
			if !slices.ContainsFunc(o.Owners, func(ref graph.OwnerRef) bool { return !p.Resolve(o, ref).State.Dangling() }) {
				continue
			}
			tracking := p.deployers.Tracking(o)
			switch {
			case tracking.State == deployer.Unknown:
				p.Unsure(o)
			case tracking.State == deployer.Abandoned || tracking.Application != nil:
				if known.KeepMarks.Match(o) == nil && known.Copies.Match(o) == nil {
					p.Report(o, p.tracked(o, tracking))
				}
			}
		}
	},
}

func (p *Pass) tracked(o *graph.Object, tracking deployer.Tracking) report.Finding {
	ref, controlled := o.Controller()
	role := "its controller"
	if !controlled {
		ref, role = o.Owners[0], "an owner that is not its controller"
	}
	owner := fmt.Sprintf("%s %s", ref.Kind, ref.Name)
	finding := report.Finding{
		Related:   append(refs(tracking.Application), p.Resolve(o, ref).Ref(o)),
		Evidence:  []string{fmt.Sprintf("It has a reference to %s, %s. Argo CD prunes only objects that have none.", owner, role)},
		Collector: fmt.Sprintf("Nothing while %s lives. The collector removes the object when its last owner goes.", owner),
	}
	if dependents := p.Dependents(o); len(dependents) > 0 {
		finding.Evidence = append(finding.Evidence, "Left with it: "+sample(dependents)+".")
	}
	if !tracking.Listed {
		finding.Reason, finding.Severity = "left-behind", report.Warning
		finding.Message = fmt.Sprintf("Argo CD no longer wants it, but did not prune it, because %s owns it.", owner)
		finding.Evidence = append(finding.Evidence, tracking.Evidence)
		finding.Remedy = p.removal(o, p.noteUsers(o, &finding), "Otherwise put it back in the source.")
		return finding
	}
	finding.Reason, finding.Severity = "will-be-left", report.Info
	finding.Message = fmt.Sprintf("Argo CD will not prune it when it leaves the source, because %s owns it.", owner)
	finding.Remedy = report.Remedy{
		Summary: "If Argo CD should decide its lifetime, remove the reference, and stop whatever adds it.",
		Command: removeRefs(o, func(int) bool { return true }),
	}
	if controlled {
		finding.Remedy = report.Remedy{Summary: "Two tools manage it. Take it out of the source and leave it to its controller, or stop that from adopting it.", Command: explainCommand(o)}
	}
	return finding
}
