package report_test

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"unicode"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"sigs.k8s.io/yaml"

	"auditor/report"
)

func TestParseFormat(t *testing.T) {
	for name, want := range map[string]report.Format{
		"table": report.Table, "text": report.Table, "JSON": report.JSON, "yaml": report.YAML, "yml": report.YAML,
		"html": report.HTML, "csv": report.CSV, "wide": report.Wide,
	} {
		if got, err := report.ParseFormat(name); got != want || err != nil {
			t.Errorf("ParseFormat(%q) = %q, %v", name, got, err)
		}
	}
	_, err := report.ParseFormat("xml")
	mustContain(t, fmt.Sprint(err), `"xml"`, "table, wide, json, yaml, html, csv, junit or markdown")
	mustContain(t, fmt.Sprint(report.Write(io.Discard, fixtureReport(), "xml", report.Options{})), `unknown format "xml"`)
	mustContain(t, fmt.Sprint(report.WriteExplanation(io.Discard, &report.Explanation{}, report.CSV, report.Options{})), `"csv"`)
}

func TestGoldenData(t *testing.T) {
	for _, format := range []report.Format{report.JSON, report.YAML, report.CSV} {
		matchGolden(t, "report."+string(format), render(t, fixtureReport(), format, report.Options{}))
	}
}

func TestWriteIsRepeatableAndLeavesTheReportAlone(t *testing.T) {
	build := func() *report.Report {
		r := largeReport(300)
		r.Findings[0].Status = ""
		r.NamespaceLabels = map[string]map[string]string{"a": nil, "b": {"x": "1", "y": "2"}, "c": {}}
		return r
	}
	r := build()
	for _, format := range allFormats {
		if first := render(t, r, format, report.Options{}); first != render(t, build(), format, report.Options{}) {
			t.Errorf("%s differs between equal reports", format)
		}
	}
	if diff := cmp.Diff(build(), r); diff != "" {
		t.Errorf("the report changed:\n%s", diff)
	}
}

func TestNoFormatEmitsHiddenCharacters(t *testing.T) {
	const text = hostileText + "\xff\x9b"
	outputs := map[string]string{"plan": renderPlan(t, hostileReport(text))}
	for _, format := range allFormats {
		outputs[string(format)] = render(t, hostileReport(text), format, report.Options{})
	}
	for _, format := range []report.Format{report.Table, report.JSON, report.YAML} {
		outputs["explanation "+string(format)] = renderExplanation(t, populated[report.Explanation](text, false), format)
	}
	for name, output := range outputs {
		at := strings.IndexFunc(output, func(r rune) bool { return r != '\n' && !unicode.IsGraphic(r) })
		if at >= 0 {
			t.Errorf("%s has a raw control: %q", name, output[max(at-40, 0):at+4])
		}
		if !utf8.ValidString(output) || strings.Contains(output, "\nnext") {
			t.Errorf("%s has invalid UTF-8, or an object's line break", name)
		}
	}
}

