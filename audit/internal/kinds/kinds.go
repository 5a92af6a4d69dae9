// Package kinds knows Kubernetes' built-in kinds, and the ways in which people spell a kind.
package kinds

import (
	_ "embed"
	"encoding/json"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"
)

// Kind is a kind of object that can be listed.
type Kind struct {
	Group string `json:"group"`
	Kind  string `json:"kind"`
	// Plural is the resource's name. Where it is unknown, as in a dump, the usual English plural stands in.
	Plural     string   `json:"plural"`
	ShortNames []string `json:"shortNames"`
	// Versions are the served ones, preferred first. Where they are unknown, any version is taken.
	Versions   []string `json:"versions"`
	Namespaced bool     `json:"namespaced"`
}

//go:embed builtin.json
var builtinJSON []byte

var builtin = sync.OnceValue(func() []Kind {
	var all []Kind
	if err := json.Unmarshal(builtinJSON, &all); err != nil {
		panic("kinds: builtin.json: " + err.Error())
	}
	return all
})

// Builtin lists what Kubernetes 1.34 serves by default, by group and kind. The result is shared: do not change it.
func Builtin() []Kind { return builtin() }

// otherGroups are Kubernetes' own too, but are off by default or came after the release that [Builtin] lists.
var otherGroups = []string{"internal.apiserver.k8s.io", "lifecycle.k8s.io", "storagemigration.k8s.io"}

// BuiltinGroup reports whether Kubernetes itself serves an API group, in any release.
func BuiltinGroup(group string) bool {
	return slices.Contains(otherGroups, group) || slices.ContainsFunc(Builtin(), func(kind Kind) bool { return kind.Group == group })
}

// Find returns the built-in kind that a spelling names. As in kubectl, the core group wins a tie.
func Find(spelling string) (Kind, bool) {
	for _, kind := range Builtin() {
		if kind.Answers(spelling) {
			return kind, true
		}
	}
	return Kind{}, false
}

// Of returns the built-in kind with exactly this group and name.
func Of(kind schema.GroupKind) (Kind, bool) {
	for _, builtin := range Builtin() {
		if builtin.Group == kind.Group && builtin.Kind == kind.Kind {
			return builtin, true
		}
	}
	return Kind{}, false
}

// Serves reports whether some built-in kind is served at the API version.
func Serves(apiVersion string) bool {
	served, _ := schema.ParseGroupVersion(apiVersion) // A malformed one is empty, and matches nothing.
	return slices.ContainsFunc(Builtin(), func(kind Kind) bool {
		return kind.Group == served.Group && slices.Contains(kind.Versions, served.Version)
	})
}

// Resource is "plural.group", or the plural alone in the core group.
func (k Kind) Resource() string {
	if k.Group == "" {
		return k.plural()
	}
	return k.plural() + "." + k.Group
}

// Answers reports whether kubectl would take the spelling for this kind: its singular, plural or short name,
// in any case, with an optional ".group" or ".version.group".
func (k Kind) Answers(spelling string) bool {
	name, qualifier, qualified := strings.Cut(spelling, ".")
	return k.isCalled(name) && (!qualified || k.isIn(strings.ToLower(qualifier)))
}

func (k Kind) isCalled(name string) bool {
	same := func(known string) bool { return strings.EqualFold(known, name) }
	return name != "" && (same(k.Kind) || same(k.plural()) || slices.ContainsFunc(k.ShortNames, same))
}

func (k Kind) isIn(qualifier string) bool {
	version, group, _ := strings.Cut(qualifier, ".")
	return k.hasGroup(qualifier) || k.hasVersion(version) && k.hasGroup(group)
}

// hasGroup also takes a group's leading labels, as in "roles.rbac".
func (k Kind) hasGroup(group string) bool {
	return group == k.Group || group != "" && strings.HasPrefix(k.Group, group+".")
}

func (k Kind) hasVersion(version string) bool {
	if len(k.Versions) == 0 {
		return len(version) > 1 && version[0] == 'v' && '0' <= version[1] && version[1] <= '9'
	}
	return slices.Contains(k.Versions, version)
}

func (k Kind) plural() string {
	if k.Plural != "" {
		return k.Plural
	}
	singular := strings.ToLower(k.Kind)
	endsIn := func(endings ...string) bool {
		return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(singular, ending) })
	}
	switch {
	case endsIn("s", "x", "ch", "sh"):
		return singular + "es"
	case endsIn("y") && !endsIn("ay", "ey", "oy", "uy"):
		return strings.TrimSuffix(singular, "y") + "ies"
	}
	return singular + "s"
}
