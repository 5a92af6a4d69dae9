// Package prune deletes what is provably dead, keeps a backup of it, and puts it back on request.
// Planning is pure; only [Executor] and [Restorer] act.
package prune

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"auditor/audit/internal/catalog/facts"
	"auditor/audit/internal/check"
	"auditor/audit/internal/graph"
	"auditor/audit/internal/memory"
	"auditor/audit/internal/policy"
	"auditor/report"
)

// Rules is what decides whether a finding's object may be deleted.
type Rules struct {
	Policy *policy.Matcher
	Facts  *facts.Facts
	// After is how long an object must have been seen unchanged, and Max the most objects that one prune deletes.
	After          time.Duration
	Max            int
	LockStaleAfter time.Duration
	// Sightings is the previous run's.
	Sightings map[string]memory.Sighting
	// Objections holds the [objectionID] of each object that someone restored.
	Objections map[string]bool
}

// Step is the plan for one object.
type Step struct {
	report.Action
	Subject *graph.Object
	// Guard names the guard that spared it, if one did.
	Guard string
	// sent is set once a request to delete it has been made.
	sent bool
}

// Plan is what a prune would do with each object that a rule covers.
type Plan struct {
	Steps []Step
	// Blocked says why nothing at all may be deleted. Refusal is set if that is an error.
	Blocked string
	Refusal error
	// vetoed holds the objects that a guard spared.
	vetoed map[*graph.Object]bool
}

// candidate is an object that some rule covers.
type candidate struct {
	*graph.Object
	finding *check.Found
	// rule is nil under the default rules.
	rule *policy.PruneRule
	// findings holds every finding on the object.
	findings []*check.Found
}

// Subject presents a finding to the policy.
func Subject(found *check.Found) policy.Subject {
	o := found.Subject
	return policy.Subject{Check: found.Check, Kind: o.Resource.Spelling(), Namespace: o.Namespace, Name: o.Name, Labels: o.Labels}
}

func bySubject(found []check.Found) map[*graph.Object][]*check.Found {
	findings := map[*graph.Object][]*check.Found{}
	for i := range found {
		findings[found[i].Subject] = append(findings[found[i].Subject], &found[i])
	}
	return findings
}

// candidates returns the objects that a rule covers, each once.
func (r *Rules) candidates(s *graph.Snapshot, found []check.Found) []*candidate {
	findings := bySubject(found)
	var candidates []*candidate
	for _, o := range graph.Sorted(slices.Collect(maps.Keys(findings))) {
		removed := slices.ContainsFunc(o.Owners, func(ref graph.OwnerRef) bool { return s.Resolve(o, ref).State == graph.KindRemoved })
		for _, finding := range findings[o] {
			if rule := r.Policy.Prune(Subject(finding), removed); rule != nil || coveredByDefault(s, finding) {
				candidates = append(candidates, &candidate{Object: o, finding: finding, rule: rule, findings: findings[o]})
				break
			}
		}
	}
	return candidates
}

// coveredByDefault holds for inert objects that are dead locks, or whose every owner is gone from a served kind.
func coveredByDefault(s *graph.Snapshot, finding *check.Found) bool {
	o := finding.Subject
	if !o.Is(graph.ConfigMap, graph.Lease, graph.Endpoints) {
		return false
	}
	switch finding.Check {
	case check.StaleLeaderLock:
		return finding.Reason == check.LockExpired || finding.Reason == check.LockReleased || finding.Reason == check.LockNodeGone
	case check.DanglingOwner:
		return !slices.ContainsFunc(o.Owners, func(ref graph.OwnerRef) bool { return s.Resolve(o, ref).State != graph.Gone })
	}
	return false
}

