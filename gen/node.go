package gen

import p "github.com/loopcheck/loopcheck/program"

// module returns the name under which the program has one of Node's modules.
func (b *builder) module(name, path string) expr {
	return b.once(name, func(string) []stmt {
		if b.setup.Module {
			return block(&p.Import{Target: id(name), From: "node:" + path})
		}
		return block(constant(name, global("require", str(path))))
	})
}

// withArguments returns a callback, and sometimes arguments to call it with.
func (b *builder) withArguments(e env) []expr {
	switch n := b.below(20); {
	case n == 19:
		return []expr{b.callback(e, "a", "b", "c"), b.value(e), b.value(e), b.value(e)}
	case n >= 16:
		return []expr{b.callback(e, "v"), b.value(e)}
	}
	return []expr{b.callback(e)}
}

func (b *builder) nextTick(e env) []stmt {
	return just(method(id("process"), "nextTick", b.withArguments(e)...))
}

func (b *builder) immediate(e env) []stmt {
	start := global("setImmediate", b.withArguments(e)...)
	if !b.chance(20) {
		return just(start)
	}
	return b.cancellable(start, "clearImmediate")
}

func (b *builder) readFile(e env) []stmt {
	if b.setup.Module || e.times > 2 { // a module has no __filename
		return nil
	}
	return just(method(b.module("fs", "fs"), "readFile", id("__filename"), b.callback(e)))
}

func (b *builder) timerPromise(e env) expr {
	timers := b.module("timers", "timers/promises")
	if b.budget--; b.chance(40) {
		return method(timers, "setImmediate", b.value(e))
	}
	return method(timers, "setTimeout", num(oneOf(b, 0, 1, 2, 5)), b.value(e))
}
