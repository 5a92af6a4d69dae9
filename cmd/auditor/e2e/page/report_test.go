package page_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"

	"auditor/internal/testenv/browser"
)

const (
	rows  = "#findings > .items"
	shown = "#findings .range"
)

var ofShop = []string{"shop/edge", "shop/search", "shop/old-search"}

func testCauses(_ *testing.T, p browser.Tab) {
	p.Shows("main > .alarm:first-child", "garbage collector has stalled", "60 objects")
	p.Expect(`[".alarm", "#causes summary"].map(s => document.querySelector(s).getBoundingClientRect().bottom < innerHeight)`, "true,true")
	p.Shows("#causes", "warden", "60 findings", "team money", "holds 1 load balancer, about 18.00 a month")
	p.Click("#causes summary")
	p.Shows("#causes .steps", "kubectl ")
	p.FitsEveryScreen("report")

	p.Choose("team", "money")
	p.ExpectTexts("#causes .range", "Showing 2")
	p.ExpectTexts(shown, "Showing 1–50 of 61")
	p.Click("#causes summary")
	p.Click("#causes .steps a")
	p.ExpectTexts(shown, "Showing 1–50 of 60")
	p.Shows("#context .steps", "kube-controller-manager")
}

func testFilters(_ *testing.T, p browser.Tab) {
	p.Choose("team", "shop")
	p.ExpectListed(ofShop...)
	p.Choose("severity", "Warning and above")
	p.ExpectListed("shop/edge")
	p.Click(".tiles .info")
	p.ExpectListed("shop/search", "shop/old-search")
	p.Click("#by-check a[href*=stale-leader-lock]")
	p.ExpectListed("shop/search")
	p.ExpectTexts(".chip", "Team: shop", "Severity: Info", "Check: stale-leader-lock", "Set aside: Hide")
	p.Click(".chip")
	p.ExpectListed("billing/invoicer", "shop/search")
	p.Click("#clear")
	p.Choose("severity", "Warning and above")
	p.ExpectTexts(shown, "Showing 1–50 of 62")
	p.Shows(rows+" > li", "error", "warden")
}

func testAddress(_ *testing.T, p browser.Tab) {
	p.Choose("namespace", "billing")
	p.Click("#findings .next")
	p.Expect(`location.hash`, "#findings?namespace=billing&page=2")
	p.Expect(`[...document.links].find(a => a.textContent === "Search the findings").hash`, "#findings?namespace=billing&page=2")
	p.Click(".tiles .gap")
	p.Expect(`location.hash`, "#gaps?namespace=billing&page=2")
	p.MustEval(`() => { window.stale = true }`)
	p.MustReload()
	p.Expect(`window.stale`, "undefined")
	p.ExpectTexts(shown, "Showing 51–61 of 61")

	p.KeyActions().Type(input.Slash, 'i', 'n', 'v', 'o', 'i').MustDo()
	p.ExpectListed("billing/invoicer")
	for _, back := range []struct{ hash, shown string }{
		{"#gaps?namespace=billing&page=2", "Showing 51–61 of 61"},
		{"#findings?namespace=billing&page=2", "Showing 51–61 of 61"},
		{"#findings?namespace=billing", "Showing 1–50 of 61"},
		{"", "Showing 1–50 of 68"},
	} {
		p.MustNavigateBack()
		p.Expect(`location.hash`, back.hash)
		p.ExpectTexts(shown, back.shown)
	}
	p.Click("#causes .next")
	p.Expect(`location.hash`, "#causes?causePage=2")
}

func testLinks(_ *testing.T, p browser.Tab) {
	for _, link := range []struct {
		query string
		want  []string
	}{
		{"team=nobody%2Cshop", ofShop},
		{"minSeverity=warning&namespaces=batch%2Cshop", []string{"shop/edge"}},
		{"namespace=%28cluster-scoped%29&severity=error", []string{"warden"}},
		{"allowed=only&check=stale-leader-lock", []string{"batch/nightly"}},
		{"q=sealer&status=any&page=99", []string{"vault/sealer"}},
		{"allowed=no&status=new&page=x", []string{"shop/search"}},
	} {
		p.MustNavigate(p.URL + "#findings?" + link.query)
		p.ExpectListed(link.want...)
	}
}

