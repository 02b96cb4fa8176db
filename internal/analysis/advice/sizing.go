package advice

import (
	"cmp"
	"math"
	"slices"

	"routebench/internal/result"
)

// sizings size every subject of a case, since only those that took turns can be compared.
func sizings(document *result.Document, whole, common result.Group, rate float64) (sizings []result.Sizing) {
	for _, group := range []result.Group{whole, common} {
		sizing := result.Sizing{
			Table: group.Table, Params: group.Params, Routes: group.Routes,
			Rate: rate, Workers: max(document.Settings.Workers, 1), Negligible: negligible,
		}
		for _, row := range where(group.Rows, passed) {
			if row.Rank == 1 {
				sizing.Leaders = append(sizing.Leaders, row.ID)
			}
			if _, metered := row.Metrics[result.ServerCPUPerRequest]; metered && row.Rankable() {
				sizing.Needs = append(sizing.Needs, need(row, rate, sizing.Workers))
			} else {
				sizing.Unsized = append(sizing.Unsized, row.ID)
			}
		}
		sizing.NoisyTie = len(sizing.Leaders) > 1 && slices.ContainsFunc(group.Rows, func(row result.Row) bool { return row.Rank == 1 && row.Warned(result.Noisy) })
		slices.SortStableFunc(sizing.Needs, func(a, b result.Need) int { return cmp.Compare(a.Cores, b.Cores) })
		if len(sizing.Needs)+len(sizing.Unsized) > 0 {
			sizings = append(sizings, sizing)
		}
	}
	return sizings
}

// need scales the measured server out, since nothing is known of a larger one.
func need(row result.Row, rate float64, workers int) result.Need {
	cpu := row.Metrics[result.ServerCPUPerRequest]
	cores := func(micros float64) float64 { return micros * rate / 1e6 }
	servers := cores(cpu.Value) / float64(workers)
	if most := capacity(row); most > 0 {
		servers = max(servers, rate/most) // which is more for one that cannot use all its workers
	}
	servers = max(math.Ceil(servers), 1)
	n := result.Need{
		ID: row.ID, Cores: cores(cpu.Value), CoresLow: cores(cpu.Low), CoresHigh: cores(cpu.High),
		Servers: int64(servers), MemoryBytes: servers * row.Metrics[result.ServerRSS].Value,
	}
	if routing := row.Metrics[result.RoutingCPUPerRequest]; routing.AboveZero() {
		n.RoutingCores = min(cores(routing.Value), n.Cores)
	}
	return n
}

// capacity is the most requests a second that one server answers, or 0 where the run did not show that.
func capacity(row result.Row) float64 {
	switch {
	case row.AtLeast(), row.Params.Rate > 0, row.Warned(result.ConnectionBound):
		return 0
	case row.Params.SLO != "":
		return row.Metrics[result.SustainedRate].Value
	}
	return row.Metrics[result.RequestsPerSecond].Value
}
