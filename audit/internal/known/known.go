// Package known holds what the auditor knows of particular products, as data. To teach it another, add an entry to
// the file in data/ that says so at its top.
package known

import (
	"embed"
	"fmt"
	"slices"
	"strings"
	"sync"

	"sigs.k8s.io/yaml"

	"auditor/audit/internal/graph"
)

//go:embed data/*.yaml
var data embed.FS

// The lists of objects. Each file's header says what a match means.
var (
	Platform   = list("platform")
	ReadByName = list("read-by-name")
	LookAlikes = list("lock-look-alikes")
	KeepMarks  = list("keep-marks")
	Copies     = list("copies")
	Managed    = list("managed")
	// RuntimeLabels describes labels of Pods.
	RuntimeLabels = list("runtime-labels")
)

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

// List is one data file.
type List struct{ entries func() []Entry }

func list(name string) List { return List{sync.OnceValue(func() []Entry { return load[Entry](name) })} }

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
	entries := l.entries()
	for i := range entries {
		if entries[i].matches(o) {
			return &entries[i]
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
	return len(patterns) == 0 || slices.ContainsFunc(patterns, func(pattern string) bool { return glob(pattern, text) })
}

func (e *Entry) anyPair(patterns []string, pairs graph.Pairs) bool {
	for _, pair := range pairs {
		for _, pattern := range patterns {
			if key, value, valued := strings.Cut(pattern, "="); glob(key, pair.Key) && (!valued || glob(value, e.folded(pair.Value))) {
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

// glob matches text against a pattern in which `*` stands for any run of characters.
func glob(pattern, text string) bool {
	prefix, rest, wild := strings.Cut(pattern, "*")
	if !wild {
		return pattern == text
	}
	text, matched := strings.CutPrefix(text, prefix)
	for matched {
		var part string
		if part, rest, wild = strings.Cut(rest, "*"); !wild {
			return strings.HasSuffix(text, part)
		}
		_, text, matched = strings.Cut(text, part)
	}
	return false
}

var valuedAnnotations = sync.OnceValue(func() map[string]bool {
	keys := map[string]bool{}
	for _, l := range []List{Platform, ReadByName, LookAlikes, KeepMarks, Copies, Managed} {
		for _, entry := range l.entries() {
			for _, pattern := range entry.Annotations {
				if key, _, valued := strings.Cut(pattern, "="); valued {
					keys[key] = true
				}
			}
		}
	}
	return keys
})

// ReadsAnnotation reports whether some entry tests the annotation's value, which must then be kept.
func ReadsAnnotation(key string) bool { return valuedAnnotations()[key] }

// Own reports whether the object belongs to an installation of the auditor.
func Own(o *graph.Object) bool { return o.Labels.Get("auditor/own") == "true" }
