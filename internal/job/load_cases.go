package job

import (
	"context"
	"slices"

	"routebench/internal/load"
	"routebench/internal/workload/scenario"
)

// loadCases completes a choice with its scenarios and tables, and lists its cases.
// fallback is the scenario where nothing implies another.
func (a *App) loadCases(ctx context.Context, choice load.Choice, tables Tables, fallback string) ([]load.Case, error) {
	switch {
	case slices.Equal(choice.Scenarios, []string{"all"}):
		choice.Scenarios = scenario.Names(true)
	case len(choice.Scenarios) > 0:
		for _, name := range choice.Scenarios {
			if err := load.CheckScenario(name); err != nil {
				return nil, err
			}
		}
	case tables.given():
		choice.Scenarios = []string{scenario.API.Name}
	case choice.Delays != nil:
		choice.Scenarios = []string{scenario.Delay.Name}
	default:
		choice.Scenarios = []string{fallback}
	}
	if tables.given() || slices.Contains(choice.Scenarios, scenario.API.Name) {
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
