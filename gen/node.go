package gen

import p "github.com/loopcheck/loopcheck/program"

// module returns the name under which the program has one of Node's modules.
func (b *builder) module(name, path string) expr {
	if !b.modules[name] {
		if b.modules == nil {
			b.modules = map[string]bool{}
		}
		if b.modules[name] = true; b.setup.Module {
			b.hoist(&p.Import{Target: id(name), From: "node:" + path})
		} else {
			b.hoist(constant(name, global("require", str(path))))
		}
	}
	return id(name)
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

// cancellable starts something, and has it cancelled from before or after.
func (b *builder) cancellable(start expr, cancel string) []stmt {
	handle := b.name("handle")
	started, cancelled := constant(handle, start), do(global(cancel, id(handle)))
	if s := b.scheduler(); s.needs != 0 && b.chance(50) {
		return block(do(s.schedule(b, arrow(nil, b.log(), cancelled))), started)
	}
	return append(block(started), b.later(cancelled)...)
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
