package report_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"auditor/internal/termtext"
	"auditor/report"
)

func TestGoldenTable(t *testing.T) {
	for _, width := range []int{80, 200} {
		matchGolden(t, fmt.Sprintf("wide-%d.txt", width), render(t, fixtureReport(), report.Wide, report.Options{Width: width}))
	}
	matchGolden(t, "table.txt", render(t, fixtureReport(), report.Table, report.Options{}))
	quiet := &report.Report{Run: fixtureReport().Run}
	quiet.Run.Previous, quiet.Run.Namespaces = "", []string{"shop"}
	matchGolden(t, "table-quiet.txt", render(t, quiet, report.Table, report.Options{}))
	matchGolden(t, "plan.txt", renderPlan(t, fixtureReport()))
	mustContain(t, renderPlan(t, quiet), "prod-eu: nothing to delete")
}

func TestTableWrapsSentencesButNeverNamesOrCommands(t *testing.T) {
	r := fixtureReport()
	r.Findings[0].Object.Name = strings.Repeat("long-name.", 25)
	r.Findings[0].Message = strings.Repeat("所有者 は 削除 されました ", 20)
	for _, width := range []int{0, 1, 60, 80, 200} {
		table := render(t, r, report.Wide, report.Options{Width: width})
		for _, f := range r.Findings {
			mustContain(t, table, f.Check+"  "+f.Object.String())
			if f.Allowed == nil {
				mustContain(t, table, "  "+f.Remedy.Command+"\n")
			}
		}
		for line := range strings.SplitSeq(table, "\n") {
			unbreakable := strings.Contains(line, "/") || strings.Contains(line, "kubectl")
			if width >= 60 && !unbreakable && termtext.Width(line) > width {
				t.Errorf("wider than %d: %s", width, line)
			}
		}
	}
}

func TestTableKeepsEveryFindingAndRepeatsNoSentence(t *testing.T) {
	r := largeReport(1000)
	slices.Reverse(r.Findings)
	table := render(t, r, report.Wide, report.Options{})
	_, table, _ = strings.Cut(table, "\n"+r.Findings[len(r.Findings)-1].Check+" (") // The causes come first.
	severities := regexp.MustCompile(`(?m)^(error|warning|info)  `).FindAllString(table, -1)
	if len(severities) != 1000 || !slices.Equal(slices.Compact(severities), []string{"error  ", "warning  ", "info  "}) {
		t.Errorf("the findings are not all there, worst first: %d", len(severities))
	}
	if n := strings.Count(table, "Remove the dead reference."); n != 1 {
		t.Errorf("a group's remedy is spelled out %d times", n)
	}
}

func TestTableShowsChangesOnlyWithHistory(t *testing.T) {
	r := fixtureReport()
	r.Run.Previous = ""
	if found := regexp.MustCompile(`Changes|  new\n|  since `).FindString(render(t, r, report.Wide, report.Options{})); found != "" {
		t.Errorf("a first run says %q", found)
	}
}

func TestColorAddsOnlyColor(t *testing.T) {
	plain := render(t, fixtureReport(), report.Wide, report.Options{})
	colored := render(t, fixtureReport(), report.Wide, report.Options{Color: true})
	mustContain(t, colored, "\x1b[1;31merror\x1b[0m")
	if regexp.MustCompile("\x1b\\[[0-9;]+m").ReplaceAllString(colored, "") != plain {
		t.Error("the text differs with colour")
	}
}

func TestCommandsKeepTheirMeaningWhenMadeVisible(t *testing.T) {
	r := fixtureReport()
	r.Findings[0].Remedy.Command = "kubectl delete role 'a\x1bb'"
	for _, format := range []report.Format{report.Table, report.Wide, report.CSV} {
		mustContain(t, render(t, r, format, report.Options{}), `printf -- 'kubectl delete role \047a\033b\047'`)
	}
}
