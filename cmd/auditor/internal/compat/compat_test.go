package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const checkout = "../../../.."

func write(t *testing.T, path, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
}

// The files of a small library, one after another, each under a line with its name.
const library = `-- go.mod
module lib
go 1.26
-- front/front.go
package front
import "lib/internal/rules"
const Limit = 4
type Rule = rules.Rule
type Store interface{ Get(key string) error }
type Result struct {
	Name string ` + "`json:\"name\"`" + `
	private int
}
func Run(rule Rule, store Store) *Result { return nil }
-- internal/rules/rules.go
package rules
type Rule struct {
	Reason string
	Scope Scope
}
type Scope struct{ Names []string }
func (Rule) Validate() error { return nil }
`

// listLibrary compiles the library after some replacements, and lists it.
func listLibrary(t *testing.T, replacements ...string) (listing, *code) {
	t.Helper()
	dir := t.TempDir()
	for _, file := range strings.Split(strings.NewReplacer(replacements...).Replace(library), "-- ")[1:] {
		name, content, _ := strings.Cut(file, "\n")
		write(t, filepath.Join(dir, name), content)
	}
	code, err := loadCode(dir)
	if err != nil {
		t.Fatal(err)
	}
	pkg := code.public[0]
	return listing{pkg.Name() + goSuffix: declarations(pkg), namesFile: strings.Join(jsonFields(code.public), "\n")}, code
}

func TestChangesToAGoPackage(t *testing.T) {
	released, _ := listLibrary(t)
	for name, c := range map[string]struct {
		replacements []string
		want         string
	}{
		"additions":                 {[]string{"const Limit", "func New() {}\nconst Limit", "Reason string", "Reason, Team string"}, ""},
		"a private field goes":      {[]string{"private int", ""}, ""},
		"an internal package moves": {[]string{"rules", "policy"}, ""},
		"an internal type's name":   {[]string{"rules.Rule", "rules.Allow", "type Rule struct", "type Allow struct", "(Rule)", "(Allow)"}, ""},
		"a type becomes an alias": {[]string{
			"type Store interface{ Get(key string) error }", "type Store = rules.Vault",
			"type Scope", "type Vault interface{ Get(key string) error }\ntype Scope",
		}, ""},
		"the package goes":            {[]string{"front", "back"}, "Go package front: removed"},
		"a function goes":             {[]string{"func Run", "func run"}, "Run: removed"},
		"a parameter goes":            {[]string{", store Store", ""}, "Run: changed"},
		"a constant changes":          {[]string{"= 4", "= 5"}, "Limit: value changed"},
		"an interface grows":          {[]string{"interface{", "interface{ Close();"}, "Store.Close: added"},
		"an alias loses a field":      {[]string{"Reason string", ""}, "Rule.Reason: removed"},
		"an alias loses a method":     {[]string{"Validate", "validate"}, "Validate: removed"},
		"a field's type loses one":    {[]string{"Names []", "Globs []"}, "Names: removed"},
		"== stops working":            {[]string{"private int", "private []int"}, "Result: old is comparable"},
		"a JSON field is renamed":     {[]string{`"name"`, `"title"`}, "gone: json front.Result name"},
		"a JSON field may be omitted": {[]string{`"name"`, `"name,omitempty"`}, "gone: json front.Result name, never omitted"},
	} {
		t.Run(name, func(t *testing.T) {
			current, code := listLibrary(t, c.replacements...)
			if got := strings.Join(breaks(released, current, code), "\n"); !strings.Contains(got, c.want) || c.want == "" && got != "" {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestEveryKindOfNameIsHeld(t *testing.T) {
	dir := t.TempDir()
	if err := run(checkout, dir, false); err == nil {
		t.Error("passed with nothing to compare with")
	}
	if err := run(checkout, dir, true); err != nil {
		t.Fatal(err)
	}
	renewed, err := readListing(dir)
	if err != nil {
		t.Fatal(err)
	}
	// The release is given a twin of each name, which this checkout has then lost.
	var twins []string
	for _, name := range []string{
		"command auditor restore", "flag auditor run --token (string)", "flag auditor run --namespace, also -n",
		"config min-age", "config routes.webhookEnv", "json report.Node uid", "metric auditor_findings, label check",
		"metric auditor_serve_watching (gauge)", "chart allow[].reason (string)", `chart mode = "hub"`,
	} {
		if !strings.Contains(renewed[namesFile], "\n"+name+"\n") {
			t.Errorf("%q is not listed", name)
		}
		twins = append(twins, name+"2")
	}
	write(t, filepath.Join(dir, namesFile), renewed[namesFile]+strings.Join(twins, "\n"))
	err = run(checkout, dir, true) // Not even a renewal may drop them.
	if err == nil || strings.Count(err.Error(), "\n") != len(twins) {
		t.Fatalf("got %v, want only %q", err, twins)
	}
	for _, name := range twins {
		if !strings.Contains(err.Error(), "gone: "+name) {
			t.Errorf("%q is not named in: %v", name, err)
		}
	}
}
