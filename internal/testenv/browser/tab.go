package browser

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/proto"

	"auditor/internal/testenv/testtools"
)

// Tab is an open page. Any error, policy violation, dialog or request for anything but a page fails its test.
type Tab struct {
	*rod.Page
	URL string
	t   *testing.T
}

// Show opens a page that is given as text.
func Show(t *testing.T, browser *rod.Browser, html string) Tab {
	t.Helper()
	return Open(t, browser, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, html) }), "/")
}

// Open serves a site on loopback, and opens one of its pages.
func Open(t *testing.T, browser *rod.Browser, site http.Handler, path string) Tab {
	t.Helper()
	server := httptest.NewServer(site)
	t.Cleanup(server.Close)
	page := browser.WithPanic(func(err any) { t.Fatal(err) }).MustPage()

	watched, stop := page.WithCancel()
	var watching sync.WaitGroup
	watching.Go(watched.EachEvent(
		func(e *proto.RuntimeExceptionThrown) { t.Errorf("exception: %+v", e.ExceptionDetails.Exception) },
		func(e *proto.LogEntryAdded) { t.Errorf("console: %s", e.Entry.Text) },
		func(e *proto.PageJavascriptDialogOpening) { t.Errorf("dialog: %s", e.Message) },
		func(e *proto.NetworkRequestWillBeSent) {
			isPage := e.Type == proto.NetworkResourceTypeDocument && strings.HasPrefix(e.Request.URL, server.URL+"/")
			if !isPage && e.Request.URL != "data:," {
				t.Errorf("request for %s", e.Request.URL)
			}
		},
	))
	t.Cleanup(func() {
		stop()
		watching.Wait()
		_ = page.Close()
	})
	opened := Tab{page.Timeout(testtools.Patience), server.URL + path, t}
	opened.MustSetViewport(1280, 900, 1, false).MustNavigate(opened.URL).MustWaitLoad()
	return opened
}

// Expect waits until a JavaScript expression has the wanted value, as a string.
func (p Tab) Expect(expression, want string) {
	p.t.Helper()
	if err := p.Timeout(testtools.Patience / 2).Wait(rod.Eval(`want => String(`+expression+`) === want`, want)); err != nil {
		p.t.Fatalf("%s is %q, want %q", expression, p.MustEval(`() => String(`+expression+`)`).Str(), want)
	}
}

// ExpectTexts waits until the elements that a selector finds have exactly these texts.
func (p Tab) ExpectTexts(selector string, texts ...string) {
	p.t.Helper()
	p.Expect("[...document.querySelectorAll(`"+selector+"`)].map(e => e.textContent)", strings.Join(texts, ","))
}

// ExpectListed waits until the list of findings shows exactly these objects.
func (p Tab) ExpectListed(paths ...string) {
	p.t.Helper()
	p.ExpectTexts("#findings > .items summary strong", paths...)
}

// Shows checks that the first element that a selector finds is displayed, with each of the texts in it.
func (p Tab) Shows(selector string, texts ...string) {
	p.t.Helper()
	element := p.MustElement(selector)
	shown := element.MustText()
	for _, text := range texts {
		if !strings.Contains(shown, text) || !element.MustVisible() {
			p.t.Errorf("%s does not show %q. It holds:\n%.3000s", selector, text, shown)
		}
	}
}

// Click presses the first element that a selector finds.
func (p Tab) Click(selector string) { p.MustElement(selector).MustClick() }

// Choose picks the option of a filter that has this very label.
func (p Tab) Choose(filter, label string) {
	p.t.Helper()
	if err := p.MustElement("select[name="+filter+"]").Select([]string{"^" + label + "$"}, true, rod.SelectorTypeRegex); err != nil {
		p.t.Fatal(err)
	}
}

// Search replaces the words in the search field.
func (p Tab) Search(words string) {
	p.MustElement("input[name=q]").MustSelectAllText().MustInput(words)
}

// Send makes a request of the browser.
func (p Tab) Send(request interface{ Call(proto.Client) error }) {
	p.t.Helper()
	if err := request.Call(p.Page); err != nil {
		p.t.Fatal(err)
	}
}

// Prefer sets the system's theme, "light" or "dark".
func (p Tab) Prefer(scheme string) {
	p.Send(proto.EmulationSetEmulatedMedia{Features: []*proto.EmulationMediaFeature{{Name: "prefers-color-scheme", Value: scheme}}})
}

// FitsEveryScreen checks that the page needs no sideways scrolling, wide or narrow.
// It leaves a picture of each width, light and dark, in the folder $SCREENSHOTS if that is set.
func (p Tab) FitsEveryScreen(name string) {
	p.t.Helper()
	for size, width := range map[string]int{"wide": 1280, "narrow": 360} {
		p.MustSetViewport(width, 900, 1, false)
		p.Expect(`document.documentElement.scrollWidth <= innerWidth`, "true")
		if folder := os.Getenv("SCREENSHOTS"); folder != "" {
			for _, scheme := range []string{"light", "dark"} {
				p.Prefer(scheme)
				p.MustScreenshotFullPage(filepath.Join(folder, name+"-"+size+"-"+scheme+".png"))
			}
		}
	}
}
