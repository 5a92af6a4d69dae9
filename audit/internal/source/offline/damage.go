package offline

import (
	"maps"
	"slices"

	"auditor/audit/internal/graph"
	"auditor/audit/internal/source/dump"
)

// fault is a kind in a namespace ("" for all) of which some objects could not be read. The kind is nil if it is unknown.
type fault struct {
	kindIn
	file *dump.File
	err  error
}

// damage returns what the unreadable objects and files held, as far as that can be told.
func damage(s *graph.Snapshot, entries []entry, survey *dump.Survey) []fault {
	var faults []fault
	var beforeDamage []entry
	for _, e := range entries {
		if e.fault != nil {
			faults = append(faults, fault{kindIn{e.Resource, e.Namespace}, e.file, e.fault})
		} else if e.file.Damage != nil {
			beforeDamage = append(beforeDamage, e)
		}
	}
	contents, byName := contentsByFile(beforeDamage), resourcesByName(s)
	for _, file := range survey.Files {
		if file.Damage == nil {
			continue
		}
		held := []kindIn{{byName[file.Slot.Resource], file.Slot.Namespace}}
		if held[0].resource == nil {
			held = slices.AppendSeq(mentioned(s, file.Damage), maps.Keys(contents[file]))
		} else if graph.Ignored(held[0].resource.GroupKind) {
			continue
		}
		if len(held) == 0 {
			held = []kindIn{{}}
		}
		for _, at := range held {
			faults = append(faults, fault{at, file, file.Damage.Err})
		}
	}
	return faults
}

// mentioned returns each kind that a damaged file names, in each namespace that it names.
func mentioned(s *graph.Snapshot, damage *dump.Damage) []kindIn {
	var held []kindIn
	for _, r := range s.Resources() {
		if !slices.Contains(damage.Kinds, r.Kind) || graph.Ignored(r.GroupKind) {
			continue
		}
		if len(damage.Namespaces) == 0 {
			held = append(held, kindIn{resource: r})
		}
		for _, namespace := range damage.Namespaces {
			held = append(held, kindIn{r, namespace})
		}
	}
	return held
}
