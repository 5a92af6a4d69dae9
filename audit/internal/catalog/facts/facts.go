// Package facts holds what the auditor knows of particular products, as data. To teach it another, add an entry to
// the file in data/ that says so at its top.
package facts

import (
	"embed"
	"fmt"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"auditor/audit/internal/graph"
	"auditor/internal/glob"
)

//go:embed data/*.yaml
var data embed.FS

// Facts is what one run knows of products. The header of each list's file says what a match means.
type Facts struct {
	Platform, ReadByName, LookAlikes, KeepMarks, Copies, Managed List
	// RuntimeLabels describes labels of Pods.
	RuntimeLabels List
	Finalizers    []Finalizer
}

// Builtin returns the facts that ship with the auditor.
func Builtin() *Facts {
	return &Facts{
		Platform: load[Entry]("platform"), ReadByName: load[Entry]("read-by-name"), LookAlikes: load[Entry]("lock-look-alikes"),
		KeepMarks: load[Entry]("keep-marks"), Copies: load[Entry]("copies"), Managed: load[Entry]("managed"),
		RuntimeLabels: load[Entry]("runtime-labels"), Finalizers: load[Finalizer]("finalizers"),
	}
}

// Entry describes objects. Every field that is given must match, and a list matches if any of its items does.
// Items may hold `*`.
type Entry struct {
	Reason     string   `json:"reason"`
	Kinds      []string `json:"kinds"`
	Namespaces []string `json:"namespaces"`
	Names      []string `json:"names"`
	// Labels and Annotations hold "key" or "key=value".
	Labels      []string `json:"labels"`
	Annotations []string `json:"annotations"`
	// AnyCase lets their values, which must be given in lower case, match in any case and with spaces around them.
	AnyCase bool `json:"anyCase"`
	// Types are Secret types. They match only once the Secret's body has been read.
	Types []string `json:"types"`
}

// List describes a set of objects.
type List []Entry

// load panics on a bad file: the files are embedded, and a test loads each.
func load[T any](name string) []T {
	var entries []T
	content, err := data.ReadFile("data/" + name + ".yaml")
	if err == nil {
		err = yaml.UnmarshalStrict(content, &entries)
	}
	if err != nil {
		panic(fmt.Errorf("built-in data %s: %w", name, err))
	}
	return entries
}

// Match returns the first entry that describes the object, or nil.
func (l List) Match(o *graph.Object) *Entry {
	for i := range l {
		if l[i].matches(o) {
			return &l[i]
		}
	}
	return nil
}

func (e *Entry) matches(o *graph.Object) bool {
	secretType := ""
	if content := graph.DetailOf[graph.Content](o); content != nil {
		secretType = content.Type
	}
	return anyGlob(e.Kinds, o.Resource.Kind) && anyGlob(e.Namespaces, o.Namespace) && anyGlob(e.Names, o.Name) &&
		anyGlob(e.Types, secretType) && e.anyPair(e.Labels, o.Labels) && e.anyPair(e.Annotations, o.Annotations)
}

func anyGlob(patterns []string, text string) bool {
	return len(patterns) == 0 || slices.ContainsFunc(patterns, func(pattern string) bool { return glob.Match(pattern, text) })
}

func (e *Entry) anyPair(patterns []string, pairs graph.Pairs) bool {
	for _, pair := range pairs {
		for _, pattern := range patterns {
			if key, value, valued := strings.Cut(pattern, "="); glob.Match(key, pair.Key) && (!valued || glob.Match(value, e.folded(pair.Value))) {
				return true
			}
		}
	}
	return len(patterns) == 0
}

func (e *Entry) folded(value string) string {
	if e.AnyCase {
		return strings.ToLower(strings.TrimSpace(value))
	}
	return value
}

// ValuedAnnotations returns the annotations whose values some entry tests, and which must therefore be kept.
func (f *Facts) ValuedAnnotations() []string {
	var keys []string
	for _, entry := range slices.Concat(f.Platform, f.ReadByName, f.LookAlikes, f.KeepMarks, f.Copies, f.Managed) {
		for _, pattern := range entry.Annotations {
			if key, _, valued := strings.Cut(pattern, "="); valued {
				keys = append(keys, key)
			}
		}
	}
	return keys
}

// Own reports whether the object belongs to an installation of the auditor.
func Own(o *graph.Object) bool { return o.Labels.Get("auditor/own") == "true" }
