package report_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"

	"auditor/internal/termtext"
	"auditor/report"
)

// The objects of fixtureReport, as the page lists them.
const (
	listedPod     = "shop/cart-7d9f-x2k4q"
	listedLock    = "capi-system/capi-leader-election"
	listedLease   = "shop/search-indexer"
	listedVolume  = "pv-archive"
	listedAllowed = "batch/nightly"
)

func TestPage(t *testing.T) {
	browser := startBrowser(t)
	for _, test := range []struct {
		name   string
		report *report.Report
		run    func(*testing.T, tab)
	}{
		{"summary without JavaScript", fixtureReport(), testPageWithoutScript},
		{"search and filters", fixtureReport(), testPageFilters},
		{"links", fixtureReport(), testPageLinks},
		{"keyboard", fixtureReport(), testPageKeyboard},
		{"themes", fixtureReport(), testPageThemes},
		{"hostile text", hostileReport(hostileText), testPageHostileText},
		{"phone", hostileReport(strings.Repeat("w", 253)), testPageOnAPhone},
		{"nothing found", &report.Report{}, func(t *testing.T, p tab) { mustContain(t, p.text("h1.clear"), "No findings") }},
		{"50,000 findings", largeReport(50_000), testPageAtScale},
	} {
		t.Run(test.name, func(t *testing.T) { test.run(t, openTab(t, browser, test.report)) })
	}
}

func testPageWithoutScript(t *testing.T, p tab) {
	p.call(proto.EmulationSetScriptExecutionDisabled{Value: true})
	p.MustReload()
	p.expect(`document.readyState + !!document.querySelector(".without-script")`, "completetrue")
	mustContain(t, p.text("header"), "4 findings need attention, and 2 gaps may hide more", "3 skipped as too young", "1 due later")
	mustContain(t, p.text("#gaps"), "secrets in vault", "forbidden", "accepted", "1 earlier finding")
	mustContain(t, p.text("#attention"), listedPod)
	mustContain(t, p.text("#changes"), "2 new", listedLease, "1 resolved", "shop/web-55c8")
	mustContain(t, p.text("#notices"), "matches nothing")
	p.expect(`[...document.querySelectorAll("#by-namespace :is(span, b)")].map(e => e.textContent)`, "shop,2,capi-system,1,(cluster-scoped),1")
	p.expect(`[...document.querySelectorAll("#by-check rect")].map(e => e.width.baseVal.valueInSpecifiedUnits)`, "100,50,50")
	p.expect(`["g", "rect.gap"].map(s => document.querySelectorAll("#trend " + s).length)`, "4,1")
}

func testPageFilters(t *testing.T, p tab) {
	everything := []string{listedPod, listedLock, listedLease, listedVolume, listedAllowed}
	p.expectListed(everything...)
	for _, test := range []struct {
		filter, choice string
		want           []string
	}{
		{"severity", "Info", []string{listedVolume}},
		{"check", "stale-leader-lock", []string{listedLock, listedLease, listedAllowed}},
		{"namespace", "shop", []string{listedPod, listedLease}},
		{"status", "Standing", []string{listedLock, listedVolume, listedAllowed}},
		{"status", "Resolved", []string{"shop/web-55c8"}},
		{"status", "Unverified", []string{"vault/old-token"}},
		{"allowed", "Hide", everything[:4]},
		{"allowed", "Only", []string{listedAllowed}},
	} {
		p.choose(test.filter, test.choice)
		p.expectListed(test.want...)
		p.click("#clear")
		p.expectListed(everything...)
	}
	p.search("EXPIRED shop")
	p.expectListed(listedLease)
	mustContain(t, p.text(".facts"), "due 2026-03-16 06:00 UTC: it must stay unchanged")
	p.search("storefront")
	p.expectListed(listedPod)
	p.choose("severity", "Info")
	p.expect(`document.querySelector("#findings .range").textContent`, "Nothing matches these filters.")
}

func testPageLinks(t *testing.T, p tab) {
	p.click("#by-check a")
	p.expectListed(listedLock, listedLease)
	p.click("#attention a")
	p.expectListed(listedPod)
	p.MustNavigateBack()
	p.expectListed(listedLock, listedLease)
	mustContain(t, p.text("#prune"), "planned", "due 2026-03-16 06:00 UTC", "it is allowed")
	p.click("#prune a")
	p.expectListed(listedLock)

	p.search("200Gi")
	p.expectListed(listedVolume)
	p.MustEval(`() => { window.stale = true }`)
	p.MustReload()
	p.expect(`window.stale`, "undefined")
	p.expectListed(listedVolume)

	p.MustNavigate(p.url + "#findings?namespace=deleted-since")
	p.expectListed()
}

