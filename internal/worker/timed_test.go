package worker

import (
	"errors"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"routebench/internal/route"
	"routebench/internal/wire"
)

func timeOrder(work wire.Work, requests []route.Request) *wire.Time {
	return &wire.Time{Routes: table.Lines(), Requests: requests, Work: work, LiveHeap: 1 << 20, Warm: time.Millisecond}
}

func newBound(t *testing.T, subject Subject, order *wire.Time) *workload {
	t.Helper()
	w, err := newWorkload(subject, order)
	must(t, err)
	router, err := w.build()
	must(t, err)
	w.bind(router)
	return w
}

func TestChecksumsCatchOneWrongAnswerInEveryKindOfWork(t *testing.T) {
	requests := route.NewGenerator(table, 1).Sweeps([]int{1}, 300)
	victim := requests[200].Target
	onVictim := func(planted fault) fault {
		return func(r *http.Request, serve func(func(string) string)) {
			if r.RequestURI == victim {
				planted(r, serve)
			} else {
				sound(r, serve)
			}
		}
	}
	faults := []struct {
		name     string
		ofValues bool
		planted  fault
	}{
		{"no handler", false, func(*http.Request, func(func(string) string)) {}},
		{"two handlers", false, func(r *http.Request, serve func(func(string) string)) { sound(r, serve); sound(r, serve) }},
		{"swapped values", true, func(r *http.Request, serve func(func(string) string)) {
			serve(func(name string) string { return r.PathValue(map[string]string{"id": "post", "post": "id"}[name]) })
		}},
		{"a value cut short", true, func(r *http.Request, serve func(func(string) string)) {
			serve(func(name string) string { return r.PathValue(name)[1:] })
		}},
	}
	for _, work := range []wire.Work{wire.WorkRead, wire.WorkUnread, wire.WorkParallel} {
		if !newBound(t, serveMux(sound), timeOrder(work, requests)).run(3) {
			t.Errorf("work %d: a sound router fails", work)
		}
		for _, f := range faults {
			unnoticeable := f.ofValues && work == wire.WorkUnread
			if right := newBound(t, serveMux(onVictim(f.planted)), timeOrder(work, requests)).run(3); right != unnoticeable {
				t.Errorf("work %d, %s: right is %v", work, f.name, right)
			}
		}
	}
}

func TestWorkThatAnswersWritesItsBody(t *testing.T) {
	request := route.NewGenerator(table, 1).Request(http.MethodGet, "/users/ada")
	for work, want := range map[wire.Work]string{wire.WorkRead: "", wire.WorkWrite: "ada", wire.WorkSetupJSON: `{"message":"Olá ada!!!"}`} {
		w := newBound(t, serveMux(sound), timeOrder(work, []route.Request{request}))
		right := w.run(1)
		if _, _, body := w.conns[0].Response(); !right || string(body) != want {
			t.Errorf("work %d: right is %v, and the body %q", work, right, body)
		}
	}
}

func TestAPassThatIsWrongOnlyOnceSpoilsTheSlice(t *testing.T) {
	served := 0
	subject := serveMux(func(r *http.Request, serve func(func(string) string)) {
		served++
		if served != 10 {
			sound(r, serve)
		}
	})
	if w := newBound(t, subject, timeOrder(wire.WorkRead, someRequests(8))); w.run(5) || !w.run(5) {
		t.Error("the first slice must be wrong, and the second right")
	}
}

func TestParallelWorkSendsEachRequestOnceAPass(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	var served atomic.Int64
	subject := serveMux(func(r *http.Request, serve func(func(string) string)) { served.Add(1); sound(r, serve) })
	for _, size := range []int{4, 128, 300} {
		w := newBound(t, subject, timeOrder(wire.WorkParallel, someRequests(size)))
		for _, passes := range []int{1, 2, 50} {
			served.Store(0)
			if right := w.run(passes); !right || served.Load() != int64(size*passes) || len(w.conns) != 4 {
				t.Errorf("%d passes of %d on %d conns: right is %v after %d requests", passes, size, len(w.conns), right, served.Load())
			}
		}
	}
}

func TestSetupWorkBuildsARouterEachTime(t *testing.T) {
	builds := 0
	w := newBound(t, subjectOf(func([]*Handler) (Router, error) {
		builds++
		if builds > 4 {
			return Router{}, errors.New("worn out")
		}
		return Router{Entry: idleHandler{}}, nil
	}), timeOrder(wire.WorkSetupTable, nil))
	if !w.run(3) || builds != 4 || w.run(1) {
		t.Errorf("after %d builds", builds)
	}
}

func TestTheHarnessAllocatesNothingForARequest(t *testing.T) {
	direct := subjectOf(func(handlers []*Handler) (Router, error) {
		h := handlers[slices.IndexFunc(handlers, func(h *Handler) bool { return h.index == 0 })]
		return Router{Entry: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if contentType, body := h.Handle(func(string) string { return r.URL.Path[len("/users/"):] }); body != nil {
				Write(w, contentType, body)
			}
		})}, nil
	})
	for _, work := range []wire.Work{wire.WorkRead, wire.WorkUnread, wire.WorkWrite} {
		w, right := newBound(t, direct, timeOrder(work, route.NewGenerator(table, 1).Sweeps([]int{0}, 16))), false
		if allocations := testing.AllocsPerRun(20, func() { right = w.run(1) }); allocations > 0 || !right {
			t.Errorf("work %d: %v allocations in a pass, and right is %v", work, allocations, right)
		}
	}
}

