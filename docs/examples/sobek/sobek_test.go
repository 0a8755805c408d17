// Package sobek_test shows loopcheck on an engine that has promises and no timers.
package sobek_test

import (
	"strings"
	"testing"

	"github.com/grafana/sobek"

	"github.com/loopcheck/loopcheck/properties"
)

// known.txt holds the faults that sobek has today. LOOPCHECK_UPDATE=1 go test writes it.
var engine = properties.Engine{Name: "sobek", Known: "known.txt", Programs: 500, Run: func(script string) (string, error) {
	var output strings.Builder
	vm := sobek.New()
	console := map[string]func(string){"log": func(line string) { output.WriteString(line + "\n") }}
	if err := vm.Set("console", console); err != nil {
		return "", err
	}
	_, err := vm.RunString(script)
	return output.String(), err
}}

func TestEventLoop(t *testing.T) { properties.Test(t, engine) }

func FuzzEventLoop(f *testing.F) { properties.Fuzz(f, engine) }
