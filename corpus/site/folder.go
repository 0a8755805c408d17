package site

import (
	"path/filepath"

	"github.com/loopcheck/loopcheck/internal/output"
)

// The playground's files, which BuildOracle writes.
const oracleFile, loaderFile = "oracle.wasm", "wasm_exec.js"

// kinds tells each file that Write writes from a user's file of the same name.
var kinds = map[string]output.Kind{
	"index.html":      {Prefix: "<!doctype html>", Mark: "<title>Event loop puzzles · loopcheck</title>"},
	"playground.html": {Prefix: "<!doctype html>", Mark: "<title>Your own code · loopcheck</title>"},
	"corpus.js":       {Prefix: `const corpus = {"topics":[`},
	"puzzles.js":      {Prefix: "'use strict';", Mark: "'loopcheck-solved'"},
	"playground.js":   {Prefix: "'use strict';", Mark: "['source', 'host', 'explain', 'status', 'run']"},
	"worker.js":       {Prefix: "'use strict';", Mark: "// The oracle runs here"},
	"stepper.js":      {Prefix: "'use strict';", Mark: "function listing(source"},
	"stepper.css":     {Prefix: ":root {", Mark: "--on-accent: #fff; --fresh:"},
	"site.css":        {Prefix: "a { color: var(--accent); }", Mark: "#count, .facts {"},
}

// CheckOracleFolder returns an error if BuildOracle could not write to dir, or would replace
// a file that it did not write. It changes nothing.
func CheckOracleFolder(dir string) error {
	oracle := output.Kind{Prefix: "\x00asm", Mark: playground}
	// Every Go program for the web has this loader, so it is ours only beside our oracle.
	var loader output.Kind
	if oracle.Matches(filepath.Join(dir, oracleFile)) {
		loader = output.Kind{Prefix: "// Copyright", Mark: "globalThis.Go = class"}
	}
	return output.CheckKinds(dir, map[string]output.Kind{oracleFile: oracle, loaderFile: loader})
}
