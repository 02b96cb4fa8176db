package view

import (
	"cmp"
	"slices"
	"strings"

	"routebench/internal/result"
)

// Notices is a list of what is to be said about particular subjects.
type Notices []Notice

// Notice is what subjects have under one status or warning, with one cause and one remedy.
type Notice struct {
	Severity      Severity
	Label         string
	Symptoms      []Remark
	Cause, Remedy string

	listed []string // the subjects of the table above it
	lone   bool     // the report is of one service, which goes without saying
}

// Severity is how much a notice weighs.
type Severity string

// The severities.
const (
	Note    Severity = "note"
	Warning Severity = "warning"
	Failure Severity = "failure"
)

// Who names the subjects of a symptom, or says "all" if they are those of the table above.
func (n Notice) Who(symptom Remark) string { return When(!n.lone, symptom.Who(n.listed)) }

// Lines words the notice. With one symptom, the first line says it all.
func (n Notice) Lines() (first string, symptoms []string, advice string) {
	advice = strings.Join(present(n.Cause, n.Remedy), "; ")
	if len(n.Symptoms) > 1 {
		return n.Label + ":", mapped(n.Symptoms, func(s Remark) string { return When(!n.lone, n.Who(s)+": ") + s.Text }), advice
	}
	only := n.Symptoms[0]
	if n.lone {
		return n.Label + ": " + strings.Join(present(only.Text, advice), "; "), nil, ""
	} else if n.Severity == Failure {
		return n.Who(only) + " (" + n.Label + ")" + When(only.Text != "", ": "+only.Text), nil, ""
	}
	only.Text = strings.Join(present(only.Text, advice), "; ")
	return only.Sentence(n.listed), nil, ""
}

func (b *builder) notices(severity Severity, remarks []Remark, listed []string) Notices {
	return mapped(remarks, func(remark Remark) Notice {
		return Notice{Severity: severity, Label: remark.Label, Symptoms: []Remark{remark}, listed: listed, lone: testsLoneService(b.doc)}
	})
}

// notes leaves out those that an earlier case has had.
func (b *builder) notes(remarks []Remark, listed []string) Notices {
	return b.notices(Note, where(remarks, func(r Remark) bool { return b.once(r.Sentence(listed)) != "" }), listed)
}

// failures gives each reason once.
func (b *builder) failures(remarks []Remark) Notices {
	remarks = mapped(remarks, func(r Remark) Remark {
		r.Text = When(b.once(r.Sentence(nil)) != "", r.Text)
		return r
	})
	return b.notices(Failure, where(remarks, func(r Remark) bool { return r.Text != "" || !testsLoneService(b.doc) }), nil)
}

// warnings gives each warning in full once, and after that only who has it.
func (b *builder) warnings(rows []result.Row, listed []string) (unsaid Notices) {
	var repeated []Remark
	for _, n := range mergeWarnings(rows, listed) {
		if len(n.Symptoms) == 1 && b.once(Dots(n.Label, n.Symptoms[0].Text, n.Cause, n.Remedy)) == "" {
			repeated = merge(repeated, Remark{Label: n.Label, Text: "as above"}, n.Symptoms[0].IDs...)
			continue
		}
		if len(n.Symptoms) > 1 && b.once(Dots(n.Cause, n.Remedy)) == "" {
			n.Cause, n.Remedy = "", ""
		}
		// On a busy machine every subject has its own symptom of noise. Other warnings keep all their evidence.
		if few := 3; n.Label == result.Noisy && len(n.Symptoms) > few+1 && !b.Verbose {
			n.Symptoms = append(n.Symptoms[:few], Remark{IDs: concerned(n.Symptoms[few:]), Text: "likewise"})
		}
		n.lone = testsLoneService(b.doc)
		unsaid = append(unsaid, n)
	}
	return append(unsaid, b.notices(Warning, repeated, listed)...)
}

func mergeWarnings(rows []result.Row, listed []string) (merged Notices) {
	for _, row := range rows {
		for _, w := range row.Warnings {
			at := slices.IndexFunc(merged, func(n Notice) bool { return n.Label == w.Code && n.Cause == w.Cause && n.Remedy == w.Remedy })
			if at < 0 {
				at, merged = len(merged), append(merged, Notice{Severity: Warning, Label: w.Code, Cause: w.Cause, Remedy: w.Remedy, listed: listed})
			}
			// The first release stored the message alone.
			merged[at].Symptoms = merge(merged[at].Symptoms, Remark{Label: w.Code, Text: cmp.Or(w.Symptom, w.Message)}, row.ID)
		}
	}
	return merged
}

// Codes lists who has each code of warning, without the messages.
func Codes(rows []result.Row) (remarks []Remark) {
	for _, row := range rows {
		for _, warning := range row.Warnings {
			remarks = merge(remarks, Remark{Label: warning.Code}, row.ID)
		}
	}
	return remarks
}

// Tags gives each code of warning that the entry has, with all its messages.
func (e Entry) Tags() Facts {
	byCode := groupBy(e.Warnings, func(w result.Warning) string { return w.Code })
	return mapped(byCode, func(alike []result.Warning) Fact {
		return Fact{alike[0].Code, strings.Join(mapped(alike, func(w result.Warning) string { return w.Message }), "\n")}
	})
}

func codesOf(warnings []result.Warning) []string {
	return distinct(mapped(warnings, func(w result.Warning) string { return w.Code }))
}
