package batch

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/loopcheck/loopcheck/runners"
	"github.com/loopcheck/loopcheck/runners/internal/child"
)

// Define names the function that a bundle hands its scripts to.
const Define = "loopcheckDefine"

// bundles reports whether the script may be run as the body of a function.
func bundles(script runners.Script) bool { return !script.Setup.Module && !script.Alone }

// bundle writes the chosen scripts as one, which is parsed and transformed much
// faster than they would be apart.
func bundle(scripts []runners.Script, ids []int) string {
	var text strings.Builder
	for _, id := range ids {
		// The parentheses have V8 compile a function at once, and so parse it once.
		fmt.Fprintf(&text, "%s(%d, (function (console, alert) { return (function () {\n%s\n}); }));\n",
			Define, id, withoutHashbang(scripts[id].Source))
	}
	return text.String()
}

// extract returns a plain script that runs one script of a bundle.
func extract(bundle string, id int) string {
	return fmt.Sprintf(`var loopcheckMain;
(function (%s) {
%s
})(function (id, enclose) { if (id === %d) loopcheckMain = enclose; });
loopcheckMain(console, console.log).call(this);
`, Define, bundle, id)
}

func withoutHashbang(source string) string {
	if strings.HasPrefix(source, "#!") {
		return "//" + source
	}
	return source
}

// transform passes source through a command line, if there is one.
func transform(ctx context.Context, line, source string) (string, error) {
	if line == "" {
		return source, nil
	}
	var said child.Quote
	cmd := child.Command(ctx, child.Shell(line, "")...)
	cmd.Stdin, cmd.Stderr = strings.NewReader(source), &said
	output, err := cmd.Output()
	if err == nil && len(output) == 0 && strings.HasPrefix(source, Define) {
		err = errors.New("no output")
	}
	if ctx.Err() != nil {
		return "", ctx.Err()
	}
	if err != nil {
		return "", fmt.Errorf("transform %q: %s", line, said.Explain(err))
	}
	return string(output), nil
}
