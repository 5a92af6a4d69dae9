package check

import (
	"fmt"
	"slices"

	"auditor/audit/internal/graph"
	"auditor/report"
)

// maxCauses bounds the causes that one stuck deletion lists.
const maxCauses = 4

const finalizersAreNotItsJob = "Nothing: the collector never removes another controller's finalizer."

// cause is the root of a stuck deletion.
type cause struct {
	reason string
	root   *graph.Object
	// what names the thing that holds, and onRoot says whether it is a part of the root, as a finalizer is.
	what   string
	onRoot bool
	// path leads from the stuck object to the root.
	path      *path
	evidence  []string
	collector string
	remedy    report.Remedy
}

func (c cause) holder(stuck *graph.Object) string {
	if c.onRoot && c.root != stuck {
		return fmt.Sprintf("%s, on %s", c.what, c.root)
	}
	return c.what
}

// tracer follows deletions to their causes, and visits each object once.
type tracer struct {
	*Pass
	traced map[*graph.Object][]cause
	// waiting holds the objects on the path being followed.
	waiting map[*graph.Object]bool
}

// causes returns at least one cause for an object that is being deleted.
func (t *tracer) causes(o *graph.Object) []cause {
	if causes, done := t.traced[o]; done {
		return causes
	}
	t.waiting[o] = true
	var causes []cause
	if o.Is(graph.Namespace) {
		causes = t.namespaceCauses(o)
	}
	for _, finalizer := range o.Finalizers {
		causes = merge(causes, t.finalizerCauses(o, finalizer))
	}
	if len(causes) == 0 {
		causes = []cause{t.lastResort(o)}
	}
	delete(t.waiting, o)
	t.traced[o] = causes
	return causes
}

func merge(causes, more []cause) []cause {
	for _, c := range more {
		if len(causes) < maxCauses &&
			!slices.ContainsFunc(causes, func(known cause) bool { return known.root == c.root && known.what == c.what }) {
			causes = append(causes, c)
		}
	}
	return causes
}

// through returns the causes of the objects that a deletion waits for, as far as they are being deleted too.
func (t *tracer) through(awaited []*graph.Object) []cause {
	var causes []cause
	for _, o := range awaited {
		if o.Deletion == nil || t.waiting[o] || len(causes) == maxCauses {
			continue
		}
		deeper := slices.Clone(t.causes(o))
		for i, c := range deeper {
			deeper[i].path = &path{object: o, next: c.path, length: 1}
			if c.path != nil {
				deeper[i].path.length += c.path.length
			}
		}
		causes = merge(causes, deeper)
	}
	return causes
}

func (t *tracer) finalizerCauses(o *graph.Object, finalizer string) []cause {
	switch {
	case finalizer == graph.ForegroundFinalizer:
		return t.foregroundCauses(o)
	case finalizer == graph.OrphanFinalizer:
		return nil
	case finalizer == graph.CRDFinalizer && o.Is(graph.CRD):
		return t.through(t.Seen.Contents(o))
	case finalizer == graph.ClaimFinalizer && o.Is(graph.Claim):
		t.Ask.Bodies(graph.Pod, o.Namespace)
		return t.inUse(t.Seen.Mounters(o), "mounts it")
	case finalizer == graph.VolumeFinalizer && o.Is(graph.Volume):
		if t.Ask.Body(o) && t.Ask.Listed(graph.Claim, "") && t.Seen.ClaimOf(o) != nil {
			return t.inUse([]*graph.Object{t.Seen.ClaimOf(o)}, "is bound to it")
		}
		return nil
	}
	return []cause{t.heldByFinalizer(o, finalizer)}
}