func testContext(_ *testing.T, p browser.Tab) {
	p.MustNavigate(p.URL + "#findings?namespace=vault")
	p.ExpectTexts(shown, "Nothing matches these filters, but 1 gap may hide findings, and 1 earlier finding could not be verified.")
	p.Shows("#context", "Cluster prod", " UTC", "leases.coordination.k8s.io in vault", "forbidden", "vault/sealer")
	p.Expect(`document.getElementById("context").getBoundingClientRect().bottom < innerHeight`, "true")

	p.Choose("namespace", "shop")
	p.ExpectListed(ofShop...)
	p.ExpectTexts("#unknowns", "")
	p.Shows("#context", "Cluster prod", "3 causes")

	p.MustNavigate(p.URL + "#findings?team=shop&minSeverity=warning")
	p.ExpectListed("shop/edge")
	p.Shows("#unknowns", "in vault")
	p.FitsEveryScreen("filtered")
}

func testNoDeletion(_ *testing.T, p browser.Tab) {
	const offersDeletion = `/delete lease/i.test(document.getElementById("findings").textContent)`
	p.Click(".tiles a[href*='allowed=only']")
	p.ExpectListed("batch/nightly")
	p.Shows(rows+" summary", "Allowed: Runs monthly")
	p.Expect(offersDeletion, "false")
	for _, test := range []struct{ query, object, offers string }{
		{"status=resolved", "shop/mended", "false"}, {"status=unverified", "vault/sealer", "false"}, {"q=invoicer", "billing/invoicer", "true"},
	} {
		p.MustNavigate(p.URL + "#findings?" + test.query)
		p.ExpectListed(test.object)
		p.Shows(".facts", "Evidence")
		p.Expect(offersDeletion, test.offers)
	}
}

func (s *site) testAllowRules(t *testing.T, p browser.Tab) {
	p.Send(proto.BrowserGrantPermissions{Permissions: []proto.BrowserPermissionType{
		proto.BrowserPermissionTypeClipboardReadWrite, proto.BrowserPermissionTypeClipboardSanitizedWrite,
	}})
	config, objects := "allow:", []string{`batch/odd: "[!a]*`, "shop/edge", "warden"}
	for _, object := range objects {
		p.Search(object)
		p.ExpectListed(object)
		p.Click(".allow-rule button")
		p.ExpectTexts(".allow-rule button", "Copied")
		config += strings.TrimPrefix(p.MustEval(`() => navigator.clipboard.readText()`).Str(), "allow:")
	}
	var allowed []string
	for _, f := range s.run(t, config, "--dry-run").Exits(t, 0).Report(t).Findings {
		if f.Allowed != nil {
			allowed = append(allowed, f.Object.Path())
		}
	}
	if slices.Sort(allowed); !slices.Equal(allowed, objects) {
		t.Errorf("%q are allowed by:\n%s", allowed, config)
	}
}

func testSearch(_ *testing.T, p browser.Tab) {
	p.Search("SEARCH")
	p.ExpectListed("shop/search", "shop/old-search", "shop/edge")
	p.ExpectTexts("mark", "search", "search")
	p.Search("[!a]*")
	p.ExpectTexts("mark", "[!a]*")
}

func testPrintout(t *testing.T, p browser.Tab) {
	p.MustNavigate(p.URL + "#findings?namespace=billing&minSeverity=warning&page=2")
	p.ExpectTexts(shown, "Showing 51–60 of 60")
	// What is visible is noted while the browser really prints, after the page has got itself ready.
	p.Send(proto.EmulationSetEmulatedMedia{Media: "print"})
	p.MustEval(`() => addEventListener("beforeprint", () => { window.paper = document.body.innerText })`)
	p.MustPDF()
	paper := p.MustEval(`() => window.paper`).Str()
	for text, want := range map[string]int{
		"ConfigMap billing/stray-": strays, "configmap/stray-": strays, "Namespace: billing": 1, "Severity: Warning and above": 1,
		"leases.coordination.k8s.io in vault": 1, "shop/edge": 0,
	} {
		if got := strings.Count(paper, text); got != want {
			t.Errorf("%q is printed %d times, want %d, in:\n%.3000s", text, got, want, paper)
		}
	}
	p.ExpectTexts(".printout > li")
}

func testExplained(_ *testing.T, p browser.Tab) {
	for _, chart := range []string{"#by-team", "#by-check", "#by-namespace", "#trend"} {
		p.Shows(chart+" .legend", "Errors", "Warnings", "Info")
	}
	p.Shows("#trend", "last 3 runs", "Had gaps")
	p.Search("stray-07")
	p.Shows(".facts", "The collector is Kubernetes' garbage collector")
}
