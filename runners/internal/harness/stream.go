package harness

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/loopcheck/loopcheck/internal/child"
	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/runners"
	"github.com/loopcheck/loopcheck/runners/internal/batch"
)

const (
	// mark tells a record from whatever else the engine prints.
	mark = "@loopcheck "
	// longestRecord bounds the memory that one console call can take.
	longestRecord = 64 << 20
	// Records may not be sent before a chunk is over, so each script adds to the patience
	// for it, and more so when it waits its turn on the real clock.
	scriptPatience, turnPatience = 20 * time.Millisecond, 500 * time.Millisecond
)

// A Stream carries a harness's records from the engine to their reader.
type Stream struct {
	// Startup is how long the engine takes to start, which is added to the first wait for it.
	Startup time.Duration
	// Said holds the engine's standard error, if it has one, to quote when it hangs.
	Said *child.Quote

	pipe  *io.PipeWriter
	lines *bufio.Scanner
	life  context.Context
	end   context.CancelCauseFunc
}

// A Quit ends the stream of an engine that stopped with a complaint. That may be the
// script's doing if it has begun and is alone, and else is a crash.
type Quit struct {
	Status int
	Said   string
}

// Error returns the complaint.
func (q Quit) Error() string { return q.Said }

// NewStream returns a stream that nothing has been written to.
func NewStream() *Stream {
	reader, writer := io.Pipe()
	lines := bufio.NewScanner(reader)
	lines.Buffer(make([]byte, 16<<10), longestRecord)
	life, end := context.WithCancelCause(context.Background())
	return &Stream{pipe: writer, lines: lines, life: life, end: end}
}

// Write takes what the engine printed, and waits until it is read.
func (s *Stream) Write(p []byte) (int, error) { return s.pipe.Write(p) }

// End says that no more will come: because of a batch.Failure, of another error, or
// with nil because the engine has finished. Only the first call counts.
func (s *Stream) End(cause error) {
	if cause == nil {
		cause = io.EOF
	}
	s.end(cause)
	_ = s.pipe.CloseWithError(s.Cause())
}

// Cause returns why the stream has ended, and nil while it has not.
func (s *Stream) Cause() error { return context.Cause(s.life) }

// Ended is closed when the stream has ended.
func (s *Stream) Ended() <-chan struct{} { return s.life.Done() }

// Chunk reads the traces of a chunk.
func (s *Stream) Chunk(ctx context.Context, chunk batch.Chunk) ([]program.Trace, error) {
	each := scriptPatience
	if !chunk.Lane.Together && !chunk.Lane.Virtual {
		each = turnPatience
	}
	patience := batch.Patience(chunk.Scripts[0], batch.ChunkPatience+time.Duration(len(chunk.Scripts)-1)*each)
	traces, err := s.read(ctx, chunk.Scripts, s.Startup+patience, patience)
	if quit, ok := errors.AsType[Quit](err); ok {
		err = batch.Failure{End: program.Crashed, Detail: quit.Said}
	}
	for i := range traces {
		traces[i].Crowded = chunk.Lane.Together && len(traces) > 1
	}
	return traces, err
}

// Plain reads the trace of a replay, which may as a rule make no progress for patience.
func (s *Stream) Plain(ctx context.Context, script runners.Script, patience time.Duration) (program.Trace, error) {
	patience = batch.Patience(script, patience)
	traces, err := s.read(ctx, []runners.Script{script}, batch.Stretch(s.Startup+patience), patience)
	if failure, ok := errors.AsType[batch.Failure](err); ok {
		traces[0].End, traces[0].Detail, err = failure.End, failure.Detail, nil
	}
	if quit, ok := errors.AsType[Quit](err); ok {
		traces[0].Status, traces[0].Detail, err = quit.Status, quit.Said, nil
	}
	return traces[0], err
}

