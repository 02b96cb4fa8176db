package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"routebench/internal/load"
	"routebench/internal/workload"
)

func (f *loadFlags) cases(a *app, remote bool) (_ []load.Case, err error) {
	choice := f.choice
	choice.Seed = f.seed
	if choice.Scenarios, err = f.scenarios(remote); err != nil {
		return nil, err
	}
	switch {
	case f.given("rate") && !(choice.Rate > 0):
		return nil, errors.New("--rate must be above zero; leave it out for a closed loop")
	case f.given("slo") && f.given("fail-over"):
		return nil, errors.New("--fail-over gates throughput, or p99 under --rate, so leave out --slo")
	case choice.Pipeline < 1:
		return nil, errors.New("--pipeline must be at least 1")
	case remote && slices.Contains(choice.Scenarios, load.Delay) && len(choice.Delays) != 1:
		return nil, errors.New("with --url, the delay scenario needs one --delay: the one that the server has")
	}
	if f.given("slo") {
		if choice.SLO, err = load.ParseSLO(f.slo); err != nil {
			return nil, fmt.Errorf("--slo: %w", err)
		}
	}
	if f.table.given() || slices.Contains(choice.Scenarios, load.API) {
		if choice.Tables, err = f.table.served(a, f.seed); err != nil {
			return nil, err
		}
	}
	return choice.Cases()
}

// scenarios takes the default from the other flags.
func (f *loadFlags) scenarios(remote bool) ([]string, error) {
	switch {
	case slices.Equal(f.choice.Scenarios, []string{"all"}):
		return load.Scenarios, nil
	case len(f.choice.Scenarios) > 0:
	case f.table.given():
		return []string{load.API}, nil
	case f.given("delay"):
		return []string{load.Delay}, nil
	case remote:
		return []string{load.Own}, nil
	default:
		return []string{load.Hello}, nil
	}
	for _, name := range f.choice.Scenarios {
		if err := load.CheckScenario(name); err != nil {
			return nil, err
		}
	}
	return f.choice.Scenarios, nil
}

// served gives the tables for the api scenario: each whole, or in the mix of its traffic.
func (f *tableFlags) served(a *app, seed uint64) ([]workload.Case, error) {
	t, err := f.load(a, seed)
	switch {
	case err != nil:
		return nil, err
	case t.user != nil && t.user.Traffic != nil:
		return []workload.Case{workload.Traffic(t.user.Table, *t.user.Traffic, seed)}, nil
	case t.user != nil:
		return []workload.Case{workload.Whole(workload.UserAll, "every one of your routes", t.user.Table, seed)}, nil
	}
	var whole []workload.Case
	for _, c := range t.builtIn {
		if c.Sweep && c.Params.Procs == 0 && !slices.ContainsFunc(whole, func(w workload.Case) bool { return w.Params.TableHash == c.Params.TableHash }) {
			whole = append(whole, c)
		}
	}
	if whole == nil {
		return nil, errors.New("the api scenario serves whole tables; give --suite one such as github, parse or gplus")
	}
	return whole, nil
}

// delayList reads durations, and takes a bare number for milliseconds.
type delayList []time.Duration

func (l *delayList) Type() string { return "list" }

func (l *delayList) String() string { return "" }

func (l *delayList) Set(list string) error {
	for item := range strings.SplitSeq(list, ",") {
		item = strings.TrimSpace(item)
		delay, err := time.ParseDuration(item)
		if err != nil {
			if delay, err = time.ParseDuration(item + "ms"); err != nil {
				return fmt.Errorf("%q is not a time such as 10ms", item)
			}
		}
		*l = append(*l, delay)
	}
	return nil
}
