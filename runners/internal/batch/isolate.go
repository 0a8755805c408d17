package batch

import (
	"context"
	"errors"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/runners"
)

// fanOut is the number of parts that a failed chunk is split into. It is more than
// two because each round of a hang costs a timeout.
const fanOut = 8

// A run is one batch on its way through an engine. A script's id is its index.
type run struct {
	*Runner
	scripts []runners.Script
	traces  []program.Trace
	// transformed bundles the whole batch, when there is a transformer.
	transformed string
}

func (r *run) all(ctx context.Context) (err error) {
	lanes := map[Lane][]int{}
	var bundled []int
	for id, script := range r.scripts {
		var lane Lane
		if bundles(script) {
			lane, bundled = r.engine.Lane(script), append(bundled, id)
		}
		lanes[lane] = append(lanes[lane], id)
	}
	if r.config.Transform != "" && bundled != nil {
		if r.transformed, err = transform(ctx, r.config.Transform, bundle(r.scripts, bundled)); err != nil {
			return err
		}
	}
	group, ctx := errgroup.WithContext(ctx)
	for lane, ids := range lanes {
		for ids := range slices.Chunk(ids, max(lane.Size, 1)) {
			group.Go(func() error {
				if lane.Size == 0 {
					return r.plain(ctx, ids[0])
				}
				failed, err := r.chunk(ctx, lane, ids)
				if failed && err == nil && !r.scripts[ids[0]].Hasty && !slices.ContainsFunc(ids, r.blamed) && !slices.ContainsFunc(ids, r.slow) {
					r.restarts.Add(1)
				}
				return err
			})
		}
	}
	return group.Wait()
}

// chunk finds the traces of some scripts, and reports whether the engine failed on
// the first try. Only a replay can blame a script for that.
func (r *run) chunk(ctx context.Context, lane Lane, ids []int) (failed bool, err error) {
	stopWatching := r.watch()
	traces, err := r.engine.Run(ctx, r.cut(lane, ids))
	stopWatching()
	failure, broke := errors.AsType[Failure](err)
	if err != nil && !broke {
		return false, err
	}
	group, ctx := errgroup.WithContext(ctx)
	switch {
	case !broke:
		for i, id := range ids {
			if r.traces[id] = traces[i]; traces[i].End != program.Idle && !r.scripts[id].Hasty {
				failed = true
				group.Go(func() error { return r.alone(ctx, id) })
			}
		}
	case len(ids) == 1 && failure.End != program.Idle && r.scripts[ids[0]].Hasty:
		r.traces[ids[0]] = program.Trace{End: failure.End, Detail: failure.Detail}
		group.Go(func() error {
			_, err := r.check(ctx, time.Now())
			return err
		})
	case len(ids) == 1:
		group.Go(func() error { return r.alone(ctx, ids[0]) })
	default:
		// Where scripts take turns, an uncaught error is known for whose it is and spoils no chunk.
		lane.Together = lane.Together && failure.End != program.Idle
		for part := range slices.Chunk(ids, (len(ids)+fanOut-1)/fanOut) {
			group.Go(func() error {
				_, err := r.chunk(ctx, lane, part)
				return err
			})
		}
	}
	return failed || failure.End != program.Idle, group.Wait()
}

func (r *run) cut(lane Lane, ids []int) Chunk {
	chunk := Chunk{Lane: lane, IDs: ids, Bundle: r.transformed, Scripts: make([]runners.Script, len(ids))}
	for i, id := range ids {
		chunk.Scripts[i] = r.scripts[id]
	}
	if chunk.Bundle == "" {
		chunk.Bundle = bundle(r.scripts, ids)
	}
	return chunk
}

// plain runs a script that shares no realm, without starting the transformer again
// unless that fails: the fault may lie in another script of the bundle.
func (r *run) plain(ctx context.Context, id int) (err error) {
	if script := r.scripts[id]; r.transformed != "" && bundles(script) {
		script.Source = extract(r.transformed, id)
		if r.traces[id], err = r.replay(ctx, script, ""); err != nil || !r.blamed(id) {
			return err
		}
	}
	return r.alone(ctx, id)
}

func (r *run) alone(ctx context.Context, id int) (err error) {
	r.traces[id], err = r.replay(ctx, r.scripts[id], r.config.Transform)
	return err
}

func (r *run) blamed(id int) bool { return r.traces[id].End != program.Idle }

// slow reports whether a script rightly took longer than a chunk is waited for.
func (r *run) slow(id int) bool {
	stamps := r.traces[id].Stamps
	return len(stamps) > 0 && stamps[len(stamps)-1] >= float64(ChunkPatience.Milliseconds())
}
