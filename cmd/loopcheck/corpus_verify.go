package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/loopcheck/loopcheck/corpus"
	"github.com/loopcheck/loopcheck/oracle"
	"github.com/loopcheck/loopcheck/properties"
	"github.com/loopcheck/loopcheck/reports/result"
	"github.com/loopcheck/loopcheck/runners"
)

type corpusVerify struct {
	Names []string `arg:"" optional:"" name:"name" help:"Check just these puzzles."`
	corpusFlag
	Engine     []string `sep:"none" placeholder:"NAME[=PATH]" xor:"engines" help:"An engine to run them on: ${engines}. May be repeated. The default is chrome and node."`
	OracleOnly bool     `xor:"engines" help:"Run no engine."`
	Alone      bool     `help:"Run each as a plain script in a fresh page or process, which is slower than in batches."`
	Update     bool     `help:"First rewrite the legal outputs and the hosts in --dir, from the oracle."`
}

func (corpusVerify) Help() string {
	return `The exit status is 1 if a puzzle is unsound, or if an engine's output is illegal
or undecided.

Examples:

	loopcheck corpus verify
	loopcheck corpus verify --engine firefox --engine bun
	loopcheck corpus verify --dir corpus/puzzles --update --oracle-only`
}

func (c corpusVerify) Validate() error {
	if c.Update && c.Dir == "" {
		return errors.New("--update needs --dir DIR")
	}
	return nil
}

func (c corpusVerify) Run() error {
	all, err := c.read()
	if err != nil {
		return err
	}
	puzzles, err := c.read(c.Names...)
	if err != nil {
		return err
	}
	var sound []corpus.Puzzle
	var report []string
	for _, p := range puzzles {
		if p, err = c.updated(p); err != nil {
			return err
		}
		others := slices.DeleteFunc(slices.Clone(all), func(other corpus.Puzzle) bool { return other.Name == p.Name })
		if flaw := p.Verify(others); flaw != nil {
			report = append(report, fmt.Sprintf("%s: %v", p.File, flaw))
		} else {
			sound = append(sound, p)
		}
	}
	err = printPlain(append(report, fmt.Sprintf("oracle: %d of %d puzzles are sound", len(sound), len(puzzles)))...)
	if err == nil && !c.OracleOnly {
		err = c.onEngines(sound)
	}
	if err == nil && len(report) > 0 {
		return errViolation
	}
	return err
}

// updated rewrites a puzzle's file if that is asked for, and would change what it says.
func (c corpusVerify) updated(p corpus.Puzzle) (corpus.Puzzle, error) {
	if !c.Update {
		return p, nil
	}
	solved, flaw := p.Solved()
	if flaw != nil || bytes.Equal(solved.Format(), p.Format()) {
		return p, nil // Verify reports any flaw
	}
	text := solved.Format()
	// An output can hold a line that txtar takes for a heading.
	if _, err := corpus.Read(p.File, bytes.NewReader(text)); err != nil {
		return p, fmt.Errorf("%s is left as it was, since it cannot hold the legal outputs %q", p.File, solved.Legal)
	}
	if err := result.WriteFile(p.File, text); err != nil {
		return p, err
	}
	remark("updated %s", p.File)
	return solved, nil
}

func (c corpusVerify) onEngines(puzzles []corpus.Puzzle) (verdict error) {
	ctx, stop := interruptible()
	defer stop()
	specs := c.Engine
	if len(specs) == 0 {
		specs = []string{"chrome", "node"}
	}
	for _, spec := range specs {
		opened, err := engineFlags{Engine: []string{spec}}.open(ctx, "")
		if errors.Is(err, runners.ErrNotFound) && len(c.Engine) == 0 {
			return fmt.Errorf("%w\nor choose other engines with --engine, or none with --oracle-only", err)
		} else if err != nil {
			return err
		}
		if err = cmp.Or(c.onEngine(ctx, opened[0], puzzles), opened[0].Close()); errors.Is(err, errViolation) {
			verdict = err
		} else if err != nil {
			return err
		}
	}
	return verdict
}

func (c corpusVerify) onEngine(ctx context.Context, runner runners.Runner, puzzles []corpus.Puzzle) error {
	answers, err := properties.RunPuzzles(ctx, runner, puzzles, c.Alone)
	if err != nil {
		return err
	}
	info, count := runner.Info(), map[oracle.Verdict]int{}
	var report []string
	for _, a := range answers {
		if count[a.Verdict]++; a.Verdict == oracle.Conforms {
			continue
		}
		detail := cmp.Or(a.Doubt, a.Deviations.String())
		if a.Violation != nil {
			detail = a.Violation.Summary
		}
		report = append(report, fmt.Sprintf("%s: %s on %s: %s", a.Puzzle.Name, a.Verdict, info.Name, detail))
	}
	report = append(report, fmt.Sprintf("%s %s: %d conform, %d deviate, %d violate, %d undecided; %d need another host or feature", info.Name, info.Version,
		count[oracle.Conforms], count[oracle.Deviates], count[oracle.Violates], count[oracle.Undecided], len(puzzles)-len(answers)))
	if err = printPlain(report...); err == nil && count[oracle.Violates]+count[oracle.Undecided] > 0 {
		return errViolation
	}
	return err
}
