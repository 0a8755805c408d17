package harness

import (
	"context"
	"sync"

	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/runners/internal/batch"
)

// lifespan is the number of scripts after which a realm is replaced, which frees what
// programs and the engine's compiler have left in it.
const lifespan = 6000

// A Realm is a page or process whose harness takes one command after another.
type Realm struct {
	*Stream
	// Send hands over a command without waiting for it to be taken.
	Send func(command string)
	// Close stops the realm, and waits for that.
	Close func()

	scripts int
}

// A Pool keeps the realms of each lane between chunks, and opens them as needed.
type Pool struct {
	open  func(context.Context, batch.Lane) (*Realm, error)
	mu    sync.Mutex
	lanes map[batch.Lane]*shelf
}

// A shelf has a slot for each realm that may be at work, and holds those that are not.
type shelf struct {
	slots chan struct{}
	idle  chan *Realm
}

// NewPool returns an empty pool.
func NewPool(open func(context.Context, batch.Lane) (*Realm, error)) *Pool {
	return &Pool{open: open, lanes: map[batch.Lane]*shelf{}}
}

// Run runs a chunk in a realm that has nothing else to do.
func (p *Pool) Run(ctx context.Context, chunk batch.Chunk) ([]program.Trace, error) {
	shelf := p.shelf(chunk.Lane)
	select {
	case shelf.slots <- struct{}{}:
		defer func() { <-shelf.slots }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	realm, err := p.take(ctx, shelf, chunk.Lane)
	if err != nil {
		return nil, err
	}
	realm.Send(run(chunk))
	traces, err := realm.Chunk(ctx, chunk)
	if realm.scripts += len(chunk.IDs); err != nil || realm.scripts >= lifespan {
		realm.Close()
	} else {
		shelf.idle <- realm
	}
	return traces, err
}

func (p *Pool) shelf(lane batch.Lane) *shelf {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.lanes[lane] == nil {
		p.lanes[lane] = &shelf{make(chan struct{}, lane.Width), make(chan *Realm, lane.Width)}
	}
	return p.lanes[lane]
}

func (p *Pool) take(ctx context.Context, shelf *shelf, lane batch.Lane) (*Realm, error) {
	for {
		select {
		case realm := <-shelf.idle:
			if realm.Cause() == nil {
				return realm, nil
			}
			realm.Close()
		default:
			return p.open(ctx, lane)
		}
	}
}

// Close stops the realms. No chunk may be running.
func (p *Pool) Close() {
	var closing sync.WaitGroup
	for _, shelf := range p.lanes {
		for len(shelf.idle) > 0 {
			closing.Go((<-shelf.idle).Close)
		}
	}
	closing.Wait()
}
