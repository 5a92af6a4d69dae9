package report_test

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"auditor/report"
)

var updateGolden = flag.Bool("update", false, "rewrite the golden files in testdata")

var allFormats = []report.Format{
	report.Table, report.Wide, report.JSON, report.YAML, report.HTML, report.CSV, report.JUnit, report.Markdown,
}

// hostileText tries every format's way out of being text.
const hostileText = "=1+1</script><img src=x onerror=alert(1)>\"'&{{.}}\x1b[2J\u009b31m\x7f\u202e\U000e0041\r\nnext"

func render(t testing.TB, r *report.Report, format report.Format, options report.Options) string {
	t.Helper()
	var out bytes.Buffer
	if err := report.Write(&out, r, format, options); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func renderExplanation(t testing.TB, e *report.Explanation, format report.Format) string {
	t.Helper()
	var out bytes.Buffer
	if err := report.WriteExplanation(&out, e, format, report.Options{Width: 80}); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func renderPlan(t testing.TB, r *report.Report) string {
	t.Helper()
	var out bytes.Buffer
	if err := report.WritePlan(&out, r, report.Options{Width: 80}); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func matchGolden(t *testing.T, name, got string) {
	t.Helper()
	path := filepath.Join("testdata", name)
	if *updateGolden {
		if err := os.WriteFile(path, []byte(got), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(string(want), got); diff != "" {
		t.Errorf("%s differs (-want +got); -update rewrites it:\n%s", path, diff)
	}
}

func mustContain(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("%q is missing from:\n%.3000s", want, text)
		}
	}
}

var fixtureTime = time.Date(2026, 3, 9, 6, 0, 0, 0, time.UTC)

func fixtureObject(kind, namespace, name string) report.Object {
	versions := map[string]string{"Deployment": "apps/v1", "ReplicaSet": "apps/v1", "Lease": "coordination.k8s.io/v1"}
	version, ok := versions[kind]
	if !ok {
		version = "v1"
	}
	return report.Object{APIVersion: version, Kind: kind, Namespace: namespace, Name: name, UID: "uid-" + name}
}

func fixtureFinding(check string, severity report.Severity, status report.Status, o report.Object, message string) report.Finding {
	f := report.Finding{
		ID: "id-" + o.Name, Check: check, Reason: "example", Severity: severity, Status: status, Message: message,
		FirstSeen: fixtureTime, Object: o,
		Collector: "It will never collect this object, which has no owner.",
		Remedy: report.Remedy{
			Summary: "Delete it, once you know that nothing needs it.",
			Command: fmt.Sprintf("kubectl delete %s %s", strings.ToLower(o.Kind), o.Name),
		},
	}
	if o.Namespace != "" {
		f.Remedy.Command += " --namespace " + o.Namespace
	}
	if status != report.New {
		f.FirstSeen = fixtureTime.AddDate(0, 0, -12)
	}
	return f
}

func fixtureFindings() []report.Finding {
	dangling := fixtureFinding("dangling-owner", report.Error, report.New, fixtureObject("Pod", "shop", "cart-7d9f-x2k4q"),
		"Its owner, ReplicaSet cart-7d9f, belongs to a Deployment that was deleted and then created again with a new UID.")
	dangling.Evidence = []string{
		"The reference holds UID 1f0c2a9e-6b1d-4c55-9a51-0d2f6c7e8b13, and the live Deployment has another.",
		"A live look-up confirmed it.",
	}
	dangling.Collector = "It should have collected this object already."
	dangling.Remedy = report.Remedy{
		Summary: "Remove the dead reference.",
		Command: `kubectl patch pod cart-7d9f-x2k4q --namespace shop --type json -p '[{"op":"remove","path":"/metadata/ownerReferences/0"}]'`,
	}
	dangling.Related = []report.Object{fixtureObject("Deployment", "shop", "cart"), fixtureObject("Service", "shop", "storefront")}
	dangling.Chain = []report.Node{
		{Object: fixtureObject("ReplicaSet", "shop", "cart-7d9f"), Depth: 1, State: "live", Controller: true, Blocking: true},
		{Object: fixtureObject("Deployment", "shop", "cart"), Depth: 2, State: "gone", Controller: true, Reason: "recreated with a new UID"},
		{Object: fixtureObject("Secret", "shop", "anchor"), Depth: 1, State: "unknown"},
	}
	lock := func(status report.Status, kind, namespace, name string) report.Finding {
		f := fixtureFinding("stale-leader-lock", report.Warning, status, fixtureObject(kind, namespace, name),
			"This leader-election lock expired 41 days ago.")
		f.Evidence = []string{"It was last renewed on 2026-01-27, for 15 seconds."}
		return f
	}
	allowed := lock(report.Standing, "Lease", "batch", "nightly")
	allowed.Allowed = &report.Allowed{Reason: "Runs monthly", Expires: fixtureTime.AddDate(1, 0, 0)}
	return []report.Finding{
		dangling,
		allowed,
		lock(report.Standing, "ConfigMap", "capi-system", "capi-leader-election"),
		lock(report.New, "Lease", "shop", "search-indexer"),
		fixtureFinding("unused", report.Info, report.Standing, fixtureObject("PersistentVolume", "", "pv-archive"),
			"No claim is bound to this 200Gi volume."),
	}
}

// fixtureReport has something in every section.
func fixtureReport() *report.Report {
	r := &report.Report{
		SchemaVersion: report.SchemaVersion,
		Run: report.Run{
			ID: "20260309T060000Z-b2", Previous: "20260308T060000Z-a1", Cluster: "prod-eu", StartedAt: fixtureTime,
			Trigger: "schedule", Objects: 12480, TooYoung: 3, DryRun: true,
			Checks: []string{"dangling-owner", "orphan", "stale-leader-lock", "unused"},
		},
		Findings: fixtureFindings(),
		Resolved: []report.Finding{fixtureFinding("orphan", report.Warning, report.Resolved,
			fixtureObject("ReplicaSet", "shop", "web-55c8"), "No Deployment controls it.")},
		Unverified: []report.Finding{fixtureFinding("unused", report.Info, report.Unverified,
			fixtureObject("Secret", "vault", "old-token"), "Nothing uses it.")},
		Gaps: []report.Gap{
			{Resource: "*.metrics.k8s.io", Cause: "the service is unavailable", Accepted: true},
			{Resource: "secrets", Namespace: "vault", Cause: `forbidden (grant "list" or exclude the namespace)`},
		},
		Notices: []report.Notice{{Code: "idle-rule", Message: "The rule at auditor.yaml:12 matches nothing."}},
	}
	r.Actions = []report.Action{
		{Object: r.Findings[1].Object, Finding: r.Findings[1].ID, Outcome: report.Skipped, Reason: "it is allowed"},
		{Object: r.Findings[2].Object, Finding: r.Findings[2].ID, Outcome: report.Planned, Reason: "unchanged for 12 days"},
		{
			Object: r.Findings[3].Object, Finding: r.Findings[3].ID, Outcome: report.Skipped,
			Reason: "it must stay unchanged for 7 days", Due: fixtureTime.AddDate(0, 0, 7),
		},
	}
	for day := -3; day < 0; day++ {
		r.Trend = append(r.Trend, report.Point{At: fixtureTime.AddDate(0, 0, day), Errors: -day - 1, Warnings: 1 - day, Infos: 2})
	}
	r.Trend = append(r.Trend, r.Point())
	return r
}

// largeReport has count findings, spread over 200 namespaces.
func largeReport(count int) *report.Report {
	r := fixtureReport()
	models := r.Findings
	r.Findings = make([]report.Finding, count)
	for i := range r.Findings {
		f := models[i%len(models)]
		f.Allowed = nil
		f.ID = fmt.Sprintf("%016x", i)
		f.Object.Namespace, f.Object.Name = fmt.Sprintf("team-%03d", i%200), fmt.Sprintf("object-%05d", i)
		f.Object.UID = fmt.Sprintf("%08x-6b1d-4c55-9a51-0d2f6c7e8b13", i)
		f.Message = fmt.Sprintf("%s (%d)", f.Message, i)
		f.Remedy.Command = fmt.Sprintf("kubectl delete %s %s --namespace %s", f.Object.Kind, f.Object.Name, f.Object.Namespace)
		r.Findings[i] = f
	}
	return r
}

// populated returns a value in which every string is text, and every list, map and pointer holds something.
// Reflection makes it cover fields that are added later. Lists of scalars, and inner maps, stay nil if sparse.
func populated[T any](text string, sparse bool) *T {
	value := new(T)
	populate(reflect.ValueOf(value).Elem(), text, sparse)
	return value
}

func populate(v reflect.Value, text string, sparse bool) {
	fixed := map[reflect.Type]reflect.Value{
		reflect.TypeFor[time.Time]():       reflect.ValueOf(fixtureTime),
		reflect.TypeFor[int]():             reflect.ValueOf(1),
		reflect.TypeFor[bool]():            reflect.ValueOf(true),
		reflect.TypeFor[int64]():           reflect.ValueOf(int64(1)),
		reflect.TypeFor[float64]():         reflect.ValueOf(1.5),
		reflect.TypeFor[string]():          reflect.ValueOf(text),
		reflect.TypeFor[report.Severity](): reflect.ValueOf(report.Error),
		reflect.TypeFor[report.Status]():   reflect.ValueOf(report.New),
		reflect.TypeFor[report.Outcome]():  reflect.ValueOf(report.Failed),
	}
	if value, ok := fixed[v.Type()]; ok {
		v.Set(value)
		return
	}
	switch v.Interface().(type) {
	case []string, []report.Object, []report.Effect, map[string]string:
		if sparse {
			return
		}
	}
	switch v.Kind() {
	case reflect.Struct:
		for i := range v.NumField() {
			populate(v.Field(i), text, sparse)
		}
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		populate(v.Elem(), text, sparse)
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		populate(v.Index(0), text, sparse)
	case reflect.Map:
		element := reflect.New(v.Type().Elem()).Elem()
		populate(element, text, sparse)
		v.Set(reflect.MakeMap(v.Type()))
		v.SetMapIndex(reflect.ValueOf(text), element)
	default:
		panic("populate does not know " + v.Type().String())
	}
}

// hostileReport has text in every field, of an allowed finding and of an open one.
func hostileReport(text string) *report.Report {
	r := populated[report.Report](text, false)
	open := r.Findings[0]
	open.Allowed, open.Baselined, open.Pruned = nil, false, false
	r.Findings = append(r.Findings, open)
	return r
}
