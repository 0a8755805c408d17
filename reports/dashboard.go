package reports

import (
	_ "embed" // for the dashboard's parts
	"fmt"
	"html/template"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/loopcheck/loopcheck/oracle"
	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/reports/result"
	"github.com/loopcheck/loopcheck/reports/text"
)

var (
	//go:embed dashboard.html
	dashboardPage string
	//go:embed dashboard.css
	dashboardStyle string
)

func (r Report) dashboard(w io.Writer, explained map[string]string) error {
	page, err := template.New("dashboard").Funcs(template.FuncMap{
		"plain": text.Plain, "listing": listing, "frequency": text.Frequency, "number": number, "plural": plural,
		"anchor": anchor, "standing": standingOf, "status": statusWords, "speed": perSecond, "caveats": caveats,
		"outputs": outputs, "describe": oracle.Describe, "coverage": coverageOf,
	}).Parse(dashboardPage)
	if err != nil {
		return err
	}
	mood := good
	if r.Failed() {
		mood = bad
	} else if len(r.Gaps) > 0 {
		mood = warn
	}
	met := map[program.Deviations]int{}
	for _, e := range r.Engines {
		maps.Copy(met, e.Deviations)
	}
	return page.Execute(w, struct {
		Report
		Style      template.CSS
		Headline   string
		Tone       tone
		Leads      []lead
		Entries    []entry
		Explained  map[string]string
		Features   []program.Features
		Deviations []program.Deviations
		Trends     []trend
	}{r, template.CSS(dashboardStyle), r.headline(), mood, r.leads(), r.entries(), explained,
		slices.Collect(features(r.Engines...).Each()), slices.Sorted(maps.Keys(met)), r.trends()})
}

// listing is text.Plain for several lines.
func listing(source string) string {
	lines := strings.Split(strings.TrimRight(strings.ReplaceAll(source, "\t", "  "), "\n"), "\n")
	for i, line := range lines {
		lines[i] = text.Plain(line)
	}
	return strings.Join(lines, "\n")
}

// number groups digits by threes.
func number(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%s,%03d", number(n/1000), n%1000)
}

// A pair is one line of both outputs.
type pair struct {
	Number             int
	Expected, Observed string
	// Parting marks the first line that is illegal.
	Parting bool
}

// outputs returns the lines around where a finding goes wrong.
func outputs(f result.Finding) (pairs []pair) {
	const context = 12
	at := func(lines []string, i int) string {
		if i < len(lines) {
			return lines[i]
		}
		return ""
	}
	for i := max(0, f.Legal-context); i < min(max(len(f.Expected), len(f.Observed)), f.Legal+context); i++ {
		pairs = append(pairs, pair{i + 1, at(f.Expected, i), at(f.Observed, i), i == f.Legal})
	}
	return pairs
}

type coverage struct {
	Reached, Steps, Met, Pairs int
	Missed                     string
}

func coverageOf(e result.Engine) coverage {
	missed := e.Coverage.Missed()
	met, pairs := e.Coverage.Pairs()
	return coverage{len(e.Coverage.Steps) - len(missed), len(e.Coverage.Steps), met, pairs, strings.Join(missed, ", ")}
}
