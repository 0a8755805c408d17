package schedule

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/loopcheck/loopcheck/oracle"
	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/properties/internal/triage"
	"github.com/loopcheck/loopcheck/properties/internal/trial"
	"github.com/loopcheck/loopcheck/properties/internal/witness"
	"github.com/loopcheck/loopcheck/reports/result"
	"github.com/loopcheck/loopcheck/runners"
)

// A File is a user's own program, as program.Read returns it.
type File struct {
	Program *program.Program
	Source  string
}

// A fault may be a race, so by default a file is run fileRuns times, and more while that is quick.
const fileRuns, mostFileRuns, quickFile = 8, 100, 500 * time.Millisecond

// A file that waits too long for the real clock is run on a virtual one. An engine has
// none if it is not through the file in virtualPatience.
const virtualPatience = 10 * time.Second

// RunFiles tests an engine with the given files in place of generated programs.
func (p Plan) RunFiles(ctx context.Context, runner runners.Runner, files []File) (result.Engine, error) {
	p.Features = 0
	timed, cancel := p.limit(ctx)
	defer cancel()
	s, err := p.begin(timed, runner)
	if errors.As(err, new(trial.InconclusiveError)) { // the files may need none of what it lacks
		err = nil
	}
	s.engine.Untested = map[string]string{}
	recall := sync.OnceValue(func() error { return s.recallAlone(timed) })
	used := program.Sync
	for _, given := range files {
		if err != nil && timed.Err() == nil {
			break
		}
		f := s.newFileCheck(given, recall)
		s.engine.Host, used = f.bench.Host, used|f.Script.Uses
		judged, untested := s.engine.Programs, ""
		untested, err = f.check(timed)
		if timed.Err() != nil && s.engine.Programs == judged {
			untested = "was not judged on " + s.engine.Name + " before the run ended"
		}
		if untested != "" {
			s.engine.Untested[f.Origin.File] = f.Origin.File + " " + untested
		}
		s.report()
	}
	engine, err := s.conclude(ctx, timed, err)
	return narrowed(engine, used), err
}

// narrowed leaves out what has nothing to do with the files.
func narrowed(e result.Engine, used program.Features) result.Engine {
	e.Features, e.Unsupported, e.Coverage, e.Hidden = e.Features&used, 0, result.Coverage{}, 0
	e.Passed, e.Unreplayed = nil, 0
	e.Findings = slices.DeleteFunc(e.Findings, func(f result.Finding) bool { return f.Programs == 0 })
	e.Missing = slices.DeleteFunc(e.Missing, func(missing result.Missing) bool { return !used.Has(missing.Feature) })
	e.Supplied = slices.DeleteFunc(slices.Clone(e.Supplied), func(supply result.Supply) bool { return !used.Has(supply.Feature) })
	return e
}

// A fileCheck is one file on its way through the engine, which is held to the file's host.
type fileCheck struct {
	*session
	*trial.Subject
	bench *trial.Bench
	// recall replays the known findings, which only a violation is worth.
	recall func() error
}

func (s *session) newFileCheck(file File, recall func() error) fileCheck {
	subject := trial.NewSubject(file.Program, file.Source, trial.Origin{Index: -1, File: file.Program.Name})
	subject.Script.Alone = true
	host := s.bench.Host
	if file.Program.Host() == program.Node {
		host = cmp.Or(s.Host, program.Node)
	}
	return fileCheck{s, subject, s.bench.On(host), recall}
}

// check judges a file, or else ends the sentence that says why it could not.
func (f fileCheck) check(ctx context.Context) (untested string, err error) {
	predicted, err := oracle.PredictContext(ctx, f.Program, f.bench.Host)
	if err != nil {
		return "", err
	}
	required, optional, err := f.lacked(ctx)
	if err != nil {
		return "", err
	}
	if len(required) > 0 {
		return f.doesNotHave(required), nil
	}
	f.Script.Waits = predicted.Elapsed
	if predicted.Elapsed <= triage.LongestWait {
		return f.judge(ctx, trial.Fresh, optional)
	}
	return f.judgeLong(ctx, optional)
}

