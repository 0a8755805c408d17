package history

import (
	"context"
	"slices"
	"strings"

	"github.com/loopcheck/loopcheck/oracle"
	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/reports/result"
)

// explains reports whether the program of an earlier finding took a trigger of f before it
// went wrong. So a finding that is stored under another name, as all of format 1 are, is no news.
func explains(f, earlier result.Finding, host program.Host) bool {
	if len(f.Triggers) == 0 { // a deviation, or what did not repeat
		return f.Operation == earlier.Operation && (f.Operation != "unrepeated" || f.Rule == earlier.Rule)
	}
	p, err := program.Parse(earlier.ID(), earlier.Source)
	if err != nil || host != program.Web && host != program.Node {
		return false
	}
	facts := oracle.FactsBefore(context.Background(), p, host, 0, earlier.Expected, earlier.Observed)
	lacks := func(name string) bool {
		var fact oracle.Fact
		return fact.UnmarshalText([]byte(name)) != nil || !facts.Has(fact)
	}
	return slices.ContainsFunc(f.Triggers, func(trigger string) bool { return !slices.ContainsFunc(strings.Fields(trigger), lacks) })
}
