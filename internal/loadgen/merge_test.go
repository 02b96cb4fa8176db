package loadgen

import (
	"bytes"
	"encoding/gob"
	"math"
	"math/rand/v2"
	"net/http"
	"reflect"
	"slices"
	"testing"
	"time"

	"routebench/internal/traffic"
)

// overTheWire gives a value as another machine would get it.
func overTheWire[T any](t *testing.T, sent T) (received T) {
	t.Helper()
	var stream bytes.Buffer
	err := gob.NewEncoder(&stream).Encode(&sent)
	if err == nil {
		err = gob.NewDecoder(&stream).Decode(&received)
	}
	if err != nil {
		t.Fatal(err)
	}
	return received
}

func TestMergedPercentilesAreThoseOfThePooledSamples(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 10 {
		var merged, appended Result
		var pooled []time.Duration
		for range 1 + random.IntN(5) {
			var part Result
			scale := math.Pow(10, 5+3*random.Float64()) // each generator sees another speed
			for range random.IntN(2000) + 1 {
				latency := time.Duration(scale * math.Exp(random.NormFloat64()))
				part.Latency.Record(latency, 1)
				part.Right++
				pooled = append(pooled, latency)
			}
			merged.Merge(overTheWire(t, &part))
			appended.Append(&part)
		}
		slices.Sort(pooled)
		for _, percent := range []float64{50, 90, 99, 99.9, 100} {
			want := pooled[int(percent/100*float64(len(pooled))+0.5)-1]
			for _, r := range []Result{merged, appended} {
				if got := r.Latency.At(percent); (got-want).Abs() > want/1000+histogramUnit || r.Right != int64(len(pooled)) {
					t.Errorf("p%g of %d samples is %v, want %v", percent, len(pooled), got, want)
				}
			}
		}
	}
}

func TestRatesAddSideBySideAndAverageInSequence(t *testing.T) {
	part := func(rate float64, window time.Duration, silence Span) *Result {
		return &Result{RequestsPerSecond: rate, Window: window, Served: []int64{1, 2}, Silences: []Span{silence}, Steps: []Step{{Answers: rate}}}
	}
	var beside, after Result
	beside.Merge(part(100, time.Second, Span{10, 30}))
	beside.Merge(part(300, time.Second, Span{20, 40}))
	switch {
	case beside.RequestsPerSecond != 400:
		t.Errorf("side by side, the rate is %v, want 400", beside.RequestsPerSecond)
	case beside.Window != time.Second:
		t.Errorf("side by side, the window is %v, want 1s", beside.Window)
	case len(beside.Served) != 4:
		t.Errorf("side by side, the connections served %v, want four counts", beside.Served)
	case beside.Steps[0].Answers != 400:
		t.Errorf("side by side, the first step has %v responses, want 400", beside.Steps[0].Answers)
	case !slices.Equal(beside.Silences, []Span{{10, 40}}):
		t.Errorf("side by side, the silences are %v", beside.Silences)
	}
	after.Append(part(100, 3*time.Second, Span{10, 30}))
	after.Append(part(300, time.Second, Span{20, 40}))
	if after.RequestsPerSecond != 150 || !slices.Equal(after.Served, []int64{2, 4}) || after.Silences[1].From != 3*time.Second+20 {
		t.Errorf("in sequence: %+v", after)
	}
}

func TestAPlanAndAScheduleCanBeSent(t *testing.T) {
	request := traffic.Request{Method: "POST", Target: "/a", Header: http.Header{"A": {"b"}}, Body: []byte{0, 255}, Want: traffic.Expected{Status: 201, AnyBody: true}}
	sent := trial{
		Plan{Generator: Portable, Endpoint: Endpoint{Address: "a:1", TLS: &TLS{ServerName: "a", Insecure: true}, HTTP2: true}, Requests: []traffic.Request{request}, Connections: 3, Timeout: 7, CPUs: []int{1}},
		Schedule{Rate: 0.5, Window: time.Hour, Steps: 4, EndIfStopped: true},
	}
	if received := overTheWire(t, sent); !reflect.DeepEqual(received, sent) {
		t.Errorf("got %+v", received)
	}
}
