package check

import (
	"fmt"
	"strings"
	"time"

	"auditor/audit/internal/graph"
	"auditor/report"
)

// What the collector does in the commonest situations.
const (
	neverCollected = "Nothing: the object has no owner, so the collector will never remove it."
	notItsConcern  = "Nothing: this is not a matter of ownership."
)

func refs(objects ...*graph.Object) []report.Object {
	var related []report.Object
	for _, o := range objects {
		if o != nil && len(related) < maxRelated {
			related = append(related, o.Ref())
		}
	}
	return related
}

// brief names an object beside one in the same namespace.
func brief(o *graph.Object) string { return o.Resource.Kind + " " + o.Name }

// sample names the first few objects, and counts the rest.
func sample(objects []*graph.Object) string {
	const shown = 3
	var names []string
	for _, o := range objects[:min(len(objects), shown)] {
		names = append(names, brief(o))
	}
	if len(objects) > shown {
		names = append(names, fmt.Sprintf("%d more", len(objects)-shown))
	}
	return joinWords(names)
}

// joinWords gives "a, b and c".
func joinWords(words []string) string {
	if last := len(words) - 1; last > 0 {
		return strings.Join(words[:last], ", ") + " and " + words[last]
	}
	return strings.Join(words, "")
}

// stamp gives times whole, as an age would change a finding's text from run to run.
func stamp(t time.Time) string { return t.UTC().Format(time.RFC3339) }
