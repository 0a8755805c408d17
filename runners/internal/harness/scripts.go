// Package harness is the JavaScript that runs programs inside an engine, and the Go
// that reads what it reports.
package harness

import (
	"cmp"
	"embed"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"

	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/runners"
	"github.com/loopcheck/loopcheck/runners/internal/batch"
)

// Drain names the global function with which a prelude runs its fake clock.
const Drain = "loopcheckDrain"

// exclusive is the features that reach into what the programs of a realm share.
const exclusive = program.Patches | program.Errors | program.Rejections | program.Mutations |
	program.Events | program.Clicks | program.WindowMessages | program.Storage

// Exclusive reports whether the script must have its realm to itself while it runs.
func Exclusive(script runners.Script) bool {
	return script.Uses.Has(exclusive) || len(script.Setup.Clicks) > 0
}

//go:embed js
var files embed.FS

// link returns an expression that evaluates result, with the named files and the
// global object in scope.
func link(result string, names ...string) string {
	var text strings.Builder
	text.WriteString("(function (global) {\n'use strict';\n")
	for _, name := range append(names, "format", "timers") {
		source, err := files.ReadFile("js/" + name + ".js")
		if err != nil {
			panic(err)
		}
		text.Write(source)
	}
	return text.String() + "return " + result + ";\n})(typeof globalThis === 'object' ? globalThis : Function('return this')())"
}

// Helpers returns an expression for an engine whose host is written in Go. Its value
// has the parts of the harness that such a host needs.
func Helpers() string {
	return link(`{
  format: formatter(global),
  clock: () => clockOf(global),
  supplyPerformance: () => supplyPerformance(global),
  announceWaits: (expect) => announceWaits(global, expect),
}`)
}

// Page returns the script of a page that serves chunks and replays.
func Page(prelude string) string {
	return link("servePage(global, "+config(program.Web, prelude)+")", "harness", "activity", "document", "page")
}

// Server returns the script of a Node process that serves chunks.
func Server(prelude string) string {
	return link("serveNode(global, "+config(program.Node, prelude)+")", "harness", "node", "node_chunks")
}

// A Shell writes files for an engine that runs one file and ends.
type Shell struct {
	Host    program.Host
	Prelude string
	// BareTimer is an expression for the shell's function of a callback and a delay,
	// where it has that in place of HTML's setTimeout.
	BareTimer string
	// Embedded says that the engine's console.log is a Go function.
	Embedded bool
}

// Chunk returns a file that runs the chunk.
func (s Shell) Chunk(chunk batch.Chunk) string {
	if s.Host == program.Node {
		// Bun drops a 'use strict' from any function that it finds in a file.
		return s.harness("nodeChunkHost", "node_chunks") + ".evaluate(" + literal(run(chunk)) + ");\n"
	}
	return "(function (harness) {\n" + run(chunk) + "\n})(" + s.harness("") + ");\n"
}

// Plain returns a file that runs the script as its main program.
func (s Shell) Plain(script runners.Script) string {
	start := s.harness("nodeHost") + ".adopt({})"
	if s.Host == program.Node || script.Setup.Module {
		return prologue.FindString(script.Source) + ";" + start + "();\n" + script.Source
	}
	// On the web an uncaught exception ends the script, and not the event loop.
	return fmt.Sprintf("(function (main, settle) { try { main.call(this); } catch (uncaught) {} settle(); }).call(this, function () {\n%s\n}, %s);\n",
		script.Source, start)
}

// prologue matches the start of a script up to its 'use strict'.
var prologue = regexp.MustCompile(`^(?:\s|//[^\n]*\n|/\*(?:[^*]|\*+[^*/])*\*+/)*['"]use strict['"];?`)

func (s Shell) harness(nodeHost string, more ...string) string {
	host, file := "shellHost(global, "+cmp.Or(s.BareTimer, "null")+")", "shell"
	if s.Host == program.Node {
		host, file = nodeHost+"(global, config)", "node"
	} else if s.Embedded {
		host = "embeddedHost(global)"
	}
	return link(fmt.Sprintf("((config) => createHarness(global, %s, config))(%s)", host, config(s.Host, s.Prelude)), append(more, "harness", file)...)
}

// Load returns the command that has a page replay the script that its server holds.
func Load(script runners.Script) string {
	kind := "text/javascript"
	if script.Setup.Module {
		kind = "module"
	}
	return fmt.Sprintf("load(%s, %q);", literal(jobOf(0, script)), kind)
}

// run returns the command that has a harness run the chunk.
func run(chunk batch.Chunk) string {
	jobs := make([]job, len(chunk.IDs))
	for i, id := range chunk.IDs {
		jobs[i] = jobOf(id, chunk.Scripts[i])
		if i > 0 && jobs[i].Rejections {
			jobs[i-1].FlushRejections = true
		}
	}
	return fmt.Sprintf("harness.run(%s, %t, (function (%s) {\n%s\n}));", literal(jobs), chunk.Lane.Together, batch.Define, chunk.Bundle)
}

// A job is what the harness needs to know of a script.
type job struct {
	ID         int      `json:"id"`
	Clicks     []string `json:"clicks,omitempty"`
	Patches    bool     `json:"patches,omitempty"`
	Rejections bool     `json:"rejections,omitempty"`
	// FlushRejections says that this script or the next would see an event about a
	// rejection that is still on its way.
	FlushRejections bool `json:"flushRejections,omitempty"`
	Untidy          bool `json:"untidy,omitempty"`
}

func jobOf(id int, script runners.Script) job {
	return job{
		ID:              id,
		Clicks:          script.Setup.Clicks,
		Patches:         script.Uses.Has(program.Patches),
		Rejections:      script.Uses.Has(program.Rejections),
		FlushRejections: script.Uses.Has(program.Rejections),
		Untidy:          Exclusive(script) || script.Uses.Has(program.Channels),
	}
}

func config(host program.Host, prelude string) string {
	return literal(map[string]any{
		"host": host, "prelude": prelude, "drain": Drain, "response": program.ResponseBody,
		"mark": mark, "maxLines": program.MaxLines, "buffer": 1 << 20,
	})
}

func literal(value any) string {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(text)
}
