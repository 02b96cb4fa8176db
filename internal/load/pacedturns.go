package load

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"routebench/internal/load/diagnose"
)

const (
	leastPacedTurn  = 100 * time.Millisecond
	requestsInATurn = 20
)

// pacedTurns sets a user's services against each other at a fixed rate. One watch of each shows
// what only unbroken load does, such as a growing queue. Then they take short turns, because
// their medians would otherwise differ by the machine's moods.
type pacedTurns struct{ fixedRate }

// timing gives half of the time to the watch.
func (p pacedTurns) timing() Timing {
	half, rounds := cmp.Or(p.Duration, max(2*leastWatch, p.timeForP99()))/2, p.roundsOfTurns()
	return Timing{Rounds: rounds, Window: half / time.Duration(rounds), Watch: half}
}

func (p pacedTurns) play(ctx context.Context, round int, targets []*target) {
	timing, rate := p.timing(), p.Case.Params.Rate
	if round == 0 {
		p.watchEach(ctx, round, targets, timing.Watch)
		p.Progress.Advance(-len(targets)) // the turns count for this round
	}
	// A turn opens once as many requests are in flight as under unbroken load.
	var usual time.Duration
	var living []*target
	for _, t := range targets {
		if t.alive() && t.rounds != nil {
			living, usual = append(living, t), max(usual, min(t.rounds[0].FromSend.At(90), timing.Window))
		}
	}
	turn := max(leastPacedTurn, cyclesInASlice*usual, time.Duration(requestsInATurn/rate*float64(time.Second)))
	count := max(int(timing.Window/turn), 1)
	schedule := p.paced(rate, timing.Window/time.Duration(count))
	schedule.Settle += usual
	played := p.takeTurns(ctx, round+1, living, func(in *instance) turns { return turns{count, in.measured(), schedule} })
	for t, round := range played {
		t.turnRounds = append(t.turnRounds, round)
	}
}

func (p pacedTurns) reach() string {
	return fmt.Sprintf("Each server was watched for %s at a stretch, and then took short turns with the others. The medians are from the turns. "+
		"A pause that comes less often than that may have been missed; raise -d to catch it.", diagnose.Span(p.timing().Watch))
}
