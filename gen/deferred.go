package gen

import p "github.com/loopcheck/loopcheck/program"

// A deferred is a shared promise whose resolving functions are shared too.
type deferred struct{ promise, resolve, reject string }

func (b *builder) newDeferred(fails bool) deferred {
	d := deferred{promise: b.name("p"), resolve: b.name("resolve")}
	if fails {
		d.reject = b.name("reject")
	}
	if b.has(p.WithResolvers) && b.chance(70) {
		props := []*p.Prop{field("promise", id(d.promise)), field("resolve", id(d.resolve))}
		if fails {
			props = append(props, field("reject", id(d.reject)))
		}
		b.hoist(&p.Decl{Kind: p.Const, Vars: []p.Var{{Target: object(props...), Init: method(id(b.class()), "withResolvers")}}})
	} else {
		keep := block(do(assign(id(d.resolve), id("resolve"))))
		if b.hoist(variable(d.resolve, nil)); fails {
			keep = append(keep, do(assign(id(d.reject), id("reject"))))
			b.hoist(variable(d.reject, nil))
		}
		b.hoist(constant(d.promise, construct("Promise", arrow(settlers(env{fails: fails}), keep...))))
	}
	if b.deferreds = append(b.deferreds, d); fails {
		b.hoistCatch(d.promise)
	}
	return d
}

func (b *builder) deferredPromise(e env) expr {
	return id(b.newDeferred(e.fails && b.chance(50)).promise)
}

func (b *builder) settle(e env, d deferred) stmt {
	e.async, e.yields = false, false
	switch {
	case d.reject != "" && b.has(p.OddThenables) && b.chance(20):
		return do(global(d.resolve, id(d.promise)))
	case d.reject != "" && b.chance(60):
		return do(global(d.reject, b.reason()))
	case b.has(p.Thenables) && b.chance(15):
		return do(global(d.resolve, object(member(p.Method, "then", names("resolve"), b.log(), do(global("resolve", num(0)))))))
	case b.chance(25):
		return do(global(d.resolve, resolved(b.value(e))))
	}
	return do(global(d.resolve, b.value(e)))
}

func (b *builder) settleShared(e env) []stmt {
	if len(b.deferreds) == 0 {
		return just(b.observed(e, b.sharedPromise))
	}
	return block(b.settle(e, oneOf(b, b.deferreds...)))
}
