package view

import (
	"slices"
	"strings"

	"routebench/internal/result"
)

// Session says what was really spoken to a row's server, or is "" where that is not known.
func Session(row result.Row) string {
	if row.Load == nil || row.Load.Session == nil {
		return ""
	}
	s := row.Load.Session
	return strings.Join(present(s.Protocol, s.TLSVersion, s.Cipher, s.KeyExchange), ", ")
}

func sessions(rows []result.Row) (distinct []string) {
	for _, row := range rows {
		if session := Session(row); session != "" && !slices.Contains(distinct, session) {
			distinct = append(distinct, session)
		}
	}
	return distinct
}

// SharedSession is the one that all rows have. Only running servers can differ in theirs.
func SharedSession(rows []result.Row) string {
	distinct := sessions(rows)
	if len(distinct) > 1 {
		return "protocols differ"
	}
	return strings.Join(distinct, "")
}
