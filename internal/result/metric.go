package result

import "time"

// Metrics maps a metric's name to its figures. One that does not apply is absent.
type Metrics map[string]Metric

// Metric is an estimate with its 95% interval and the samples behind it. With
// one sample, Low and High equal Value.
type Metric struct {
	Value float64 `json:"value"`
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
	// Over marks a percentile that falls among requests without a correct response. Its Value is then the timeout,
	// or the slowest correct response if that took longer.
	Over    bool     `json:"over,omitempty"`
	Samples []Sample `json:"samples,omitempty"`
	// Bounds are set where Value is no mean of the samples, as a percentile of all
	// requests is not. Rows are then compared by them, and not round by round.
	Bounds []Bound `json:"bounds,omitempty"` // by falling Alpha
}

// Bound is an interval that misses the true figure with a probability of at most
// Alpha.
type Bound struct {
	Alpha float64 `json:"alpha"`
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
}

// Sample is one round's figure.
type Sample struct {
	Round int     `json:"round"`
	Value float64 `json:"value"`
}

// The metrics of run.
const (
	NsPerRequest     = "ns_per_request"
	NsPerSweep       = "ns_per_sweep" // one request to every route of the table
	BytesPerRequest  = "bytes_per_request"
	AllocsPerRequest = "allocs_per_request"
	TableBytes       = "table_bytes"
)

// The metrics of load. Under a fixed rate, latency counts from the scheduled time.
const (
	RequestsPerSecond     = "requests_per_second"
	MegabytesPerSecond    = "megabytes_per_second"
	LatencyP50            = "latency_p50_ms"
	LatencyMean           = "latency_mean_ms" // of the correct responses
	LatencyP90            = "latency_p90_ms"
	LatencyP95            = "latency_p95_ms" // only of each request of a mix
	LatencyP99            = "latency_p99_ms"
	LatencyP999           = "latency_p999_ms"
	LatencyMax            = "latency_max_ms"
	LatencyFromSendP50    = "latency_from_send_p50_ms"
	LatencyFromSendP99    = "latency_from_send_p99_ms"
	ServerCPUPerRequest   = "server_cpu_us_per_request"
	ServerCPUAtCommonRate = "server_cpu_us_at_common_rate" // see Load.CommonRate
	ServerRSS             = "server_rss_bytes"
	ShareOfIdeal          = "share_of_ideal" // of requests at once ÷ delay; 1 is all of it
	SustainedRate         = "sustained_rate" // the highest rate held within the SLO
)

// The metrics of a user's own requests. A first byte and a first event count from the same moment as latency.
const (
	ConnectP50      = "connect_p50_ms"
	HandshakeP50    = "tls_handshake_p50_ms"
	FirstByteP50    = "first_byte_p50_ms"
	FirstByteP99    = "first_byte_p99_ms"
	FirstEventP50   = "first_event_p50_ms"
	FirstEventP99   = "first_event_p99_ms"
	EventGapP50     = "event_gap_p50_ms"
	EventGapP99     = "event_gap_p99_ms"
	EventsPerSecond = "events_per_second" // of all streams together
)

// DatabaseCPUPerRequest is taken at the common rate where the case is ranked at one.
const DatabaseCPUPerRequest = "database_cpu_us_per_request"

// The metrics at Load.SizingRate, from which a Need is scaled.
const (
	ServerCPUAtSizingRate = "server_cpu_us_at_sizing_rate"
	ServerRSSAtSizingRate = "server_rss_bytes_at_sizing_rate"
)

// The metrics of load on a table.
const (
	// RoutingCPUPerRequest is ServerCPUPerRequest less OneRouteCPUPerRequest, round by
	// round. Noise can take it below zero.
	RoutingCPUPerRequest  = "routing_cpu_us_per_request"
	OneRouteCPUPerRequest = "one_route_cpu_us_per_request" // of the same subject with a table of one route
	StartupMS             = "startup_ms"                   // from launch to the first right answer
	IdleRSS               = "idle_rss_bytes"               // after that answer, before any load
)

// HigherIsBetter reports whether more of a metric means a faster subject.
func HigherIsBetter(metric string) bool {
	switch metric {
	case RequestsPerSecond, MegabytesPerSecond, ShareOfIdeal, SustainedRate, EventsPerSecond:
		return true
	}
	return false
}

// Exact makes a metric of a figure that was taken once.
func Exact(value float64) Metric { return Metric{Value: value, Low: value, High: value} }

// AboveZero reports whether the figure can be told from zero.
func (m Metric) AboveZero() bool { return m.Low > 0 }

// Values lists the samples' figures.
func (m Metric) Values() []float64 {
	values := make([]float64, len(m.Samples))
	for i, sample := range m.Samples {
		values[i] = sample.Value
	}
	return values
}

// RankingMetric names the figure by which a case of a command is ranked and
// gated. It is empty for check.
func RankingMetric(command string, params Params) string {
	switch {
	case command == "run":
		return NsPerRequest
	case command != "load":
		return ""
	case params.SLO != "":
		return SustainedRate
	case params.Rate > 0:
		return LatencyP99
	}
	return RequestsPerSecond
}

// Milliseconds gives a time in the unit that results use.
func Milliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }
