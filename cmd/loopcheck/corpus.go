package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/loopcheck/loopcheck/corpus"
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
	Topic      corpus.Topic      `placeholder:"TOPIC" help:"Only puzzles on this topic, such as await or timers."`
	Difficulty corpus.Difficulty `placeholder:"easy|medium|hard" help:"Only puzzles of this difficulty."`
	Course     bool              `help:"Only the opening course."`
}

func (f puzzleFilter) read(names ...string) ([]corpus.Puzzle, error) {
	puzzles, err := f.corpusFlag.read(names...)
	if err != nil {
		return nil, err
	}
	puzzles = slices.DeleteFunc(puzzles, func(p corpus.Puzzle) bool {
		return f.Topic != "" && !slices.Contains(p.Topics, f.Topic) ||
			f.Difficulty != "" && p.Difficulty != f.Difficulty ||
			f.Course && p.Course == 0
	})
	if len(puzzles) == 0 {
		return nil, errors.New("no puzzle fits these flags")
	}
	return puzzles, nil
}
