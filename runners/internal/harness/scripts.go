// Package harness is the JavaScript that runs programs inside an engine, and the Go
// that reads what it reports.
package harness

import (
	"embed"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/runners/internal/batch"
)

// EagerV8 holds the flags with which V8 parses a program only once. Nearly every function
// of it runs, and runs in no other batch.
const EagerV8 = "--no-lazy --no-compilation-cache --no-lazy-eval"

//go:embed js
var files embed.FS

// taken lists the builtins that the harness names. It takes them from the global object,
// since a program in the same file may declare any of these names.
const taken = "Array, Error, Function, JSON, Map, Math, Object, Promise, Proxy, RangeError, Reflect, Set, String, Symbol"

// findGlobal is an expression for the global object, which also holds where globalThis is
// absent or declared anew.
const findGlobal = `(function () {
  try {
    if (typeof globalThis === 'object') return globalThis;
  } catch (uninitialized) {}
  return (function () {}).constructor('return this')();
})()`

// link returns an expression that evaluates result, with the named files and the
// global object in scope.
func link(result string, names ...string) string {
	var text strings.Builder
	text.WriteString("(function (global, undefined) {\n'use strict';\nconst { " + taken + " } = global;\n")
	for _, name := range append(names, "format", "clock") {
		source, err := files.ReadFile("js/" + name + ".js")
		if err != nil {
			panic(err)
		}
		text.Write(source)
	}
	return text.String() + "return " + result + ";\n})(" + findGlobal + ")"
}

// Helpers returns an expression for an engine whose host is written in Go. Its value
// has the parts of the harness that such a host needs.
func Helpers() string {
	return link(`Object.assign(formatter(global), {
  clock: () => clockOf(global),
  supplyPerformance: () => supplyPerformance(global),
  announceWaits: (expect) => announceWaits(global, expect),
})`, "collections", "disguise", "timers")
}

// Surveyor returns an expression that notes the builtins. Its value is a function that
// lists those that have been replaced since.
func Surveyor() string { return link("surveyBuiltins(global)", "survey") }

// Page returns the script of a page that serves chunks and replays. In a survey, a replay
// first prints what the prelude replaced.
func Page(prelude string, survey bool) string {
	return link(fmt.Sprintf("servePage(global, %v)", config{Host: program.Web, Prelude: prelude, Survey: survey}),
		"harness", "collections", "chunks", "disguise", "timers", "sleeps", "survey", "activity", "document", "page")
}

// Server returns the script of a Node process that serves chunks.
func Server(prelude string) string {
	return link(fmt.Sprintf("serveNode(global, %v, %q)", config{Host: program.Node, Prelude: prelude}, EagerV8), "harness", "collections", "chunks", "node", "node_chunks")
}

// A config is what the harness needs to know of the whole run.
type config struct {
	Host     program.Host `json:"host"`
	Prelude  string       `json:"prelude"`
	Embedded bool         `json:"embedded"`
	Drain    string       `json:"drain"`
	Response string       `json:"response"`
	Mark     string       `json:"mark"`
	MaxLines int          `json:"maxLines"`
	Survey   bool         `json:"survey"`
	// TimerModules says that the program may load Node's modules of timers.
	TimerModules bool `json:"timerModules"`
	// Buffer is how much output may wait to be sent.
	Buffer int `json:"buffer"`
}

// String returns c as JavaScript, with the fields that never vary filled in.
func (c config) String() string {
	c.Drain, c.Response, c.Mark, c.MaxLines, c.Buffer = batch.Drain, program.ResponseBody, mark, program.MaxLines, 1<<20
	return literal(c)
}

func literal(value any) string {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(text)
}
