package process

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/loopcheck/loopcheck/internal/child"
	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/runners"
	"github.com/loopcheck/loopcheck/runners/internal/batch"
	"github.com/loopcheck/loopcheck/runners/internal/harness"
)

// A preset describes an engine that is known by name.
type preset struct {
	binaries []string
	advice   string
	// args come before the file.
	args        []string
	versionFlag string
	host        program.Host
	deviations  program.Deviations
	bareTimer   string // see harness.Shell
	apart       apart
}

// nodeLikes is for engines that imitate Node, whose first turn of the loop may differ
// from later ones. In Bun, once the loop has been idle, every uncaught error is fatal,
// and a rejection is reported later from an immediate than from a script.
var nodeLikes = apart{always: program.Errors | program.Rejections, sampled: program.Immediates}

var presets = map[string]preset{
	"deno": {
		binaries: []string{"deno"}, advice: "install Deno (conda-forge has it as deno)",
		args: []string{"run", "--quiet", "--no-config", "--no-code-cache", "--allow-read", "--allow-env"}, versionFlag: "--version",
		host: program.Node, deviations: program.V8 | program.NodeVersions,
		// Deno's faults with these are races, which a batch shows and a plain script may not.
		apart: apart{always: program.Rejections | program.Files, sampled: nodeLikes.sampled},
	},
	"bun": {
		binaries: []string{"bun"}, advice: "install Bun (conda-forge has it as bun)",
		args: []string{"run", "--no-install"}, versionFlag: "--version",
		host: program.Node, deviations: program.Lagging | program.NodeVersions, apart: nodeLikes,
	},
	"quickjs": {
		binaries: []string{"qjs"}, advice: "install QuickJS (conda-forge has it as quickjs)",
		args: []string{"--std", "--no-unhandled-rejection"}, versionFlag: "--help",
		host: program.Web, deviations: program.UnknownEngine, bareTimer: "global.os.setTimeout",
	},
	"jsc": {
		binaries: []string{"jsc"}, advice: "install the JavaScriptCore shell (on Debian: apt-get install libjavascriptcoregtk-4.0-bin)",
		host: program.Web, deviations: program.UnknownEngine, bareTimer: "global.setTimeout",
	},
}

var versionNumber = regexp.MustCompile(`\d+([.-]\d+)+`)

// Preset returns a runner for deno, bun, quickjs or jsc: the binary at options.Path, or
// else on PATH. It is closed at the latest when ctx ends.
func Preset(ctx context.Context, name string, options runners.Options) (runners.Runner, error) {
	p, ok := presets[name]
	if !ok {
		return nil, fmt.Errorf("unknown preset %q", name)
	}
	c, info, err := p.find(ctx, name, options.Path)
	if err != nil {
		return nil, err
	}
	return c.open(ctx, c, info, options)
}

func (p preset) find(ctx context.Context, name, path string) (*command, runners.Info, error) {
	path, err := child.Find(path, p.binaries, p.advice)
	if err != nil {
		return nil, runners.Info{}, err
	}
	info := runners.Info{Name: name, Version: "unknown", Host: p.host, Deviations: p.deviations}
	if p.versionFlag != "" {
		info.Version, err = askVersion(ctx, path, p.versionFlag)
		if err != nil {
			return nil, runners.Info{}, err
		}
	}
	argv := func(file string) []string { return slices.Concat([]string{path}, p.args, []string{file}) }
	return &command{argv: argv, shell: harness.Shell{BareTimer: p.bareTimer}, batches: true, apart: p.apart}, info, nil
}

// askVersion runs a binary, and returns the first version number that it prints.
func askVersion(ctx context.Context, argv ...string) (string, error) {
	patient, cancel := context.WithTimeout(ctx, batch.Stretch(batch.ReplayPatience))
	defer cancel()
	var output bytes.Buffer
	cmd := child.Command(context.Background(), argv...)
	cmd.Stdout = &output
	_ = child.Run(patient, cmd) // qjs --help ends with status 1
	switch {
	case ctx.Err() != nil:
		return "", ctx.Err()
	case patient.Err() != nil:
		return "", fmt.Errorf("%w: %s does not end", runners.ErrBroken, strings.Join(argv, " "))
	}
	return cmp.Or(string(versionNumber.Find(output.Bytes())), "unknown"), nil
}

// Exec returns a runner for a shell command line that runs the script file {} and ends
// when its event loop is empty. It is closed at the latest when ctx ends.
func Exec(ctx context.Context, line string, host program.Host, options runners.Options) (runners.Runner, error) {
	if !strings.Contains(line, "{}") {
		return nil, errors.New("the command needs {} where the script file goes, as in 'qjs {}'")
	}
	// On the web only a timer could start a script, which would count towards the clamp.
	c := &command{argv: func(file string) []string { return child.Shell(line, file) }, batches: host == program.Node, apart: nodeLikes}
	runner, err := c.open(ctx, c, runners.Info{Name: "exec", Version: line, Host: host, Deviations: program.UnknownEngine}, options)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", line, err)
	}
	return runner, nil
}
