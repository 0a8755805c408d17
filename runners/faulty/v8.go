package faulty

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"os/exec"
	"runtime"
	"time"

	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/runners"
	"github.com/loopcheck/loopcheck/runners/internal/harness"
)

//go:embed host.js
var hostScript string

// OpenOnV8 starts the engine in kept processes of the given Node. That is several times
// as quick as goja, for measurements that take millions of runs.
func (e Engine) OpenOnV8(node string) (runners.Runner, error) {
	source, err := e.source()
	r := &v8Runner{engine: e, node: node, idle: make(chan *worker, runtime.GOMAXPROCS(0))}
	r.setup = setup{source, harness.Helpers(), program.MaxLines}
	for range cap(r.idle) {
		r.idle <- nil
	}
	return r, err
}

type setup struct {
	Engine   string `json:"engine"`
	Helpers  string `json:"helpers"`
	MaxLines int    `json:"maxLines"`
}

type v8Runner struct {
	engine Engine
	node   string
	setup  setup
	// idle holds nil for a worker that is not started.
	idle chan *worker
}

func (r *v8Runner) Info() runners.Info {
	return runners.Info{Name: r.engine.Name, Host: r.engine.Host, Deviations: program.UnknownEngine, BatchSize: 128, Width: cap(r.idle)}
}

func (*v8Runner) Restarts() int { return 0 }

func (r *v8Runner) Close() error {
	for range cap(r.idle) {
		if w := <-r.idle; w != nil {
			w.stop()
		}
	}
	return nil
}

func (r *v8Runner) Replay(ctx context.Context, script runners.Script) (program.Trace, error) {
	traces, err := r.Run(ctx, []runners.Script{script})
	if err != nil {
		return program.Trace{}, err
	}
	return traces[0], nil
}

func (r *v8Runner) Run(ctx context.Context, batch []runners.Script) (traces []program.Trace, err error) {
	w := <-r.idle
	defer func() { r.idle <- w }()
	for len(traces) < len(batch) && ctx.Err() == nil {
		if w == nil {
			if w, err = r.start(); err != nil {
				return nil, err
			}
		}
		traces = append(traces, w.run(batch[len(traces):])...)
		if len(traces) < len(batch) {
			w.stop()
			w, traces = nil, append(traces, program.Trace{End: program.Hung})
		}
	}
	return traces, ctx.Err()
}

// A worker is one process.
type worker struct {
	cmd *exec.Cmd
	in  *json.Encoder
	out *json.Decoder
}

func (r *v8Runner) start() (*worker, error) {
	cmd := exec.Command(r.node, "-e", hostScript)
	in, errIn := cmd.StdinPipe()
	out, errOut := cmd.StdoutPipe()
	if err := cmp.Or(errIn, errOut, cmd.Start()); err != nil {
		return nil, err
	}
	w := &worker{cmd, json.NewEncoder(in), json.NewDecoder(out)}
	return w, w.in.Encode(r.setup)
}

func (w *worker) stop() {
	_ = w.cmd.Process.Kill() // it may have ended by itself
	_ = w.cmd.Wait()
}

// patience is for a script that spins. The engine's own loop counts its turns.
const patience = 10 * time.Second

// run returns the traces of the scripts before the first that spins or floods.
func (w *worker) run(scripts []runners.Script) (traces []program.Trace) {
	go func() {
		for _, script := range scripts {
			if w.in.Encode(lower(script).Source) != nil { // the reader finds out too
				return
			}
		}
	}()
	watchdog := time.AfterFunc(patience, func() { _ = w.cmd.Process.Kill() })
	defer watchdog.Stop()
	for range scripts {
		var trace program.Trace
		if w.out.Decode(&trace) != nil {
			break
		}
		traces = append(traces, ended(trace))
		watchdog.Reset(patience)
	}
	return traces
}
