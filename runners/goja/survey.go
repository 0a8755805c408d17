package goja

import (
	"context"
	"fmt"

	js "github.com/dop251/goja"

	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/runners/internal/batch"
	"github.com/loopcheck/loopcheck/runners/internal/harness"
)

// survey runs the empty script on the engine, and then the prelude in a new realm, to list
// what it replaces there.
func survey(ctx context.Context, engine batch.Engine, r *realm, prelude *js.Program) (program.Trace, error) {
	trace, err := engine.Replay(ctx, batch.Empty)
	if err != nil || prelude == nil || trace.End != program.Idle {
		return trace, err
	}
	defer context.AfterFunc(ctx, func() { r.stop(batch.Hang) })()
	surveyor, err := r.vm.RunString(harness.Surveyor())
	if err != nil {
		return trace, err
	}
	var replaced func() ([]string, error)
	if err := r.vm.ExportTo(surveyor, &replaced); err != nil {
		return trace, err
	}
	if err := r.prepare(prelude); err != nil {
		return trace, err
	}
	trace.Lines, err = replaced()
	if err != nil {
		return trace, fmt.Errorf("prelude: %w", err)
	}
	return trace, nil
}
