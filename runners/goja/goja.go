// Package goja runs programs on github.com/dop251/goja, in this process: under a
// small host of our own, or under the event loop of goja_nodejs.
package goja

import (
	"context"
	"fmt"
	"runtime/debug"

	js "github.com/dop251/goja"

	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/runners"
	"github.com/loopcheck/loopcheck/runners/internal/batch"
)

func open(ctx context.Context, info runners.Info, options runners.Options, replays int, engine func(prelude *js.Program) batch.Engine) (_ runners.Runner, err error) {
	var prelude *js.Program
	if options.Prelude != "" {
		if prelude, err = compile(options.Prelude); err != nil {
			return nil, fmt.Errorf("prelude: %w", err)
		}
	}
	return batch.Open(ctx, info, engine(prelude), batch.Config{Transform: options.Transform, Replays: replays})
}

func moduleVersion(path string) string {
	if build, ok := debug.ReadBuildInfo(); ok {
		for _, module := range build.Deps {
			if module.Path == path {
				return module.Version
			}
		}
	}
	return "unknown"
}

// needsOwnRuntime is true after any prelude, whose state must not carry over.
func needsOwnRuntime(script runners.Script, prelude *js.Program) bool {
	return prelude != nil || script.Uses.Has(program.Patches)
}
