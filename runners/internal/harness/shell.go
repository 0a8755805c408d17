package harness

import (
	"cmp"
	"fmt"
	"regexp"

	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/runners"
	"github.com/loopcheck/loopcheck/runners/internal/batch"
)

// A Shell writes files for an engine that runs one file and ends.
type Shell struct {
	Host    program.Host
	Prelude string
	// BareTimer is an expression for the shell's function of a callback and a delay,
	// where it has that in place of HTML's setTimeout.
	BareTimer string
	// Embedded says that the engine is a Go function. Its output comes at the end, so its
	// timers need not be watched for signs of life.
	Embedded bool
}

// Chunk returns a file that runs the chunk.
func (s Shell) Chunk(chunk batch.Chunk) string {
	if s.Host == program.Node {
		// Bun drops a 'use strict' from any function that it finds in a file.
		return s.harness("createChunkHarness", "nodeChunkHost", "chunks", "node_chunks") + ".evaluate(" + literal(run(chunk)) + ");\n"
	}
	return "(function (harness) {\n" + run(chunk) + "\n})(" + s.harness("createChunkHarness", "", "chunks") + ");\n"
}

// Plain returns a file that runs the script as its main program.
func (s Shell) Plain(script runners.Script) string {
	start := s.harness("createHarness", "nodeHost") + ".adopt({})"
	if s.Host == program.Node || script.Setup.Module {
		return prologue.FindString(script.Source) + ";" + start + "();\n" + script.Source
	}
	// On the web an uncaught exception ends the script, and not the event loop.
	return fmt.Sprintf("(function (main, settle) { try { main.call(this); } catch (uncaught) {} settle(); }).call(this, function () {\n%s\n}, %s);\n",
		script.Source, start)
}

// prologue matches the start of a script up to its 'use strict'.
var prologue = regexp.MustCompile(`^(?:\s|//[^\n]*\n|/\*(?:[^*]|\*+[^*/])*\*+/)*['"]use strict['"];?`)

// harness returns an expression that calls create with the shell's host. It leaves out the
// files of other hosts, since an engine may spend longer on them than on the script.
func (s Shell) harness(create, nodeHost string, files ...string) string {
	var host string
	switch {
	case s.Host == program.Node:
		host, files = nodeHost+"(global, config)", append(files, "node", "timers")
	case s.Embedded:
		host, files = "embeddedHost(global)", append(files, "shell")
	default:
		host, files = "shellHost(global, "+cmp.Or(s.BareTimer, "null")+")", append(files, "shell", "bare_timer", "timers")
	}
	settings := config{Host: s.Host, Prelude: s.Prelude, Embedded: s.Embedded}
	return link(fmt.Sprintf("((config) => %s(global, %s, config))(%v)", create, host, settings), append(files, "harness")...)
}