var kept []byte // storing it forces the allocation

func TestSlicesAreAnsweredAndTheirAllocationsCounted(t *testing.T) {
	const size = 64 << 10
	subject := serveMux(func(r *http.Request, serve func(func(string) string)) { kept = make([]byte, size); sound(r, serve) })
	heard := converse(t, subject, []int{2, 3, 0}, wire.Order{Time: timeOrder(wire.WorkRead, someRequests(20))})
	must(t, heard.err)
	if ready := heard.replies[0].Ready; ready.Wrong || ready.PassTime <= 0 || ready.HeapBytes <= 0 {
		t.Errorf("got %+v", ready)
	}
	if len(heard.slices) != 2 || slices.ContainsFunc(heard.slices, func(s wire.Slice) bool { return !s.Right || s.Charged <= 0 || s.Charged > s.Wall }) {
		t.Errorf("got %+v", heard.slices)
	}
	if totals := heard.replies[1].Totals; totals.Bytes/size < 100 || totals.Bytes/size > 104 || totals.Allocs < 100 {
		t.Errorf("100 requests came to %+v", totals)
	}
}

func TestWaitingIsCharged(t *testing.T) {
	subject := serveMux(func(r *http.Request, serve func(func(string) string)) { time.Sleep(time.Millisecond); sound(r, serve) })
	heard := converse(t, subject, []int{2, 0}, wire.Order{Time: timeOrder(wire.WorkRead, someRequests(4))})
	if heard.slices[0].Charged < 8*time.Millisecond {
		t.Errorf("got %+v", heard.slices)
	}
}

// With the first pass as its estimate, a router would get one cold pass for a slice.
func TestWorkOnFirstMeetingAURLIsNoPartOfThePassTime(t *testing.T) {
	const firstMeeting = 2 * time.Millisecond
	met := map[string]bool{}
	subject := serveMux(func(r *http.Request, serve func(func(string) string)) {
		if !met[r.RequestURI] {
			met[r.RequestURI] = true
			time.Sleep(firstMeeting)
		}
		sound(r, serve)
	})
	order := timeOrder(wire.WorkRead, route.NewGenerator(table, 1).Sweeps([]int{1}, 200))
	order.Warm = 20 * time.Millisecond
	if ready := converse(t, subject, []int{0}, wire.Order{Time: order}).replies[0].Ready; len(met) < 190 || ready.PassTime > 50*firstMeeting {
		t.Errorf("a pass takes %v after meeting %d URLs", ready.PassTime, len(met))
	}
}

func TestTheFloorEntersNoRouter(t *testing.T) {
	order := timeOrder(wire.WorkRead, someRequests(4))
	order.Floor = true
	heard := converse(t, serveMux(func(*http.Request, func(func(string) string)) { t.Error("entered") }), []int{1, 0}, wire.Order{Time: order})
	if heard.err != nil || !heard.slices[0].Right {
		t.Errorf("got %+v", heard)
	}
}

func TestAPipeThatClosesBetweenSlicesEndsTheWorker(t *testing.T) {
	heard := converse(t, serveMux(sound), []int{1}, wire.Order{Time: timeOrder(wire.WorkRead, someRequests(4))})
	if !errors.Is(heard.err, io.ErrUnexpectedEOF) && !errors.Is(heard.err, io.EOF) {
		t.Errorf("got %v", heard.err)
	}
}

func TestAProfileIsWritten(t *testing.T) {
	defer func() { runtime.MemProfileRate = 0 }()
	order := timeOrder(wire.WorkRead, someRequests(4))
	order.Profile = &wire.Profile{Kind: wire.ProfileMem, Path: filepath.Join(t.TempDir(), "mem.pprof")}
	must(t, converse(t, serveMux(sound), []int{1, 0}, wire.Order{Time: order}).err)
	if data, err := os.ReadFile(order.Profile.Path); len(data) == 0 {
		t.Errorf("no profile: %v", err)
	}
}

func TestCompareSendsUnseenRequestsBetweenKnownOnes(t *testing.T) {
	var log []string
	subject := serveMux(func(r *http.Request, serve func(func(string) string)) {
		log = append(log, r.PathValue("id"))
		if r.PathValue("id") == "new" {
			time.Sleep(5 * time.Millisecond)
		}
		sound(r, serve)
	})
	to := func(id string) route.Request {
		return route.NewGenerator(table, 1).Request(http.MethodGet, "/users/"+id)
	}
	heard := converse(t, subject, []int{0},
		wire.Order{Time: timeOrder(wire.WorkRead, []route.Request{to("a"), to("b")})},
		wire.Order{Compare: &wire.Compare{Repeated: []route.Request{to("a")}, Unseen: []route.Request{to("new")}, LeadIns: 1}})
	must(t, heard.err)
	last := log[len(log)-6:]
	if got := heard.replies[2].Comparison; !slices.Equal(last, []string{"a", "b", "a", "new", "new", "a"}) || slices.Max(got.Unseen[:]) < 5*time.Millisecond {
		t.Errorf("got %+v after %v", got, last)
	}
}
