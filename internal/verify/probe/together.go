package probe

import (
	"errors"
	"fmt"
	"iter"
	"net/http"
	"slices"
	"strings"

	"routebench/internal/route"
	"routebench/internal/wire"
)

// mostJoined bounds the routes of a joined table, since some servers start slowly on large ones.
const mostJoined = 1000

// ErrNotAsked is what the other jobs of [Together] get once the subject has hung on one.
var ErrNotAsked = errors.New("it hung on an earlier probe")

// Together runs jobs that each try small tables on a subject that is slow to load
// one. It joins the tables that they ask for, each under a prefix of its own, so
// that one start serves all. Only one job runs at a time. The prober must be supervised.
//
// The jobs load only routes that are [Joinable].
func Together(prober Prober, jobs int, job func(int, Prober)) {
	h := &hall{prober: prober, apart: jobs == 1}
	for i := range jobs {
		s := &seat{hall: h, mark: fmt.Sprintf("rb%dx", i)}
		s.resume, _ = iter.Pull(func(yield func(struct{}) bool) {
			s.yield = yield
			job(i, s)
		})
		h.proceed(s)
	}
	for len(h.waiting) > 0 {
		count, routes := 1, len(h.waiting[0].table)
		for ; count < len(h.waiting) && !h.waiting[0].alone && !h.waiting[count].alone; count++ {
			if routes += len(h.waiting[count].table); routes > mostJoined {
				break
			}
		}
		seats := h.waiting[:count:count]
		h.waiting = h.waiting[count:]
		h.serve(seats)
	}
}

// Joinable reports whether a route means the same under a prefix.
func Joinable(r route.Route) bool { return r.Pattern() != "/" }

// hall is the subject that jobs share.
type hall struct {
	prober  Prober
	waiting []*seat // for their tables to be loaded
	seated  []*seat // those whose tables the subject has now
	// apart is set for a subject that says how it routes a table, since it may
	// route a part of it otherwise. It gets each table alone, and without a prefix.
	apart bool
	// hasHung is set once the subject has hung on one job's table. It is not waited for again.
	hasHung bool
}

// proceed lets a job run until it ends or needs another table.
func (h *hall) proceed(s *seat) {
	if _, waits := s.resume(); waits {
		h.waiting = append(h.waiting, s)
	}
}

// serve loads the seats' tables, and lets each job go on with what became of its own.
func (h *hall) serve(seats []*seat) {
	if len(seats) > 1 && (h.apart || h.hasHung) {
		h.serveEach(seats)
		return
	}
	var joined route.Table
	for _, s := range seats {
		s.offset, s.prefix = len(joined), ""
		if !h.apart {
			s.prefix = "/" + s.mark
		}
		joined = append(joined, s.prefixed()...)
	}
	h.seated = nil
	loaded, err := wire.Loaded{}, ErrNotAsked
	if !h.hasHung {
		loaded, err = h.prober.Load(joined)
		h.hasHung = len(seats) == 1 && errors.Is(err, ErrHung)
	}
	switch {
	case err == nil && len(loaded.Notes) > 0 && !h.apart:
		h.apart = true
		h.serveEach(seats)
	case len(seats) == 1, err == nil && loaded.Refusal == "" && len(loaded.Inexpressible) == 0:
		h.seated = seats
		for _, s := range seats {
			s.loaded, s.err = s.share(loaded), err
			h.proceed(s)
		}
	case err == nil && len(loaded.Inexpressible)+len(loaded.Refused) > 0:
		h.turnAway(seats, loaded)
	default:
		h.serve(seats[:len(seats)/2])
		h.serve(seats[len(seats)/2:])
	}
}

func (h *hall) serveEach(seats []*seat) {
	for i := range seats {
		h.serve(seats[i : i+1])
	}
}

// turnAway answers the seats whose routes the subject named. The others wait on.
func (h *hall) turnAway(seats []*seat, loaded wire.Loaded) {
	for _, s := range seats {
		if own := s.share(loaded); len(own.Inexpressible)+len(own.Refused) > 0 {
			s.loaded, s.err = own, nil
			h.proceed(s)
		} else {
			h.waiting = append(h.waiting, s)
		}
	}
}

