// Package witness turns a failure into the smallest program that shows it, and measures how reliably that does.
package witness

import (
	"context"
	"slices"
	"time"

	"github.com/loopcheck/loopcheck/oracle"
	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/properties/internal/trial"
)

// A Witness is a failure that has been examined.
type Witness struct {
	*trial.Failure
	// Of the last Tries runs, Repeats failed.
	Repeats, Tries int
	// Standalone says that it also failed as a plain script in a fresh engine.
	Standalone bool
	// Unbatched says that it always fails there, and seldom or never in a batch.
	Unbatched bool
	// Shift is how many ticks late, or if negative early, the fault makes things, where that could be measured.
	Shift int
	// Needs holds the facts that all the smallest forms of the failure share.
	Needs *oracle.Facts
	// Seen holds the facts of the failure before it was shrunk.
	Seen *oracle.Facts
}

// AsSeen returns a failure that there was no time to examine.
func AsSeen(f *trial.Failure) Witness { return Witness{Failure: f, Needs: f.Facts, Seen: f.Facts} }

// Race reports whether the witness fails only in some runs.
func (w Witness) Race() bool { return w.Repeats < w.Tries }

// Fluke reports whether it is a crash or a hang that did not recur, and so says nothing of the program.
func (w Witness) Fluke() bool { return w.Repeats == 0 && w.Broke() }

// A Guide keeps shrinking on one fault. Either function may be nil.
type Guide struct {
	// Takes reports whether a program with these facts can show it. No other is sent to the engine.
	Takes func(*oracle.Facts) bool
	// Explained reports whether a failure may be another fault's.
	Explained func(*trial.Failure) bool
}

// How often a program is run: to measure how reliably it fails, to test a smaller
// one when that is not always, and to see it fail in a fresh engine.
const measuringRuns, racingRuns, FreshRuns = 20, 6, 4

// shrinkTime bounds the shrinking of one failure, so that it leaves the others most of a campaign's time.
func shrinkTime(ctx context.Context) time.Duration {
	const least, most, share = 5 * time.Second, 30 * time.Second, 0.15
	end := trial.Share(ctx, share)
	if end.IsZero() {
		return most
	}
	return min(max(time.Until(end), least), most)
}

// An inquiry works on one failure in place.
type inquiry struct {
	Witness
	bench *trial.Bench
	guide Guide
	way   trial.Way
	// instead is the latest run that failed in another way.
	instead *trial.Failure
	err     error
}

// Find repeats a failure and shrinks it. If ctx ends first, it returns what it has got to.
// Batches are quick but are no plain scripts, so if what they lead to does not fail
// alone, it starts again with fresh engines.
func Find(ctx context.Context, bench *trial.Bench, f *trial.Failure, guide Guide) (Witness, error) {
	q := &inquiry{Witness: AsSeen(f), bench: bench, guide: guide}
	q.find(ctx)
	if q.err != nil || ctx.Err() != nil || q.Standalone || q.Repeats == 0 {
		return q.result(ctx)
	}
	again := &inquiry{Witness: AsSeen(f), bench: bench, guide: guide, way: trial.Fresh}
	again.Tries = measuringRuns
	if !again.standsAlone(ctx) {
		return q.result(ctx)
	}
	again.find(ctx)
	return again.result(ctx)
}

// result has no measurements if ctx has cut them short.
func (q *inquiry) result(ctx context.Context) (Witness, error) {
	if ctx.Err() != nil {
		return AsSeen(q.Failure), nil
	}
	q.Unbatched = q.way == trial.Fresh && q.Repeats > 0 && !q.Race()
	return q.Witness, q.err
}

// Measure is like Find, but leaves the program as it is.
func Measure(ctx context.Context, bench *trial.Bench, f *trial.Failure) (Witness, error) {
	q := &inquiry{Witness: AsSeen(f), bench: bench}
	q.reproduce(ctx)
	q.preferFresh(ctx)
	q.Origin.Race = q.Race()
	q.Standalone = q.Repeats > 0 && q.standsAlone(ctx)
	return q.result(ctx)
}

func (q *inquiry) find(ctx context.Context) {
	q.reproduce(ctx)
	if q.Repeats == 0 {
		return
	}
	whole := q.Witness
	shrinking, cancel := context.WithTimeout(ctx, shrinkTime(ctx))
	defer cancel()
	q.reduce(shrinking)
	q.confirm(ctx)
	if q.seldom() || q.Repeats > 0 && q.Race() && !whole.Race() { // each candidate needs more runs than it got
		q.preferFresh(ctx)
		q.reduce(shrinking)
		q.confirm(ctx)
	}
	if ctx.Err() != nil {
		return
	}
	if q.Repeats == 0 {
		q.Witness = whole
		if q.Broke() {
			q.confirm(ctx)
		}
	}
	q.Origin.Race = whole.Race() || q.Race()
	q.Standalone = q.Repeats > 0 && q.standsAlone(ctx)
}

