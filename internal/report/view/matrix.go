package view

import (
	"cmp"
	"slices"
	"strings"

	"routebench/internal/result"
)

// Matrix is one group of probes, with the subjects side by side.
type Matrix struct {
	Title     string
	Note      string
	IDs       []string
	Questions []Question
}

// Question is a probe with one answer for each of the matrix's subjects.
type Question struct {
	result.Probe
	Cells []result.Answer // the Outcome is "" where a subject was not asked
	Camps []Camp          // the largest first
}

// Camp is the subjects that behave alike in a probe.
type Camp struct {
	Outcome string
	Detail  string // one subject's
	Failed  bool
	IDs     []string
}

// Judged reports whether the question has a right answer. A convention has none.
func (q Question) Judged() bool {
	return q.Group != result.GroupConvention && q.Expected != "" || slices.ContainsFunc(q.Camps, func(c Camp) bool { return c.Failed })
}

// CampOf is the place in Camps of an answer, or -1.
func (q Question) CampOf(answer result.Answer) int {
	return slices.IndexFunc(q.Camps, func(c Camp) bool { return c.Outcome == answer.Outcome && c.Failed == answer.Failed })
}

// Symbol stands for an answer in a grid: a tick or a cross, or a letter for each way of behaving.
func (q Question) Symbol(answer result.Answer) string {
	switch {
	case answer.Outcome == "":
		return " "
	case answer.Failed:
		return "✗"
	case q.Judged():
		return "✓"
	}
	return letter(q.CampOf(answer))
}

func letter(camp int) string { return string(rune('a' + camp%26)) }

// Key spells out the symbols, in phrases that should each stay on one line.
func (q Question) Key() []string {
	var phrases []string
	for i, camp := range q.Camps {
		switch {
		case !q.Judged():
			phrases = append(phrases, letter(i)+": "+camp.Outcome+";")
		case camp.Failed:
			phrases = append(phrases, When(phrases == nil, "✗ ")+camp.Outcome+";")
		}
	}
	if last := len(phrases) - 1; last >= 0 {
		phrases[last] = strings.TrimSuffix(phrases[last], ";")
	}
	return phrases
}

var probeGroups = map[string]Matrix{
	result.GroupFeature:     {Title: "Features", Note: "What each router can express."},
	result.GroupConvention:  {Title: "Conventions", Note: "Routers differ in these, and no answer is wrong."},
	result.GroupConformance: {Title: "Conformance", Note: "Ordinary HTTP/1.1 requests, over TCP."},
	result.GroupMiddleware:  {Title: "Middleware", Note: "Whether the middleware of the application, or of a group of routes, runs for a request. No answer is wrong."},
}

// Matrices arranges the probes by group. In a migration it keeps only those in
// which some subject differs from the one migrated from, which comes first.
func Matrices(doc *result.Document) []Matrix {
	from := doc.Settings.From
	var groups []string
	probes := map[string][]result.Probe{}
	for _, probe := range doc.Behaviour {
		if from != "" && !differs(probe, from) {
			continue
		}
		if probes[probe.Group] == nil {
			groups = append(groups, probe.Group)
		}
		probes[probe.Group] = append(probes[probe.Group], probe)
	}
	var matrices []Matrix
	for _, group := range groups {
		matrix := probeGroups[group]
		matrix.Title = cmp.Or(matrix.Title, group)
		matrix.Note = cmp.Or(When(from != "", "Each line is a request that some router treats differently from "+from+"."), matrix.Note) +
			When(group == result.GroupConvention, " A number is a status, and quoted text is the value that the handler got.")
		matrix.IDs = answering(probes[group], from)
		for _, probe := range probes[group] {
			matrix.Questions = append(matrix.Questions, newQuestion(probe, matrix.IDs))
		}
		matrices = append(matrices, matrix)
	}
	return matrices
}

func answerOf(probe result.Probe, id string) result.Answer {
	if at := slices.IndexFunc(probe.Answers, func(a result.Answer) bool { return a.ID == id }); at >= 0 {
		return probe.Answers[at]
	}
	return result.Answer{ID: id}
}

func differs(probe result.Probe, from string) bool {
	before := answerOf(probe, from).Outcome
	return slices.ContainsFunc(probe.Answers, func(a result.Answer) bool { return a.Outcome != before })
}

func answering(probes []result.Probe, first string) []string {
	var ids []string
	if first != "" {
		ids = append(ids, first)
	}
	for _, probe := range probes {
		for _, answer := range probe.Answers {
			if !slices.Contains(ids, answer.ID) {
				ids = append(ids, answer.ID)
			}
		}
	}
	return ids
}

func newQuestion(probe result.Probe, ids []string) Question {
	question := Question{Probe: probe}
	for _, id := range ids {
		answer := answerOf(probe, id)
		answer.Failed = answer.Failed && probe.Group != result.GroupConvention
		question.Cells = append(question.Cells, answer)
		if answer.Outcome == "" {
			continue
		}
		at := question.CampOf(answer)
		if at < 0 {
			at = len(question.Camps)
			question.Camps = append(question.Camps, Camp{Outcome: answer.Outcome, Detail: answer.Detail, Failed: answer.Failed})
		}
		question.Camps[at].IDs = append(question.Camps[at].IDs, id)
	}
	slices.SortStableFunc(question.Camps, func(a, b Camp) int { return cmp.Compare(len(b.IDs), len(a.IDs)) })
	return question
}

// BehaviourHeading introduces the matrices, or is "" where nothing was probed.
func BehaviourHeading(doc *result.Document, matrices []Matrix) string {
	switch from := doc.Settings.From; {
	case len(doc.Behaviour) == 0:
		return ""
	case from == "":
		return "Behaviour"
	case len(matrices) == 0:
		return "Nothing differs from " + from + " in " + Plural(len(doc.Behaviour), "probe")
	default:
		return "What changes from " + from
	}
}
