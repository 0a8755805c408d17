package triage

import (
	"context"
	"maps"
	"slices"

	"github.com/loopcheck/loopcheck/oracle"
	"github.com/loopcheck/loopcheck/properties/internal/cause"
	"github.com/loopcheck/loopcheck/properties/internal/known"
	"github.com/loopcheck/loopcheck/properties/internal/trial"
	"github.com/loopcheck/loopcheck/properties/internal/witness"
	"github.com/loopcheck/loopcheck/properties/internal/wording"
	"github.com/loopcheck/loopcheck/reports/result"
)

// An accepted trigger excuses every program that takes it, and so could hide a new fault. So an entry
// pins what is printed by its witness, by the witness's neighbours, and by each written program that takes it.

// changeRuns is how often a program must miss its pin for that to be a change, and not a race.
const changeRuns = 60

// A pinboard keeps the programs that may be pinned.
type pinboard struct {
	// near holds the answers of each fault's witness and neighbours.
	near map[*fault][]answer
	// steady says of a source whether it has one legal output, and printed the same twice.
	steady map[string]bool
}

// around returns the answers of a fault's witness and of its neighbours.
func (x *Examiner) around(ctx context.Context, found *fault) ([]answer, error) {
	w := found.witness
	if answers, asked := x.pins.near[found]; asked || w.Failure == nil {
		return answers, nil
	}
	neighbours, err := w.Neighbours(ctx, x.bench)
	if err != nil {
		return nil, err
	}
	answers := []answer{{w.Subject, w.Outcome, w.Facts}}
	for _, n := range neighbours {
		answers = append(answers, answer{n.Subject, n.Outcome, n.Facts})
	}
	x.pins.near[found] = answers
	return answers, nil
}

// writtenAnswers returns those of the survey's written programs that have a verdict, in order.
func (x *Examiner) writtenAnswers() (answers []answer) {
	for _, index := range slices.Sorted(maps.Keys(x.answers)) {
		if a := x.answers[index]; x.reference.Written(index) && a.facts != nil {
			answers = append(answers, a)
		}
	}
	return answers
}

// racy reports whether a program takes the trigger of a fault that shows only in some runs.
func (x *Examiner) racy(a answer) bool {
	return slices.ContainsFunc(x.faults, func(found *fault) bool {
		race := found.witness.Race() || found.entry != nil && found.entry.Record.Race
		return race && cause.AnyTakenBy(found.triggers, a.facts)
	})
}

// pin gives each finding its pins, in a run that is to update the known file.
func (x *Examiner) pin(ctx context.Context) error {
	if !x.Known.ToUpdate() {
		return nil
	}
	for _, found := range x.faults {
		if found.cause == nil || found.Dormant {
			continue
		}
		answers, err := x.around(ctx, found)
		if err != nil {
			return err
		}
		for _, a := range x.writtenAnswers() {
			if cause.AnyTakenBy(found.cause.Triggers, a.facts) {
				answers = append(slices.Clip(answers), a)
			}
		}
		answers = slices.DeleteFunc(slices.Clone(answers), x.racy)
		if err := x.runAgain(ctx, answers); err != nil {
			return err
		}
		found.Finding.Pins = result.Pins{}
		for _, a := range answers {
			if x.pins.steady[a.Script.Source] {
				program, output := known.Pin(a.Program, a.Trace)
				found.Finding.Pins[program] = output
			}
		}
	}
	x.post()
	return nil
}

// runAgain finds out which of the programs are steady.
func (x *Examiner) runAgain(ctx context.Context, answers []answer) error {
	var again []*trial.Subject
	var first []trial.Outcome
	for _, a := range answers {
		if _, tried := x.pins.steady[a.Script.Source]; tried {
			continue
		}
		x.pins.steady[a.Script.Source] = false
		if (a.Legal() || a.Violates() && !a.Broke()) && !oracle.Ambiguous(a.Program, x.bench.Host) {
			again, first = append(again, a.Subject), append(first, a.Outcome)
		}
	}
	second, err := x.bench.Test(ctx, trial.Batched, again, 1)
	for i, o := range second {
		x.pins.steady[again[i].Script.Source] = o.Verdict == first[i].Verdict && slices.Equal(o.Trace.Lines, first[i].Trace.Lines)
	}
	return err
}

