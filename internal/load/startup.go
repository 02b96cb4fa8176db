package load

import (
	"context"
	"slices"
	"time"

	"routebench/internal/result"
	"routebench/internal/rounds"
)

// restLimit is how long a server gets to finish starting once one of its workers has answered.
const restLimit = 2 * time.Second

// startups are a target's samples, one from the first process of each round.
type startups struct {
	milliseconds, idleBytes []result.Sample
	rounds                  int // one more than the last that was sampled
}

// timesStart reports whether the target's next launch is a sample. No other server may run meanwhile.
func (b *caseRun) timesStart(t *target) bool {
	return b.Case.Table != nil && !t.Borrowed && t.twinOf == nil && t.startups.rounds != b.round+1
}

// timeStart ends at the first right answer, since some servers listen before they have
// built their router, and some build it for the first request.
func (in *instance) timeStart(ctx context.Context) {
	in.verify(ctx, in.requests[:1])
	took := time.Since(in.server.Launched())
	if !in.alive() {
		return
	}
	in.startups.rounds = in.round + 1
	if !in.server.Launched().IsZero() { // on another machine, the way there and back would be part of it
		in.startups.milliseconds = append(in.startups.milliseconds, result.Sample{Round: in.round, Value: result.Milliseconds(took)})
	}
	in.server.AwaitIdle(restLimit)
	if resident := in.server.Usage().Resident; resident > 0 {
		in.startups.idleBytes = append(in.startups.idleBytes, result.Sample{Round: in.round, Value: float64(resident)})
	}
}

func (s startups) addTo(metrics result.Metrics) {
	for name, samples := range map[string][]result.Sample{result.StartupMS: s.milliseconds, result.IdleRSS: s.idleBytes} {
		if samples != nil {
			metrics[name] = rounds.Summarize(slices.Clone(samples))
		}
	}
}
