package harness

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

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
	// Survey has a plain script first print what the prelude replaced.
	Survey bool
}

// Chunk returns a file that runs the chunk.
func (s Shell) Chunk(chunk batch.Chunk) string {
	if s.Host == program.Node {
		// Bun drops a 'use strict' from any function that it finds in a file.
		return s.harness(config{}, "createChunkHarness", "nodeChunkHost", "chunks", "node_chunks") + ".evaluate(" + literal(run(chunk)) + ");\n"
	}
	return "(function (harness) {\n" + run(chunk) + "\n})(" + s.harness(config{}, "createChunkHarness", "", "chunks") + ");\n"
}

// Plain returns a file that runs the script as its main program, so that what it
// throws reaches the engine.
func (s Shell) Plain(script runners.Script) string {
	var files []string
	if s.Survey {
		files = append(files, "survey")
	}
	if !s.Embedded {
		files = append(files, "disguise", "timers", "sleeps")
	}
	settings := config{TimerModules: timerModules.MatchString(script.Source)}
	start := s.harness(settings, "createHarness", "nodeHost", files...) + ".adopt({})();\n"
	apart := findGlobal + ".eval(" + literal(script.Source) + ");"
	switch {
	case script.Setup.Module:
	case s.BareTimer != "":
		// The timers are the harness's, and so is the rule that an exception leaves them be.
		return start + "try { " + apart + " } catch (uncaught) {}\n"
	case s.Host == program.Web && s.collides(script.Source):
		return start + apart + "\n"
	}
	return prologue.FindString(script.Source) + ";" + start + script.Source
}

// collides reports whether the source may declare a global that the harness or the prelude
// needs. In one file with them, it would do so before they ran.
func (s Shell) collides(source string) bool {
	return hoisted.MatchString(source) || s.Prelude != "" && lexical.MatchString(source)
}

// needed matches the globals that the harness or a prelude is likely to read or set.
var needed = `(?:` + strings.ReplaceAll(taken, ", ", "|") + `|Date|Number|TypeError|WeakMap|WeakSet|AbortSignal|DOMException|` +
	`globalThis|console|print|alert|performance|process|fetch|document|scheduler|queueMicrotask|(?:set|clear)(?:Timeout|Interval|Immediate)|` + batch.Drain + `)\b`

var (
	hoisted = regexp.MustCompile(`function[\s*]+` + needed)
	lexical = regexp.MustCompile(`(?:class|const|let)\s+` + needed)
	// prologue matches the start of a script up to its 'use strict'.
	prologue = regexp.MustCompile(`^(?:\s|//[^\n]*\n|/\*(?:[^*]|\*+[^*/])*\*+/)*['"]use strict['"];?`)
	// timerModules spares most scripts the time that loading those takes.
	timerModules = regexp.MustCompile(`timers|promisify`)
)

// harness returns an expression that calls create with the shell's host. It leaves out the
// files of other hosts, since an engine may spend longer on them than on the script.
func (s Shell) harness(settings config, create, nodeHost string, files ...string) string {
	var host string
	switch {
	case s.Embedded && s.Host == program.Node:
		host, files = "isNodeLike(global) ? nodeHost(global, config) : embeddedHost(global)", append(files, "collections", "node", "shell")
	case s.Embedded:
		host, files = "embeddedHost(global)", append(files, "shell")
	case s.Host == program.Node:
		host, files = nodeHost+"(global, config)", append(files, "collections", "node")
	default:
		host, files = "shellHost(global, "+cmp.Or(s.BareTimer, "null")+")", append(files, "collections", "shell", "bare_timer")
	}
	settings.Host, settings.Prelude, settings.Embedded, settings.Survey = s.Host, s.Prelude, s.Embedded, s.Survey
	return link(fmt.Sprintf("((config) => %s(global, %s, config))(%v)", create, host, settings), append(files, "harness")...)
}
