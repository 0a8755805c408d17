package history

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/reports/result"
	"github.com/loopcheck/loopcheck/reports/shards"
)

// steps gives each letter a step, and a statement that takes it.
var steps = map[rune][2]string{
	'a': {"race", "Promise.race([]);"}, 'b': {"any", "Promise.any([1, 2]);"},
	'c': {"set-timeout", "setTimeout(() => {});"}, 'd': {"finally", "Promise.resolve().finally();"},
}

func finding(name string) result.Finding {
	f := result.Finding{Rule: "r", Operation: name, Triggers: []string{""}, Repeats: 1, Tries: 1}
	for _, letter := range name {
		f.Triggers[0] += " " + steps[letter][0]
		f.Source += steps[letter][1]
	}
	return f
}

// file makes a run from words. "ab" is a finding that needs the steps a and b, and "a+ab"
// has it as a variant, as format 1 may. "!a" is a known finding, "-a" a replay that passed, "1/2" a shard, "v2" a
// version and "@x" another engine.
func file(t *testing.T, hour int, words string) shards.File {
	t.Helper()
	run := result.Run{Format: result.Format, Started: time.Unix(int64(3600*hour), 0)}
	e := result.Engine{Name: "e", Version: "v1", Host: program.Web, Counts: result.Counts{Programs: 10}}
	for word := range strings.FieldsSeq(words) {
		switch word[0] {
		case '-':
			e.Passed = append(e.Passed, "r/"+word[1:])
		case '@':
			e.Name = word[1:]
		case 'v':
			e.Version = word
		case '1', '2':
			if err := run.Shard.UnmarshalText([]byte(word)); err != nil {
				t.Fatal(err)
			}
		default:
			name, known := strings.CutPrefix(word, "!")
			names := strings.Split(name, "+")
			f := finding(names[0])
			f.Known = known
			for _, variant := range names[1:] {
				f.Variants = append(f.Variants, finding(variant))
			}
			e.Findings = append(e.Findings, f)
		}
	}
	run.Engines = []result.Engine{e}
	return shards.File{Run: run}
}

// add reports a night, and returns its changes in words. A "!" marks one that fails a build.
func add(t *testing.T, dir string, files ...shards.File) (string, Comparison) {
	t.Helper()
	h, err := Read(dir)
	if err != nil {
		t.Fatal(err)
	}
	_, c, err := h.Add(files)
	if err != nil {
		t.Fatal(err)
	}
	var words []string
	for _, change := range c.Changes {
		words = append(words, string(change.Status)+" "+strings.TrimPrefix(change.ID, "r/"))
		if change.Alarming() {
			words[len(words)-1] += "!"
		}
	}
	for _, u := range c.Upgrades {
		words = append(words, u.From+" to "+u.To)
	}
	for _, name := range c.Absent {
		words = append(words, "absent "+name)
	}
	return strings.Join(words, ", "), c
}

