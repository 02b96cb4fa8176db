// Package loadgen sends HTTP/1.1 load to one address and checks every answer.
// It knows nothing of subjects.
//
// Connect opens a Plan's connections gradually. Each Load on them then follows a
// Schedule and gives a Result. All three are plain data, which can be sent to
// another machine, and results can be merged.
//
// Connections are divided among shards. A shard holds all the logic and is
// driven by a transport: an epoll loop on Linux, goroutines elsewhere and for
// TLS. Requests are encoded beforehand, and the epoll path allocates nothing
// for a request.
package loadgen

import (
	"cmp"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"time"
)

// Generator names a way to make load.
type Generator string

// The generators.
const (
	Epoll    Generator = "epoll"
	Portable Generator = "portable"
	Wrk      Generator = "wrk" // checks no answers
)

// Default is the fastest generator that works here, with or without TLS.
func Default(secure bool) Generator {
	if hasEpoll && !secure {
		return Epoll
	}
	return Portable
}

// Limits on a plan.
const (
	MaxConnections = 1_000_000
	MaxPipeline    = 1024
	MaxRate        = 1e8
)

// Plan says where load goes, and on what connections.
type Plan struct {
	Generator Generator // Default where empty
	Endpoint
	Requests []Request // sent in this order, over and over; repeat one to give it weight

	Connections int
	Pipeline    int // requests in flight on one connection; 0 means 1
	NoKeepAlive bool
	Timeout     time.Duration

	CPUs    []int // that the generator keeps to, on Linux, with one shard for each
	Threads int   // where CPUs is empty; 0 means 1
}

// Endpoint says where a server is, and how it is spoken to.
type Endpoint struct {
	Address string // host:port
	TLS     *TLS   // nil for plain HTTP
}

// TLS says how a server's certificate is checked.
type TLS struct {
	ServerName string // the address's host where empty
	Insecure   bool   // accept any certificate
}

// Config is for a connection to address.
func (t *TLS) Config(address string) *tls.Config {
	host, _, _ := net.SplitHostPort(address)
	return &tls.Config{ServerName: cmp.Or(t.ServerName, host), InsecureSkipVerify: t.Insecure}
}

// Validate reports why the plan cannot be run.
func (p *Plan) Validate() error {
	switch {
	case len(p.Requests) == 0:
		return errors.New("there is no request to send")
	case p.Connections < 1 || p.Connections > MaxConnections:
		return fmt.Errorf("connections must be from 1 to %d, not %d", MaxConnections, p.Connections)
	case p.Pipeline < 0 || p.Pipeline > MaxPipeline:
		return fmt.Errorf("the pipeline must be from 1 to %d requests deep, not %d", MaxPipeline, p.Pipeline)
	case p.Pipeline > 1 && p.NoKeepAlive:
		return errors.New("pipelining needs keep-alive")
	case p.Timeout <= 0:
		return errors.New("the timeout must be above zero")
	}
	for _, request := range p.Requests {
		if err := request.Validate(); err != nil {
			return err
		}
	}
	return p.validateGenerator()
}

func (p *Plan) validateGenerator() error {
	switch p.Generator {
	case "", Portable, Wrk:
	case Epoll:
		if Default(p.TLS != nil) != Epoll {
			return errors.New("the epoll generator needs Linux and plain http; use the portable one")
		}
	default:
		return fmt.Errorf("unknown generator %q; choose epoll, portable or wrk", p.Generator)
	}
	return nil
}

func (p *Plan) depth() int { return max(p.Pipeline, 1) }

func (p *Plan) threads() int {
	if len(p.CPUs) > 0 {
		return min(len(p.CPUs), p.Connections)
	}
	return min(max(p.Threads, 1), p.Connections)
}
