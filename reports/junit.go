package reports

import (
	"encoding/xml"
	"fmt"
	"io"
	"strings"

	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/reports/result"
	"github.com/loopcheck/loopcheck/reports/text"
)

type junitCounts struct {
	Tests    int `xml:"tests,attr"`
	Failures int `xml:"failures,attr"`
	Errors   int `xml:"errors,attr"`
	Skipped  int `xml:"skipped,attr"`
}

type junitSuites struct {
	XMLName xml.Name `xml:"testsuites"`
	Name    string   `xml:"name,attr"`
	junitCounts
	Suites []junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	Name string `xml:"name,attr"`
	junitCounts
	Time   string      `xml:"time,attr,omitempty"`
	Cases  []junitCase `xml:"testcase"`
	Output string      `xml:"system-out,omitempty"`
}

type junitCase struct {
	Class   string        `xml:"classname,attr"`
	Name    string        `xml:"name,attr"`
	Failure *junitMessage `xml:"failure"`
	Error   *junitMessage `xml:"error"`
	Skipped *junitMessage `xml:"skipped"`
	Output  string        `xml:"system-out,omitempty"`
}

type junitMessage struct {
	Message string `xml:"message,attr"`
	Body    string `xml:",chardata"`
}

// junit writes a suite for each engine with a case for each feature, and an error for each gap.
func (r Report) junit(w io.Writer) error {
	all := junitSuites{Name: "loopcheck"}
	for _, e := range r.Engines {
		suite := junitSuite{Name: text.Plain(e.Name), Time: fmt.Sprintf("%.3f", e.Seconds)}
		for feature := range features(e).Each() {
			suite.Cases = append(suite.Cases, featureCase(e, feature))
		}
		for _, caveat := range caveats(e) {
			suite.Output += text.Plain(caveat) + "\n"
		}
		all.add(suite)
	}
	if r.History != nil && len(r.History.Losses) > 0 {
		suite := junitSuite{Name: "lost features"}
		for _, loss := range r.History.Losses {
			failure := &junitMessage{Message: "the engine had it on an earlier night"}
			suite.Cases = append(suite.Cases, junitCase{Class: text.Plain(loss.Engine), Name: text.Plain(loss.Name), Failure: failure})
		}
		all.add(suite)
	}
	if len(r.Gaps) > 0 {
		suite := junitSuite{Name: "results"}
		for _, gap := range r.Gaps {
			gap = text.Plain(gap)
			suite.Cases = append(suite.Cases, junitCase{Class: suite.Name, Name: gap, Error: &junitMessage{Message: gap}})
		}
		all.add(suite)
	}
	data, err := xml.MarshalIndent(all, "", "  ")
	if err == nil {
		_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, data)
	}
	return err
}

func featureCase(e result.Engine, feature program.Features) junitCase {
	c, s := junitCase{Class: text.Plain(e.Name), Name: feature.String()}, standingOf(e, feature)
	var ids, reports []string
	for _, f := range s.Findings {
		ids, reports = append(ids, text.Plain(f.ID())), append(reports, text.Finding(e, f))
	}
	switch s.Grade {
	case failing:
		c.Failure = &junitMessage{strings.Join(ids, ", "), strings.Join(reports, "\n")}
	case accepted:
		c.Skipped, c.Output = &junitMessage{Message: "known: " + strings.Join(ids, ", ")}, strings.Join(reports, "\n")
	case unsupported, supplied, partly, untested, unjudged:
		c.Skipped = &junitMessage{Message: s.String()}
	case passing:
		c.Output = plural(e.ByFeature[feature].Programs, "program")
	}
	return c
}

func (all *junitSuites) add(suite junitSuite) {
	for _, c := range suite.Cases {
		suite.count(c)
		all.count(c)
	}
	all.Suites = append(all.Suites, suite)
}

func (n *junitCounts) count(c junitCase) {
	switch n.Tests++; {
	case c.Failure != nil:
		n.Failures++
	case c.Error != nil:
		n.Errors++
	case c.Skipped != nil:
		n.Skipped++
	}
}
