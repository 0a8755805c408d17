package reports

import (
	"fmt"
	"slices"
	"strings"

	"github.com/loopcheck/loopcheck/reports/history"
	"github.com/loopcheck/loopcheck/reports/result"
)

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprint(n, " ", noun, "s")
}

const noVerdict = "No verdict"

// headline is the one sentence to read.
func (r Report) headline() string {
	words := r.verdict()
	switch {
	case words == noVerdict:
	case len(r.Gaps) > 0:
		words += ", but the results are incomplete"
	case slices.ContainsFunc(r.Engines, func(e result.Engine) bool { return e.Inconclusive() != "" }):
		words += ", but too little was tested for a pass"
	case r.Partial:
		words += " before the run was cut short"
	}
	switch {
	case len(r.Seeds) > 0:
		words += fmt.Sprintf(" (%d seeds)", len(r.Seeds))
	case slices.ContainsFunc(r.Engines, func(e result.Engine) bool { return len(e.Coverage.Steps) > 0 }):
		words += fmt.Sprintf(" (seed %d)", r.Seed)
	}
	return words + "."
}

func (r Report) verdict() string {
	if r.History == nil {
		if fresh := slices.DeleteFunc(r.entries(), func(e entry) bool { return e.Known }); len(fresh) > 0 {
			return plural(len(fresh), "finding")
		}
		if !slices.ContainsFunc(r.Engines, func(e result.Engine) bool { return e.Excused || e.Judged() > 0 }) {
			return noVerdict
		}
		return "Nothing unexpected"
	}
	counts := map[history.Status]int{}
	for _, c := range r.History.Changes {
		if !c.Known || c.Status == history.Fixed {
			counts[c.Status]++
		}
	}
	var parts []string
	if !r.Failed() {
		parts = append(parts, "Nothing new")
	}
	if lost := len(r.History.Losses); lost > 0 {
		parts = append(parts, plural(lost, "feature")+" lost")
	}
	for _, status := range history.Statuses {
		if counts[status] > 0 {
			parts = append(parts, fmt.Sprint(counts[status], " ", statusWords(status)))
		}
	}
	return strings.Join(parts, ", ")
}

func statusWords(status history.Status) string {
	switch status {
	case history.Back:
		return "back again"
	case history.Open:
		return "still open"
	case history.New, history.Fixed, history.Unconfirmed:
	}
	return string(status)
}
