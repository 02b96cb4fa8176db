// Package loadgen sends HTTP/1.1 or HTTP/2 load to one address and checks every answer.
// It knows nothing of subjects.
//
// Connect opens a Plan's connections gradually. Each Load on them then follows a
// Schedule and gives a Result. All three are plain data, which can be sent to
// another machine, and results can be merged.
//
// Connections are divided among shards. A shard holds all the logic and is
// driven by a transport: an epoll loop on Linux, and goroutines elsewhere. TLS and
// the protocol lie between the two, so both transports have them all. Without TLS,
// the epoll path allocates nothing for a fixed request.
package loadgen

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"routebench/internal/traffic"
)

// Generator names a way to make load.
type Generator string

// The generators.
const (
	Epoll    Generator = "epoll"
	Portable Generator = "portable"
	Wrk      Generator = "wrk" // checks no answers
)

// Default is the fastest generator that works here.
func Default() Generator {
	if hasEpoll {
		return Epoll
	}
	return Portable
}

// Limits on a plan.
const (
	MaxConnections = 1_000_000
	MaxPipeline    = 1024
	MaxStreams     = 1024
	MaxRate        = 1e8
)

// Plan says where load goes, and on what connections.
type Plan struct {
	Generator Generator // Default where empty
	Endpoint
	Requests  []traffic.Request // sent over and over
	FirstRows []int64           // of each one's columns; all 0 where nil
	Seed      uint64            // decides the order of a mix, and not its values; any order where 0
	// Extra sends the requests of some names more often, by these shares of the mix. The latencies
	// of the extra requests count for their name alone, so those of the whole remain the mix's.
	Extra map[string]float64
	// Sessions are those of the users, who then keep cookies. Their times are on a clock that read Now when the plan was made.
	Sessions []traffic.Session
	Now      time.Time
	Timed    bool // says where the time of requests goes: see Timing and Openings

	Connections int
	Pipeline    int // requests in flight on one connection of HTTP/1.1; 0 means 1
	Streams     int // the same in HTTP/2
	NoKeepAlive bool
	Timeout     time.Duration
	// Prime has each load begin with a request on every connection that has had no response: see priming.
	Prime bool

	CPUs    []int // that the generator keeps to, on Linux, with one shard for each
	Threads int   // where CPUs is empty; 0 means 1
	Part    Part  // set by Divide
}

// Validate reports why the plan cannot be run.
func (p *Plan) Validate() error {
	switch {
	case traffic.FirstSetup(p.Requests) == 0:
		return errors.New("there is no request to send")
	case p.Connections < 1 || p.Connections > MaxConnections:
		return fmt.Errorf("connections must be from 1 to %d, not %d", MaxConnections, p.Connections)
	case p.Pipeline < 0 || p.Pipeline > MaxPipeline:
		return fmt.Errorf("the pipeline must be from 1 to %d requests deep, not %d", MaxPipeline, p.Pipeline)
	case p.Streams < 0 || p.Streams > MaxStreams:
		return fmt.Errorf("--streams must be from 1 to %d, not %d", MaxStreams, p.Streams)
	case p.Pipeline > 1 && p.HTTP2:
		return errors.New("HTTP/2 has no pipelining; --streams sets its requests in flight on a connection")
	case p.Streams > 1 && !p.HTTP2:
		return errors.New("only HTTP/2 has streams; add --http2, or use --pipeline")
	case p.Pipeline > 1 && (p.hasUsers() || slices.ContainsFunc(p.Requests, func(r traffic.Request) bool { return r.Want.Events > 0 })):
		return errors.New("users, flows and @events wait for each response, so leave out --pipeline")
	case p.Pipeline > 1 && p.NoKeepAlive:
		return errors.New("pipelining needs keep-alive")
	case p.Streams > 1 && p.NoKeepAlive:
		return errors.New("--no-keepalive sends one request on a connection, so leave out --streams")
	case p.Connections*p.Streams > MaxConnections:
		return fmt.Errorf("connections times streams must be at most %d", MaxConnections)
	case p.Timeout <= 0:
		return errors.New("the timeout must be above zero")
	}
	watched := p.watchedHeader()
	for _, request := range p.Requests {
		if err := request.Validate(); err != nil {
			return err
		}
		if name := request.Want.Header; name != "" && !strings.EqualFold(name, watched) {
			return errors.New("only one header of the answers can be checked")
		}
		for name := range request.Drawn(traffic.Draw{}).Header {
			if p.HTTP2 && isConnectionHeader(strings.ToLower(name)) {
				return fmt.Errorf("leave out the header %s: HTTP/2 forbids it", name)
			}
		}
	}
	return p.validateGenerator()
}

func (p *Plan) validateGenerator() error {
	switch p.Generator {
	case "", Portable:
	case Wrk:
		return p.validateForWrk()
	case Epoll:
		if !hasEpoll {
			return errors.New("the epoll generator needs Linux; use the portable one")
		}
	default:
		return fmt.Errorf("unknown generator %q; choose epoll, portable or wrk", p.Generator)
	}
	return nil
}

func (p *Plan) hasUsers() bool { return p.Sessions != nil || traffic.NeedsSessions(p.Requests) }

// keptHeaders are the names of those whose values a session needs.
func (p *Plan) keptHeaders() (names []string) {
	if p.hasUsers() {
		names = append(names, traffic.SetCookie)
	}
	for i := range p.Requests {
		for _, capture := range p.Requests[i].Want.Captures {
			if capture.Header != "" && !slices.Contains(names, capture.Header) {
				names = append(names, capture.Header)
			}
		}
	}
	return names
}

func (p *Plan) depth() int { return max(p.Pipeline, p.Streams, 1) }

// watchedHeader is the name of the one that answers must have, in lower case.
func (p *Plan) watchedHeader() string {
	for i := range p.Requests {
		if name := p.Requests[i].Want.Header; name != "" {
			return strings.ToLower(name)
		}
	}
	return ""
}

func (p *Plan) threads() int {
	if len(p.CPUs) > 0 {
		return min(len(p.CPUs), p.Connections)
	}
	return min(max(p.Threads, 1), p.Connections)
}
