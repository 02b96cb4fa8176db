package view

import (
	"cmp"
	"slices"

	"routebench/internal/result"
)

// Warning is what rows say under one code, with one cause and one remedy.
type Warning struct {
	Code     string
	Symptoms []Remark
	Advice   string // the cause and the remedy, where several symptoms share them
}

// Warnings merges the rows' warnings.
func Warnings(rows []result.Row) []Warning {
	var warnings []Warning
	for _, row := range rows {
		for _, warning := range row.Warnings {
			advice := clauses(warning.Cause, warning.Remedy)
			at := slices.IndexFunc(warnings, func(w Warning) bool { return w.Code == warning.Code && w.Advice == advice })
			if at < 0 {
				at, warnings = len(warnings), append(warnings, Warning{Code: warning.Code, Advice: advice})
			}
			symptom := Remark{Label: warning.Code, Text: cmp.Or(warning.Symptom, warning.Message)}
			warnings[at].Symptoms = merge(warnings[at].Symptoms, symptom, row.ID)
		}
	}
	for i, w := range warnings {
		if len(w.Symptoms) == 1 {
			w.Symptoms[0].Text, warnings[i].Advice = clauses(w.Symptoms[0].Text, w.Advice), ""
		}
	}
	return warnings
}

func clauses(first, second string) string {
	return first + When(first != "" && second != "", "; ") + second
}

// Brief lists a few symptoms of noise in full, since on a busy machine every
// subject has its own. Other warnings keep all their evidence.
func (w Warning) Brief() Warning {
	const few = 3
	if w.Code != result.Noisy || len(w.Symptoms) <= few+1 {
		return w
	}
	rest := Remark{Label: w.Code, Text: "likewise"}
	for _, symptom := range w.Symptoms[few:] {
		rest.IDs = append(rest.IDs, symptom.IDs...)
	}
	w.Symptoms = append(w.Symptoms[:few:few], rest)
	return w
}

// Codes lists who has each code of warning, without the messages.
func Codes(rows []result.Row) []Remark {
	var remarks []Remark
	for _, row := range rows {
		for _, warning := range row.Warnings {
			remarks = merge(remarks, Remark{Label: warning.Code}, row.ID)
		}
	}
	return remarks
}

// Tags gives one warning for each of the entry's codes, with all its messages.
func (e Entry) Tags() []result.Warning {
	var tags []result.Warning
	for _, warning := range e.Warnings {
		if at := slices.IndexFunc(tags, func(tag result.Warning) bool { return tag.Code == warning.Code }); at >= 0 {
			tags[at].Message += "\n" + warning.Message
		} else {
			tags = append(tags, warning)
		}
	}
	return tags
}
