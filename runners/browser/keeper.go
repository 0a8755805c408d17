package browser

import (
	"context"
	"errors"
	"os"
	"sync"
	"time"

	"github.com/loopcheck/loopcheck/runners/internal/batch"
	"github.com/loopcheck/loopcheck/runners/internal/child"
)

// startPatience bounds the start of a browser, and the loading of a page.
const startPatience = time.Minute

// An instance is a running browser.
type instance interface {
	// show loads the site in a new page, and ends the site's stream if that page dies.
	show(*site, batch.Lane) (hide func(), err error)
	alive() bool
	// stop kills the browser, and waits for that.
	stop()
}

// A keeper starts a browser when one is needed, and again when that has died.
type keeper struct {
	// launch starts a browser that keeps its files in dir.
	launch func(ctx context.Context, dir string) (instance, error)

	mu      sync.Mutex
	current instance
	dir     string
}

func (k *keeper) get(ctx context.Context) (_ instance, err error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.current != nil && k.current.alive() {
		return k.current, nil
	}
	// The second try is for a browser that was killed as it started.
	for range 2 {
		if err = errors.Join(k.close(), ctx.Err()); err != nil {
			break
		}
		if k.dir, err = os.MkdirTemp("", "loopcheck-"); err != nil {
			break
		}
		starting, cancel := context.WithTimeout(ctx, startPatience)
		k.current, err = k.launch(starting, k.dir)
		cancel()
		if err == nil {
			break
		}
	}
	return k.current, err
}

func (k *keeper) close() error {
	if k.current != nil {
		k.current.stop()
		k.current = nil
	}
	return child.RemoveAll(k.dir)
}
