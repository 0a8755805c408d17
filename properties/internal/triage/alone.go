package triage

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/loopcheck/loopcheck/properties/internal/cause"
	"github.com/loopcheck/loopcheck/properties/internal/trial"
	"github.com/loopcheck/loopcheck/properties/internal/witness"
	"github.com/loopcheck/loopcheck/properties/internal/wording"
)

// quickSurvey bounds the survey where it serves only to name one failure.
const quickSurvey = 3 * time.Second

// ExplainAlone is like Explain for a program that is no part of a campaign, and was judged on the
// given bench. It shrinks it before it looks for a case, and reports nothing else that the engine gets wrong.
// If ctx ends first, the case is made of what there is.
func (x *Examiner) ExplainAlone(ctx context.Context, bench *trial.Bench, f *trial.Failure) (int, error) {
	w, err := witness.Find(ctx, bench, f, witness.Guide{})
	if err != nil || ctx.Err() == nil && w.Fluke() {
		return None, err
	}
	if place := x.board.Explain(w.Failure); place != None {
		return place, nil
	}
	surveying, cancel := context.WithTimeout(ctx, 2*quickSurvey)
	defer cancel()
	if err := x.runSurvey(surveying, trial.Share(surveying, 0.5)); err != nil && surveying.Err() == nil {
		return None, err
	}
	if place := x.join(w); place != None {
		return place, nil
	}
	found := x.newFault(ctx, bench, w)
	if found.Finding.Name == "" {
		found.cause = x.sketch(w)
		if found.cause == nil {
			found.cause = x.newCause(ctx, bench, w)
		}
		found.Finding.Name = x.unique(wording.Name(found.cause.Triggers[0]), "")
	}
	return x.add(found), nil
}

// sketch returns the cause that a campaign would be likely to give a witness, or nil. It sorts the
// survey's failures by their facts alone, with no help from the engine.
func (x *Examiner) sketch(w witness.Witness) *cause.Cause {
	failures := x.written(crashed(w.Failure))
	for n, _, ok := x.evidence.Suspect(failures); ok; n, _, ok = x.evidence.Suspect(failures) {
		sketched := x.evidence.Open(n)
		x.evidence.Gather(sketched, failures)
		x.sketches = append(x.sketches, sketched)
	}
	i := slices.IndexFunc(x.sketches, func(c *cause.Cause) bool { return cause.AnyTakenBy(c.Triggers, w.Needs) })
	if i < 0 {
		return nil
	}
	return x.sketches[i]
}

// Conclude deals with the failures that there was no time to examine, by their facts alone. It
// makes cases of them until the run has something to fail for, and returns how many are left.
func (x *Examiner) Conclude(ctx context.Context, waiting []*trial.Failure) (unexamined int) {
	if len(waiting)+len(x.queue)+len(x.unrecorded()) == 0 {
		return 0
	}
	over, cancel := context.WithCancel(ctx)
	cancel()
	_ = x.runSurvey(over, time.Time{}) // which now only weighs what has been answered
	left := slices.Clone(waiting)
	for _, q := range x.queue {
		if !slices.ContainsFunc(waiting, func(f *trial.Failure) bool { return f.Subject == q.Subject }) {
			left = append(left, q.Failure)
		}
	}
	slices.SortStableFunc(left, func(a, b *trial.Failure) int {
		return cmp.Compare(len(x.asSeen(a).Script.Source), len(x.asSeen(b).Script.Source))
	})
	for _, f := range append(x.unrecorded(), left...) {
		switch {
		case x.board.Explain(f) != None || x.satisfied() || x.flukes[f.Subject]:
		case x.board.HasNews() || f.Unproven():
			unexamined++
		default:
			x.claim(x.joinOrOpen(over, x.asSeen(f)), f)
		}
	}
	return unexamined
}

func (x *Examiner) asSeen(f *trial.Failure) witness.Witness {
	if w, ok := x.halfShrunk[f.Subject]; ok {
		return w
	}
	return witness.AsSeen(f)
}

func (x *Examiner) joinOrOpen(ctx context.Context, w witness.Witness) int {
	if place := x.join(w); place != None {
		return place
	}
	return x.open(ctx, w)
}

// ExplainUnrecorded gives the entries that have no record a case, as ExplainAlone would.
func (x *Examiner) ExplainUnrecorded(ctx context.Context) error {
	for _, f := range x.unrecorded() {
		place, err := x.ExplainAlone(ctx, x.bench, f)
		if err != nil {
			return err
		}
		if place != None {
			x.claim(place, f)
		}
	}
	return nil
}
