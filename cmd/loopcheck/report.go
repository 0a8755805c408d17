package main

import (
	"context"
	"errors"
	"os"
	"strings"

	"github.com/loopcheck/loopcheck/internal/output"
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
that is new or back again, or for a feature that an engine has lost. Otherwise it is
2 if a shard is missing, damaged, cut short or tested too little. The reports are written either way.

Examples:

	loopcheck report results
	loopcheck report results --history history --out site`
}

func (c reportCommand) Run() error {
	if err := c.checkFolders(); err != nil {
		return err
	}
	return untilSignal(0, func(context.Context) error { return c.report() })
}

// checkFolders fails before a night is added whose report could not be written.
func (c reportCommand) checkFolders() error {
	if c.Out != "" {
		if err := reports.CheckFolder(c.Out); err != nil {
			return err
		}
	}
	if c.History != "" {
		return output.CheckFolder(c.History)
	}
	return nil
}

func (c reportCommand) report() error {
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
	if report.History != nil && report.History.Repeated {
		remark("warning: found no new run, so these are the results of night %d again", report.History.Night)
	}
	if !c.JSON {
		return report.Terminal(os.Stdout)
	}
	for _, gap := range report.Gaps {
		remark("incomplete: %s", gap)
	}
	return jsonLines(os.Stdout).Encode(report)
}
