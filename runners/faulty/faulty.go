// Package faulty holds engines with one fault each, to measure how soon the suite
// catches a fault, and engines that are odd but legal, which it must never report.
//
// All are one small engine, written in JavaScript and run on goja, with a switch for
// each quirk. It has its own promises, async functions, page and Node loop, on a
// virtual clock, and shares nothing with the oracle. Of the hosts' APIs it has those
// that the generator writes.
package faulty

import (
	"context"
	"embed"
	"fmt"
	"slices"
	"strings"

	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/runners"
	"github.com/loopcheck/loopcheck/runners/goja"
)

// An Engine differs from the standards, or from the usual, in one way.
type Engine struct {
	Name string
	// Fault says what the engine does, as someone who believed it right would put it.
	Fault string
	// Legal says that the standards allow it.
	Legal bool
	Host  program.Host
	// Features are those that a program needs, to show the fault.
	Features program.Features
}

// All returns the faulty engines, and then the legal ones.
func All() []Engine {
	var all []Engine
	add := func(host program.Host, legal bool, quirks ...[]quirk) {
		for _, q := range slices.Concat(quirks...) {
			all = append(all, Engine{Name: q.name, Fault: q.says, Legal: legal, Host: host, Features: q.needs})
		}
	}
	add(program.Web, false, jobFaults, promiseFaults, asyncFaults, timerFaults, pageFaults)
	add(program.Node, false, nodeFaults)
	add(program.Web, true, legalOnWeb)
	add(program.Node, true, legalOnNode)
	return all
}

// A quirk is a switch that the scripts test for by name.
type quirk struct {
	name  string
	needs program.Features
	says  string
}

//go:embed js
var scripts embed.FS

// parts names the scripts of each host, in the order that they load.
var parts = map[program.Host]string{
	program.Web:  "jobs promise async timers web events document sources",
	program.Node: "jobs promise async timers node",
}

// Open starts the engine on goja. It is allowed the deviations of an unknown engine.
func (e Engine) Open() (runners.Runner, error) { return e.OpenOn(goja.New) }

// OpenOn starts the engine as the prelude of another.
func (e Engine) OpenOn(open func(runners.Options) (runners.Runner, error)) (runners.Runner, error) {
	var prelude strings.Builder
	for part := range strings.FieldsSeq(parts[e.Host]) {
		text, err := scripts.ReadFile("js/" + part + ".js")
		if err != nil {
			return nil, err
		}
		prelude.Write(text)
	}
	base, err := open(runners.Options{Prelude: fmt.Sprintf("(function (quirk) {'use strict';\n%s})(%q);", &prelude, e.Name)})
	if err != nil {
		return nil, err
	}
	return runner{base, e}, nil
}

// A runner has goja run each script under the engine's own loop.
type runner struct {
	runners.Runner
	engine Engine
}

func (r runner) Info() runners.Info {
	info := r.Runner.Info()
	info.Name, info.Host, info.Deviations = r.engine.Name, r.engine.Host, program.UnknownEngine
	return info
}

func (r runner) Run(ctx context.Context, batch []runners.Script) ([]program.Trace, error) {
	scripts := make([]runners.Script, len(batch))
	for i, script := range batch {
		scripts[i] = lower(script)
	}
	traces, err := r.Runner.Run(ctx, scripts)
	for i, trace := range traces {
		traces[i] = ended(trace)
	}
	return traces, err
}

func (r runner) Replay(ctx context.Context, script runners.Script) (program.Trace, error) {
	trace, err := r.Runner.Replay(ctx, lower(script))
	return ended(trace), err
}

// endings holds the lines with which the scripts act out a crash or a hang.
var endings = map[string]program.Ending{"\x00crashed": program.Crashed, "\x00hung": program.Hung}

func ended(trace program.Trace) program.Trace {
	for i, line := range trace.Lines {
		if end, ok := endings[line]; ok {
			return program.Trace{Lines: trace.Lines[:i], Stamps: trace.Stamps[:i], End: end, Detail: line[1:]}
		}
	}
	return trace
}
