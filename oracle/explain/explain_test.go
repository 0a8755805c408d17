package explain

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/loopcheck/loopcheck/corpus"
)

const classic = `setTimeout(() => console.log('timer'), 10);
Promise.resolve().then(() => console.log('job'));
console.log('end');
`

// chain returns a program of four steps for each await.
func chain(awaits int) string {
	return fmt.Sprintf("(async () => {\n  for (let i = 0; i < %d; i++) console.log(await i);\n})();\n", awaits)
}

func record(t testing.TB, in Input) *Run {
	t.Helper()
	run, err := Record(in)
	if err != nil {
		t.Fatal(err)
	}
	return run
}

// state puts a step on one line: the source line, each column, and the output.
func (r *Run) state(s Step) string {
	parts := []string{fmt.Sprint(s.Line)}
	for _, column := range s.Columns {
		parts = append(parts, strings.Join(terminal{Run: r}.cells(column), ", "))
	}
	return strings.Join(append(parts, strings.Join(r.Lines[:s.Printed], ", ")), "|")
}

func TestSteps(t *testing.T) {
	for _, test := range []struct{ name, source, why, state string }{
		{"a timer waits in the host", classic, "A timer starts, and",
			"1|the script (task)|||callback on line 1 (a timeout, due at 10 ms)|"},
		{"a zero timer is due", `setTimeout(function f() {})`, "A timer starts and is due",
			"1|the script (task)||f (a timeout, from line 1)||"},
		{"a microtask has left its queue", classic, "The oldest microtask runs",
			"2|a promise handler (microtask)|||callback on line 1 (a timeout, due at 10 ms)|end"},
		{"adoption is a hidden job", `new Promise(resolve => resolve(Promise.resolve()))`, "The oldest microtask runs: a hidden job",
			"1|the job that calls then() (microtask)||||"},
		{"await queues the rest", "async function f() {\n await 0;\n}\nf()", "The promise has settled already, so the rest",
			"2|f, the script (task)|f (the code after an await, from line 2)|||"},
		{"await waits", "async function f() {\n await fetch('/');\n}\nf()", "The promise is pending, so the rest",
			"2|f, the script (task)|||a response (from line 2, due at 20 ms)|"},
		{"Node has one more queue", `process.nextTick(function f() {})`, "The callback joins Node's",
			"1|the script (task)|f (a nextTick callback, from line 1)||||"},
		{"a long queue is cut", "function f() {}\nfor (let i = 0; i < 15; i++) queueMicrotask(f);\nconsole.log('x')", "A line",
			"3|the script (task)|" + strings.Repeat("f (a queueMicrotask() callback, from line 2), ", 12) + "and 3 more|||x"},
		{"a deep stack is cut", `(function f(n) { n ? f(n - 1) : console.log('x') })(30)`, "A line",
			"1|" + strings.Repeat("f, ", 12) + "more calls, the script (task)||||x"},
		{"a click has no line", "// loopcheck: click body\ndocument.body.onclick = () => {}", "A user's click",
			"0|a real click (task)||||"},
	} {
		t.Run(test.name, func(t *testing.T) {
			run := record(t, Input{Source: test.source})
			i := slices.IndexFunc(run.Steps, func(s Step) bool { return strings.HasPrefix(s.Why, test.why) })
			if i < 0 {
				t.Fatalf("no step says %q", test.why)
			}
			if got := run.state(run.Steps[i]); got != test.state {
				t.Errorf("got  %s\nwant %s", got, test.state)
			}
		})
	}
}

func chooses(s Step) bool { return s.Choice != "" }

func TestChoices(t *testing.T) {
	for source, want := range map[string]bool{
		classic: false,
		`setTimeout(() => {}, 1); setTimeout(() => {}, 1)`: false,
		`setTimeout(() => {}, 2); setTimeout(() => {}, 1)`: true,
		// The abort may come before or after the body's last chunk.
		`const c = new AbortController();
		fetch('/', { signal: c.signal }).then(r => { r.text().catch(() => {}); c.abort() })`: true,
	} {
		if got := slices.ContainsFunc(record(t, Input{Source: source}).Steps, chooses); got != want {
			t.Errorf("a choice is shown: %v, want %v, in\n%s", got, want, source)
		}
	}
}

