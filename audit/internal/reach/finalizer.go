package reach

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"auditor/audit/internal/deployer"
	"auditor/audit/internal/graph"
	"auditor/audit/internal/phrase"
	"auditor/internal/glob"
)

var (
	controllerKinds = []schema.GroupKind{graph.Deployment, graph.StatefulSet, graph.DaemonSet, graph.Pod}
	rightsKinds     = []schema.GroupKind{graph.Role, graph.ClusterRole, graph.RoleBinding, graph.ClusterRoleBinding}
	// anonymous holds the field managers that many programs share.
	anonymous = []string{"", "manager", "main", "controller", "operator", "helm", "app", "server"}
	// commonLabels holds the parts of a domain that tell no program from another.
	commonLabels   = []string{"k8s", "x-k8s", "kubernetes", "cluster", "controller", "operator", "manager", "finalizer", "finalizers"}
	controllerName = regexp.MustCompile(`-(controller|operator|manager)$`)
)

// FinalizerController is [Survey.ControllerOf] for whoever should remove one of the object's finalizers. It has a workload if
// the signs settle on one. It is gone if all workloads and rights were seen, and nothing shows it
// here or elsewhere.
func (s *Survey) FinalizerController(o *graph.Object, finalizer string) Controller {
	q := s.questionOf(o, finalizer)
	key := controllerKey{o.Resource, o.Namespace, finalizer, q.adder, strings.Join(q.writers, "\n"), q.ofKind}
	found, looked := s.controllers[key]
	if !looked {
		found = s.findController(q)
		s.controllers[key] = found
	}
	if found.Workload == nil && !found.Unsettled && s.statusAnswersDeletion(o) {
		return Controller{
			State: ControllerOutside, Active: true,
			Evidence: "Its status was updated after the deletion began, so its controller is running, though it was not found in this cluster.",
		}
	}
	return found
}

// statusAnswersDeletion reports whether something has lately written of the deletion in the object's status.
func (s *Survey) statusAnswersDeletion(o *graph.Object) bool {
	if o.Body == nil || o.Deletion == nil || len(o.Deletion.Complaints) == 0 {
		return false
	}
	written := time.Unix(o.Body.StatusWritten, 0)
	return written.After(o.Deletion.Requested) && s.seen.ReadAt(o).Sub(written) < s.options.StatusStaleAfter
}

type controllerKey struct {
	kind                                 *graph.Resource
	namespace, finalizer, adder, writers string
	ofKind                               bool
}

// finalizerQuestion is what an object shows of who removes one of its finalizers.
type finalizerQuestion struct {
	object *graph.Object
	domain string
	runsAs []string
	// labels holds the telling parts of the finalizer's domain and of the object's API group.
	labels []string
	// adder is the field manager that added the finalizer, and writers holds all of the object's. Neither has one that only
	// applied a manifest, since that never removes a finalizer.
	adder   string
	writers []string
	// A finalizer in another maker's domain is not the concern of the kind's controller if a person added it, which clears
	// ofKind. It may not be if a deployer or that maker's program did, which sets byStranger.
	ofKind, byStranger bool
}

func (s *Survey) questionOf(o *graph.Object, finalizer string) *finalizerQuestion {
	known := s.facts.Finalizer(finalizer)
	domain, _, _ := strings.Cut(finalizer, "/")
	q := &finalizerQuestion{object: o, domain: domain, runsAs: known.RunsAs, labels: append(labelsOf(domain), labelsOf(o.Resource.Group)...)}
	// A deployer is also the controller of its own kinds and finalizers.
	applies := func(manager string) bool {
		return strings.HasPrefix(manager, "kubectl") || manager == graph.RestoreManager ||
			deployer.IsManager(manager) && !hasPart(manager, q.labels)
	}
	for _, manager := range o.Managers {
		if !applies(manager.Name) {
			q.writers = append(q.writers, manager.Name)
		}
	}
	if o.Deletion != nil {
		q.adder = o.Deletion.Managers[finalizer]
	}
	foreign := known.Names == nil && strings.Contains(domain, ".") && !strings.Contains(finalizer, productOf(o.Resource.Group))
	q.ofKind = !foreign || !strings.HasPrefix(q.adder, "kubectl")
	q.byStranger = foreign && (applies(q.adder) || hasPart(q.adder, labelsOf(domain)))
	if applies(q.adder) {
		q.adder = ""
	}
	return q
}

