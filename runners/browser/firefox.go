package browser

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/loopcheck/loopcheck/internal/child"
	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/runners"
	"github.com/loopcheck/loopcheck/runners/internal/batch"
	"github.com/loopcheck/loopcheck/runners/internal/harness"
)

const firefoxDeviations = program.EarlyClamp | program.DepthInMicrotasks | program.IntervalFromStart |
	program.ObserversByCreation | program.LateObserverMicrotask | program.ErrorBeforeMicrotasks |
	program.PortsUnordered | program.NullBodyTask | program.AbortRejectsRead | program.UnusedThenDropped | program.Lagging

var firefoxNames = []string{
	"firefox-esr", "firefox",
	"/Applications/Firefox.app/Contents/MacOS/firefox", `C:\Program Files\Mozilla Firefox\firefox.exe`,
}

var (
	//go:embed firefox.html
	firefoxPage string
	//go:embed firefox.prefs.js
	firefoxPreferences string
)

// Firefox returns a runner for the Firefox at options.Path, else at $LOOPCHECK_FIREFOX,
// else on PATH. It has no virtual clock, real clicks or geolocation. It is closed at
// the latest when ctx ends.
func Firefox(ctx context.Context, options runners.Options) (runners.Runner, error) {
	path, err := child.Find(cmp.Or(options.Path, os.Getenv("LOOPCHECK_FIREFOX")), firefoxNames,
		"install Firefox (on Debian: apt-get install firefox-esr), or set LOOPCHECK_FIREFOX to its path")
	if err != nil {
		return nil, err
	}
	launch := func(ctx context.Context, dir string) (instance, error) { return launchFirefox(ctx, path, dir) }
	e, running, err := newEngine(ctx, firefoxLane, launch, launch)
	if err != nil {
		return nil, err
	}
	info := runners.Info{
		Name: "firefox", Version: running.(*firefox).version, Host: program.Web,
		Deviations: firefoxDeviations, BatchSize: 256, Width: 4,
	}
	// Pages share a thread, so a replay that hung would take any other with it.
	return e.runner(ctx, info, options, 1)
}

func firefoxLane(script runners.Script) batch.Lane {
	if harness.Exclusive(script) {
		return batch.Lane{Size: 8, Width: 32}
	}
	return batch.Lane{Size: 128, Width: 4, Together: true}
}

// A firefox needs no remote protocol: it shows one page of ours, which adds and
// removes a frame for each site as it is told.
type firefox struct {
	life    context.Context
	end     context.CancelCauseFunc
	toggles chan string
	version string
	release func()
}

func launchFirefox(ctx context.Context, path, dir string) (instance, error) {
	f := &firefox{toggles: make(chan string)}
	f.life, f.end = context.WithCancelCause(context.Background())
	agents := make(chan string, 1)
	url, stopServer, err := serve(f.routes(agents))
	if err != nil {
		return nil, err
	}
	f.release = stopServer

	_, port, _ := strings.Cut(strings.TrimPrefix(url, "http://"), ":")
	preferences := strings.ReplaceAll(firefoxPreferences, "PROXY_PORT", port)
	if err := os.WriteFile(filepath.Join(dir, "user.js"), []byte(preferences), 0o600); err != nil {
		f.stop()
		return nil, err
	}
	var said child.Quote
	cmd := child.Command(context.Background(), path, "--headless", "--no-remote", "--profile", dir, url)
	cmd.Env = append(os.Environ(), "HOME="+dir, "TMPDIR="+dir, "MOZ_CRASHREPORTER_DISABLE=1")
	cmd.Stderr = &said
	kill, err := child.Start(cmd, func(err error) {
		f.end(crash(said.Explain(fmt.Errorf("the browser died: %w", cmp.Or(err, io.EOF)))))
	})
	if err != nil {
		f.stop()
		return nil, err
	}
	f.release = func() { kill(); stopServer() }

	select {
	case agent := <-agents:
		f.version = agent[strings.LastIndex(agent, "/")+1:]
		return f, nil
	case <-f.life.Done():
		err = context.Cause(f.life)
	case <-ctx.Done():
		err = errors.New(said.Explain(ctx.Err()))
	}
	f.stop()
	return nil, fmt.Errorf("%s did not start: %s", path, err.Error()) // no script is to blame
}

// routes serves the page with the frames, and sends the user agent when it is up. As
// the browser's proxy, it also refuses whatever would leave the machine.
func (f *firefox) routes(agents chan<- string) http.Handler {
	var greet sync.Once
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.RequestURI {
		case "/":
			text("text/html", firefoxPage)(w, r)
		case "/toggle":
			greet.Do(func() { agents <- r.UserAgent() })
			select {
			case url := <-f.toggles:
				text("text/plain", url)(w, r)
			case <-r.Context().Done():
				f.end(crash("the content process died"))
			}
		default:
			http.Error(w, "refused", http.StatusForbidden)
		}
	})
}

func (f *firefox) alive() bool { return f.life.Err() == nil }

func (f *firefox) stop() {
	f.end(crash("the browser was stopped"))
	f.release()
}

func (f *firefox) show(s *site, _ batch.Lane) (hide func(), err error) {
	detach := context.AfterFunc(f.life, func() { s.stream.End(context.Cause(f.life)) })
	go func() {
		f.toggle(s.url)
		<-s.stream.Ended()
		f.toggle(s.url)
	}()
	return func() {
		detach()
		// A frame that hung or flooded may never let go of the thread.
		if failure, ok := errors.AsType[batch.Failure](s.stream.Cause()); ok && failure.End != program.Idle {
			f.stop()
		}
	}, nil
}

func (f *firefox) toggle(url string) {
	select {
	case f.toggles <- url:
	case <-f.life.Done():
	case <-time.After(batch.ReplayPatience):
		f.stop()
	}
}
