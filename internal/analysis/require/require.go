// Package require reads limits, and holds the rows of load to those of --require.
package require

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"routebench/internal/result"
	"routebench/internal/stats"
)

// The figures that are no percentile of latency.
const (
	Errors = "errors"
	Rate   = "rate"
)

// The parts of a request's time that may have limits, as in first-event-p99.
const (
	FirstByte  = "first-byte"
	FirstEvent = "first-event"
	EventGap   = "event-gap"
)

// Limit is one bound on one figure, from --require or --slo.
type Limit struct {
	Text, Figure string
	Request      string  // the name of the only one that it is for
	Timing       string  // empty for the whole latency
	Percent      float64 // of a limit on a time
	Bound        float64 // in the unit of result.Requirement's Value
	orEqual      bool
}

// IsOfTheWhole is false of a limit on one request, or on a part of the time.
func (l Limit) IsOfTheWhole() bool { return l.Request == "" && l.Timing == "" }

// Key is equal for limits on the same figure.
func (l Limit) Key() string { return l.Figure + " " + l.Request }

// Latency is the bound of a limit on a percentile.
func (l Limit) Latency() time.Duration {
	return time.Duration(math.Round(l.Bound * float64(time.Millisecond)))
}

var (
	comparison = regexp.MustCompile(`^((?:(` + FirstByte + `|` + FirstEvent + `|` + EventGap + `)-)?([a-z0-9.-]+))([<>]=?|=)(.+)$`)
	shownAs    = map[string]string{"p50": result.LatencyP50, "p90": result.LatencyP90, FirstEvent + "-p50": result.FirstEventP50}
)

// Parse reads a list such as p99<20ms,errors<0.1%,rate>=5000. An equals sign means "or better".
func Parse(list string) (limits []Limit, err error) {
	list = strings.NewReplacer(" ", "", "≤", "<=", "≥", ">=").Replace(strings.ToLower(list))
	for text := range strings.SplitSeq(list, ",") {
		limit, err := parseLimit(text)
		if err != nil {
			return nil, fmt.Errorf("%q %w", text, err)
		}
		limits = append(limits, limit)
	}
	return limits, nil
}

func parseLimit(text string) (limit Limit, err error) {
	parts := comparison.FindStringSubmatch(text)
	if parts == nil {
		return limit, errors.New("is no limit; write one as in p99<20ms, errors<0.1% or rate>=5000, in quotes for the shell")
	}
	limit = Limit{Text: text, Figure: parts[1], Timing: parts[2], Percent: percentOf(parts[3]), orEqual: strings.HasSuffix(parts[4], "=")}
	bound, example, wrongWay := parts[5], "rate>=5000", ">"
	switch {
	case limit.Percent > 0:
		var d time.Duration
		d, err = time.ParseDuration(bound)
		limit.Bound, example = result.Milliseconds(d), limit.Figure+"<20ms"
	case limit.Figure == Errors:
		limit.Bound, err = ParseShare(bound)
		example = "errors<0.1%, or errors<=0% for none"
	case limit.Figure == Rate:
		limit.Bound, err = strconv.ParseFloat(strings.TrimSuffix(bound, "/s"), 64)
		wrongWay = "<"
	default:
		return limit, errors.New("names no figure; choose a percentile such as p50, p99 or p99.9, or max, errors, rate, first-byte-p99, first-event-p99 or event-gap-p99")
	}
	canBeMet := limit.Bound > 0 || limit.Bound == 0 && limit.orEqual && limit.Figure == Errors
	if err != nil || !canBeMet || math.IsInf(limit.Bound, 0) || strings.HasPrefix(parts[4], wrongWay) {
		return limit, errors.New("is not valid; write it as in " + example)
	}
	return limit, nil
}

// percentOf is 0 for a figure that is no percentile.
func percentOf(figure string) float64 {
	digits, isPercentile := strings.CutPrefix(figure, "p")
	switch percent, _ := strconv.ParseFloat(digits, 64); { // 0 where it is no number
	case figure == "max":
		return 100
	case figure == "p999":
		return 99.9
	case isPercentile && percent > 0 && percent < 100:
		return percent
	}
	return 0
}

// ParseShare reads a percentage such as 0.1%. Without its sign it could be a share or a count, and is refused.
func ParseShare(text string) (float64, error) {
	number, marked := strings.CutSuffix(strings.TrimSpace(text), "%")
	percent, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
	if err != nil || !(percent >= 0 && percent < 100) || !marked && percent != 0 {
		return 0, errors.New("write a percentage under 100%, with its sign, such as 0.1%")
	}
	return percent / 100, nil
}

// ErrorBudget is the strictest limit on the errors of all requests, or nil.
func ErrorBudget(limits []Limit) (budget *float64) {
	for _, limit := range limits {
		if limit.Figure == Errors && limit.IsOfTheWhole() && (budget == nil || limit.Bound < *budget) {
			budget = &limit.Bound
		}
	}
	return budget
}

// Hold fills in what is required of each row. The baseline is exempt, so that a change which mends it can pass.
func Hold(rows []result.Row, limits []Limit, baseline string) {
	for i := range rows {
		for _, limit := range limits {
			if row := &rows[i]; row.ID != baseline {
				row.Required = append(row.Required, limit.against(row))
			}
		}
	}
}

