package reports

import (
	"strconv"
	"testing"

	"github.com/loopcheck/loopcheck/oracle/explain/pagetest"
	"github.com/loopcheck/loopcheck/reports/text"
)

// browse writes a report, and opens its dashboard in Chromium.
func browse(t *testing.T, r Report) pagetest.Tab {
	t.Helper()
	dir := t.TempDir()
	if err := r.Write(dir); err != nil {
		t.Fatal(err)
	}
	tab := pagetest.Open(t, dir)
	tab.Visit("")
	tab.ExpectFit()
	return tab
}

func TestDashboardKeepsTextAsText(t *testing.T) {
	tab, plain := browse(t, oddReport()), text.Plain(odd)
	tab.Expect(`all('img, script, [href^=javascript]').length`, "0")
	tab.ExpectText(".parting td", "1|<img src=x>|"+plain)
	tab.ExpectText(".command", plain)
	tab.ExpectText("#matrix tr:first-child th", "Feature|"+plain+"|plain")
	tab.Follow(".button")
	tab.Expect(`[all('.stepper').length, all('img').length]`, "1,0")
}

func TestDashboard(t *testing.T) {
	results, past := nightly(t, 2, 100)
	tab := browse(t, reportOn(t, results, past))
	tab.ExpectText("h1", "1 new, 1 fixed, 4 still open (seed 100).")
	tab.ExpectText("#leads .tag", "new|fixed|version|still open|still open|still open|still open")
	tab.Expect(`all('#matrix .failing').map(cell => cell.innerText.trim())`, "4 findings,1 finding")
	tab.ExpectText("#deviations dt", "no-clamp")
	tab.Expect(`all('#coverage progress').length`, "4")
	tab.Expect(`all('figure.speed rect').length`, strconv.Itoa(2*chartNights))
	tab.Expect(`all('figure.speed path').length`, "1")
	tab.Expect(`all('details').map(d => d.open)`, "true,false,false,false,false")
	tab.Expect(`all('[href^="#"]').filter(a => !document.querySelector(a.hash)).length`, "0")
	tab.Click("#leads li:last-child a")
	tab.Expect(`all('details:last-child[open]').length`, "1")
	tab.Follow(".button")
	tab.ExpectText("h1", "job-order/fault-0 on second")
	tab.Expect(`all('.stepper').length`, "1")
}
