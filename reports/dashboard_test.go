package reports

import (
	"cmp"
	"context"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strconv"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/loopcheck/loopcheck/reports/text"
)

// browse writes a report, and opens its dashboard in Chromium at the width of a phone.
func browse(t *testing.T, r Report) context.Context {
	t.Helper()
	path, err := exec.LookPath(cmp.Or(os.Getenv("LOOPCHECK_CHROME"), "chromium-headless-shell"))
	if err != nil && os.Getenv("LOOPCHECK_REQUIRE_ENGINES") == "1" {
		t.Fatal(err)
	} else if err != nil {
		t.Skip(err)
	}
	dir := t.TempDir()
	if err := r.Write(dir); err != nil {
		t.Fatal(err)
	}
	site := httptest.NewServer(http.FileServer(http.Dir(dir)))
	t.Cleanup(site.Close)
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.Flag("no-proxy-server", true))...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	if err := chromedp.Do(ctx, chromedp.EmulateViewport(375, 700), chromedp.Navigate(site.URL)); err != nil {
		t.Fatal(err)
	}
	return ctx
}

func expect(ctx context.Context, t *testing.T, wants map[string]string) {
	t.Helper()
	const helpers = `const all = s => [...document.querySelectorAll(s)], text = s => all(s).map(e => e.innerText.trim()).join('|');`
	for expression, want := range wants {
		if got, err := chromedp.Run(ctx, chromedp.Evaluate[string]("{"+helpers+"String("+expression+")}")); err != nil || got != want {
			t.Errorf("%s: got %q and %v, want %q", expression, got, err, want)
		}
	}
}

func TestDashboardKeepsTextAsText(t *testing.T) {
	ctx, plain := browse(t, oddReport()), text.Plain(odd)
	expect(ctx, t, map[string]string{
		`all('img, script, [href^=javascript]').length`: "0",
		`text('.parting td')`:                           "1|<img src=x>|" + plain,
		`text('.command')`:                              plain,
		`text('#matrix tr:first-child th')`:             "Feature|" + plain + "|plain",
		`document.documentElement.scrollWidth`:          "375",
	})
	if _, err := chromedp.RunResponse(ctx, chromedp.Click(chromedp.CSS(".button"))); err != nil {
		t.Fatal(err)
	}
	expect(ctx, t, map[string]string{`all('.stepper').length`: "1", `all('img').length`: "0"})
}

func TestDashboard(t *testing.T) {
	results, past := nightly(t, 2, 100)
	ctx := browse(t, reportOn(t, results, past))
	expect(ctx, t, map[string]string{
		`text('h1')`:                           "1 new, 1 fixed, 4 still open (seed 100).",
		`text('#leads .tag')`:                  "new|fixed|version|still open|still open|still open|still open",
		`text('#matrix .failing')`:             "4 findings|1 finding",
		`text('#deviations dt')`:               "no-clamp",
		`all('#coverage progress').length`:     "4",
		`all('figure.speed rect').length`:      strconv.Itoa(2 * chartNights),
		`all('figure.speed path').length`:      "1",
		`all('details').map(d => d.open)`:      "true,false,false,false,false",
		`document.documentElement.scrollWidth`: "375",
		`all('[href^="#"]').filter(a => !document.querySelector(a.hash)).length`: "0",
	})
	if err := chromedp.Do(ctx, chromedp.Click(chromedp.CSS("#leads li:last-child a")), chromedp.WaitVisible(chromedp.CSS("details:last-child[open]"))); err != nil {
		t.Fatal(err)
	}
	if _, err := chromedp.RunResponse(ctx, chromedp.Click(chromedp.CSS(".button"))); err != nil {
		t.Fatal(err)
	}
	expect(ctx, t, map[string]string{`text('h1')`: "job-order/fault-0 on second", `all('.stepper').length`: "1"})
}
