package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/loopcheck/loopcheck/corpus"
	"github.com/loopcheck/loopcheck/corpus/mine"
	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/reports/result"
)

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

func (c corpusAdd) fromResults() bool { return strings.EqualFold(filepath.Ext(c.File), ".json") }

func (c corpusAdd) Validate() error {
	switch {
	case c.fromResults() && c.Tempting != "":
		return errors.New("--tempting is for a program: a finding's tempting answer is what the engine printed")
	case !c.fromResults() && c.Finding != "":
		return errors.New("--finding is for the results of check --json, in a .json file")
	}
	return nil
}

func (c corpusAdd) Run() error {
	if err := mine.CheckFolder(c.Dir); err != nil {
		return err
	}
	if c.fromResults() {
		return untilSignal(0, func(context.Context) error { return c.addFindings() })
	}
	return c.addProgram()
}

func (c corpusAdd) addProgram() error {
	file, host, err := programFlags{File: c.File, hostFlag: c.hostFlag}.read()
	if err != nil {
		return err
	}
	if c.Host == "" && file.Program.Setup.Module {
		host = program.Node // a puzzle needs the features of its host, and only this one has modules
	}
	// Shrinking could make a copy look new.
	if err := mine.CheckNew(c.Dir, corpus.Puzzle{Source: file.Program.String()}); err != nil {
		return err
	}
	var tempting []string
	if c.Tempting != "" {
		if tempting, _, err = readObserved(c.Tempting, file.Program, host); err != nil {
			return err
		}
	}
	return untilSignal(windDown, func(ctx context.Context) error {
		return cmp.Or(c.draft(ctx, file.Program, host, tempting), ctx.Err())
	})
}

// draft saves the program as far as it has shrunk when ctx ends.
func (c corpusAdd) draft(ctx context.Context, whole *program.Program, host program.Host, tempting []string) error {
	p, err := mine.FromProgram(ctx, whole, host, tempting)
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
	var run result.Run
	if err := result.Load(c.File, &run); err != nil {
		return err
	}
	total := 0
	for _, e := range run.Engines {
		e.Host = cmp.Or(c.Host, e.Host, program.Web)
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
