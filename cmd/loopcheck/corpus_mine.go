package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/loopcheck/loopcheck/corpus"
	"github.com/loopcheck/loopcheck/corpus/mine"
	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/properties"
	"github.com/loopcheck/loopcheck/runners"
	"github.com/loopcheck/loopcheck/runners/faulty"
)

type corpusMine struct {
	Faults []string `arg:"" optional:"" name:"fault" help:"The built-in faulty engines to mine. The default is all but the held-out ones, unless --engine is given. An unknown name gives the list."`
	draftFlag
	Engine    []string `sep:"none" placeholder:"NAME[=PATH]" help:"A real engine to mine: ${engines}. May be repeated."`
	Prelude   []string `sep:"none" placeholder:"FILE" help:"A script that runs before the programs on a real engine, such as a polyfill."`
	Transform []string `sep:"none" placeholder:"'CMD'" help:"A filter that rewrites the programs for a real engine, such as a compiler."`
	Seed      uint64   `default:"1" placeholder:"N" help:"Other seeds find other programs. The default is ${default}."`
	Programs  uint16   `default:"500" placeholder:"N" help:"How many programs to try on each engine. The default is ${default}."`
}

func (corpusMine) Help() string {
	return `Each finding of a short campaign becomes a draft, whose tempting answer is what the
engine printed. The new files' paths are printed: edit their words there.

Examples:

	loopcheck corpus mine queue-microtask-is-task --dir drafts
	loopcheck corpus mine --engine node --prelude polyfill.js`
}

func (c corpusMine) Validate() error {
	switch {
	case c.Programs == 0:
		return errors.New("--programs must be at least 1")
	case len(c.Engine) == 0 && len(c.Prelude)+len(c.Transform) > 0:
		return errors.New("--prelude and --transform need --engine")
	}
	return nil
}

func (c corpusMine) Run() error {
	faults, err := c.faults()
	if err != nil {
		return err
	}
	if err := mine.CheckFolder(c.Dir); err != nil {
		return err
	}
	return untilSignal(windDown, func(ctx context.Context) error { return c.mineAll(ctx, faults) })
}

func (c corpusMine) mineAll(ctx context.Context, faults []faulty.Engine) error {
	for _, fault := range faults {
		if err := c.mineFault(ctx, fault); err != nil {
			return err
		}
	}
	for _, spec := range c.Engine {
		if err := c.mineEngine(ctx, spec); err != nil {
			return err
		}
	}
	return nil
}

func (c corpusMine) faults() (chosen []faulty.Engine, err error) {
	var names []string
	everyOne := len(c.Faults)+len(c.Engine) == 0
	for _, e := range faulty.All() {
		if e.Legal {
			continue
		}
		names = append(names, e.Name)
		if everyOne && !e.HeldOut || slices.Contains(c.Faults, e.Name) {
			chosen = append(chosen, e)
		}
	}
	for _, name := range c.Faults {
		if !slices.Contains(names, name) {
			return nil, fmt.Errorf("unknown fault %q: choose from %s", name, strings.Join(names, ", "))
		}
	}
	return chosen, nil
}

func (c corpusMine) mineFault(ctx context.Context, fault faulty.Engine) error {
	runner, err := fault.Open()
	if err != nil {
		return err
	}
	return c.mine(ctx, runner, fault.Features, func(p *corpus.Puzzle) {
		p.Name = fault.Name
		p.Explanation += fmt.Sprintf(" It follows from this wrong idea: %s.", fault.Fault)
	})
}

func (c corpusMine) mineEngine(ctx context.Context, spec string) error {
	opened, err := engineFlags{Engine: []string{spec}, Prelude: c.Prelude, Transform: c.Transform}.open(ctx, "")
	if err != nil {
		return err
	}
	info := opened[0].Info()
	return c.mine(ctx, opened[0], 0, func(p *corpus.Puzzle) {
		p.Name = info.Name + "-" + p.Name
		p.Explanation += fmt.Sprintf(" That is what %s %s printed.", info.Name, info.Version)
	})
}

// mine runs a campaign, closes the runner, and saves each finding as a draft that edit has changed.
// A campaign that is cut short still gives what it has found.
func (c corpusMine) mine(ctx context.Context, runner runners.Runner, features program.Features, edit func(*corpus.Puzzle)) error {
	found, err := properties.Campaign{Seed: c.Seed, Programs: int(c.Programs), Features: features, NoCorpus: true}.Run(ctx, runner)
	err = cmp.Or(err, runner.Close())
	if err == nil && len(found.Findings) == 0 {
		remark("%s: nothing found in %d programs", found.Name, found.Programs)
	}
	_, unsaved := c.saveFindings(found, edit)
	return errors.Join(err, unsaved)
}
