package batch

import (
	"fmt"
	"strings"

	"github.com/loopcheck/loopcheck/runners"
)

// Drain names the global function with which a prelude runs its fake clock.
const Drain = "loopcheckDrain"

// Define names the function that a bundle hands its scripts to.
const Define = "loopcheckDefine"

// bundles reports whether the script may be run as the body of a function.
func bundles(script runners.Script) bool {
	return !script.Setup.Module && !script.Setup.BeforeLoad && !script.Alone
}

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
