// Package cases holds small clusters with the right verdict for their objects, and grades a report against them.
// README.md describes the format.
package cases

import (
	"embed"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"auditor/report"
)

//go:embed data/*.yaml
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
	return glob(w.Kind, object.Kind) && glob(w.Path, object.Path())
}

// glob is path.Match, except that a star also matches a slash.
func glob(pattern, name string) bool {
	matched, _ := path.Match(strings.ReplaceAll(pattern, "/", " "), strings.ReplaceAll(name, "/", " ")) // Parse refuses a bad pattern.
	return matched
}

// Case is one file.
type Case struct {
	Name string
	// Cluster is "shared", "alone" or "no-controllers".
	Cluster   string
	Wants     []Want
	Steps     []string
	Manifests string
}

// All returns the embedded cases in name order, and panics if one is malformed.
func All() []Case {
	files, err := data.ReadDir("data")
	if err != nil {
		panic(err)
	}
	all := make([]Case, len(files))
	for i, file := range files {
		text, err := data.ReadFile("data/" + file.Name())
		if err == nil {
			all[i], err = Parse(strings.TrimSuffix(file.Name(), ".yaml"), string(text))
		}
		if err != nil {
			panic(err)
		}
	}
	return all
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
	if len(c.Wants) == 0 {
		return c, fmt.Errorf("case %s: it wants nothing", name)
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
	if !strings.HasPrefix(line, "# want ") {
		return nil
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
	// Name is "shared", "no-controllers", or the name of a case that runs alone.
	Name        string
	Controllers bool
	Cases       []Case
}

// Groups sorts cases into as few control planes as they allow.
func Groups(cases []Case) []Group {
	var groups []Group
	for _, c := range cases {
		name := c.Cluster
		if name == "alone" {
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

// MarkedPrune reports whether some case wants the object pruned.
func MarkedPrune(cases []Case, object report.Object) bool {
	return slices.ContainsFunc(cases, func(c Case) bool {
		return slices.ContainsFunc(c.Wants, func(w Want) bool { return w.Verdict == Prune && w.Names(object) })
	})
}
