package properties

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/txtar"

	"github.com/loopcheck/loopcheck/internal/output"
	"github.com/loopcheck/loopcheck/oracle"
	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/reports/result"
)

// Known is a file of findings that a project has accepted. docs/formats.md describes it.
type Known struct {
	path    string
	comment string
	entries []knownEntry
}

type knownEntry struct{ engine, id, source string }

// knownTitle marks a known file that has no entry to tell it by.
const knownTitle = "Findings that loopcheck accepts."

const knownComment = knownTitle + ` Each section is "-- ENGINE: RULE/OPERATION --", then
a program that shows it. Entries match by that cause, whatever the seed. Add comments
or delete entries as you like: updating keeps what you write.

`

const maxKnownSize = 16 << 20

var knownHeading = regexp.MustCompile(`^(.+?)\s*:\s*([a-z-]+)/([a-z,-]+)$`)

// ReadKnown reads a file of known findings. One that is to be updated may be missing, but
// must be one that Update can write, and that is not some other text.
func ReadKnown(path string, toUpdate bool) (*Known, error) {
	if toUpdate {
		if err := output.CheckFile(path); err != nil {
			return nil, err
		}
	}
	k := &Known{path: path, comment: knownComment}
	saved, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) && toUpdate {
		return k, nil
	} else if err != nil {
		return nil, err
	}
	text, err := program.ReadTrimmed(path, bytes.NewReader(saved), maxKnownSize)
	if err != nil {
		return nil, err
	}
	archive := txtar.Parse([]byte(text))
	k.comment = string(archive.Comment)
	line := strings.Count(k.comment, "\n") + 1
	for _, section := range archive.Files {
		parts := knownHeading.FindStringSubmatch(section.Name)
		if parts == nil || !slices.Contains(oracle.Rules(), oracle.Rule(parts[2])) {
			return nil, fmt.Errorf("%s:%d: %q is not ENGINE: RULE/OPERATION, with one of loopcheck's rules", path, line, section.Name)
		}
		var broken *program.Error
		if _, err := program.Parse(path, string(section.Data)); errors.As(err, &broken) {
			broken.Line += int32(line)
			return nil, broken
		}
		k.entries = append(k.entries, knownEntry{parts[1], parts[2] + "/" + parts[3], string(section.Data)})
		line += 1 + bytes.Count(section.Data, []byte("\n"))
	}
	if toUpdate && !k.recognisable() && strings.TrimSpace(k.comment) != "" {
		return nil, fmt.Errorf("%w\nif it is meant for known findings, begin it with the line: %s", output.Foreign(path), knownTitle)
	}
	return k, nil
}

// recognisable tells a known file from any other text, which txtar would take for a comment.
func (k *Known) recognisable() bool {
	return len(k.entries) > 0 || strings.Contains("\n"+k.comment, "\n"+knownTitle)
}

func (k *Known) of(engine string) []knownEntry {
	if k == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(k.entries), func(e knownEntry) bool { return e.engine != engine })
}

func (k *Known) accepts(engine, id string) bool {
	return slices.ContainsFunc(k.of(engine), func(e knownEntry) bool { return e.id == id })
}

// Stale returns the IDs of an engine's entries that no longer reproduce.
func (k *Known) Stale(engine result.Engine) []string {
	return slices.DeleteFunc(slices.Clone(engine.Passed), func(id string) bool { return !k.accepts(engine.Name, id) })
}

// Update adds the engines' findings to the file and marks them as known. It drops the
// entries that no longer reproduce, and leaves all else as it was written.
func (k *Known) Update(engines []result.Engine) error {
	// A person or another run may have changed the file during this one.
	current, err := ReadKnown(k.path, true)
	if err != nil {
		return err
	}
	*k = *current
	for _, engine := range engines {
		k.entries = slices.DeleteFunc(k.entries, func(e knownEntry) bool {
			return e.engine == engine.Name && slices.Contains(engine.Passed, e.id)
		})
		for i, f := range engine.Findings {
			if engine.Findings[i].Known = true; !k.accepts(engine.Name, f.ID()) {
				comment := "// " + strings.Join(strings.Fields(f.Summary), " ") + "\n"
				k.entries = append(k.entries, knownEntry{engine.Name, f.ID(), comment + f.Source + "\n"})
			}
		}
	}
	if !k.recognisable() {
		k.comment = knownComment + k.comment
	}
	archive := &txtar.Archive{Comment: []byte(k.comment)}
	for _, e := range k.entries {
		archive.Files = append(archive.Files, txtar.File{Name: e.engine + ": " + e.id, Data: []byte(e.source)})
	}
	return output.Replace(k.path, txtar.Format(archive))
}