// seat is one job's Prober.
type seat struct {
	hall   *hall
	mark   string
	resume func() (struct{}, bool)
	yield  func(struct{}) bool

	table  route.Table
	alone  bool // what came of the table in company was in doubt
	prefix string
	offset int // of its routes in the joined table
	loaded wire.Loaded
	err    error
}

func (s *seat) Load(table route.Table) (wire.Loaded, error) {
	stands := s.loaded.Refusal != "" || len(s.loaded.Inexpressible) > 0 || s.isSeated()
	if s.err != nil || !stands || !slices.Equal(table.Lines(), s.table.Lines()) {
		s.table, s.alone = table, false
		s.yield(struct{}{})
	}
	return s.loaded, s.err
}

func (s *seat) isSeated() bool { return slices.Contains(s.hall.seated, s) }

// Send asks again, alone, wherever another job's routes may be to blame.
func (s *seat) Send(requests []route.Request, work wire.Work) ([]wire.Observation, error) {
	for {
		if s.isSeated() {
			inCompany := len(s.hall.seated) > 1
			observations, doubtful, err := s.send(requests, work)
			if !inCompany || err == nil && !doubtful {
				return observations, err
			}
			s.alone = true
		}
		s.yield(struct{}{})
		if s.err != nil {
			return nil, s.err
		} else if s.loaded.Refusal != "" {
			return nil, errors.New("it accepts a table and then refuses it: " + s.loaded.Refusal)
		}
	}
}

func (s *seat) send(requests []route.Request, work wire.Work) (observations []wire.Observation, doubtful bool, err error) {
	requests = slices.Clone(requests)
	for i := range requests {
		requests[i].Target = s.prefix + requests[i].Target
	}
	if observations, err = s.hall.prober.Send(requests, work); err != nil {
		s.hall.hasHung = len(s.hall.seated) == 1 && errors.Is(err, ErrHung)
		s.hall.seated = nil
	}
	for i := range observations {
		seen := &observations[i]
		if seen.Handlers > 0 {
			seen.Route -= s.offset
			doubtful = doubtful || seen.Route < 0 || seen.Route >= len(s.table)
		}
		doubtful = doubtful || seen.Panic != "" || seen.Status >= http.StatusInternalServerError
		seen.Location, seen.Body, seen.Printed = s.unmarked(seen.Location), s.unmarked(seen.Body), s.unmarked(seen.Printed)
	}
	return observations, doubtful, err
}

func (s *seat) Meet([]route.Request) ([]wire.Observation, int, error) {
	return nil, 0, errors.ErrUnsupported
}

func (s *seat) Printed() int64 { return 0 }

// Close does nothing, since the subject is not the job's own.
func (s *seat) Close() {}

func (s *seat) prefixed() route.Table {
	if s.prefix == "" {
		return s.table
	}
	first := route.MustParse("GET " + s.prefix).Segments
	table := slices.Clone(s.table)
	for i := range table {
		table[i].Segments = slices.Concat(first, table[i].Segments)
	}
	return table
}

// unmarked takes the prefix out of a subject's words.
func (s *seat) unmarked(text string) string {
	return strings.NewReplacer("/"+s.mark, "", s.mark+"/", "").Replace(text)
}

// share is the seat's part of what became of a joined table.
func (s *seat) share(joined wire.Loaded) wire.Loaded {
	own := joined
	own.Inexpressible, own.Refused = partOf(s, joined.Inexpressible), partOf(s, joined.Refused)
	own.Dropped, own.Twins = partOf(s, joined.Dropped), partOf(s, joined.Twins)
	for index := range own.Twins {
		own.Twins[index] -= s.offset
	}
	for index := range slices.Backward(s.table) {
		if reason, named := own.Refused[index]; named {
			own.Refused[index], own.Refusal = s.unmarked(reason), reason
		}
	}
	own.Refusal = s.unmarked(own.Refusal)
	own.ByEachMethod = slices.DeleteFunc(s.table.Indexes(), func(index int) bool { return !slices.Contains(joined.ByEachMethod, s.offset+index) })
	return own
}

func partOf[T any](s *seat, byRoute map[int]T) map[int]T {
	part := map[int]T{}
	for index := range s.table {
		if value, found := byRoute[s.offset+index]; found {
			part[index] = value
		}
	}
	return part
}
