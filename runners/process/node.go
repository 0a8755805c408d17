package process

import (
	"context"
	"fmt"
	"os"

	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/runners"
	"github.com/loopcheck/loopcheck/runners/internal/batch"
	"github.com/loopcheck/loopcheck/runners/internal/harness"
)

var nodePreset = preset{
	binaries: []string{"node", "nodejs"}, advice: "install Node.js (on Debian: apt-get install nodejs)",
	versionFlag: "--version", host: program.Node, deviations: program.V8,
}

// smallHeap saves a quarter of a kept process's memory, and costs no time.
const smallHeap = "--max-semi-space-size=2"

// Node returns a runner for the Node.js at options.Path, or else on PATH. It is closed
// at the latest when ctx ends.
func Node(ctx context.Context, options runners.Options) (runners.Runner, error) {
	c, info, err := nodePreset.find(ctx, "node", options.Path)
	if err != nil {
		return nil, err
	}
	binary := c.argv("")[0]
	libuv, err := askVersion(ctx, binary, "-p", "process.versions.uv")
	if err != nil {
		return nil, err
	}
	info.Deviations |= nodeDeviations(info.Version) | libuvDeviations(libuv)
	n := &node{command: c, server: harness.Server(options.Prelude)}
	n.pool = harness.NewPool(n.openRealm)
	return c.open(ctx, n, info, options)
}

// A node is a command whose processes are kept, and fed one chunk after another.
type node struct {
	*command
	server string
	pool   *harness.Pool
}

func (n *node) Run(ctx context.Context, chunk batch.Chunk) ([]program.Trace, error) {
	return n.pool.Run(ctx, chunk)
}

func (n *node) Close() error {
	n.pool.Close()
	return n.command.Close()
}

func (n *node) openRealm(context.Context, batch.Lane) (*harness.Realm, error) {
	theirs, ours, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer func() { _ = theirs.Close() }()
	stream, stop, err := n.start(n.server, n.extension(), theirs, smallHeap)
	if err != nil {
		_ = ours.Close()
		return nil, err
	}
	return &harness.Realm{
		Stream: stream,
		// A process that cannot be written to has died, which ends its stream.
		Send:  func(command string) { go func() { _, _ = fmt.Fprintf(ours, "%010d%s", len(command), command) }() },
		Close: func() { stop(); _ = ours.Close() },
	}, nil
}
