// Package corpus holds the puzzles: small programs, each of which tells the standards
// from one wrong idea of the event loop. docs/puzzles.md describes their files.
package corpus

import (
	"cmp"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/loopcheck/loopcheck/oracle"
	"github.com/loopcheck/loopcheck/program"
)

// A Puzzle is a program with its legal outputs, and a wrong one that is easy to believe.
type Puzzle struct {
	// Name is that of its file, without the extension.
	Name       string     `json:"name"`
	Title      string     `json:"title"`
	Topics     []Topic    `json:"topics"`
	Difficulty Difficulty `json:"difficulty"`
	// Course is its place in the opening course, from 1, or else 0.
	Course int `json:"course,omitempty"`
	// Hosts lists those on which Legal holds. The first is the one that it is explained on.
	Hosts []program.Host `json:"hosts"`
	Rule  oracle.Rule    `json:"rule"`
	Link  string         `json:"link"`

	Source string `json:"source"`
	// Legal holds every legal output, the likeliest first.
	Legal       [][]string `json:"legal"`
	Tempting    []string   `json:"tempting"`
	Explanation string     `json:"explanation"`

	// Program is the tree of Source, and File is where the puzzle was read from.
	Program *program.Program `json:"-"`
	File    string           `json:"-"`

	// comments are kept, so that rewriting a file loses nothing.
	comments []string
}

// A Topic is a subject that puzzles are grouped by.
type Topic string

// Topics lists the topics, in the order that they are best learnt in.
var Topics = []Topic{"basics", "promises", "await", "timers", "adoption", "errors", "finally", "combinators",
	"thenables", "generators", "async-generators", "for-await", "patches", "events", "observers", "aborts",
	"messages", "frames", "requests", "node"}

// UnmarshalText accepts one of Topics.
func (t *Topic) UnmarshalText(text []byte) (err error) {
	*t, err = oneOf("topic", Topics, string(text))
	return err
}

// A Difficulty says how much one has to know to solve a puzzle.
type Difficulty string

// Difficulties lists the difficulties, the easiest first.
var Difficulties = []Difficulty{"easy", "medium", "hard"}

// UnmarshalText accepts one of Difficulties.
func (d *Difficulty) UnmarshalText(text []byte) (err error) {
	*d, err = oneOf("difficulty", Difficulties, string(text))
	return err
}

// Accepts reports whether the lines are a legal output.
func (p Puzzle) Accepts(lines []string) bool {
	return slices.ContainsFunc(p.Legal, func(legal []string) bool { return slices.Equal(legal, lines) })
}

// Choices returns, sorted, the lines that an answer is made from: enough for each
// legal output, and for the tempting one.
func (p Puzzle) Choices() (choices []string) {
	have := map[string]int{}
	for _, output := range append([][]string{p.Tempting}, p.Legal...) {
		need := map[string]int{}
		for _, line := range output {
			if need[line]++; need[line] > have[line] {
				have[line]++
				choices = append(choices, line)
			}
		}
	}
	slices.Sort(choices)
	return choices
}

const extension = ".txtar"

//go:embed puzzles/*.txtar
var embedded embed.FS

var builtIn = sync.OnceValues(func() ([]Puzzle, error) {
	folder, err := fs.Sub(embedded, "puzzles")
	if err != nil {
		return nil, err
	}
	return load(folder, "")
})

// All returns the built-in puzzles: the course, then the rest by topic and difficulty.
// They are read on the first call.
func All() ([]Puzzle, error) {
	puzzles, err := builtIn()
	return slices.Clone(puzzles), err
}

// ReadDir returns the puzzles in a folder, in the same order as All.
func ReadDir(dir string) ([]Puzzle, error) {
	if info, err := os.Stat(dir); err != nil {
		return nil, err
	} else if !info.IsDir() {
		return nil, fmt.Errorf("%s is no folder", dir)
	}
	return load(os.DirFS(dir), dir)
}

func load(folder fs.FS, dir string) (puzzles []Puzzle, err error) {
	entries, err := fs.ReadDir(folder, ".")
	for _, entry := range entries {
		if name := entry.Name(); path.Ext(name) == extension && !strings.HasPrefix(name, ".") {
			p, damage := loadFile(folder, name, filepath.Join(dir, name))
			puzzles, err = append(puzzles, p), errors.Join(err, damage)
		}
	}
	if err != nil {
		return nil, err
	}
	slices.SortFunc(puzzles, compare)
	return puzzles, nil
}

func loadFile(folder fs.FS, name, fullName string) (Puzzle, error) {
	file, err := folder.Open(name)
	if err != nil {
		return Puzzle{}, err
	}
	p, err := Read(fullName, file)
	return p, cmp.Or(err, file.Close())
}

func compare(a, b Puzzle) int {
	return cmp.Or(
		cmp.Compare(uint(a.Course-1), uint(b.Course-1)), // which puts 0 last
		slices.Index(Topics, a.Topics[0])-slices.Index(Topics, b.Topics[0]),
		slices.Index(Difficulties, a.Difficulty)-slices.Index(Difficulties, b.Difficulty),
		strings.Compare(a.Name, b.Name))
}
