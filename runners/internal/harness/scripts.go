// Package harness is the JavaScript that runs programs inside an engine, and the Go
// that reads what it reports.
package harness

import (
	"embed"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/loopcheck/loopcheck/program"
)

// Drain names the global function with which a prelude runs its fake clock.
const Drain = "loopcheckDrain"

// EagerV8 holds the flags with which V8 parses a program only once. Nearly every function
// of it runs, and runs in no other batch.
const EagerV8 = "--no-lazy --no-compilation-cache --no-lazy-eval"

//go:embed js
var files embed.FS

// link returns an expression that evaluates result, with the named files and the
// global object in scope.
func link(result string, names ...string) string {
	var text strings.Builder
	text.WriteString("(function (global) {\n'use strict';\n")
	for _, name := range append(names, "format", "clock") {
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
}`, "timers")
}

// Page returns the script of a page that serves chunks and replays.
func Page(prelude string) string {
	return link(fmt.Sprintf("servePage(global, %v)", config{Host: program.Web, Prelude: prelude}), "harness", "chunks", "timers", "activity", "document", "page")
}

// Server returns the script of a Node process that serves chunks.
func Server(prelude string) string {
	return link(fmt.Sprintf("serveNode(global, %v, %q)", config{Host: program.Node, Prelude: prelude}, EagerV8), "harness", "chunks", "timers", "node", "node_chunks")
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
	// Buffer is how much output may wait to be sent.
	Buffer int `json:"buffer"`
}

// String returns c as JavaScript, with the fields that never vary filled in.
func (c config) String() string {
	c.Drain, c.Response, c.Mark, c.MaxLines, c.Buffer = Drain, program.ResponseBody, mark, program.MaxLines, 1<<20
	return literal(c)
}

func literal(value any) string {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(text)
}
