package main

import (
	"cmp"
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"os"
	"runtime"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/loopcheck/loopcheck/internal/output"
	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/properties"
	"github.com/loopcheck/loopcheck/reports"
	"github.com/loopcheck/loopcheck/reports/history"
	"github.com/loopcheck/loopcheck/reports/result"
	"github.com/loopcheck/loopcheck/reports/shards"
	"github.com/loopcheck/loopcheck/reports/text"
)

// defaultDuration is the length of a campaign that is given no limit. As nobody asked for
// it, there is patience for an engine that is slow to start, and to see a hang through.
const defaultDuration, defaultOvertime = 3 * time.Second, 40 * time.Second

type checkCommand struct {
	Files []string `arg:"" optional:"" name:"file" help:"Run just these programs, each as a plain script, in place of a campaign."`
	engineFlags
	featureFlags
	Seed      *uint64            `placeholder:"N" help:"The same seed gives the same programs. The default is random."`
	Programs  *uint              `placeholder:"N" help:"How many programs to generate, over all shards."`
	Duration  *time.Duration     `placeholder:"D" help:"How long to run, such as 90s or 10m. The default is 3s, unless --programs is given."`
	Start     uint               `placeholder:"N" help:"The number of the first program, counting from 0. Leaves out the smallest programs."`
	Reference *uint              `placeholder:"N" help:"Run just program N of the sequence that has no seed, as a finding's Repeat command does."`
	Repeat    *uint              `placeholder:"N" help:"Run each program so many times, to catch a race. The default is 1, and from 8 to 100 for a file."`
	Shard     result.Shard       `placeholder:"I/N" help:"Run part I of N of the campaign, counting from 1. Needs --seed."`
	Strict    bool               `help:"Count known deviations from the standards as violations."`
	Allow     program.Deviations `placeholder:"DEVIATION,…" help:"Named deviations that the engines may make, even with --strict. May be repeated."`
	Known     string             `placeholder:"FILE" help:"A file of accepted findings, which do not fail the run."`
	Update    bool               `help:"Add this run's findings to the --known file, and drop those that no longer reproduce."`
	NoCorpus  bool               `help:"Do not replay the puzzles first."`
	Out       string             `placeholder:"DIR" help:"Save the results in this folder as the run goes, for loopcheck report."`
	History   string             `placeholder:"DIR" help:"First replay the findings of the nights that report --history has put in this folder."`
	Name      string             `placeholder:"NAME" help:"What to call the engine in results, to tell two setups of it apart."`
	JSON      bool               `help:"Print the results as one JSON object."`
}

func (checkCommand) Help() string {
	return `Each program's output is judged by a reference event loop. Each cause of illegal
output is reported once, with the smallest program that shows it.

Examples:

	loopcheck check
	loopcheck check --engine goja-nodejs
	loopcheck check --engine node --engine bun --duration 1m
	loopcheck check --engine node --transform 'esbuild --target=es2016'
	loopcheck check --exec './my-engine {}' --known known.txt --update
	loopcheck check --engine chrome --strict puzzle.js
	loopcheck check --seed 7 --shard 1/4 --duration 10m --out results --history history`
}

func (c checkCommand) Validate() error {
	switch {
	case c.Update && c.Known == "":
		return errors.New("--update needs --known FILE")
	case c.Duration != nil && *c.Duration <= 0:
		return errors.New("--duration cannot be negative or zero")
	case c.Repeat != nil && *c.Repeat == 0:
		return errors.New("--repeat must be at least 1")
	case len(c.Files) > 0 && (c.Programs != nil || c.Start != 0 || c.Features != 0 || c.Shard.Count > 1 || c.History != ""):
		return errors.New("--programs, --start, --features, --shard and --history have no effect on files")
	case c.Reference != nil && (len(c.Files) > 0 || c.Programs != nil || c.Start != 0 || c.Seed != nil || c.Shard.Count > 1 || c.Update):
		return errors.New("--reference runs one program, so it takes no file, --programs, --start, --seed, --shard or --update")
	case c.Programs != nil && *c.Programs == 0:
		return errors.New("--programs must be at least 1")
	case c.Repeat != nil && *c.Repeat > 10_000 || c.Jobs > 1024:
		return errors.New("--repeat can be at most 10000, and --jobs 1024")
	case c.Start > math.MaxInt/2:
		return errors.New("--start is too large")
	case c.Shard.Count > 1 && c.Seed == nil:
		return errors.New("--shard needs --seed, so that all shards split the same campaign")
	case c.Name != "" && len(c.Engine)+len(c.Exec) != 1:
		return errors.New("--name needs just one --engine or --exec")
	case c.Name != strings.TrimSpace(text.Plain(c.Name)): // a known file could not hold it
		return errors.New("--name must be one line of text, with no space at either end")
	}
	return nil
}

