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
	if _, err := run(goCommand(ctx, "list", playground)); err != nil {
		return fmt.Errorf("loopcheck's source was not found, so run this inside a checkout of it: %w", err)
	}
	oracle, err := compile(ctx)
	if err != nil {
		return err
	}
	// The loader has to come from the toolchain that did the building.
	root, err := run(goCommand(ctx, "env", "GOROOT"))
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

// compile keeps all of go's work in one folder, since go leaves it behind when it is killed.
func compile(ctx context.Context) ([]byte, error) {
	scratch, err := os.MkdirTemp("", "loopcheck-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	built := filepath.Join(scratch, oracleFile)
	build := goCommand(ctx, "build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-o", built, playground)
	build.Env = append(build.Env, "GOTMPDIR="+scratch)
	if _, err := run(build); err != nil {
		return nil, err
	}
	return os.ReadFile(built)
}

func goCommand(ctx context.Context, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, "go", args...)
	command.Dir = sourceDir()
	command.Env = append(command.Environ(), "GOOS=js", "GOARCH=wasm")
	return command
}

func run(command *exec.Cmd) (string, error) {
	var complaint bytes.Buffer
	command.Stderr = &complaint
	out, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("go %s: %w\n%s", command.Args[1], err, bytes.TrimSpace(complaint.Bytes()))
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
