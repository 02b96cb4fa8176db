package job

import (
	"context"
	"fmt"
	"slices"

	"routebench/internal/load"
	"routebench/internal/suggest"
	"routebench/internal/workload/scenario"
)

// loadCases completes a choice with its scenarios and tables, and lists its cases.
// fallback is the scenario where none is named and nothing implies one.
func (a *App) loadCases(ctx context.Context, choice load.Choice, names []string, tables Tables, fallback *scenario.Scenario) (_ []load.Case, err error) {
	switch {
	case len(names) > 0:
		choice.Scenarios, err = scenariosNamed(names)
	case tables.given():
		choice.Scenarios = append(choice.Scenarios, scenario.API)
	case choice.Delays != nil:
		choice.Scenarios = append(choice.Scenarios, scenario.Delay)
	default:
		choice.Scenarios = append(choice.Scenarios, fallback)
	}
	if err != nil {
		return nil, err
	}
	if tables.given() || slices.Contains(choice.Scenarios, scenario.API) {
		chosen, err := a.readTables(ctx, tables, choice.Seed)
		if err != nil {
			return nil, err
		}
		if choice.Tables, err = chosen.served(choice.Seed); err != nil {
			return nil, err
		}
	}
	return choice.Cases()
}

func scenariosNamed(names []string) (scenarios []*scenario.Scenario, err error) {
	if slices.Equal(names, []string{"all"}) {
		return scenario.All, nil
	}
	for _, name := range names {
		s := scenario.Named(name)
		if s == nil {
			return nil, fmt.Errorf("no scenario is named %q%s", name, suggest.Hint(name, scenario.Names(true)))
		}
		scenarios = append(scenarios, s)
	}
	return scenarios, nil
}
