package rank_test

import (
	"slices"
	"testing"

	"routebench/internal/analysis/rank"
	"routebench/internal/result"
	"routebench/internal/rounds"
)

func rowOf(metric string, values ...float64) result.Row {
	var samples []result.Sample
	for round, value := range values {
		samples = append(samples, result.Sample{Round: round, Value: value})
	}
	return result.Row{Status: result.OK, Metrics: result.Metrics{metric: rounds.Summarize(samples)}}
}

func ranksOf(rows []result.Row, metric string) []int {
	rank.Assign(rows, metric)
	var ranks []int
	for _, row := range rows {
		ranks = append(ranks, row.Rank)
	}
	return ranks
}

func TestRankNeedsBothSignificanceAndMargin(t *testing.T) {
	rows := []result.Row{
		rowOf(result.NsPerRequest, 100, 200, 100, 150, 100, 100),
		rowOf(result.NsPerRequest, 102, 204, 102, 153, 102, 102), // significant, but within the margin
		rowOf(result.NsPerRequest, 110, 221, 109, 165, 111, 110), // apart only when paired
		rowOf(result.NsPerRequest, 70, 400, 80, 300, 150, 70),    // 15% slower, but not significantly
		rowOf(result.NsPerRequest, 1, 1, 1, 1, 1, 1),
		{Status: result.Wrong},
	}
	rows[4].Warn(result.Serialized, "", "", "")
	if got := ranksOf(rows, result.NsPerRequest); !slices.Equal(got, []int{1, 1, 3, 1, 0, 0}) {
		t.Errorf("ranks %v", got)
	}
}

func TestMoreThroughputRanksHigher(t *testing.T) {
	rows := []result.Row{rowOf(result.RequestsPerSecond, 100, 101, 99), rowOf(result.RequestsPerSecond, 200, 203, 199)}
	if got := ranksOf(rows, result.RequestsPerSecond); !slices.Equal(got, []int{2, 1}) {
		t.Errorf("ranks %v", got)
	}
}