// read waits for the first sign of life, and then for each further one.
func (s *Stream) read(ctx context.Context, scripts []runners.Script, first, patience time.Duration) (traces []program.Trace, err error) {
	defer func() {
		if err != nil {
			s.End(err)
		}
	}()
	defer context.AfterFunc(ctx, func() { s.End(ctx.Err()) })()
	watchdog := time.AfterFunc(first, s.giveUp)
	defer watchdog.Stop()

	traces = make([]program.Trace, len(scripts))
	begun := 0
	var excused waits
	var noise child.Quote
	for s.lines.Scan() {
		other, record, found := strings.Cut(s.lines.Text(), mark)
		if !found {
			_, _ = fmt.Fprintln(&noise, other)
			continue
		}
		switch kind, rest, _ := strings.Cut(record, " "); kind {
		case "line":
			if err := addLine(traces, scripts, rest); err != nil {
				return traces, err
			}
		case "begin":
			begun++
			watchdog.Reset(patience)
		case "wait", "sleep":
			delay, _ := strconv.Atoi(rest)
			if excused.add(kind, time.Duration(delay)*time.Millisecond) {
				watchdog.Reset(patience + excused.left())
			}
		case "prelude":
			return traces, fmt.Errorf("prelude: %s", unquote(rest))
		case "refused":
			return traces, batch.Failure{Detail: unquote(rest)}
		case "done":
			return traces, nil
		}
	}
	err = s.lines.Err()
	if errors.Is(err, bufio.ErrTooLong) {
		return traces, batch.Flood
	}
	if quit, ok := errors.AsType[Quit](err); ok || err == nil {
		if begun == len(scripts) {
			return traces, err
		}
		err = batch.Failure{End: program.Crashed, Detail: cmp.Or(quit.Said, "the engine ended without running the script")}
	}
	if failure, ok := errors.AsType[batch.Failure](err); ok {
		failure.Detail = noise.Explain(failure)
		return traces, failure
	}
	return traces, err
}

func (s *Stream) giveUp() {
	hang := batch.Hang
	if s.Said != nil {
		hang.Detail = s.Said.Explain(hang)
	}
	s.End(hang)
}

// A waits holds until when a program may rightly be silent.
type waits struct {
	count          int
	timers, sleeps time.Time
}

// add notes a record, and reports whether it earns more patience. A wait speaks for all
// of the live timers, and a sleep for itself alone.
func (w *waits) add(kind string, delay time.Duration) bool {
	w.count++
	if !batch.Excused(w.count, delay) {
		return false
	}
	end := time.Now().Add(delay)
	if kind == "wait" {
		w.timers = end
	} else if end.After(w.sleeps) {
		w.sleeps = end
	}
	return true
}

func (w *waits) left() time.Duration { return max(time.Until(w.timers), time.Until(w.sleeps), 0) }

// addLine takes the fields of a line record: index, microseconds and text.
func addLine(traces []program.Trace, scripts []runners.Script, fields string) error {
	number, rest, _ := strings.Cut(fields, " ")
	stamp, text, _ := strings.Cut(rest, " ")
	index, err := strconv.Atoi(number)
	if err != nil || index < 0 || index >= len(traces) {
		return batch.Failure{End: program.Crashed, Detail: "the engine garbled a line: " + fields}
	}
	trace := &traces[index]
	micros, err := strconv.Atoi(stamp)
	trace.Print(unquote(text), float64(micros)/1000)
	if err != nil || len(trace.Stamps) != len(trace.Lines) {
		trace.Stamps = nil // there is no clock
	}
	if len(trace.Lines) > batch.MostLines(scripts[index]) {
		return batch.Flood
	}
	return nil
}

func unquote(quoted string) string {
	if len(quoted) >= 2 && !strings.Contains(quoted, `\`) {
		return quoted[1 : len(quoted)-1]
	}
	var text string
	if json.Unmarshal([]byte(quoted), &text) != nil {
		return quoted
	}
	return text
}
