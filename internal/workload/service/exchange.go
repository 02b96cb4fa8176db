// Package service holds the requests that an application of groups and middleware
// is sent, and judges its answers. Both run and load take them from here.
package service

import (
	"bytes"
	"fmt"
	"mime"
	"net/http"
	"slices"
	"strings"

	"routebench/internal/loadgen"
	"routebench/internal/printable"
	"routebench/internal/result"
	"routebench/internal/wire"
	"routebench/internal/workload/scenario"
)

// Exchange is a request with what must come of it.
type Exchange struct {
	wire.Message
	Want Want
	// Cause is what another status says about the subject, as in "does not check the token".
	Cause string
	// Detail is what sets the request apart, beyond its method and target.
	Detail string
}

// Want is a right answer.
type Want struct {
	Status int // or AnyClientError
	Body   []byte
	Match  Match

	CopiesID bool // the request's id must come back
}

// AnyClientError stands for the statuses from 400 to 499.
const AnyClientError = 4

// Match says how a body is compared.
type Match int

// The ways to compare a body.
const (
	AnyBody Match = iota
	SameBytes
	SameJSON
	Contains
)

// Name is the request as a report shows it.
func (e Exchange) Name() string { return strings.TrimSpace(e.Method + " " + e.Target + " " + e.Detail) }

// Problem is the exchange's, where got came in place of the right answer.
func (e Exchange) Problem(cause, got string) *result.Problem {
	return &result.Problem{Kind: result.ProblemWrongAnswer, Cause: cause, Request: e.Name(), Expected: e.Want.String(), Got: got}
}

// Judge returns nil for a right answer.
func (e Exchange) Judge(status int, header http.Header, body []byte) *result.Problem {
	mediaType, _, _ := mime.ParseMediaType(header.Get("Content-Type")) // empty where it is malformed
	id, copied := e.Header.Get(scenario.RequestIDHeader), header.Values(scenario.RequestIDHeader)
	var problem *result.Problem
	switch {
	case !e.Want.allows(status, body):
		problem = e.Problem(e.Cause, describe(status, body))
	case e.Want.Match == SameJSON && mediaType != scenario.JSONType:
		problem = e.Problem("does not label its JSON", fmt.Sprintf("Content-Type %q", header.Get("Content-Type")))
		problem.Expected = "Content-Type " + scenario.JSONType
	case e.Want.CopiesID && !slices.Equal(copied, []string{id}):
		problem = e.Problem("does not copy the request's id", fmt.Sprintf("status %d with %s %q", status, scenario.RequestIDHeader, copied))
		problem.Expected = fmt.Sprintf("%s %q", scenario.RequestIDHeader, []string{id})
	}
	return problem
}

func (w Want) allows(status int, body []byte) bool {
	if status != w.Status && (w.Status != AnyClientError || status/100 != 4) {
		return false
	}
	switch w.Match {
	case SameBytes:
		return bytes.Equal(body, w.Body)
	case SameJSON:
		return loadgen.SameJSON(body, w.Body)
	case Contains:
		return bytes.Contains(body, w.Body)
	}
	return true
}

func (w Want) String() string {
	switch {
	case w.Status == AnyClientError:
		return "a status from 400 to 499"
	case w.Match == Contains:
		return fmt.Sprintf("status %d, a body that contains %q", w.Status, w.Body)
	}
	return describe(w.Status, w.Body)
}

func describe(status int, body []byte) string {
	const shown = 200
	switch {
	case len(body) == 0:
		return fmt.Sprint("status ", status)
	case len(body) > shown:
		return fmt.Sprintf("status %d, a body starting %#q", status, body[:shown])
	}
	return fmt.Sprintf("status %d, %#q", status, bytes.TrimSuffix(body, []byte("\n")))
}

// MarkWrong gives a row a problem, unless it has one of that cause.
func MarkWrong(row *result.Row, problem result.Problem) {
	if slices.ContainsFunc(row.Problems, func(p result.Problem) bool { return p.Cause == problem.Cause }) {
		return
	}
	problem.Got = printable.Line(problem.Got)
	if row.Status == result.OK {
		row.Status, row.Reason = result.Wrong, printable.Shorten(fmt.Sprintf("%s: %s got %s", problem.Cause, problem.Request, problem.Got), 200)
	}
	row.Problems = append(row.Problems, problem)
}
