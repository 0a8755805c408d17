// Package history keeps the results of past nights, and says what has changed since.
//
// A history is a folder with a file for each night. What is open or fixed is worked
// out from those files each time, so there is no index that could fall out of step.
package history

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/loopcheck/loopcheck/internal/output"
	"github.com/loopcheck/loopcheck/reports/result"
	"github.com/loopcheck/loopcheck/reports/shards"
)

// maxLateness is how long after a night began a shard may still join it.
const maxLateness = 20 * time.Hour

// A Night is the runs that were reported together.
type Night struct {
	result.Run
	// Runs holds their IDs, so that no later night counts them again.
	Runs []string `json:"runs"`
	path string
}

// A History is the nights in a folder, oldest first.
type History struct {
	dir    string
	nights []Night
	// Damaged has a sentence for each file that could not be read. Those are left as they are.
	Damaged []string
}

// Read reads a history. A folder that does not exist has no nights.
func Read(dir string) (*History, error) {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("cannot read the history: %w", err)
	}
	h := &History{dir: dir}
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), shards.NightPrefix) || !strings.HasSuffix(entry.Name(), ".json") {
			continue
		}
		night := Night{path: filepath.Join(dir, entry.Name())}
		switch err := result.Load(night.path, &night); {
		case errors.Is(err, result.ErrNewer): // going on would call every finding new
			return nil, err
		case err != nil:
			h.Damaged = append(h.Damaged, "the history lacks a night: "+err.Error())
		default:
			h.nights = append(h.nights, night)
		}
	}
	slices.SortStableFunc(h.nights, func(a, b Night) int { return a.Started.Compare(b.Started) })
	return h, nil
}

// Findings returns all that was ever found on an engine. What is fixed is among it, as it may come back.
func (h *History) Findings(engine string) (findings []result.Finding) {
	for _, r := range follow(h.nights).records {
		// A merge may have added a version or options to the name.
		if r.name == engine || strings.HasPrefix(r.name, engine+"@") || strings.HasPrefix(r.name, engine+" ") {
			for _, c := range r.causes {
				findings = append(findings, c.Finding)
			}
		}
	}
	return findings
}

// Add merges those of the files that make up the latest night among them, stores that
// night and compares it with the ones before. Adding the same files again gives the
// same answer. The answer holds even with an error, which is one of writing.
func (h *History) Add(files []shards.File) (shards.Merged, Comparison, error) {
	tonight, at, store := h.place(files)
	merged := shards.Merge(tonight)
	if left := len(files) - len(tonight); left > 0 {
		merged.Notes = append(merged.Notes, fmt.Sprintf("left out %d of %d runs, which belong to earlier nights", left, len(files)))
	}
	merged.Notes = append(merged.Notes, h.Damaged...)
	night := newNight(merged.Run, tonight)
	repeated := at >= 0 && !slices.ContainsFunc(tonight, func(file shards.File) bool { return !slices.Contains(h.nights[at].Runs, file.ID()) })
	var err error
	if store {
		err = h.write(night, at)
	}
	if at < 0 {
		at = len(h.nights)
		for at > 0 && h.nights[at-1].Started.After(night.Started) {
			at--
		}
	}
	comparison := compare(h.nights[:at], night)
	comparison.Repeated = repeated && !completed(h.nights[at], night)
	return merged, comparison, err
}

// completed reports whether runs that were still going when the night was stored have since ended.
func completed(stored, now Night) bool { return stored.Partial && !now.Partial }

// place picks tonight's files. It returns the index of the night that they belong to,
// or -1 for a new one, and whether they may add to what is stored.
func (h *History) place(files []shards.File) (tonight []shards.File, at int, store bool) {
	nightOf := map[string]int{}
	for i, night := range h.nights {
		for _, id := range night.Runs {
			nightOf[id] = i
		}
	}
	var fresh, recorded []shards.File
	at = -1
	for _, file := range files {
		switch i, ok := nightOf[file.ID()]; {
		case !ok:
			fresh = append(fresh, file)
		case i > at:
			at, recorded = i, []shards.File{file}
		case i == at:
			recorded = append(recorded, file)
		}
	}
	whole := at >= 0 && len(recorded) == len(h.nights[at].Runs)
	switch {
	case len(fresh) == 0:
		return recorded, at, whole && h.nights[at].Partial
	case whole && at == len(h.nights)-1 && fresh[0].Started.Sub(h.nights[at].Started) < maxLateness && shards.Completes(fresh, recorded):
		return append(recorded, fresh...), at, true
	}
	return fresh, -1, true
}

// newNight leaves out the bulky figures that no later report shows.
func newNight(run result.Run, files []shards.File) Night {
	night := Night{Run: run}
	night.Engines = slices.Clone(run.Engines)
	for i := range night.Engines {
		night.Engines[i].ByFeature, night.Engines[i].Coverage = nil, result.Coverage{}
	}
	for _, file := range files {
		night.Runs = append(night.Runs, file.ID())
	}
	return night
}

// write replaces the night at an index, or adds one if that is -1.
func (h *History) write(night Night, at int) error {
	if err := output.MakeFolder(h.dir); err != nil {
		return err
	}
	if at >= 0 {
		return result.Save(h.nights[at].path, night)
	}
	stem := filepath.Join(h.dir, shards.NightPrefix+night.Started.UTC().Format("20060102T150405Z")+"-"+night.Runs[0])
	// Only a damaged file can have the name already, and someone may yet mend it.
	for ; ; stem += "+" {
		if _, err := os.Lstat(stem + ".json"); err != nil {
			return result.Save(stem+".json", night)
		}
	}
}
