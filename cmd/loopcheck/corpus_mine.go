package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/loopcheck/loopcheck/corpus"
	"github.com/loopcheck/loopcheck/properties"
	"github.com/loopcheck/loopcheck/runners"
	"github.com/loopcheck/loopcheck/runners/faulty"
)

type corpusMine struct {
	Faults []string `arg:"" optional:"" name:"fault" help:"The built-in faulty engines to mine. The default is all, unless another engine is named."`
	draftFlag
	Engine    []string `sep:"none" placeholder:"NAME[=PATH]" help:"A real engine to mine: ${engines}. May be repeated."`
	Prelude   string   `placeholder:"FILE" help:"A script that runs before the programs on a real engine, such as a polyfill."`
	Transform string   `placeholder:"'CMD'" help:"A filter that rewrites the programs for a real engine, such as a compiler."`
	Seed      uint64   `default:"1" placeholder:"N" help:"Other seeds find other programs."`
	Programs  uint16   `default:"500" placeholder:"N" help:"How many programs to try on each engine. The default is ${default}."`
}

func (corpusMine) Help() string {
	return `Each finding of a short campaign becomes a draft, whose tempting answer is what the
engine printed. The new files' paths are printed: edit their words there.

Examples:

	loopcheck corpus mine --dir drafts
	loopcheck corpus mine --engine node --prelude polyfill.js`
}

func (c corpusMine) Validate() error {
	switch {
	case c.Programs == 0:
		return errors.New("--programs must be at least 1")
	case len(c.Engine) == 0 && c.Prelude+c.Transform != "":
		return errors.New("--prelude and --transform need --engine")
	}
	return nil
}

func (c corpusMine) Run() error {
	faults, err := c.faults()
	if err != nil {
		return err
	}
	ctx, stop := interruptible()
	defer stop()
	for _, fault := range faults {
		runner, err := fault.Open(ctx)
		if err == nil {
			err = c.mine(ctx, runner, fault)
		}
		if err != nil {
			return err
		}
	}
	for _, spec := range c.Engine {
		opened, err := engineFlags{Engine: []string{spec}, Prelude: c.Prelude, Transform: c.Transform}.open(ctx, "")
		if err == nil {
			err = c.mine(ctx, opened[0], faulty.Engine{Name: opened[0].Info().Name})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (c corpusMine) faults() ([]faulty.Engine, error) {
	all := slices.DeleteFunc(faulty.All(), func(e faulty.Engine) bool { return e.Legal })
	var names []string
	for _, e := range all {
		names = append(names, e.Name)
	}
	for _, name := range c.Faults {
		if _, err := corpus.OneOf("fault", names, name); err != nil {
			return nil, err
		}
	}
	everyOne := len(c.Faults)+len(c.Engine) == 0
	return slices.DeleteFunc(all, func(e faulty.Engine) bool { return !everyOne && !slices.Contains(c.Faults, e.Name) }), nil
}

// mine runs a campaign and closes the runner. Of a real engine, only the fault's Name is set.
func (c corpusMine) mine(ctx context.Context, runner runners.Runner, fault faulty.Engine) error {
	found, err := properties.Campaign{Seed: c.Seed, Programs: int(c.Programs), Features: fault.Features, NoCorpus: true}.Run(ctx, runner)
	if err = cmp.Or(err, runner.Close()); err != nil {
		return err
	}
	if len(found.Findings) == 0 {
		remark("%s: nothing found in %d programs", fault.Name, found.Programs)
	}
	_, err = c.saveFindings(found, func(p *corpus.Puzzle) {
		if fault.Fault == "" {
			p.Name = fault.Name + "-" + p.Name
			p.Explanation += fmt.Sprintf(" That is what %s %s printed.", fault.Name, found.Version)
		} else {
			p.Name = fault.Name
			p.Explanation += fmt.Sprintf(" It follows from this wrong idea: %s.", fault.Fault)
		}
	})
	return err
}
