package gen

import p "github.com/loopcheck/loopcheck/program"

// restsOn lists features with the others that their programs cannot do without.
var restsOn = []struct{ features, needs p.Features }{
	{p.AsyncGenerators | p.ForAwait | p.FromAsync, p.Async},
	{p.OddThenables, p.Thenables},
	{p.Clicks | p.Aborts, p.Events},
	{p.Async | p.Combinators | p.Thenables | p.Subclasses | p.Patches | p.PromiseTry | p.WithResolvers |
		p.Rejections | p.Fetch | p.TimerPromises, p.Promises},
}

// meets lists features with those that they have most to do with.
var meets = []struct{ features, others p.Features }{
	{p.Fetch | p.Events, p.Aborts},
	{p.Files | p.TimerPromises | p.Modules | p.LongTasks, p.Immediates | p.NextTick | p.Timeouts},
}

// Needed returns the features together with those that they rest on.
func Needed(features p.Features) p.Features {
	for _, rule := range restsOn {
		if features.Has(rule.features) {
			features |= rule.needs
		}
	}
	return features | p.Sync
}

// share returns in how many programs of a thousand a feature is on. The features
// that need the real clock, or a page or process to themselves, are kept rare.
func share(feature p.Features) int {
	switch {
	case feature.Has(p.Promises):
		return 900
	case feature.Has(p.Core):
		return 650
	case feature.Has(p.Clicks | p.Modules):
		return 6
	case feature.Has(p.Frames | p.Fetch | p.Geolocation | p.Storage):
		return 15
	case feature.Has(p.LongTasks | p.Files | p.Patches):
		return 35
	case feature.Has(p.NextTick | p.Immediates):
		return 400
	case feature.Has(p.AsyncGenerators | p.ForAwait):
		return 280
	case feature.Has(p.Language):
		return 150
	}
	return 70
}

func (b *builder) turnsOn(feature p.Features) bool {
	defer b.span()()
	return b.below(1000) >= 1000-share(feature)
}

// swarm gives the program a part of the features, so that the rest do not crowd them out.
func (b *builder) swarm(allowed p.Features) {
	weight := func(feature p.Features) int { return min(share(feature), 150) }
	total := 0
	for feature := range allowed.Each() {
		if total += weight(feature); b.turnsOn(feature) {
			b.features |= feature
		}
	}
	defer b.span()()
	rest := b.below(total)
	for feature := range allowed.Each() {
		if b.focus, rest = feature, rest-weight(feature); rest < 0 {
			break
		}
	}
	for _, rule := range meets {
		if b.focus.Has(rule.features) && b.chance(60) {
			b.features |= rule.others & allowed
		}
	}
	b.features = Needed(b.features | b.focus)
	if !b.features.Has(p.Promises | p.Microtasks | p.Timeouts) { // or there would be nothing to order
		b.features |= allowed & (p.Promises | p.Microtasks | p.Timeouts)
	}
}

// emphasis returns how much the program favours what needs the given features. One
// that is seldom on has to make the most of its turn.
func (b *builder) emphasis(needs p.Features) int {
	switch {
	case needs.Has(b.focus):
		return 5
	case needs.Has(^(p.Core | p.Language | p.NextTick | p.Immediates)):
		return 3
	}
	return 1
}
