// Package pagetest drives the project's pages in real Chromium. A test is skipped if
// there is none, or fails when LOOPCHECK_REQUIRE_ENGINES is 1.
package pagetest

import (
	"cmp"
	"context"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
)

// phoneWidth is the width of every Tab, as pages are likeliest to break there.
const phoneWidth = 375

// patience is how long Expect waits. Only a failing test, or a very busy machine, uses it up.
const patience = 30 * time.Second

// A Tab shows the files of one folder, served on loopback.
type Tab struct {
	t    testing.TB
	ctx  context.Context
	root string
}

// Open starts a browser until the end of the test.
func Open(t testing.TB, dir string) Tab {
	t.Helper()
	path, err := exec.LookPath(cmp.Or(os.Getenv("LOOPCHECK_CHROME"), "chromium-headless-shell"))
	if err != nil && os.Getenv("LOOPCHECK_REQUIRE_ENGINES") == "1" {
		t.Fatal(err)
	} else if err != nil {
		t.Skip(err)
	}
	server := httptest.NewServer(http.FileServer(http.Dir(dir)))
	t.Cleanup(server.Close)
	ctx, cancel := context.WithTimeout(context.Background(), 4*patience)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path),
		chromedp.Flag("no-proxy-server", true), chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	tab := Tab{t, ctx, server.URL + "/"}
	tab.Do(chromedp.EmulateViewport(phoneWidth, 740))
	return tab
}

// Do takes the actions in turn.
func (tab Tab) Do(actions ...chromedp.Action[chromedp.Void]) {
	tab.t.Helper()
	if err := chromedp.Do(tab.ctx, actions...); err != nil {
		tab.t.Fatal(err)
	}
}

// Visit loads a file of the folder afresh.
func (tab Tab) Visit(path string) {
	tab.t.Helper()
	tab.Do(chromedp.Navigate("about:blank"), chromedp.Navigate(tab.root+path))
}

// Click clicks with the mouse on the first match of each selector in turn.
func (tab Tab) Click(selectors ...string) {
	tab.t.Helper()
	for _, selector := range selectors {
		tab.Do(chromedp.Click(chromedp.CSS(selector)))
	}
}

// Follow clicks on a link, and waits for its page.
func (tab Tab) Follow(selector string) {
	tab.t.Helper()
	if _, err := chromedp.RunResponse(tab.ctx, chromedp.Click(chromedp.CSS(selector))); err != nil {
		tab.t.Fatal(err)
	}
}

// Press types the keys.
func (tab Tab) Press(keys string) {
	tab.t.Helper()
	tab.Do(chromedp.KeyEvent(keys))
}

// Eval returns the value of an expression as a string. It may use all(selector), which
// lists the matches, and text(selector), which joins their texts with bars.
func (tab Tab) Eval(expression string) string {
	tab.t.Helper()
	const helpers = `const all = s => [...document.querySelectorAll(s)], text = s => all(s).map(e => e.textContent).join('|');`
	value, err := chromedp.Run(tab.ctx, chromedp.Evaluate[string]("{"+helpers+"String(("+expression+"))}"))
	if err != nil {
		tab.t.Fatalf("%s: %v", expression, err)
	}
	return value
}

// Expect waits until an expression for Eval has the wanted value.
func (tab Tab) Expect(expression, want string) {
	tab.t.Helper()
	for start := time.Now(); ; time.Sleep(20 * time.Millisecond) {
		if got := tab.Eval(expression); got == want {
			return
		} else if time.Since(start) > patience {
			tab.t.Fatalf("%s: got %q, want %q", expression, got, want)
		}
	}
}

// ExpectText waits until the texts of the selector's matches, joined with bars, are as wanted.
func (tab Tab) ExpectText(selector, want string) {
	tab.t.Helper()
	tab.Expect("text(`"+selector+"`)", want)
}

// ExpectFit checks that the page does not scroll sideways.
func (tab Tab) ExpectFit() {
	tab.t.Helper()
	tab.Expect("document.documentElement.scrollWidth - document.documentElement.clientWidth", "0")
}