func (c checkCommand) campaign() (campaign properties.Campaign, err error) {
	campaign = properties.Campaign{Seed: rand.Uint64N(1e9), Host: c.Host, Features: c.Features, Start: int(c.Start),
		Began: time.Now(), Shard: c.Shard, Allow: c.Allow, Strict: c.Strict, NoCorpus: c.NoCorpus}
	if c.Seed != nil {
		campaign.Seed = *c.Seed
	}
	if c.Repeat != nil {
		campaign.Repeat = int(*c.Repeat)
	}
	if c.Programs != nil {
		campaign.Programs = int(min(*c.Programs, math.MaxInt/2))
	}
	if c.Reference != nil {
		campaign.Reference = new(int(min(*c.Reference, math.MaxInt/2)))
	}
	if c.Duration != nil {
		campaign.Duration = *c.Duration
	} else if c.Programs == nil && c.Reference == nil && len(c.Files) == 0 {
		campaign.Duration, campaign.Overtime = defaultDuration, defaultOvertime
	}
	if c.Known != "" {
		campaign.Known, err = properties.ReadKnown(c.Known, c.Update)
	}
	return campaign, err
}

// Run closes the engines last, so that neither the results wait for a browser to close,
// nor is its profile left behind when an interrupted run is given up.
func (c checkCommand) Run() error {
	started := make(chan []engine, 1)
	err := untilSignal(windDown, func(ctx context.Context) error { return c.run(ctx, started) })
	select {
	case opened := <-started:
		for _, e := range opened {
			err = cmp.Or(err, e.Close())
		}
	default:
	}
	return err
}

func (c checkCommand) run(ctx context.Context, started chan<- []engine) error {
	if c.Update {
		if err := output.CheckNotInput(c.Known, slices.Concat(c.Files, c.Prelude)...); err != nil {
			return err
		}
	}
	campaign, err := c.campaign()
	if err != nil {
		return err
	}
	files := make([]properties.File, len(c.Files))
	for i, path := range c.Files {
		if files[i], err = readProgram(path); err != nil {
			return err
		}
	}
	past, err := c.prepareFolders()
	if err != nil {
		return err
	}
	if c.Jobs > 0 {
		runtime.GOMAXPROCS(int(c.Jobs))
	}
	opened, unstarted, err := c.openInTime(ctx, campaign)
	started <- opened
	if err != nil {
		return err
	}
	run := result.Run{Format: result.Format, Seed: campaign.Seed, Shard: c.Shard, Started: time.Now().UTC(), Options: c.options(), Unstarted: unstarted}
	kept := newKeeper(c.Out, run, opened)
	live := &announcer{brief: c.JSON, shown: map[[2]string]bool{}}
	run.Engines, err = c.test(ctx, campaign, opened, files, past, kept, live)
	return c.conclude(ctx, run, err, campaign.Known, kept, live)
}

// openInTime starts the engines. If none is named, those that do not start are only noted.
func (c checkCommand) openInTime(ctx context.Context, campaign properties.Campaign) (opened []engine, unstarted []string, err error) {
	life, giveUp := context.WithCancelCause(ctx)
	context.AfterFunc(ctx, func() { giveUp(nil) })
	if campaign.Duration > 0 {
		late := errors.New("time ran out before the engines had started: give a longer --duration")
		defer time.AfterFunc(time.Until(campaign.Deadline()), func() { giveUp(late) }).Stop()
	}
	opened, failures := c.openEach(life, c.Host)
	if life.Err() != nil || len(opened) == 0 || len(failures) > 0 && !c.byDefault() {
		return opened, nil, cmp.Or(context.Cause(life), errors.Join(failures...))
	}
	for _, failure := range failures {
		remark("note: %v", failure)
		unstarted = append(unstarted, "not tested: "+failure.Error())
	}
	if c.Name != "" {
		opened[0] = opened[0].named(c.Name)
	}
	return opened, unstarted, nil
}

