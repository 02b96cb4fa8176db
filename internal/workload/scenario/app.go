package scenario

// Group is a part of an application: routes that share a prefix and middleware.
// The application itself is the group without a prefix.
type Group struct {
	Prefix     string // a whole pattern, which starts with that of the group around it
	Middleware []Middleware
	Groups     []Group // registered before the routes
	Routes     []Endpoint
}

// Middleware is one of the three below, or else the number of a mark, from 1. A
// mark does nothing but show that it ran.
type Middleware int

// The middleware of the service.
const (
	Recover Middleware = -1 - iota
	CopyRequestID
	CheckToken
)

// Endpoint is a route, with what its handler does.
type Endpoint struct {
	Line    string // the method and the whole pattern
	Number  int    // by which its handler is told from others
	Handler HandlerKind
	Text    string   // the answer of a ReadParams handler, if it has one
	Keys    []string // that a ReadQuery handler reads
}

// HandlerKind is what a handler does.
type HandlerKind int

// The kinds of handler.
const (
	ReadParams HandlerKind = iota
	ReadQuery
	BindOrder  // binds and validates an Order
	PlaceOrder // does that too, and encodes its Receipt
	Panic
)

// Each visits every endpoint, with all the middleware before it.
func (g Group) Each(visit func(Endpoint, []Middleware)) { g.each(nil, visit) }

func (g Group) each(outer []Middleware, visit func(Endpoint, []Middleware)) {
	chain := append(outer[:len(outer):len(outer)], g.Middleware...)
	for _, inner := range g.Groups {
		inner.each(chain, visit)
	}
	for _, endpoint := range g.Routes {
		visit(endpoint, chain)
	}
}