// A limit is met where its figure is within it, and the data show with no more than this Risk that the truth is
// not beyond it by the tolerance.
const (
	Risk      = 0.005
	tolerance = 1.2
)

func (l Limit) against(row *result.Row) result.Requirement {
	requirement := result.Requirement{Limit: l.Text, Figure: l.Figure, Request: l.Request, Standing: result.Unknown}
	figure, measured := l.figure(row)
	if !measured {
		return requirement
	}
	requirement.Value, requirement.Over = &figure.Value, figure.Over
	within, shown := figure.Value < l.Bound, figure.High <= tolerance*l.Bound || l.Bound == 0
	if l.Figure == Rate {
		within, shown = figure.Value > l.Bound, tolerance*figure.Low >= l.Bound
	}
	switch within = !figure.Over && (within || figure.Value == l.Bound && l.orEqual); {
	case !within && !limitedByUs(row, l.Figure):
		requirement.Standing = result.Broken
	case within && shown && row.Status == result.OK:
		requirement.Standing = result.Met
	}
	return requirement
}

// limitedByUs reports whether the generator may have set a figure.
func limitedByUs(row *result.Row, figure string) bool {
	couldNotSend := row.Warned(result.GeneratorBound) && row.Load.Requests.Unsent > 0
	return couldNotSend || figure == Rate && (row.AtLeast() || row.Warned(result.ConnectionBound))
}

// figure has the worst that the truth may be as its High, or for a rate as its Low.
func (l Limit) figure(row *result.Row) (figure result.Metric, measured bool) {
	if row.Load == nil || row.Load.Measured == nil {
		return figure, false
	}
	of := result.RequestFigures{Share: 1, Measured: row.Load.Measured, Metrics: row.Metrics}
	if l.Request != "" {
		at := slices.IndexFunc(row.Load.ByRequest, func(request result.RequestFigures) bool { return request.Name == l.Request })
		if at < 0 || row.Load.ByRequest[at].Measured == nil {
			return figure, false
		}
		of = row.Load.ByRequest[at]
	}
	switch l.Figure {
	case Errors:
		due := float64(of.Measured.Sent + of.Measured.Unsent)
		share := stats.Share(due-float64(of.Measured.Right), due, 2*Risk)
		return result.Metric{Value: share.Value, High: share.High}, due > 0
	case Rate:
		figure, measured = rate(row)
		share := shareOfCorrect(of, row.Load.Measured)
		return result.Metric{Value: share * figure.Value, Low: share * figure.Low}, measured
	}
	point, measured := row.Load.Limited[l.Key()]
	if at := slices.IndexFunc(row.Load.Percentiles, func(p result.Percentile) bool { return p.Percent == l.Percent }); at >= 0 && l.IsOfTheWhole() {
		point, measured = row.Load.Percentiles[at], true
	}
	// Where builds take turns, the table shows the median and p90 of the turns alone. The worse counts.
	return result.Metric{Value: max(point.MS, of.Metrics[shownAs[l.Figure]].Value), High: cmp.Or(point.AtMostMS, math.Inf(1)), Over: point.Over}, measured
}

// shareOfCorrect is a request's part in the rate. That is its planned share, unless errors have taken from it.
func shareOfCorrect(of result.RequestFigures, all *result.Accounting) float64 {
	if all.ErrorShare() == 0 {
		return of.Share
	}
	return min(of.Share, float64(of.Measured.Right)/float64(max(all.Right, 1)))
}

// rate is the offered one where the server kept up, since a window's edges take a few requests from that.
func rate(row *result.Row) (figure result.Metric, measured bool) {
	achieved, measured := row.Metrics[result.RequestsPerSecond]
	switch offered := row.Params.Rate; {
	case row.Params.SLO != "":
		return result.Exact(row.Metrics[result.SustainedRate].Value), row.Metrics != nil
	case row.Params.RampTo > 0:
		var highest float64
		for _, moment := range row.Load.Timeline { // the burst that follows a pause is no rate that was offered
			highest = max(highest, min(moment.RequestsPerSecond, moment.Offered))
		}
		return result.Exact(highest), measured
	case offered > 0 && measured && row.Load.Measured.ErrorShare() <= 0.01 && !row.Warned(result.RateMissed):
		return result.Exact(offered), true
	case offered > 0:
		return result.Exact(min(achieved.Value, offered)), measured
	}
	return achieved, measured
}

// Conclude gives the worst standing in a result, or "" if nothing was required. A server that answered
// wrongly or failed meets no limit, whatever its figures.
func Conclude(document *result.Document) (worst result.Standing) {
	for _, row := range document.Results {
		for _, requirement := range row.Required {
			switch {
			case requirement.Standing == result.Broken, row.Status == result.Wrong, row.Status == result.Failed && row.Metrics != nil:
				return result.Broken
			case requirement.Standing == result.Unknown || row.Status != result.OK || document.Partial:
				worst = result.Unknown
			case worst == "":
				worst = result.Met
			}
		}
	}
	return worst
}
