package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/runners"
	"github.com/loopcheck/loopcheck/runners/engines"
	"github.com/loopcheck/loopcheck/runners/process"
)

type engineFlags struct {
	Engine    []string `sep:"none" placeholder:"NAME[=PATH]" help:"An engine to test: ${engines}. May be repeated. The default is goja, and Chrome if it is installed."`
	Exec      []string `sep:"none" placeholder:"'CMD {}'" help:"Test any command that runs the script file {}. May be repeated."`
	Prelude   []string `sep:"none" placeholder:"FILE" help:"A script that runs before the programs, such as a polyfill. Several run in order."`
	Transform []string `sep:"none" placeholder:"'CMD'" help:"A filter that rewrites the programs, such as a compiler. Several run in order."`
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

// byDefault reports whether no engine is named.
func (f engineFlags) byDefault() bool { return len(f.Engine)+len(f.Exec) == 0 }

// open starts the engines. The caller closes those returned, even with an error.
func (f engineFlags) open(ctx context.Context, host program.Host) ([]engine, error) {
	opened, failures := f.openEach(ctx, host)
	return opened, errors.Join(failures...)
}

// openEach starts all the engines at once, and returns an error for each that did not start.
func (f engineFlags) openEach(ctx context.Context, host program.Host) (opened []engine, failures []error) {
	asked, err := f.asked()
	if err != nil {
		return nil, []error{err}
	}
	options, err := f.runnerOptions()
	if err != nil {
		return nil, []error{err}
	}
	errs := make([]error, len(asked))
	var starting sync.WaitGroup
	for i := range asked {
		starting.Go(func() { errs[i] = asked[i].start(ctx, host, options) })
	}
	starting.Wait()
	for i, e := range asked {
		if errs[i] == nil {
			opened = append(opened, e)
		} else {
			failures = append(failures, errs[i])
		}
	}
	return distinct(opened), failures
}

// asked returns the engines that the flags ask for, with no runners yet.
func (f engineFlags) asked() (asked []engine, err error) {
	if f.byDefault() {
		f.Engine = []string{"goja", "chrome"}
	}
	for _, spec := range f.Engine {
		_, path, hasPath := strings.Cut(spec, "=")
		if hasPath && path == "" {
			return nil, fmt.Errorf("--engine %s: the path is empty", spec)
		}
		asked = append(asked, engine{flags: []string{"--engine", spec}, path: path})
	}
	for _, line := range f.Exec {
		asked = append(asked, engine{flags: []string{"--exec", line}})
	}
	for i, e := range asked {
		if slices.ContainsFunc(asked[:i], func(earlier engine) bool { return slices.Equal(earlier.flags, e.flags) }) {
			return nil, fmt.Errorf("the engine %s is named twice", e.flags[1])
		}
	}
	return asked, nil
}

func (f engineFlags) runnerOptions() (runners.Options, error) {
	preludes := make([]string, len(f.Prelude))
	for i, path := range f.Prelude {
		source, err := readText(path)
		if err != nil {
			return runners.Options{}, err
		}
		if strings.TrimSpace(source) == "" {
			return runners.Options{}, fmt.Errorf("the prelude %s is empty", path)
		}
		preludes[i] = source
	}
	return runners.Options{Jobs: int(f.Jobs), Prelude: strings.Join(preludes, "\n;\n"), Transform: pipeline(f.Transform), Isolate: f.Isolate}, nil
}

// pipeline returns one command line that runs the filters in order.
func pipeline(filters []string) string {
	switch {
	case len(filters) < 2:
		return strings.Join(filters, "")
	case runtime.GOOS == "windows":
		return "(" + strings.Join(filters, ") | (") + ")"
	}
	// A plain pipe would hide the failure of any but the last.
	last := len(filters) - 1
	return fmt.Sprintf("code=$( %s\n) && printf '%%s\\n' \"$code\" | ( %s\n)", pipeline(filters[:last]), filters[last])
}

func (e *engine) start(ctx context.Context, host program.Host, options runners.Options) (err error) {
	flag, value := e.flags[0], e.flags[1]
	name, _, _ := strings.Cut(value, "=")
	options.Path = e.path
	if flag == "--exec" {
		e.Runner, err = process.Exec(ctx, value, cmp.Or(host, program.Web), options)
	} else {
		e.Runner, err = engines.Open(ctx, name, options)
	}
	if err != nil && flag == "--engine" && slices.Contains(engines.Names, name) {
		return fmt.Errorf("%s: %w", name, err)
	}
	if err == nil && options.Prelude != "" { // results tell a prelude that replaced nothing from no prelude
		info := e.Info()
		info.Replaced = append([]string{}, info.Replaced...)
		e.Runner = renamed{e.Runner, info}
	}
	return err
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