func testPageKeyboard(t *testing.T, p tab) {
	p.call(proto.BrowserGrantPermissions{Permissions: []proto.BrowserPermissionType{
		proto.BrowserPermissionTypeClipboardReadWrite, proto.BrowserPermissionTypeClipboardSanitizedWrite,
	}})
	p.KeyActions().Type(input.Tab).MustDo()
	p.expect(`document.activeElement.textContent`, "Skip to the findings")
	p.KeyActions().Type(input.Slash, 's', 'h', 'o', 'p', input.Slash).MustDo()
	p.expectListed(listedPod, listedLease)
	p.KeyActions().Type(input.ArrowDown, input.ArrowDown, input.ArrowUp, input.Enter).MustDo()

	finding := fixtureReport().Findings[0]
	mustContain(t, p.text("details[open] .facts"), finding.Evidence[0], finding.Collector, finding.Remedy.Summary, "Service shop/storefront")
	p.expect(`[".chain > .owners > li > .node", ".owners .owners .node.gone"].map(s => document.querySelectorAll(s).length)`, "2,1")

	p.KeyActions().Type(input.Tab, input.Enter).MustDo()
	p.expect(`document.activeElement.textContent`, "Copied")
	if copied := p.MustEval(`() => navigator.clipboard.readText()`).Str(); copied != finding.Remedy.Command {
		t.Errorf("copied %q", copied)
	}
}

func testPageThemes(_ *testing.T, p tab) {
	const isDark = `getComputedStyle(document.documentElement).backgroundColor.match(/\d+/)[0] < 128`
	p.prefer("light")
	p.expect(isDark, "false")
	p.prefer("dark")
	p.expect(isDark, "true")
	p.expect(`document.getElementById("theme").textContent`, "Light theme")
	p.click("#theme")
	p.expect(isDark, "false")
}

func testPageHostileText(t *testing.T, p tab) {
	visible := termtext.Clean(hostileText)
	p.click("#by-namespace a")
	for _, selector := range []string{
		"header", "#gaps", "#attention", "#changes", "#notices", "#prune", "summary .message", ".chain", "footer",
	} {
		mustContain(t, p.text(selector), visible)
	}
	p.expect(`document.querySelector(".command pre").textContent`, termtext.Command(hostileText))
	p.expect(`["img, [onerror]", "script"].map(s => document.querySelectorAll(s).length)`, "0,2")
}

func testPageOnAPhone(_ *testing.T, p tab) {
	p.MustSetViewport(320, 640, 1, false)
	p.click("#findings summary")
	p.MustElement(".facts")
	p.expect(`document.documentElement.scrollWidth <= innerWidth`, "true")
}

func testPageAtScale(_ *testing.T, p tab) {
	const shown = `document.querySelector("#findings .range").textContent`
	p.expect(shown, "Showing 1–50 of 50,000")
	p.expect(`document.querySelectorAll("*").length < 2000`, "true")
	p.click("#findings .next")
	p.expect(shown, "Showing 51–100 of 50,000")
	p.expect(`document.activeElement.tagName`, "SUMMARY")
	p.choose("namespace", "team-199")
	p.expect(shown, "Showing 1–50 of 250")
	p.search("object-49999")
	p.expectListed("team-199/object-49999")
}

func TestPageWorksFromAFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "report.html")
	if err := os.WriteFile(path, []byte(render(t, fixtureReport(), report.HTML, report.Options{})), 0o600); err != nil {
		t.Fatal(err)
	}
	p := tab{Page: startBrowser(t).MustPage("file://" + path).MustWaitLoad(), t: t}
	p.search("200Gi")
	p.expectListed(listedVolume)
}

func TestPageLetsNoCheckCrowdOutAnother(t *testing.T) {
	r := largeReport(100)
	r.Findings = append(r.Findings, fixtureFinding("stuck-deletion", report.Error, report.New, fixtureObject("Pod", "z", "rare"), ""))
	_, attention, _ := strings.Cut(render(t, r, report.HTML, report.Options{}), `id="attention"`)
	attention, _, _ = strings.Cut(attention, "</section>")
	mustContain(t, attention, "z/rare", "All 101 open findings")
}

func TestPageForbidsEverythingButItself(t *testing.T) {
	html := render(t, fixtureReport(), report.HTML, report.Options{})
	mustContain(t, html, "default-src &#39;none&#39;", "script-src &#39;sha256-", "style-src &#39;sha256-")
	for _, forbidden := range []string{"unsafe-", "http://", "https://", "ZgotmplZ"} {
		if strings.Contains(html, forbidden) {
			t.Errorf("the page contains %q", forbidden)
		}
	}
}
