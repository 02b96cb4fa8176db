package worker

import (
	"cmp"
	"fmt"
	"runtime"
	"strings"
	"sync"
	"time"

	"routebench/internal/route"
	"routebench/internal/workload/scenario"
)

// observer reports what a router does with requests.
type observer struct {
	subject Subject
	router  Router
	conn    Conn // kept between orders, so that stale state shows as it would when timed
}

func (o *observer) load(order *Load) Reply {
	handlers, inexpressible := o.subject.handlers(order.Routes)
	reply := Reply{Inexpressible: inexpressible}
	var err error
	if o.router, err = attempt(o.subject.Builder(handlers)); err != nil {
		o.router, reply.Refusal = Router{}, cmp.Or(err.Error(), "refused without a message")
	}
	o.conn = o.newConn()
	return reply
}

func (o *observer) newConn() Conn {
	conn := o.subject.NewConn()
	conn.Bind(o.router)
	return conn
}

func (o *observer) send(order *Send) Reply {
	var seen *Observation
	mode = modeRespond
	respond = func(h *Handler, values []string) (string, []byte) {
		if seen.Handlers++; seen.Handlers == 1 {
			seen.Route = h.index
			for _, value := range values {
				seen.Values = append(seen.Values, strings.Clone(value))
			}
		}
		switch {
		case order.Answer == WorkWrite && len(values) > 0:
			return "", []byte(values[0])
		case order.Answer == WorkSetupJSON && len(values) > 0:
			return scenario.JSONType, scenario.Greet(values[0])
		}
		return "", nil
	}
	reply := Reply{Observations: make([]Observation, len(order.Requests))}
	for i, request := range order.Requests {
		seen = &reply.Observations[i]
		if observe(o.conn, request, seen); seen.Panic != "" {
			o.conn = o.newConn()
		}
	}
	return reply
}

func observe(conn Conn, request route.Request, seen *Observation) {
	defer func() {
		if message := recover(); message != nil {
			seen.Panic = fmt.Sprint("panic: ", message)
		}
	}()
	seen.Route = route.Miss
	call := conn.Prepare(request.Method, request.Target)
	conn.Call(&call)
	status, header, body := conn.Response()
	seen.Status, seen.Body = status, string(body[:min(len(body), maxBody)])
	seen.Allow, seen.Location = strings.Join(header.Values("Allow"), ", "), header.Get("Location")
}

const maxBody = 8 << 10

// meet reads each request's parameters after all have arrived, which is when
// storage that they share by mistake has been overwritten. Each handler tells
// its own caller what it read, through the response.
func (o *observer) meet(order *Meet) Reply {
	var (
		arrived = make(chan struct{}, 4*len(order.Requests))
		release = make(chan struct{})
		callers sync.WaitGroup
	)
	mode = modeRespond
	respond = func(h *Handler, values []string) (string, []byte) { return "", scenario.Identify(h.index, values) }
	reread = func() {
		select {
		case arrived <- struct{}{}:
		default:
		}
		<-release
	}
	defer func() { reread = nil }()

	reply := Reply{Observations: make([]Observation, len(order.Requests))}
	for i, request := range order.Requests {
		conn := o.newConn()
		callers.Add(1)
		go func() {
			defer callers.Done()
			observe(conn, request, &reply.Observations[i])
		}()
	}
	// Counting short waits, not one long one, lets a stalled machine stretch the patience.
	for waits := 0; reply.Inside < len(order.Requests) && waits < 30; {
		select {
		case <-arrived:
			reply.Inside++
			waits = 0
		case <-time.After(10 * time.Millisecond):
			waits++
		}
	}
	close(release)
	callers.Wait()
	return reply
}

// liveHeap collects twice, since a sync.Pool outlives one collection.
func liveHeap() int64 {
	runtime.GC()
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}
