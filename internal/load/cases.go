package load

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"routebench/internal/result"
	"routebench/internal/suggest"
	"routebench/internal/workload"
)

// Case is one work under one set of conditions.
type Case struct {
	Work
	Params result.Params
	SLO    *SLO
}

// Choice is what the user asked to measure. An empty list means the scenario's default.
type Choice struct {
	Scenarios   []string
	Connections []int
	Delays      []time.Duration
	Tables      []workload.Case
	Rate        float64
	SLO         *SLO
	Pipeline    int
	NoKeepAlive bool
	Seed        uint64
}

// Cases lists every combination of the choice.
func (c Choice) Cases() ([]Case, error) {
	if err := c.validate(); err != nil {
		return nil, err
	}
	var cases []Case
	for _, scenario := range distinct(c.Scenarios) {
		switch scenario {
		case Delay:
			for _, delay := range distinctOr(c.Delays, 0, 10*time.Millisecond, time.Second) {
				params := result.Params{DelayMS: new(milliseconds(delay))}
				cases = append(cases, c.vary(NewWork(scenario, delay, c.Seed), params, 100, 1000)...)
			}
		case API:
			for _, table := range c.Tables {
				cases = append(cases, c.vary(NewAPIWork(table), table.Params, 100)...)
			}
		case JSON:
			cases = append(cases, c.vary(NewWork(scenario, 0, c.Seed), result.Params{}, 400)...)
		case Own:
			cases = append(cases, c.vary(Work{Scenario: Own, Description: "your own request"}, result.Params{}, 100)...)
		default:
			cases = append(cases, c.vary(NewWork(scenario, 0, c.Seed), result.Params{}, 100)...)
		}
	}
	return cases, nil
}

// vary makes a case of the work for each number of connections.
func (c Choice) vary(work Work, params result.Params, usual ...int) (cases []Case) {
	params.Rate, params.NoKeepAlive = c.Rate, c.NoKeepAlive
	if c.Pipeline > 1 {
		params.Pipeline = c.Pipeline
	}
	if c.SLO != nil {
		params.SLO = c.SLO.String()
	}
	for _, params.Connections = range distinctOr(c.Connections, usual...) {
		cases = append(cases, Case{work, params, c.SLO})
	}
	return cases
}

// CheckScenario refuses a name that is no scenario's.
func CheckScenario(name string) error {
	if slices.Contains(Scenarios, name) {
		return nil
	}
	return fmt.Errorf("no scenario is named %q%s", name, suggest.Hint(name, Scenarios))
}

// CheckDelay refuses a delay that DELAY_MS cannot hold.
func CheckDelay(delay time.Duration) error {
	if delay < 0 || delay > time.Minute || delay%time.Millisecond != 0 {
		return fmt.Errorf("--delay must be whole milliseconds from 0 to a minute, not %v", delay)
	}
	return nil
}

func (c Choice) validate() error {
	for _, delay := range c.Delays {
		if err := CheckDelay(delay); err != nil {
			return err
		}
	}
	switch {
	case len(c.Delays) > 0 && !slices.Contains(c.Scenarios, Delay):
		return errors.New("--delay belongs to the delay scenario; add that to --scenario")
	case len(c.Tables) > 0 && !slices.Contains(c.Scenarios, API):
		return errors.New("a table belongs to the api scenario; add that to --scenario")
	case c.Rate != 0 && c.SLO != nil:
		return errors.New("--slo searches for the rate, so leave out --rate")
	}
	return nil
}

// RankedBy is the metric that orders the case's rows.
func (c Case) RankedBy() string {
	switch {
	case c.SLO != nil:
		return result.SustainedRate
	case c.Params.Rate > 0:
		return result.LatencyP99
	}
	return result.RequestsPerSecond
}

// figure writes a value of the RankedBy metric.
func (c Case) figure(value float64) string {
	if c.RankedBy() == result.LatencyP99 {
		return fmt.Sprintf("%.2f ms", value)
	}
	return fmt.Sprintf("%.0f req/s", value)
}

func distinct[T comparable](values []T) (unique []T) {
	for _, value := range values {
		if !slices.Contains(unique, value) {
			unique = append(unique, value)
		}
	}
	return unique
}

func distinctOr[T comparable](values []T, usual ...T) []T {
	if len(values) == 0 {
		return usual
	}
	return distinct(values)
}

func milliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }
