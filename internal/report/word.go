package report

import (
	"routebench/internal/report/view"
	"routebench/internal/result"
)

// Word fills in a document's prose fields from the data behind them: each change's
// reason, and the verdict. Call it before the document is saved or drawn.
func Word(doc *result.Document) {
	for _, row := range doc.Results {
		if row.Change != nil {
			row.Change.Reason = view.ChangeReason(row)
		}
	}
	if doc.Advice != nil || doc.Table != nil {
		doc.Verdict = view.Verdict(doc)
	}
}

// WhyUnranked says in one line why a row is not rankable.
func WhyUnranked(row result.Row) string { return view.WhyUnranked(row) }
