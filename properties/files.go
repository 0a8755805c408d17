package properties

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/loopcheck/loopcheck/oracle"
	"github.com/loopcheck/loopcheck/program"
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

// A file that waits for over longestWait is run on a virtual clock. An engine has none if it
// is not through the file in virtualPatience.
const longestWait, virtualPatience = time.Minute, 10 * time.Second

// RunFiles tests an engine with the given files in place of generated programs. Each
// runs as a plain script in a fresh engine. If the engine lacks what one needs, the others
// still run, and the error is an InconclusiveError. A file that the oracle cannot judge ends the run.
func (c Campaign) RunFiles(ctx context.Context, runner runners.Runner, files []File) (result.Engine, error) {
	forced, used := c.Host, program.Sync
	c.Features, c.Began = 0, cmp.Or(c.Began, time.Now())
	hostOf := func(p *program.Program) program.Host {
		if p.Host() == program.Node {
			return cmp.Or(forced, program.Node)
		}
		return cmp.Or(forced, runner.Info().Host)
	}
	timed, cancel := c.until(ctx, c.Deadline())
	defer cancel()
	s, err := c.begin(timed, runner)
	if errors.As(err, new(InconclusiveError)) { // the files may need none of what it lacks
		err = nil
	}
	s.engine.Untested = map[string]string{}
	for _, given := range files {
		if err != nil && timed.Err() == nil {
			break
		}
		file := subjectOf(given.Program, given.Source, Origin{Index: -1, File: given.Program.Name})
		file.script.Alone = true
		s.host, used = hostOf(file.program), used|file.script.Uses
		judged, untested := s.engine.Programs, ""
		untested, err = s.checkFile(timed, file)
		if timed.Err() != nil && s.engine.Programs == judged {
			untested = "was not judged on " + s.info.Name + " before the run ended"
		}
		if untested != "" {
			s.engine.Untested[file.origin.File] = file.origin.File + " " + untested
		}
		s.report()
	}
	s.engine.Host = s.host
	engine, err := s.conclude(ctx, timed, err)
	engine.Features, engine.Unsupported, engine.Coverage = engine.Features&used, 0, result.Coverage{}
	engine.Missing = slices.DeleteFunc(engine.Missing, func(missing result.Missing) bool { return !used.Has(missing.Feature) })
	engine.Supplied = slices.DeleteFunc(slices.Clone(engine.Supplied), func(supply result.Supply) bool { return !used.Has(supply.Feature) })
	return engine, err
}

// checkFile judges a file, or else ends the sentence that says why it could not.
func (s *session) checkFile(ctx context.Context, file *subject) (untested string, err error) {
	predicted, err := oracle.PredictContext(ctx, file.program, s.host)
	if err != nil {
		return "", err
	}
	required, optional, err := s.lackedBy(ctx, file)
	if err != nil {
		return "", err
	}
	if len(required) > 0 {
		return s.doesNotHave(required), nil
	}
	file.script.Waits = predicted.Elapsed
	if predicted.Elapsed <= longestWait {
		return s.judgeFile(ctx, file, s.replayEach, optional)
	}
	return s.judgeLongFile(ctx, file, optional)
}

func (s *session) judgeLongFile(ctx context.Context, file *subject, lacks []string) (untested string, err error) {
	trial, cancel := context.WithTimeout(ctx, virtualPatience)
	defer cancel()
	_, err = s.runner.Run(trial, []runners.Script{file.script})
	if err != nil && trial.Err() != nil && ctx.Err() == nil {
		return fmt.Sprintf("waits for %v, and %s has no virtual clock for it", file.script.Waits.Round(time.Second), s.info.Name), nil
	}
	// Examining a failure may turn to the real clock, and is then cut short.
	limited, cancel := context.WithTimeout(ctx, longestWait)
	defer cancel()
	judged := s.engine.Programs
	untested, err = s.judgeFile(limited, file, s.runner.Run, lacks)
	if limited.Err() != nil && s.engine.Programs > judged {
		return "", ctx.Err()
	}
	return untested, err
}

// lackedBy names what a file uses and the engine lacks. The file may do without the optional ones.
func (s *session) lackedBy(ctx context.Context, file *subject) (required, optional []string, err error) {
	present, err := runners.Probe(ctx, s.runner, s.lacks(file))
	if err != nil {
		return nil, nil, err
	}
	s.engine.Features |= present
	if missing := s.lacks(file); missing != 0 {
		return []string{missing.String()}, nil, nil
	}
	must, may := file.program.Needs()
	lacks, err := s.unmet(ctx, slices.Concat(must, may))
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

func (s *session) doesNotHave(names []string) string {
	return fmt.Sprintf("uses %s, which %s does not have", strings.Join(names, ", "), s.info.Name)
}

var syntaxError = regexp.MustCompile(`SyntaxError.*`)

// judgeFile takes a violation for no fault if the file has asked after something that the engine lacks.
func (s *session) judgeFile(ctx context.Context, file *subject, run executor, lacks []string) (untested string, err error) {
	seen, err := s.runFile(ctx, file, run)
	switch {
	case err != nil:
		return "", err
	case seen.Verdict == oracle.Violates && len(lacks) > 0:
		return s.doesNotHave(lacks), nil
	case seen.Verdict == oracle.Violates && len(seen.trace.Lines) == 0 && syntaxError.MatchString(seen.trace.Detail):
		return fmt.Sprintf("has syntax that %s refuses: %s", s.info.Name, syntaxError.FindString(seen.trace.Detail)), nil
	}
	s.count(file, seen)
	switch seen.Verdict {
	case oracle.Undecided:
		return "", fmt.Errorf("%s: undecided on %s: %s", file.origin.File, s.info.Name, seen.Doubt)
	case oracle.Violates:
		return "", cmp.Or(s.examine(ctx, &failure{file, seen, true}), ctx.Err())
	default:
		return "", nil
	}
}

// runFile returns the worst outcome of a file's runs.
func (s *session) runFile(ctx context.Context, file *subject, run executor) (seen outcome, err error) {
	runs, start := cmp.Or(s.Repeat, mostFileRuns), time.Now()
	for done := 0; done < runs && seen.Verdict != oracle.Violates; done += freshRuns {
		if s.Repeat == 0 && done >= fileRuns && time.Since(start) > quickFile {
			break
		}
		o, err := s.try(ctx, run, file, min(freshRuns, runs-done))
		if err != nil {
			return seen, err
		}
		seen = worse(seen, o)
	}
	return seen, nil
}
