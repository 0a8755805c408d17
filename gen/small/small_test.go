package small_test

import (
	"testing"

	"github.com/loopcheck/loopcheck/gen/small"
	"github.com/loopcheck/loopcheck/oracle"
	"github.com/loopcheck/loopcheck/program"
)

func TestEachProgramIsSoundAndNeedsWhatItSays(t *testing.T) {
	for _, host := range []program.Host{program.Web, program.Node} {
		var needed program.Features
		all := small.Programs(host, host.Features())
		t.Logf("%d programs for %s, of which %d are core", len(all), host, len(small.Programs(host, program.Core)))
		for _, each := range all {
			needed |= each.Needs
			p, err := program.Parse("", each.Source)
			if err != nil {
				t.Errorf("%v in\n%s", err, each.Source)
				continue
			}
			if unnamed := p.Uses() &^ each.Needs; unnamed != 0 {
				t.Errorf("%v is used, but not named, by\n%s", unnamed, each.Source)
			}
			predicted, err := oracle.Predict(p, host)
			if err != nil || !oracle.Portable(p, host) {
				t.Errorf("on %s, no portable output (%v) for\n%s", host, err, each.Source)
			}
			if predicted.Uncaught() && !each.Needs.Has(program.Errors|program.Rejections) {
				t.Errorf("on %s, something is left uncaught by\n%s", host, each.Source)
			}
		}
		if missing := host.Features() &^ needed; missing != 0 {
			t.Errorf("no small program for %s has %v", host, missing)
		}
	}
}
