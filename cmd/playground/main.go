//go:build js && wasm

// Playground is the oracle as WebAssembly, for the site's worker. It defines
// explain(source, host), which returns as JSON {run, ambiguous} or {error}, or for a
// program that never ends {run, error}.
package main

import (
	"encoding/json"
	"strings"
	"syscall/js"

	"github.com/loopcheck/loopcheck/oracle"
	"github.com/loopcheck/loopcheck/oracle/explain"
	"github.com/loopcheck/loopcheck/program"
)

type reply struct {
	Run       *explain.Run `json:"run,omitempty"`
	Ambiguous bool         `json:"ambiguous,omitempty"`
	Error     string       `json:"error,omitempty"`
}

func main() {
	js.Global().Set("explain", js.FuncOf(func(_ js.Value, args []js.Value) any {
		text, _ := json.Marshal(answer(args[0].String(), program.Host(args[1].String()))) // plain data cannot fail
		return string(text)
	}))
	select {}
}

func answer(text string, host program.Host) reply {
	p, source, err := program.Read("program", strings.NewReader(text))
	if err != nil {
		return reply{Error: err.Error()}
	}
	run, err := explain.Record(explain.Input{Source: source, Host: host, Program: p})
	if err != nil {
		return reply{Error: err.Error()}
	}
	if run.Endless != nil {
		return reply{Run: run, Error: run.Endless.Error()}
	}
	return reply{Run: run, Ambiguous: oracle.Ambiguous(p, run.Host)}
}
