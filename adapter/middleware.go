package adapter

import (
	"routebench/internal/worker"
	"routebench/internal/workload/scenario"
)

// Middleware is one of the constants below, or else a mark. Write each in the
// router's own form. A mark's middleware calls Mark, and passes the request on.
type Middleware int

// The middleware of the service. Only the application itself has the first two.
const (
	// Recover answers a panic with 500 and the text [Recovered].
	Recover = Middleware(scenario.Recover)
	// CopyRequestID copies the request's [RequestIDHeader] to the answer.
	CopyRequestID = Middleware(scenario.CopyRequestID)
	// CheckToken answers 401 unless the header Authorization is [Authorization].
	CheckToken = Middleware(scenario.CheckToken)
)

// The texts that the middleware uses.
const (
	Recovered       = scenario.Recovered
	RequestIDHeader = scenario.RequestIDHeader
	Authorization   = scenario.Authorization
)

// Mark shows that the middleware ran.
func (m Middleware) Mark() { worker.Mark(int(m)) }
