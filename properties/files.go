package properties

import (
	"cmp"
	"context"
	"fmt"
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

// RunFiles tests an engine with the given files in place of generated programs. Each
// runs as a plain script in a fresh engine. It is an error if the engine lacks what a
// file needs, or the oracle cannot judge it.
func (c Campaign) RunFiles(ctx context.Context, runner runners.Runner, files []File) (result.Engine, error) {
	forced, used := c.Host, program.Sync
	c.Features = 0
	hostOf := func(p *program.Program) program.Host {
		if p.Host() == program.Node {
			return cmp.Or(forced, program.Node)
		}
		return cmp.Or(forced, runner.Info().Host)
	}
	s, err := c.begin(ctx, runner)
	if err != nil {
		return result.Engine{}, err
	}
	for _, file := range files {
		subject := subjectOf(file.Program, file.Source, Origin{Index: -1, File: file.Program.Name})
		s.host, used = hostOf(file.Program), used|subject.script.Uses
		if err = s.checkFile(ctx, subject); err != nil {
			break
		}
	}
	s.engine.Host = s.host
	engine := s.finish()
	engine.Features, engine.Unsupported, engine.Coverage = engine.Features&used, 0, result.Coverage{}
	return engine, err
}

func (s *session) checkFile(ctx context.Context, file *subject) error {
	if _, err := oracle.Predict(file.program, s.host); err != nil {
		return err
	}
	if others := s.lacks(file) &^ s.engine.Unsupported; others != 0 {
		present, err := runners.Probe(ctx, s.runner, others)
		if s.engine.Features |= present; err != nil {
			return err
		}
	}
	if missing := s.lacks(file); missing != 0 {
		return fmt.Errorf("%s uses %v, which %s does not have", file.origin.File, missing, s.info.Name)
	}
	var seen outcome
	runs, start := cmp.Or(s.Repeat, mostFileRuns), time.Now()
	for done := 0; done < runs && seen.Verdict != oracle.Violates; done += freshRuns {
		if s.Repeat == 0 && done >= fileRuns && time.Since(start) > quickFile {
			break
		}
		o, err := s.try(ctx, s.replayEach, file, min(freshRuns, runs-done))
		if err != nil {
			return err
		}
		seen = worse(seen, o)
	}
	switch s.count(file, seen); seen.Verdict {
	case oracle.Undecided:
		return fmt.Errorf("%s: undecided on %s: %s", file.origin.File, s.info.Name, seen.Doubt)
	case oracle.Violates:
		return cmp.Or(s.examine(ctx, &failure{file, seen, true}), ctx.Err())
	default:
		return nil
	}
}
