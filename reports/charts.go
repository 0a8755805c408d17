package reports

import (
	"fmt"
	"slices"
	"time"

	"github.com/loopcheck/loopcheck/reports/history"
	"github.com/loopcheck/loopcheck/reports/result"
)

// chartNights is as many bars as a phone can show apart.
const chartNights = 90

// A trend is the charts of one engine. Each has a scale of its own, as engines differ widely.
type trend struct {
	Engine string
	Charts []chart
}

// A chart has a bar for each night that the engine ran.
type chart struct {
	Title, Class, From, To string
	// Nights is its width, and Top its highest value.
	Nights, Top int
	Bars        []bar
}

type bar struct {
	Night, Value int
	Label        string
	// Upgraded marks the first night of a version.
	Upgraded bool
}

// Height is a bar's share of the chart, in percent. Zero keeps a stub, to tell it from an absence.
func (c chart) Height(b bar) int { return max(4, 100*b.Value/max(1, c.Top)) }

func (r Report) trends() (trends []trend) {
	if r.History == nil {
		return nil
	}
	nights := r.History.Nights[max(0, len(r.History.Nights)-chartNights):]
	for _, e := range r.Engines {
		trends = append(trends, trend{e.Name, []chart{
			plot(chart{Title: "Findings", Class: "findings"}, nights, e.Name, func(e result.Engine) int { return len(e.Findings) }),
			plot(chart{Title: "Programs a second", Class: "speed"}, nights, e.Name, perSecond),
		}})
	}
	return trends
}

func plot(c chart, nights []history.Night, engine string, measure func(result.Engine) int) chart {
	day := func(n history.Night) string { return n.Started.UTC().Format(time.DateOnly) }
	c.Nights, c.From, c.To = len(nights), day(nights[0]), day(nights[len(nights)-1])
	var version string
	for n, night := range nights {
		i := slices.IndexFunc(night.Engines, func(e result.Engine) bool { return e.Name == engine })
		if i < 0 {
			continue
		}
		e := night.Engines[i]
		value := measure(e)
		c.Bars = append(c.Bars, bar{n, value, fmt.Sprintf("%s: %d (%s)", day(night), value, e.Version), len(c.Bars) > 0 && e.Version != version})
		c.Top, version = max(c.Top, value), e.Version
	}
	return c
}
