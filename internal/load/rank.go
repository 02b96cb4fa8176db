package load

import (
	"routebench/internal/result"
	"routebench/internal/rounds"
)

func ranked(c Case, entrants []*entrant) []result.Row {
	rows := make([]result.Row, len(entrants))
	for i, e := range entrants {
		rows[i] = e.summarize()
	}
	rounds.Rank(rows, c.RankedBy())
	return rows
}

// Describe gives the case as a result records it.
func (c Case) Describe() result.Case {
	described := result.Case{Name: c.Scenario, Params: c.Params, Description: c.Description, RankedBy: c.RankedBy()}
	if c.Table != nil {
		described.Routes, described.Requests, described.Notes = c.Table.Routes, c.Table.Requests, c.Table.Notes
	}
	return described
}
