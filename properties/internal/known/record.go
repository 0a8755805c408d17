package known

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/properties/internal/cause"
	"github.com/loopcheck/loopcheck/reports/result"
)

// A Record is what was measured of an accepted fault.
type Record struct {
	// Setup names the conditions under which it was found.
	Setup    string
	Triggers []cause.Trigger
	// Race says that the witness failed only in some runs, and OnlyBatched that it did not as a plain script.
	Race, OnlyBatched bool
	Pins              result.Pins
	comments          []string
}

// The lengths of the digests of a pin's program and of its output.
const programDigits, outputDigits = 6, 3

// Pin returns the digests of a program and of a run of it.
func Pin(p *program.Program, trace program.Trace) (programDigest, outputDigest string) {
	printed := strings.Join(trace.Lines, "\n")
	if trace.End != program.Idle { // how much it had printed by then is a matter of time
		printed = "\x00broke"
	}
	return digest(p.String(), programDigits), digest(printed, outputDigits)
}

func digest(text string, digits int) string {
	sum := sha256.Sum256([]byte(text))
	return base64.RawURLEncoding.EncodeToString(sum[:])[:digits]
}

// String writes a field to a line.
func (r *Record) String() string {
	const pinsPerLine = 11
	lines := append(slices.Clone(r.comments), "setup: "+r.Setup)
	for _, trigger := range r.Triggers {
		lines = append(lines, "trigger: "+trigger.String())
	}
	if r.Race {
		lines = append(lines, "race: yes")
	}
	if r.OnlyBatched {
		lines = append(lines, "standalone: no")
	}
	var pins []string
	for _, program := range slices.Sorted(maps.Keys(r.Pins)) {
		pins = append(pins, program+r.Pins[program])
	}
	for chunk := range slices.Chunk(pins, pinsPerLine) {
		lines = append(lines, "pins: "+strings.Join(chunk, " "))
	}
	return strings.Join(lines, "\n") + "\n\n"
}

// parseRecord fails with a *program.Error.
func parseRecord(text string) (*Record, error) {
	r := &Record{Pins: result.Pins{}}
	for i, line := range strings.Split(text, "\n") {
		if err := r.parseLine(strings.TrimSpace(line)); err != nil {
			return nil, &program.Error{Pos: program.Pos{Line: int32(i + 1), Column: 1}, Message: err.Error()}
		}
	}
	return r, nil
}

func (r *Record) parseLine(line string) error {
	field, value, _ := strings.Cut(line, ":")
	value = strings.TrimSpace(value)
	switch {
	case line == "":
	case strings.HasPrefix(line, "//"), strings.HasPrefix(line, "#"):
		r.comments = append(r.comments, line)
	case field == "setup":
		r.Setup = value
	case field == "race":
		r.Race = value == "yes"
	case field == "standalone":
		r.OnlyBatched = value == "no"
	case field == "trigger":
		trigger, err := cause.ParseTrigger(value)
		r.Triggers = append(r.Triggers, trigger)
		return err
	case field == "pins":
		return r.parsePins(value)
	default:
		return fmt.Errorf("%q is no field of a record: use setup, trigger, race, standalone or pins, or begin a comment with //", field)
	}
	return nil
}

func (r *Record) parsePins(list string) error {
	for pin := range strings.FieldsSeq(list) {
		if len(pin) != programDigits+outputDigits {
			return fmt.Errorf("the pin %q is damaged: delete it", pin)
		}
		r.Pins[pin[:programDigits]] = pin[programDigits:]
	}
	return nil
}
