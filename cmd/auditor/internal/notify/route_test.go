package notify_test

import (
	"encoding/json"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/labels"

	"auditor/cmd/auditor/internal/history/historytest"
	"auditor/cmd/auditor/internal/notify"
	"auditor/report"
)

func TestRouteMatches(t *testing.T) {
	notB, err := labels.Parse("team!=b")
	if err != nil {
		t.Fatal(err)
	}
	both := notify.Route{Namespaces: []string{"shop-*"}, Selector: labels.SelectorFromSet(labels.Set{"team": "a"})}
	for name, c := range map[string]struct {
		route     notify.Route
		namespace string
		labels    map[string]string
		want      bool
	}{
		"glob alone":      {both, "shop-eu", nil, true},
		"label alone":     {both, "cart", labels.Set{"team": "a"}, true},
		"neither":         {both, "workshop-eu", labels.Set{"team": "b"}, false},
		"cluster scope":   {notify.Route{Namespaces: []string{"*"}}, "", nil, false},
		"outside [!k]":    {notify.Route{Namespaces: []string{"[!k]*"}}, "shop", nil, true},
		"inside [!k]":     {notify.Route{Namespaces: []string{"[!k]*"}}, "kube-system", nil, false},
		"negation":        {notify.Route{Selector: notB}, "cart", labels.Set{}, true},
		"unknown labels":  {notify.Route{Selector: notB}, "cart", nil, false},
		"nothing to test": {notify.Route{}, "cart", labels.Set{}, false},
	} {
		if got := c.route.Matches(c.namespace, c.labels); got != c.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

func TestValidateRoutes(t *testing.T) {
	all := []string{"*"}
	for want, routes := range map[string][]notify.Route{
		"needs a channel":              {{Namespaces: all}},
		"type teams needs webhookEnv":  {{Type: notify.Teams, Channel: "#a", Namespaces: all}},
		`type "mail"`:                  {{Type: "mail", WebhookEnv: "A", Namespaces: all}},
		`minSeverity "high"`:           {{WebhookEnv: "A", MinSeverity: "high"}},
		"needs namespaces":             {{Channel: "#a"}},
		`namespace "["`:                {{Channel: "#a", Namespaces: []string{"["}}},
		"route 2: another route":       {{Channel: "#a", Namespaces: all}, {Channel: "#a", Namespaces: all}},
		"already goes to $TEAM_A_HOOK": {{WebhookEnv: "TEAM_A_HOOK", Namespaces: all}, {WebhookEnv: "TEAM_A_HOOK", Namespaces: all}},
	} {
		if err := notify.ValidateRoutes(routes); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if err := notify.ValidateRoutes([]notify.Route{{Channel: "#a", Namespaces: all}, {WebhookEnv: "B", Namespaces: all}}); err != nil {
		t.Error(err)
	}
}

func TestNarrowLeaksNothingOfOtherTeams(t *testing.T) {
	whole := historytest.Report("prod", historytest.Night(0), "ours/a", "theirs/b", "/theirs-global")
	whole.Findings = append(whole.Findings, report.Finding{Object: report.Object{APIVersion: "v1", Kind: "Namespace", Name: "ours"}})
	whole.Run.Namespaces = []string{"ours", "theirs"}
	whole.Resolved = []report.Finding{historytest.Finding("ours/c"), historytest.Finding("theirs/d")}
	whole.Unverified = []report.Finding{historytest.Finding("ours/e"), historytest.Finding("theirs/f")}
	whole.Actions = []report.Action{historytest.Action("ours/a", report.Deleted), historytest.Action("theirs/b", report.Deleted)}
	whole.Gaps = []report.Gap{{Resource: "secrets"}, {Resource: "pods", Namespace: "ours"}, {Resource: "pods", Namespace: "theirs"}}
	whole.Notices = []report.Notice{{Message: "about theirs"}}
	whole.Expiries = []report.Expiry{{Reason: "theirs is migrating"}}
	whole.Trend = []report.Point{whole.Point()}
	whole.NamespaceLabels = map[string]map[string]string{"ours": {"team": "a"}, "theirs": {"team": "b"}}

	narrow := notify.Route{Selector: labels.SelectorFromSet(labels.Set{"team": "a"})}.Narrow(whole)
	got := [...]int{
		len(narrow.Findings), len(narrow.Resolved), len(narrow.Unverified), len(narrow.Actions), len(narrow.Gaps), len(narrow.Trend),
	}
	if want := [...]int{2, 1, 1, 1, 2, 0}; got != want {
		t.Errorf("findings, resolved, unverified, actions, gaps, trend: got %v, want %v", got, want)
	}
	if data, err := json.Marshal(narrow); err != nil || strings.Contains(string(data), "theirs") {
		t.Errorf("leaked (%v): %s", err, data)
	}
	if len(whole.Findings) != 4 || whole.Findings[1].ID != "theirs/b" {
		t.Errorf("the whole report changed: %v", whole.Findings)
	}
}

func TestNarrowByTeamAndSeverity(t *testing.T) {
	whole := historytest.Report("prod", historytest.Night(0), "a/grave", "a/slight", "/global", "a/theirs")
	for i, team := range []string{"shop", "shop", "shop", "bank"} {
		f := &whole.Findings[i]
		f.Team, f.Severity, f.Cause = team, report.Error, []string{"own", "shared"}[i/2]
	}
	whole.Findings[1].Severity = report.Info
	whole.Causes = []report.Cause{
		{ID: "own", Summary: "Our release", Findings: []string{"a/grave", "a/slight"}},
		{ID: "shared", Summary: "It waits for theirs", Findings: []string{"/global", "a/theirs"}},
	}
	whole.Actions = []report.Action{historytest.Action("a/slight", report.Deleted), historytest.Action("a/theirs", report.Deleted)}
	whole.Gaps = []report.Gap{{Resource: "pods", Namespace: "b"}}

	narrow := notify.Route{Teams: []string{"shop"}, MinSeverity: report.Warning}.Narrow(whole)
	if got := [...]int{len(narrow.Findings), len(narrow.Causes), len(narrow.Actions), len(narrow.Gaps)}; got != [...]int{2, 2, 1, 1} {
		t.Errorf("findings, causes, actions, gaps: got %v", got)
	}
	data, err := json.Marshal(narrow)
	if err != nil || strings.Contains(string(data), "theirs") || !strings.Contains(string(data), "Our release") {
		t.Errorf("got (%v): %s", err, data)
	}
	if whole.Findings[2].Cause != "shared" {
		t.Error("the whole report changed")
	}
}

func TestARouteIsNamedAndLinkedByWhatItTakes(t *testing.T) {
	for want, c := range map[string]struct {
		route notify.Route
		homes []string
	}{
		"Shop page#findings?minSeverity=warning&team=a%26b": {notify.Route{Name: "Shop", Teams: []string{"a&b"}, MinSeverity: "warning"}, nil},
		"#a page#findings?namespace=a":                      {notify.Route{Channel: "#a", Namespaces: []string{"a*"}}, []string{"a", "a"}},
		"a* page#findings?namespaces=a%2Cab":                {notify.Route{WebhookEnv: "A", Namespaces: []string{"a*"}}, []string{"ab", "a"}},
		"t, a page":                                         {notify.Route{Teams: []string{"t"}, Namespaces: []string{"a"}}, []string{"a", ""}},
	} {
		if got := c.route.Title() + " " + c.route.Link("page", c.homes); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
