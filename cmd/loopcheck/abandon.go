package main

import (
	"context"
	"errors"
	"time"

	"github.com/loopcheck/loopcheck/internal/output"
)

// windDown is how long an interrupted command has to stop its children and save its work.
const windDown = 1500 * time.Millisecond

// untilSignal runs work under a context that a signal ends. Work that is still going
// after the grace is abandoned between two files, so the caller must then exit.
func untilSignal(grace time.Duration, work func(context.Context) error) error {
	ctx, stop := interruptible()
	defer stop()
	done := make(chan error, 1)
	go func() { done <- work(ctx) }()
	overdue := make(chan struct{})
	context.AfterFunc(ctx, func() {
		time.Sleep(grace)
		close(overdue)
	})
	select {
	case err := <-done:
		if err == nil || ctx.Err() == nil || errors.Is(err, errViolation) {
			return err
		}
	case <-overdue:
		output.Stop()
	}
	return errors.New("interrupted")
}
