package main

import (
	"errors"

	"github.com/loopcheck/loopcheck/corpus"
	"github.com/loopcheck/loopcheck/corpus/mine"
	"github.com/loopcheck/loopcheck/reports/result"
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
