package wire

import (
	"net/http"

	"routebench/internal/workload/scenario"
)

// App is an application to build, and the requests to put to it.
type App struct {
	Root     scenario.Group
	Messages []Message
}

// Message is a request that may have headers and a body.
type Message struct {
	Method, Target string
	Header         http.Header
	Body           []byte
	Trail          []Step // that it must leave, where that is known
}

// Step is one thing that the harness saw happen to a request.
type Step struct {
	Kind   StepKind
	Number int // of the route or the mark, or the order's total
	Values []string
}

// StepKind says what took a step.
type StepKind int

// The kinds of step.
const (
	StepRoute StepKind = iota // a handler read its values
	StepMark                  // a middleware passed the request on
	StepOrder                 // a handler totalled an order
)

// OrderStep is the step that gives a receipt.
func OrderStep(receipt scenario.Receipt) Step {
	return Step{StepOrder, receipt.Total, []string{receipt.Shop, receipt.Currency, receipt.Customer}}
}

// Outcome is what became of one Message.
type Outcome struct {
	Status int
	Header http.Header
	Body   []byte
	Trail  []Step
	Panic  string // that nothing recovered
}
