package site

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/loopcheck/loopcheck/internal/child"
	"github.com/loopcheck/loopcheck/internal/output"
)

const playground = "github.com/loopcheck/loopcheck/cmd/playground"

// BuildOracle compiles the oracle to WebAssembly, into the site in dir. It needs the
// go command, and loopcheck's source.
func BuildOracle(ctx context.Context, dir string) error {
	if err := CheckOracleFolder(dir); err != nil {
		return err
	}
	if _, err := exec.LookPath("go"); err != nil {
		return errors.New("the go command is not on PATH")
	}
	scratch, err := os.MkdirTemp("", "loopcheck-")
	if err != nil {
		return err
	}
	defer func() { _ = child.RemoveAll(scratch) }()
	if _, err := runGo(ctx, scratch, "list", playground); err != nil {
		return fmt.Errorf("loopcheck's source was not found, so run this inside a checkout of it: %w", err)
	}
	built := filepath.Join(scratch, oracleFile)
	if _, err := runGo(ctx, scratch, "build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-o", built, playground); err != nil {
		return err
	}
	oracle, err := os.ReadFile(built)
	if err != nil {
		return err
	}
	// The loader has to come from the toolchain that did the building.
	root, err := runGo(ctx, scratch, "env", "GOROOT")
	if err != nil {
		return err
	}
	loader, err := os.ReadFile(filepath.Join(root, "lib", "wasm", "wasm_exec.js"))
	if err != nil {
		return err
	}
	if err := output.Replace(filepath.Join(dir, oracleFile), oracle); err != nil {
		return err
	}
	return output.Replace(filepath.Join(dir, loaderFile), loader)
}

// runGo keeps go's temporary files in scratch, since go leaves them behind when it is killed.
func runGo(ctx context.Context, scratch string, args ...string) (string, error) {
	var out bytes.Buffer
	var complaint child.Quote
	command := child.Command(ctx, append([]string{"go"}, args...)...)
	command.Dir, command.Stdout, command.Stderr = sourceDir(), &out, &complaint
	command.Env = append(command.Environ(), "GOOS=js", "GOARCH=wasm", "GOTMPDIR="+scratch)
	if err := child.Run(ctx, command); err != nil {
		return "", fmt.Errorf("go %s: %s", args[0], complaint.Explain(err))
	}
	return strings.TrimSpace(out.String()), nil
}

// sourceDir returns where this package was compiled from: a checkout, or after go install
// the module cache. If that is unknown or gone, it returns the current folder.
func sourceDir() string {
	_, file, _, _ := runtime.Caller(0)
	if _, err := os.Stat(file); err != nil || !filepath.IsAbs(file) {
		return "."
	}
	return filepath.Dir(file)
}
