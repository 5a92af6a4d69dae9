package check

import (
	"slices"

	"auditor/audit/internal/graph"
)

// Leftover reports whether the finding says that its object was left behind, and not just that something is wrong with it.
func (f *Found) Leftover() bool {
	switch f.Check {
	case invalidOwner.Name, sharedOwner.Name, selectorOverlap.Name:
		return false
	case unprunable.Name:
		return f.Reason == "left-behind"
	case brokenReference.Name: // These exist only for the sake of what they name.
		return f.Subject.Is(graph.Hooks...) || f.Subject.Is(graph.RoleBinding, graph.ClusterRoleBinding)
	}
	return true
}

// Broken reports whether the finding is of a reference that leads nowhere. Its related objects are what is missing or empty.
func (f *Found) Broken() bool { return f.Check == brokenReference.Name }

// OfGoneOperator reports whether the object is a part of an operator that is gone. Its related objects are other parts.
func (f *Found) OfGoneOperator() bool { return f.Check == Unused && f.Reason == "operator-gone" }

// describeLeftovers learns what causes need to know while more can still be read: what is dead, and what holds storage.
func (o *Outcome) describeLeftovers(ask *graph.Asker) {
	for i := range o.Found {
		found := &o.Found[i]
		subject := found.Subject
		if !found.Leftover() {
			continue
		}
		if ask.Seen.Live && subject.Is(graph.Claim, graph.Volume, graph.Service) {
			ask.Body(subject)
		}
		if slices.Contains([]string{Unused, Abandoned, brokenReference.Name}, found.Check) && o.Life().Alive(subject) == graph.No {
			// Programs find these by name, so a name that appears anywhere is reason enough to look first.
			byName := subject.Is(graph.ConfigMap, graph.Secret, graph.Claim, graph.Volume, graph.Service)
			found.Dead = !byName || o.Life().Mentioner(subject) == nil
			found.OwnsLive = slices.ContainsFunc(ask.Seen.Family(subject)[1:], func(dependent *graph.Object) bool {
				return o.Life().Needed(dependent) != graph.No || o.Life().MayWork(dependent) != "" || o.Life().Mentioner(dependent) != nil
			})
		}
	}
}

// DeleteCommand deletes objects of one namespace, and passes over those that are already gone.
func DeleteCommand(objects []*graph.Object) string {
	words := []string{"kubectl", "delete"}
	for _, o := range objects {
		words = append(words, target(o)[0])
	}
	return shell(slices.Concat(words, target(objects[0])[1:], []string{"--ignore-not-found"})...)
}

// ExplainCommand shows what deleting the object would take with it.
func ExplainCommand(o *graph.Object) string { return explainCommand(o) }

// RemoveFinalizerCommand removes one finalizer. The finalizers after it must be removed first.
func RemoveFinalizerCommand(o *graph.Object, finalizer string) string {
	return removeFinalizer(o, finalizer)
}

// StopConversionCommand lets a CRD's objects be read and deleted without its conversion webhook.
func StopConversionCommand(crd *graph.Object) string {
	return kubectl(crd, "patch", "--type=merge", "-p", `{"spec":{"conversion":{"strategy":"None","webhook":null}}}`)
}
