package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/runners"
	"github.com/loopcheck/loopcheck/runners/engines"
	"github.com/loopcheck/loopcheck/runners/process"
)

type engineFlags struct {
	Engine    []string `sep:"none" placeholder:"NAME[=PATH]" help:"An engine to test: ${engines}. May be repeated. The default is goja, and Chrome if it is installed."`
	Exec      string   `placeholder:"'CMD {}'" help:"Test any command that runs the script file {}."`
	Prelude   string   `placeholder:"FILE" help:"A script that runs before the programs, such as a polyfill."`
	Transform string   `placeholder:"'CMD'" help:"A filter that rewrites the programs, such as a compiler."`
	Isolate   bool     `help:"Give each program a process of its own, since some faults show only once in a process."`
	Jobs      uint     `placeholder:"N" help:"How many cores to use. The default is all."`
}

// An engine is a runner, with the flags that ask for it again.
type engine struct {
	runners.Runner
	flags []string
	// path is empty unless --engine gave one.
	path string
}

// open starts the engines. The caller closes those returned, even with an error.
func (f engineFlags) open(ctx context.Context, host program.Host) (opened []engine, err error) {
	options := runners.Options{Jobs: int(f.Jobs), Transform: f.Transform, Isolate: f.Isolate}
	if f.Prelude != "" {
		if options.Prelude, err = readText(f.Prelude); err != nil {
			return nil, err
		}
	}
	asked, byDefault := f.Engine, len(f.Engine) == 0 && f.Exec == ""
	if byDefault {
		asked = []string{"goja", "chrome"}
	}
	for i, spec := range asked {
		var name string
		if name, options.Path, _ = strings.Cut(spec, "="); slices.Contains(asked[:i], spec) {
			return opened, fmt.Errorf("the engine %s is named twice", spec)
		}
		runner, err := engines.Open(ctx, name, options)
		if byDefault && errors.Is(err, runners.ErrNotFound) {
			remark("note: %v", err)
			continue
		} else if err != nil {
			return opened, err
		}
		opened = append(opened, engine{Runner: runner, flags: []string{"--engine", spec}, path: options.Path})
	}
	if f.Exec != "" {
		options.Path = ""
		runner, err := process.Exec(ctx, f.Exec, cmp.Or(host, program.Web), options)
		if err != nil {
			return opened, err
		}
		opened = append(opened, engine{Runner: runner, flags: []string{"--exec", f.Exec}})
	}
	return distinct(opened), nil
}

// distinct tells engines of one name apart, as results are kept by name. It adds their
// versions, and to builds of one version the paths that they were asked for by.
func distinct(opened []engine) []engine {
	for _, detail := range []func(engine) string{
		func(e engine) string { return e.Info().Version },
		func(e engine) string { return e.path },
	} {
		count := map[string]int{}
		for _, e := range opened {
			count[e.Info().Name]++
		}
		for i, e := range opened {
			if name := e.Info().Name; count[name] > 1 && detail(e) != "" {
				opened[i] = e.named(name + "@" + detail(e))
			}
		}
	}
	return opened
}

func (e engine) named(name string) engine {
	info := e.Info()
	info.Name = name
	e.Runner = renamed{e.Runner, info}
	return e
}

type renamed struct {
	runners.Runner
	info runners.Info
}

func (r renamed) Info() runners.Info { return r.info }
