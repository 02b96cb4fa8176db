package report

import (
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"

	"routebench/internal/printable"
	"routebench/internal/report/view"
	"routebench/internal/result"
)

// A summary stays under its size even where each character of its headline needs an escape of six bytes.
const (
	summaryBytes  = 4000
	sentenceChars = 300
	nameChars     = 100
	mostCaveats   = 3
)

// summary's JSON names are promised to users: add fields, never change or remove one.
type summary struct {
	Outcome    view.Outcome       `json:"outcome"`
	Headline   string             `json:"headline"`
	Caveats    []string           `json:"caveats"`
	Judgements []summaryJudgement `json:"judgements"`
	Results    []summaryRow       `json:"results"`
	LeftOut    struct {
		Caveats    int `json:"caveats"`
		Judgements int `json:"judgements"`
		Results    int `json:"results"`
	} `json:"left_out"`
}

type summaryJudgement struct {
	Outcome view.Outcome `json:"outcome"`
	ID      string       `json:"id"`
	Case    string       `json:"case"`
	Limit   string       `json:"limit,omitempty"`
	Request string       `json:"request,omitempty"`
	Message string       `json:"message"`
}

type summaryRow struct {
	ID       string              `json:"id"`
	Case     string              `json:"case"`
	Status   result.Status       `json:"status"`
	Reason   string              `json:"reason,omitempty"`
	Metrics  map[string]*float64 `json:"metrics,omitempty"`
	Warnings []string            `json:"warnings,omitempty"`
}

func writeSummary(w io.Writer, docs []*result.Document) error {
	if len(docs) != 1 {
		return errors.New("a summary is of one result; run the command once for each")
	}
	doc, digest := docs[0], view.NewDigest(docs[0])
	slices.SortStableFunc(digest.Judgements, func(a, b view.Judgement) int { return view.WorstFirst(a.Outcome, b.Outcome) })
	var rows []result.Row
	for _, group := range doc.Groups() {
		rows = append(rows, group.Rows...)
	}
	s := &summary{Outcome: digest.Outcome, Headline: shortSentence(digest.Headline), Caveats: []string{}, Judgements: []summaryJudgement{}, Results: []summaryRow{}}
	s.LeftOut.Caveats, s.LeftOut.Judgements, s.LeftOut.Results = len(digest.Caveats), len(digest.Judgements), len(rows)
	passed := slices.IndexFunc(digest.Judgements, func(j view.Judgement) bool { return j.Outcome == view.Passed })
	if passed < 0 {
		passed = len(digest.Judgements)
	}
	// The room goes first to what a reader must not miss.
	fill(s, &s.Caveats, &s.LeftOut.Caveats, digest.Caveats[:min(len(digest.Caveats), mostCaveats)], shortSentence)
	hasAllFaults := fill(s, &s.Judgements, &s.LeftOut.Judgements, digest.Judgements[:passed], summarizeJudgement)
	fill(s, &s.Results, &s.LeftOut.Results, rows, func(row result.Row) summaryRow { return summarizeRow(doc, row) })
	if hasAllFaults {
		fill(s, &s.Judgements, &s.LeftOut.Judgements, digest.Judgements[passed:], summarizeJudgement)
	}
	encoded, err := s.encode()
	if err == nil {
		_, err = io.WriteString(w, encoded)
	}
	return err
}

// fill adds items to one of a summary's lists until the next would not fit, and reports whether all did.
func fill[T, U any](s *summary, list *[]U, leftOut *int, items []T, convert func(T) U) bool {
	for _, item := range items {
		*list, *leftOut = append(*list, convert(item)), *leftOut-1
		if encoded, _ := s.encode(); len(encoded) >= summaryBytes { // an error comes again at the end
			*list, *leftOut = (*list)[:len(*list)-1], *leftOut+1
			return false
		}
	}
	return true
}

func (s *summary) encode() (string, error) {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(s)
	return printable.JSON(out.String()), err
}

func shortSentence(text string) string { return printable.Shorten(text, sentenceChars) }

func shortName(text string) string { return printable.Shorten(text, nameChars) }

func summarizeJudgement(j view.Judgement) summaryJudgement {
	return summaryJudgement{j.Outcome, shortName(j.ID), shortName(j.Case), shortName(j.Limit), shortName(j.Request), shortSentence(j.Message)}
}

func summarizeRow(doc *result.Document, row result.Row) summaryRow {
	short := summaryRow{ID: shortName(row.ID), Case: shortName(view.CaseTitle(doc.CaseOf(row))), Status: row.Status, Reason: shortSentence(row.Reason), Metrics: map[string]*float64{}}
	for _, key := range view.MainMetrics {
		if metric, measured := row.Metrics[key]; metric.Over {
			short.Metrics[key] = nil
		} else if measured {
			short.Metrics[key] = rounded(metric.Value)
		}
	}
	if row.Load != nil && row.Load.Measured != nil {
		short.Metrics[result.ErrorShare] = rounded(row.Load.Measured.ErrorShare())
	}
	for _, warning := range view.Codes([]result.Row{row}) {
		short.Warnings = append(short.Warnings, warning.Label)
	}
	return short
}

func rounded(value float64) *float64 {
	short, _ := strconv.ParseFloat(strconv.FormatFloat(value, 'g', 4, 64), 64) // what was formatted parses
	return &short
}