func (t *tracer) heldByFinalizer(o *graph.Object, name string) cause {
	finalizer := t.Facts.Finalizer(name)
	c := cause{
		reason: "finalizer", root: o, onRoot: true, what: "the finalizer " + name, collector: finalizersAreNotItsJob,
		evidence: []string{fmt.Sprintf("%s is removed by %s. Forcing it would leak or lose %s.", name, finalizer.RemovedBy, finalizer.Leaks)},
		remedy: report.Remedy{
			Summary: fmt.Sprintf(
				"Get %s running, and let it finish. Only if it is gone for good, clean up by hand and remove this one finalizer.",
				finalizer.RemovedBy,
			),
			Command: removeFinalizer(o, name),
		},
	}
	if manager := o.Deletion.Managers[name]; manager != "" {
		c.what += ", added by " + manager
	}
	if finalizer.NeverForce {
		c.remedy = report.Remedy{
			Summary: fmt.Sprintf("Do not remove this finalizer. Get %s running, and see what it waits for.", finalizer.RemovedBy),
			Command: kubectl(o, "describe"),
		}
	}
	return c
}

func (t *tracer) foregroundCauses(o *graph.Object) []cause {
	var causes []cause
	var deleting []*graph.Object
	for _, dependent := range t.Seen.Dependents(o) {
		index := slices.IndexFunc(dependent.Owners, func(ref graph.OwnerRef) bool { return ref.UID == o.UID && ref.Blocking })
		if index < 0 || len(causes) == maxCauses {
			continue
		}
		unblock := report.Remedy{
			Summary: "Set blockOwnerDeletion to false on the one reference that blocks. No finalizer needs removing.",
			Command: patch(dependent, setRef(dependent, index, "blockOwnerDeletion", false)...),
		}
		switch {
		case t.waiting[dependent]:
			causes = append(causes, cause{
				reason: "deadlock", root: dependent, remedy: unblock,
				what:      fmt.Sprintf("a deadlock: %s waits for its dependent %s, which waits for it", brief(o), brief(dependent)),
				collector: "Nothing, ever: it waits for each of them to go first.",
			})
		case dependent.Deletion != nil:
			deleting = append(deleting, dependent)
		case !collectable(t.Ask.Owners(dependent)):
			causes = append(causes, cause{
				reason: "unresolvable-reference", root: dependent, remedy: unblock,
				what:      fmt.Sprintf("its blocking dependent %s, which has an owner reference that the collector cannot look up", dependent),
				collector: "Nothing, ever: it will not delete that dependent, and waits for it all the same.",
			})
		}
	}
	return merge(causes, t.through(deleting))
}

func (t *tracer) inUse(users []*graph.Object, how string) []cause {
	causes := t.through(users)
	for _, user := range users {
		if user.Deletion == nil {
			causes = merge(causes, []cause{
				{
					reason:    "volume-in-use",
					root:      user,
					what:      fmt.Sprintf("%s, which still %s", user, how),
					collector: finalizersAreNotItsJob,
					evidence:  []string{"Forcing the deletion would take the storage from under its user."},
					remedy: report.Remedy{
						Summary: "If the data is needed, copy it now: the deletion finishes as soon as that user goes.",
						Command: explainCommand(user),
					},
				},
			})
		}
	}
	return causes
}

func (t *tracer) namespaceCauses(o *graph.Object) []cause {
	t.Ask.Body(o)
	var causes []cause
	if t.Seen.Resource(graph.APIService) != nil && !t.Seen.Partial {
		t.Ask.Bodies(graph.APIService, "")
	}
	for api := range t.Seen.Each(graph.APIService) {
		if health := graph.DetailOf[graph.Health](api); health != nil && len(health.Problems) > 0 {
			causes = merge(causes, []cause{
				{
					reason: "api-unavailable",
					root:   api,
					what:   fmt.Sprintf("%s, which is unavailable", api),
					evidence: []string{
						fmt.Sprintf("%s: %s. No namespace can be emptied until every API answers, and forcing one strands its contents in etcd.",
							health.Problems[0].Reason, health.Problems[0].Message),
					},
					collector: "Nothing: it is the namespace controller that waits.",
					remedy: report.Remedy{
						Summary: "Repair the server behind the APIService, or delete the APIService if that was uninstalled. Leave spec.finalizers alone.",
						Command: kubectl(api, "describe"),
					},
				},
			})
		}
	}
	causes = merge(causes, t.through(t.Seen.Contents(o)))
	if health := graph.DetailOf[graph.Health](o); health != nil {
		causes = merge(causes, namespaceOwnCauses(o, health))
	}
	return causes
}