func TestNights(t *testing.T) {
	for name, nights := range map[string][][2]string{
		"a fault's whole life":         {{"", ""}, {"a", "new a!"}, {"a", "open a"}, {"-a", "fixed a"}, {"-a", ""}, {"a", "back a!"}, {"a", "open a"}},
		"not seen is not fixed":        {{"a", "new a!"}, {"", "unconfirmed a"}, {"a", "open a"}},
		"an absent engine":             {{"a", "new a!"}, {"@x -a", "absent e"}, {"@x", ""}, {"a v2", "open a, v1 to v2, absent x"}},
		"a missing shard":              {{"a", "new a!"}, {"1/2 -a", "unconfirmed a"}, {"-a", "fixed a"}},
		"known findings":               {{"!a", "new a"}, {"-a", "fixed a"}, {"!a", "back a"}},
		"engines do not share a cause": {{"a", "new a!"}, {"@x a", "new a!, absent e"}},
		"one becomes a variant":        {{"ab", "new ab!"}, {"a+ab", "open a"}, {"-a -ab", "fixed a"}, {"ab", "back ab!"}},
		"a variant outlives its cause": {{"a+ab", "new a!"}, {"-a ab", "open ab"}, {"-a -ab", "fixed ab"}},
		"every form must pass":         {{"a+ab", "new a!"}, {"a", "open a"}, {"-a", "unconfirmed a"}},
		"a cause splits":               {{"a+ab+ac", "new a!"}, {"-a ab ac", "open ab, open ac"}},
		"a new name is no news":        {{"ab", "new ab!"}, {"a", "open a"}},
		"another trigger is news":      {{"a", "new a!"}, {"ab", "new ab!, unconfirmed a"}},
		"a likeness after a fix":       {{"a", "new a!"}, {"-a ab", "new ab!, fixed a"}},
		"a return over an open one":    {{"a", "new a!"}, {"-a", "fixed a"}, {"-a ab", "new ab!"}, {"a ab", "back a!, open ab"}},
	} {
		t.Run(name, func(t *testing.T) {
			dir := filepath.Join(t.TempDir(), "history")
			var folder []shards.File // never emptied, as on a developer's machine
			for i, night := range nights {
				folder = append(folder, file(t, 24*i, night[0]))
				for _, files := range [][]shards.File{folder, folder, folder[i:]} {
					if got, c := add(t, dir, files...); got != night[1] || c.Night != i+1 {
						t.Fatalf("night %d: got %q as night %d, want %q", i+1, got, c.Night, night[1])
					}
				}
			}
		})
	}
}

func TestALateShardJoinsItsNight(t *testing.T) {
	dir, first, late := t.TempDir(), file(t, 0, "1/2 a"), file(t, 1, "2/2 b")
	add(t, dir, first)
	if got, c := add(t, dir, first, late); got != "new a!, new b!" || c.Night != 1 {
		t.Errorf("got %q as night %d", got, c.Night)
	}
	// A look at part of a night takes nothing from it.
	add(t, dir, first)
	if got, c := add(t, dir, file(t, 24, "a b")); got != "open a, open b" || c.Night != 2 {
		t.Errorf("got %q as night %d", got, c.Night)
	}
}

func TestAnOldNightTakesItsPlace(t *testing.T) {
	dir := t.TempDir()
	add(t, dir, file(t, 0, "a"))
	add(t, dir, file(t, 48, "-a"))
	if got, c := add(t, dir, file(t, 24, "a")); got != "open a" || c.Night != 2 {
		t.Errorf("got %q as night %d", got, c.Night)
	}
}

func TestFindingsIncludeFixedOnesAndVariants(t *testing.T) {
	dir := t.TempDir()
	add(t, dir, file(t, 0, "a+ab c"), file(t, 0, "@other d"))
	add(t, dir, file(t, 24, "a -c"))
	h, err := Read(dir)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, f := range h.Findings("e") {
		for _, form := range (cause{Finding: f}).forms() {
			got = append(got, form.Operation)
		}
	}
	if diff := cmp.Diff([]string{"a", "ab", "c"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestUnreadableNights(t *testing.T) {
	dir, night := t.TempDir(), file(t, 0, "a")
	_, c := add(t, dir, night)
	path := filepath.Join(dir, "night-19700101T000000Z-"+c.Nights[0].Runs[0]+".json")
	if err := os.Truncate(path, 10); err != nil {
		t.Fatal(err)
	}
	add(t, dir, night)
	h, err := Read(dir)
	if kept, _ := os.ReadFile(path); err != nil || len(h.Damaged) != 1 || len(h.nights) != 1 || len(kept) != 10 {
		t.Fatalf("got %+v and %v, with %q in the damaged file", h, err, kept)
	}
	if err := os.WriteFile(path, []byte(`{"format":3}`), 0o644); err != nil {
		t.Fatal(err)
	}
	if _, err := Read(dir); !errors.Is(err, result.ErrNewer) {
		t.Errorf("got %v for a newer format", err)
	}
}
