package adapter

import (
	"fmt"
	"net/http"
	"strings"

	"routebench/internal/route"
	"routebench/internal/wire"
	"routebench/internal/worker"
	"routebench/internal/workload/scenario"
)

// Group is routes that share a prefix and middleware. The application itself is
// the group without a prefix. Register its Middleware, then its Groups, then its Routes.
type Group struct {
	Prefix     string // in the router's Syntax, after the prefixes of the groups around it
	FullPrefix string // with those
	Middleware []Middleware
	Groups     []Group
	Routes     []Endpoint
}

// Endpoint is a route of a group. Its Path follows the group's prefix, and may be empty.
type Endpoint struct {
	Route
	FullPath string
	Kind     Kind
}

// Kind is what an endpoint's handler does.
type Kind int

// The kinds of handler.
const (
	// ReadParams calls Serve or Answer, as a plain route does.
	ReadParams Kind = iota
	// ReadQuery calls them with a function that reads the query.
	ReadQuery
	// BindOrder binds the body to an [Order] and validates it, or else answers
	// 400. It then calls [Place] with an empty shop and currency, and writes nothing.
	BindOrder
	// PlaceOrder does the same, but gives Place the parameter "shop" and the query's
	// "currency". It answers 201, with the result as JSON.
	PlaceOrder
)

var kinds = map[scenario.HandlerKind]Kind{scenario.ReadQuery: ReadQuery, scenario.BindOrder: BindOrder, scenario.PlaceOrder: PlaceOrder}

// Order is a request's JSON body. Its method Validate returns an error for one that
// breaks a rule, and its binding tags state those rules for a framework that reads them.
type Order = scenario.Order

// Receipt is the answer to an Order.
type Receipt = scenario.Receipt

// Place totals a valid order.
func Place(order *Order, shop, currency string) Receipt { return worker.Place(order, shop, currency) }

// Service makes an http.Handler's subject ready for the scenario and the suite service.
// Call it from init, in the file that the manifest's key service names. build uses
// the router's own groups, middleware, query reading, binding and encoding.
func Service(build func(app Group) (http.Handler, error)) {
	service = &registered{worker.AttachHTTP, func(app Group) (worker.Router, error) {
		handler, err := build(app)
		return worker.Router{Entry: handler}, err
	}}
}

// ServiceNative is Service for a subject that calls MainNative. attach returns a
// function that copies a request's headers and body into a C, after the reset
// that [Native] describes. That function is timed, so it must not allocate.
func ServiceNative[C any](attach func(header http.Header, body []byte) func(C), build func(app Group) (Server[C], error)) {
	service = &registered{
		attach: func(call *worker.Call, message *wire.Message) {
			reset, fill := call.Native.(func(C)), attach(message.Header, message.Body)
			call.Native = func(c C) { reset(c); fill(c) }
		},
		build: func(app Group) (worker.Router, error) {
			server, err := build(app)
			return worker.Router{Entry: server.Handle, Serve: server.Serve}, err
		},
	}
}

type registered struct {
	attach func(*worker.Call, *wire.Message)
	build  func(Group) (worker.Router, error)
}

var service *registered

func (r *registered) forWorker(syntax Syntax) *worker.Service {
	if r == nil {
		return nil
	}
	return &worker.Service{Attach: r.attach, Builder: func(root scenario.Group) (func() (worker.Router, error), error) {
		app, err := syntax.group(root, "")
		return func() (worker.Router, error) { return r.build(app) }, err
	}}
}

func (s Syntax) group(from scenario.Group, around string) (group Group, err error) {
	if from.Prefix != "" {
		if group.FullPrefix, _, err = s.translate(http.MethodGet + " " + from.Prefix); err != nil {
			return group, err
		}
	}
	group.Prefix = strings.TrimPrefix(group.FullPrefix, around)
	for _, middleware := range from.Middleware {
		group.Middleware = append(group.Middleware, Middleware(middleware))
	}
	for _, inner := range from.Groups {
		converted, err := s.group(inner, group.FullPrefix)
		if err != nil {
			return group, err
		}
		group.Groups = append(group.Groups, converted)
	}
	for _, endpoint := range from.Routes {
		path, keys, err := s.translate(endpoint.Line)
		if err != nil {
			return group, err
		}
		method, _, _ := strings.Cut(endpoint.Line, " ")
		relative := Route{method, strings.TrimPrefix(path, group.FullPrefix), worker.NewHandler(endpoint, keys)}
		group.Routes = append(group.Routes, Endpoint{relative, path, kinds[endpoint.Handler]})
	}
	return group, nil
}

func (s Syntax) translate(line string) (path string, keys []string, err error) {
	translation, err := s.internal().Translate(route.MustParse(line))
	if err != nil {
		return "", nil, fmt.Errorf("%s: %w", line, err)
	}
	return translation.Path, translation.Keys, nil
}
