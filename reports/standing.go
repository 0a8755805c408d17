package reports

import (
	"fmt"
	"slices"

	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/reports/result"
)

// features returns all that were asked of the engines, or have a finding.
func features(engines ...result.Engine) (all program.Features) {
	for _, e := range engines {
		all |= e.Features | e.Unsupported
		for _, f := range e.Findings {
			all |= featureOf(f)
		}
	}
	return all
}

// featureOf gives every finding a place in the matrix, even one that names no feature.
func featureOf(f result.Finding) program.Features { return max(f.Feature, program.Sync) }

// A grade is how an engine did on one feature.
type grade string

const (
	failing     grade = "failing"
	accepted    grade = "known"
	unsupported grade = "unsupported"
	supplied    grade = "supplied"
	partly      grade = "partly"
	untested    grade = "untested"
	unjudged    grade = "unjudged"
	passing     grade = "ok"
)

// A standing is a grade, with the findings behind it.
type standing struct {
	Grade    grade
	Findings []result.Finding
}

func standingOf(e result.Engine, feature program.Features) standing {
	var fresh, known []result.Finding
	for _, f := range e.Findings {
		if featureOf(f).Has(feature) && f.Known {
			known = append(known, f)
		} else if featureOf(f).Has(feature) {
			fresh = append(fresh, f)
		}
	}
	switch {
	case len(fresh) > 0:
		return standing{failing, fresh}
	case len(known) > 0:
		return standing{accepted, known}
	case e.Unsupported.Has(feature):
		return standing{Grade: unsupported}
	case !e.Features.Has(feature):
		return standing{Grade: untested}
	case e.WhollySupplied().Has(feature):
		return standing{Grade: supplied}
	case e.ByFeature[feature].Conforming+e.ByFeature[feature].Deviating == 0:
		return standing{Grade: unjudged}
	case slices.ContainsFunc(e.Supplied, func(s result.Supply) bool { return s.Feature == feature }):
		return standing{Grade: partly}
	}
	return standing{Grade: passing}
}

// String gives the standing in a word or two.
func (s standing) String() string {
	switch s.Grade {
	case failing:
		return plural(len(s.Findings), "finding")
	case accepted:
		return fmt.Sprint(len(s.Findings), " known")
	case untested:
		return "-"
	case unjudged:
		return "no verdict"
	case partly:
		return "partly supplied"
	case unsupported, supplied, passing:
	}
	return string(s.Grade)
}
