package render

import (
	"encoding/xml"
	"fmt"
	"strings"

	"github.com/steelyard/steelyard/internal/app"
	"github.com/steelyard/steelyard/internal/formula"
)

type junitSuites struct {
	XMLName  xml.Name   `xml:"testsuites"`
	Tests    int        `xml:"tests,attr"`
	Failures int        `xml:"failures,attr"`
	Suite    junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Errors   int         `xml:"errors,attr"`
	Skipped  int         `xml:"skipped,attr"`
	Cases    []junitCase `xml:"testcase"`
	Warnings string      `xml:"system-err,omitempty"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	File    string        `xml:"file,attr,omitempty"`
	Line    int           `xml:"line,attr,omitempty"`
	Failure *junitMessage `xml:"failure"`
	Skipped *junitMessage `xml:"skipped"`
}

type junitMessage struct {
	Message string `xml:"message,attr"`
	Detail  string `xml:",chardata"`
}

// JUnit returns a check as the XML that CI servers read: a test for each goal, skipped if it is too
// close to call. If the check was strict, each warning is a failed test too.
func JUnit(r *app.CheckResult, strict bool) ([]byte, error) {
	suite := junitSuite{Name: r.Ruleset}
	for _, g := range r.Goals {
		c := junitCase{Name: g.Name, Class: r.Ruleset + ".goals", File: g.File, Line: g.Line}
		if !g.OK {
			c.Failure, suite.Failures = junitMisses(g), suite.Failures+1
		} else if g.Verdict != verdictMet {
			c.Skipped, suite.Skipped = junitMisses(g), suite.Skipped+1
		}
		suite.Cases = append(suite.Cases, c)
	}
	for i, w := range r.Warnings {
		if suite.Warnings += WarningText(w) + "\n"; strict {
			suite.Failures++
			suite.Cases = append(suite.Cases, junitCase{
				Name: fmt.Sprintf("%d %s", i+1, w.Kind), Class: r.Ruleset + ".warnings", File: w.File, Line: w.Line,
				Failure: &junitMessage{Message: w.Message},
			})
		}
	}
	suite.Tests = len(suite.Cases)
	data, err := xml.MarshalIndent(junitSuites{Tests: suite.Tests, Failures: suite.Failures, Suite: suite}, "", "  ")
	return []byte(xml.Header + string(data) + "\n"), err
}

func junitMisses(g app.CheckedGoal) *junitMessage {
	var sentences, lines []string
	for _, band := range g.Bands {
		if band.Verdict != verdictMet {
			sentences = append(sentences, missText(band))
		}
		for _, r := range band.Readings {
			if r.Verdict != verdictMet && r.Level != nil {
				lines = append(lines, fmt.Sprintf("level %s: %s is %s, wanted %s", formula.Format(*r.Level), band.Measure, readingText(band, r), bandText(band, r)))
			}
		}
	}
	return &junitMessage{strings.Join(sentences, " "), strings.Join(lines, "\n")}
}

// WarningText is a warning as one line, with its place as editors read it.
func WarningText(w app.Warning) string {
	return fmt.Sprintf("%s:%d:%d: warning: %s", w.File, w.Line, w.Column, w.Message)
}
