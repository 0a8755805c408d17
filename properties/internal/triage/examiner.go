// Package triage finds the cause of each violation. An Examiner works on one at a time and in a
// fixed order, so that what it finds does not depend on how many cores run the campaign.
package triage

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/loopcheck/loopcheck/oracle"
	"github.com/loopcheck/loopcheck/properties/internal/cause"
	"github.com/loopcheck/loopcheck/properties/internal/known"
	"github.com/loopcheck/loopcheck/properties/internal/reference"
	"github.com/loopcheck/loopcheck/properties/internal/trial"
	"github.com/loopcheck/loopcheck/properties/internal/witness"
	"github.com/loopcheck/loopcheck/properties/internal/wording"
	"github.com/loopcheck/loopcheck/reports/result"
)

// A Brief is what an Examiner is told beforehand. Any of it may be left out.
type Brief struct {
	Known   *known.File
	Earlier []result.Finding
	// Setup names the conditions of the run, so that nothing is called fixed under others.
	Setup   string
	Command func(trial.Origin) string
}

// An Examiner is not safe for concurrent use.
type Examiner struct {
	Brief
	bench     *trial.Bench
	reference *reference.Sequence
	publish   func(Board)

	board  Board
	faults []*fault
	survey
	stored
	pins pinboard
	// only is the one failure that the campaign is about, if it has a single program.
	only *trial.Failure
}

// A fault is a case, with what it was made from.
type fault struct {
	Case
	witness witness.Witness
	// cause is nil where no trigger tells the fault: for a deviation, and for what did not repeat.
	cause *cause.Cause
	// entry is the record that accepts it, if any.
	entry *known.Entry
}

// New returns an Examiner that calls publish with each new Board.
func New(bench *trial.Bench, sequence *reference.Sequence, brief Brief, publish func(Board)) *Examiner {
	return &Examiner{
		Brief: brief, bench: bench, reference: sequence, publish: publish,
		survey: survey{answers: map[int]answer{}, weighed: map[int]bool{}, flukes: map[*trial.Subject]bool{}},
		pins:   pinboard{near: map[*fault][]answer{}, steady: map[string]bool{}},
	}
}

// Focus has the examiner stop as soon as it has explained one failure.
func (x *Examiner) Focus(f *trial.Failure) { x.only = f }

func (x *Examiner) satisfied() bool { return x.only != nil && x.board.Explain(x.only) != None }

// Explain returns the place of the case that accounts for a failure, or None for a crash or
// a hang that does not recur. A new cause is named from the reference sequence if it shows there.
func (x *Examiner) Explain(ctx context.Context, f *trial.Failure) (int, error) {
	if err := x.examineSurvey(ctx); err != nil {
		return None, err
	}
	place, err := x.examine(ctx, f, nil)
	if err != nil {
		return None, err
	}
	return place, x.pin(ctx)
}

// examine may be given a trigger that the evidence suspects.
func (x *Examiner) examine(ctx context.Context, f *trial.Failure, suspected cause.Trigger) (int, error) {
	if place := x.board.Explain(f); place != None || x.flukes[f.Subject] {
		return place, nil
	}
	guide := witness.Guide{Explained: func(smaller *trial.Failure) bool { return x.board.Explain(smaller) != None }}
	if suspected != nil {
		guide.Takes = suspected.TakenBy
	}
	w, err := witness.Find(ctx, x.bench, f, guide)
	switch {
	case ctx.Err() != nil:
		x.halfShrunk = map[*trial.Subject]witness.Witness{f.Subject: w}
		return None, ctx.Err()
	case err != nil:
		return None, err
	case w.Fluke():
		x.flukes[f.Subject] = true
		return None, nil
	case suspected != nil:
		w.Needs = w.Needs.Shared(f.Facts)
	}
	if w.Violation.Rule == oracle.Hang {
		x.bench.Hangs.Store(true)
	}
	if w.Unbatched && x.surveyed {
		err = x.surveyAfresh(ctx, w.Script.Uses.Latest())
	}
	place := x.join(w)
	if place == None && err == nil && !w.Unbatched && w.Repeats > 0 && w.Departure == 0 && !f.Origin.Reference {
		place, err = x.scanFor(ctx, w)
	}
	if place == None {
		place = x.open(ctx, w)
	}
	x.claim(place, f)
	return place, err
}

// join returns the place of a case that the witness belongs to, widening its trigger if need be.
func (x *Examiner) join(w witness.Witness) int {
	if place := x.board.Explain(w.Failure); place != None || w.Departure != 0 {
		return place
	}
	if w.Repeats == 0 && w.Tries > 0 {
		return x.likeUnrepeated(w)
	}
	n := x.evidence.Fail(w.Needs, effect(w.Outcome))
	defer x.evidence.Dismiss(n)
	return x.joinEvidence(n, w.Failure)
}

// likeUnrepeated places a failure that cannot be shrunk: with a fault that breaks the same
// rule and whose first step it takes, or else with the others of its rule.
func (x *Examiner) likeUnrepeated(w witness.Witness) int {
	alike := slices.IndexFunc(x.faults, func(other *fault) bool {
		return len(other.triggers) > 0 && other.Finding.Rule == string(w.Violation.Rule) && w.Facts[other.triggers[0][0].Op] != 0
	})
	if alike != None {
		return alike
	}
	return x.named(wording.UnrepeatedName(w.Violation.Rule))
}

