package main

import (
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/loopcheck/loopcheck/properties"
	"github.com/loopcheck/loopcheck/reports/history"
	"github.com/loopcheck/loopcheck/reports/result"
	"github.com/loopcheck/loopcheck/reports/shards"
)

const (
	samples = "testdata/formats/"
	// lateID is what the prelude late.js does to an engine, and formerLateID its name in format 1.
	lateID, formerLateID = "microtask", "job-order/microtask"
)

// checkLate returns a campaign on an engine with that fault. TestMain puts the command on PATH.
func checkLate(args ...string) *exec.Cmd {
	return exec.Command("loopcheck", append(strings.Fields("check --engine goja --features core --no-corpus --seed 5 --prelude "+samples+"late.js"), args...)...)
}

func mergeFolder(t *testing.T, dir string) shards.Merged {
	t.Helper()
	files, gaps := shards.Read([]string{dir})
	if gaps != nil {
		t.Fatal(gaps)
	}
	return shards.Merge(files)
}

func TestShardsAddUpToOneRun(t *testing.T) {
	whole, parts := t.TempDir(), t.TempDir()
	for shard, dir := range map[string]string{"1/1": whole, "1/3": parts, "2/3": parts, "3/3": parts} {
		var exit *exec.ExitError
		if out, err := checkLate("--programs", "200", "--shard", shard, "--out", dir).CombinedOutput(); !errors.As(err, &exit) || exit.ExitCode() != 1 {
			t.Fatalf("%v\n%s", err, out)
		}
	}
	want, got := mergeFolder(t, whole).Engines, mergeFolder(t, parts).Engines
	if diff := cmp.Diff(want, got, cmpopts.IgnoreFields(result.Engine{}, "Seconds"),
		cmp.Transformer("id", result.Finding.ID), cmp.Transformer("bits", func(r result.Row) string { return r.Text(16) })); diff != "" || got[0].Programs != 200 {
		t.Errorf("%d programs\n%s", got[0].Programs, diff)
	}
}

func TestAKilledRunKeepsItsFindings(t *testing.T) {
	dir := t.TempDir()
	check := checkLate("--duration", "1m", "--jobs", "1", "--out", dir)
	if err := check.Start(); err != nil {
		t.Fatal(err)
	}
	for deadline := time.Now().Add(50 * time.Second); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if files, _ := shards.Read([]string{dir}); len(files) > 0 && files[0].Failed() {
			break
		}
	}
	if err := check.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	_ = check.Wait() // it was killed
	if m := mergeFolder(t, dir); !m.Partial || m.Engines[0].Programs == 0 || !m.Engines[0].Shows(lateID) {
		t.Errorf("got %+v", m)
	}
}

// The samples stand for files that users have stored, so they are never written again.
func TestStoredFormatsStayReadable(t *testing.T) {
	e := mergeFolder(t, samples+"results").Engines[0]
	if met, _ := e.Coverage.Pairs(); e.Name != "goja" || e.Programs != 50 || met == 0 || !e.Shows(formerLateID) {
		t.Errorf("results: got %+v", e)
	}
	past, err := history.Read(samples + "history")
	if err != nil {
		t.Fatal(err)
	}
	if found := past.Findings("goja"); past.Damaged != nil || len(found) != 1 || found[0].ID() != formerLateID || found[0].Source == "" {
		t.Errorf("history: got %+v and %q", found, past.Damaged)
	}
	known, err := properties.ReadKnown(samples+"known.txt", false)
	if err != nil {
		t.Fatal(err)
	}
	if stale := known.Stale(result.Engine{Name: "goja", Passed: []string{formerLateID, "other/one"}}); len(stale) != 1 || stale[0] != formerLateID {
		t.Errorf("known findings: got %q", stale)
	}
}

func TestFormatTwoOpensWhole(t *testing.T) {
	for pattern, into := range map[string]result.Record{"2/results/*": &result.Run{}, "2/history/*": &history.Night{}} {
		for path, stored := range sampleFiles(t, samples+pattern, 1) {
			loadWhole(t, path, stored, into)
		}
	}
	said, err := checkLate("--programs", "60", "--known", samples+"2/known.txt").CombinedOutput()
	if err != nil || !strings.Contains(string(said), lateID) {
		t.Errorf("%v: %s", err, said)
	}
}

func TestAFindingOfFormatOneIsNoNewsUnderItsNewName(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(samples)); err != nil {
		t.Fatal(err)
	}
	known, tonight := filepath.Join(dir, "known.txt"), filepath.Join(dir, "tonight")
	said, err := checkLate("--programs", "60", "--known", known, "--update").CombinedOutput()
	if err != nil || !strings.Contains(string(said), "changed "+formerLateID+" on goja to "+lateID) {
		t.Errorf("%v: %s", err, said)
	}
	_ = checkLate("--programs", "60", "--out", tonight).Run() // which fails for the finding
	said, err = exec.Command("loopcheck", "report", tonight, "--history", filepath.Join(dir, "history")).CombinedOutput()
	if err != nil || !strings.Contains(string(said), "still open: "+lateID+" on goja") {
		t.Errorf("%v: %s", err, said)
	}
}

func TestTheRepeatCommandGivesTheFindingAgain(t *testing.T) {
	findings := func(command *exec.Cmd) []result.Finding {
		said, _ := command.Output() // which fails for the finding
		var run result.Run
		if err := json.Unmarshal(said, &run); err != nil || len(run.Engines[0].Findings) != 1 {
			t.Fatalf("%v: %v: %s", command, err, said)
		}
		return run.Engines[0].Findings
	}
	piped := exec.Command("loopcheck", "check", "--engine", "goja", "--prelude", samples+"late.js", "--json", "-")
	piped.Stdin = strings.NewReader("queueMicrotask(() => console.log('it\\'s'));\nPromise.resolve().then(() => console.log('!'));")
	for _, command := range []*exec.Cmd{checkLate("--programs", "60", "--json"), piped} {
		first := findings(command)[0]
		for _, shell := range []string{"bash", "zsh"} {
			if _, err := exec.LookPath(shell); err != nil {
				continue
			}
			again := findings(exec.Command(shell, "-c", first.Command+" --json"))[0]
			if again.ID() != first.ID() || again.Source != first.Source {
				t.Errorf("in %s, %s gives %s:\n%s", shell, first.Command, again.ID(), again.Source)
			}
		}
	}
}
