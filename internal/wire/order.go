package wire

import (
	"time"

	"routebench/internal/route"
)

// Order is one gob message from routebench, with its version and one other field set. Each gets one Reply.
type Order struct {
	Version int

	Load    *Load
	Send    *Send
	Meet    *Meet
	Try     *App // builds it, and puts its messages to it one after another
	Time    *Time
	Compare *Compare
}

// Load builds a router of those routes that the adapter can express.
type Load struct {
	Routes []string
}

// Send puts requests to the loaded router, one after another.
type Send struct {
	Requests []route.Request
	Answer   Work // WorkWrite and WorkSetupJSON make handlers answer as they do when timed
}

// Meet puts all requests to the loaded router at once, and holds each in its
// handler until all are there or no more arrive.
type Meet struct {
	Requests []route.Request
}

// Time builds a router and warms it. After the Reply, routebench sends slices
// (see SliceOrder), and gets a last Reply with the Totals.
type Time struct {
	Routes   []string
	Requests []route.Request
	App      *App // takes the place of the two above
	Work     Work
	Floor    bool // time a router that does nothing
	LiveHeap int64
	GCPhase  float64 // how far toward the next collection the heap starts, from 0 to 1
	Warm     time.Duration
	Profile  *Profile
}

// Compare follows the Totals of a Time order. It times one pass over requests that
// the router has had again and again, then one over their like that it has never had,
// and then each of the two once more.
type Compare struct {
	Repeated, Unseen []route.Request
	LeadIns          int // untimed passes of the Time order's requests, which come first
}

// Profile asks for a pprof file of the slices. Their times are then meaningless.
type Profile struct {
	Kind string // one of the Profile constants
	Path string
}

// The kinds of profile.
const (
	ProfileCPU   = "cpu"
	ProfileMem   = "mem"
	ProfileMutex = "mutex"
)

// Work is what is timed.
type Work int

// The kinds of work.
const (
	WorkRead       Work = iota // route a request and read its parameters
	WorkUnread                 // route it and read nothing
	WorkWrite                  // route it and write its parameter to the response
	WorkParallel               // WorkRead on every processor at once
	WorkSetupJSON              // build the router, then serve one greeting
	WorkSetupTable             // build the router
)
