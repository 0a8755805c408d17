package oracle_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/loopcheck/loopcheck/oracle"
	"github.com/loopcheck/loopcheck/program"
)

// TestNodeSuite runs Node's own tests of timers, ticks and promises. Each must pass or be refused by name.
func TestNodeSuite(t *testing.T) {
	root := os.Getenv("LOOPCHECK_NODE_TESTS")
	if root == "" {
		t.Skip("set LOOPCHECK_NODE_TESTS to a checkout of github.com/nodejs/node")
	}
	standIns := read(t, "testdata/node-suite.js")
	for _, pattern := range []string{"test-timers*.js", "test-next-tick*.js", "test-promise*.js"} {
		paths, err := filepath.Glob(filepath.Join(root, "test", "parallel", pattern))
		if err != nil {
			t.Fatal(err)
		}
		counts := map[string]int{}
		for _, path := range paths {
			source := read(t, path)
			if strings.Contains(source, "--unhandled-rejections=") && !strings.Contains(source, "--unhandled-rejections=throw") {
				counts["for another mode of rejections"]++
				continue
			}
			var refusal *program.Error
			switch err := runNodeTest(standIns, source); {
			case err == nil:
				counts["pass"]++
			case errors.As(err, &refusal) && strings.HasSuffix(refusal.Message, program.NotModelled("")):
				counts["refused"]++
				t.Logf("%s: %s", filepath.Base(path), refusal.Message)
			default:
				t.Errorf("%s: %v", path, err)
			}
		}
		if counts["pass"] == 0 {
			t.Errorf("%s: no test passed", pattern)
		}
		t.Log(pattern, counts)
	}
}

func runNodeTest(standIns, source string) error {
	p, err := program.Parse("test.js", "(function (require) {"+source+"\n}).call(this, standIns(require));\n"+standIns)
	if err != nil {
		return err
	}
	got, err := oracle.Predict(p, program.Node)
	if err != nil {
		return err
	}
	end := slices.Index(got.Lines, "END") // what an exit listener queues does not run in Node
	if end < 0 || slices.ContainsFunc(got.Lines[:end], func(line string) bool { return strings.HasPrefix(line, "FAIL") }) {
		return fmt.Errorf("printed %q", got.Lines)
	}
	return nil
}