// missedPin returns an accepted entry that pins a program, unless one of them pins it to this very output.
func (x *Examiner) missedPin(subject *trial.Subject, o trial.Outcome) (missed *known.Entry) {
	program, output := known.Pin(subject.Program, o.Trace)
	for _, accepted := range x.faults {
		if accepted.entry == nil {
			continue
		}
		switch accepted.entry.Record.Pins[program] {
		case "":
		case output:
			return nil
		default:
			missed = accepted.entry
		}
	}
	return missed
}

// excused reports whether something else than a change to an accepted fault explains a new
// output: a finding that is reported anyway, or a fault that is gone.
func (x *Examiner) excused(ctx context.Context, a answer) bool {
	whole := a.failure()
	whole.Facts = oracle.FactsOf(ctx, a.Program, x.bench.Host)
	whole.Facts.Add(a.facts)
	news := slices.ContainsFunc(x.faults, func(found *fault) bool { return found.entry == nil && found.explains(whole) })
	gone := slices.ContainsFunc(x.replays, func(r *replay) bool {
		return r.passed && r.record() != nil && cause.AnyTakenBy(r.record().Triggers, whole.Facts)
	})
	return news || gone || a.Departure != 0 || x.racy(a)
}

// checkPins reports the pinned programs that have turned wrong, or wrong in another way.
func (x *Examiner) checkPins(ctx context.Context) error {
	answers := x.writtenAnswers()
	for _, accepted := range x.faults {
		if accepted.entry != nil && len(accepted.entry.Record.Pins) > 0 {
			near, err := x.around(ctx, accepted)
			if err != nil {
				return err
			}
			answers = append(answers, near...)
		}
	}
	var evidence cause.Evidence
	var changed []uint
	byNumber := map[uint]answer{}
	for _, a := range answers {
		if a.Violates() && x.missedPin(a.Subject, a.Outcome) != nil && !x.excused(ctx, a) {
			n := evidence.Fail(a.facts, effect(a.Outcome))
			changed, byNumber[n] = append(changed, n), a
		} else {
			evidence.Pass(a.facts)
		}
	}
	for n, _, ok := evidence.Suspect(changed); ok; n, _, ok = evidence.Suspect(changed) {
		found, err := x.confirmChange(ctx, byNumber[n])
		if err != nil {
			return err
		}
		if found == nil {
			evidence.Dismiss(n)
			continue
		}
		before := slices.DeleteFunc(slices.Clone(changed), func(n uint) bool { return !evidence.Unexplained(n) })
		found.cause = evidence.Open(n)
		evidence.Gather(found.cause, changed)
		found.sources = map[string]bool{}
		for _, n := range before {
			found.sources[byNumber[n].Script.Source] = !evidence.Unexplained(n)
		}
		found.Finding.Name = x.unique(wording.Name(found.cause.Triggers[0]), "-changed")
		x.add(found)
	}
	return nil
}

// confirmChange returns nil if the program still prints its pin in some runs.
func (x *Examiner) confirmChange(ctx context.Context, a answer) (*fault, error) {
	runs := changeRuns
	if a.Broke() {
		runs = 1
	}
	outcomes, err := x.bench.Runs(ctx, trial.Batched, []*trial.Subject{a.Subject}, runs)
	if err != nil || slices.ContainsFunc(outcomes[0], func(o trial.Outcome) bool { return !o.Violates() || x.missedPin(a.Subject, o) == nil }) {
		return nil, err
	}
	w, err := witness.Measure(ctx, x.bench, a.failure())
	if err != nil || w.Repeats == 0 {
		return nil, err
	}
	found := x.newFault(ctx, x.bench, w)
	wording.Change(&found.Finding, x.missedPin(a.Subject, a.Outcome).ID)
	return found, nil
}
