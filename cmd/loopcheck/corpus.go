package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/loopcheck/loopcheck/corpus"
	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/reports/text"
)

type corpusCommand struct {
	List   corpusList   `cmd:"" help:"List the puzzles, the course first."`
	Show   corpusShow   `cmd:"" help:"Print a puzzle with its answer."`
	Quiz   corpusQuiz   `cmd:"" help:"Solve puzzles in the terminal."`
	Site   corpusSite   `cmd:"" help:"Write the puzzles and a playground as a static site."`
	Verify corpusVerify `cmd:"" help:"Check the puzzles against the oracle and real engines."`
	Add    corpusAdd    `cmd:"" help:"Draft a puzzle from a program, or from the findings of check --json."`
	Mine   corpusMine   `cmd:"" help:"Draft puzzles from what faulty engines get wrong."`
}

type corpusFlag struct {
	Dir string `placeholder:"DIR" help:"Read the puzzles in this folder, in place of the built-in ones."`
}

// read returns the named puzzles, or all if none is named.
func (f corpusFlag) read(names ...string) (named []corpus.Puzzle, err error) {
	var all []corpus.Puzzle
	if f.Dir == "" {
		all, err = corpus.All()
	} else if all, err = corpus.ReadDir(f.Dir); err == nil && len(all) == 0 {
		err = fmt.Errorf("%s has no .txtar files", f.Dir)
	}
	if err != nil || len(names) == 0 {
		return all, err
	}
	for _, name := range names {
		i := slices.IndexFunc(all, func(p corpus.Puzzle) bool { return p.Name == name })
		if i < 0 {
			return nil, fmt.Errorf("no puzzle is named %q: \"loopcheck corpus list\" gives the names", name)
		}
		named = append(named, all[i])
	}
	return named, nil
}

// puzzleFilter holds the flags that pick puzzles.
type puzzleFilter struct {
	corpusFlag
	Topic      string `placeholder:"TOPIC" help:"Only puzzles on this topic, such as await or timers."`
	Difficulty string `placeholder:"easy|medium|hard" help:"Only puzzles of this difficulty."`
	Course     bool   `help:"Only the opening course."`
}

func (f puzzleFilter) read(names ...string) ([]corpus.Puzzle, error) {
	topic, badTopic := corpus.OneOf("topic", corpus.Topics, cmp.Or(f.Topic, string(corpus.Topics[0])))
	difficulty, badDifficulty := corpus.OneOf("difficulty", corpus.Difficulties, cmp.Or(f.Difficulty, string(corpus.Difficulties[0])))
	puzzles, err := f.corpusFlag.read(names...)
	if err = cmp.Or(badTopic, badDifficulty, err); err != nil {
		return nil, err
	}
	puzzles = slices.DeleteFunc(puzzles, func(p corpus.Puzzle) bool {
		return f.Topic != "" && !slices.Contains(p.Topics, topic) || f.Difficulty != "" && p.Difficulty != difficulty || f.Course && p.Course == 0
	})
	if len(puzzles) == 0 {
		return nil, errors.New("no puzzle fits these flags")
	}
	return puzzles, nil
}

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
	out := json.NewEncoder(os.Stdout)
	out.SetEscapeHTML(false)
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

// printPlain prints lines that may hold a user's or an engine's text.
func printPlain(lines ...string) error {
	plain := make([]string, len(lines))
	for i, line := range lines {
		plain[i] = text.Plain(line)
	}
	return printLines(plain)
}
