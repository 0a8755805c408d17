package small

import (
	"slices"

	p "github.com/loopcheck/loopcheck/program"
)

// spin makes the short timers before it overdue.
var spin = piece(p.LongTasks, "{ const end = Date.now() + 6; while (Date.now() < end); }")

// timers sets delays against each other, and cancels each thing from each place.
func timers() []part {
	const timeout = "setTimeout(() => console.log(#)$1);"
	delays := parts(0, "", ", 0", ", 1", ", 2", ", 5")
	oddDelays := parts(0, ", -1", ", 0.9", ", '5'", ", NaN", ", null", ", 4294967296")
	timeouts := cross(parts(p.Timeouts, timeout), delays)
	odd := cross(parts(p.Timeouts, timeout), oddDelays)
	interval := parts(p.Intervals, "let runs = 0;\nconst id = setInterval(v => { console.log(#, v); if (++runs === 2) clearInterval(id); else { $1 } }, $2, 1);")
	return slices.Concat(
		cross(parts(0, "$1\n$2"), timeouts, timeouts),
		cross(parts(0, "$1\n$2", "$2\n$1"), odd, timeouts[1:3]),
		cross(parts(p.Timeouts, timeout), parts(0, ", 20", ", 80")),
		cross(interval, slices.Concat(parts(0, ""), cross(basicSchedulers, prints), timeouts[3:4], cross(basicSchedulers[:1], timeouts[3:4])), parts(0, "0", "2")),
		cross(parts(0, "$1\n$2", "$2\n$1"), cross(interval, parts(0, ""), parts(0, "2")), timeouts[3:4]),
		cross(parts(0, "$1\n$2\n$3", "$1\n$3\n$2"), timeouts[4:], []part{spin}, slices.Concat(timeouts[2:3], cross(basicSchedulers[4:], prints))),
		cross(parts(p.Timeouts, "const nest = n => { if (n > 0) setTimeout(nest, 0, n - 1); else { $2 $3 } };\nnest($1);"), parts(0, "2", "4", "8"), timeouts[3:4], timeouts[1:2]),
		cancellations(),
	)
}

func cancellations() (list []part) {
	kinds := []struct{ start, cancel part }{
		{piece(p.Timeouts, "setTimeout(() => { $1 })"), text("clearTimeout")},
		{piece(p.Timeouts|p.Intervals, "setTimeout(() => { $1 })"), text("clearInterval")},
		{piece(p.Intervals, "setInterval(() => { $1 })"), text("clearInterval")},
		{piece(p.Timeouts|p.Intervals, "setInterval(() => { $1 })"), text("clearTimeout")},
		{piece(p.Immediates, "setImmediate(() => { $1 })"), text("clearImmediate")},
		{piece(p.Frames, "requestAnimationFrame(() => { $1 })"), text("cancelAnimationFrame")},
	}
	now := parts(0, "$1")
	list = cross(parts(p.Timeouts, "$1\nconst id = setTimeout(() => console.log(#), 5);"), cross(basicSchedulers, parts(0, log+" clearTimeout(id);")))
	for _, kind := range kinds {
		cancel := []part{text("$1(id);").fill(kind.cancel)}
		// An interval stops by itself at its second run, so that a failure to cancel it does not hang.
		body := piece(0, log+" $1")
		if kind.start.needs.Has(p.Intervals) && kind.start.text[3] == 'I' {
			body = piece(0, log+" if (++runs === 2) clearInterval(id); $1", "let runs = 0;")
		}
		started := func(inside ...part) []part { return cross([]part{kind.start}, cross([]part{body}, inside)) }
		neighbour := cross(basicSchedulers[2:3], prints)
		places := slices.Concat(now, basicSchedulers, slowSchedulers[:1])
		list = slices.Concat(list,
			cross(parts(0, "const id = $1;\n$2"), started(text("")), cancel),
			cross(parts(0, "$2\nconst id = $1;"), started(text("")), cross(places[1:], cross(parts(0, log+" $1"), cancel))),
			cross(parts(0, "const id = $1;"), started(cross(places[:2], cancel)...)),
			cross(parts(0, "const id = $1;\n$2\n$2\n$2\n$3"), started(text("")), neighbour, cancel),
			cross(parts(p.Timeouts, "const id = $1;\nsetTimeout(() => { $2 $3 }, 2);"), started(text("")), neighbour, cancel),
			cross(parts(0, "$1\n$2($3);\n"+log), neighbour, []part{kind.cancel}, parts(kind.start.needs, "undefined", "0")),
		)
	}
	return list
}
