package triage

import (
	"context"
	"fmt"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/loopcheck/loopcheck/oracle"
	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/properties/internal/cause"
	"github.com/loopcheck/loopcheck/properties/internal/known"
	"github.com/loopcheck/loopcheck/properties/internal/trial"
	"github.com/loopcheck/loopcheck/properties/internal/witness"
	"github.com/loopcheck/loopcheck/properties/internal/wording"
	"github.com/loopcheck/loopcheck/reports/result"
)

// A stored finding passes only if so many runs do, as it may be a race.
const storedRuns = 100

// LongestWait is the most that a program from a file may wait for on the real clock.
const LongestWait = time.Minute

// stored is what the replays of the known and the earlier findings have shown.
type stored struct {
	replays    []*replay
	passed     []string
	unreplayed int
}

// A replay is one stored finding.
type replay struct {
	id, source, setup string
	// entry is nil for a finding of an earlier night.
	entry *known.Entry
	// subject is nil if there is no program, or the engine is not tested for what it needs.
	subject *trial.Subject
	// Once it is replayed, either it has passed or there is a witness, or it was undecided.
	passed  bool
	witness *witness.Witness
}

func (r *replay) record() *known.Record {
	if r.entry == nil {
		return nil
	}
	return r.entry.Record
}

// Recall replays the stored findings, and puts the accepted ones on the board. Those that
// ctx leaves no time for stay accepted.
func (x *Examiner) Recall(ctx context.Context) error {
	if err := x.listStored(); err != nil || len(x.replays) == 0 {
		return err
	}
	err := x.replayAll(ctx)
	for _, r := range x.replays {
		record := r.record()
		if r.passed && (r.setup == x.Setup || r.entry != nil && record == nil) {
			x.passed = append(x.passed, r.id)
		}
		if r.subject != nil && !r.passed && r.witness == nil {
			x.unreplayed++
		}
		if record != nil && (!r.passed || record.Race) {
			x.faults = append(x.faults, x.accepted(context.WithoutCancel(ctx), r))
		}
	}
	x.post()
	return err
}

func (x *Examiner) listStored() error {
	for _, entry := range x.Known.Of(x.bench.Info.Name) {
		r := &replay{id: entry.ID, source: entry.Source, entry: &entry}
		if entry.Record != nil {
			r.setup = entry.Record.Setup
		}
		x.replays = append(x.replays, r)
	}
	for _, f := range x.Earlier {
		for _, form := range append([]result.Finding{f}, f.Variants...) {
			x.replays = append(x.replays, &replay{id: form.ID(), source: form.Source, setup: form.Setup})
		}
	}
	for _, r := range x.replays {
		p, err := program.Parse(r.id, r.source)
		if err != nil {
			return fmt.Errorf("the stored finding %w", err)
		}
		subject := trial.NewSubject(p, p.String(), trial.Origin{Index: -1, Known: r.record() != nil})
		subject.Script.Alone = !p.Contained()
		if len(p.Body) > 0 && x.bench.Lacks(subject) == 0 {
			r.subject = subject
		}
	}
	return nil
}

func (x *Examiner) replayAll(ctx context.Context) error {
	fit := slices.DeleteFunc(slices.Clone(x.replays), func(r *replay) bool { return r.subject == nil })
	runnable, err := x.bench.Runnable(ctx, subjectsOf(fit))
	if err != nil {
		return err
	}
	var ending []*replay
	for i, r := range fit {
		predicted, err := oracle.PredictContext(ctx, r.subject.Program, x.bench.Host)
		if runnable[i] && err == nil && predicted.Elapsed <= LongestWait { // any other could run away in the engine
			r.subject.Script.Waits = predicted.Elapsed
			ending = append(ending, r)
		}
	}
	if err := x.replayTogether(ctx, ending); err != nil {
		return err
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(2 * x.bench.Info.Width)
	for _, r := range ending {
		if r.witness == nil {
			group.Go(func() error { return r.run(ctx, x.bench) })
		}
	}
	return group.Wait()
}

// replayTogether settles the usual case in one batch: an accepted witness that always failed, and still does.
func (x *Examiner) replayTogether(ctx context.Context, replays []*replay) error {
	steady := slices.DeleteFunc(slices.Clone(replays), func(r *replay) bool { return r.record() == nil || r.record().Race })
	outcomes, err := x.bench.Test(ctx, trial.Batched, subjectsOf(steady), 1)
	for i, o := range outcomes {
		if r := steady[i]; o.Violates() {
			w := witness.AsSeen(x.bench.Failure(context.WithoutCancel(ctx), r.subject, o))
			w.Repeats, w.Tries, w.Standalone = 1, 1, !r.record().OnlyBatched
			r.witness = &w
		}
	}
	return err
}

func subjectsOf(replays []*replay) (subjects []*trial.Subject) {
	for _, r := range replays {
		subjects = append(subjects, r.subject)
	}
	return subjects
}

func (r *replay) run(ctx context.Context, bench *trial.Bench) (err error) {
	var seen trial.Outcome
	for _, attempt := range []struct {
		way       trial.Way
		times     int
		realClock bool
	}{{trial.Batched, 1, false}, {trial.Batched, storedRuns, true}, {trial.Fresh, witness.FreshRuns, true}} {
		r.subject.Script.RealClock = attempt.realClock
		seen, err = bench.Try(ctx, attempt.way, r.subject, attempt.times)
		if err != nil {
			return err
		}
		if seen.Violates() {
			return r.measure(ctx, bench, bench.Failure(context.WithoutCancel(ctx), r.subject, seen))
		}
	}
	r.passed = seen.Legal()
	return nil
}

// measure is spared where the failure will be examined anyway.
func (r *replay) measure(ctx context.Context, bench *trial.Bench, f *trial.Failure) (err error) {
	w := witness.AsSeen(f)
	if r.record() != nil {
		w, err = witness.Measure(ctx, bench, f)
	}
	if w.Tries == 0 || !w.Fluke() {
		r.witness = &w
	}
	return err
}

// accepted returns the fault of an entry that has a record.
func (x *Examiner) accepted(ctx context.Context, r *replay) *fault {
	found := &fault{Case: Case{Dormant: true, crashes: true, Finding: wording.Dormant(r.source, r.setup, r.record().Race)}}
	found.witness.Needs = &oracle.Facts{}
	if r.witness != nil {
		found = x.newFault(ctx, x.bench, *r.witness)
		found.departure = 0
	} else if r.subject != nil {
		found.witness.Needs = oracle.FactsOf(ctx, r.subject.Program, x.bench.Host)
	}
	found.entry, found.Finding.Name, found.Finding.Known = r.entry, r.id, true
	if len(r.record().Triggers) > 0 {
		found.cause = &cause.Cause{Triggers: r.record().Triggers}
	} else if found.departure.UnmarshalText([]byte(r.id)) != nil {
		found.departure = 0
	}
	if found.witness.Failure != nil && found.witness.Violation.Rule == oracle.Hang {
		x.bench.Hangs.Store(true)
	}
	return found
}

// Review examines what Recall and the recorded answers have shown, and checks the pins of the accepted faults.
func (x *Examiner) Review(ctx context.Context) error {
	failed := slices.ContainsFunc(x.replays, func(r *replay) bool { return r.witness != nil })
	for _, a := range x.answers {
		failed = failed || a.Violates()
	}
	if !failed && len(x.faults) == 0 {
		return nil
	}
	if err := x.examineSurvey(ctx); err != nil {
		return err
	}
	if err := x.checkPins(ctx); err != nil {
		return err
	}
	for _, f := range x.unrecorded() {
		if _, err := x.examine(ctx, f, nil); err != nil {
			return err
		}
	}
	return x.pin(ctx)
}

// unrecorded returns the failures of the stored findings that have no trigger of their own.
func (x *Examiner) unrecorded() (failures []*trial.Failure) {
	for _, r := range x.replays {
		if r.witness != nil && r.record() == nil {
			failures = append(failures, r.witness.Failure)
		}
	}
	return failures
}

// acceptByHand lets the entries that have no record accept a fault.
func (x *Examiner) acceptByHand(found *fault) {
	if found.Finding.Changes != "" {
		return
	}
	for _, r := range x.replays {
		if r.entry != nil && r.record() == nil && r.describes(found) && !slices.Contains(found.Finding.Formerly, r.id) {
			found.Finding.Known, found.Finding.Formerly = true, append(slices.Clip(found.Finding.Formerly), r.id)
		}
	}
}

// describes reports whether a fault explains the entry's program, or answers to its heading.
func (r *replay) describes(found *fault) bool {
	if r.witness != nil && (found.explains(r.witness.Failure) || found.sources[r.subject.Script.Source]) {
		return true
	}
	rule, operation, unversioned := r.entry.RuleAndOperation()
	switch {
	case r.passed && operation != "unrepeated":
		return false
	case !unversioned:
		return r.id == found.Finding.Name
	case string(rule) != found.Finding.Rule:
		return false
	}
	var step oracle.Fact
	return operation == found.Finding.Operation || step.UnmarshalText([]byte(operation)) == nil && found.witness.Needs.Has(step)
}
