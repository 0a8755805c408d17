package mine

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/loopcheck/loopcheck/corpus"
	"github.com/loopcheck/loopcheck/internal/output"
)

var notInNames = regexp.MustCompile(`[^a-z0-9]+`)

// known returns the built-in puzzles, and those in dir if it exists.
func known(dir string) ([]corpus.Puzzle, error) {
	builtIn, err := corpus.All()
	there, damage := corpus.ReadDir(dir)
	if errors.Is(damage, os.ErrNotExist) {
		damage = nil
	}
	return append(builtIn, there...), cmp.Or(err, damage)
}

// CheckFolder returns an error if Save could save no draft in dir. It changes nothing.
func CheckFolder(dir string) error {
	_, err := known(dir)
	return cmp.Or(err, output.CheckFolder(dir))
}

// CheckNew returns an error if p is a duplicate of a built-in puzzle, or of one in dir.
func CheckNew(dir string, p corpus.Puzzle) error {
	others, err := known(dir)
	return cmp.Or(err, p.Distinct(others))
}

// Save writes a draft into dir, if it is a sound puzzle and a new one. It replaces no
// file, and returns the new one's path.
func Save(dir string, p corpus.Puzzle) (string, error) {
	others, err := known(dir)
	if err != nil {
		return "", err
	}
	name := cmp.Or(strings.Trim(notInNames.ReplaceAllString(strings.ToLower(p.Name), "-"), "-"), "puzzle")
	path := filepath.Join(dir, name+".txtar")
	for n := 2; exists(path); n++ {
		path = filepath.Join(dir, fmt.Sprintf("%s-%d.txtar", name, n))
	}
	// What is checked is the file, since an output can hold a line that txtar takes for a heading.
	text := p.Format()
	if p, err = corpus.Read(path, bytes.NewReader(text)); err != nil {
		return "", &Unfit{fmt.Errorf("a puzzle's file cannot hold it: %w", err)}
	}
	if err := p.Verify(others); err != nil {
		return "", &Unfit{err}
	}
	if err := output.MakeFolder(dir); err != nil {
		return "", err
	}
	return path, output.Replace(path, text)
}

// exists asks the file system, which may take two spellings for one name.
func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// Unfit is Save's error for a draft that makes no good puzzle.
type Unfit struct{ error }
