package shards

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/loopcheck/loopcheck/reports/result"
)

// A sketch is a run of 10 programs on one engine. Later ones in a list started later.
type sketch struct {
	shard, version, options string
	seed                    uint64
	partial                 bool
	finding                 string // "steady" or "race"
}

func (s sketch) run(t *testing.T, minute int) result.Run {
	t.Helper()
	e := result.Engine{Name: "e", Version: s.version, Counts: result.Counts{Programs: 10}, Passed: []string{"old/one"}}
	if repeats, ok := map[string]int{"steady": 20, "race": 3}[s.finding]; ok {
		e.Findings = []result.Finding{{Rule: "job-order", Operation: s.finding, Steps: []string{s.finding}, Programs: 1, Repeats: repeats, Tries: 20}}
	}
	run := result.Run{Format: result.Format, Seed: s.seed, Started: time.Unix(int64(60*minute), 0), Options: s.options,
		Partial: s.partial, Engines: []result.Engine{e}}
	if s.shard != "" {
		if err := run.Shard.UnmarshalText([]byte(s.shard)); err != nil {
			t.Fatal(err)
		}
	}
	return run
}

func TestMerge(t *testing.T) {
	type outcome struct {
		Programs       map[string]int
		Findings, Gaps []string
	}
	e := func(programs int) map[string]int { return map[string]int{"e": programs} }
	for name, test := range map[string]struct {
		runs []sketch
		want outcome
	}{
		"shards add up and share a finding": {
			[]sketch{{shard: "1/2", finding: "steady"}, {shard: "2/2", finding: "steady"}}, outcome{e(20), []string{"steady"}, nil}},
		"missing shards": {
			[]sketch{{shard: "2/1000000000"}, {shard: "4/1000000000"}}, outcome{e(20), nil,
				[]string{"e, seed 0: missing shard 1/1000000000, shard 3/1000000000, shards 5/1000000000 to 1000000000/1000000000"}}},
		"shards of different seeds fill no gap": {
			[]sketch{{shard: "1/2", seed: 1}, {shard: "2/2", seed: 2}},
			outcome{e(20), nil, []string{"e, seed 1: missing shard 2/2", "e, seed 2: missing shard 1/2"}}},
		"whole runs of different seeds add up":    {[]sketch{{seed: 1}, {seed: 2}}, outcome{e(20), nil, nil}},
		"a rerun clears a steady finding":         {[]sketch{{finding: "steady"}, {}}, outcome{e(10), nil, nil}},
		"a rerun does not clear a race":           {[]sketch{{finding: "race"}, {}}, outcome{e(10), []string{"race"}, nil}},
		"a rerun completes a killed run":          {[]sketch{{partial: true}, {}}, outcome{e(10), nil, nil}},
		"a killed rerun adds only its findings":   {[]sketch{{}, {partial: true, finding: "steady"}}, outcome{e(10), []string{"steady"}, nil}},
		"a killed run is a gap":                   {[]sketch{{partial: true}}, outcome{e(10), nil, []string{"e: the run in 0 was cut short, or is still going"}}},
		"two splits of one campaign count once":   {[]sketch{{finding: "steady"}, {shard: "1/2"}, {shard: "2/2"}}, outcome{e(20), []string{"steady"}, nil}},
		"shards on different versions are joined": {[]sketch{{shard: "1/2", version: "1"}, {shard: "2/2", version: "2"}}, outcome{e(20), nil, nil}},
		"two versions of one shard stay apart": {
			[]sketch{{version: "1", finding: "steady"}, {version: "2"}}, outcome{map[string]int{"e@1": 10, "e@2": 10}, []string{"steady"}, nil}},
		"two setups stay apart": {
			[]sketch{{options: "--strict", finding: "steady"}, {}}, outcome{map[string]int{"e --strict": 10, "e": 10}, []string{"steady"}, nil}},
	} {
		t.Run(name, func(t *testing.T) {
			var files []File
			for i, s := range test.runs {
				files = append(files, File{string(rune('0' + i)), s.run(t, i)})
			}
			merged := Merge(files)
			got := outcome{Programs: map[string]int{}, Gaps: merged.Gaps}
			for _, e := range merged.Engines {
				got.Programs[e.Name] = e.Programs
				for _, f := range e.Findings {
					got.Findings = append(got.Findings, f.Operation)
				}
				if passed, complete := len(e.Passed) == 1, got.Gaps == nil; passed != complete {
					t.Errorf("passed replays are %q, with the gaps %q", e.Passed, got.Gaps)
				}
			}
			if diff := cmp.Diff(test.want, got); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestReadTakesTheFullestCopyOfARun(t *testing.T) {
	early, late := t.TempDir(), t.TempDir()
	for dir, s := range map[string]sketch{early: {partial: true}, late: {finding: "steady"}} {
		if err := Write(dir, s.run(t, 0)); err != nil {
			t.Fatal(err)
		}
	}
	for _, dirs := range [][]string{{early, late}, {late, early, late}} {
		if files, gaps := Read(dirs); len(files) != 1 || files[0].Partial || gaps != nil {
			t.Errorf("got %v with the gaps %q, want the finished run alone", files, gaps)
		}
	}
}

func TestReadNamesWhatItCannotUse(t *testing.T) {
	const engines = `"engines":[{"name":"e"}]}`
	for text, want := range map[string]string{
		``:                                       "is damaged",
		`{"format":1,"engines":[{"na`:            "is damaged",
		`null`:                                   "holds no results of loopcheck",
		`{"name":"a package"}`:                   "holds no results of loopcheck",
		`{"format":1,"shard":"3/2",` + engines:   "is no shard",
		`{"format":1,"engines":[{}]}`:            "an engine has no name",
		`{"format":3,` + engines:                 "is in a newer format",
		`{"engines":{"a":"shape"},"format":3}`:   "is in a newer format",
		"\ufeff{\r\n\"format\":1,\r\n" + engines: "",
	} {
		path := filepath.Join(t.TempDir(), "a.json")
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
		files, gaps := Read([]string{filepath.Dir(path)})
		if want == "" && len(files) == 1 && gaps == nil {
			continue
		}
		if want == "" || len(gaps) != 1 || !strings.HasPrefix(gaps[0], path) || !strings.Contains(gaps[0], want) {
			t.Errorf("%q: got the gaps %q, want %q", text, gaps, want)
		}
	}
}
