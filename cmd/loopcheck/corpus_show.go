package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/loopcheck/loopcheck/corpus"
)

type corpusShow struct {
	Name string `arg:"" help:"A name that list prints."`
	corpusFlag
	Source bool `help:"Print only the program, to pass on to another command."`
}

func (corpusShow) Help() string {
	return `Examples:

	loopcheck corpus show return-await-is-faster
	loopcheck corpus show --source real-click | loopcheck explain -`
}

func (c corpusShow) Run() error {
	puzzles, err := c.read(c.Name)
	if err != nil {
		return err
	}
	p := puzzles[0]
	if c.Source {
		return printLines(corpus.Lines(p.Source))
	}
	return printPlain(slices.Concat(question(p), solution(p))...)
}

func question(p corpus.Puzzle) []string {
	facts := fmt.Sprintf("%s: %s; %s; runs on %s", p.Name, corpus.List(p.Topics), p.Difficulty, corpus.List(p.Hosts))
	return append([]string{p.Title, facts, ""}, block(corpus.Lines(p.Source))...)
}

func solution(p corpus.Puzzle) (lines []string) {
	heading := "Legal:"
	for _, legal := range p.Legal {
		lines, heading = append(append(lines, heading), block(legal)...), "Also legal:"
	}
	return slices.Concat(lines, []string{"Tempting, but wrong:"}, block(p.Tempting), p.Paragraph(),
		[]string{"", "Rule: " + p.Rule.Statement(), "      " + p.Link})
}

// block indents lines, and ends them with an empty one.
func block(lines []string) (indented []string) {
	for _, line := range lines {
		indented = append(indented, "    "+strings.ReplaceAll(line, "\t", "  "))
	}
	return append(indented, "")
}
