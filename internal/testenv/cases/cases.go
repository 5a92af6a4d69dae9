// Package cases holds small clusters with the right verdict for their objects, and grades a report against them.
// README.md describes the format.
package cases

import (
	"embed"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"auditor/internal/glob"
	"auditor/report"
)

//go:embed data
var data embed.FS

// Verdict is what should happen to an object.
type Verdict string

// The verdicts, from never reported to deleted.
const (
	Ignore Verdict = "IGNORE"
	Keep   Verdict = "KEEP"
	Report Verdict = "REPORT"
	Prune  Verdict = "PRUNE"
)

// Want is the verdict on the objects that match two globs.
type Want struct {
	Verdict Verdict
	// Checks lists the checks of which one must name the object.
	Checks     []string
	Kind, Path string
}

// Names reports whether the verdict is about the object.
func (w Want) Names(object report.Object) bool {
	return glob.Match(w.Kind, object.Kind) && glob.Match(w.Path, object.Path())
}

// Case is one file.
type Case struct {
	// Name is its path in data/, with no extension.
	Name string
	// Cluster is "shared", "alone" or "no-controllers".
	Cluster string
	// Dump is "plain" or "complete" if the case is read as a dump, and never applied.
	Dump string
	// Config is the content of its config file, if it has one.
	Config       string
	Wants        []Want
	Explanations []Explanation
	Steps        []string
	Manifests    string
}

// All returns the embedded cases in name order, and panics if one is malformed.
func All() []Case {
	var all []Case
	err := fs.WalkDir(data, "data", func(file string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := data.ReadFile(file)
		if err != nil {
			return err
		}
		c, err := Parse(strings.TrimSuffix(strings.TrimPrefix(file, "data/"), ".yaml"), string(text))
		all = append(all, c)
		return err
	})
	if err != nil {
		panic(err)
	}
	return all
}

// Dumps returns the cases that need no cluster.
func Dumps(cases []Case) []Case {
	return slices.DeleteFunc(slices.Clone(cases), func(c Case) bool { return c.Dump == "" })
}

// Parse reads a case. A directive that it cannot read is an error, since dropping it would weaken a test unseen.
func Parse(name, text string) (Case, error) {
	c := Case{Name: name, Cluster: "shared"}
	var found bool
	if _, c.Manifests, found = strings.Cut(text, "\n---\n"); !found {
		return c, fmt.Errorf("case %s: no --- line follows the header", name)
	}
	for i, line := range strings.Split(text, "\n") {
		if err := c.directive(line); err != nil {
			return c, fmt.Errorf("case %s, line %d: %w", name, i+1, err)
		}
	}
	if len(c.Wants)+len(c.Explanations) == 0 {
		return c, fmt.Errorf("case %s: it wants nothing", name)
	}
	if c.Dump != "" && (len(c.Steps) > 0 || c.Cluster != "shared") {
		return c, fmt.Errorf("case %s: a dump has no cluster, and runs no steps", name)
	}
	return c, nil
}

var wantLine = regexp.MustCompile(`^# want (?:(IGNORE|KEEP)|(REPORT|PRUNE) (\S+)) (\S+) (\S+):`)

func (c *Case) directive(line string) error {
	if step, ok := strings.CutPrefix(line, "# then: "); ok {
		c.Steps = append(c.Steps, step)
	}
	if cluster, ok := strings.CutPrefix(line, "# cluster: "); ok {
		if cluster != "alone" && cluster != "no-controllers" {
			return fmt.Errorf("unknown cluster %q", cluster)
		}
		c.Cluster = cluster
	}
	if dump, ok := strings.CutPrefix(line, "# dump: "); ok {
		if dump != "plain" && dump != "complete" {
			return fmt.Errorf("unknown dump %q", dump)
		}
		c.Dump = dump
	}
	if config, ok := strings.CutPrefix(line, "# config: "); ok {
		c.Config += config + "\n"
	}
	if !strings.HasPrefix(line, "# want ") {
		return c.explanation(line)
	}
	m := wantLine.FindStringSubmatch(line)
	if m == nil {
		return fmt.Errorf("cannot read %q", line)
	}
	want := Want{Verdict: Verdict(m[1] + m[2]), Kind: m[4], Path: m[5]}
	if m[3] != "" {
		want.Checks = strings.Split(m[3], "|")
	}
	if _, err := path.Match(want.Kind+" "+want.Path, ""); err != nil {
		return err
	}
	c.Wants = append(c.Wants, want)
	return nil
}

// Group is the cases that share a control plane.
type Group struct {
	// Name is "shared" or "no-controllers" after the cases' folder, if they have one, or the name of a case that runs alone.
	Name        string
	Controllers bool
	Cases       []Case
}

// Groups sorts cases into as few control planes as they allow. Folders share none, and dumps are left out.
func Groups(cases []Case) []Group {
	var groups []Group
	for _, c := range cases {
		if c.Dump != "" {
			continue
		}
		name := path.Join(path.Dir(c.Name), c.Cluster)
		if c.Cluster == "alone" {
			name = c.Name
		}
		i := slices.IndexFunc(groups, func(g Group) bool { return g.Name == name })
		if i < 0 {
			i, groups = len(groups), append(groups, Group{Name: name, Controllers: c.Cluster != "no-controllers"})
		}
		groups[i].Cases = append(groups[i].Cases, c)
	}
	return groups
}

// Main returns the cases of the top folder that share a control plane.
func Main() []Case {
	groups := Groups(All())
	return groups[slices.IndexFunc(groups, func(g Group) bool { return g.Name == "shared" })].Cases
}

// MarkedPrune reports whether some case wants the object pruned.
func MarkedPrune(cases []Case, object report.Object) bool {
	return slices.ContainsFunc(cases, func(c Case) bool {
		return slices.ContainsFunc(c.Wants, func(w Want) bool { return w.Verdict == Prune && w.Names(object) })
	})
}