func FuzzJSONAndYAMLKeepText(f *testing.F) {
	for _, text := range []string{
		hostileText, "", "yes", "No", "null", "~", "1e3", "0x10", "1:30", "2026-01-01", ".inf", "a: b", "a #b", "- a", " a ",
		"*a", "名前😀", "\u0085\u00a0\u2028\ufeff\uffff", "\x00", `\`,
	} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		want := hostileReport(strings.ToValidUTF8(text, "?"))
		if len(text) > 100 || text == "<<" {
			want.NamespaceLabels = nil // no label has such a key
		}
		converted, err := yaml.YAMLToJSONStrict([]byte(render(t, want, report.YAML, report.Options{})))
		if err != nil {
			t.Fatal(err)
		}
		for _, document := range []string{render(t, want, report.JSON, report.Options{}), string(converted)} {
			got, err := report.Read(strings.NewReader(document))
			if err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
				t.Fatalf("the round trip changed the report:\n%s", diff)
			}
		}
	})
}

func TestReadRefusesWhatIsNotOurs(t *testing.T) {
	whole := render(t, fixtureReport(), report.JSON, report.Options{})
	for _, test := range []struct{ input, want string }{
		{"", "unexpected end"},
		{whole[:len(whole)/2], "unexpected end"},
		{whole + whole, "after top-level value"},
		{"<!DOCTYPE html>", "not an auditor report in JSON"},
		{"[]", "a JSON array, not an object"},
		{"null", `no "schemaVersion"`},
		{`{"kind":"List","items":[]}`, `no "schemaVersion"`},
		{renderExplanation(t, &report.Explanation{}, report.JSON), `no "run"`},
		{`{"schemaVersion":1,"run":{},"findings":3}`, `"findings" cannot be a JSON number`},
		{`{"run":"reshaped","schemaVersion":2}`, "schemaVersion 2, newer than the 1"},
	} {
		_, err := report.Read(strings.NewReader(test.input))
		mustContain(t, fmt.Sprint(err), test.want)
	}
	if _, err := report.Read(iotest.ErrReader(io.ErrClosedPipe)); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("a failed read gave %v", err)
	}
}

func TestReadAcceptsAddedFieldsAndAByteOrderMark(t *testing.T) {
	r, err := report.Read(strings.NewReader("\ufeff" + `{"schemaVersion":1,"run":{"cluster":"c","added":1},"later":[]}`))
	if err != nil || r.Run.Cluster != "c" {
		t.Fatalf("got %+v, %v", r, err)
	}
}

func TestWriteReportsAFailedWriter(t *testing.T) {
	reader, closed := io.Pipe()
	reader.Close()
	errs := []error{
		report.WritePlan(closed, fixtureReport(), report.Options{}),
		report.WriteExplanation(closed, &report.Explanation{}, report.Table, report.Options{}),
	}
	for _, format := range allFormats {
		errs = append(errs, report.Write(closed, fixtureReport(), format, report.Options{}))
	}
	for i, err := range errs {
		if !errors.Is(err, io.ErrClosedPipe) {
			t.Errorf("writer %d gave %v", i, err)
		}
	}
}

func TestNoFormatLooksCleanWithAGap(t *testing.T) {
	reassuring := regexp.MustCompile(`(?i)no findings|all clear|\bclean\b|\b0 findings|class="clear"`)
	for _, format := range []report.Format{report.Table, report.HTML} {
		if !reassuring.MatchString(render(t, &report.Report{}, format, report.Options{})) {
			t.Errorf("%s does not say that a clean run is clean", format)
		}
	}
	for _, accepted := range []bool{false, true} {
		blind := &report.Report{Gaps: []report.Gap{{Resource: "leases", Cause: "forbidden", Accepted: accepted}}}
		for _, format := range allFormats {
			output := render(t, blind, format, report.Options{})
			mustContain(t, output, "leases", "forbidden")
			if found := reassuring.FindString(output); found != "" {
				t.Errorf("%s says %q despite a gap", format, found)
			}
		}
	}
}

func TestCSVCellsCannotBecomeFormulas(t *testing.T) {
	formula := regexp.MustCompile(`^[\s\x{a0}"]*[-=+@＝]`)
	for _, text := range []string{"=1+1", "+1", "-1", "@SUM(A1)", "  =1", "\u00a0=1", "\t=1", "\r=1", "＝1", `"=1`, "a;=1", `a;"=1`, "a\n=1"} {
		output := render(t, hostileReport(text), report.CSV, report.Options{})
		rows, err := csv.NewReader(strings.NewReader(output)).ReadAll()
		if err != nil || len(rows) != 8 {
			t.Fatalf("%q gave %d rows and %v", text, len(rows), err)
		}
		splitElsewhere := strings.FieldsFunc(output, func(r rune) bool { return strings.ContainsRune(";\t\r\n", r) })
		for _, cell := range append(slices.Concat(rows...), splitElsewhere...) {
			if formula.MatchString(cell) {
				t.Errorf("%q gave the cell %q", text, cell)
			}
		}
	}
}

func TestCSVNeverEditsACommand(t *testing.T) {
	r := fixtureReport()
	r.Findings[0].Remedy.Command = "kubectl delete role ';=$(date);=x'"
	output := render(t, r, report.CSV, report.Options{})
	mustContain(t, output, "see the JSON report", r.Findings[2].Remedy.Command)
	if strings.Contains(output, "$(date)") {
		t.Error("a command was written with its quoting changed")
	}
}

func BenchmarkWrite(b *testing.B) {
	r := largeReport(50_000)
	for _, format := range allFormats {
		b.Run(string(format), func(b *testing.B) {
			size := 0
			for b.Loop() {
				size = len(render(b, r, format, report.Options{}))
			}
			b.ReportMetric(float64(size)/1e6, "MB")
		})
	}
}
