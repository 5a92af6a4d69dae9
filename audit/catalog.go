package audit

import (
	"strings"

	"auditor/audit/internal/catalog/facts"
)

// Facts teaches a run about more products: the fields by which they name other objects, what they read by name, their
// finalizers, and so on. Its entries come before the built-in ones. The zero value has none.
type Facts struct{ entries facts.Facts }

// FactKeys lists the keys of a config file that [Facts.Load] reads.
func FactKeys() []string { return facts.Keys() }

// Load adds the entries of a YAML file, which may be a whole config file: keys other than [FactKeys] are passed over.
// An error starts with the name and the line of the fault, and then nothing has been added.
func (f *Facts) Load(name string, content []byte) error {
	var more facts.Facts
	if err := more.Load(name, content); err != nil {
		return err
	}
	f.entries = *facts.Join(&f.entries, &more)
	return nil
}

// Catalog is what a run knows.
type Catalog struct {
	// Checks holds the built-in checks, and then the rules.
	Checks []Check
	Lists  []FactList
}

// FactList holds the entries under one of the [FactKeys]. Meaning says what they do.
type FactList struct {
	Key, Meaning string
	Entries      []Fact
}

// Fact is one entry, and where it was written.
type Fact struct {
	Builtin bool
	File    string
	Line    int
	// YAML is the entry on one line, as a config file takes it.
	YAML string
}

// Catalog returns what a run with these options would know. It reads nothing.
func (o *Options) Catalog() (*Catalog, error) {
	config, err := o.config(nil)
	if err != nil {
		return nil, err
	}
	listings, err := config.Catalog.Facts.List()
	if err != nil {
		return nil, err
	}
	c := &Catalog{Checks: describe(config.Catalog.Checks)}
	for _, listing := range listings {
		list := FactList{Key: listing.Key, Meaning: listing.Doc}
		for _, e := range listing.Entries {
			file, builtin := strings.CutPrefix(e.File, facts.BuiltinPrefix)
			list.Entries = append(list.Entries, Fact{Builtin: builtin, File: file, Line: e.Line, YAML: e.YAML})
		}
		c.Lists = append(c.Lists, list)
	}
	return c, nil
}
