package advice

import (
	"slices"

	"routebench/internal/result"
)

// negligible is the share of one CPU core under which a difference decides nothing.
const negligible = 0.02

func ranked(group result.Group) []result.Row {
	return where(group.Rows, func(row result.Row) bool { return row.Rank > 0 })
}

// speed judges the first of the three cases in which any subject has a rank.
func speed(traffic, all, common result.Group, rate float64) *result.Speed {
	cases := where([]result.Group{traffic, all, common}, func(group result.Group) bool { return len(ranked(group)) > 0 })
	if len(cases) == 0 {
		return nil
	}
	rows := ranked(cases[0])
	leaders := where(rows, func(row result.Row) bool { return row.Rank == rows[0].Rank })
	s := &result.Speed{
		Case: cases[0].Name, Routes: cases[0].Routes, Rate: rate, Negligible: negligible,
		OthersOnCommon: len(ranked(common)) > len(rows),
		NoisyTie:       len(leaders) > 1 && slices.ContainsFunc(leaders, func(row result.Row) bool { return row.Warned(result.Noisy) }),
	}
	cores := func(row result.Row) float64 { return row.Metrics[result.NsPerRequest].Value * rate / 1e9 }
	for _, row := range rows {
		s.Costs = append(s.Costs, result.Cost{
			ID: row.ID, Rank: row.Rank, NsPerRequest: row.Metrics[result.NsPerRequest].Value,
			Cores: cores(row), Matters: cores(row)-cores(rows[0]) >= negligible,
		})
	}
	return s
}
