// Package mine drafts puzzles: from what a campaign finds in an engine, or from a
// program and a wrong answer. A draft's facts come from the oracle, and its words
// are there to be improved.
package mine

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/loopcheck/loopcheck/corpus"
	"github.com/loopcheck/loopcheck/oracle"
	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/reports/result"
)

// FromFinding drafts a puzzle whose tempting answer is what an engine printed. A
// campaign has shrunk the program already.
func FromFinding(f result.Finding, host program.Host) (corpus.Puzzle, error) {
	p, err := program.Parse(f.ID(), f.Source)
	if err != nil {
		return corpus.Puzzle{}, err
	}
	return draft(p, f.Source, host, f.Observed)
}

// FromProgram drafts a puzzle from the smallest part of p that shows the first mistake
// in the tempting lines. If those are nil, they are the lines in the order of the text.
func FromProgram(ctx context.Context, p *program.Program, host program.Host, tempting []string) (puzzle corpus.Puzzle, err error) {
	if tempting == nil {
		if tempting, err = inTextOrder(p, host); err != nil {
			return puzzle, err
		}
	}
	m, err := newMistake(p, host, tempting)
	if err != nil {
		return puzzle, err
	}
	small := m.shrink(ctx, p)
	tempting, _ = m.in(small)
	source := small.String()
	if small, err = program.Parse(p.Name, source); err != nil {
		return puzzle, err
	}
	return draft(small, source, host, tempting)
}

// ErrLegal says that the order offered as a wrong answer is a right one.
var ErrLegal = errors.New("the tempting answer is legal")

func violation(p *program.Program, host program.Host, lines []string) (*oracle.Violation, error) {
	switch j, err := oracle.Judge(p, host, program.Trace{Lines: lines}, program.NodeVersions); {
	case err != nil:
		return nil, err
	case j.Verdict == oracle.Undecided:
		return nil, errors.New(j.Doubt)
	case j.Verdict != oracle.Violates:
		return nil, ErrLegal
	default:
		return j.Violation, nil
	}
}

func draft(p *program.Program, source string, host program.Host, tempting []string) (corpus.Puzzle, error) {
	v, err := violation(p, host, tempting)
	if err != nil {
		return corpus.Puzzle{}, err
	}
	predicted, err := oracle.Predict(p, host)
	if err != nil {
		return corpus.Puzzle{}, err
	}
	ops := slices.Collect(predicted.Ops.Each())
	point := ops[len(ops)-1]
	return corpus.Puzzle{
		Name: fmt.Sprintf("%s-%s", v.Rule, point), Title: "When things run around " + point.Subject(),
		Topics: []corpus.Topic{topicOf(point.Needs())}, Difficulty: "medium",
		Hosts: slices.Compact([]program.Host{host, program.Node}), Rule: v.Rule, Link: v.Rule.Link(),
		Program: p, Source: source, Tempting: tempting,
		Explanation: fmt.Sprintf("%s %s In the tempting answer, %s.", point.Why(), v.Rule.Statement(), v.Summary),
	}.Solved()
}

var topicFeatures = map[corpus.Topic]program.Features{
	"promises": program.Promises | program.PromiseTry | program.WithResolvers, "await": program.Async,
	"timers": program.Timeouts | program.Intervals | program.LongTasks, "errors": program.Errors | program.Rejections,
	"combinators": program.Combinators, "thenables": program.Thenables | program.OddThenables,
	"generators": program.Generators, "async-generators": program.AsyncGenerators,
	"for-await": program.ForAwait | program.FromAsync, "patches": program.Patches | program.Subclasses,
	"events": program.Events | program.Clicks, "observers": program.Mutations, "aborts": program.Aborts,
	"messages": program.Channels | program.WindowMessages, "frames": program.Frames,
	"requests": program.Fetch | program.Geolocation, "node": program.Node.Features() &^ program.Web.Features(),
}

// topicOf returns the most advanced topic that has one of the features.
func topicOf(features program.Features) corpus.Topic {
	for _, topic := range slices.Backward(corpus.Topics) {
		if features.Has(topicFeatures[topic]) {
			return topic
		}
	}
	return corpus.Topics[0]
}
