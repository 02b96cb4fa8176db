package load

import (
	"context"
	"math"
	"time"

	"routebench/internal/result"
)

const (
	commonRounds = 4
	commonSlices = 4 // in each
)

// measureAtCommonRate measures the servers that the generator limited at one rate
// that all of them hold, where their CPU time can be compared.
func (b *caseRun) measureAtCommonRate(ctx context.Context, targets []*target, rows []result.Row) {
	var limited []*target
	rate := math.Inf(1)
	for i, row := range rows {
		_, metered := row.Metrics[result.ServerCPUPerRequest]
		if metered && row.Load.AtLeast && row.Rankable() {
			limited = append(limited, targets[i])
			rate = min(rate, row.Metrics[result.RequestsPerSecond].Value/2)
		}
	}
	if len(limited) < 2 {
		return
	}
	unit := math.Pow10(int(math.Log10(rate)) - 1)
	window := closedLoop{b}.timing().Total() / 3 / (commonRounds * commonSlices)
	schedule := b.paced(math.Floor(rate/unit)*unit, max(window, time.Millisecond))
	for round := range commonRounds {
		played := b.takeTurns(ctx, round, b.inOrder(limited, round), func(in *instance) turns {
			return turns{commonSlices, in.verifying(), schedule}
		})
		for t, round := range played {
			t.commonRounds = append(t.commonRounds, round)
		}
	}
}