// The puzzles reach nearly every kind of step, and come with a wrong answer each.
func TestEveryPuzzleIsExplained(t *testing.T) {
	puzzles, err := corpus.All()
	if err != nil {
		t.Fatal(err)
	}
	for _, p := range puzzles {
		in := Input{Title: p.Name, Source: p.Source, Host: p.Hosts[0]}
		if run := record(t, in); len(p.Legal) > 1 && !slices.ContainsFunc(run.Steps, chooses) {
			t.Errorf("%s has %d legal outputs, but no step shows a choice", p.Name, len(p.Legal))
		}
		for _, in.Observed = range p.Legal {
			if run := record(t, in); run.Parting != nil || !slices.Equal(run.Lines, in.Observed) {
				t.Errorf("%s: following %q gave %q and %+v", p.Name, in.Observed, run.Lines, run.Parting)
			}
		}
		if in.Observed = p.Tempting; record(t, in).Parting == nil {
			t.Errorf("%s: the tempting answer has no mark", p.Name)
		}
	}
}

func TestParting(t *testing.T) {
	for _, test := range []struct {
		observed []string
		legal    int
		state    string
	}{
		{[]string{"end", "timer", "job"}, 1, "2|end, job"},
		{[]string{}, 0, "3|end"},
		{[]string{"end", "job", "timer", "timer"}, 3, "0|end, job, timer"},
	} {
		run := record(t, Input{Source: classic, Observed: test.observed})
		s := run.Steps[run.Parting.Step]
		s.Columns = nil
		if got := run.state(s); got != test.state || run.Parting.Legal != test.legal {
			t.Errorf("%q parts after %d lines at %s, want %d at %s", test.observed, run.Parting.Legal, got, test.legal, test.state)
		}
	}
}

func TestLongRunKeepsAllItsOutput(t *testing.T) {
	run := record(t, Input{Source: chain(maxSteps)})
	last := run.Steps[len(run.Steps)-1]
	if len(run.Steps) != maxSteps+1 || last.Printed != maxSteps || !strings.HasPrefix(last.Why, "Only the first") {
		t.Errorf("got %d steps, ending in %+v", len(run.Steps), last)
	}
}

func TestEndlessRunShowsItsStart(t *testing.T) {
	run := record(t, Input{Source: `setInterval(() => console.log('beat'), 5)`})
	if run.Endless == nil || len(run.Steps) != endlessSteps+1 {
		t.Fatalf("got %d steps and %v", len(run.Steps), run.Endless)
	}
	if diff := cmp.Diff(slices.Repeat([]string{"beat"}, run.Steps[endlessSteps].Printed), run.Lines); diff != "" || len(run.Lines) == 0 {
		t.Errorf("the lines are not those up to the last step:\n%s", diff)
	}
}

// Both programs take 10,000 steps. The one with timers has thousands of them waiting at each.
func BenchmarkTenThousandSteps(b *testing.B) {
	for _, program := range []struct{ name, source string }{
		{"awaits", chain(2500)},
		{"timers", `for (let i = 0; i < 3334; i++) setTimeout(() => console.log(i), i % 50)`},
	} {
		for _, format := range []struct {
			name  string
			write func(*Run, io.Writer) error
		}{{"text", (*Run).WriteText}, {"page", (*Run).WritePage}} {
			b.Run(program.name+"/"+format.name, func(b *testing.B) {
				var run *Run
				for b.Loop() {
					run = record(b, Input{Source: program.source})
					if err := format.write(run, io.Discard); err != nil {
						b.Fatal(err)
					}
				}
				b.ReportMetric(float64(len(run.Steps)), "steps")
			})
		}
	}
}
