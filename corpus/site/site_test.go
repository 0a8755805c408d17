package site

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/loopcheck/loopcheck/corpus"
	"github.com/loopcheck/loopcheck/oracle/explain/pagetest"
	"github.com/loopcheck/loopcheck/program"
)

const markup = `</script><img src=x onerror=document.title=1><b>&amp;`

func open(t *testing.T, puzzles []corpus.Puzzle) (tab pagetest.Tab, dir string) {
	t.Helper()
	dir = t.TempDir()
	if err := Write(dir, puzzles); err != nil {
		t.Fatal(err)
	}
	return pagetest.Open(t, dir), dir
}

func choose(tab pagetest.Tab, menu, option string) {
	tab.Eval(fmt.Sprintf(`Object.assign(all('%s')[0], { value: '%s' }).dispatchEvent(new Event('change'))`, menu, option))
}

// answer takes back the lines of the last answer, taps the new ones, and checks them.
func answer(tab pagetest.Tab, lines ...string) {
	for tab.Eval(`all('.answer button').length`) != "0" {
		tab.Click(".answer button")
	}
	for _, line := range lines {
		place := tab.Eval(fmt.Sprintf(`all('.choices button').findIndex(b => b.textContent === %q) + 1`, line))
		tab.Click(".choices button:nth-child(" + place + ")")
	}
	tab.Click("#check")
}

func TestPuzzles(t *testing.T) {
	puzzles, err := corpus.All()
	if err != nil {
		t.Fatal(err)
	}
	tab, _ := open(t, puzzles)
	tab.Visit("index.html")
	tab.ExpectText("#count", fmt.Sprintf("%d shown, 0 solved", len(puzzles)))
	tab.ExpectFit()

	tab.Click("#groups a")
	tab.ExpectText("#puzzle h1", puzzles[0].Title)
	answer(tab, "timer", "start", "end")
	tab.ExpectText("#verdict", "That is the tempting answer, but no.")
	answer(tab, "start", "timer")
	tab.ExpectText("#verdict", "Line 2 is not right.")
	answer(tab, "start")
	tab.ExpectText("#verdict", "More is printed than that.")
	tab.ExpectText("#solution", "")
	answer(tab, "start", "end", "timer")
	tab.ExpectText("#verdict", "Right.")
	tab.ExpectText(".explanation", puzzles[0].Explanation)
	tab.Expect(`all('#solution a')[0].href`, puzzles[0].Link)
	tab.Click(".forward", ".forward")
	tab.ExpectText(".output li", "start")
	tab.ExpectFit()

	tab.Click(".facts a")
	tab.ExpectText("#puzzle h1", puzzles[1].Title)
	tab.Click("#reveal")
	tab.Press(kb.End)
	tab.ExpectText(".output li", strings.Join(puzzles[1].Legal[0], "|"))

	tab.Visit("index.html#frame-or-timer")
	answer(tab, "frame A", "frame B", "timer")
	tab.ExpectText("#verdict", "Right. That is one of 2 legal orders.")

	tab.Visit("index.html")
	tab.ExpectText("#count", fmt.Sprintf("%d shown, 2 solved", len(puzzles)))
	choose(tab, "#topic", "frames")
	choose(tab, "#difficulty", "hard")
	var titles []string
	for _, p := range puzzles {
		if slices.Contains(p.Topics, "frames") && p.Difficulty == "hard" {
			titles = append(titles, p.Title)
		}
	}
	tab.ExpectText("#groups span", strings.Join(titles, "|"))
}

func TestPuzzleKeepsTextAsText(t *testing.T) {
	p := corpus.Puzzle{Name: "a <b>", Title: markup, Topics: corpus.Topics[:1], Hosts: []program.Host{program.Web}, Explanation: markup,
		Source: "console.log('" + markup + "');", Legal: [][]string{{markup}}, Tempting: []string{}}
	tab, _ := open(t, []corpus.Puzzle{p})
	tab.Visit("index.html")
	tab.ExpectText("#groups span", markup)
	tab.Click("#groups a")
	tab.ExpectText(".choices button", markup)
	answer(tab, markup)
	tab.Press(kb.End)
	tab.ExpectText("#puzzle h1, .answer button, .explanation, .outputs li, .output li", strings.Repeat("|"+markup, 5)[1:])
	tab.Expect(`all('img, b').length`, "0")
}

func TestPlayground(t *testing.T) {
	tab, dir := open(t, nil)
	paste := func(source string) {
		tab.Do(chromedp.Focus(chromedp.CSS("#source")))
		tab.Eval(fmt.Sprintf(`all('#source')[0].select(), document.execCommand('insertText', false, %q)`, source))
		tab.Click("#explain")
	}
	expectOutput := func(want string) {
		t.Helper()
		tab.Expect(`all('.stepper').length`, "1")
		tab.Press(kb.End)
		tab.ExpectText(".output li", want)
	}
	expectStatus := func(words string) {
		t.Helper()
		tab.Expect(fmt.Sprintf(`text('#status').includes(%q) || text('#status')`, words), "true")
	}
	tab.Visit("playground.html")
	tab.Click("#explain")
	expectStatus("may have been written without it")

	if testing.Short() {
		t.Skip("the first build for WebAssembly is slow")
	}
	if err := BuildOracle(t.Context(), dir); err != nil {
		t.Fatal(err)
	}
	tab.Click("#explain")
	expectOutput("end|promise|timer")
	tab.ExpectFit()

	paste("(async () => { await 0; console.log('" + markup + "'); })();\nprocess.nextTick(() => console.log('tick'));")
	expectOutput("tick|" + markup)
	tab.Expect(`all('img, b').length`, "0")

	paste("console.log('first');\nnew Proxy({}, {});")
	tab.ExpectText("#status", "program:2:5: Proxy is not modelled")
	tab.ExpectText("#run", "")
	paste("console.log(")
	expectStatus("program:1:")

	const race = "setTimeout(() => console.log('one'), 1);\nsetTimeout(() => console.log('zero'), 0);"
	paste(race)
	expectOutput("zero|one")
	expectStatus("More than one order")
	choose(tab, "#host", "node")
	paste(race)
	expectOutput("one|zero")

	paste("setInterval(() => console.log('beat\\n'.repeat(1000)), 5);")
	expectStatus("in an interval that has not been cleared")
	tab.Expect(`all('.stepper').length`, "1")

	// A second click stops the worker, and the next program gets a new one.
	tab.Eval(`all('#explain')[0].click(), all('#explain')[0].click()`)
	tab.ExpectText("#status", "Stopped.")
	paste("console.log('again');")
	expectOutput("again")
}
