package main

import (
	"slices"
	"sync"
	"time"

	"github.com/loopcheck/loopcheck/reports/result"
	"github.com/loopcheck/loopcheck/reports/shards"
)

// saveEvery is how often each engine's results are saved.
const saveEvery = time.Second

// A keeper saves a run to a folder as it goes. With no folder it does nothing.
type keeper struct {
	dir string

	mu            sync.Mutex
	run           result.Run
	saved, warned bool
}

// newKeeper names all the engines at once, since the run's file is named after them.
func newKeeper(dir string, run result.Run, engines []engine) *keeper {
	run.Partial = true
	for _, e := range engines {
		run.Engines = append(run.Engines, result.Engine{Name: e.Info().Name, Version: e.Info().Version, Findings: []result.Finding{}})
	}
	return &keeper{dir: dir, run: run}
}

// watch saves the progress of engine i, and shows only what it has saved.
func (k *keeper) watch(i int, show watcher) watcher {
	if k.dir == "" {
		return show
	}
	var last time.Time
	return func(snapshot func() result.Engine) {
		if time.Since(last) < saveEvery {
			return
		}
		e := snapshot()
		k.save(i, e)
		last = time.Now()
		show(func() result.Engine { return e })
	}
}

// save does not stop the campaign if it fails: the disk may have room again by the end.
func (k *keeper) save(i int, e result.Engine) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.run.Engines[i] = e
	err := shards.Write(k.dir, k.run)
	if err != nil && !k.warned {
		remark("warning: %v", err)
	}
	k.saved, k.warned = k.saved || err == nil, err != nil
}

// finish saves the outcome of a run. One that failed before it did anything leaves no file.
func (k *keeper) finish(run result.Run) error {
	worked := slices.ContainsFunc(run.Engines, func(e result.Engine) bool { return e.Programs > 0 || len(e.Findings) > 0 })
	if k.dir == "" || run.Partial && !worked && !k.saved {
		return nil
	}
	return shards.Write(k.dir, run)
}