// joinEvidence keeps a program of the survey apart from the accepted causes. They were fitted
// to the whole survey, so one that fails outside their triggers is news, unless by a race that it won then.
func (x *Examiner) joinEvidence(n uint, f *trial.Failure) int {
	var causes []*cause.Cause
	for _, other := range x.faults {
		fitted := other.entry != nil && x.isWritten(f.Origin) && !other.entry.Record.Race && !f.Origin.Race
		if other.cause != nil && other.Finding.Changes == "" && other.crashes == crashed(f) && !fitted {
			causes = append(causes, other.cause)
		}
	}
	if len(causes) == 0 {
		return None
	}
	join := x.evidence.JoinLone
	if x.isWritten(f.Origin) {
		join = x.evidence.Join
	}
	joined := join(n, causes...)
	if joined == nil {
		return None
	}
	x.post()
	return slices.IndexFunc(x.faults, func(other *fault) bool { return other.cause == joined })
}

// open makes a new case of a witness.
func (x *Examiner) open(ctx context.Context, w witness.Witness) int {
	found := x.newFault(ctx, x.bench, w)
	if found.Finding.Name == "" {
		found.cause = x.newCause(ctx, x.bench, w)
		x.evidence.Gather(found.cause, x.written(found.crashes))
		found.Finding.Name = x.unique(wording.Name(found.cause.Triggers[0]), "")
	}
	return x.add(found)
}

// newCause has the evidence pick a trigger. The survey says little of a fault that none of its
// written programs shows, so then the witness's neighbours and its unshrunk form are heard too.
func (x *Examiner) newCause(ctx context.Context, bench *trial.Bench, w witness.Witness) *cause.Cause {
	if x.isWritten(w.Origin) {
		return x.evidence.Open(x.evidence.Fail(w.Needs, effect(w.Outcome)))
	}
	neighbours, _ := w.Neighbours(ctx, bench) // there are none if the time is up
	for _, n := range neighbours {
		if w.Contrasts(n) {
			x.evidence.Contrast(n.Facts)
		}
	}
	defer x.evidence.Dismiss(x.evidence.Fail(w.Seen, effect(w.Outcome)))
	return x.evidence.Open(x.evidence.Fail(w.Needs, effect(w.Outcome)))
}

// newFault names the fault only if it has no trigger.
func (x *Examiner) newFault(ctx context.Context, bench *trial.Bench, w witness.Witness) *fault {
	found := &fault{witness: w, Case: Case{Finding: wording.Finding(ctx, bench, w), crashes: crashed(w.Failure)}}
	found.Finding.Setup = x.Setup
	if x.Command != nil {
		origin := w.Origin
		origin.Source = w.Script.Source
		found.Finding.Command = x.Command(origin)
	}
	switch {
	case w.Departure != 0:
		found.departure = w.Departure
		wording.Deviation(&found.Finding, w.Departure)
	case w.Repeats == 0 && w.Tries > 0:
		wording.Unrepeated(&found.Finding)
	}
	return found
}

func (x *Examiner) add(found *fault) int {
	x.faults = append(x.faults, found)
	x.post()
	return len(x.faults) - 1
}

// claim makes a failure a case's own, where shrinking has led away from what the trigger says.
func (x *Examiner) claim(place int, f *trial.Failure) {
	if x.board.Explain(f) != None {
		return
	}
	found := x.faults[place]
	sources := map[string]bool{f.Script.Source: true}
	if len(found.sources) < mostClaims {
		maps.Copy(sources, found.sources)
	}
	found.sources = sources
	x.post()
}

// mostClaims bounds what a case keeps of the failures that it has claimed.
const mostClaims = 1000

func (x *Examiner) named(id string) int {
	return slices.IndexFunc(x.faults, func(other *fault) bool { return other.Finding.Name == id })
}

// unique returns a name that no other finding has, in this run or in the known file.
func (x *Examiner) unique(name, suffix string) string {
	taken := func(id string) bool {
		return x.named(id) != None || x.Known.HasRecord(x.bench.Info.Name, id)
	}
	if !taken(name) {
		return name
	}
	id := name + suffix
	for n := 2; taken(id); n++ {
		id = fmt.Sprint(name, suffix, "-", n)
	}
	return id
}

// post brings each case up to date with its cause, and publishes them.
func (x *Examiner) post() {
	x.board = Board{Passed: slices.Clone(x.passed), Unreplayed: x.unreplayed}
	for _, found := range x.faults {
		if found.cause != nil {
			wording.Explain(&found.Finding, found.cause.Triggers, x.bench.Features)
		}
		if found.cause != nil && found.Finding.Changes == "" {
			found.triggers = found.cause.Triggers
			found.Finding.Hides = x.share(func(facts *oracle.Facts) bool { return cause.AnyTakenBy(found.triggers, facts) })
		}
		x.acceptByHand(found)
		x.board.Cases = append(x.board.Cases, found.Case)
	}
	x.board.Hidden = x.share(x.board.Triggered)
	x.publish(x.board)
}
