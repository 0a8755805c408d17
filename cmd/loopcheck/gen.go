package main

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"os"

	"github.com/loopcheck/loopcheck/gen"
	"github.com/loopcheck/loopcheck/program"
)

type featureFlags struct {
	hostFlag
	Features program.Features `placeholder:"LIST" help:"Features, or the groups core, language, web, node and all, with commas. May be repeated. The default is all."`
}

type genCommand struct {
	Seed  uint64 `default:"1" placeholder:"N" help:"With the host and the features, it decides every program, as in check. The default is ${default}."`
	Count uint   `default:"1" placeholder:"N" help:"How many programs to print. The default is ${default}."`
	Start uint   `placeholder:"N" help:"The number of the first program, counting from 0."`
	featureFlags
	JSON bool `help:"Print one JSON object a line."`
}

func (genCommand) Help() string {
	return `Examples:

	loopcheck gen --seed 7 --features core
	loopcheck gen --count 1000 --host node --json`
}

func (c genCommand) Run() error {
	if c.Count == 0 {
		return errors.New("--count must be at least 1")
	}
	host := cmp.Or(c.Host, hostWith(c.Features))
	features := cmp.Or(c.Features, host.Features())
	if !features.Has(host.Features()) {
		return fmt.Errorf("the %s host has none of these features: %v", host, features)
	}
	foreign := features &^ host.Features()
	if foreign != 0 && host.Features()&^features != 0 { // all of them means all of the host's
		return fmt.Errorf("the %s host does not have %v", host, foreign)
	}
	out := bufio.NewWriter(os.Stdout)
	lines := jsonLines(out)
	for i := int(c.Start); i < int(c.Start+c.Count); i++ {
		p := gen.Nth(c.Seed, i, host, features)
		var err error
		switch {
		case c.JSON:
			err = lines.Encode(struct {
				Index    int              `json:"index"`
				Host     program.Host     `json:"host"`
				Features program.Features `json:"features"`
				Source   string           `json:"source"`
			}{i, host, p.Uses(), p.String()})
		case c.Count > 1:
			_, err = fmt.Fprintf(out, "// program %d\n%v\n", i, p)
		default:
			_, err = out.WriteString(p.String())
		}
		if err != nil {
			return err
		}
	}
	return out.Flush()
}

// hostWith returns the web, unless only Node has all of the features.
func hostWith(features program.Features) program.Host {
	if features&^program.Web.Features() != 0 && features&^program.Node.Features() == 0 {
		return program.Node
	}
	return program.Web
}
