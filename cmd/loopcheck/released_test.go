package main

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/loopcheck/loopcheck/corpus"
	"github.com/loopcheck/loopcheck/properties"
	"github.com/loopcheck/loopcheck/reports/history"
	"github.com/loopcheck/loopcheck/reports/result"
	"github.com/loopcheck/loopcheck/reports/shards"
)

const released = "testdata/released/"

// sampleFiles returns the contents of so many samples, by path.
func sampleFiles(t *testing.T, pattern string, count int) map[string][]byte {
	t.Helper()
	paths, err := filepath.Glob(pattern)
	if err != nil || len(paths) != count {
		t.Fatalf("%s: got %q, %v", pattern, paths, err)
	}
	files := map[string][]byte{}
	for _, path := range paths {
		files[path], err = os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
	}
	return files
}

func decoded(t *testing.T, text []byte) (value any) {
	t.Helper()
	if err := json.Unmarshal(text, &value); err != nil {
		t.Fatal(err)
	}
	return value
}

// loadWhole loads a record, and checks that it has every value that its file has.
func loadWhole(t *testing.T, path string, stored []byte, into result.Record) {
	t.Helper()
	if err := result.Load(path, into); err != nil {
		t.Fatal(err)
	}
	again, err := json.Marshal(into)
	if err != nil {
		t.Fatal(err)
	}
	newFields := cmp.FilterPath(func(p cmp.Path) bool {
		_, inObject := p.Last().(cmp.MapIndex)
		before, _ := p.Last().Values()
		return inObject && !before.IsValid()
	}, cmp.Ignore())
	if diff := cmp.Diff(decoded(t, stored), decoded(t, again), newFields); diff != "" {
		t.Errorf("%s:\n%s", path, diff)
	}
}

func TestReleasedResultsOpenWhole(t *testing.T) {
	for _, pattern := range []string{"json/*", "results/*"} {
		for path, stored := range sampleFiles(t, released+pattern, 3) {
			loadWhole(t, path, stored, &result.Run{})
		}
	}
	merged := mergeFolder(t, released+"results")
	programs := map[string]int{}
	for _, e := range merged.Engines {
		programs[e.Name] = e.Programs
	}
	if diff := cmp.Diff(map[string]int{"goja": 60, "goja-nodejs": 300}, programs); diff != "" || merged.Partial {
		t.Errorf("gaps %q\n%s", merged.Gaps, diff)
	}
}

func TestReleasedHistoryOpensWhole(t *testing.T) {
	for path, stored := range sampleFiles(t, released+"history/*", 3) {
		loadWhole(t, path, stored, &history.Night{})
	}
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(released+"history")); err != nil {
		t.Fatal(err)
	}
	past, err := history.Read(dir)
	if err != nil || past.Damaged != nil {
		t.Fatal(past, err)
	}
	for _, engine := range []string{"goja", "goja-nodejs", "quickjs"} {
		if len(past.Findings(engine)) == 0 {
			t.Errorf("nothing to replay on %s", engine)
		}
	}
	// The first night knows its runs by their IDs, which must therefore never change.
	files, _ := shards.Read([]string{released + "results"})
	_, comparison, err := past.Add(files)
	nights, _ := os.ReadDir(dir)
	if err != nil || comparison.Night != 1 || len(nights) != 3 {
		t.Errorf("reported again, the results are night %d of %d: %v", comparison.Night, len(nights), err)
	}
}

func TestReleasedKnownFilesOpenWhole(t *testing.T) {
	heading := regexp.MustCompile(`(?m)^-- (\S+): (\S+) --$`)
	for path, stored := range sampleFiles(t, released+"known/*", 3) {
		copied := filepath.Join(t.TempDir(), "known.txt")
		if err := os.WriteFile(copied, stored, 0o666); err != nil {
			t.Fatal(err)
		}
		known, err := properties.ReadKnown(copied, true)
		if err != nil {
			t.Fatal(err)
		}
		var engine result.Engine
		for _, match := range heading.FindAllStringSubmatch(string(stored), -1) {
			engine.Name, engine.Passed = match[1], append(engine.Passed, match[2])
		}
		if diff := cmp.Diff(engine.Passed, known.Stale(engine)); diff != "" || len(engine.Passed) < 3 {
			t.Errorf("%s: of the entries %q:\n%s", path, engine.Passed, diff)
		}
		if _, err := known.Update(nil); err != nil {
			t.Fatal(err)
		}
		updated, err := os.ReadFile(copied)
		if err != nil || !bytes.Equal(updated, stored) {
			t.Errorf("%s became %s: %v", path, updated, err)
		}
	}
}

func TestReleasedPuzzlesOpenWhole(t *testing.T) {
	for path, stored := range sampleFiles(t, released+"puzzles/*", 2) {
		p, err := corpus.Read(path, bytes.NewReader(stored))
		if err != nil {
			t.Fatal(err)
		}
		if err := p.Verify(nil); err != nil || !bytes.Equal(p.Format(), stored) {
			t.Errorf("%s became %s: %v", path, p.Format(), err)
		}
	}
}
