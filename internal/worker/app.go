package worker

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"routebench/internal/route"
	"routebench/internal/wire"
	"routebench/internal/workload/scenario"
)

// Service is what the adapter package makes of a subject's second file.
type Service struct {
	// Builder is like Subject's, for an application of groups and middleware.
	Builder func(scenario.Group) (func() (Router, error), error)
	// Attach gives a prepared call the headers and body of its message.
	Attach func(*Call, *wire.Message)
}

func (s Subject) appBuilder(root scenario.Group) (func() (Router, error), error) {
	if s.Service == nil {
		return nil, errors.New("the file that its manifest names as service does not call adapter.Service")
	}
	return s.Service.Builder(root)
}

func (s Subject) prepareMessage(conn Conn, message *wire.Message) Call {
	call := conn.Prepare(message.Method, message.Target)
	if message.Header != nil {
		s.Service.Attach(&call, message)
	}
	return call
}

// NewHandler makes an endpoint's handler. keys read the parameters of its path.
func NewHandler(endpoint scenario.Endpoint, keys []string) *Handler {
	if endpoint.Handler == scenario.ReadQuery {
		keys = endpoint.Keys
	}
	h := &Handler{index: endpoint.Number, keys: keys, catchAll: route.MustParse(endpoint.Line).HasCatchAll(), panics: endpoint.Handler == scenario.Panic}
	if endpoint.Text != "" {
		h.text = []byte(endpoint.Text)
	}
	return h
}

// trail takes the steps of a request that is being tried. Otherwise it is nil.
var trail *[]wire.Step

func leave(step wire.Step) {
	if trail != nil {
		step.Values = slices.Clone(step.Values)
		for i, value := range step.Values {
			step.Values[i] = strings.Clone(value) // a router may use its bytes again
		}
		*trail = append(*trail, step)
	}
}

// respondInApp is what an endpoint that has read its values does, unless it is timed.
func respondInApp(h *Handler, values []string) (string, []byte) {
	if h.panics {
		panic("the service was asked to panic")
	}
	leave(wire.Step{Kind: wire.StepRoute, Number: h.index, Values: values})
	return scenario.PlainText, h.text
}

func markDigest(number int) uint64 { return ^uint64(number) }

// Mark shows that a middleware ran.
func Mark(number int) {
	if mode == modeSum {
		checksum = chain(checksum, markDigest(number))
		return
	}
	leave(wire.Step{Kind: wire.StepMark, Number: number})
}

// Place totals an order, and shows that it did.
func Place(order *scenario.Order, shop, currency string) scenario.Receipt {
	receipt := scenario.ReceiptFor(order, shop, currency)
	if mode == modeSum {
		checksum = chain(checksum, mix(mix(mix(routeDigest(receipt.Total), shop), currency), order.Customer))
	} else if trail != nil {
		leave(wire.OrderStep(receipt))
	}
	return receipt
}

// stepDigest is what a step adds to the checksum when it is timed.
func stepDigest(step wire.Step) uint64 {
	if step.Kind == wire.StepMark {
		return markDigest(step.Number)
	}
	digest := routeDigest(step.Number)
	for _, value := range step.Values {
		digest = mix(digest, value)
	}
	return digest
}

// try reports what an application does with its messages.
func (o *observer) try(app *wire.App) (loaded wire.Loaded, outcomes []wire.Outcome) {
	build, err := o.subject.appBuilder(app.Root)
	if err == nil {
		o.router, err = attempt(build)
	}
	if err != nil {
		return wire.Loaded{Refusal: err.Error()}, nil
	}
	mode, respond, o.conn = modeRespond, respondInApp, o.newConn()
	outcomes = make([]wire.Outcome, len(app.Messages))
	for i := range app.Messages {
		o.tryMessage(&app.Messages[i], &outcomes[i])
	}
	return loaded, outcomes
}

func (o *observer) tryMessage(message *wire.Message, outcome *wire.Outcome) {
	trail = &outcome.Trail
	defer func() {
		trail = nil
		if thrown := recover(); thrown != nil {
			outcome.Panic, o.conn = fmt.Sprint("panic: ", thrown), o.newConn()
		}
	}()
	call := o.subject.prepareMessage(o.conn, message)
	o.conn.Call(&call)
	status, header, body := o.conn.Response()
	outcome.Status, outcome.Header, outcome.Body = status, header.Clone(), slices.Clone(body[:min(len(body), maxBody)])
}
