package main

import (
	"fmt"
	"os"
	"sync/atomic"
	"time"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
	"golang.org/x/term"

	"github.com/loopcheck/loopcheck/properties"
	"github.com/loopcheck/loopcheck/reports/result"
	"github.com/loopcheck/loopcheck/reports/text"
)

// A watcher follows one engine's campaign. It asks for a snapshot only when it needs one, as that takes time.
type watcher func(snapshot func() result.Engine)

// progress shows a bar for each engine, if standard error is a terminal.
type progress struct {
	campaign  properties.Campaign
	container *mpb.Progress
	bars      []*mpb.Bar
}

const barSteps, refresh = 1000, 150 * time.Millisecond

func newProgress(campaign properties.Campaign, quiet bool) *progress {
	p := &progress{campaign: campaign}
	if !quiet && term.IsTerminal(int(os.Stderr.Fd())) {
		p.container = mpb.New(mpb.WithOutput(os.Stderr), mpb.WithWidth(30), mpb.WithRefreshRate(refresh))
	}
	return p
}

// add returns the function that moves an engine's bar.
func (p *progress) add(name string) watcher {
	if p.container == nil {
		return func(func() result.Engine) {}
	}
	var status atomic.Pointer[string]
	status.Store(new("starting"))
	bar := p.container.AddBar(barSteps+1,
		mpb.PrependDecorators(decor.Name(text.Plain(name), decor.WCSyncSpaceR)),
		mpb.AppendDecorators(decor.Any(func(decor.Statistics) string { return *status.Load() })))
	p.bars = append(p.bars, bar)
	var shown time.Time
	return func(snapshot func() result.Engine) {
		if time.Since(shown) < refresh {
			return
		}
		shown = time.Now()
		e, done := snapshot(), 0.0
		if p.campaign.Duration > 0 {
			done = e.Seconds / p.campaign.Duration.Seconds()
		}
		if p.campaign.Programs > 0 {
			done = max(done, float64(e.Programs*max(1, p.campaign.Shard.Count))/float64(p.campaign.Programs))
		}
		status.Store(new(fmt.Sprintf("programs %d, violating %d, findings %d", e.Programs, e.Violating, len(e.Findings))))
		bar.SetCurrent(int64(min(done, 1) * barSteps))
	}
}

func (p *progress) close() {
	for _, bar := range p.bars {
		bar.Abort(true)
	}
	if p.container != nil {
		p.container.Wait()
	}
}
