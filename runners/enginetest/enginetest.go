// Package enginetest gives tests real engines. A test of an absent engine is skipped,
// or fails when LOOPCHECK_REQUIRE_ENGINES is 1. LOOPCHECK_ENGINES names the folder
// that .ci/install-engines filled.
package enginetest

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/loopcheck/loopcheck/runners"
	"github.com/loopcheck/loopcheck/runners/engines"
)

// installed says where in the folder an engine's binary is.
var installed = map[string]string{
	"node26": "node26/bin/node", "node20": "node20/bin/node", "node10": "node10/bin/node",
	"deno": "deno/bin/deno", "bun": "bun/bin/bun", "quickjs": "qjs/bin/qjs",
}

// Open starts one of engines.Names, node26, node20 or node10, until the end of the test.
func Open(t testing.TB, name string) runners.Runner {
	t.Helper()
	return OpenWith(t, name, runners.Options{})
}

// OpenWith is Open with options.
func OpenWith(t testing.TB, name string, options runners.Options) runners.Runner {
	t.Helper()
	runner, err := Try(t, name, options)
	if err != nil {
		t.Fatal(err)
	}
	return runner
}

// Try is OpenWith for a test that expects an error other than the engine's absence.
func Try(t testing.TB, name string, options runners.Options) (runners.Runner, error) {
	t.Helper()
	if path, ok := find(installed[name]); ok && options.Path == "" {
		options.Path = path
	}
	if name == "node26" || name == "node20" || name == "node10" {
		if options.Path == "" {
			absent(t, name+" is not in $LOOPCHECK_ENGINES: run .ci/install-engines")
		}
		name = "node"
	}
	runner, err := engines.Open(context.Background(), name, options)
	if errors.Is(err, runners.ErrNotFound) {
		absent(t, err.Error())
	}
	if err == nil {
		t.Cleanup(func() {
			if err := runner.Close(); err != nil {
				t.Error(err)
			}
		})
	}
	return runner, err
}

// Tools returns the folder whose node_modules holds the compilers and polyfills.
func Tools(t testing.TB) string {
	t.Helper()
	modules, ok := find("npm/node_modules")
	if !ok {
		absent(t, "the npm tools are not in $LOOPCHECK_ENGINES: run .ci/install-engines")
	}
	return filepath.Dir(modules)
}

func find(relative string) (path string, ok bool) {
	dir := os.Getenv("LOOPCHECK_ENGINES")
	path = filepath.Join(dir, filepath.FromSlash(relative))
	_, err := os.Stat(path)
	return path, dir != "" && relative != "" && err == nil
}

func absent(t testing.TB, why string) {
	t.Helper()
	if os.Getenv("LOOPCHECK_REQUIRE_ENGINES") == "1" {
		t.Fatal(why)
	}
	t.Skip(why)
}
