package explain

import (
	_ "embed" // for the page's parts
	"encoding/json"
	"fmt"
	"html"
	"io"
)

// The stepper, for other pages than Page's. Script defines stepper(element, run), which
// shows a Run in an element, and listing(source), which returns highlighted source.
var (
	//go:embed stepper.js
	Script string
	//go:embed stepper.css
	Style string
)

// The run is safe inside a script element, as encoding/json escapes angle brackets.
const page = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:">
<link rel="icon" href="data:,">
<title>%[1]s · loopcheck</title>
<style>%[2]s</style>
<main>
<h1>%[1]s</h1>
<div id="run"><noscript>Stepping through the program needs JavaScript.</noscript></div>
</main>
<script id="steps" type="application/json">%[3]s</script>
<script>%[4]s
stepper(document.getElementById('run'), JSON.parse(document.getElementById('steps').textContent));
</script>
</html>
`

// Page records a run and writes its page. If the program cannot be explained, it writes nothing.
func Page(w io.Writer, in Input) error {
	run, err := Record(in)
	if err != nil {
		return err
	}
	return run.WritePage(w)
}

// WritePage writes the run as one self-contained page.
func (r *Run) WritePage(w io.Writer) error {
	steps, err := json.Marshal(r)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(w, page, html.EscapeString(r.Title), Style, steps, Script)
	return err
}
