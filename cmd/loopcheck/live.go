package main

import (
	"io"
	"os"
	"sync"

	"golang.org/x/term"

	"github.com/loopcheck/loopcheck/reports/result"
	"github.com/loopcheck/loopcheck/reports/text"
)

// An announcer shows each finding as soon as it is found.
type announcer struct {
	// brief leaves standard output to the JSON, and gives just a line on standard error.
	brief bool

	mu    sync.Mutex
	shown map[[2]string]bool
}

// watch prints through the bars, where they share a terminal with standard output.
func (a *announcer) watch(bars *progress, next watcher) watcher {
	var out io.Writer = os.Stdout
	if a.brief {
		out = os.Stderr
	}
	if bars.container != nil && (a.brief || term.IsTerminal(int(os.Stdout.Fd()))) {
		out = bars.container
	}
	return func(snapshot func() result.Engine) {
		e := snapshot()
		for _, f := range e.Findings {
			if !f.Known {
				a.announce(out, e, f)
			}
		}
		next(func() result.Engine { return e })
	}
}

func (a *announcer) announce(out io.Writer, e result.Engine, f result.Finding) {
	a.mu.Lock()
	defer a.mu.Unlock()
	key := [2]string{e.Name, f.ID()}
	if a.shown[key] {
		return
	}
	news := text.Finding(e, f) + "\n"
	if a.brief {
		news = text.Plain("found "+f.ID()+" on "+e.Name) + "\n"
	}
	_, err := io.WriteString(out, news)
	a.shown[key] = err == nil // or else the report has it
}

func (a *announcer) hasShown(engine string, f result.Finding) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.shown[[2]string{engine, f.ID()}]
}