// namespaceOwnCauses returns what only the Namespace itself shows.
func namespaceOwnCauses(o *graph.Object, health *graph.Health) []cause {
	var causes []cause
	if slices.ContainsFunc(health.Problems, func(problem graph.Problem) bool { return problem.Type == "NamespaceDeletionContentFailure" }) {
		causes = append(causes, cause{
			reason:    "content-undeletable",
			root:      o,
			what:      "contents that the API server refuses to delete",
			collector: "Nothing: it is the namespace controller that is refused.",
			remedy: report.Remedy{
				Summary: "Mend what its condition names, often an admission webhook whose Service is gone. Leave spec.finalizers alone.",
				Command: kubectl(o, "describe"),
			},
		})
	}
	for _, finalizer := range health.Finalizers {
		causes = append(causes, cause{
			reason:    "finalizer",
			root:      o,
			onRoot:    true,
			what:      finalizer + " in spec.finalizers",
			collector: finalizersAreNotItsJob,
			evidence:  []string{"Forcing it would skip that controller's clean-up."},
			remedy: report.Remedy{
				Summary: "Get the controller behind that entry running, and let it finish. Leave the entry `kubernetes` alone.",
				Command: kubectl(o, "get", "-o", "yaml"),
			},
		})
	}
	return causes
}

// nodeMayExist is false for a Pod that the controller manager, and not a kubelet, should remove.
func (t *tracer) nodeMayExist(pod *graph.Object) bool {
	node := graph.DetailOf[graph.PodDetail](pod).Node
	return node != "" && (!t.Seen.Covers(graph.Node, "") || t.Ask.Exists(graph.Node, "", node, pod) != graph.No)
}

// lastResort explains a deletion that nothing visible holds.
func (t *tracer) lastResort(o *graph.Object) cause {
	if o.Is(graph.Pod) && len(o.Finalizers) == 0 && t.Ask.Body(o) && t.nodeMayExist(o) {
		return cause{
			reason:    "node-unresponsive",
			root:      o,
			collector: "Nothing: the Pod's removal is up to the kubelet.",
			what: fmt.Sprintf(
				"the kubelet of Node %s, which has not confirmed that Pod %s stopped",
				graph.DetailOf[graph.PodDetail](o).Node,
				o.Name,
			),
			evidence: []string{"Forcing it could leave its containers running beside their replacements."},
			remedy: report.Remedy{
				Summary: "Bring the node back, or delete the Node if its machine is gone.",
				Command: shell("kubectl", "describe", "node/"+graph.DetailOf[graph.PodDetail](o).Node),
			},
		}
	}
	if !t.Ask.SeesAll(false) {
		return cause{
			reason: "cause-unseen", root: o, what: "something that could not be seen, as the report has gaps",
			collector: "Unknown: what the deletion waits for may be among what could not be read.",
			remedy:    report.Remedy{Summary: "Close the report's gaps, and audit again.", Command: kubectl(o, "describe")},
		}
	}
	c := cause{
		reason: "controller-stalled", root: o, what: "nothing that could be seen: the control plane has not finished it",
		collector: "A working collector would have finished its part by now.",
		remedy:    report.Remedy{Summary: "Check that kube-controller-manager runs, and read its log.", Command: kubectl(o, "describe")},
	}
	if len(o.Finalizers) > 0 {
		c.what = fmt.Sprintf("the finalizer %s, which the control plane should have removed from %s by now", o.Finalizers[0], brief(o))
		c.evidence = []string{"Forcing it would leak or lose " + t.Facts.Finalizer(o.Finalizers[0]).Leaks + "."}
	}
	return c
}
