package properties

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

// probe records which of the wanted features the engine has, and what it lacks within them.
func (s *session) probe(ctx context.Context) error {
	wanted := gen.Needed(cmp.Or(s.Features, s.host.Features())) & s.host.Features()
	needs := slices.Sorted(maps.Keys(maps.Collect(gen.Needs(wanted))))
	present, lacks, err := runners.ProbeNeeds(ctx, s.runner, wanted, append(needs, errorListener[s.host]))
	if err != nil {
		return err
	}
	if slices.Contains(lacks, errorListener[s.host]) {
		present &^= program.Errors | program.Rejections
	}
	for feature := range present.Each() {
		if gen.Needed(feature)&^present != 0 {
			present &^= feature
		}
	}
	asked := s.Features &^ program.Sync
	if wanted == s.host.Features() {
		asked = wanted &^ synchronous
	} else { // the other host's features were asked for by name, and not as part of all
		wanted |= s.Features
	}
	s.engine.Features, s.engine.Unsupported = present, wanted&^present
	s.missing = map[program.Need]int{}
	for need, feature := range gen.Needs(present) {
		if slices.Contains(lacks, need) {
			s.missing[need] = len(s.engine.Missing)
			s.engine.Missing = append(s.engine.Missing, result.Missing{Name: need, Feature: feature})
		}
	}
	for _, supply := range s.info.Supplied {
		if present.Has(supply.Feature) {
			s.engine.Supplied = append(s.engine.Supplied, result.Supply(supply))
		}
	}
	if asked != 0 && !present.Has(asked) {
		return InconclusiveError(fmt.Sprintf("%s has none of these features on the %s host: %v", s.info.Name, s.host, asked))
	}
	return nil
}

// missed returns those of the generator's needs that p has, and that the engine lacks.
func (s *session) missed(p *program.Program) []program.Need {
	if len(s.missing) == 0 {
		return nil
	}
	required, optional := p.Needs()
	return slices.DeleteFunc(append(required, optional...), func(need program.Need) bool {
		_, missing := s.missing[need]
		return !missing
	})
}

// skips reports whether the engine lacks something that a generated program needs, and counts it if so.
func (s *session) skips(generated *subject) bool {
	missed := s.missed(generated.program)
	if len(missed) == 0 {
		return false
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.engine.Skipped++
	for _, need := range missed {
		s.engine.Missing[s.missing[need]].Programs++
	}
	return true
}

// unmet returns those of the needs that the host meets and the engine does not.
func (s *session) unmet(ctx context.Context, needs []program.Need) ([]program.Need, error) {
	needs = slices.Compact(slices.Sorted(slices.Values(needs)))
	needs = slices.DeleteFunc(needs, func(need program.Need) bool { return !meets(s.host, need) })
	_, lacks, err := runners.ProbeNeeds(ctx, s.runner, 0, needs)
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

// runnable reports for each subject whether the engine has the globals, methods and syntax that it requires.
func (s *session) runnable(ctx context.Context, subjects []*subject) ([]bool, error) {
	needs := make([][]program.Need, len(subjects))
	for i, subject := range subjects {
		needs[i], _ = subject.program.Needs()
	}
	lacks, err := s.unmet(ctx, slices.Concat(needs...))
	can := make([]bool, len(subjects))
	for i := range subjects {
		can[i] = !slices.ContainsFunc(needs[i], func(need program.Need) bool { return slices.Contains(lacks, need) })
	}
	return can, err
}
