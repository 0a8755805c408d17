package function_test

import (
	"errors"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/dop251/goja"
	"github.com/dop251/goja_nodejs/console"
	"github.com/dop251/goja_nodejs/eventloop"
	"github.com/dop251/goja_nodejs/require"

	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/runners"
	"github.com/loopcheck/loopcheck/runners/enginetest"
	"github.com/loopcheck/loopcheck/runners/function"
)

type printer struct{ strings.Builder }

func (p *printer) Log(text string)   { p.WriteString(text + "\n") }
func (p *printer) Warn(text string)  { p.Log(text) }
func (p *printer) Error(text string) { p.Log(text) }

func withLoop(script string) (output string, err error) {
	var printed printer
	registry := require.NewRegistry()
	registry.RegisterNativeModule(console.ModuleName, console.RequireWithPrinter(&printed))
	eventloop.NewEventLoop(eventloop.WithRegistry(registry)).Run(func(vm *goja.Runtime) { _, err = vm.RunString(script) })
	return printed.String(), err
}

func withoutTimers(script string) (string, error) {
	var printed printer
	vm := goja.New()
	if err := vm.Set("print", printed.Log); err != nil {
		return "", err
	}
	_, err := vm.RunString(script)
	return printed.String(), err
}

func open(t *testing.T, engine func(string) (string, error), options runners.Options) runners.Runner {
	runner := function.New("engine", engine, options)
	t.Cleanup(func() { _ = runner.Close() })
	return runner
}

func TestInBubble(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		traces := enginetest.Run(t, open(t, withLoop, runners.Options{}),
			"setTimeout(() => console.log('100%', [1]), 20000);",
			`setTimeout(() => {
				Promise.resolve().then(() => console.log(1)).then(() => console.log(3));
				Promise.resolve(2).then(console.log);
			});`)
		enginetest.Expect(t, traces[0], program.Idle, "100% [ 1 ]")
		if !slices.Equal(traces[0].Stamps, []float64{20000}) {
			t.Errorf("stamps %v are not from the bubble's clock", traces[0].Stamps)
		}
		// This console drains the jobs re-entrantly, which the harness must not hide.
		enginetest.Expect(t, traces[1], program.Idle, "1", "3", "2")
	})
}

func TestWithoutTimers(t *testing.T) {
	runner := open(t, withoutTimers, runners.Options{Transform: "sed s/old/new/"})
	has, err := runners.Probe(t.Context(), runner, program.Core)
	if want := program.Core &^ (program.Microtasks | program.Timeouts | program.Intervals); err != nil || has != want {
		t.Errorf("found %v, %v; want %v", has, err, want)
	}
	traces := enginetest.Run(t, runner, "Promise.resolve('old').then(console.log); console.log('first');", "console.log('other');")
	enginetest.Expect(t, traces[0], program.Idle, "first", "new")
	enginetest.Expect(t, traces[1], program.Idle, "other")
}

func TestFaults(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		runner := open(t, func(script string) (string, error) {
			output, err := withoutTimers(script)
			switch {
			case strings.Contains(output, "panic"):
				panic("own words")
			case strings.Contains(output, "fail"):
				err = errors.New("own words")
			case strings.Contains(output, "hang"):
				<-t.Context().Done()
			}
			return output, err
		}, runners.Options{})
		traces := enginetest.Run(t, runner, "console.log('panic');", "console.log('fail');", "console.log('hang');", "console.log('good');")
		enginetest.Expect(t, traces[0], program.Crashed)
		enginetest.Expect(t, traces[1], program.Idle, "fail")
		if traces[1].Status != 1 {
			t.Errorf("an error gave status %d", traces[1].Status)
		}
		enginetest.Expect(t, traces[2], program.Hung)
		enginetest.Expect(t, traces[3], program.Idle, "good")
		if !strings.Contains(traces[0].Detail, "own words") || !strings.Contains(traces[1].Detail, "own words") {
			t.Errorf("details are %q and %q", traces[0].Detail, traces[1].Detail)
		}
	})
}

func TestEveryFeatureHasAProbe(t *testing.T) {
	for feature := range (program.Web.Features() | program.Node.Features()).Each() {
		var probed atomic.Bool
		runner := open(t, func(script string) (string, error) {
			probed.CompareAndSwap(false, strings.Contains(script, "'present'"))
			return withoutTimers(script)
		}, runners.Options{})
		if _, err := runners.Probe(t.Context(), runner, feature); err != nil || !probed.Load() && feature != program.Modules {
			t.Errorf("%v has no probe: %v", feature, err)
		}
	}
}