func (f fileCheck) judgeLong(ctx context.Context, lacks []string) (untested string, err error) {
	first, cancel := context.WithTimeout(ctx, virtualPatience)
	defer cancel()
	_, err = f.bench.Runner.Run(first, []runners.Script{f.Script})
	if err != nil && first.Err() != nil && ctx.Err() == nil {
		return fmt.Sprintf("waits for %v, and %s has no virtual clock for it", f.Script.Waits.Round(time.Second), f.engine.Name), nil
	}
	// Examining a failure may turn to the real clock, and is then cut short.
	limited, cancel := context.WithTimeout(ctx, triage.LongestWait)
	defer cancel()
	judged := f.engine.Programs
	untested, err = f.judge(limited, trial.Batched, lacks)
	if limited.Err() != nil && f.engine.Programs > judged {
		return "", ctx.Err()
	}
	return untested, err
}

// lacked names what a file uses and the engine lacks. The file may do without the optional ones.
func (f fileCheck) lacked(ctx context.Context) (required, optional []string, err error) {
	present, err := runners.Probe(ctx, f.bench.Runner, f.bench.Lacks(f.Subject))
	if err != nil {
		return nil, nil, err
	}
	f.engine.Features |= present
	f.bench.Features |= present
	if missing := f.bench.Lacks(f.Subject); missing != 0 {
		return []string{missing.String()}, nil, nil
	}
	must, may := f.Program.Needs()
	lacks, err := f.bench.Unmet(ctx, slices.Concat(must, may))
	for _, need := range lacks {
		owner, _, isMember := strings.Cut(string(need), ".")
		switch {
		case isMember && slices.Contains(lacks, program.Need(owner)):
		case slices.Contains(must, need):
			required = append(required, string(need))
		default:
			optional = append(optional, string(need))
		}
	}
	return required, optional, err
}

func (f fileCheck) doesNotHave(names []string) string {
	return fmt.Sprintf("uses %s, which %s does not have", strings.Join(names, ", "), f.engine.Name)
}

var syntaxError = regexp.MustCompile(`SyntaxError.*`)

// judge takes a violation for no fault if the file has asked after something that the engine lacks.
func (f fileCheck) judge(ctx context.Context, way trial.Way, lacks []string) (untested string, err error) {
	seen, err := f.run(ctx, way)
	switch {
	case err != nil:
		return "", err
	case seen.Verdict == oracle.Violates && len(lacks) > 0:
		return f.doesNotHave(lacks), nil
	case seen.Verdict == oracle.Violates && len(seen.Trace.Lines) == 0 && syntaxError.MatchString(seen.Trace.Detail):
		return fmt.Sprintf("has syntax that %s refuses: %s", f.engine.Name, syntaxError.FindString(seen.Trace.Detail)), nil
	}
	f.count(f.Subject, seen)
	switch seen.Verdict {
	case oracle.Undecided:
		return "", fmt.Errorf("%s: undecided on %s: %s", f.Origin.File, f.engine.Name, seen.Doubt)
	case oracle.Violates:
		return "", cmp.Or(f.explain(ctx, seen), ctx.Err())
	default:
		return "", nil
	}
}

func (f fileCheck) explain(ctx context.Context, seen trial.Outcome) error {
	failure := f.bench.Failure(context.WithoutCancel(ctx), f.Subject, seen)
	if err := f.recall(); err != nil && ctx.Err() == nil {
		return err
	}
	place, err := f.examiner.ExplainAlone(ctx, f.bench, failure)
	switch {
	case err != nil:
		return err
	case place == triage.None:
		f.retract(f.Subject)
	default:
		f.explained[place]++
	}
	return nil
}

// run returns the worst outcome of a file's runs.
func (f fileCheck) run(ctx context.Context, way trial.Way) (seen trial.Outcome, err error) {
	runs, start := cmp.Or(f.Repeat, mostFileRuns), time.Now()
	for done := 0; done < runs && seen.Verdict != oracle.Violates; done += witness.FreshRuns {
		if f.Repeat == 0 && done >= fileRuns && time.Since(start) > quickFile {
			break
		}
		o, err := f.bench.Try(ctx, way, f.Subject, min(witness.FreshRuns, runs-done))
		if err != nil {
			return seen, err
		}
		seen = trial.Worse(seen, o)
	}
	return seen, nil
}
