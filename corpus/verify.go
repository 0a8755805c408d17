package corpus

import (
	"errors"
	"fmt"
	"slices"

	"github.com/loopcheck/loopcheck/oracle"
	"github.com/loopcheck/loopcheck/program"
)

// The most lines that a puzzle's program has, and the most legal outputs.
const maxLines, maxOutputs = 15, 12

// Solved returns the puzzle with the legal outputs that the oracle finds on its first
// host, and without any other host on which they differ.
func (p Puzzle) Solved() (Puzzle, error) {
	legal, err := p.outputs(p.Hosts[0])
	if err != nil {
		return p, err
	}
	p.Legal, p.Hosts = legal, slices.DeleteFunc(slices.Clone(p.Hosts), func(host program.Host) bool {
		there, err := p.outputs(host)
		return err != nil || !sameOutputs(legal, there)
	})
	return p, nil
}

func (p Puzzle) outputs(host program.Host) ([][]string, error) {
	if foreign := p.Program.Uses() &^ host.Features(); foreign != 0 {
		return nil, fmt.Errorf("the program uses %v, which the %s host does not have", foreign, host)
	}
	outputs, complete, err := oracle.Enumerate(p.Program, host, maxOutputs)
	if err == nil && !complete {
		err = fmt.Errorf("the program has too many legal orders to list: a puzzle has at most %d", maxOutputs)
	}
	return outputs, err
}

func sameOutputs(a, b [][]string) bool {
	sorted := func(outputs [][]string) [][]string { return slices.SortedFunc(slices.Values(outputs), slices.Compare) }
	return slices.EqualFunc(sorted(a), sorted(b), slices.Equal)
}

// Features returns what an engine must have to run the puzzle: what its text shows,
// and what its steps need.
func (p Puzzle) Features() program.Features {
	features := p.Program.Uses()
	predicted, _ := oracle.Predict(p.Program, p.Hosts[0]) // Verify reports any error
	for op := range predicted.Ops.Each() {
		features |= op.Needs()
	}
	return features
}

// Verify checks a puzzle against the oracle, and that it is none of the others under new names.
func (p Puzzle) Verify(others []Puzzle) error {
	solved, err := p.Solved()
	switch lines := len(Lines(p.Source)); {
	case err != nil:
		return err
	case lines > maxLines:
		return fmt.Errorf("the program has %d lines, and a puzzle has at most %d", lines, maxLines)
	case !oracle.Portable(p.Program, p.Hosts[0]):
		return errors.New("what the program prints depends on the clock, or on the id of a timer")
	case !sameOutputs(p.Legal, solved.Legal):
		return fmt.Errorf("the legal outputs are %q, not %q", solved.Legal, p.Legal)
	case len(solved.Hosts) < len(p.Hosts):
		return fmt.Errorf("the legal outputs hold only on %s", List(solved.Hosts))
	case p.Accepts(p.Tempting):
		return errors.New("the tempting answer is legal")
	}
	return p.Distinct(others)
}

// Distinct returns an error if one of the others has the same program, but for its names and labels.
func (p Puzzle) Distinct(others []Puzzle) error {
	for _, other := range others {
		if other.shape() == p.shape() {
			return fmt.Errorf("the program is a duplicate of %s", other.Name)
		}
	}
	return nil
}
