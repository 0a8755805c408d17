package oracle_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/loopcheck/loopcheck/oracle"
	"github.com/loopcheck/loopcheck/program"
)

func parse(t testing.TB, source string) *program.Program {
	t.Helper()
	p, err := program.Parse("test.js", source)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func read(t testing.TB, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// Each .out file holds what real engines printed.
func TestRecordedCases(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*/*.js")
	if len(paths) == 0 {
		t.Fatal("no cases")
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			p := parse(t, read(t, path))
			want := strings.Split(strings.TrimSuffix(read(t, strings.TrimSuffix(path, ".js")+".out"), "\n"), "\n")
			got, err := oracle.Predict(p, p.Host())
			if diff := cmp.Diff(want, got.Lines); err != nil || diff != "" {
				t.Errorf("prediction: %v\n%s", err, diff)
			}
			if j, err := oracle.Judge(p, p.Host(), program.Trace{Lines: want}, 0); err != nil || j.Verdict != oracle.Conforms {
				t.Errorf("judged %+v, %v", j, err)
			}
		})
	}
}
