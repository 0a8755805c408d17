package browser

import (
	"context"
	"fmt"
	"os"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/loopcheck/loopcheck/internal/child"
	"github.com/loopcheck/loopcheck/runners"
	"github.com/loopcheck/loopcheck/runners/internal/batch"
)

// startPatience bounds the start of a browser, and the loading of a page.
const startPatience = 12 * time.Second

// An instance is a running browser.
type instance interface {
	// show loads the site in a new page, and ends the site's stream if that page dies.
	// It stops waiting when the stream ends.
	show(*site, batch.Lane) (hide func(), err error)
	alive() bool
	// stop kills the browser, and waits for that.
	stop()
}

// A keeper starts a browser when one is needed, and again when that has died.
type keeper struct {
	launch  launcher
	turn    *semaphore.Weighted
	current instance
	dir     string
}

func newKeeper(launch launcher) *keeper {
	return &keeper{launch: launch, turn: semaphore.NewWeighted(1)}
}

func (k *keeper) get(ctx context.Context) (instance, error) {
	if err := k.turn.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer k.turn.Release(1)
	if k.current != nil && k.current.alive() {
		return k.current, nil
	}
	patience := batch.Stretch(startPatience)
	starting, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	err := k.restart(starting)
	if err != nil && starting.Err() == nil { // it may have been killed as it started
		err = k.restart(starting)
	}
	switch {
	case err == nil:
		return k.current, nil
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case starting.Err() != nil:
		return nil, fmt.Errorf("%w: it did not start within %v: %w", runners.ErrBroken, patience.Round(time.Second), err)
	}
	return nil, fmt.Errorf("%w: %w", runners.ErrBroken, err)
}

func (k *keeper) restart(ctx context.Context) (err error) {
	if err := k.close(); err != nil {
		return err
	}
	if k.dir, err = os.MkdirTemp("", "loopcheck-"); err != nil {
		return err
	}
	k.current, err = k.launch(ctx, k.dir)
	return err
}

func (k *keeper) close() error {
	if k.current != nil {
		k.current.stop()
		k.current = nil
	}
	return child.RemoveAll(k.dir)
}
