package main

import (
	"errors"
	"os"
	"strings"

	"github.com/loopcheck/loopcheck/reports"
	"github.com/loopcheck/loopcheck/reports/history"
	"github.com/loopcheck/loopcheck/reports/shards"
)

type reportCommand struct {
	Dirs    []string `arg:"" name:"dir" help:"A folder that check --out wrote to, or one file of results."`
	Out     string   `placeholder:"DIR" help:"Write summary.md, junit.xml and the dashboard, index.html, to this folder."`
	History string   `placeholder:"DIR" help:"Compare with the nights in this folder, and add this one."`
	JSON    bool     `help:"Print the merged results as one JSON object."`
}

func (reportCommand) Help() string {
	return `The exit status is 1 for a finding that is not known: with --history, only for one
that is new or back again. Otherwise it is 2 if a shard is missing, damaged or
cut short. The reports are written either way.

Examples:

	loopcheck report results
	loopcheck report results --history history --out site`
}

func (c reportCommand) Run() error {
	files, unread := shards.Read(c.Dirs)
	if len(files) == 0 {
		return errors.New(strings.Join(append(unread, "there is nothing to report: check --out DIR writes results"), "\n"))
	}
	var report reports.Report
	var unwritten error
	if c.History == "" {
		report.Merged = shards.Merge(files)
	} else {
		past, err := history.Read(c.History)
		if err != nil {
			return err
		}
		report.History = &history.Comparison{}
		report.Merged, *report.History, unwritten = past.Add(files)
	}
	report.Gaps = append(unread, report.Gaps...)
	report.Partial = len(report.Gaps) > 0
	if c.Out != "" {
		unwritten = errors.Join(unwritten, report.Write(c.Out))
	}
	switch err := errors.Join(unwritten, c.print(report)); {
	case err != nil:
		return err
	case report.Failed():
		return errViolation
	case report.Partial:
		return errors.New("the results are incomplete")
	}
	return nil
}

func (c reportCommand) print(report reports.Report) error {
	if !c.JSON {
		return report.Terminal(os.Stdout)
	}
	for _, gap := range report.Gaps {
		remark("incomplete: %s", gap)
	}
	return jsonLines(os.Stdout).Encode(report)
}
