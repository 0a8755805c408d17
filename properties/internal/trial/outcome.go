package trial

import (
	"context"
	"slices"

	"github.com/loopcheck/loopcheck/oracle"
	"github.com/loopcheck/loopcheck/program"
)

// An Outcome is one judged run of a subject.
type Outcome struct {
	oracle.Judgement
	Trace program.Trace
	// Departure holds the deviations that would make a violation legal, if they were allowed.
	Departure program.Deviations
}

// judge is undecided once ctx has ended.
func (b *Bench) judge(ctx context.Context, p *program.Program, trace program.Trace) Outcome {
	allowing := func(allowed program.Deviations) oracle.Judgement {
		j, err := oracle.JudgeContext(ctx, p, b.Host, trace, allowed)
		if err != nil {
			return oracle.Judgement{Verdict: oracle.Undecided, Doubt: err.Error()}
		}
		return j
	}
	allowed := b.Info.Deviations | b.terms.Allow
	o := Outcome{Judgement: allowing(allowed), Trace: trace}
	lenient := o.Judgement
	if b.terms.Strict {
		allowed = b.terms.Allow
	}
	switch {
	case o.Verdict == oracle.Deviates && o.Deviations&^allowed != 0:
		o.Judgement = allowing(allowed)
	case o.Violates() && trace.End == program.Idle:
		lenient = allowing(program.AllDeviations)
	}
	if o.Violates() && lenient.Verdict == oracle.Deviates {
		o.Departure = lenient.Deviations &^ allowed
	}
	return o
}

// Violates reports whether that is the verdict.
func (o Outcome) Violates() bool { return o.Verdict == oracle.Violates }

// Legal reports whether the run is known to be within the terms.
func (o Outcome) Legal() bool { return o.Verdict == oracle.Conforms || o.Verdict == oracle.Deviates }

// Broke reports whether the violation is a crash or a hang, and not one of order.
func (o Outcome) Broke() bool { return o.Trace.End != program.Idle || o.Violation.Rule == oracle.Crash }

// holdsFor reports whether another run of the program is sure to be judged as this one was.
// Times can make a legal order illegal, but not the other way round.
func (o Outcome) holdsFor(other program.Trace) bool {
	byTimes := o.Legal() || o.Violates() && slices.Equal(o.Violation.Expected, o.Trace.Lines)
	return !byTimes && o.Trace.End == other.End && o.Trace.Status == other.Status && slices.Equal(o.Trace.Lines, other.Lines)
}

// Worse returns the outcome that says more against the engine, or else the first.
func Worse(a, b Outcome) Outcome {
	order := []oracle.Verdict{oracle.Conforms, oracle.Deviates, oracle.Undecided, oracle.Violates}
	if slices.Index(order, b.Verdict) > slices.Index(order, a.Verdict) {
		return b
	}
	return a
}

// A Failure is a violation, with the facts that can have a part in it.
type Failure struct {
	*Subject
	Outcome
	Facts *oracle.Facts
}

// Failure gathers the facts of a violation.
func (b *Bench) Failure(ctx context.Context, subject *Subject, o Outcome) *Failure {
	observed := o.Trace.Lines
	if o.Broke() { // what was printed may have been lost, so any step can have a part
		observed = o.Violation.Expected
	}
	return &Failure{subject, o, oracle.FactsBefore(ctx, subject.Program, b.Host, o.Deviations, o.Violation.Expected, observed)}
}

// Unproven reports whether the failure may be no more than the runner's haste.
func (f *Failure) Unproven() bool { return f.Script.Hasty && f.Broke() }
