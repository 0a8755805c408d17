// Package engines opens a runner by name. Importing it links every kind of runner.
package engines

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/loopcheck/loopcheck/runners"
	"github.com/loopcheck/loopcheck/runners/browser"
	"github.com/loopcheck/loopcheck/runners/goja"
	"github.com/loopcheck/loopcheck/runners/process"
)

// Names lists the engines that Open knows.
var Names = []string{"goja", "goja-nodejs", "chrome", "firefox", "node", "deno", "bun", "quickjs", "jsc"}

// Open starts the named engine. The error wraps runners.ErrNotFound if it is not
// installed. The engine is closed at the latest when ctx ends.
func Open(ctx context.Context, name string, options runners.Options) (runners.Runner, error) {
	switch name {
	case "goja":
		return goja.Open(ctx, options)
	case "goja-nodejs":
		return goja.OpenNodeJS(ctx, options)
	case "chrome":
		return browser.Chrome(ctx, options)
	case "firefox":
		return browser.Firefox(ctx, options)
	case "node":
		return process.Node(ctx, options)
	}
	if !slices.Contains(Names, name) {
		return nil, fmt.Errorf("unknown engine %q: choose from %s", name, strings.Join(Names, ", "))
	}
	return process.Preset(ctx, name, options)
}