// isUsualName reports whether the catalog gives this name for the finalizer's controller.
func (q *finalizerQuestion) isUsualName(name string) bool {
	return slices.ContainsFunc(q.runsAs, func(pattern string) bool { return glob.Match(pattern, name) })
}

// sign is a reason to take a workload for a finalizer's controller. Each outweighs all that come before it.
type sign uint8

const (
	mayWriteGroup sign = 1 << iota
	mayWriteKind
	wroteObject
	namedAlike
	mayWriteDomain
	mayFinalizeKind
	addedFinalizer
	inCatalog
)

func (s *Survey) signsOf(w *graph.Object, a *account, q *finalizerQuestion) (signs sign) {
	o := q.object
	note := func(sign sign, shown bool) {
		if shown {
			signs |= sign
		}
	}
	may := func(fits func(resource string) bool) bool {
		return q.ofKind && s.mayWrite(a, o, o.Resource.Group, func(g graph.Grant) bool { return fits(g.Resource) })
	}
	note(inCatalog, q.isUsualName(w.Name))
	note(addedFinalizer, signsAs(w, q.adder))
	note(mayFinalizeKind, may(func(resource string) bool { return strings.HasPrefix(resource, o.Resource.Plural+"/") }))
	// Where the domain is an API group of the kind's own maker, a right there is as common as one to the kind's whole group.
	inDomain := s.mayWrite(a, o, q.domain, func(graph.Grant) bool { return q.domain != o.Resource.Group })
	note(mayWriteDomain, inDomain && productOf(q.domain) != productOf(o.Resource.Group))
	note(mayWriteKind, may(func(resource string) bool { return resource == o.Resource.Plural }))
	note(mayWriteGroup, inDomain || may(func(resource string) bool { return resource == "*" }))
	if signs != 0 { // Alone, these two would fit many a bystander.
		note(namedAlike, hasPart(w.Name, q.labels))
		note(wroteObject, slices.ContainsFunc(q.writers, func(manager string) bool { return signsAs(w, manager) }))
	}
	return signs
}

func (s *Survey) findController(q *finalizerQuestion) Controller {
	allSeen := true
	for _, kind := range slices.Concat(controllerKinds, rightsKinds) {
		if !s.seen.Covers(kind, "") || !s.ask.Bodies(kind, "") {
			allSeen = false
		}
	}
	var best, siblings []*graph.Object
	var bestSigns sign
	for _, c := range s.candidatesFor(q) {
		w, a := c.workload, c.account
		signs := s.signsOf(w, a, q)
		if signs&^(wroteObject|namedAlike) == mayWriteGroup {
			if sibling, ruledOut := q.servesAnotherGroup(w, a); ruledOut && signs&wroteObject == 0 {
				continue
			} else if sibling {
				siblings = append(siblings, w)
				continue
			}
		}
		if signs > bestSigns {
			best, bestSigns = nil, signs
		}
		if signs != 0 && signs == bestSigns {
			best = append(best, w)
		}
	}
	if w := q.settle(best, bestSigns); w != nil {
		return Controller{State: ControllerRunning, Workload: w, Evidence: fmt.Sprintf("Its controller appears to be %s.", w)}
	}
	if candidates := slices.Concat(best, siblings); len(candidates) > 0 {
		return Controller{
			State: ControllerRunning, Active: true, Unsettled: true,
			Evidence: fmt.Sprintf("It is not known which controller removes it, or whether that still runs. %s has permission to write the "+
				"object, but no name or field manager shows that it is the controller.", phrase.Sample(candidates)),
		}
	}
	if !allSeen {
		return Controller{}
	}
	gone := Controller{
		State: ControllerGone, Evidence: "No workload in this cluster looks like its controller, " +
			"so the controller was removed or runs elsewhere.",
	}
	if !q.ofKind {
		return gone
	}
	admin := s.unnamedKeeper(q.object.Resource)
	admin.Workload = nil // It is too little to send anyone to its log.
	return cmp.Or(s.outsideKeeper(q.object.Resource), admin, gone)
}

