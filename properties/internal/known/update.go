package known

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/lockedfile"

	"github.com/loopcheck/loopcheck/internal/output"
	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/properties/internal/cause"
	"github.com/loopcheck/loopcheck/reports/result"
)

const introduction = title + ` Each section is "-- ENGINE: ID --", then a program that
shows the fault. Its record, at the end, says what sets it off and pins what it does. Add
comments or delete entries as you like: updating keeps what you write.
`

// unversionedIntroduction is replaced where it stands whole, since it would mislead.
const unversionedIntroduction = title + ` Each section is "-- ENGINE: RULE/OPERATION --", then
a program that shows it. Entries match by that cause, whatever the seed. Add comments
or delete entries as you like: updating keeps what you write.
`

// Update adds the engines' findings to the file and marks them as known. It drops the entries
// that are fixed, and keeps all else, also what others have written since the file was
// read. It returns a sentence for each thing that it did.
func (f *File) Update(engines []result.Engine) (done []string, err error) {
	unlock, err := lock(f.path)
	if err != nil {
		return nil, err
	}
	defer unlock()
	current, err := Read(f.path, true)
	if err != nil {
		return nil, err
	}
	u := update{File: current, read: f}
	for _, engine := range engines {
		u.dropFixed(engine)
		for i, finding := range engine.Findings {
			u.accept(engine, finding)
			engine.Findings[i].Known = true
		}
	}
	if len(u.done) == 0 && current.recognisable() {
		return []string{"wrote nothing to " + f.path + ", which is up to date"}, nil
	}
	if len(u.done) == 0 {
		u.done = []string{"wrote " + f.path + " with no entry, as nothing was found"}
	}
	current.introduce()
	return u.done, output.Replace(f.path, current.bytes())
}

// lock keeps other runs from updating the file. The lock is not beside it, where it would end up committed.
func lock(path string) (unlock func(), err error) {
	folder, err := filepath.Abs(filepath.Dir(path))
	if err != nil {
		return nil, err
	}
	name := fmt.Sprintf("loopcheck-known-%d-%.8x.lock", os.Getuid(), sha256.Sum256([]byte(filepath.Join(folder, filepath.Base(path)))))
	return lockedfile.MutexAt(filepath.Join(os.TempDir(), name)).Lock()
}

func (f *File) introduce() {
	f.comment = strings.Replace(f.comment, unversionedIntroduction, introduction, 1)
	if strings.TrimSpace(f.comment) == "" {
		f.comment = introduction + "\n"
	}
	if !f.recognisable() {
		f.comment = title + "\n" + f.comment
	}
	if !formatLine.MatchString(f.comment) {
		f.comment = fmt.Sprintf("format: %d\n%s", format, f.comment)
	}
}

// An update changes a file as it is now, by what a run has found since it was read.
type update struct {
	*File
	read *File
	done []string
}

func (u *update) say(format string, args ...any) {
	u.done = append(u.done, fmt.Sprintf(format, args...))
}

func (f *File) find(engine, id string) int {
	return slices.IndexFunc(f.entries, func(e Entry) bool { return e.key() == [2]string{engine, id} })
}

// dropFixed keeps an entry that has no record, since nothing says that this run could have shown it.
func (u *update) dropFixed(engine result.Engine) {
	for _, id := range u.read.Stale(engine) {
		if u.read.HasRecord(engine.Name, id) && u.HasRecord(engine.Name, id) {
			i := u.find(engine.Name, id)
			u.entries = slices.Delete(u.entries, i, i+1)
			u.say("removed %s on %s from %s: it no longer reproduces", id, engine.Name, u.path)
		}
	}
}

func (u *update) accept(engine result.Engine, finding result.Finding) {
	i := u.find(engine.Name, finding.ID())
	switch {
	case i >= 0 && u.entries[i].Record != nil:
		u.renew(&u.entries[i], finding)
	case i < 0 && u.read.find(engine.Name, finding.ID()) >= 0: // someone has just deleted it
	case u.isWitness(engine.Name, finding):
	default:
		u.add(engine.Name, finding)
	}
}

// isWitness reports whether a finding is only that the witness of an entry has changed, which renew records.
func (u *update) isWitness(engine string, finding result.Finding) bool {
	i := u.find(engine, finding.Changes)
	return i >= 0 && u.entries[i].Record != nil && u.entries[i].Record.Setup == finding.Setup && withoutComments(u.entries[i].Source) == withoutComments(finding.Source)
}

// renew keeps the pins of programs that this run did not try.
func (u *update) renew(e *Entry, finding result.Finding) {
	if e.Record.Setup != finding.Setup {
		return
	}
	renewed := recordOf(finding)
	renewed.comments, renewed.Race = e.Record.comments, renewed.Race || e.Record.Race
	renewed.Pins = maps.Clone(e.Record.Pins)
	maps.Copy(renewed.Pins, finding.Pins)
	if renewed.String() != e.Record.String() {
		e.Record = renewed
		u.say("changed the record of %s on %s in %s", e.ID, e.Engine, u.path)
	}
}

// add puts a finding in the place of the entries without a record that it accounts for, and keeps their comments.
func (u *update) add(engine string, finding result.Finding) {
	var notes []string
	for _, former := range finding.Formerly {
		i := u.find(engine, former)
		if i >= 0 && u.entries[i].Record == nil {
			notes = append(notes, comments(u.entries[i].Source)...)
			u.entries = slices.Delete(u.entries, i, i+1)
			u.say("changed %s on %s to %s in %s", former, engine, finding.ID(), u.path)
		}
	}
	if !finding.Known || len(finding.Formerly) == 0 {
		u.say("added %s on %s to %s", finding.ID(), engine, u.path)
	}
	for _, sentence := range []string{finding.When, finding.Summary} {
		notes = append(notes, "// "+strings.Join(strings.Fields(sentence), " "))
	}
	u.entries = append(u.entries, Entry{engine, finding.ID(), strings.Join(notes, "\n") + "\n" + finding.Source + "\n", recordOf(finding)})
}

func recordOf(finding result.Finding) *Record {
	r := &Record{Setup: finding.Setup, Race: finding.Race(), OnlyBatched: finding.Tries > 0 && !finding.Standalone, Pins: finding.Pins}
	for _, text := range finding.Triggers {
		trigger, _ := cause.ParseTrigger(text) // which was written by its String
		r.Triggers = append(r.Triggers, trigger)
	}
	return r
}

// comments returns the lines of a program that have any comment, each as nothing but a comment.
func comments(source string) (lines []string) {
	inBlock := false
	for line := range strings.Lines(source) {
		line = strings.TrimSpace(line)
		inBlock = inBlock || strings.Contains(line, "/*")
		if (inBlock || strings.Contains(line, "//")) && !strings.HasPrefix(line, "// loopcheck: ") {
			lines = append(lines, "// "+strings.TrimSpace(strings.TrimPrefix(line, "//")))
		}
		inBlock = inBlock && !strings.Contains(line, "*/")
	}
	return lines
}

func withoutComments(source string) string {
	p, err := program.Parse("", source)
	if err != nil {
		return source
	}
	return p.String()
}
