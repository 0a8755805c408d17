package result

import (
	"slices"
	"strings"
	"testing"

	"github.com/loopcheck/loopcheck/program"
)

// found makes a finding from its ID and the other steps that it needs.
func found(id string, feature program.Features, shift int, steps ...string) Finding {
	rule, operation, _ := strings.Cut(id, "/")
	return Finding{Rule: rule, Operation: operation, Feature: feature, Shift: shift, Steps: append(steps, operation), Programs: 1, Repeats: 1, Tries: 1}
}

func TestJoin(t *testing.T) {
	late := found("job-order/finally", program.Promises, 1)
	timers := found("timer-order/timeout", program.Timeouts, 0)
	for name, c := range map[string]struct {
		a, b Finding
		one  bool
	}{
		"a fault met inside another operation": {late, found("job-order/race", program.Combinators, 2, "finally"), true},
		"a shift the other way":                {late, found("job-order/race", program.Combinators, -1, "finally"), false},
		"another operation alone":              {late, found("job-order/race", program.Combinators, 1), false},
		"one operation against another rival":  {late, found("microtask-checkpoint/finally", program.Promises, 0), true},
		"a fault that only needs a timer":      {timers, found("job-order/host-handler", program.Promises, 0, "timeout"), false},
		"a crash in the same operation":        {timers, found("crash/timeout", program.Timeouts, 0), false},
	} {
		for _, order := range [][]Finding{{c.a, c.b}, {c.b, c.a}} {
			if got := Join(slices.Clone(order)); (len(got) == 1) != c.one || c.one && (got[0].ID() != c.a.ID() || got[0].Programs != 2) {
				t.Errorf("%s: %+v", name, got)
			}
		}
	}
}

func TestACauseStaysKnownUnderAnotherName(t *testing.T) {
	lost, wrong := found("lost-callback/finally", program.Promises, 0), found("wrong-value/finally", program.Promises, 0)
	wrong.Known = true
	if got := Join([]Finding{lost, wrong}); len(got) != 1 || got[0].ID() != lost.ID() || !got[0].Known {
		t.Errorf("%+v", got)
	}
}
