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
)

const playground = "github.com/loopcheck/loopcheck/cmd/playground"

// BuildOracle compiles the oracle to WebAssembly, into the site in dir. It needs the
// go command, and loopcheck's source.
func BuildOracle(ctx context.Context, dir string) error {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return err
	}
	if _, err := exec.LookPath("go"); err != nil {
		return errors.New("the go command is not on PATH")
	}
	if _, err := runGo(ctx, "list", playground); err != nil {
		return fmt.Errorf("loopcheck's source was not found, so run this inside a checkout of it: %w", err)
	}
	if _, err := runGo(ctx, "build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-o", filepath.Join(dir, "oracle.wasm"), playground); err != nil {
		return err
	}
	// The loader has to come from the toolchain that did the building.
	root, err := runGo(ctx, "env", "GOROOT")
	if err != nil {
		return err
	}
	loader, err := os.ReadFile(filepath.Join(root, "lib", "wasm", "wasm_exec.js"))
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, "wasm_exec.js"), loader, 0o666)
}

func runGo(ctx context.Context, args ...string) (string, error) {
	var complaint bytes.Buffer
	command := exec.CommandContext(ctx, "go", args...)
	command.Dir, command.Stderr = sourceDir(), &complaint
	command.Env = append(command.Environ(), "GOOS=js", "GOARCH=wasm")
	out, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("go %s: %w\n%s", args[0], err, bytes.TrimSpace(complaint.Bytes()))
	}
	return string(bytes.TrimSpace(out)), nil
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
