package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/loopcheck/loopcheck/corpus"
	"github.com/loopcheck/loopcheck/internal/output"
	"github.com/loopcheck/loopcheck/oracle"
	"github.com/loopcheck/loopcheck/properties"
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
or undecided. It is 2 if no engine could run any of the puzzles.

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
	if c.Update {
		if puzzles, err = update(puzzles); err != nil {
			return err
		}
	}
	var sound []corpus.Puzzle
	var report []string
	for _, p := range puzzles {
		others := slices.DeleteFunc(slices.Clone(all), func(other corpus.Puzzle) bool { return other.Name == p.Name })
		if flaw := p.Verify(others); flaw != nil {
			report = append(report, fmt.Sprintf("%s: %v", p.File, flaw))
		} else {
			sound = append(sound, p)
		}
	}
	err = printPlain(append(report, fmt.Sprintf("oracle: %d of %d puzzles are sound", len(sound), len(puzzles)))...)
	if err == nil && !c.OracleOnly {
		err = untilSignal(windDown, func(ctx context.Context) error { return c.onEngines(ctx, sound) })
	}
	if err == nil && len(report) > 0 {
		return errViolation
	}
	return err
}

// update solves the puzzles again, and rewrites the files that would then say something
// else. It rewrites none unless it can rewrite all.
func update(puzzles []corpus.Puzzle) ([]corpus.Puzzle, error) {
	var changed []corpus.Puzzle
	for i, p := range puzzles {
		solved, flaw := p.Solved()
		if flaw != nil || bytes.Equal(solved.Format(), p.Format()) {
			continue // Verify reports any flaw
		}
		// An output can hold a line that txtar takes for a heading.
		if _, err := corpus.Read(p.File, bytes.NewReader(solved.Format())); err != nil {
			return nil, fmt.Errorf("%s is left as it was, since it cannot hold the legal outputs %q", p.File, solved.Legal)
		}
		if err := output.CheckFile(p.File); err != nil {
			return nil, err
		}
		puzzles[i], changed = solved, append(changed, solved)
	}
	return puzzles, untilSignal(0, func(context.Context) error {
		for _, p := range changed {
			if err := output.Replace(p.File, p.Format()); err != nil {
				return err
			}
			remark("updated %s", p.File)
		}
		return nil
	})
}

func (c corpusVerify) onEngines(ctx context.Context, puzzles []corpus.Puzzle) (verdict error) {
	specs := c.Engine
	if len(specs) == 0 {
		specs = []string{"chrome", "node"}
	}
	answered := false
	for _, spec := range specs {
		opened, err := engineFlags{Engine: []string{spec}}.open(ctx, "")
		if err != nil && len(c.Engine) == 0 && ctx.Err() == nil {
			remark("note: %v", err)
			continue
		} else if err != nil {
			return err
		}
		answers, err := properties.RunPuzzles(ctx, opened[0], puzzles, c.Alone)
		if err = cmp.Or(err, opened[0].Close()); err != nil {
			return err
		}
		answered = answered || len(answers) > 0
		err = printAnswers(opened[0].Info(), answers, len(puzzles))
		if errors.Is(err, errViolation) {
			verdict = err
		} else if err != nil {
			return err
		}
	}
	if !answered && len(puzzles) > 0 {
		return errors.New("no engine ran a puzzle: choose others with --engine, or none with --oracle-only")
	}
	return verdict
}

// printAnswers returns errViolation unless all are legal.
func printAnswers(info runners.Info, answers []properties.Answer, puzzles int) error {
	count := map[oracle.Verdict]int{}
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
		count[oracle.Conforms], count[oracle.Deviates], count[oracle.Violates], count[oracle.Undecided], puzzles-len(answers)))
	err := printPlain(report...)
	if err == nil && count[oracle.Violates]+count[oracle.Undecided] > 0 {
		return errViolation
	}
	return err
}
