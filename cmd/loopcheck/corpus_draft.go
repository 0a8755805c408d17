package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/loopcheck/loopcheck/corpus"
	"github.com/loopcheck/loopcheck/corpus/mine"
	"github.com/loopcheck/loopcheck/properties"
	"github.com/loopcheck/loopcheck/reports/result"
	"github.com/loopcheck/loopcheck/runners"
	"github.com/loopcheck/loopcheck/runners/faulty"
)

type draftFlag struct {
	Dir string `default:"puzzles" placeholder:"DIR" help:"The folder to write to. The default is ${default}."`
}

// saveFindings drafts a puzzle from each finding, lets edit change it, and counts those
// that were good enough to save.
func (f draftFlag) saveFindings(e result.Engine, edit func(*corpus.Puzzle)) (saved int, err error) {
	for _, finding := range e.Findings {
		p, flaw := mine.FromFinding(finding, e.Host)
		if flaw == nil {
			edit(&p)
			if flaw = f.save(p); flaw != nil && !errors.As(flaw, new(*mine.Unfit)) {
				return saved, flaw
			}
		}
		if flaw != nil {
			remark("left out %s on %s: %v", finding.ID(), e.Name, flaw)
		} else {
			saved++
		}
	}
	return saved, nil
}

func (f draftFlag) save(p corpus.Puzzle) error {
	path, err := mine.Save(f.Dir, p)
	if err != nil {
		return err
	}
	return printPlain(path)
}

type corpusAdd struct {
	File string `arg:"" help:"A JavaScript file, or the results of check --json in a .json file."`
	hostFlag
	draftFlag
	Tempting string `placeholder:"FILE" help:"The wrong output to set against the program. The default is its lines in the order of the text."`
	Finding  string `placeholder:"ID" help:"Take only this finding from the results."`
	Title    string `placeholder:"TEXT" help:"The point of the puzzle, which also names its file."`
}

func (corpusAdd) Help() string {
	return `The program is shrunk to the first mistake in the wrong output, and refused if a puzzle
differs from it only in names. The new file's path is printed: edit its words there.

Examples:

	loopcheck corpus add surprise.js --title 'await null still pauses'
	loopcheck corpus add surprise.js --tempting guess.txt --dir corpus/puzzles
	loopcheck check --engine bun --json > bun.json; loopcheck corpus add bun.json`
}

func (c corpusAdd) Run() error {
	if strings.HasSuffix(c.File, ".json") {
		return c.addFindings()
	}
	file, host, err := programFlags{File: c.File, hostFlag: c.hostFlag}.read()
	if err != nil {
		return err
	}
	// Shrinking could make a copy look new.
	if err := mine.CheckNew(c.Dir, corpus.Puzzle{Source: file.Program.String()}); err != nil {
		return err
	}
	var tempting []string
	if c.Tempting != "" {
		text, err := readText(c.Tempting)
		if err != nil {
			return err
		}
		tempting = corpus.Lines(text)
	}
	p, err := mine.FromProgram(context.Background(), file.Program, host, tempting)
	if errors.Is(err, mine.ErrLegal) && c.Tempting == "" {
		return errors.New("the program prints its lines in the order of its text: give a wrong output with --tempting FILE")
	} else if err != nil {
		return err
	}
	c.entitle(&p)
	return c.save(p)
}

func (c corpusAdd) entitle(p *corpus.Puzzle) {
	if title := strings.Join(strings.Fields(c.Title), " "); title != "" {
		p.Name, p.Title = title, title
	}
}

func (c corpusAdd) addFindings() error {
	text, err := readText(c.File)
	if err != nil {
		return err
	}
	var run result.Run
	if err := json.Unmarshal([]byte(text), &run); err != nil {
		return fmt.Errorf("%s: not the results of check --json: %w", c.File, err)
	} else if run.Format != result.Format {
		return fmt.Errorf("%s: this version of loopcheck reads results of format %d, not %d", c.File, result.Format, run.Format)
	}
	total := 0
	for _, e := range run.Engines {
		if e.Host, err = corpus.OneOf("host", corpus.Hosts, string(cmp.Or(c.Host, e.Host, corpus.Hosts[0]))); err != nil {
			return fmt.Errorf("%s: %w", c.File, err)
		}
		e.Findings = slices.DeleteFunc(e.Findings, func(f result.Finding) bool { return c.Finding != "" && f.ID() != c.Finding })
		saved, err := c.saveFindings(e, c.entitle)
		if total += saved; err != nil {
			return err
		}
	}
	if total == 0 {
		return fmt.Errorf("%s: no finding in it makes a new puzzle", c.File)
	}
	return nil
}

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
