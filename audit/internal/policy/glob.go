package policy

import (
	"path"
	"slices"
	"strings"
)

// notSlash stands in for "/", which path.Match alone treats as special. No name can hold it.
const notSlash = "\x00"

func glob(pattern, name string) (bool, error) {
	pattern = strings.ReplaceAll(strings.ReplaceAll(pattern, "/", notSlash), "[!", "[^")
	return path.Match(pattern, strings.ReplaceAll(name, "/", notSlash))
}

// globMatches is for validated patterns.
func globMatches(pattern, name string) bool {
	matched, err := glob(pattern, name)
	return matched && err == nil
}

func isGlob(pattern string) bool { return strings.ContainsAny(pattern, "*?[") }

// admits reports whether a rule's list is unset or has an entry that matches.
func admits(entries []string, matches func(entry string) bool) bool {
	return len(entries) == 0 || slices.ContainsFunc(entries, matches)
}

// admitsName is admits for globs. Not even "*" matches the absent namespace of a cluster-scoped object.
func admitsName(patterns []string, name string) bool {
	return admits(patterns, func(pattern string) bool { return name != "" && globMatches(pattern, name) })
}
