package report

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"routebench/internal/report/view"
	"routebench/internal/result"
)

// csvColumn is a heading, and how to read its cell from a row.
type csvColumn struct {
	head string
	cell func(*result.Document, result.Row) string
}

// writeCSV writes a line for each subject and case, with unrounded figures.
func writeCSV(w io.Writer, docs []*result.Document) error {
	columns := slices.Concat(identityColumns, metricColumns(docs), remarkColumns, tableColumns(docs), servedColumns(docs), protocolColumns(docs), ownColumns(docs))
	var heads []string
	for _, column := range columns {
		heads = append(heads, column.head)
	}
	records := [][]string{heads}
	for _, doc := range docs {
		for _, group := range doc.Groups() {
			for _, row := range group.Rows {
				var record []string
				for _, column := range columns {
					record = append(record, column.cell(doc, row))
				}
				records = append(records, record)
			}
		}
	}
	return csv.NewWriter(w).WriteAll(records)
}

// inert keeps a spreadsheet from taking text for a formula.
func inert(text string) string {
	if strings.IndexAny(strings.TrimSpace(text), "=+-@＝＋－＠") == 0 {
		return "'" + text
	}
	return text
}

func exact(value float64) string { return strconv.FormatFloat(value, 'f', -1, 64) }

func textColumn(head string, read func(result.Row) string) csvColumn {
	return csvColumn{head, func(_ *result.Document, row result.Row) string { return inert(read(row)) }}
}

// numberColumn leaves a cell empty where the figure does not apply.
func numberColumn(head string, read func(result.Row) (value float64, applies bool)) csvColumn {
	return csvColumn{head, func(_ *result.Document, row result.Row) string {
		value, applies := read(row)
		return view.When(applies, exact(value))
	}}
}

func positive[N int | int64 | float64](value N) (float64, bool) { return float64(value), value > 0 }

func loadColumn(head string, read func(*result.Load) any) csvColumn {
	return textColumn(head, func(row result.Row) string {
		if row.Load == nil {
			return ""
		}
		return fmt.Sprint(read(row.Load))
	})
}

func changeColumn(head string, read func(*result.Change) float64) csvColumn {
	return numberColumn(head, func(row result.Row) (float64, bool) {
		if !view.Compared(row) {
			return 0, false
		}
		return read(row.Change), true
	})
}

func ratioColumn(head string, read func(*result.Ratio) float64) csvColumn {
	return numberColumn(head, func(row result.Row) (float64, bool) {
		return read(cmp.Or(row.Ratio, &result.Ratio{})), row.Ratio != nil
	})
}

var identityColumns = []csvColumn{
	{"command", func(doc *result.Document, _ result.Row) string { return inert(doc.Kind()) }},
	{"started", func(doc *result.Document, _ result.Row) string {
		return view.When(!doc.Started.IsZero(), doc.Started.UTC().Format(time.RFC3339))
	}},
	textColumn("case", func(r result.Row) string { return r.Case }),
	numberColumn("procs", func(r result.Row) (float64, bool) { return positive(r.Params.Procs) }),
	numberColumn("connections", func(r result.Row) (float64, bool) { return positive(r.Params.Connections) }),
	numberColumn("delay_ms", func(r result.Row) (float64, bool) {
		return *cmp.Or(r.Params.DelayMS, new(0.0)), r.Params.DelayMS != nil
	}),
	numberColumn("rate", func(r result.Row) (float64, bool) { return positive(r.Params.Rate) }),
	textColumn("slo", func(r result.Row) string { return r.Params.SLO }),
	numberColumn("pipeline", func(r result.Row) (float64, bool) { return positive(r.Params.Pipeline) }),
	textColumn("no_keepalive", func(r result.Row) string { return view.When(r.Params.NoKeepAlive, "true") }),
	textColumn("id", func(r result.Row) string { return r.ID }),
	textColumn("subject", func(r result.Row) string { return r.Subject }),
	textColumn("version", func(r result.Row) string { return r.Version }),
	textColumn("status", func(r result.Row) string { return string(r.Status) }),
	numberColumn("rank", func(r result.Row) (float64, bool) { return positive(r.Rank) }),
}

var remarkColumns = []csvColumn{
	loadColumn("at_least", func(l *result.Load) any { return l.AtLeast }),
	loadColumn("unverified", func(l *result.Load) any { return l.Unverified }),
	loadColumn("sent", func(l *result.Load) any { return l.Requests.Sent }),
	loadColumn("right", func(l *result.Load) any { return l.Requests.Right }),
	loadColumn("wrong_status", func(l *result.Load) any { return l.Requests.WrongStatus }),
	loadColumn("wrong_body", func(l *result.Load) any { return l.Requests.WrongBody }),
	loadColumn("timed_out", func(l *result.Load) any { return l.Requests.TimedOut }),
	loadColumn("connection_error", func(l *result.Load) any { return l.Requests.ConnectionError }),
	loadColumn("unanswered", func(l *result.Load) any { return l.Requests.Unanswered }),
	loadColumn("unsent", func(l *result.Load) any { return l.Requests.Unsent }),
	changeColumn("change", func(c *result.Change) float64 { return c.Value }),
	changeColumn("change_low", func(c *result.Change) float64 { return c.Low }),
	changeColumn("change_high", func(c *result.Change) float64 { return c.High }),
	textColumn("gate", func(r result.Row) string { return string(cmp.Or(r.Change, &result.Change{}).Outcome) }),
	numberColumn("problems", func(r result.Row) (float64, bool) { return float64(len(r.Problems)), true }),
	textColumn("warnings", func(r result.Row) string {
		var codes []string
		for _, warning := range r.Warnings {
			codes = append(codes, warning.Code)
		}
		return strings.Join(codes, " ")
	}),
	textColumn("reason", func(r result.Row) string { return r.Reason }),
	ratioColumn("ratio", func(r *result.Ratio) float64 { return r.Value }),
	ratioColumn("ratio_low", func(r *result.Ratio) float64 { return r.Low }),
	ratioColumn("ratio_high", func(r *result.Ratio) float64 { return r.High }),
	numberColumn("requests_per_process", func(r result.Row) (float64, bool) { return positive(r.RequestsPerProcess) }),
}

