package load

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"routebench/internal/result"
	"routebench/internal/workload"
	"routebench/internal/workload/mix"
	"routebench/internal/workload/scenario"
)

// Case is one work under one set of conditions.
type Case struct {
	Work
	Params result.Params
	SLO    *SLO
	// Costed are the subjects whose routing cost is known from a table that holds this one.
	Costed []string
}

// OnTable is the case with another table.
func (c Case) OnTable(table workload.Case) Case {
	c.Work, c.Params.TableHash = newTableWork(c.Scenario, table), table.Params.TableHash
	return c
}

// Choice is what the user asked to measure. An empty list means the scenario's default.
type Choice struct {
	Scenarios   []*scenario.Scenario
	Connections []int
	Delays      []time.Duration
	Tables      []workload.Case
	Mix         *mix.Mix
	Rate        float64
	RampTo      float64
	SLO         *SLO
	Pipeline    int
	NoKeepAlive bool
	Protocol
	Seed uint64
}

// Protocol is how servers are spoken to.
type Protocol struct {
	TLS, HTTP2 bool
	Streams    int
}

// Given reports whether it is other than plain HTTP/1.1.
func (p Protocol) Given() bool { return p.TLS || p.HTTP2 }

func (p Protocol) addTo(params result.Params) result.Params {
	if params.TLS, params.HTTP2 = p.TLS, p.HTTP2; p.Streams > 1 {
		params.Streams = p.Streams
	}
	return params
}

// Cases lists every combination of the choice.
func (c Choice) Cases() ([]Case, error) {
	if err := c.validate(); err != nil {
		return nil, err
	}
	var cases []Case
	for _, s := range distinct(c.Scenarios) {
		switch {
		case s.Waits:
			for _, delay := range distinctOr(c.Delays, 0, 10*time.Millisecond, time.Second) {
				cases = append(cases, c.vary(newWork(s, delay, c.Seed), result.Params{DelayMS: new(result.Milliseconds(delay))})...)
			}
		case s == Mixed:
			cases = append(cases, c.vary(newMixedWork(c.Mix), result.Params{MixHash: c.Mix.Hash()})...)
		case s.TakesTable:
			for _, table := range c.Tables {
				cases = append(cases, c.vary(newTableWork(s, table), table.Params)...)
			}
		default:
			cases = append(cases, c.vary(newWork(s, 0, c.Seed), result.Params{})...)
		}
	}
	return cases, nil
}

// vary makes a case of the work for each number of connections.
func (c Choice) vary(work Work, params result.Params) (cases []Case) {
	params = c.addTo(params)
	params.Rate, params.RampTo, params.NoKeepAlive = c.Rate, c.RampTo, c.NoKeepAlive
	if c.Pipeline > 1 {
		params.Pipeline = c.Pipeline
	}
	if c.SLO != nil {
		params.SLO = c.SLO.String()
	}
	for _, params.Connections = range distinctOr(c.Connections, work.Scenario.Connections...) {
		cases = append(cases, Case{Work: work, Params: params, SLO: c.SLO})
	}
	return cases
}

// checkDelay refuses a delay that DELAY_MS cannot hold.
func checkDelay(delay time.Duration) error {
	if delay < 0 || delay > time.Minute || delay%time.Millisecond != 0 {
		return fmt.Errorf("--delay must be whole milliseconds from 0 to a minute, not %v", delay)
	}
	return nil
}

func (c Choice) validate() error {
	for _, delay := range c.Delays {
		if err := checkDelay(delay); err != nil {
			return err
		}
	}
	switch {
	case len(c.Delays) > 0 && !slices.Contains(c.Scenarios, scenario.Delay):
		return errors.New("--delay belongs to the delay scenario; add that to --scenario")
	case len(c.Tables) > 0 && !slices.Contains(c.Scenarios, scenario.API):
		return errors.New("a table belongs to the api scenario; add that to --scenario")
	case c.Rate != 0 && c.SLO != nil:
		return errors.New("--slo searches for the rate, so leave out --rate")
	}
	return nil
}

// Describe gives the case as a result records it.
func (c Case) Describe() result.Case {
	described := result.Case{Description: c.Scenario.Description}
	if c.Table != nil {
		described = c.Table.Case
		described.Table = c.Table.Name
	}
	described.Name, described.Params, described.RankedBy = c.Scenario.Name, c.Params, result.RankingMetric("load", c.Params)
	if c.Mix != nil {
		described.Notes = c.Mix.Notes
	}
	if c.Own && c.Params.Rate > 0 && c.Params.RampTo == 0 {
		described.GatedBy = result.LatencyP50
	}
	described.Notes = slices.Clone(described.Notes)
	return described
}

// isWatched reports whether the case may run long, and so shows its figures as it goes and keeps them if it is interrupted.
func (c Case) isWatched() bool { return c.SLO == nil && (c.Own || c.Params.Rate > 0) }

// slots is how many requests can be in flight at once.
func (c Case) slots() int { return c.Params.Connections * c.Params.Depth() }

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
