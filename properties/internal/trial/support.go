package trial

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/loopcheck/loopcheck/gen"
	"github.com/loopcheck/loopcheck/oracle"
	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/reports/result"
	"github.com/loopcheck/loopcheck/runners"
)

// synchronous holds the features that leave nothing for later, and so have no order to test.
const synchronous = program.Sync | program.Strict | program.Generators | program.LongTasks

// errorListener is how each host's programs listen for what is uncaught. An engine may have only the other's.
var errorListener = map[program.Host]program.Need{program.Web: "addEventListener", program.Node: "process.on"}

// Support is what an engine has of what was asked for.
type Support struct {
	Features, Unsupported program.Features
	// Missing is what it lacks within Features, and Supplied what the harness stands in for.
	Missing  []result.Missing
	Supplied []result.Supply
}

// probe records which of the wanted features the engine has, and what it lacks within them.
func (b *Bench) probe(ctx context.Context) error {
	wanted := gen.Needed(cmp.Or(b.terms.Features, b.Host.Features())) & b.Host.Features()
	needs := slices.Sorted(maps.Keys(maps.Collect(gen.Needs(wanted))))
	present, lacks, err := runners.ProbeNeeds(ctx, b.Runner, wanted, append(needs, errorListener[b.Host]))
	if err != nil {
		return err
	}
	if slices.Contains(lacks, errorListener[b.Host]) {
		present &^= program.Errors | program.Rejections
	}
	for feature := range present.Each() {
		if gen.Needed(feature)&^present != 0 {
			present &^= feature
		}
	}
	asked := b.terms.Features &^ program.Sync
	if wanted == b.Host.Features() {
		asked = wanted &^ synchronous
	} else { // the other host's features were asked for by name, and not as part of all
		wanted |= b.terms.Features
	}
	b.Features, b.Unsupported = present, wanted&^present
	for need, feature := range gen.Needs(present) {
		if slices.Contains(lacks, need) {
			b.Missing = append(b.Missing, result.Missing{Name: need, Feature: feature})
		}
	}
	for _, supply := range b.Info.Supplied {
		if present.Has(supply.Feature) {
			b.Supplied = append(b.Supplied, result.Supply(supply))
		}
	}
	if asked != 0 && !present.Has(asked) {
		return InconclusiveError(fmt.Sprintf("%s has none of these features on the %s host: %v", b.Info.Name, b.Host, asked))
	}
	return nil
}

// Missed returns the places in Missing of what a program needs.
func (b *Bench) Missed(subject *Subject) (places []int) {
	if !slices.ContainsFunc(b.Missing, func(m result.Missing) bool { return m.Name.MayBeIn(subject.Script.Source) }) {
		return nil
	}
	required, optional := subject.Program.Needs()
	for i, missing := range b.Missing {
		if slices.Contains(required, missing.Name) || slices.Contains(optional, missing.Name) {
			places = append(places, i)
		}
	}
	return places
}

// Lacks returns the features that a program needs and that are not being tested.
func (b *Bench) Lacks(subject *Subject) program.Features {
	missing := subject.Script.Uses &^ b.Features
	// A program that asks which host it is on does without the other's listeners.
	if subject.Program.Detects("process") || subject.Program.Detects("addEventListener") {
		missing &^= program.Errors | program.Rejections
	}
	return missing
}

// Unmet returns those of the needs that the host meets and the engine does not.
func (b *Bench) Unmet(ctx context.Context, needs []program.Need) ([]program.Need, error) {
	needs = slices.Compact(slices.Sorted(slices.Values(needs)))
	needs = slices.DeleteFunc(needs, func(need program.Need) bool { return !meets(b.Host, need) })
	_, lacks, err := runners.ProbeNeeds(ctx, b.Runner, 0, needs)
	return lacks, err
}

// meets reports whether the oracle's model of a host has what is needed.
func meets(host program.Host, need program.Need) bool {
	p, err := program.Parse("", "if ("+need.Test()+") console.log('met');")
	if err != nil {
		return false
	}
	predicted, err := oracle.Predict(p, host)
	return err == nil && slices.Equal(predicted.Lines, []string{"met"})
}

// Runnable reports for each subject whether the engine has the globals, methods and syntax that it requires.
func (b *Bench) Runnable(ctx context.Context, subjects []*Subject) ([]bool, error) {
	needs := make([][]program.Need, len(subjects))
	for i, subject := range subjects {
		needs[i], _ = subject.Program.Needs()
	}
	lacks, err := b.Unmet(ctx, slices.Concat(needs...))
	can := make([]bool, len(subjects))
	for i := range subjects {
		can[i] = !slices.ContainsFunc(needs[i], func(need program.Need) bool { return slices.Contains(lacks, need) })
	}
	return can, err
}