// tableColumns qualify the rows of a user's table.
func tableColumns(docs []*result.Document) []csvColumn {
	if !slices.ContainsFunc(docs, func(doc *result.Document) bool { return doc.Table != nil }) {
		return nil
	}
	return []csvColumn{
		{"table_changes", func(doc *result.Document, _ result.Row) string {
			return inert(view.ChangesInBrief(cmp.Or(doc.Table, &result.Table{})))
		}},
		{"unmatched_share", func(doc *result.Document, _ result.Row) string {
			if doc.Table == nil || doc.Table.Traffic == nil {
				return ""
			}
			return exact(doc.Table.Traffic.UnmatchedShare)
		}},
	}
}

// servedColumns tell apart the cases of load that differ only in their table.
func servedColumns(docs []*result.Document) []csvColumn {
	serves := func(doc *result.Document) bool {
		return slices.ContainsFunc(doc.Cases, func(c result.Case) bool { return c.Table != "" })
	}
	if !slices.ContainsFunc(docs, serves) {
		return nil
	}
	return []csvColumn{
		{"table", func(doc *result.Document, row result.Row) string { return inert(doc.CaseOf(row).Table) }},
		{"routes", func(doc *result.Document, row result.Row) string {
			routes := doc.CaseOf(row).Routes
			return view.When(routes > 0, strconv.Itoa(routes))
		}},
	}
}

// protocolColumns are there where some row was not spoken to in plain HTTP/1.1.
func protocolColumns(docs []*result.Document) []csvColumn {
	session := func(row result.Row) *result.Session {
		return cmp.Or(cmp.Or(row.Load, &result.Load{}).Session, &result.Session{})
	}
	isOther := func(row result.Row) bool { return row.Params.TLS || row.Params.HTTP2 || session(row).TLSVersion != "" }
	if !slices.ContainsFunc(docs, func(doc *result.Document) bool { return slices.ContainsFunc(doc.Results, isOther) }) {
		return nil
	}
	return []csvColumn{
		textColumn("tls", func(r result.Row) string { return view.When(r.Params.TLS, "true") }),
		textColumn("http2", func(r result.Row) string { return view.When(r.Params.HTTP2, "true") }),
		numberColumn("streams", func(r result.Row) (float64, bool) { return positive(r.Params.Streams) }),
		textColumn("protocol", func(r result.Row) string { return session(r).Protocol }),
		textColumn("tls_version", func(r result.Row) string { return session(r).TLSVersion }),
		textColumn("cipher", func(r result.Row) string { return session(r).Cipher }),
		loadColumn("resent", func(l *result.Load) any { return l.Requests.Resent }),
	}
}

// ownColumns are there where some row has a name for its URL, a ramp or limits.
func ownColumns(docs []*result.Document) []csvColumn {
	hasAny := func(row result.Row) bool { return row.URL != "" || row.Params.RampTo > 0 || row.Required != nil }
	if !slices.ContainsFunc(docs, func(doc *result.Document) bool { return slices.ContainsFunc(doc.Results, hasAny) }) {
		return nil
	}
	return []csvColumn{
		textColumn("url", func(r result.Row) string { return r.URL }),
		numberColumn("ramp_to", func(r result.Row) (float64, bool) { return positive(r.Params.RampTo) }),
		textColumn("required", func(r result.Row) string {
			var standings []string
			for _, requirement := range r.Required {
				standings = append(standings, requirement.Limit+" "+string(requirement.Standing))
			}
			return strings.Join(standings, "; ")
		}),
	}
}

// metricColumns gives three columns to each metric that any row has.
func metricColumns(docs []*result.Document) []csvColumn {
	present := map[string]bool{}
	for _, doc := range docs {
		for _, row := range doc.Results {
			for name := range row.Metrics {
				present[name] = true
			}
		}
	}
	var columns []csvColumn
	for _, figure := range view.Columns() {
		if !present[figure.Key] {
			continue
		}
		for i, suffix := range []string{"", "_low", "_high"} {
			columns = append(columns, numberColumn(figure.Key+suffix, func(row result.Row) (float64, bool) {
				metric, measured := row.Metrics[figure.Key]
				return []float64{metric.Value, metric.Low, metric.High}[i], measured
			}))
		}
	}
	return columns
}
