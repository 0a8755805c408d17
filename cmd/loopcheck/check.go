package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"runtime"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/loopcheck/loopcheck/properties"
	"github.com/loopcheck/loopcheck/reports"
	"github.com/loopcheck/loopcheck/reports/history"
	"github.com/loopcheck/loopcheck/reports/result"
	"github.com/loopcheck/loopcheck/reports/shards"
	"github.com/loopcheck/loopcheck/reports/text"
)

// defaultDuration is the length of a campaign that is given no limit.
const defaultDuration = 3 * time.Second

type checkCommand struct {
	Files []string `arg:"" optional:"" name:"file" help:"Run just these programs, each as a plain script, in place of a campaign."`
	engineFlags
	featureFlags
	Seed     *uint64       `placeholder:"N" help:"The same seed gives the same programs. The default is random."`
	Programs *uint         `placeholder:"N" help:"How many programs to generate, over all shards."`
	Duration time.Duration `placeholder:"D" help:"How long to run, such as 90s or 10m. The default is 3s, unless --programs is given."`
	Start    uint          `placeholder:"N" help:"The number of the first program, counting from 0."`
	Repeat   uint          `placeholder:"N" help:"Run each program so many times, to catch a race. The default is 1, and from 8 to 100 for a file."`
	Shard    result.Shard  `placeholder:"I/N" help:"Run part I of N of the campaign, counting from 1. Needs --seed."`
	Strict   bool          `help:"Count known deviations from the standards as violations."`
	Known    string        `placeholder:"FILE" help:"A file of accepted findings, which do not fail the run."`
	Update   bool          `help:"Add this run's findings to the --known file, and drop those that no longer reproduce."`
	NoCorpus bool          `help:"Do not replay the puzzles first."`
	Out      string        `placeholder:"DIR" help:"Save the results in this folder as the run goes, for loopcheck report."`
	History  string        `placeholder:"DIR" help:"First replay the findings of the nights that report --history has put in this folder."`
	Name     string        `placeholder:"NAME" help:"What to call the engine in results, to tell two setups of it apart."`
	JSON     bool          `help:"Print the results as one JSON object."`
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
	case c.Duration < 0:
		return errors.New("--duration cannot be negative")
	case c.Programs != nil && *c.Programs == 0:
		return errors.New("--programs must be at least 1")
	case c.Repeat > 10_000 || c.Jobs > 1024:
		return errors.New("--repeat can be at most 10000, and --jobs 1024")
	case c.Start > math.MaxInt/2:
		return errors.New("--start is too large")
	case c.Shard.Count > 1 && c.Seed == nil:
		return errors.New("--shard needs --seed, so that all shards split the same campaign")
	case c.Name != "" && len(c.Engine)+min(1, len(c.Exec)) != 1:
		return errors.New("--name needs just one --engine or --exec")
	case c.Name != strings.TrimSpace(text.Plain(c.Name)): // a known file could not hold it
		return errors.New("--name must be one line of text, with no space at either end")
	}
	return nil
}

func (c checkCommand) campaign() (campaign properties.Campaign, err error) {
	campaign = properties.Campaign{Seed: rand.Uint64N(1e9), Host: c.Host, Features: c.Features, Start: int(c.Start),
		Duration: c.Duration, Shard: c.Shard, Repeat: int(c.Repeat), Strict: c.Strict, NoCorpus: c.NoCorpus}
	if c.Seed != nil {
		campaign.Seed = *c.Seed
	}
	if c.Programs != nil {
		campaign.Programs = int(min(*c.Programs, math.MaxInt/2))
	} else {
		campaign.Duration = cmp.Or(c.Duration, defaultDuration)
	}
	if c.Known != "" {
		campaign.Known, err = properties.ReadKnown(c.Known, c.Update)
	}
	return campaign, err
}

