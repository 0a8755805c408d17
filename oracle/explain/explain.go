// Package explain shows a run of the oracle step by step, in a terminal or as a page.
package explain

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/loopcheck/loopcheck/oracle"
	"github.com/loopcheck/loopcheck/program"
)

// The most steps that a Run holds besides its last, and how many if the program is not run to its end.
const maxSteps, endlessSteps = 25_000, 200

// Input is a program to explain.
type Input struct {
	// Title heads the explanation, and names the program in errors.
	Title  string
	Source string
	// Host is by default the one whose APIs the program uses.
	Host program.Host
	// Observed is what an engine printed. Unless it is nil, the run is the legal one
	// nearest to it, with a mark where the engine left the legal orders.
	Observed []string
	// Program is the tree of Source, for a caller that has it already.
	Program *program.Program
}

// A Run is an explanation. As JSON it is what the stepper of Script takes.
type Run struct {
	Title  string       `json:"title"`
	Source string       `json:"source"`
	Host   program.Host `json:"host"`
	// Lines is the output up to the last step.
	Lines []string `json:"lines"`
	// Headings names the columns of each step.
	Headings []string `json:"headings"`
	Steps    []Step   `json:"steps"`
	// Entries holds all that ever stands in a column, since most stays for many steps.
	Entries []Entry `json:"entries"`
	// Parting is set if the observed lines are illegal.
	Parting *Parting `json:"parting,omitempty"`
	// Endless says why the program never ends or is too long, if it was stopped. The steps are then its first few.
	Endless error `json:"-"`
}

// A Step is one thing that the loop did, with the state just after it.
type Step struct {
	// Line is the line of the source, or 0 for what the loop does by itself.
	Line int `json:"line"`
	// Why is one sentence, and Choice another where the loop could have done otherwise.
	Why    string `json:"why"`
	Choice string `json:"choice,omitempty"`
	// Now is the time in milliseconds, and Printed counts the lines so far.
	Now     int      `json:"now"`
	Printed int      `json:"printed"`
	Columns []Column `json:"columns"`
}

// A Column is the top of the stack, or the front of a queue.
type Column struct {
	// Entries holds indexes into the Run's, and More counts those left out.
	Entries []int `json:"entries,omitempty"`
	More    int   `json:"more,omitempty"`
}

// An Entry is a function that is running, or something that has yet to run.
type Entry struct {
	Name   string `json:"name"`
	Detail string `json:"detail,omitempty"`
}

// A Parting is where an engine left the legal orders.
type Parting struct {
	// Step indexes the Run's steps, and Legal counts the lines that agree.
	Step     int      `json:"step"`
	Legal    int      `json:"legal"`
	Observed []string `json:"observed"`
	Summary  string   `json:"summary"`
}

// Record runs a program on the oracle and returns its steps. A program that the
// oracle refuses is an error.
func Record(in Input) (run *Run, err error) {
	p := in.Program
	if p == nil {
		if p, err = program.Parse(in.Title, in.Source); err != nil {
			return nil, err
		}
	}
	r := newRecorder(&Run{Title: in.Title, Source: in.Source, Host: cmp.Or(in.Host, p.Host())})
	if r.Lines, err = oracle.Observe(p, r.Host, in.Observed, r.observe); oracle.IsUnfinished(err) && in.Observed == nil {
		r.Endless = err
	} else if err != nil {
		return nil, err
	}
	r.finish()
	if in.Observed != nil {
		if r.Parting, err = r.part(p, in.Observed); err != nil {
			return nil, err
		}
	}
	return r.Run, nil
}

// part asks the judge first: a search that gave up also leaves a run that differs.
func (r *Run) part(p *program.Program, observed []string) (*Parting, error) {
	j, err := oracle.Judge(p, r.Host, program.Trace{Lines: observed}, program.NodeVersions)
	if err != nil || j.Verdict != oracle.Violates {
		return nil, err
	}
	legal := j.Violation.Legal
	at := slices.IndexFunc(r.Steps, func(s Step) bool { return s.Printed > legal })
	if at < 0 {
		at = len(r.Steps) - 1
	}
	return &Parting{at, legal, observed, fmt.Sprintf("Here the engine left the legal orders: %s.", j.Violation.Summary)}, nil
}
