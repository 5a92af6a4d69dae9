package graph

import (
	"slices"

	"auditor/report"
)

// SeesUsers reports whether everything that could use the object has been read, and its likeliest users later than it.
// The API groups for which empty holds need not be read.
func (a *Asker) SeesUsers(o *Object, empty func(group string) bool) bool {
	sure := a.seesAllBut(empty, true)
	if o.Is(ServiceAccount) { // Token Secrets name it.
		sure = a.Listed(Secret, o.Namespace) && sure
	}
	if o.Namespace == "" || a.seesAll[true] == No || a.hidesGroup(empty) {
		return sure
	}
	return a.WorkloadsListedAfter(o) && sure
}

type namespaceRound struct {
	namespace string
	round     uint8
}

// WorkloadsListedAfter reports whether the Pods and workloads of the object's namespace were listed after it was known to exist.
func (a *Asker) WorkloadsListedAfter(o *Object) bool {
	key := namespaceRound{o.Namespace, o.round}
	if o.round == o.Resource.firstRound && o.Created < a.Seen.Now.Unix() { // Its kind may have been listed late, but it was there all along.
		key.round = 0
	}
	sure, asked := a.workloads[key]
	if !asked {
		sure = true
		for _, kind := range PodMakers {
			sure = a.listedAfter(kind, o.Namespace, "", key.round) && sure
		}
		a.workloads[key] = sure
	}
	return sure
}

// SeesAll reports whether every kind has been listed everywhere, and if asked, read in full wherever it could name
// another object.
func (a *Asker) SeesAll(bodies bool) bool {
	return a.seesAllBut(func(string) bool { return false }, bodies)
}

func (a *Asker) hidesGroup(empty func(group string) bool) bool {
	return slices.ContainsFunc(a.Seen.Undiscovered(), func(group string) bool { return !metricsGroup(group) && !empty(group) })
}

func (a *Asker) seesAllBut(empty func(group string) bool, bodies bool) bool {
	if !a.Seen.Partial && a.hidesGroup(empty) {
		return false
	}
	answer, asked := a.seesAll[bodies]
	if !asked {
		answer = a.surveyAll(bodies)
		a.seesAll[bodies] = answer
	}
	return answer == Yes
}

// surveyAll answers No if no further reading would help.
func (a *Asker) surveyAll(bodies bool) Answer {
	if a.Seen.Partial {
		a.blind[report.Gap{Resource: "*", Cause: "whether anything uses an object is unknown, because the dump may be incomplete"}] = true
		return No
	}
	tracked := slices.DeleteFunc(slices.Clone(a.Seen.Resources()), func(r *Resource) bool {
		return r.Virtual || a.WaiveSecrets && r.GroupKind == Secret
	})
	for _, r := range tracked {
		if failure, failed := r.failure(""); failed {
			if failure.Quiet {
				a.blind[report.Gap{Resource: "*", Cause: "whether anything uses an object is unknown, as the whole cluster cannot be listed"}] = true
			}
			return No
		}
	}
	answer := Yes
	for _, r := range tracked {
		if bodies && r.CanName() && !a.Bodies(r.GroupKind, "") || !a.Listed(r.GroupKind, "") {
			answer = Unknown
		}
	}
	return answer
}
