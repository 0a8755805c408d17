package main

import (
	"cmp"
	"slices"
	"strings"

	"github.com/loopcheck/loopcheck/properties"
	"github.com/loopcheck/loopcheck/reports/result"
)

// setup returns what a stored finding must have been found under, for this run to call it
// fixed. An engine's path is no part of it, since a new build is how a fix comes.
func (c checkCommand) setup(e engine) string {
	var line words
	line.add(e.flags[0] == "--exec", e.flags...)
	return cmp.Or(shellLine(append(line, c.conditions()...)), properties.DefaultSetup)
}

// withSetups gives findings of format 1 this run's setup, where the command that repeats them shows it to be theirs.
func withSetups(findings []result.Finding, setup string) []result.Finding {
	findings = slices.Clone(findings)
	for i, f := range findings {
		if f.Setup == "" && commandHasSetup(f.Command, setup) {
			findings[i].Setup = setup
		}
		findings[i].Variants = withSetups(f.Variants, setup)
	}
	return findings
}

var setupFlags = []string{"--exec ", "--prelude ", "--transform ", "--host ", "--isolate ", "--strict "}

func commandHasSetup(command, setup string) bool {
	if setup != properties.DefaultSetup {
		before, after, found := strings.Cut(command, setup+" ")
		if !found {
			return false
		}
		command = before + after
	}
	return !slices.ContainsFunc(setupFlags, func(flag string) bool { return strings.Contains(command, flag) })
}

// reviewKnown names the known findings that no longer reproduce, and updates their file if asked to.
func (c checkCommand) reviewKnown(known *properties.Known, engines []result.Engine) error {
	for _, e := range engines {
		for _, id := range known.Stale(e) {
			switch {
			case !known.HasRecord(e.Name, id):
				remark("note: the known finding %s on %s no longer reproduces; its entry does not say what setup it was found under, so if it was this one, delete it", id, e.Name)
			case !c.Update:
				remark("note: the known finding %s on %s no longer reproduces, so it is fixed; --update removes it", id, e.Name)
			}
		}
	}
	if !c.Update {
		return nil
	}
	done, err := known.Update(engines)
	if err != nil {
		return err
	}
	for _, sentence := range done {
		remark("note: %s", sentence)
	}
	return nil
}
