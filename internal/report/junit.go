package report

import (
	"encoding/xml"
	"fmt"
	"io"
	"strings"

	"routebench/internal/printable"
	"routebench/internal/report/view"
	"routebench/internal/result"
)

type junitCounts struct {
	Tests    int `xml:"tests,attr"`
	Failures int `xml:"failures,attr"`
	Errors   int `xml:"errors,attr"`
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
	Skipped int         `xml:"skipped,attr"`
	Seconds float64     `xml:"time,attr"`
	Cases   []junitCase `xml:"testcase"`

	times map[[2]string]int // that each class and name has come
}

type junitCase struct {
	Class   string        `xml:"classname,attr"`
	Name    string        `xml:"name,attr"`
	Failure *junitMessage `xml:"failure"`
	Error   *junitMessage `xml:"error"`
	Skipped *junitMessage `xml:"skipped"`
	Output  string        `xml:"system-out,omitempty"`
}

// junitMessage says it twice, since some viewers show only the attribute, and others only the text.
type junitMessage struct {
	Type    view.Outcome `xml:"type,attr,omitempty"`
	Message string       `xml:"message,attr"`
	Text    string       `xml:",chardata"`
}

// writeJUnit writes a suite for each document. Its first test case is the command's own outcome, so that a
// failure which no limit or gate accounts for still shows.
func writeJUnit(w io.Writer, docs []*result.Document) error {
	all := junitSuites{Name: "routebench"}
	for i, doc := range docs {
		digest := view.NewDigest(doc)
		suite := junitSuite{Name: digest.Title + view.When(len(docs) > 1, fmt.Sprint(" ", i+1)), Seconds: doc.Seconds, times: map[[2]string]int{}}
		suite.add("routebench", "outcome", digest.Outcome, digest.Headline, append(digest.Details, digest.Caveats...)...)
		for _, j := range digest.Judgements {
			suite.add(view.Dots(j.ID, j.Case), j.Name(), j.Outcome, j.Message)
		}
		all.Tests, all.Failures, all.Errors = all.Tests+suite.Tests, all.Failures+suite.Failures, all.Errors+suite.Errors
		all.Suites = append(all.Suites, suite)
	}
	encoded, err := xml.MarshalIndent(all, "", "  ")
	if err == nil {
		_, err = io.WriteString(w, xml.Header+printable.NoCommands(string(encoded))+"\n")
	}
	return err
}

func (s *junitSuite) add(class, name string, outcome view.Outcome, message string, more ...string) {
	key := [2]string{class, name}
	s.times[key]++ // a viewer may keep only one of two cases that are named alike
	c := junitCase{Class: class, Name: name + view.When(s.times[key] > 1, fmt.Sprintf(" (%d)", s.times[key]))}
	text := strings.Join(append([]string{message}, more...), "\n")
	switch outcome {
	case view.Passed:
		c.Output = text
	case view.Unjudged:
		c.Skipped, c.Output = &junitMessage{Message: message}, text
		s.Skipped++
	case view.Failed:
		c.Failure = &junitMessage{outcome, message, text}
		s.Failures++
	default: // never skipped, which viewers count as a success
		c.Error = &junitMessage{outcome, message, text}
		s.Errors++
	}
	s.Cases, s.Tests = append(s.Cases, c), s.Tests+1
}
