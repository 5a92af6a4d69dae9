package graph

import (
	"slices"
	"strings"

	"auditor/internal/glob"
	"auditor/report"
)

// User is an object that uses another.
type User struct {
	*Object
	// Via says how, and Required whether it would break without it.
	Via      string
	Required bool
}

// viaMention is the Via of a user that only has the object's name somewhere in its text.
const viaMention = "mentions its name"

type useKey struct {
	kind            *Resource
	namespace, name string
}

type useIndex struct {
	exact map[useKey][]*Object
	// wild holds the users that have a `*` in a use, by the kind used.
	wild map[*Resource][]*Object
}

// mentionKey is a name, and the namespace in which it would be meant. The namespace is [anywhere] if a cluster-scoped
// object has the name in its text, and "" if the name is that of a cluster-scoped object.
type mentionKey struct {
	namespace string
	name      Token
}

const anywhere = "*"

// Referrers returns the objects that name o in a field that is known to be a reference.
func (s *Snapshot) Referrers(o *Object) []User {
	var users []User
	for _, user := range Sorted(s.referrers(o)) {
		if use, found := strongestUse(user, o); found && s.fills(use, o) {
			users = append(users, User{Object: user, Via: use.Via, Required: use.Required})
		}
	}
	if set := s.ClaimingSet(o); set != nil {
		users = append(users, User{Object: set, Via: "volumeClaimTemplates"})
	}
	return users
}

// fills reports whether a use that is all placeholders, such as ${pvc.name} in ${pvc.namespace}, can mean the object.
// Otherwise one StorageClass would keep every Secret of the cluster in use.
func (s *Snapshot) fills(use Use, o *Object) bool {
	return use.Name != anywhere || use.Namespace != anywhere || o.Name == o.Namespace ||
		s.Get(Claim, o.Namespace, o.Name) != nil || s.Get(Volume, "", o.Name) != nil
}

func (s *Snapshot) referrers(o *Object) []*Object {
	index := s.useIndex()
	return slices.Concat(
		index.exact[useKey{o.Resource, o.Namespace, o.Name}],
		index.exact[useKey{o.Resource, anywhere, o.Name}],
		index.wild[o.Resource],
	)
}

func strongestUse(user, o *Object) (strongest Use, found bool) {
	for _, use := range user.Body.Uses {
		if user != o && use.Kind == o.Resource.GroupKind && glob.Match(use.Namespace, o.Namespace) && glob.Match(use.Name, o.Name) {
			if !found || use.Required && !strongest.Required {
				strongest, found = use, true
			}
		}
	}
	return strongest, found
}

// Users returns the referrers of o, and then whatever mentions its name: in its namespace, in a cluster-scoped
// object, or beside its namespace's name anywhere.
func (s *Snapshot) Users(o *Object) []User {
	users := s.Referrers(o)
	seen := map[*Object]bool{o: true}
	for _, user := range users {
		seen[user.Object] = true
	}
	for _, mentioner := range Sorted(s.mentioners(o)) {
		if !seen[mentioner] {
			users = append(users, User{Object: mentioner, Via: viaMention})
		}
	}
	return users
}

// Targets returns the objects that a reference means.
func (s *Snapshot) Targets(use Use) []*Object {
	switch {
	case strings.Contains(use.Name, "*") || use.Namespace != anywhere && strings.Contains(use.Namespace, "*"):
		return slices.DeleteFunc(slices.Collect(s.Each(use.Kind)), func(o *Object) bool {
			return !glob.Match(use.Namespace, o.Namespace) || !glob.Match(use.Name, o.Name) || !s.fills(use, o)
		})
	case use.Namespace == anywhere:
		return s.Named(use.Kind, use.Name)
	}
	sorted := s.resources[use.Kind].In(use.Namespace)
	if i, found := search(sorted, use.Name); found {
		return sorted[i : i+1 : i+1]
	}
	return nil
}

func (s *Snapshot) useIndex() *useIndex {
	if s.derived.uses != nil {
		return s.derived.uses
	}
	index := &useIndex{exact: map[useKey][]*Object{}, wild: map[*Resource][]*Object{}}
	for _, o := range s.Objects() {
		if o.Body == nil {
			continue
		}
		for _, use := range o.Body.Uses {
			key := useKey{s.resources[use.Kind], use.Namespace, use.Name}
			if strings.Contains(use.Name, "*") || use.Namespace != anywhere && strings.Contains(use.Namespace, "*") {
				index.wild[key.kind] = append(index.wild[key.kind], o)
			} else if users := index.exact[key]; len(users) == 0 || users[len(users)-1] != o {
				index.exact[key] = append(users, o)
			}
		}
	}
	s.derived.uses = index
	return index
}

func (s *Snapshot) mentioners(o *Object) []*Object {
	if s.derived.mentions == nil {
		s.derived.mentions = s.indexMentions()
	}
	name := TokenOf(o.Name)
	if o.Namespace == "" {
		return s.derived.mentions[mentionKey{"", name}]
	}
	return slices.Concat(s.derived.mentions[mentionKey{o.Namespace, name}], s.derived.mentions[mentionKey{anywhere, name}])
}

// indexMentions indexes only the words that are some object's name, which are few.
func (s *Snapshot) indexMentions() map[mentionKey][]*Object {
	exists := map[mentionKey]bool{}
	namespaces := map[Token]string{}
	for _, o := range s.Objects() {
		exists[mentionKey{o.Namespace, TokenOf(o.Name)}] = true
		if o.Namespace != "" {
			namespaces[TokenOf(o.Namespace)] = o.Namespace
		}
	}
	index := map[mentionKey][]*Object{}
	for _, o := range s.Objects() {
		if o.Resource.Virtual { // It is read only by chance.
			continue
		}
		meant := []string{""}
		if o.Namespace != "" {
			meant = append(meant, o.Namespace)
			for _, token := range o.Mentions {
				if other, named := namespaces[token]; named && other != o.Namespace {
					meant = append(meant, other)
				}
			}
		}
		for _, token := range o.Mentions {
			if o.Namespace == "" {
				index[mentionKey{anywhere, token}] = append(index[mentionKey{anywhere, token}], o)
			}
			for _, namespace := range meant {
				if key := (mentionKey{namespace, token}); exists[key] {
					index[key] = append(index[key], o)
				}
			}
		}
	}
	return index
}

// SeesUsers reports whether everything that could use the object has been read, and its likeliest users twice.
// The API groups for which empty holds need not be read.
func (a *Asker) SeesUsers(o *Object, empty func(group string) bool) bool {
	sure := a.seesAllBut(empty, true)
	if o.Is(ServiceAccount) { // Token Secrets name it.
		sure = a.Listed(Secret, o.Namespace) && sure
	}
	if o.Namespace == "" || a.seesAll[true] == No || a.hidesGroup(empty) {
		return sure
	}
	for _, kind := range PodMakers {
		sure = a.ListedAfter(kind, o.Namespace, "", o) && sure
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
		a.blind[report.Gap{Resource: "*", Cause: "whether anything uses an object is unknown, as the dump may have left its users out"}] = true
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
