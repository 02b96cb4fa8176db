package rounds

import (
	"context"
	"slices"
	"testing"

	"routebench/internal/result"
)

func TestOrderGivesAllOneMeanPosition(t *testing.T) {
	positions, firsts := make([]int, 5), map[int]bool{}
	for round := range 12 {
		order := Order(5, round, 7)
		firsts[order[0]] = true
		for position, subject := range order {
			positions[subject] += position
		}
	}
	for subject, sum := range positions {
		if sum != 24 || len(firsts) < 3 {
			t.Errorf("subject %d: positions add up to %d; %d subjects ever start first", subject, sum, len(firsts))
		}
	}
}

func TestSummarizeTakesZeros(t *testing.T) {
	got := Summarize([]result.Sample{{Round: 0}, {Round: 1}, {Round: 2, Value: 3}})
	if got.Value != 1 || got.Low != 0 || got.High < 3 {
		t.Errorf("got %+v", got)
	}
}

func TestLooksAddRoundsAndTheirMarksAreKept(t *testing.T) {
	var played [][2]int
	rows := Loop{
		Planned: 3,
		Play:    func(first, end int) { played = append(played, [2]int{first, end}) },
		Rows:    func() []result.Row { return make([]result.Row, 1) },
		Look: func(rows []result.Row, look int) int {
			rows[0].Change = &result.Change{Value: float64(look)}
			return []int{3, 6, 0}[look]
		},
	}.Run(t.Context())
	if !slices.Equal(played, [][2]int{{0, 3}, {3, 6}, {6, 12}}) || rows[0].Change.Value != 2 {
		t.Errorf("played %v, and kept %+v", played, rows[0].Change)
	}
}

func TestAnInterruptedLoopGivesNoRows(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	loop := Loop{Planned: 1, Play: func(int, int) { cancel() }, Rows: func() []result.Row { return make([]result.Row, 1) }}
	if rows := loop.Run(ctx); rows != nil {
		t.Errorf("got %v", rows)
	}
}