// conclude saves and prints a run that ended with err, and returns what the command ends with.
func (c checkCommand) conclude(ctx context.Context, run result.Run, err error, known *properties.Known, kept *keeper, live *announcer) error {
	interrupted := ctx.Err() != nil
	if interrupted {
		err = errors.New("interrupted")
	}
	run.Partial = err != nil
	if run.Partial && !interrupted && !run.Failed() {
		return errors.Join(err, kept.finish(run))
	}
	if !run.Partial && c.byDefault() {
		excuse(run.Engines)
	}
	if slices.ContainsFunc(run.Engines, func(e result.Engine) bool { return len(e.Untested) > 0 && !e.Excused }) {
		run.Partial = true
	}
	if !run.Partial {
		err = c.reviewKnown(known, run.Engines)
	} else if c.Update {
		remark("note: wrote nothing to %s, as the run was cut short", c.Known)
	}
	if unwritten := errors.Join(kept.finish(run), c.print(run, live)); unwritten != nil {
		return errors.Join(err, unwritten)
	}
	if run.Failed() && len(c.Exec) > 0 && c.Host == "" && len(c.Files) == 0 {
		remark("note: --exec was held to HTML's event loop; for a command that has Node's, add --host node")
	}
	if !interrupted {
		err = cmp.Or(err, inconclusive(run.Engines))
	}
	if run.Failed() && (err == nil || interrupted) {
		return errViolation
	}
	return err
}

// excuse lets an engine that nobody named lack what was asked for, if another engine had it.
func excuse(engines []result.Engine) {
	tested := func(file string) bool {
		return slices.ContainsFunc(engines, func(e result.Engine) bool { return e.Untested[file] == "" })
	}
	campaignRan := slices.ContainsFunc(engines, func(e result.Engine) bool { return e.Inconclusive() == "" })
	for i, e := range engines {
		covered := e.Error != "" && campaignRan || len(e.Untested) > 0
		for file := range e.Untested {
			covered = covered && tested(file)
		}
		engines[i].Excused = e.Excused || covered
	}
}

// inconclusive returns the error for the engines that were tested too little. A campaign
// that has found something new has done its job, however few programs that left time for.
func inconclusive(engines []result.Engine) error {
	var errs []error
	for _, e := range engines {
		why := e.Inconclusive()
		if why != "" && (len(e.Untested) > 0 || !e.Failed()) {
			errs = append(errs, errors.New(why))
		}
	}
	return errors.Join(errs...)
}

// prepareFolders fails before any time is spent on a campaign whose results could not be saved.
func (c checkCommand) prepareFolders() (past *history.History, err error) {
	if c.Out != "" {
		if err := output.MakeFolder(c.Out); err != nil {
			return nil, err
		}
	}
	if c.History == "" {
		return &history.History{}, nil
	}
	if past, err = history.Read(c.History); err != nil {
		return nil, err
	}
	for _, damage := range past.Damaged {
		remark("warning: %s", damage)
	}
	return past, nil
}

// test runs the campaign on all engines at once.
func (c checkCommand) test(ctx context.Context, campaign properties.Campaign, opened []engine, files []properties.File,
	past *history.History, kept *keeper, live *announcer,
) ([]result.Engine, error) {
	results := make([]result.Engine, len(opened))
	bars := newProgress(campaign, len(files) > 0)
	group, ctx := errgroup.WithContext(ctx)
	for i, e := range opened {
		campaign, name := campaign, e.Info().Name
		campaign.Command = c.repeater(e, campaign.Seed)
		campaign.Progress = live.watch(bars, kept.watch(i, bars.add(name)))
		campaign.Setup = c.setup(e)
		campaign.Earlier = withSetups(past.Findings(name), campaign.Setup)
		group.Go(func() (err error) {
			if len(files) > 0 {
				results[i], err = campaign.RunFiles(ctx, e, files)
			} else {
				results[i], err = campaign.Run(ctx, e)
			}
			if errors.As(err, new(properties.InconclusiveError)) { // the results say so too, and the others can go on
				return nil
			}
			return err
		})
	}
	err := group.Wait()
	bars.close()
	return results, err
}

func (c checkCommand) print(run result.Run, live *announcer) error {
	if c.JSON {
		return jsonLines(os.Stdout).Encode(run)
	}
	return reports.Report{Merged: shards.Merged{Run: run}}.TerminalAfter(os.Stdout, live.hasShown)
}
