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
		opened = append(opened, engine{runner, []string{"--engine", spec}})
	}
	if f.Exec != "" {
		options.Path = ""
		runner, err := process.Exec(ctx, f.Exec, cmp.Or(host, program.Web), options)
		if err != nil {
			return opened, err
		}
		opened = append(opened, engine{runner, []string{"--exec", f.Exec}})
	}
	return distinct(opened), nil
}

// distinct tells engines of one name apart by their versions, as results are kept by name.
func distinct(opened []engine) []engine {
	count := map[string]int{}
	for _, e := range opened {
		count[e.Info().Name]++
	}
	for i, e := range opened {
		if info := e.Info(); count[info.Name] > 1 {
			info.Name += "@" + info.Version
			opened[i].Runner = renamed{e.Runner, info}
		}
	}
	return opened
}

type renamed struct {
	runners.Runner
	info runners.Info
}

func (r renamed) Info() runners.Info { return r.info }