// settle picks the controller from the workloads that have the strongest signs, or returns nil if those leave it open.
func (q *finalizerQuestion) settle(best []*graph.Object, signs sign) *graph.Object {
	switch {
	case len(best) == 0:
		return nil
	case signs >= addedFinalizer: // Any others are copies of the same program.
		return best[max(0, slices.IndexFunc(best, func(w *graph.Object) bool { return !w.Paused() }))]
	case len(q.runsAs) > 0 && signs&(namedAlike|mayWriteDomain) == 0, // It should have gone by another name.
		slices.ContainsFunc(q.writers, q.isUsualName), // The usual controller wrote the object, and its name fits none of these.
		q.byStranger && signs&mayWriteDomain == 0 && !hasPart(best[0].Name, labelsOf(q.domain)):
		return nil
	case len(best) > 1: // An operator often shares its account with its webhook or its console.
		best = slices.DeleteFunc(slices.Clone(best), func(w *graph.Object) bool { return !controllerName.MatchString(w.Name) })
	}
	if len(best) != 1 {
		return nil
	}
	return best[0]
}

// servesAnotherGroup reports whether a workload that may write all of the object's API group looks like the controller of
// another one, by its name or by the kinds that it may finalize. It is ruled out if a field manager is named after what tells
// the object's group from that one.
func (q *finalizerQuestion) servesAnotherGroup(w *graph.Object, a *account) (sibling, ruledOut bool) {
	own := q.object.Resource.Group
	for _, group := range a.groups {
		ours, theirs := without(labelsOf(own), labelsOf(group)), without(labelsOf(group), q.labels)
		if group == own || hasPart(w.Namespace+"-"+w.Name, ours) {
			continue
		}
		if hasPart(w.Name, theirs) || a.may(func(g graph.Grant) bool { return g.Group == group && g.Writes && controls(g) }) {
			sibling = true
			if !slices.ContainsFunc(q.writers, func(manager string) bool { return hasPart(manager, ours) }) {
				return true, false
			}
		}
	}
	return sibling, sibling
}

// labelsOf returns the telling parts of a domain: "helm", "toolkit" and "fluxcd" for "helm.toolkit.fluxcd.io".
func labelsOf(domain string) []string {
	labels := strings.Split(domain, ".")
	return without(labels[:len(labels)-1], commonLabels)
}

func without(words, others []string) []string {
	return slices.DeleteFunc(words, func(word string) bool { return slices.Contains(others, word) })
}

func hasPart(name string, words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains("-"+name+"-", "-"+word+"-") })
}

// signsAs reports whether a field manager has the workload's name.
func signsAs(workload *graph.Object, manager string) bool {
	return !slices.Contains(anonymous, manager) &&
		(hasPart(workload.Name, []string{manager}) || strings.Contains(workload.Name, "-") && strings.HasSuffix(manager, "-"+workload.Name))
}

// mayWrite reports whether the account has a fitting right to write in an API group, through a binding that reaches the object.
func (s *Survey) mayWrite(a *account, o *graph.Object, group string, fits func(graph.Grant) bool) bool {
	return a != nil && a.may(func(grant graph.Grant) bool { return grant.Group == group && grant.Writes && fits(grant) }) &&
		slices.ContainsFunc(slices.Concat(a.boundIn[""], a.boundIn[o.Namespace]), func(binding *graph.Object) bool {
			rights := graph.DetailOf[graph.Rights](roleOf(s.seen, binding))
			return rights != nil && (rights.WritesAll || len(rights.Aggregates) > 0 || slices.Contains(rights.Groups(), group))
		})
}
