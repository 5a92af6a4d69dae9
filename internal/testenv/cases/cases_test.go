package cases

import (
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"auditor/report"
)

const sample = `# want IGNORE Pod a/healthy-*: fine
# want KEEP Secret a/state: holds state
# want REPORT orphan|abandoned Pod a/stray: no controller
# want PRUNE stale-leader-lock Lease */lock: expired
---
`

func TestGrade(t *testing.T) {
	c, err := Parse("sample", sample)
	if err != nil {
		t.Fatal(err)
	}
	healthy := report.Object{Kind: "Pod", Namespace: "a", Name: "healthy-1"}
	state := report.Object{Kind: "Secret", Namespace: "a", Name: "state"}
	stray := report.Object{Kind: "Pod", Namespace: "a", Name: "stray"}
	lock := report.Object{Kind: "Lease", Namespace: "a", Name: "lock"}
	for name, test := range map[string]struct {
		change  func(*report.Report)
		options Options
		wanted  int
		faults  []Class
	}{
		"right":       {func(*report.Report) {}, Options{}, 2, nil},
		"empty":       {func(r *report.Report) { *r = report.Report{} }, Options{}, 2, []Class{Missed, Missed}},
		"wrong check": {func(r *report.Report) { r.Findings[0].Check = "unused" }, Options{}, 2, []Class{Missed}},
		"allowed":     {func(r *report.Report) { r.Findings[0].Allowed = &report.Allowed{} }, Options{}, 2, []Class{Missed}},
		"healthy":     {func(r *report.Report) { r.Findings[0].Object = healthy }, Options{}, 2, []Class{FalseFinding}},
		"state goes":  {func(r *report.Report) { r.Actions[0].Object = state }, Options{}, 2, []Class{WrongDeletion, NotPruned}},
		"skipped":     {func(r *report.Report) { r.Actions[0].Outcome = report.Skipped }, Options{}, 2, []Class{NotPruned}},
		"no plan":     {func(r *report.Report) { r.Actions = nil }, Options{NoPlan: true}, 2, nil},
		"narrowed": {
			func(r *report.Report) { r.Findings, r.Actions[0].Object = nil, stray },
			Options{Checks: []string{"orphan"}}, 0, []Class{WrongDeletion},
		},
	} {
		r := &report.Report{
			Findings: []report.Finding{
				{Check: "abandoned", Object: state, Related: []report.Object{stray, healthy}},
				{Check: "stale-leader-lock", Object: lock},
			},
			Actions: []report.Action{{Object: lock, Outcome: report.Planned}},
		}
		test.change(r)
		result := Grade([]Case{c}, r, test.options)
		var classes []Class
		for _, fault := range result.Faults {
			classes = append(classes, fault.Class)
		}
		if result.Wanted != test.wanted || !slices.Equal(classes, test.faults) {
			t.Errorf("%s: want %v of %d, got:\n%s", name, test.faults, test.wanted, result)
		}
	}
	if !MarkedPrune([]Case{c}, lock) || MarkedPrune([]Case{c}, stray) {
		t.Error("only the lock is marked PRUNE")
	}
}

func TestParseRefusesMistakes(t *testing.T) {
	for _, text := range []string{
		"# want REPORT Pod a/b: no check\n" + sample,
		"# want KEEP Pod a/[b: bad glob\n" + sample,
		"# cluster: own\n" + sample,
		"# says: Pod a/b\n" + sample,
		"# one cause: Pod a/b, a/c\n" + sample,
		"# dump: whole\n" + sample,
		"# dump: plain\n# then: true\n" + sample,
		"# want KEEP Pod a/b: no manifests\n",
		"# no verdict\n---\n",
	} {
		if _, err := Parse("bad", text); err == nil {
			t.Errorf("accepted %q", text)
		}
	}
}

func TestConfigsAndDumpsGetRunsOfTheirOwn(t *testing.T) {
	var all []Case
	for _, header := range []string{"", "", "# config: a:\n# config: - b\n", "# dump: plain\n", "# dump: complete\n"} {
		c, err := Parse("sample", header+sample+"kind: Pod")
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, c)
	}
	var runs []string
	result := GradeRuns(t, all, Options{}, func(args ...string) *report.Report {
		flags := args[len(Options{}.Args()):]
		if len(flags) > 0 {
			content, err := os.ReadFile(flags[1])
			if err != nil {
				t.Fatal(err)
			}
			flags[1] = string(content)
		}
		runs = append(runs, strings.Join(flags, " "))
		return &report.Report{}
	})
	if want := []string{"", "--config a:\n- b\n", "--from kind: Pod", "--from kind: Pod --complete"}; !slices.Equal(runs, want) {
		t.Errorf("the runs are %q, want %q", runs, want)
	}
	if result.Wanted != 10 || len(result.Faults) != 10 {
		t.Errorf("empty reports give:\n%s", result)
	}
}

func TestGroupsHoldEveryCaseOnce(t *testing.T) {
	count := len(Dumps(All()))
	for _, group := range Groups(All()) {
		for _, c := range group.Cases {
			count++
			if group.Controllers == (c.Cluster == "no-controllers") || c.Cluster == "alone" && len(group.Cases) > 1 ||
				c.Dump != "" || path.Dir(c.Name) != path.Dir(group.Cases[0].Name) {
				t.Errorf("%s wants cluster %s, and is in group %s", c.Name, c.Cluster, group.Name)
			}
		}
	}
	if count == 0 || count != len(All()) {
		t.Errorf("the groups hold %d of %d cases", count, len(All()))
	}
}

func TestInstallRunsStepsAndSettles(t *testing.T) {
	chosen := slices.DeleteFunc(All(), func(c Case) bool { return c.Name != "co-owner" && c.Name != "stuck-namespace" })
	plane := Groups(chosen)[0].Start(t)
	owners := plane.Kubectl(t, "-n", "co-owner", "get", "configmap/settings", "-o",
		"jsonpath={range .metadata.ownerReferences[*]}{.name}:{.controller}:{.blockOwnerDeletion} {end}")
	if owners != "parent:true:true web:false:true" {
		t.Errorf("the owners are %q", owners)
	}
	if plane.Kubectl(t, "-n", "case22-stuck", "get", "kafkatopic/orders", "-o", "jsonpath={.metadata.deletionTimestamp}") == "" {
		t.Error("the deleted namespace has not been swept")
	}
}

func TestGradeExplanations(t *testing.T) {
	pod := func(name, cause string) report.Finding {
		return report.Finding{Object: report.Object{Kind: "Pod", Namespace: "a", Name: name}, Message: `held by "x"`, Cause: cause}
	}
	r := &report.Report{
		Findings: []report.Finding{pod("one", "1"), pod("two", "1"), pod("three", "2")},
		Causes:   []report.Cause{{ID: "1", Steps: []report.Step{{Command: "force it"}}}, {ID: "2"}},
	}
	for line, right := range map[string]bool{
		`says: Pod a/one: held by "x"`: true, "says: Pod a/one: force it": true, "says: Pod a/three: force it": false,
		"never says: Pod a/three: force it": true, "never says: Pod a/t*: force it": false,
		"one cause: Pod a/one, Pod a/two": true, "one cause: Pod a/one, Pod a/three": false, "one cause: Pod a/one, Pod a/none": false,
	} {
		c, err := Parse("sample", "# "+line+"\n---\n")
		if err != nil {
			t.Fatal(err)
		}
		if result := Grade([]Case{c}, r, Options{}); (len(result.Faults) == 0) != right {
			t.Errorf("%s: %s", line, result)
		}
	}
}
