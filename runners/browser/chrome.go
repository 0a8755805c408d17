package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/css"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/inspector"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"github.com/loopcheck/loopcheck/internal/child"
	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/runners"
	"github.com/loopcheck/loopcheck/runners/internal/batch"
	"github.com/loopcheck/loopcheck/runners/internal/harness"
)

const (
	chromeDeviations = program.DepthInMicrotasks | program.IntervalOnGrid | program.ObserversByCreation |
		program.ErrorBeforeMicrotasks | program.PortsUnordered | program.CaptureNotFirst | program.AbortRemovesTwin |
		program.AbortRejectsRead | program.V8
	// realTime is the features that do not work on a virtual clock.
	realTime = program.LongTasks | program.Frames | program.Fetch | program.Geolocation | program.Clicks
	// Chrome asks for a source position at each rejection, and a lazy one costs another
	// parse. Every core is busy already, and a dozen renderers share the memory.
	batchFlags = harness.EagerV8 + " --no-enable-lazy-source-positions --single-threaded --optimize-for-size"
)

var chromeNames = []string{
	"chromium-headless-shell", "chrome-headless-shell", "headless-shell", "chromium", "chromium-browser",
	"google-chrome", "google-chrome-stable", "chrome",
	"/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
	"/Applications/Chromium.app/Contents/MacOS/Chromium",
	`C:\Program Files\Google\Chrome\Application\chrome.exe`,
	`C:\Program Files (x86)\Google\Chrome\Application\chrome.exe`,
}

// Chrome returns a runner for Chromium or Chrome: the one at options.Path, else at
// $LOOPCHECK_CHROME, else the first on PATH that starts. It is closed at the latest when ctx ends.
func Chrome(ctx context.Context, options runners.Options) (runners.Runner, error) {
	paths, err := child.FindAll(cmp.Or(options.Path, os.Getenv("LOOPCHECK_CHROME")), chromeNames,
		"install Chromium or Chrome (on Debian: apt-get install chromium-headless-shell), or set LOOPCHECK_CHROME to its path")
	if err != nil {
		return nil, err
	}
	cores := batch.Cores(options.Jobs)
	lane := func(script runners.Script) batch.Lane { return chromeLane(script, cores) }
	// Ubuntu lets only some builds make the namespaces that their sandbox needs.
	var failures []error
	for _, path := range paths {
		e, running, err := newEngine(ctx, lane, chromeLauncher(path, chromedp.Flag("js-flags", batchFlags)), chromeLauncher(path))
		if ctx.Err() != nil && err != nil {
			return nil, err
		}
		if err != nil {
			failures = append(failures, err)
			continue
		}
		info := runners.Info{
			Name: "chrome", Version: running.(*chrome).version, Host: program.Web,
			Deviations: chromeDeviations, BatchSize: 256, Width: 4 * cores,
		}
		return e.runner(ctx, info, options, 2*cores)
	}
	return nil, errors.Join(failures...)
}

func chromeLane(script runners.Script, cores int) batch.Lane {
	switch {
	case script.Setup.DenyLocation:
		return batch.Lane{Size: 8, Width: 2, DenyLocation: true}
	case !script.RealClock && !script.Uses.Has(realTime) && len(script.Setup.Clicks) == 0:
		return batch.Lane{Size: 256, Width: cores, Virtual: true, Patching: script.Uses.Has(program.Patches)}
	case harness.Exclusive(script):
		return batch.Lane{Size: 12, Width: min(4*cores, 24)}
	}
	return batch.Lane{Size: 256, Width: cores, Together: true}
}

// A chrome gives each page a tab, and so a renderer process.
type chrome struct {
	root    context.Context
	version string
	cancel  func()
}

func chromeLauncher(path string, flags ...chromedp.ExecAllocatorOption) launcher {
	return func(ctx context.Context, dir string) (instance, error) {
		// chromedp adds --no-sandbox as root, and only then.
		options := append(chromedp.DefaultExecAllocatorOptions[:],
			chromedp.ExecPath(path),
			chromedp.UserDataDir(filepath.Join(dir, "profile")),
			chromedp.Env("TMPDIR="+dir),
			chromedp.ModifyCmdFunc(child.Detach),
			chromedp.WindowSize(200, 200),
			chromedp.Flag("disable-gpu", true),
			chromedp.Flag("no-proxy-server", true),
			chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
		)
		allocator, stop := chromedp.NewExecAllocator(context.WithoutCancel(ctx), append(options, flags...)...)
		root, _ := chromedp.NewContext(allocator, chromedp.WithRuntimeDisabled(), chromedp.WithErrorf(func(string, ...any) {}))
		defer context.AfterFunc(ctx, stop)()
		version, err := chromedp.CallBrowser(root, browser.GetVersion, cdp.Empty{})
		if err != nil {
			stop()
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		_, number, _ := strings.Cut(version.Product, "/")
		return &chrome{root, number, stop}, nil
	}
}

func (c *chrome) alive() bool { return c.root.Err() == nil }

func (c *chrome) stop() { c.cancel() }

func (c *chrome) show(s *site, lane batch.Lane) (hide func(), err error) {
	tab, hide := chromedp.NewContext(c.root, chromedp.WithRuntimeDisabled(), chromedp.WithListener(func(event any) {
		if _, ok := event.(*inspector.EventTargetCrashed); ok {
			s.stream.End(crash("the renderer died"))
		}
	}))
	context.AfterFunc(tab, func() { s.stream.End(crash("the browser died")) })
	s.click = func() error { return chromedp.Do(tab, chromedp.MouseClickXY(20, 20)) }
	// A call to a dead renderer is never answered.
	go func() {
		<-s.stream.Ended()
		hide()
	}()

	permission := browser.SetPermissionParams{
		Permission: &browser.PermissionDescriptor{Name: "geolocation"}, Setting: browser.PermissionSettingGranted, Origin: s.url,
	}
	if lane.DenyLocation {
		permission.Setting = browser.PermissionSettingDenied
	}
	steps := []chromedp.Action[chromedp.Void]{
		// chromedp has these report everything that a page does.
		call(network.Disable, cdp.Empty{}), call(css.Disable, cdp.Empty{}), call(dom.Disable, cdp.Empty{}), call(log.Disable, cdp.Empty{}),
		// A tab of the full browser would be hidden, and so get no frames.
		call(emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true}),
		chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
			_, err := chromedp.CallBrowser(ctx, browser.SetPermission, permission)
			return err
		}),
		call(page.Navigate, page.NavigateParams{URL: s.url}),
		call(emulation.SetGeolocationOverride, emulation.SetGeolocationOverrideParams{
			Latitude: new(float64(program.Latitude)), Longitude: new(float64(program.Longitude)), Accuracy: new(1.0),
		}),
	}
	if lane.Virtual {
		// Under this policy the clock stands still while the page waits for a command.
		steps = append(steps, call(emulation.SetVirtualTimePolicy, emulation.SetVirtualTimePolicyParams{
			Policy: emulation.VirtualTimePolicyPauseIfNetworkFetchesPending, MaxVirtualTimeTaskStarvationCount: 10_000,
		}))
	}
	return hide, chromedp.Do(tab, steps...)
}

func call[P, R any](command cdp.Command[P, R], params P) chromedp.Action[chromedp.Void] {
	return chromedp.Func(func(ctx context.Context, tab *chromedp.Target) error {
		_, err := cdp.Call(ctx, tab, command, params)
		return err
	})
}
