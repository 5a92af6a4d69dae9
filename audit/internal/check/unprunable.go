package check

import (
	"fmt"
	"slices"
	"strings"

	"auditor/audit/internal/deployer"
	"auditor/audit/internal/graph"
	"auditor/report"
)

var unprunable = &Check{
	Name: "unprunable",
	Doc:  "Argo CD tracks an object but will never prune it, because it has an owner reference.",
	Spares: "Objects that only inherited a tracking mark, hooks, and those with a keep mark. Under tracking by label, the field manager " +
		"`argocd-controller` shows what Argo CD applied, so take a dump with `--show-managed-fields`.",
	Reasons: []Reason{
		{"will-be-left", "It is still in the Application's source, and will stay when it is removed from there."},
		{"left-behind", "It is no longer in the source, and has stayed."},
	},
	Run: func(p *Pass) {
		for o := range p.Subjects() {
			// One whose owners are all gone is dangling-owner's.
			if !slices.ContainsFunc(o.Owners, func(ref graph.OwnerRef) bool { return !p.Seen.Resolve(o, ref).State.Dangling() }) {
				continue
			}
			tracking := p.Deployers.Tracking(o)
			switch {
			case tracking.State == deployer.Unknown || tracking.State == deployer.Elsewhere || tracking.Pending:
				p.Unsure(o)
			case tracking.State == deployer.Abandoned || tracking.Application != nil:
				if p.Facts.KeepMarks.Match(o) == nil && p.Facts.Copies.Match(o) == nil {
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
		Related:   append(refs(tracking.Application), p.Seen.Resolve(o, ref).Ref(o)),
		Evidence:  []string{fmt.Sprintf("It has a reference to %s, %s. Argo CD prunes only objects that have none.", owner, role)},
		Collector: fmt.Sprintf("Nothing while %s lives. The collector removes the object when its last owner goes.", owner),
	}
	if dependents := p.Seen.Dependents(o); len(dependents) > 0 {
		finding.Evidence = append(finding.Evidence, "Left with it: "+sample(dependents)+".")
	}
	if !tracking.Listed {
		finding.Reason, finding.Severity = "left-behind", report.Warning
		finding.Message = fmt.Sprintf("Argo CD no longer wants it, but did not prune it, because %s owns it.", owner)
		finding.Evidence = append(finding.Evidence, tracking.Evidence)
		finding.Remedy = p.removal(
			o,
			p.noteUsers(o, &finding),
			"Otherwise leave it to its owner, and remove "+p.argoMarks(o, tracking).words()+".",
		)
		noteDeployed(o, &finding)
		return finding
	}
	finding.Reason, finding.Severity = "will-be-left", report.Info
	finding.Message = fmt.Sprintf("Argo CD will not prune it when it leaves the source, because %s owns it.", owner)
	finding.Remedy = report.Remedy{
		Summary: "If Argo CD should decide its lifetime, remove the reference, and stop whatever adds it.",
		Command: removeRefs(o, func(int) bool { return true }),
	}
	if controlled {
		finding.Remedy = report.Remedy{
			Summary: "Two tools manage it. To leave it to its controller, take it out of the source, and then remove Argo CD's mark with " +
				"this command. Or stop the controller from adopting it.",
			Command: p.argoMarks(o, tracking).removal(o),
		}
	}
	return finding
}

// marks holds the keys of labels and annotations.
type marks struct{ annotations, labels []string }

// argoMarks returns the marks by which Argo CD tracks the object. While one is left, so is the finding.
func (p *Pass) argoMarks(o *graph.Object, tracking deployer.Tracking) marks {
	found := marks{labels: p.Deployers.TrackingLabels(o, tracking)}
	if o.Annotations.Has(graph.ArgoTrackingID) {
		found.annotations = []string{graph.ArgoTrackingID}
	}
	return found
}

func (m marks) words() string {
	var words []string
	for _, key := range m.annotations {
		words = append(words, "the annotation "+key)
	}
	for _, key := range m.labels {
		words = append(words, "the label "+key)
	}
	return joinWords(words)
}

func (m marks) removal(o *graph.Object) string {
	var operations []operation
	remove := func(field string, keys []string) {
		for _, key := range keys {
			operations = append(operations, operation{Op: "remove", Path: "/metadata/" + field + "/" + strings.ReplaceAll(key, "/", "~1")})
		}
	}
	remove("annotations", m.annotations)
	remove("labels", m.labels)
	return patch(o, operations...)
}
