package properties

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/loopcheck/loopcheck/gen"
	"github.com/loopcheck/loopcheck/oracle"
	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/reports/result"
	"github.com/loopcheck/loopcheck/reports/text"
	"github.com/loopcheck/loopcheck/runners"
)

// Fuzz makes f a fuzz target for the engine. A failure prints a shrunk program.
func Fuzz(f *testing.F, e Engine) {
	f.Helper()
	c, err := e.campaign()
	if err != nil {
		f.Fatal(err)
	}
	runner := e.runner()
	f.Cleanup(func() { _ = runner.Close() })
	c.Fuzz(f, runner)
}

const (
	// fuzzInput is more bytes than any program's draws take, since rapid skips an input that runs out.
	fuzzInput = 1 << 16
	// fuzzShrinkTime leaves room under the ten seconds that Go's fuzzer gives an input.
	fuzzShrinkTime = 5 * time.Second
)

// Fuzz makes f a fuzz target for a runner, with the campaign's host, features,
// strictness and known findings.
func (c Campaign) Fuzz(f *testing.F, runner runners.Runner) {
	f.Helper()
	c.NoCorpus = true
	s, err := c.begin(f.Context(), runner)
	if err == nil {
		err = s.replayStored(f.Context())
	}
	if err != nil {
		f.Fatal(err)
	}
	for seed := range byte(8) {
		input := make([]byte, 8<<10)
		_, _ = rand.NewChaCha8([32]byte{seed}).Read(input)
		f.Add(input)
	}
	programs := gen.Programs(s.host, s.engine.Features)
	padded := make([]byte, fuzzInput)
	var mu sync.Mutex
	f.Fuzz(func(t *testing.T, input []byte) {
		mu.Lock()
		defer mu.Unlock()
		clear(padded[copy(padded, input):])
		var p *program.Program
		// rapid logs what is drawn, and the whole tree would bury the shrunk program.
		size := rapid.Map(programs, func(drawn *program.Program) int { p = drawn; return len(p.Body) })
		rapid.MakeFuzz(func(t *rapid.T) { size.Draw(t, "statements") })(t, padded)
		s.Command = func(Origin) string { return fmt.Sprintf("go test -run '%s'", t.Name()) }
		if report, err := s.checkOne(t.Context(), p); err != nil {
			t.Fatal(err)
		} else if report != "" {
			t.Fatal("\n" + report)
		}
	})
}

// checkOne returns the report on a program's violation, if it has one that is not known.
func (s *session) checkOne(ctx context.Context, p *program.Program) (report string, err error) {
	f := &failure{subject: newSubject(p, Origin{Index: -1})}
	err = s.runEach(ctx, s.runner.Run, []*subject{f.subject}, 1, func(_ int, outcomes []outcome) { f.outcome = outcomes[0] })
	if err != nil || f.Verdict != oracle.Violates || s.explain(f) {
		return "", err
	}
	ctx, cancel := context.WithTimeout(ctx, fuzzShrinkTime)
	defer cancel()
	c, err := s.investigate(ctx, f)
	if s.Known.accepts(s.info.Name, c.ID()) || slices.ContainsFunc(s.causes, func(known *cause) bool { return known.AccountsFor(c.Finding) }) {
		return "", err
	}
	return text.Finding(result.Engine{Name: s.info.Name, Version: s.info.Version}, c.Finding), err
}
