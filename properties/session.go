package properties

import (
	"cmp"
	"context"
	"sync"
	"sync/atomic"
	"time"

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
	// probeTime is how long the engine took to say what it has.
	probeTime time.Duration
	// missing holds the places in engine.Missing.
	missing map[program.Need]int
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

// begin finds out what the engine has. It returns a session even with an error.
func (c Campaign) begin(ctx context.Context, runner runners.Runner) (*session, error) {
	s := &session{Campaign: c, runner: runner, info: runner.Info(), began: time.Now(),
		byUses: map[program.Features]result.Counts{}, met: map[oracle.Op]oracle.Ops{}}
	s.host, s.changed.L = cmp.Or(c.Host, s.info.Host), &s.mu
	s.engine = result.Engine{Name: s.info.Name, Version: s.info.Version, Host: s.host,
		Replaced: s.info.Replaced, Deviations: map[program.Deviations]int{}}
	err := s.probe(ctx)
	s.probeTime = time.Since(s.began)
	s.began = time.Now()
	return s, err
}
