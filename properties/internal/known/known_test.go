package known_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/loopcheck/loopcheck/properties/internal/known"
	"github.com/loopcheck/loopcheck/reports/result"
)

func write(t *testing.T, text string) (path string) {
	path = filepath.Join(t.TempDir(), "known.txt")
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func read(t *testing.T, path string) *known.File {
	t.Helper()
	file, err := known.Read(path, true)
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func finding(id string) result.Finding {
	return result.Finding{Name: id, When: "It shows.", Summary: "Here it does.", Source: "console.log('a');\n",
		Setup: "defaults", Triggers: []string{"finally"}, Pins: result.Pins{"abcdef": "xyz"}}
}

// update returns what was done, and the text that it left.
func update(t *testing.T, file *known.File, path string, engine result.Engine) (done, text string) {
	t.Helper()
	engine.Name = "e"
	sentences, err := file.Update([]result.Engine{engine})
	saved, errRead := os.ReadFile(path)
	if err = errors.Join(err, errRead); err != nil {
		t.Error(err)
	}
	return strings.ReplaceAll(strings.Join(sentences, "\n"), path, "FILE"), string(saved)
}

const accepted = `format: 2
Ours.

-- e: old --
// Reported upstream.
console.log('a');

-- e: old (record) --
// Measured on the old machine.
setup: defaults
trigger: finally
pins: abcdefxyz

`

func TestUpdate(t *testing.T) {
	repinned, elsewhere := finding("old"), finding("old")
	repinned.Pins = result.Pins{"ghijkl": "uvw"}
	elsewhere.Setup, elsewhere.Pins = "--strict", result.Pins{"abcdef": "uvw"}
	for name, c := range map[string]struct {
		engine result.Engine
		done   string
		has    []string
	}{
		"nothing":       {result.Engine{Findings: []result.Finding{finding("old")}}, "wrote nothing to FILE, which is up to date", []string{accepted}},
		"another setup": {result.Engine{Findings: []result.Finding{elsewhere}}, "wrote nothing to FILE, which is up to date", []string{accepted}},
		"fixed":         {result.Engine{Passed: []string{"old"}}, "removed old on e from FILE: it no longer reproduces", []string{"Ours."}},
		"new": {result.Engine{Findings: []result.Finding{finding("new")}}, "added new on e to FILE",
			[]string{"// Reported upstream.", "-- e: new --\n// It shows.", "-- e: new (record) --\nsetup: defaults\ntrigger: finally\npins: abcdefxyz\n"}},
		"other pins": {result.Engine{Findings: []result.Finding{repinned}}, "changed the record of old on e in FILE",
			[]string{"// Measured on the old machine.", "pins: abcdefxyz ghijkluvw"}},
	} {
		t.Run(name, func(t *testing.T) {
			path := write(t, accepted)
			done, text := update(t, read(t, path), path, c.engine)
			if diff := cmp.Diff(c.done, done); diff != "" {
				t.Error(diff)
			}
			for _, want := range c.has {
				if !strings.Contains(text, want) {
					t.Errorf("no %q in\n%s", want, text)
				}
			}
			if gone := !strings.Contains(text, "e: old"); gone != (name == "fixed") {
				t.Errorf("the file became\n%s", text)
			}
		})
	}
}

func TestAnEntryWithoutARecordIsConvertedButNeverDropped(t *testing.T) {
	path := write(t, "-- e: job-order/finally --\n/* Ask\nfirst. */\nf(); // why\n\n-- e: hang/interval --\ng();\n")
	successor := finding("finally")
	successor.Known, successor.Formerly = true, []string{"job-order/finally"}
	done, text := update(t, read(t, path), path, result.Engine{Findings: []result.Finding{successor}, Passed: []string{"hang/interval"}})
	for _, want := range []string{"format: 2\n", "-- e: finally --\n// /* Ask\n// first. */\n// f(); // why\n", "-- e: hang/interval --\ng();"} {
		if !strings.Contains(text, want) {
			t.Errorf("no %q in\n%s", want, text)
		}
	}
	if done != "changed job-order/finally on e to finally in FILE" || len(read(t, path).Of("e")) != 2 {
		t.Errorf("it %s:\n%s", done, text)
	}
}

func TestWhatOthersWroteMeanwhileIsKept(t *testing.T) {
	path := write(t, accepted)
	const runs = 8
	var files []*known.File
	for range runs {
		files = append(files, read(t, path))
	}
	if err := os.WriteFile(path, []byte("Findings that loopcheck accepts.\nA person deleted old, and wrote this.\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	var updating sync.WaitGroup
	for i, file := range files {
		updating.Go(func() {
			update(t, file, path, result.Engine{Findings: []result.Finding{finding("old"), finding(fmt.Sprint("new-", i))}})
		})
	}
	updating.Wait()
	_, text := update(t, read(t, path), path, result.Engine{})
	if len(read(t, path).Of("e")) != runs || !strings.Contains(text, "A person") || strings.Contains(text, "e: old") {
		t.Errorf("the file became\n%s", text)
	}
}

func TestDamageIsNamedWithItsLine(t *testing.T) {
	for text, want := range map[string]string{
		strings.Replace(accepted, "trigger: finally", "trigger: finaly", 1): `known.txt:11:1: unknown step "finaly"`,
		strings.Replace(accepted, "abcdefxyz", "abcdefx", 1):                `known.txt:12:1: the pin "abcdefx" is damaged`,
		strings.Replace(accepted, "setup:", "set-up:", 1):                   `known.txt:10:1: "set-up" is no field`,
		strings.Replace(accepted, "format: 2", "format: 3", 1):              "is in a newer format",
		"-- nameless --\n": `known.txt:1: "nameless" is not ENGINE: ID`,
	} {
		if _, err := known.Read(write(t, text), false); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
