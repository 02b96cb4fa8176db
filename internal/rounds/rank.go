package rounds

import (
	"fmt"

	"routebench/internal/analysis/rank"
	"routebench/internal/result"
)

// Rank ranks a case's rows, and warns those whose interval is wide. A wide
// interval says nothing of its cause, so a row that is already warned noisy, on
// evidence of the machine's own, keeps that warning alone.
func Rank(rows []result.Row, metric string) {
	rank.Assign(rows, metric)
	for _, noise := range rank.Noisy(rows, metric) {
		symptom := fmt.Sprintf("its 95%% interval is wider than ±%.0f%%", 100*noise.Limit)
		if noise.Paired {
			symptom = fmt.Sprintf("its figures vary so much that a difference of %.0f%% from another subject could go unseen", 100*noise.Limit)
		}
		if !noise.Row.Warned(result.Noisy) {
			noise.Row.Warn(result.Noisy, symptom, "", "raise -d and --rounds")
		}
	}
}
