package result

// Load holds what only a row of load has.
type Load struct {
	Requests      Accounting       `json:"requests"`
	Held          *Accounting      `json:"held,omitempty"`     // the same for the hold that an SLO search reports
	Measured      *Accounting      `json:"measured,omitempty"` // the same for the runs that its figures come from
	Bodies        Bodies           `json:"bodies,omitzero"`
	Writes        int64            `json:"writes,omitempty"`         // every send to a user's service of a request that may change data
	WrongStatuses map[int]int64    `json:"wrong_statuses,omitempty"` // how often each came; 0 is what was not HTTP
	ByRequest     []RequestFigures `json:"by_request,omitempty"`     // of a mix; on a table, its slowest routes
	Flows         []FlowFigures    `json:"flows,omitempty"`
	Setups        []RequestFigures `json:"setups,omitempty"` // only their counts, which are in no other
	// Limited has the percentiles that limits ask for, by a limit's key, unless they are in Percentiles.
	Limited       map[string]Percentile `json:"-"`
	Session       *Session              `json:"session,omitempty"`
	AtLeast       bool                  `json:"at_least,omitempty"`   // the generator or the database limited the throughput
	Unverified    bool                  `json:"unverified,omitempty"` // answers were not checked under load
	CommonRate    float64               `json:"common_rate,omitempty"`
	SizingRate    float64               `json:"sizing_rate,omitempty"` // that one server was offered for --at-rps
	WarmupSeconds float64               `json:"warmup_seconds,omitempty"`
	Headers       []string              `json:"headers,omitempty"` // of one real answer, as "Name: value"
	ResponseBytes float64               `json:"response_bytes,omitempty"`
	Percentiles   []Percentile          `json:"percentiles,omitempty"`
	Curve         []RatePoint           `json:"curve,omitempty"` // of an SLO search, by rising rate
	PeakInFlight  int                   `json:"peak_in_flight,omitempty"`
	Goroutines    *Goroutines           `json:"goroutines,omitempty"`
	ServerBusy    float64               `json:"server_busy,omitempty"`    // the share of its CPUs that the server used
	GeneratorBusy float64               `json:"generator_busy,omitempty"` // the same of the generator's busiest thread
	Generators    []GeneratorLoad       `json:"generators,omitempty"`     // of a load on other machines, by their numbers

	WatchedSeconds float64       `json:"watched_seconds,omitempty"` // the measured time behind its figures
	Timeline       []Moment      `json:"timeline,omitempty"`        // under a fixed rate, and of a user's own requests
	Pauses         *PauseSummary `json:"pauses,omitempty"`
}

// Bodies describes those of correct responses, where only their status was checked.
type Bodies struct {
	Unchecked bool    `json:"unchecked"`
	MeanBytes float64 `json:"mean_bytes"`
}

// GeneratorLoad is one generator's part in a row.
type GeneratorLoad struct {
	RequestsPerSecond float64 `json:"requests_per_second"`
	Busy              float64 `json:"busy"` // the share of the time that its busiest thread ran
}

// RequestFigures are those of the requests that share a name.
type RequestFigures struct {
	Name   string  `json:"name"`
	Share  float64 `json:"share"` // of the load, as planned
	Sent   int64   `json:"sent"`
	Errors int64   `json:"errors"`
	// ErrorsBy counts them by status, or as "wrong body", "timed out", "unanswered", "never sent" or "connection error".
	ErrorsBy map[string]int64 `json:"errors_by,omitempty"`
	Metrics  Metrics          `json:"metrics,omitempty"`   // the mean, p50, p90, p95, p99 and the maximum
	Measured *Accounting      `json:"measured,omitempty"`  // as in a Load
	PerRound float64          `json:"per_round,omitempty"` // how many latencies lie behind a sample
	Bodies   Bodies           `json:"bodies,omitzero"`
	Change   *Change          `json:"change,omitempty"`
}

// FlowFigures are those of a flow as a whole. Each of its steps has RequestFigures too.
type FlowFigures struct {
	Name       string     `json:"name"`
	Steps      []FlowStep `json:"steps"`
	ThinkMS    float64    `json:"think_ms,omitempty"`
	Started    int64      `json:"started"`
	Completed  int64      `json:"completed"`
	Unfinished int64      `json:"unfinished"`        // when the run ended, so their last steps were not sent
	Metrics    Metrics    `json:"metrics,omitempty"` // of its duration, without the think time
}