// reproduce looks for a way of running under which the failure repeats.
func (q *inquiry) reproduce(ctx context.Context) {
	q.Failure = &trial.Failure{Subject: new(*q.Subject), Outcome: q.Outcome, Facts: q.Facts}
	q.measure(ctx, FreshRuns)
	if q.Race() {
		q.measure(ctx, measuringRuns)
	}
	if q.Repeats == 0 && !q.Script.RealClock {
		q.Script.RealClock = true
		q.measure(ctx, measuringRuns)
	}
	if q.Repeats == 0 && q.instead != nil { // a race before the fault can change which rule it breaks
		q.Failure = q.instead
		q.measure(ctx, measuringRuns)
	}
	if q.Repeats == 0 { // some faults show only once in a process
		q.way = trial.Fresh
		q.measure(ctx, FreshRuns)
	}
	if q.Repeats == 0 {
		q.Tries += measuringRuns
	}
	q.Needs = q.Facts
}

func (q *inquiry) seldom() bool { return q.Repeats > 0 && q.Repeats < q.Tries/3 }

// preferFresh turns to fresh engines if a failure that is seldom in a batch always shows there.
// A fault that shows only once in a process would else pass for a race.
func (q *inquiry) preferFresh(ctx context.Context) {
	if !q.seldom() || q.way == trial.Fresh {
		return
	}
	fresh := *q
	fresh.way = trial.Fresh
	fresh.measure(ctx, measuringRuns)
	if !fresh.Race() {
		*q = fresh
	}
}

// confirm measures the final program without haste.
func (q *inquiry) confirm(ctx context.Context) {
	q.Script.Hasty = false
	q.measure(ctx, measuringRuns)
	if q.Repeats == 0 {
		q.measure(ctx, 10*measuringRuns)
	}
}

func (q *inquiry) measure(ctx context.Context, times int) {
	if q.Violation.Rule == oracle.Hang { // each run has to wait, so only a last try gets several
		times = max(1, times/measuringRuns)
	}
	if q.way == trial.Fresh { // each run has to start the engine
		times = min(times, 2*FreshRuns)
	}
	shown, counts := q.failing(ctx, []*trial.Subject{q.Subject}, times)
	q.Repeats, q.Tries = counts[0], times
	if shown[0] != nil {
		q.Failure = shown[0]
	}
}

func (q *inquiry) standsAlone(ctx context.Context) bool {
	if q.Violation.Rule == oracle.Hang || q.way == trial.Fresh && q.Repeats > 0 { // only a fresh engine can show a hang
		return true
	}
	alone, misses := *q, q.Tries-q.Repeats
	alone.way, alone.instead = trial.Fresh, nil
	for round := range 2 + min(misses, 2) { // what always fails in a batch may still race when it is alone
		alone.measure(ctx, min(1+misses+round*FreshRuns, FreshRuns))
		if alone.Repeats > 0 || alone.instead != nil && q.printsAsWrongly(alone.instead) {
			return true
		}
	}
	return false
}

// printsAsWrongly reports whether another run printed the same wrong output, however it ended.
// What the fault leads to may end a plain script, where a batch went on.
func (q *inquiry) printsAsWrongly(other *trial.Failure) bool {
	return !slices.Equal(q.Trace.Lines, q.Violation.Expected) && slices.Equal(other.Trace.Lines, q.Trace.Lines)
}

// failing runs the subjects so many times each. For each it returns a run that shows the
// symptom, if there is one, and how many did.
func (q *inquiry) failing(ctx context.Context, subjects []*trial.Subject, times int) (shown []*trial.Failure, counts []int) {
	shown, counts = make([]*trial.Failure, len(subjects)), make([]int, len(subjects))
	runs, err := q.bench.Runs(ctx, q.way, subjects, times)
	if err != nil && ctx.Err() == nil {
		q.err = err
	}
	for i, outcomes := range runs {
		for _, o := range outcomes {
			alike := symptomOf(o) == symptomOf(q.Outcome)
			if o.Violates() && shown[i] == nil && (alike || q.instead == nil) {
				shown[i] = q.consider(q.bench.Failure(ctx, subjects[i], o), alike)
			}
			if alike && shown[i] != nil {
				counts[i]++
			}
		}
	}
	return shown, counts
}

// consider returns f if it shows the fault that is being examined.
func (q *inquiry) consider(f *trial.Failure, alike bool) *trial.Failure {
	switch {
	case q.guide.Explained != nil && q.guide.Explained(f):
	case q.guide.Takes != nil && f.Subject != q.Subject && !q.guide.Takes(f.Facts): // it goes wrong sooner, by another fault
	case alike:
		return f
	case f.Subject == q.Subject:
		q.instead = f
	}
	return nil
}

// A symptom is what shrinking holds on to: the rule that is broken and how the run ends,
// or the deviations that explain it.
type symptom struct {
	rule      oracle.Rule
	end       program.Ending
	departure program.Deviations
}

func symptomOf(o trial.Outcome) symptom {
	switch {
	case !o.Violates():
		return symptom{}
	case o.Departure != 0:
		return symptom{departure: o.Departure}
	}
	return symptom{rule: o.Violation.Rule, end: o.Trace.End}
}
