package deployer

import (
	"fmt"

	"auditor/audit/internal/graph"
)

const (
	applySetMemberLabel = "applyset.kubernetes.io/part-of"
	applySetParentLabel = "applyset.kubernetes.io/id"
)

func (j *Judge) applySet(o *graph.Object) Verdict {
	id := o.Labels.Get(applySetMemberLabel)
	if id == "" {
		return Verdict{}
	}
	if j.applySets == nil {
		j.applySets = map[string]bool{}
		for _, parent := range j.view.Objects() {
			j.applySets[parent.Labels.Get(applySetParentLabel)] = true
		}
	}
	if j.applySets[id] {
		return Verdict{State: Wanted}
	}
	// The parent can be of any kind. The usual two are looked at again.
	secrets, configMaps := j.view.Current(graph.Secret, "", "", o), j.view.Current(graph.ConfigMap, "", "", o)
	if !j.view.SeesAll(false) || !secrets || !configMaps {
		return Verdict{State: Unknown}
	}
	return Verdict{
		State: Abandoned, Reason: "applyset-gone",
		Message:  "It is part of an ApplySet whose parent no longer exists.",
		Evidence: fmt.Sprintf("No object of any kind is labelled %s=%s.", applySetParentLabel, id),
	}
}
