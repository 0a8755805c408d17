// Package site writes the puzzles as a static site, with a page that explains a
// reader's own code.
package site

import (
	"cmp"
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"path/filepath"

	"github.com/loopcheck/loopcheck/corpus"
	"github.com/loopcheck/loopcheck/internal/output"
	"github.com/loopcheck/loopcheck/oracle/explain"
)

//go:embed static
var static embed.FS

// A puzzle is one as the pages take it.
type puzzle struct {
	corpus.Puzzle
	Choices   []string     `json:"choices"`
	Statement string       `json:"statement"`
	Run       *explain.Run `json:"run"`
}

// Write writes all of the site into dir but the playground's oracle, which BuildOracle adds.
// It writes nothing if it would replace a file that is not the site's.
func Write(dir string, puzzles []corpus.Puzzle) error {
	if err := output.CheckKinds(dir, kinds); err != nil {
		return err
	}
	data, err := describe(puzzles)
	if err != nil {
		return err
	}
	// The data is a script, so that the puzzles also work when opened as a file.
	files := map[string][]byte{
		"corpus.js":  fmt.Appendf(nil, "const corpus = %s;\n", data),
		"stepper.js": []byte(explain.Script), "stepper.css": []byte(explain.Style),
	}
	entries, err := fs.ReadDir(static, "static")
	for _, entry := range entries {
		content, failure := static.ReadFile("static/" + entry.Name())
		files[entry.Name()], err = content, cmp.Or(err, failure)
	}
	if err = cmp.Or(err, output.MakeFolder(dir)); err != nil {
		return err
	}
	for name, content := range files {
		if err := output.Replace(filepath.Join(dir, name), content); err != nil {
			return err
		}
	}
	return nil
}

func describe(puzzles []corpus.Puzzle) ([]byte, error) {
	list := make([]puzzle, len(puzzles))
	for i, p := range puzzles {
		run, err := explain.Record(explain.Input{Title: p.Title, Source: p.Source, Host: p.Hosts[0], Program: p.Program})
		if err != nil {
			return nil, fmt.Errorf("%s: %w", p.File, err)
		}
		list[i] = puzzle{p, p.Choices(), p.Rule.Statement(), run}
	}
	return json.Marshal(struct {
		Topics       []corpus.Topic      `json:"topics"`
		Difficulties []corpus.Difficulty `json:"difficulties"`
		Puzzles      []puzzle            `json:"puzzles"`
	}{corpus.Topics, corpus.Difficulties, list})
}
