package prune

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
)

// working is the property test's judge. It says why each object that works does so, by UID. It knows only a plain list of
// the namespace: it uses none of the auditor's code, and nothing of what the generator meant.
func working(cluster map[string]*object) map[string]string {
	why := map[string]string{}
	for uid, o := range cluster {
		if reason := worksByItself(o); reason != "" {
			why[uid] = reason
		}
	}
	for known := -1; known != len(why); {
		known = len(why)
		for uid := range why {
			named := namesIn(cluster[uid])
			for otherUID, other := range cluster {
				if why[otherUID] != "" {
					continue
				}
				if reason := worksFor(other, cluster[uid], named); reason != "" {
					why[otherUID] = reason
				}
			}
		}
	}
	// An owner must stay for its dependent's sake. That does not make it work, so what only it names may go.
	for _, uid := range slices.Collect(maps.Keys(why)) {
		for _, ref := range cluster[uid].GetOwnerReferences() {
			if owner := string(ref.UID); cluster[owner] != nil && why[owner] == "" {
				why[owner] = "the owner of what works"
			}
		}
	}
	return why
}

func text(o *object, path ...string) string {
	value, _, _ := unstructured.NestedString(o.Object, path...)
	return value
}

func finishedPod(o *object) bool {
	return o.GetKind() == "Pod" && slices.Contains([]string{"Failed", "Succeeded"}, text(o, "status", "phase"))
}

func worksByItself(o *object) string {
	switch kind := o.GetKind(); kind {
	case "Deployment", "ReplicaSet", "StatefulSet", "CronJob", "Pod":
		if !finishedPod(o) {
			return "a " + kind + " that can run"
		}
	case "Lease":
		if renewed, err := time.Parse(time.RFC3339, text(o, "spec", "renewTime")); err == nil && time.Since(renewed) < time.Hour {
			return "a held lock"
		}
	case "RoleBinding":
		if regexp.MustCompile(`kind:(User|Group)`).MatchString(field(o, "subjects")) {
			return "a binding to people"
		}
	case "Widget":
		if len(o.GetOwnerReferences()) == 0 {
			return "a custom resource"
		}
	}
	return ""
}

// generatedName matches the name of any object that the generator makes, and no other word.
var generatedName = regexp.MustCompile(`\bo\d+-\d+\b`)

func namesIn(o *object) []string {
	content := o.DeepCopy().Object
	delete(content, "metadata")
	delete(content, "status")
	encoded, _ := json.Marshal(content) // It was JSON before.
	return generatedName.FindAllString(string(encoded), -1)
}

func owns(owner, dependent *object) bool {
	return slices.ContainsFunc(dependent.GetOwnerReferences(), func(ref metav1.OwnerReference) bool { return ref.UID == owner.GetUID() })
}

// worksFor says what o does for an object that works, which has those names in it.
func worksFor(o, worker *object, named []string) string {
	kind := o.GetKind()
	target := map[string][]string{
		"Ingress": {"Service"}, "RoleBinding": {"ServiceAccount"}, "HorizontalPodAutoscaler": {"Deployment", "ReplicaSet", "StatefulSet"},
	}
	switch {
	case slices.Contains(named, o.GetName()) && worker.GetKind() == "ConfigMap":
		return "named in configuration"
	case slices.Contains(named, o.GetName()):
		return "used"
	case owns(worker, o) && !finishedPod(o):
		return "owned by what works"
	case slices.Contains(target[kind], worker.GetKind()) && slices.Contains(namesIn(o), worker.GetName()), selects(o, worker):
		return "a working " + kind
	}
	return ""
}

func selects(o, maker *object) bool {
	pods := map[string][]string{
		"Pod": {}, "Deployment": {"spec", "template"}, "ReplicaSet": {"spec", "template"}, "StatefulSet": {"spec", "template"},
		"CronJob": {"spec", "jobTemplate", "spec", "template"},
	}
	selectors := map[string][]string{
		"Service": {"spec", "selector"}, "PodDisruptionBudget": {"spec", "selector", "matchLabels"},
		"NetworkPolicy": {"spec", "podSelector", "matchLabels"},
	}
	if pods[maker.GetKind()] == nil || selectors[o.GetKind()] == nil || finishedPod(maker) {
		return false
	}
	offered, _, _ := unstructured.NestedStringMap(maker.Object, append(pods[maker.GetKind()], "metadata", "labels")...)
	wanted, _, _ := unstructured.NestedStringMap(o.Object, selectors[o.GetKind()]...)
	return len(wanted) > 0 && labels.SelectorFromSet(wanted).Matches(labels.Set(offered))
}
