// Package child starts processes that a terminal's signals do not reach, and that
// end together with everything they started.
package child

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"
)

// pipeDelay bounds the wait for a grandchild that keeps a pipe open.
const pipeDelay = 5 * time.Second

// stopDelay bounds that wait once the process is killed, and its output of no use.
const stopDelay = 500 * time.Millisecond

// Command is exec.CommandContext for a process in a group of its own.
func Command(ctx context.Context, argv ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	Detach(cmd)
	return cmd
}

// Start starts a Command, and calls ended with the result once it and its group are
// gone. Stop kills them if need be, and waits a moment for that call.
func Start(cmd *exec.Cmd, ended func(error)) (stop func(), err error) {
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	gone := make(chan struct{})
	go func() {
		defer close(gone)
		err := cmd.Wait()
		sweep(cmd)
		if errors.Is(err, exec.ErrWaitDelay) {
			err = nil
		}
		ended(err)
	}()
	return func() {
		select {
		case <-gone:
			return
		default:
		}
		_ = cmd.Cancel() // it may just have ended by itself
		select {
		case <-gone:
		case <-time.After(stopDelay):
		}
	}, nil
}

// Run runs a Command to its end. If ctx ends first, it stops it and returns the cause.
func Run(ctx context.Context, cmd *exec.Cmd) error {
	ended := make(chan error, 1)
	stop, err := Start(cmd, func(err error) { ended <- err })
	if err != nil {
		return err
	}
	select {
	case err = <-ended:
	case <-ctx.Done():
		stop()
	}
	return cmp.Or(context.Cause(ctx), err)
}

// RemoveAll removes a folder that processes which were just killed may still write to.
func RemoveAll(dir string) (err error) {
	for range 100 {
		if err = os.RemoveAll(dir); err == nil {
			break
		}
		time.Sleep(20 * time.Millisecond)
	}
	return err
}

// A Quote keeps the start of what a process says, to quote when it fails.
type Quote struct {
	mu   sync.Mutex
	text []byte
}

const quoteLimit = 2000

// Write keeps as much of p as fits.
func (q *Quote) Write(p []byte) (int, error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.text = append(q.text, p[:min(len(p), quoteLimit-len(q.text))]...)
	return len(p), nil
}

// Explain returns err's text, followed by what the process said.
func (q *Quote) Explain(err error) string {
	q.mu.Lock()
	defer q.mu.Unlock()
	if said := strings.TrimSpace(string(q.text)); said != "" {
		return err.Error() + ": " + said
	}
	return err.Error()
}
