package oracle_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/loopcheck/loopcheck/oracle"
	"github.com/loopcheck/loopcheck/program"
)

var test262Folders = []string{
	"built-ins/Promise", "built-ins/AsyncGeneratorPrototype", "built-ins/AsyncFromSyncIteratorPrototype",
	"language/expressions/await", "language/expressions/async-function", "language/statements/async-function",
	"language/expressions/async-generator", "language/statements/async-generator", "language/statements/for-await-of",
}

var (
	frontMatter = regexp.MustCompile(`(?s)/\*---.*---\*/`)
	includes    = regexp.MustCompile(`[\w-]+\.js`)
	includeList = regexp.MustCompile(`includes:\s*(\[[^\]]*\]|(\s*- .*)+)`)
	// assertsOrder finds the tests that record a sequence of events, or count ticks.
	assertsOrder = regexp.MustCompile(`checkSequence\(|(actual|log|sequence|order|effects|events)\.push\(|[Tt]ick \d`)
)

// What a host gives the tests. Touching $262 is a refusal, as Reflect is not modelled.
const test262Host = `function print(text) { console.log(text); }
Object.defineProperty(globalThis, '$262', { get() { return Reflect; } });
`

// TestTest262 runs a checkout of tc39/test262. Each test must pass or be refused by name.
func TestTest262(t *testing.T) {
	root := os.Getenv("LOOPCHECK_TEST262")
	if root == "" {
		t.Skip("set LOOPCHECK_TEST262 to a checkout of github.com/tc39/test262")
	}
	for _, folder := range test262Folders {
		counts := map[string]int{}
		err := filepath.WalkDir(filepath.Join(root, "test", folder), func(path string, _ fs.DirEntry, err error) error {
			if err != nil || !strings.HasSuffix(path, ".js") || strings.Contains(path, "FIXTURE") {
				return err
			}
			source := read(t, path)
			meta := frontMatter.FindString(source)
			// The proposals for keyed combinators are not part of the standard yet.
			ordering := (assertsOrder.MatchString(source) || strings.Contains(path, "queue-order")) &&
				!strings.Contains(meta, "module") && !strings.Contains(path, "Keyed")
			var refusal *program.Error
			switch err := runTest262(t, root, source, meta); {
			case err == nil && ordering:
				counts["of them on order"]++
				fallthrough
			case err == nil:
				counts["pass"]++
			case !ordering && errors.As(err, &refusal) && strings.HasSuffix(refusal.Message, program.NotModelled("")):
				counts["refused"]++
			default:
				t.Errorf("%s: %v", path, err)
			}
			return nil
		})
		if err != nil || counts["pass"] == 0 {
			t.Errorf("%s: no test passed: %v", folder, err)
		}
		t.Log(folder, counts)
	}
}

func runTest262(t *testing.T, root, source, meta string) error {
	flagged := func(flag string) bool { return regexp.MustCompile(`flags:.*\b` + flag + `\b`).MatchString(meta) }
	harness := append([]string{"assert.js", "sta.js", "doneprintHandle.js"}, includes.FindAllString(includeList.FindString(meta), -1)...)
	text := test262Host
	for _, name := range harness {
		text += read(t, filepath.Join(root, "harness", name))
	}
	text += source + "\n;print('end');"
	name, modes := "test.js", []string{"", "'use strict';"}
	switch {
	case flagged("module"):
		name, modes = "test.mjs", modes[:1]
	case flagged("onlyStrict"):
		modes = modes[1:]
	case flagged("noStrict"):
		modes = modes[:1]
	}
	for _, mode := range modes {
		p, err := program.Parse(name, mode+text)
		if strings.Contains(meta, "phase: parse") {
			if err == nil {
				return errors.New("a syntax error was accepted")
			}
			continue
		} else if err != nil {
			return err
		}
		got, err := oracle.Predict(p, program.Web)
		if err != nil {
			return err
		}
		want := []string{"end"}
		if flagged("async") {
			want = []string{"Test262:AsyncTestComplete", "end"}
		}
		if slices.Sort(got.Lines); !slices.Equal(slices.Compact(got.Lines), want) {
			return errors.New("printed " + strings.Join(got.Lines, " | "))
		}
	}
	return nil
}
