package main

import (
	"fmt"
	"os"
	"slices"

	"github.com/loopcheck/loopcheck/corpus"
	"github.com/loopcheck/loopcheck/program"
)

type corpusList struct {
	puzzleFilter
	JSON bool `help:"Print one JSON object a line."`
}

func (c corpusList) Run() error {
	puzzles, err := c.read()
	if err != nil {
		return err
	}
	if c.JSON {
		return printPuzzlesAsJSON(puzzles)
	}
	width := len(slices.MaxFunc(puzzles, func(a, b corpus.Puzzle) int { return len(a.Name) - len(b.Name) }).Name)
	var rows []string
	for _, p := range puzzles {
		rows = append(rows, fmt.Sprintf("%-*s  %-6s  %s", width, p.Name, p.Difficulty, p.Title))
	}
	return printPlain(rows...)
}

func printPuzzlesAsJSON(puzzles []corpus.Puzzle) error {
	out := jsonLines(os.Stdout)
	for _, p := range puzzles {
		if err := out.Encode(struct {
			corpus.Puzzle
			Host     program.Host     `json:"host"`
			Features program.Features `json:"features"`
		}{p, p.Hosts[0], p.Features()}); err != nil {
			return err
		}
	}
	return nil
}
