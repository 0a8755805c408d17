package history

import (
	"slices"
	"time"

	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/reports/result"
)

// A Status says how a finding stands against the nights before.
type Status string

// The statuses.
const (
	New   Status = "new"
	Back  Status = "back"
	Fixed Status = "fixed"
	Open  Status = "open"
	// Unconfirmed is an open finding that did not show, and whose replay did not pass either.
	Unconfirmed Status = "unconfirmed"
)

// Statuses is the order in which reports list them.
var Statuses = []Status{New, Back, Fixed, Open, Unconfirmed}

// A Change is the status of one finding.
type Change struct {
	Status  Status `json:"status"`
	Engine  string `json:"engine"`
	ID      string `json:"id"`
	Summary string `json:"summary"`
	Known   bool   `json:"known,omitempty"`
	// Since is the night when it first showed.
	Since time.Time `json:"since"`
}

// Alarming reports whether the change should fail a build.
func (c Change) Alarming() bool { return !c.Known && (c.Status == New || c.Status == Back) }

// An Upgrade is a change of an engine's version, since the last night that it ran.
type Upgrade struct {
	Engine string `json:"engine"`
	From   string `json:"from"`
	To     string `json:"to"`
}

// A Loss is a feature, a method or a piece of syntax that an engine had when it was last asked, and now lacks.
type Loss struct {
	Engine string `json:"engine"`
	Name   string `json:"name"`
}

// A Comparison sets one night against those before it.
type Comparison struct {
	// Night counts from 1.
	Night    int       `json:"night"`
	Changes  []Change  `json:"changes"`
	Upgrades []Upgrade `json:"upgrades,omitempty"`
	Losses   []Loss    `json:"losses,omitempty"`
	// Repeated says that no run was new, so that this is an earlier night's comparison again.
	Repeated bool `json:"repeated,omitempty"`
	// Absent names the engines that ran the night before, and not on this one.
	Absent []string `json:"absent,omitempty"`
	// Nights holds this night and all before it.
	Nights []Night `json:"-"`
}

func compare(past []Night, tonight Night) Comparison {
	c := follow(past).advance(tonight)
	c.Nights = append(slices.Clip(past), tonight)
	c.Night = len(c.Nights)
	slices.SortStableFunc(c.Changes, func(a, b Change) int {
		return slices.Index(Statuses, a.Status) - slices.Index(Statuses, b.Status)
	})
	return c
}

// A ledger is what is known after some nights.
type ledger struct{ records []*record }

// A record is one engine's part of a ledger.
type record struct {
	name, version string
	ranLast       bool
	causes        []cause
	// features are those that it had, and lacks what it did not have within them.
	features program.Features
	lacks    []result.Missing
}

// A cause is a finding as it last showed. Its variants include every name that it has had.
type cause struct {
	result.Finding
	since time.Time
	fixed bool
}

func follow(nights []Night) *ledger {
	l := &ledger{}
	for _, night := range nights {
		l.advance(night)
	}
	return l
}

func (l *ledger) advance(night Night) Comparison {
	c := Comparison{Changes: []Change{}}
	for _, e := range night.Engines {
		if !slices.ContainsFunc(l.records, func(r *record) bool { return r.name == e.Name }) {
			l.records = append(l.records, &record{name: e.Name, version: e.Version})
		}
	}
	for _, r := range l.records {
		i := slices.IndexFunc(night.Engines, func(e result.Engine) bool { return e.Name == r.name })
		if i < 0 {
			if r.ranLast {
				c.Absent = append(c.Absent, r.name)
			}
			r.ranLast = false
			continue
		}
		e := night.Engines[i]
		if e.Version != r.version {
			c.Upgrades = append(c.Upgrades, Upgrade{r.name, r.version, e.Version})
		}
		r.version, r.ranLast = e.Version, true
		c.Losses = append(c.Losses, r.losses(e)...)
		c.Changes = append(c.Changes, r.advance(e, night.Started)...)
	}
	return c
}

// losses returns what the engine no longer has. What a night did not ask about stands as it was.
func (r *record) losses(e result.Engine) (losses []Loss) {
	for feature := range (r.features & e.Unsupported).Each() {
		losses = append(losses, Loss{r.name, feature.String()})
	}
	for _, missing := range e.Missing {
		lacked := slices.ContainsFunc(r.lacks, func(m result.Missing) bool { return m.Name == missing.Name })
		if r.features.Has(missing.Feature) && !lacked {
			losses = append(losses, Loss{r.name, string(missing.Name)})
		}
	}
	r.features = r.features&^e.Unsupported | e.Features
	r.lacks = slices.DeleteFunc(r.lacks, func(m result.Missing) bool { return e.Features.Has(m.Feature) })
	r.lacks = append(r.lacks, e.Missing...)
	return losses
}

func (r *record) advance(e result.Engine, now time.Time) (changes []Change) {
	var next []cause
	note := func(status Status, c cause) {
		changes = append(changes, Change{status, r.name, c.ID(), c.Summary, c.Known, c.since})
	}
	continued := make([]bool, len(r.causes))
	for _, f := range e.Findings {
		var earlier []cause
		for i, old := range r.causes {
			if old.continuesAs(f, e) {
				continued[i], earlier = true, append(earlier, old)
			}
		}
		next = append(next, inherit(cause{Finding: f, since: now}, earlier, e))
		note(status(f, earlier), next[len(next)-1])
	}
	for i, old := range r.causes {
		if continued[i] {
			continue
		}
		if !old.fixed {
			if old.fixed = old.passes(e); old.fixed {
				note(Fixed, old)
			} else {
				note(Unconfirmed, old)
			}
		}
		next = append(next, old)
	}
	r.causes = next
	return changes
}

// forms returns the finding and each of its variants, as findings without variants.
func (c cause) forms() []result.Finding {
	first := c.Finding
	first.Variants = nil
	return append([]result.Finding{first}, c.Variants...)
}

// passes reports whether the replay of every form passed.
func (c cause) passes(e result.Engine) bool {
	return !slices.ContainsFunc(c.forms(), func(form result.Finding) bool { return !slices.Contains(e.Passed, form.ID()) })
}

// continuesAs reports whether f is the same cause, under its old name or a new one. A likeness
// is not enough once the old program passes: then f is a fault that outlived it.
func (c cause) continuesAs(f result.Finding, e result.Engine) bool {
	return slices.ContainsFunc(c.forms(), func(form result.Finding) bool { return f.Includes(form.ID()) }) ||
		!c.fixed && !c.passes(e) && !e.Shows(c.ID()) &&
			slices.ContainsFunc(c.forms(), func(form result.Finding) bool { return explains(f, form, e.Host) })
}

func status(f result.Finding, earlier []cause) Status {
	if len(earlier) == 0 {
		return New
	}
	// A fault that returns is not excused by an open one that it explains.
	own := slices.DeleteFunc(slices.Clone(earlier), func(c cause) bool { return !c.Includes(f.ID()) })
	if len(own) > 0 {
		earlier = own
	}
	if slices.ContainsFunc(earlier, func(c cause) bool { return !c.fixed }) {
		return Open
	}
	return Back
}

// inherit gives c the age of the causes that it continues, and those of their forms
// that did not show, which must also pass before it is fixed.
func inherit(c cause, earlier []cause, e result.Engine) cause {
	for _, old := range earlier {
		if old.since.Before(c.since) {
			c.since = old.since
		}
		for _, form := range old.forms() {
			if !c.Includes(form.ID()) && !e.Shows(form.ID()) {
				c.Variants = append(slices.Clip(c.Variants), form)
			}
		}
	}
	return c
}
