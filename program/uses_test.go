package program

import "testing"

func TestUsesAndHost(t *testing.T) {
	for _, c := range []struct {
		source, uses string
		host         Host
	}{
		{"Promise.any([]); setTimeout(f)", "sync,promises,combinators,timeouts", Web},
		{"function fetch() {} function process() {} fetch(process)", "sync", Web},
		{"Promise.prototype.then = f; p.constructor = 1", "sync,promises,odd-thenables,patches", Web},
		{"window.addEventListener('message', f); port.addEventListener('error', f)", "sync,window-messages", Web},
		{"require('node:fs'); process.on('uncaughtException', f)", "sync,errors,files", Node},
		{"if (typeof process !== 'undefined') process.nextTick(f)", "sync,next-tick", Web},
		{"exports.a = 1", "sync", Node},
		{"[1].map((process) => process); process.exit()", "sync", Node},
		{"globalThis.setImmediate(f)", "sync,immediates", Node},
		{"if (globalThis.process) globalThis.process.exit()", "sync", Web},
		{"const t = setTimeout(() => t.refresh())", "sync,timeouts", Node},
		{"setInterval(f).unref()", "sync,intervals", Node},
		{"setInterval(f).unref?.()", "sync,intervals", Web},
		{"class View { refresh() {} } setTimeout(() => new View().refresh())", "sync,timeouts", Web},
	} {
		if p := mustParse(t, c.source); p.Uses().String() != c.uses || p.Host() != c.host {
			t.Errorf("%s: got %v on %v, want %v on %v", c.source, p.Uses(), p.Host(), c.uses, c.host)
		}
	}
}
