package properties_test

import (
	"context"
	"fmt"
	"strings"

	"github.com/dop251/goja"
	"github.com/dop251/goja_nodejs/eventloop"

	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/properties"
)

// runOnStockLoop runs a script on the event loop of goja_nodejs.
func runOnStockLoop(script string) (_ string, err error) {
	var output strings.Builder
	eventloop.NewEventLoop(eventloop.EnableConsole(false)).Run(func(vm *goja.Runtime) {
		console := map[string]func(string){"log": func(line string) { output.WriteString(line + "\n") }}
		if err = vm.Set("console", console); err == nil {
			_, err = vm.RunString(script)
		}
	})
	return output.String(), err
}

// The event loop of goja_nodejs runs timers of equal delay in any order.
func ExampleCheck() {
	found, err := properties.Check(context.Background(), properties.Engine{Run: runOnStockLoop, Features: program.Timeouts, Programs: 100})
	if err != nil {
		panic(err)
	}
	for _, finding := range found.Findings {
		if finding.Rule == "timer-order" {
			fmt.Println(finding.Statement)
			break
		}
	}
	// Output: A timer waits for each earlier one whose delay is no longer than its own.
}
