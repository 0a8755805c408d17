package properties

import (
	"cmp"
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/loopcheck/loopcheck/gen"
	"github.com/loopcheck/loopcheck/oracle"
	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/reports/result"
	"github.com/loopcheck/loopcheck/runners"
)

// A session is a campaign under way on one engine.
type session struct {
	Campaign
	runner runners.Runner
	info   runners.Info
	host   program.Host
	began  time.Time
	// hangs says that the engine is proven to, so that further hangs are not waited out.
	hangs atomic.Bool

	mu sync.Mutex
	// changed is signalled when there is more or less to examine.
	changed sync.Cond
	engine  result.Engine
	// byUses counts programs by the whole set of features that they use.
	byUses map[program.Features]result.Counts
	// met holds, for each step, the steps that shared a program with it.
	met     map[oracle.Op]oracle.Ops
	causes  []*cause
	waiting []*failure
	// explained is a failure that was put down to a cause without being shrunk.
	explained *failure
	// examining counts the unexplained failures being examined, until triaged is set.
	examining   int
	triaged     bool
	secondLooks time.Duration
}

func (c Campaign) begin(ctx context.Context, runner runners.Runner) (*session, error) {
	s := &session{Campaign: c, runner: runner, info: runner.Info(),
		byUses: map[program.Features]result.Counts{}, met: map[oracle.Op]oracle.Ops{}}
	s.host, s.changed.L = cmp.Or(c.Host, s.info.Host), &s.mu
	wanted := gen.Needed(cmp.Or(c.Features, s.host.Features())) & s.host.Features()
	present, err := runners.Probe(ctx, runner, wanted)
	if err != nil {
		return nil, err
	}
	for feature := range present.Each() {
		if gen.Needed(feature)&^present != 0 {
			present &^= feature
		}
	}
	if asked := cmp.Or(c.Features, wanted); !present.Has(asked&^program.Sync) && asked != program.Sync {
		return nil, fmt.Errorf("%s has none of these features on the %s host: %v", s.info.Name, s.host, asked&^program.Sync)
	}
	if wanted != s.host.Features() { // the other host's features were asked for by name, and not as part of all
		wanted |= c.Features
	}
	s.began = time.Now() // after the probes, which a slow transformer could spend all the time on
	s.engine = result.Engine{Name: s.info.Name, Version: s.info.Version, Host: s.host,
		Features: present, Unsupported: wanted &^ present, Deviations: map[program.Deviations]int{}}
	return s, nil
}
