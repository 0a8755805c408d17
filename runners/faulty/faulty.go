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
	// HeldOut says that the fault was written without regard to how faults are told apart,
	// to measure that on faults that it was not tuned on.
	HeldOut bool
	// TwinOf names the fault that this one nearly is: the same operation, wrong in another
	// way or in more cases. It is empty for most.
	TwinOf string
}

// All returns the faulty engines, and then the legal ones.
func All() []Engine {
	var all []Engine
	add := func(host program.Host, legal bool, quirks ...[]quirk) {
		for _, q := range slices.Concat(quirks...) {
			all = append(all, Engine{Name: q.name, Fault: q.says, Legal: legal, Host: host, Features: q.needs})
		}
	}
	holdOut := func(host program.Host, twins []twin, quirks ...[]quirk) {
		for _, q := range slices.Concat(quirks...) {
			all = append(all, Engine{Name: q.name, Fault: q.says, Host: host, Features: q.needs, HeldOut: true})
		}
		for _, t := range twins {
			all = append(all, Engine{Name: t.name, Fault: t.says, Host: host, Features: t.needs, HeldOut: true, TwinOf: t.of})
		}
	}
	add(program.Web, false, jobFaults, promiseFaults, asyncFaults, timerFaults, pageFaults)
	add(program.Node, false, nodeFaults)
	holdOut(program.Web, twinsOnWeb, heldOutPromiseFaults, heldOutAsyncFaults, heldOutTimerFaults, heldOutPageFaults)
	holdOut(program.Node, twinsOnNode, heldOutNodeFaults)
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

// With returns an engine that also has the quirks of another of its host.
func (e Engine) With(other Engine) Engine {
	e.Name, e.Fault = e.Name+"+"+other.Name, e.Fault+"; "+other.Fault
	e.Legal, e.Features = e.Legal && other.Legal, e.Features|other.Features
	e.HeldOut, e.TwinOf = e.HeldOut || other.HeldOut, ""
	return e
}

// source returns the script that builds the engine, in place of the one that runs it.
func (e Engine) source() (string, error) {
	var body strings.Builder
	for part := range strings.FieldsSeq(parts[e.Host]) {
		text, err := scripts.ReadFile("js/" + part + ".js")
		if err != nil {
			return "", err
		}
		body.Write(text)
	}
	return fmt.Sprintf("(function (quirks) {'use strict';\n%s})(new Set(%q.split('+')));", &body, e.Name), nil
}

// Open starts the engine on goja. It is allowed the deviations of an unknown engine.
func (e Engine) Open() (runners.Runner, error) { return e.OpenOn(goja.New) }

// OpenOn starts the engine as the prelude of another.
func (e Engine) OpenOn(open func(runners.Options) (runners.Runner, error)) (runners.Runner, error) {
	source, err := e.source()
	if err != nil {
		return nil, err
	}
	base, err := open(runners.Options{Prelude: source})
	if err != nil {
		return nil, err
	}
	return runner{base, e}, nil
}

// A runner has another run each script under the engine's own loop.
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