func (c checkCommand) Run() error {
	campaign, err := c.campaign()
	if err != nil {
		return err
	}
	if len(c.Files) > 0 && (c.Programs != nil || c.Duration != 0 || c.Start != 0 || c.Features != 0 || c.Shard.Count > 1) {
		remark("note: --programs, --duration, --start, --features and --shard have no effect on files")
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
	ctx, stop := interruptible()
	defer stop()
	kept := &keeper{dir: c.Out}
	run, err := c.test(ctx, campaign, files, past, kept)
	interrupted := ctx.Err() != nil
	if interrupted {
		err = errors.New("interrupted")
	}
	if run.Partial = err != nil; run.Partial && !interrupted && !run.Failed() {
		return errors.Join(err, kept.finish(run))
	}
	if !run.Partial {
		err = c.reviewKnown(campaign.Known, run.Engines)
	}
	if unwritten := errors.Join(kept.finish(run), c.print(run)); unwritten != nil {
		return errors.Join(err, unwritten)
	}
	if run.Failed() && (err == nil || interrupted) {
		return errViolation
	}
	return cmp.Or(err, testedNothing(campaign, run))
}

// testedNothing is the error for an engine whose time was up before it ran anything, as
// behind a slow transformer. A shard beyond the last program has nothing to run.
func testedNothing(campaign properties.Campaign, run result.Run) error {
	if campaign.Programs > 0 && campaign.Shard.Index > campaign.Programs {
		return nil
	}
	for _, e := range run.Engines {
		if e.Programs+e.Puzzles+len(e.Findings)+len(e.Passed) == 0 {
			return fmt.Errorf("time ran out before any program ran on %s: give a longer --duration", e.Name)
		}
	}
	return nil
}

// prepareFolders fails before any time is spent on a campaign whose results could not be saved.
func (c checkCommand) prepareFolders() (past *history.History, err error) {
	if c.Out != "" {
		if err := result.MakeFolder(c.Out); err != nil {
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

// test runs the campaign on all engines at once, and stops them.
func (c checkCommand) test(ctx context.Context, campaign properties.Campaign, files []properties.File,
	past *history.History, kept *keeper,
) (run result.Run, err error) {
	run = result.Run{Format: result.Format, Seed: campaign.Seed, Shard: c.Shard, Started: time.Now().UTC(), Options: c.options()}
	opened, err := c.open(ctx, c.Host)
	defer func() {
		for _, e := range opened {
			err = cmp.Or(err, e.Close())
		}
	}()
	if err != nil {
		return run, err
	}
	if c.Name != "" {
		opened[0] = opened[0].named(c.Name)
	}
	kept.begin(run, opened)
	run.Engines = make([]result.Engine, len(opened))
	bars := newProgress(campaign, len(files) > 0)
	group, ctx := errgroup.WithContext(ctx)
	for i, e := range opened {
		campaign, name := campaign, e.Info().Name
		campaign.Command = c.repeater(e, campaign.Seed)
		campaign.Progress = kept.watch(i, bars.add(name))
		campaign.Earlier = past.Findings(name)
		group.Go(func() (err error) {
			if len(files) > 0 {
				run.Engines[i], err = campaign.RunFiles(ctx, e, files)
			} else {
				run.Engines[i], err = campaign.Run(ctx, e)
			}
			return err
		})
	}
	err = group.Wait()
	bars.close()
	run.Engines = slices.DeleteFunc(run.Engines, func(e result.Engine) bool { return e.Name == "" })
	return run, err
}

// reviewKnown names the known findings that no longer reproduce, and updates their file if asked to.
func (c checkCommand) reviewKnown(known *properties.Known, engines []result.Engine) error {
	var stale []string
	for _, e := range engines {
		for _, id := range known.Stale(e) {
			stale = append(stale, id+" on "+e.Name)
		}
	}
	if !c.Update {
		for _, finding := range stale {
			remark("note: the known finding %s no longer reproduces; --update removes it", finding)
		}
		return nil
	}
	if err := known.Update(engines); err != nil {
		return err
	}
	for _, finding := range stale {
		remark("note: removed %s from %s: it no longer reproduces", finding, c.Known)
	}
	return nil
}

func (c checkCommand) print(run result.Run) error {
	if c.JSON {
		return jsonLines(os.Stdout).Encode(run)
	}
	return reports.Report{Merged: shards.Merged{Run: run}}.Terminal(os.Stdout)
}
