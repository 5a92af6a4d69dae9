package graph

import (
	"iter"
	"regexp"
	"strings"
	"unique"
)

// Clues is what a body suggests where no schema says what it means. Package reach decides what they amount to.
type Clues struct {
	Picks  []Pick
	Fields []FieldLeads
	// Labels holds, sorted, the [LabelToken] of each label that a custom resource gives to what it makes, and of its key.
	Labels []Token
	// Trouble is nil unless the object is being deleted, or its status says that something is wrong.
	Trouble *Trouble
}

var noClues Clues

// Clues returns the object's clues. They are empty while its body is unread.
func (o *Object) Clues() *Clues {
	if o.Body == nil || o.Body.Clues == nil {
		return &noClues
	}
	return o.Body.Clues
}

// Trouble is what is kept of an object that may lack something.
type Trouble struct {
	Complaints []Problem
	NotReady   bool
	// Names spells out the tokens of its leads.
	Names map[Token]string
}

var saysAbsent = regexp.MustCompile(`(?i)not ?found|n[o']t (be )?(exist|find|found)|non-?existent|no such|missing|(unable|failed) to find`)

// SaysAbsent reports whether a status message says that something is not there.
func SaysAbsent(message string) bool { return saysAbsent.MatchString(message) }

// Pick is something that has the form of a label selector.
type Pick struct {
	// Terms holds the tokens of the labels, or of the keys, that must all be present. Unused places are zero.
	Terms  [3]Token
	Source PickSource
	About  About
}

// PickSource says where a [Pick] was found.
type PickSource uint8

// The sources.
const (
	// InText is an argument or a variable whose name does not speak of labels.
	InText PickSource = iota
	// InSetting is one whose name does.
	InSetting
	// InSelector is a custom resource's field that is called just "selector", as a Service's is.
	InSelector
	// InNamedSelector is any other selector of a custom resource.
	InNamedSelector
)

// About is the set of kinds that the words around a [Pick] name. It is zero if they name none.
type About uint8

// The members of an [About].
const (
	AboutConfigMaps About = 1 << iota
	AboutSecrets
	AboutJobs
	AboutOthers
)

// LabelToken is the token of a label with its value. That of a key with any value is [TokenOf] the key.
func LabelToken(key, value string) Token { return TokenOf(key).extend("=").extend(value) }

// FieldLeads holds the leads in one field of a custom resource. A field in a list can have many.
type FieldLeads struct {
	Field unique.Handle[Field]
	Leads []Lead
}

// Leads yields every lead with its field.
func (c *Clues) Leads() iter.Seq2[Field, Lead] {
	return func(yield func(Field, Lead) bool) {
		for _, in := range c.Fields {
			for _, lead := range in.Leads {
				if !yield(in.Field.Value(), lead) {
					return
				}
			}
		}
	}
}

// Lead is a value of a custom resource that may be the name of another object.
type Lead struct {
	// Namespace is zero unless the field gives one.
	Namespace, Name Token
}

// Field describes where a [Lead] was found.
type Field struct {
	// Path leaves out list positions, as in "spec.grants.bucketRef".
	Path string
	// Group and Kind are what the field itself says, if anything.
	Group, Kind string
	// Shaped is set if it has the form of a reference: it gives a kind, or its name ends in Ref or Name.
	Shaped bool
	// Optional is set if it says that its target need not exist, or is in another cluster.
	Optional bool
	// Joined is set if the value was "namespace/name", which is also the form of a path or an image.
	Joined bool
}

// InStatus reports whether a controller wrote the field.
func (f Field) InStatus() bool { return strings.HasPrefix(f.Path, "status.") }
