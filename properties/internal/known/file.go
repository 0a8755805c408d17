// Package known reads and updates the file of findings that a project has accepted.
// docs/formats.md describes it.
package known

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/txtar"

	"github.com/loopcheck/loopcheck/internal/output"
	"github.com/loopcheck/loopcheck/oracle"
	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/reports/result"
)

// A File is a file of known findings. A nil File has none.
type File struct {
	path, comment string
	entries       []Entry
	toUpdate      bool
}

// An Entry is one accepted finding.
type Entry struct {
	Engine, ID string
	// Source is its witness, with the user's comments.
	Source string
	// Record is nil in an entry that was written by hand, or in the unversioned format.
	Record *Record
}

const (
	format  = 2
	maxSize = 16 << 20
	// title marks a known file that has no entry to tell it by.
	title        = "Findings that loopcheck accepts."
	recordSuffix = " (record)"
)

var (
	heading    = regexp.MustCompile(`^(.+?)\s*:\s*([a-z0-9,/-]+)$`)
	formatLine = regexp.MustCompile(`(?m)^format: *(\d+)$`)
)

// Read reads a file. One that is to be updated may be missing, but must be one that Update
// can write, and that is not some other text.
func Read(path string, toUpdate bool) (*File, error) {
	if toUpdate {
		if err := output.CheckFile(path); err != nil {
			return nil, err
		}
	}
	f := &File{path: path, toUpdate: toUpdate}
	saved, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) && toUpdate {
		return f, nil
	} else if err != nil {
		return nil, err
	}
	text, err := program.ReadTrimmed(path, bytes.NewReader(saved), maxSize)
	if err != nil {
		return nil, err
	}
	if err := f.parse(txtar.Parse([]byte(text))); err != nil {
		return nil, err
	}
	if toUpdate && !f.recognisable() && strings.TrimSpace(f.comment) != "" {
		return nil, fmt.Errorf("%w\nif it is meant for known findings, begin it with the line: %s", output.Foreign(path), title)
	}
	return f, nil
}

func (f *File) parse(archive *txtar.Archive) error {
	f.comment = string(archive.Comment)
	if match := formatLine.FindStringSubmatch(f.comment); match != nil {
		if version, _ := strconv.Atoi(match[1]); version > format {
			return fmt.Errorf("%s %w", f.path, result.ErrNewer)
		}
	}
	records := map[[2]string]*Record{}
	line := strings.Count(f.comment, "\n") + 1
	for _, section := range archive.Files {
		name, isRecord := strings.CutSuffix(section.Name, recordSuffix)
		entry, err := parseHeading(name)
		if err != nil {
			return fmt.Errorf("%s:%d: %w", f.path, line, err)
		}
		if isRecord {
			records[entry.key()], err = parseRecord(string(section.Data))
		} else {
			entry.Source = string(section.Data)
			f.entries = append(f.entries, entry)
			_, err = program.Parse(f.path, entry.Source)
		}
		if broken, ok := errors.AsType[*program.Error](err); ok {
			broken.File, broken.Line = f.path, broken.Line+int32(line)
			return broken
		}
		line += 1 + bytes.Count(section.Data, []byte("\n"))
	}
	for i, entry := range f.entries {
		f.entries[i].Record = records[entry.key()]
	}
	return nil
}

func parseHeading(name string) (Entry, error) {
	parts := heading.FindStringSubmatch(name)
	if parts == nil {
		return Entry{}, fmt.Errorf("%q is not ENGINE: ID", name)
	}
	entry := Entry{Engine: parts[1], ID: parts[2]}
	if rule, _, named := entry.RuleAndOperation(); named && !slices.Contains(oracle.Rules(), rule) {
		return Entry{}, fmt.Errorf("%q is not ENGINE: RULE/OPERATION, with one of loopcheck's rules", name)
	}
	return entry, nil
}

func (e Entry) key() [2]string { return [2]string{e.Engine, e.ID} }

// RuleAndOperation takes apart an ID of the unversioned format.
func (e Entry) RuleAndOperation() (rule oracle.Rule, operation string, ok bool) {
	name, operation, ok := strings.Cut(e.ID, "/")
	return oracle.Rule(name), operation, ok
}

// recognisable tells a known file from any other text, which txtar would take for a comment.
func (f *File) recognisable() bool {
	return len(f.entries) > 0 || strings.Contains("\n"+f.comment, "\n"+title)
}

// Of returns an engine's entries.
func (f *File) Of(engine string) []Entry {
	if f == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(f.entries), func(e Entry) bool { return e.Engine != engine })
}

// ToUpdate reports whether the file was read in order to be updated.
func (f *File) ToUpdate() bool { return f != nil && f.toUpdate }

// Stale returns the IDs of an engine's entries that no longer reproduce.
func (f *File) Stale(engine result.Engine) (ids []string) {
	for _, e := range f.Of(engine.Name) {
		if slices.Contains(engine.Passed, e.ID) {
			ids = append(ids, e.ID)
		}
	}
	return ids
}

// HasRecord reports whether an entry says what it was found under. Update removes no other.
func (f *File) HasRecord(engine, id string) bool {
	return slices.ContainsFunc(f.Of(engine), func(e Entry) bool { return e.ID == id && e.Record != nil })
}

// bytes puts the records last, since people have little need to read them.
func (f *File) bytes() []byte {
	archive := &txtar.Archive{Comment: []byte(f.comment)}
	for _, e := range f.entries {
		archive.Files = append(archive.Files, txtar.File{Name: e.Engine + ": " + e.ID, Data: []byte(e.Source)})
	}
	for _, e := range f.entries {
		if e.Record != nil {
			archive.Files = append(archive.Files, txtar.File{Name: e.Engine + ": " + e.ID + recordSuffix, Data: []byte(e.Record.String())})
		}
	}
	return txtar.Format(archive)
}
