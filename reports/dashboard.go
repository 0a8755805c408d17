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
		"anchor": anchor, "standing": standingOf, "speed": perSecond, "caveats": caveats,
		"compare": text.Compare, "describe": oracle.Describe, "coverage": coverageOf,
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
	}{r, template.CSS(dashboardStyle), r.headline(), mood, r.pageLeads(), r.entries(), explained,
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
