package report

import (
	"cmp"
	"encoding/csv"
	"io"
	"strconv"
	"strings"
	"time"

	"routebench/internal/analysis/rank"
	"routebench/internal/report/view"
	"routebench/internal/result"
)

// writeCSV writes a line for each subject and case, with unrounded figures.
func writeCSV(w io.Writer, docs []*result.Document) error {
	needed := map[string]bool{}
	for _, doc := range docs {
		for _, row := range doc.Results {
			newRecord(doc, row, needed)
		}
	}
	lines := [][]string{newRecord(&result.Document{}, result.Row{}, needed).heads}
	for _, doc := range docs {
		for _, group := range doc.Groups() {
			for _, row := range group.Rows {
				lines = append(lines, newRecord(doc, row, needed).cells)
			}
		}
	}
	return csv.NewWriter(w).WriteAll(lines)
}

// record is one line, with the heads of its columns.
type record struct{ heads, cells []string }

// newRecord has the optional columns that this row or an earlier one has needed.
func newRecord(doc *result.Document, row result.Row, needed map[string]bool) *record {
	has := func(columns string, isNeeded bool) bool {
		needed[columns] = needed[columns] || isNeeded
		return needed[columns]
	}
	r := &record{}
	r.identity(doc, row)
	for _, column := range view.Columns() {
		if metric, measured := row.Metrics[column.Key]; has(column.Key, measured) {
			if metric.Over {
				metric.Value, metric.High = rank.Boundless, rank.Boundless
			}
			r.interval(column.Key, metric.Value, metric.Low, metric.High, measured)
		}
	}
	r.outcome(row)
	if table := cmp.Or(doc.Table, &result.Table{}); has("user's table", doc.Table != nil) {
		r.text("table_changes", view.ChangesInBrief(table))
		r.number("unmatched_share", cmp.Or(table.Traffic, &result.Traffic{}).UnmatchedShare, table.Traffic != nil)
	}
	if served := doc.CaseOf(row); has("served table", served.Table != "") {
		r.text("table", served.Table)
		r.positive("routes", float64(served.Routes))
	}
	load := cmp.Or(row.Load, &result.Load{})
	session := cmp.Or(load.Session, &result.Session{})
	if has("protocol", row.Params.TLS || row.Params.HTTP2 || session.TLSVersion != "") {
		r.text("tls", view.When(row.Params.TLS, "true"))
		r.text("http2", view.When(row.Params.HTTP2, "true"))
		r.positive("streams", float64(row.Params.Streams))
		r.text("protocol", session.Protocol)
		r.text("tls_version", session.TLSVersion)
		r.text("cipher", session.Cipher)
		r.number("resent", float64(load.Requests.Resent), row.Load != nil)
	}
	if has("writes", load.Writes > 0) {
		r.positive("writes", float64(load.Writes))
	}
	if has("user's service", row.URL != "" || row.Params.RampTo > 0 || row.Required != nil) {
		var standings []string
		for _, requirement := range row.Required {
			standings = append(standings, requirement.Limit+view.When(requirement.Request != "", " on "+requirement.Request)+" "+string(requirement.Standing))
		}
		r.text("url", row.URL)
		r.positive("ramp_to", row.Params.RampTo)
		r.text("required", strings.Join(standings, "; "))
	}
	return r
}

func (r *record) identity(doc *result.Document, row result.Row) {
	params := row.Params
	r.text("command", doc.Kind())
	r.text("started", view.When(!doc.Started.IsZero(), doc.Started.UTC().Format(time.RFC3339)))
	r.text("case", row.Case)
	r.positive("procs", float64(params.Procs))
	r.positive("connections", float64(params.Connections))
	r.number("delay_ms", *cmp.Or(params.DelayMS, new(0.0)), params.DelayMS != nil)
	r.positive("rate", params.Rate)
	r.text("slo", params.SLO)
	r.positive("pipeline", float64(params.Pipeline))
	r.text("no_keepalive", view.When(params.NoKeepAlive, "true"))
	r.text("id", row.ID)
	r.text("subject", row.Subject)
	r.text("version", row.Version)
	r.text("status", string(row.Status))
	r.positive("rank", float64(row.Rank))
}

func (r *record) outcome(row result.Row) {
	load, loaded := cmp.Or(row.Load, &result.Load{}), row.Load != nil
	r.text("at_least", view.When(loaded, strconv.FormatBool(load.AtLeast)))
	r.text("unverified", view.When(loaded, strconv.FormatBool(load.Unverified)))
	r.number("sent", float64(load.Requests.Sent), loaded)
	r.number("right", float64(load.Requests.Right), loaded)
	r.number("wrong_status", float64(load.Requests.WrongStatus), loaded)
	r.number("wrong_body", float64(load.Requests.WrongBody), loaded)
	r.number("timed_out", float64(load.Requests.TimedOut), loaded)
	r.number("connection_error", float64(load.Requests.ConnectionError), loaded)
	r.number("unanswered", float64(load.Requests.Unanswered), loaded)
	r.number("unsent", float64(load.Requests.Unsent), loaded)
	change, ratio := cmp.Or(row.Change, &result.Change{}), cmp.Or(row.Ratio, &result.Ratio{})
	r.interval("change", change.Value, change.Low, change.High, view.Compared(row))
	r.text("gate", string(change.Outcome))
	r.number("problems", float64(len(row.Problems)), true)
	var codes []string
	for _, warning := range row.Warnings {
		codes = append(codes, warning.Code)
	}
	r.text("warnings", strings.Join(codes, " "))
	r.text("reason", row.Reason)
	r.interval("ratio", ratio.Value, ratio.Low, ratio.High, row.Ratio != nil)
	r.positive("requests_per_process", float64(row.RequestsPerProcess))
}

// text keeps a spreadsheet from taking the text for a formula.
func (r *record) text(head, text string) {
	isFormula := strings.IndexAny(strings.TrimSpace(text), "=+-@＝＋－＠") == 0
	r.heads, r.cells = append(r.heads, head), append(r.cells, view.When(isFormula, "'")+text)
}

// number leaves the cell empty where the figure does not apply.
func (r *record) number(head string, value float64, applies bool) {
	cell := cmp.Or(view.When(value >= rank.Boundless, "inf"), exact(value))
	r.heads, r.cells = append(r.heads, head), append(r.cells, view.When(applies, cell))
}

func (r *record) positive(head string, value float64) { r.number(head, value, value > 0) }

func (r *record) interval(head string, value, low, high float64, applies bool) {
	r.number(head, value, applies)
	r.number(head+"_low", low, applies)
	r.number(head+"_high", high, applies)
}

func exact(value float64) string { return strconv.FormatFloat(value, 'f', -1, 64) }
