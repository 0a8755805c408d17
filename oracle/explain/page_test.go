package explain

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/loopcheck/loopcheck/oracle/explain/pagetest"
)

func show(t testing.TB, in Input) pagetest.Tab {
	t.Helper()
	var page bytes.Buffer
	if err := Page(&page, in); err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "page.html"), page.Bytes(), 0o666); err != nil {
		t.Fatal(err)
	}
	tab := pagetest.Open(t, dir)
	tab.Visit("page.html")
	return tab
}

func TestPageSteps(t *testing.T) {
	tab := show(t, Input{Title: "classic", Source: classic})
	tab.ExpectText(".counter", "Step 1 of 10 · 0 ms")
	tab.ExpectText(".listing .string", "'timer'|'job'|'end'")
	tab.ExpectText(".columns h2", "Call stack|Microtasks|Tasks|Waiting in the host")
	tab.Expect(`performance.getEntriesByType('resource').length`, "0")
	tab.ExpectFit()

	tab.Click(".forward", ".forward", ".forward", ".back")
	tab.ExpectText(".why", "The promise has settled already, so its handler joins the microtask queue now.")
	tab.ExpectText(".current", "Promise.resolve().then(() => console.log('job'));")
	tab.Expect(`all('.columns ul').map(list => list.firstChild?.firstChild.data)`, "the script,callback on line 2,,callback on line 1")
	tab.ExpectText(".output li", "")

	tab.Press(kb.ArrowRight)
	tab.ExpectText(".output .fresh", "end")
	tab.Press(kb.End + kb.ArrowRight)
	tab.ExpectText(".counter", "Step 10 of 10 · 10 ms")
	tab.ExpectText(".output li", "end|job|timer")
	tab.Press(kb.Home + kb.ArrowLeft)
	tab.ExpectText(".counter", "Step 1 of 10 · 0 ms")

	tab.Click("input[type=range]") // in the middle
	tab.Expect(`/^Step [56] /.test(text('.counter'))`, "true")

	// Playing goes on by itself, and stops at the end.
	tab.Press(kb.End + kb.ArrowLeft + kb.ArrowLeft + " ")
	tab.ExpectText(".counter", "Step 10 of 10 · 10 ms")
	tab.ExpectText(".play", "Play")
	tab.Click(".play")
	tab.ExpectText(".play", "Pause")
	tab.Click(".play")
	tab.ExpectText(".play", "Play")

	for scheme, dark := range map[string]bool{"light": false, "dark": true} {
		tab.Do(chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
			features := []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}
			_, err := chromedp.Call(ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: features})
			return err
		}))
		tab.Expect(`getComputedStyle(document.body).backgroundColor.match(/\d+/)[0] < 128`, fmt.Sprint(dark))
	}
}

func TestPageMarksTheFault(t *testing.T) {
	tab := show(t, Input{Source: classic, Observed: []string{"end", "timer", "job"}})
	tab.ExpectText(".parting", "")
	tab.Click(".fault")
	tab.Expect(`text('.parting').includes('"timer" came before "job"')`, "true")
	tab.ExpectText(".output li", "end|job")
	tab.ExpectText(".observed .wrong", "timer")
	tab.ExpectFit()
}

func TestPageKeepsTextAsText(t *testing.T) {
	const markup = `</script></title><!--<img src=x onerror=document.title=1><b>&amp;%s`
	source := fmt.Sprintf("setTimeout({ '%s'() { console.log('%[1]s'); } }['%[1]s']);", markup)
	tab := show(t, Input{Title: markup, Source: source, Observed: []string{"<b>engine</b>"}})
	tab.Click(".fault")
	tab.Expect("document.title", markup+" · loopcheck")
	tab.ExpectText("h1", markup)
	tab.ExpectText(".listing li", source)
	tab.ExpectText(".columns .fresh", markup)
	tab.ExpectText(".output li", markup)
	tab.ExpectText(".observed li", "<b>engine</b>")
	tab.Expect(`all('img, b').length`, "0")
	tab.ExpectFit()
}

// What keeps a long run's page responsive is that it draws one step, and only the recent output.
func TestLongPageStaysSmall(t *testing.T) {
	tab := show(t, Input{Source: chain(2500)})
	tab.Press(kb.End)
	tab.ExpectText(".output li:last-child", "2499")
	tab.Expect(`all('input')[0].value > 10000 && all('*').length < 300`, "true")
}

// Each operation is a key press with its layout, and the round trips to the browser.
func BenchmarkStepInLongPage(b *testing.B) {
	tab := show(b, Input{Source: chain(2500)})
	tab.Press(kb.End)
	for b.Loop() {
		tab.Press(kb.ArrowLeft)
		tab.Eval("document.body.offsetHeight")
	}
}
