package properties

import (
	"cmp"
	"context"
	"time"

	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/properties/internal/known"
	"github.com/loopcheck/loopcheck/properties/internal/schedule"
	"github.com/loopcheck/loopcheck/properties/internal/triage"
	"github.com/loopcheck/loopcheck/properties/internal/trial"
	"github.com/loopcheck/loopcheck/reports/result"
	"github.com/loopcheck/loopcheck/runners"
)

// A Campaign tests an engine with generated programs.
type Campaign struct {
	Seed uint64
	// Host is the model to judge by. It defaults to the engine's own.
	Host program.Host
	// Features defaults to all of the host's. Those that the engine lacks are left out.
	Features program.Features
	// The campaign runs so many Programs, or this shard's part of them, and stops early after
	// Duration. Zero means no limit, for either. The smallest programs come first, and get at
	// most half. With Start it leaves them out, and begins at that program of the seed's.
	Start, Programs int
	Duration        time.Duration
	Shard           result.Shard
	// Reference, if set, makes the campaign just that program of the sequence that has no seed.
	Reference *int
	// Duration counts from Began, which defaults to the call of Run. What is still under way
	// Overtime after its end is given up. That defaults to 4 seconds.
	Began    time.Time
	Overtime time.Duration
	// Repeat runs each program so many times, to catch a race.
	Repeat int
	// Allow holds deviations that the engine may make, besides those that it is known for.
	// With Strict it may make no others.
	Allow  program.Deviations
	Strict bool
	// NoCorpus leaves out the puzzles, which otherwise come first.
	NoCorpus bool
	// Known findings are reported as such. They and the Earlier ones are replayed first.
	Known   *Known
	Earlier []result.Finding
	// Setup names whatever else decides how the engine behaves, such as its prelude. A stored
	// finding counts as fixed only under the Setup that it was found under.
	Setup string
	// Command returns the command that repeats a finding, if set.
	Command func(Origin) string
	// Progress is given the results so far, often and one call at a time, if set.
	Progress func(func() result.Engine)
}

type (
	// An Origin says where a failing program came from.
	Origin = trial.Origin
	// An InconclusiveError says why a campaign tested too little for a pass.
	InconclusiveError = trial.InconclusiveError
	// A File is a user's own program, as program.Read returns it.
	File = schedule.File
	// Known is a file of findings that a project has accepted. docs/formats.md describes it.
	Known = known.File
)

// ReadKnown reads a file of known findings. One that is to be updated may be missing, and a
// campaign that is given it also measures what its Update needs.
func ReadKnown(path string, toUpdate bool) (*Known, error) { return known.Read(path, toUpdate) }

// DefaultSetup is the Setup of a campaign that names none.
const DefaultSetup = "defaults"

const defaultOvertime = 4 * time.Second

// Deadline returns when a campaign with a Duration gives up whatever is under way.
func (c Campaign) Deadline() time.Time {
	return c.Began.Add(c.Duration).Add(cmp.Or(c.Overtime, defaultOvertime))
}

func (c Campaign) plan() schedule.Plan {
	c.Began = cmp.Or(c.Began, time.Now())
	if c.Reference != nil {
		c.Programs = 1
	}
	return schedule.Plan{
		Terms: trial.Terms{Host: c.Host, Features: c.Features, Allow: c.Allow, Strict: c.Strict},
		Brief: triage.Brief{Known: c.Known, Earlier: c.Earlier, Setup: cmp.Or(c.Setup, DefaultSetup), Command: c.Command},
		Seed:  c.Seed, Start: c.Start, Programs: c.Programs, Reference: c.Reference, Shard: c.Shard, Repeat: c.Repeat, NoCorpus: c.NoCorpus,
		Duration: c.Duration, Began: c.Began, Deadline: c.Deadline(), Progress: c.Progress,
	}
}

// Run runs the campaign. If ctx ends first it returns the results so far, and ctx's error.
// If too little was tested for a pass, it returns them with an InconclusiveError.
func (c Campaign) Run(ctx context.Context, runner runners.Runner) (result.Engine, error) {
	return c.plan().Run(ctx, runner)
}

// RunFiles tests an engine with the given files in place of generated programs. Each
// runs as a plain script in a fresh engine. If the engine lacks what one needs, the others
// still run, and the error is an InconclusiveError. A file that the oracle cannot judge ends the run.
func (c Campaign) RunFiles(ctx context.Context, runner runners.Runner, files []File) (result.Engine, error) {
	return c.plan().RunFiles(ctx, runner, files)
}
