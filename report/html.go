package report

import (
	"cmp"
	"io"

	"auditor/internal/termtext"
	"auditor/internal/words"
	"auditor/report/internal/page"
)

func writeHTML(w io.Writer, r *Report) error {
	o := newOverview(r)
	p := &page.Page{
		Verdict: o.verdict(r), SetAside: o.setAside(r), PruneTally: pruneTally(r.Actions),
		Run: page.Run{
			ID: r.Run.ID, Cluster: r.Run.Cluster, StartedAt: r.Run.StartedAt, Trigger: r.Run.Trigger, Previous: r.Run.Previous,
			Objects: r.Run.Objects, Checks: r.Run.Checks, Namespaces: r.Run.Namespaces, DryRun: r.Run.DryRun,
		},
		Totals: page.Point(o.Point),
	}
	for _, gap := range unacceptedFirst(r.Gaps) {
		p.Gaps = append(p.Gaps, page.Gap{Subject: gap.subject(), Cause: gap.Cause, Accepted: gap.Accepted})
	}
	for _, notice := range r.Notices {
		p.Notices = append(p.Notices, page.Notice(notice))
	}
	for _, point := range r.Trend {
		p.Trend = append(p.Trend, page.Point(point))
	}
	for _, action := range byUrgency(r.Actions) {
		p.Actions = append(p.Actions, page.Action{
			Stage: action.stage(), Object: action.Object.String(), Reason: action.Reason,
			Due: words.Minute(action.Due), Finding: action.Finding,
		})
	}
	p.Open, p.Allowed = pageFindings(o.open, ""), pageFindings(o.allowed, "")
	p.Unverified = pageFindings(worstFirst(r.Unverified), Unverified)
	p.Resolved = pageFindings(worstFirst(r.Resolved), Resolved)
	return p.Write(w)
}

// pageFindings converts findings, giving them all one status unless that is empty.
func pageFindings(findings []*Finding, status Status) []page.Finding {
	out := make([]page.Finding, len(findings))
	for i, f := range findings {
		out[i] = page.Finding{
			ID: f.ID, Check: f.Check, Reason: f.Reason, Severity: string(f.Severity), Status: string(cmp.Or(status, f.Status)),
			APIVersion: f.Object.APIVersion, Kind: f.Object.Kind, Path: f.Object.Path(), UID: f.Object.UID,
			Namespace: cmp.Or(f.Object.Home(), "(cluster-scoped)"),
			Message:   f.Message, FirstSeen: words.Minute(f.FirstSeen), Evidence: f.Evidence, Collector: f.Collector,
			Remedy: f.Remedy.Summary, Command: termtext.Command(f.Remedy.Command), Chain: pageChain(f.Chain),
		}
		if f.Allowed != nil {
			out[i].Allowed = cmp.Or(f.Allowed.grounds(), "no reason given")
		}
		for _, object := range f.Related {
			out[i].Related = append(out[i].Related, object.String())
		}
	}
	return out
}

func pageChain(nodes []Node) []page.Owner {
	var chain []page.Owner
	for i := range nodes {
		node := &nodes[i]
		chain = append(chain, page.Owner{
			Depth: node.Depth, Kind: node.Kind, Path: node.Path(), State: node.State, Remarks: node.remarks(),
		})
	}
	return chain
}
