// Package rounds holds what run and load share: the loop of rounds and looks, the
// order of turns, and the summary of samples.
//
// A round gives one sample of each subject. A look ranks the rounds so far, and
// lets a gate ask for more.
package rounds

import (
	"context"
	"math/rand/v2"
	"slices"

	"routebench/internal/result"
)

// Look sees a case's ranked rows, and returns how many more rounds it wants.
// Looks count from 0.
type Look func(rows []result.Row, look int) (moreRounds int)

// Loop is the measurement of one case.
type Loop struct {
	Case    result.Case
	Planned int
	// Play plays the rounds from first up to, but without, end.
	Play func(first, end int)
	// Rows summarises all rounds so far, without ranks.
	Rows func() []result.Row
	Look Look // optional
}

// Run plays the planned rounds, and as many more as the looks ask for. The rows
// that it returns are the ones that the last look saw. It returns nil if ctx has ended.
func (l Loop) Run(ctx context.Context) (rows []result.Row) {
	for played, more, look := 0, l.Planned, 0; more > 0; look++ {
		l.Play(played, played+more)
		if ctx.Err() != nil {
			return nil
		}
		played, more = played+more, 0
		rows = l.Rows()
		Rank(rows, l.Case.RankedBy)
		if l.Look != nil {
			more = l.Look(rows, look)
		}
	}
	return rows
}

// Order returns the order in which n subjects start in a round. Each shuffle is
// followed by its reverse, so that over two rounds all have one mean position.
func Order(n, round int, seed uint64) []int {
	order := rand.New(rand.NewPCG(seed, uint64(round/2))).Perm(n)
	if round%2 == 1 {
		slices.Reverse(order)
	}
	return order
}
