package cause_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/loopcheck/loopcheck/oracle"
	"github.com/loopcheck/loopcheck/properties/internal/cause"
)

// facts takes each named step, as a run does that has some trait of it.
func facts(t *testing.T, names string) *oracle.Facts {
	t.Helper()
	var set oracle.Facts
	for name := range strings.FieldsSeq("print then " + names) {
		step, _, _ := strings.Cut(name, ":")
		list, err := cause.ParseTrigger(step + " " + name)
		if err != nil {
			t.Fatal(err)
		}
		for _, fact := range list {
			set[fact.Op] |= fact.Trait
		}
	}
	return &set
}

// A group is so many programs with the same facts.
type group struct {
	count int
	facts string
}

// causes sorts all the failures, and returns the triggers of each cause.
func causes(t *testing.T, failing, passing []group) (triggers []string) {
	var e cause.Evidence
	var failures []uint
	for _, g := range append(passing, group{1000, ""}) {
		for range g.count {
			e.Pass(facts(t, g.facts))
		}
	}
	for _, g := range failing {
		for range g.count {
			failures = append(failures, e.Fail(facts(t, g.facts), cause.Reorders))
		}
	}
	for n, _, ok := e.Suspect(failures); ok; n, _, ok = e.Suspect(failures) {
		c := e.Open(n)
		e.Gather(c, failures)
		for _, trigger := range c.Triggers {
			triggers = append(triggers, trigger.String())
		}
	}
	return triggers
}

func TestEvidencePicksTheTrigger(t *testing.T) {
	for name, c := range map[string]struct {
		failing, passing []group
		want             []string
	}{
		"a bystander is left out": {
			[]group{{10, "finally await"}, {10, "finally"}}, []group{{50, "await"}}, []string{"finally"}},
		"a rare bystander is left out too": {
			[]group{{2, "await any"}, {30, "await"}}, []group{{5, "any"}}, []string{"await"}},
		"a trait narrows it": {
			[]group{{20, "await:of-thenable"}}, []group{{200, "await:of-promise"}}, []string{"await:of-thenable"}},
		"two steps that must meet": {
			[]group{{20, "fetch abort"}}, []group{{90, "fetch"}, {80, "abort"}}, []string{"fetch abort"}},
		"two faults stay apart": {
			[]group{{30, "finally"}, {10, "race"}}, nil, []string{"finally", "race"}},
		"two faults of one step stay apart": {
			[]group{{30, "await:of-thenable"}, {20, "await:of-rejected"}}, []group{{300, "await:of-primitive"}}, []string{"await:of-thenable", "await:of-rejected"}},
		"a rare fault is not swallowed by one that shares a step": {
			[]group{{8, "module queue-tick"}, {3, "queue-tick:in-microtask"}}, []group{{2, "queue-tick:in-microtask"}, {90, "queue-tick"}, {10, "module"}},
			[]string{"queue-tick module", "queue-tick:in-microtask"}},
		"two forms of one fault are joined": {
			[]group{{30, "finally:of-fulfilled"}, {3, "finally:of-rejected"}}, []group{{8, "finally:of-pending"}}, []string{"finally"}},
		"a step that a few of each take does not join two faults": {
			[]group{{20, "finally"}, {10, "finally any"}, {10, "race any"}, {15, "race"}}, nil, []string{"finally", "race"}},
		"a noisy fault does not name a rare one": {
			[]group{{6, "any reject"}, {200, "reject await"}}, []group{{100, "reject"}, {100, "await"}}, []string{"await reject", "any"}},
	} {
		t.Run(name, func(t *testing.T) {
			if diff := cmp.Diff(c.want, causes(t, c.failing, c.passing)); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestAContrastTellsWhatALoneWitnessNeeds(t *testing.T) {
	var e cause.Evidence
	for range 20 {
		e.Pass(facts(t, "finally"))
	}
	e.Pass(facts(t, "species"))
	e.Contrast(facts(t, "finally any"))
	if got := e.Open(e.Fail(facts(t, "finally species any"), cause.Reorders)).Triggers[0].String(); !strings.Contains(got, "species") {
		t.Errorf("the trigger is %q", got)
	}
}

func TestFailuresWithAnotherEffectDoNotPickTheTrigger(t *testing.T) {
	var e cause.Evidence
	for range 100 {
		e.Pass(facts(t, ""))
	}
	for range 40 {
		e.Fail(facts(t, "await finally"), cause.Reorders)
	}
	var lost uint
	for range 5 {
		e.Pass(facts(t, "await"))
		lost = e.Fail(facts(t, "await any"), cause.Alters)
	}
	if got := e.Open(lost).Triggers[0].String(); got != "any" {
		t.Errorf("the trigger is %q", got)
	}
}

func TestALoneFailureDoesNotWeakenATrigger(t *testing.T) {
	var e cause.Evidence
	for i := range 1000 {
		e.Pass(facts(t, map[bool]string{true: "await"}[i < 90]))
	}
	var n uint
	for range 20 {
		n = e.Fail(facts(t, "await:of-thenable"), cause.Reorders)
	}
	c := e.Open(n)
	lone := facts(t, "await species")
	if e.JoinLone(e.Fail(lone, cause.Reorders), c) != c || !cause.AnyTakenBy(c.Triggers, lone) || cause.AnyTakenBy(c.Triggers, facts(t, "await")) {
		t.Errorf("the triggers are %q", c.Triggers)
	}
}

func TestALoneFailureWithAnotherEffectStaysApart(t *testing.T) {
	var e cause.Evidence
	for i := range 1000 {
		e.Pass(facts(t, map[bool]string{true: "await"}[i < 90]))
	}
	var n uint
	for range 20 {
		n = e.Fail(facts(t, "await:of-thenable"), cause.Reorders)
	}
	c := e.Open(n)
	if e.JoinLone(e.Fail(facts(t, "await species"), cause.Alters), c) != nil {
		t.Errorf("the triggers are %q", c.Triggers)
	}
}

func TestATriggerReadsBack(t *testing.T) {
	const text = "await:of-thenable queued-jobs:from-64 finally"
	trigger, err := cause.ParseTrigger(text)
	if err != nil || trigger.String() != text {
		t.Errorf("got %q, %v", trigger, err)
	}
	if _, err := cause.ParseTrigger("await:of-nonsense"); err == nil {
		t.Error("an unknown trait is accepted")
	}
}