// FlowStep says how many runs of a flow failed at one step.
type FlowStep struct {
	Name   string `json:"name"`
	Failed int64  `json:"failed"`
}

// Session is what a server and routebench agreed to speak.
type Session struct {
	Protocol   string `json:"protocol"`              // HTTP/1.1 or HTTP/2
	UnixSocket bool   `json:"unix_socket,omitempty"` // in the place of TCP
	// These are absent without TLS, and where wrk made the connections.
	TLSVersion  string `json:"tls_version,omitempty"` // such as TLS 1.3
	Cipher      string `json:"cipher,omitempty"`
	KeyExchange string `json:"key_exchange,omitempty"`
	Resumed     *bool  `json:"resumed,omitempty"` // false where every connection has a full handshake
}

// Moment is about a second of one round.
type Moment struct {
	Round             int     `json:"round"`
	Second            float64 `json:"second"` // at which it began, within the round
	RequestsPerSecond float64 `json:"requests_per_second"`
	P50MS             float64 `json:"p50_ms"`
	P99MS             float64 `json:"p99_ms"`
	MaxMS             float64 `json:"max_ms"`
	Seconds           float64 `json:"seconds,omitempty"` // that it lasted
	Errors            int64   `json:"errors,omitempty"`
	Over              bool    `json:"over,omitempty"`    // its p99 is, as in a Metric
	Offered           float64 `json:"offered,omitempty"` // requests a second, on a ramp
}

// PauseSummary describes the times at which a server answered nothing.
type PauseSummary struct {
	Count        int     `json:"count"`
	TypicalMS    float64 `json:"typical_ms"`
	LongestMS    float64 `json:"longest_ms"`
	EverySeconds float64 `json:"every_seconds"`
}

// Accounting says what became of every request. The others add up to Sent.
type Accounting struct {
	Sent            int64 `json:"sent"`
	Right           int64 `json:"right"`
	WrongStatus     int64 `json:"wrong_status"`
	WrongBody       int64 `json:"wrong_body"`
	TimedOut        int64 `json:"timed_out"`
	ConnectionError int64 `json:"connection_error"`
	Unanswered      int64 `json:"unanswered"`
	// Unsent is apart from Sent: due under a fixed rate, but no connection came free.
	Unsent int64 `json:"unsent,omitempty"`
	// Resent is how often a request was sent again, since the server had not processed it.
	Resent int64 `json:"resent,omitempty"`
}

// ErrorShare is that of the requests which were due, and got no correct response.
func (a Accounting) ErrorShare() float64 {
	return float64(a.Sent+a.Unsent-a.Right) / float64(max(a.Sent+a.Unsent, 1))
}

// Percentile is one point of the latency distribution over all rounds.
type Percentile struct {
	Percent float64 `json:"percent"`
	MS      float64 `json:"ms"`
	Over    bool    `json:"over,omitempty"` // as in a Metric
	// AtMostMS is what the true percentile is under, with 99% confidence. It is absent where that is no finite time.
	AtMostMS float64 `json:"at_most_ms,omitempty"`
}

// RatePoint is the latency at one offered rate.
type RatePoint struct {
	Offered   float64 `json:"offered"`
	Achieved  float64 `json:"achieved"`
	LatencyMS float64 `json:"latency_ms"`     // at the SLO's percentile
	Over      bool    `json:"over,omitempty"` // as in a Metric
	Held      bool    `json:"held"`
	Seconds   float64 `json:"seconds,omitempty"` // for which it was tried
}

// Goroutines counts the distinct goroutines that served a series of requests.
type Goroutines struct {
	Requests    int `json:"requests"`
	KeepAlive   int `json:"keepalive"`    // all on one connection
	NoKeepAlive int `json:"no_keepalive"` // each on its own
}

// Gained is how many milliseconds a request's latency rose by against the baseline.
func (r RequestFigures) Gained() float64 {
	if r.Change == nil || r.Change.Value == -1 {
		return 0
	}
	return r.Metrics[r.Change.Metric].Value * r.Change.Value / (1 + r.Change.Value)
}
