package reach

import (
	"fmt"
	"slices"
	"strings"

	"auditor/audit/internal/graph"
)

// fieldKey identifies a field among the objects of one kind.
type fieldKey struct{ path, group, kind string }

func keyOf(field graph.Field) fieldKey { return fieldKey{field.Path, field.Group, field.Kind} }

// meaning is what a field refers to, by its shape or by where it leads in the objects of its kind.
type meaning struct {
	target *graph.Resource
	// basis completes "inferred from".
	basis string
	tally
	// tolerated is set if an object with no trouble lacks its target too.
	tolerated bool
}

// tally counts the objects in which a field leads to one kind.
type tally struct {
	// found counts them all, inputs those whose target was there before them, and made those that own their target.
	found, inputs, made int
	first               *graph.Object
	// varied is set if they do not all lead to the same target.
	varied bool
}

func (t *tally) add(from, target *graph.Object) {
	t.found++
	if slices.ContainsFunc(target.Owners, func(ref graph.OwnerRef) bool { return ref.UID == from.UID }) {
		t.made++
	} else if target.Created <= from.Created {
		t.inputs++
	}
	if t.first == nil {
		t.first = target
	}
	t.varied = t.varied || t.first.Name != target.Name
}

// fieldSurvey is what one field holds in all objects of a kind.
type fieldSurvey struct {
	field             graph.Field
	leads, untroubled int
	byKind            map[*graph.Resource]*tally
	foundUntroubled   map[*graph.Resource]int
}

// eachNamed visits the objects of any kind that a lead could mean.
func (s *Survey) eachNamed(o *graph.Object, lead graph.Lead, visit func(*graph.Object)) {
	x, name := s.names(), []graph.Token{lead.Name}
	namespace := o.Namespace
	if lead.Namespace != 0 {
		namespace = x.namespaces[lead.Namespace]
	}
	if x.among("", name, visit); namespace != "" {
		x.among(namespace, name, visit)
	}
}

func (s *Survey) learnFields(r *graph.Resource) map[fieldKey]*meaning {
	surveys := map[fieldKey]*fieldSurvey{}
	for o := range r.All() {
		for _, in := range o.Clues().Fields {
			field := in.Field.Value()
			survey := surveys[keyOf(field)]
			if survey == nil {
				survey = &fieldSurvey{field: field, byKind: map[*graph.Resource]*tally{}, foundUntroubled: map[*graph.Resource]int{}}
				surveys[keyOf(field)] = survey
			}
			s.countLeads(survey, o, in.Leads, when(o.Clues().Trouble == nil && !field.Optional, 1))
		}
	}
	meanings := map[fieldKey]*meaning{}
	for key, survey := range surveys {
		if m := s.interpret(r, survey); m.target != nil {
			if t := survey.byKind[m.target]; t != nil {
				m.tally = *t
			}
			m.tolerated = survey.foundUntroubled[m.target] < survey.untroubled
			meanings[key] = &m
		}
	}
	return meanings
}

func (s *Survey) countLeads(survey *fieldSurvey, o *graph.Object, leads []graph.Lead, untroubled int) {
	survey.leads += len(leads)
	survey.untroubled += len(leads) * untroubled
	names := s.names()
	for _, lead := range leads {
		if !names.sieve.mayHave(lead.Name) {
			continue
		}
		s.eachNamed(o, lead, func(target *graph.Object) {
			if target == o {
				return
			}
			if survey.byKind[target.Resource] == nil {
				survey.byKind[target.Resource] = &tally{}
			}
			survey.byKind[target.Resource].add(o, target)
			survey.foundUntroubled[target.Resource] += untroubled
		})
	}
}

func (s *Survey) interpret(from *graph.Resource, survey *fieldSurvey) meaning {
	field := survey.field
	if field.Kind != "" {
		return meaning{target: s.givenKind(from, field), basis: "the kind and name in " + field.Path}
	}
	if r := s.kindInName(from, field.Path); r != nil && (survey.byKind[r] != nil || len(survey.byKind) == 0 || field.Shaped) {
		return meaning{target: r, basis: "the name of the field " + field.Path}
	}
	r := mostCommon(survey.byKind, func(t *tally) int { return t.found })
	// One match makes a reference of a field that has the shape of one. Any other takes two different targets.
	if t := survey.byKind[r]; r == nil || 2*t.found < survey.leads || !field.Shaped && (!t.varied || r.GroupKind == graph.Namespace) {
		return meaning{}
	}
	return meaning{target: r, basis: fmt.Sprintf("%s, which refers to an existing %s in other objects of its kind", field.Path, r.Kind)}
}

// mostCommon returns the kind with the highest count, or nil if there is a tie.
func mostCommon[T any](kinds map[*graph.Resource]T, count func(T) int) (best *graph.Resource) {
	most := 0
	for r, entry := range kinds {
		if n := count(entry); n > most {
			best, most = r, n
		} else if n == most {
			best = nil
		}
	}
	return best
}

// indexKinds files the served kinds by their names in lower case, singular and plural.
func (s *Survey) indexKinds() map[string][]*graph.Resource {
	kinds := map[string][]*graph.Resource{}
	for _, r := range s.seen.Resources() {
		for _, name := range slices.Compact([]string{strings.ToLower(r.Kind), r.Plural}) {
			kinds[name] = append(kinds[name], r)
		}
	}
	return kinds
}

// givenKind returns the served kind that a field spells out. Of several, it is the one whose API group is most like the object's.
func (s *Survey) givenKind(from *graph.Resource, field graph.Field) (best *graph.Resource) {
	for _, r := range s.kindsByName()[strings.ToLower(field.Kind)] {
		if (r.Kind == field.Kind || r.Plural == field.Kind) && (field.Group == "" || r.Group == field.Group) &&
			(best == nil || related(r.Group, from.Group) && sharedLabels(r.Group, from.Group) > sharedLabels(best.Group, from.Group)) {
			best = r
		}
	}
	return best
}

// kindInName returns the kind in which a field's name ends: a core kind, a built-in class, or a kind of the object's own project.
func (s *Survey) kindInName(from *graph.Resource, path string) (best *graph.Resource) {
	words := wordsOf(path[strings.LastIndexByte(path, '.')+1:])
	for len(words) > 0 && slices.Contains([]string{"ref", "refs", "reference", "references", "name", "names"}, words[len(words)-1]) {
		words = words[:len(words)-1]
	}
	for i := 0; i < len(words) && best == nil; i++ {
		ending := strings.Join(words[i:], "")
		for _, r := range s.kindsByName()[ending] {
			if strings.EqualFold(r.Kind, ending) &&
				(r.Group == "" || r.Builtin && strings.HasSuffix(r.Kind, "Class") || related(r.Group, from.Group)) &&
				(best == nil || sharedLabels(r.Group, from.Group) > sharedLabels(best.Group, from.Group)) {
				best = r
			}
		}
	}
	return best
}

// declares reports whether code or the catalog has read a reference with the lead's name from the object.
func declares(o *graph.Object, lead graph.Lead) bool {
	return slices.ContainsFunc(o.Body.Uses, func(use graph.Use) bool { return graph.TokenOf(use.Name) == lead.Name })
}

// leadEdges visits what a custom resource's fields refer to, where no entry describes them.
func (s *Survey) leadEdges(o *graph.Object, visit visitor) {
	for _, in := range o.Clues().Fields {
		names := s.names()
		for _, lead := range in.Leads {
			if !names.sieve.mayHave(lead.Name) {
				continue
			}
			m := s.meanings(o.Resource)[keyOf(in.Field.Value())]
			if m == nil || in.Field.Value().InStatus() || declares(o, lead) {
				continue
			}
			s.eachNamed(o, lead, func(target *graph.Object) {
				if target.Resource == m.target && s.mayBeInferred(target, o) {
					visit(Edge{From: o, Kind: Inferred, Via: "refers to it (inferred from " + m.basis + ")"}, []*graph.Object{target})
				}
			})
		}
	}
}

// Reference is a field that was inferred to name another object, which may not exist.
type Reference struct {
	Target *graph.Resource
	// Namespace is empty for a cluster-scoped target, and where a cluster-scoped object leaves it open.
	Namespace, Name string
	// Basis completes "inferred from".
	Basis string
	// Complaint is the part of the object's status that names the target, or nil.
	Complaint *graph.Problem
	// Declared is set if the catalog describes it too.
	Declared bool
	// MayBeAbsent is set if it is optional, or if objects of the kind make their own targets.
	MayBeAbsent bool
	// Usual is set if other objects of the kind had their targets before they were made, and none does well without.
	Usual bool
}

// InferredReferences returns those of an object that is being deleted, or whose status says that something is wrong.
// It has the other objects of the kind read, and reports whether they have been.
func (s *Survey) InferredReferences(o *graph.Object) (references []Reference, sure bool) {
	trouble := o.Clues().Trouble
	if trouble == nil || len(o.Clues().Fields) == 0 {
		return nil, true
	}
	sure = !o.Resource.Listed("") || s.ask.Bodies(o.Resource.GroupKind, "")
	for field, lead := range o.Clues().Leads() {
		m := s.meanings(o.Resource)[keyOf(field)]
		if m == nil || field.Joined && (m.found == 0 || s.names().namespaces[lead.Namespace] == "") {
			continue
		}
		// Clouds and tracers have services too, so the word alone is too little.
		if m.target.GroupKind == graph.Service && m.found == 0 && field.Kind == "" && !hasWord(field.Path, []string{"ref", "refs"}) {
			continue
		}
		ref := Reference{
			Target: m.target, Name: trouble.Names[lead.Name], Basis: m.basis, Declared: declares(o, lead),
			MayBeAbsent: field.Optional || m.made > 0 && o.Deletion == nil, Usual: m.inputs > 0 && !m.tolerated,
		}
		if m.target.Namespaced {
			ref.Namespace = o.Namespace
			if lead.Namespace != 0 {
				ref.Namespace = trouble.Names[lead.Namespace]
			}
		}
		for i, complaint := range trouble.Complaints {
			if ref.Complaint == nil && ref.Name != o.Name && slices.Contains(graph.AppendTokens(nil, complaint.Message), lead.Name) {
				ref.Complaint = &trouble.Complaints[i]
			}
		}
		// A field such as clientSecret may hold the secret itself, which must not be quoted.
		if field.Shaped || m.found > 0 || ref.Complaint != nil {
			references = append(references, ref)
		}
	}
	return references, sure
}
