package wording

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/loopcheck/loopcheck/oracle"
	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/properties/internal/cause"
	"github.com/loopcheck/loopcheck/properties/internal/trial"
	"github.com/loopcheck/loopcheck/properties/internal/witness"
	"github.com/loopcheck/loopcheck/reports/result"
)

// maxKeptLines bounds what a finding keeps of an output past where it goes wrong.
const maxKeptLines = 2000

// Finding describes a witness. Explain, Deviation or Unrepeated then says what it is a witness of.
func Finding(ctx context.Context, bench *trial.Bench, w witness.Witness) result.Finding {
	v := w.Violation
	kept := func(lines []string) []string {
		return append([]string{}, lines[:min(len(lines), v.Legal+maxKeptLines)]...)
	}
	f := result.Finding{
		Rule: string(v.Rule), Statement: v.Rule.Statement(), Link: v.Rule.Link(), Summary: summary(v.Summary, w.Shift),
		Source: w.Script.Source, Observed: kept(w.Trace.Lines), Expected: kept(v.Expected), Legal: v.Legal, Detail: w.Trace.Detail,
		Repeats: w.Repeats, Tries: w.Tries, Standalone: w.Standalone, Shift: w.Shift, Steps: []string{},
		Feature: (w.Script.Uses & bench.Features).Latest(),
	}
	if ctx.Err() == nil {
		f.Allowed, _ = oracle.Allowed(w.Program, bench.Host, w.Trace.Lines[:v.Legal], w.Deviations)
	}
	return f
}

func summary(wrong string, shift int) string {
	if shift == 0 {
		return "Here " + wrong + "."
	}
	amount, direction := fmt.Sprint(max(shift, -shift), " ticks"), "late"
	if shift == 1 || shift == -1 {
		amount = "1 tick"
	}
	if shift < 0 {
		direction = "early"
	}
	return fmt.Sprintf("Here what follows runs %s %s: %s.", amount, direction, wrong)
}

// Explain gives a finding its triggers. The feature is that of their steps, where the engine is tested for it.
func Explain(f *result.Finding, triggers []cause.Trigger, tested program.Features) {
	f.When, f.Operation, f.Triggers, f.Steps = When(triggers), triggers[0][0].Op.String(), nil, nil
	var features program.Features
	for _, t := range triggers {
		f.Triggers = append(f.Triggers, t.String())
		for _, c := range clauses(t) {
			features |= c.op.Needs() & tested
			if !slices.Contains(f.Steps, c.op.String()) {
				f.Steps = append(f.Steps, c.op.String())
			}
		}
	}
	if features > program.Promises|program.Sync || f.Feature == 0 {
		f.Feature = features.Latest()
	}
}

// Deviation names a finding after the deviations that explain it.
func Deviation(f *result.Finding, departure program.Deviations) {
	first := oracle.Describe(departure & -departure)
	f.Name, f.Operation, f.Steps, f.Link = departure.String(), departure.String(), strings.Split(departure.String(), ","), first.Link
	f.When = first.Summary + " To accept it, allow the deviation " + f.Name + "."
}

// Unrepeated makes all failures of one rule that do not repeat a single finding,
// since without shrinking nothing tells them apart.
func Unrepeated(f *result.Finding) {
	f.Name, f.Operation, f.Feature = UnrepeatedName(oracle.Rule(f.Rule)), "unrepeated", program.Sync
	f.When = "It showed once, and not when the same program was run again."
}

// UnrepeatedName is the name that Unrepeated gives.
func UnrepeatedName(rule oracle.Rule) string { return "unrepeated-" + string(rule) }

// Change says that a finding is the changed behaviour of an accepted one.
func Change(f *result.Finding, accepted string) {
	f.Changes = accepted
	f.Summary += " It printed something else when " + accepted + " was accepted."
}

// Dormant describes an accepted finding whose witness has not been seen to fail.
func Dormant(source, setup string, race bool) result.Finding {
	f := result.Finding{Source: source, Setup: setup, Feature: program.Sync, Steps: []string{}, Observed: []string{}, Expected: []string{},
		Summary: "Its witness was not replayed."}
	if race {
		f.Summary, f.Tries = "Its witness fails only in some runs, and did not in this one.", 1
	}
	return f
}