// Plan decides on each candidate. Like a check's outcome, it is final only if the round wants nothing more read.
// An unreported finding makes no candidate, but one that is allowed still shields its object.
func (r *Rules) Plan(round graph.Round, outcome *check.Outcome) *Plan {
	plan := &Plan{vetoed: map[*graph.Object]bool{}}
	candidates, unreported := r.candidates(round.Seen, outcome.Found), bySubject(outcome.Unreported)
	g := &guardian{seen: round.Seen, ask: round.Asker, rules: r, deployers: outcome.Deployers, life: outcome.Life}
	whole := readInFull(round.Asker)
	for _, c := range candidates {
		c.findings = append(c.findings, unreported[c.Object]...)
		step := Step{Subject: c.Object, Action: report.Action{Object: c.Ref(), Finding: c.finding.ID, Outcome: report.Skipped}}
		due := r.sighting(c.Object, round.Seen.Now).Since.Add(r.After)
		switch step.Guard, step.Reason = g.veto(c); {
		case step.Guard != "":
			plan.vetoed[c.Object] = true
		case round.Seen.Now.Before(due):
			step.Due, step.Reason = due, "it is due at "+due.Format(time.RFC3339)+", if it stays unchanged and nobody allows it"
		default:
			step.Outcome, step.Reason = report.Planned, c.grounds()
		}
		plan.Steps = append(plan.Steps, step)
	}
	if plan.Blocked = r.blindness(round, whole); plan.Blocked != "" {
		clear(plan.vetoed) // A guard that could not see is no reason to begin the wait again.
	} else if planned := len(plan.Planned()); planned > r.Max {
		plan.Blocked = fmt.Sprintf("the plan has %d deletions, more than --prune-max %d", planned, r.Max)
		plan.Refusal = fmt.Errorf("nothing was pruned: %s; check the findings, and raise the limit if they are right", plan.Blocked)
	}
	if plan.Blocked != "" {
		plan.Skip(plan.Blocked)
	}
	return plan
}

func (c *candidate) grounds() string {
	rule := "the default rules"
	if c.rule != nil {
		rule = "the rule at " + c.rule.Source
	}
	return fmt.Sprintf("%s (%s), by %s", c.finding.Check, c.finding.Reason, rule)
}

// readInFull asks for every body that could name a candidate. Kinds that cannot be read are for the gaps to judge.
func readInFull(ask *graph.Asker) bool {
	whole := true
	for _, r := range ask.Seen.Resources() {
		if !r.Virtual && r.CanName() && (r.Unread() || r.Listed("")) {
			whole = ask.Bodies(r.GroupKind, "") && whole
		}
	}
	return whole
}

// blindness says why the run knows too little to delete anything, or "".
func (r *Rules) blindness(round graph.Round, whole bool) string {
	for _, gap := range round.Gaps() {
		_, group, _ := strings.Cut(gap.Resource, ".")
		if r.Policy.Accept(gap) == nil {
			return fmt.Sprintf("%s could not be read, and a gap blocks pruning", gap.Resource)
		} else if graph.BuiltinGroup(group) {
			return fmt.Sprintf("%s could not be read; the gap is accepted, but hides a built-in kind", gap.Resource)
		}
	}
	if wants, rediscover := round.Wants(); !whole || len(wants) > 0 || rediscover {
		return "the cluster kept changing while it was read"
	}
	for _, unknown := range r.Policy.UnknownKinds(round.Seen.Spellings()) {
		if unknown.Allow && unknown.Nearest != "" {
			return fmt.Sprintf(
				"the allow rule at %s names the unknown kind %q, so it may not protect what it should",
				unknown.Source,
				unknown.Spelling,
			)
		}
	}
	return ""
}

// Planned returns the steps that would delete.
func (p *Plan) Planned() []*Step {
	var planned []*Step
	for i := range p.Steps {
		if p.Steps[i].Outcome == report.Planned {
			planned = append(planned, &p.Steps[i])
		}
	}
	return planned
}

// Actions returns the plan as a report shows it.
func (p *Plan) Actions() []report.Action {
	actions := make([]report.Action, len(p.Steps))
	for i, step := range p.Steps {
		actions[i] = step.Action
	}
	return actions
}

func (r *Rules) sighting(o *graph.Object, now time.Time) memory.Sighting {
	if earlier, seen := r.Sightings[o.UID]; seen && earlier.ResourceVersion == o.ResourceVersion && !earlier.Since.After(now) {
		return earlier
	}
	return memory.Sighting{ResourceVersion: o.ResourceVersion, Since: now}
}

// Sighted returns since when each candidate has been seen unchanged, for the next run. The plan may be nil.
// An object that is allowed, in use, or spared by a guard begins its wait afresh when that ends.
func (r *Rules) Sighted(s *graph.Snapshot, outcome *check.Outcome, plan *Plan, gaps bool) map[string]memory.Sighting {
	sightings := map[string]memory.Sighting{}
	if gaps { // What a gap hides today is still unchanged tomorrow if its resourceVersion says so.
		for uid, earlier := range r.Sightings {
			if o := s.ByUID(uid); o != nil && o.ResourceVersion == earlier.ResourceVersion {
				sightings[uid] = earlier
			}
		}
	}
	for _, c := range r.candidates(s, outcome.Found) {
		if r.allowed(c) != "" || outcome.Life().SeenNeeded(c.Object) || plan != nil && plan.vetoed[c.Object] {
			delete(sightings, c.UID)
		} else {
			sightings[c.UID] = r.sighting(c.Object, s.Now)
		}
	}
	return sightings
}
