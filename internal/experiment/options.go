// Package experiment turns the options of a load test into plain data: targets, traffic,
// phases and a policy. Compile is the only place where those options are combined or refused.
package experiment

import (
	"reflect"
	"slices"
	"time"

	"routebench/internal/analysis/advice"
	"routebench/internal/analysis/require"
	"routebench/internal/importer"
	"routebench/internal/importer/requests"
	"routebench/internal/loadgen"
	"routebench/internal/subject"
	"routebench/internal/traffic"
	"routebench/internal/wire"
	"routebench/internal/workload"
	"routebench/internal/workload/scenario"
)

// Options are what the user asked for. Zero leaves a choice to the case.
type Options struct {
	// Given has the value of each flag that is on the command line, since some may not be given together.
	Given map[string]string

	Subjects []string
	URLs     []string // of running servers, which take the place of subjects
	Pids     []int    // of their processes, in the same order
	Sockets  []string // the paths of their Unix sockets, in the same order
	TLS      TLS

	Scenarios []string
	Delays    []time.Duration
	Tables    Tables
	Request   Request
	// Requests is the file of a mix, and Mix says how to read it.
	Requests    string
	Mix         requests.Options
	AllowWrites bool
	DryRun      bool

	Connections       []int
	Rate, RampTo      float64
	Arrivals          string // poisson or even
	SLO               string
	Protocol          wire.Protocol
	Pipeline, Streams int
	NoKeepAlive       bool

	Duration               time.Duration // for each subject and case, all rounds together
	Rounds                 int
	Slice, Timeout, Warmup time.Duration
	Generator              loadgen.Generator
	Seed                   uint64

	Gate      Gate
	Limits    []require.Limit
	MaxErrors *float64
	AtRate    float64 // requests a second, for which servers are sized

	ServerCPUs, GeneratorCPUs string // lists such as 0-3,8
	Kubernetes                bool
	Generators                int // on Kubernetes
	ServerHost                string
	GeneratorHosts            []string
}

// The ways in which requests arrive at a fixed rate.
const (
	Poisson = "poisson"
	Even    = "even"
)

// Defaults are the options of a bare command.
func Defaults() Options {
	return Options{
		Protocol: wire.HTTP, Arrivals: Poisson, Pipeline: 1, Streams: 1, Generators: 1, Seed: 1,
		Slice: 60 * time.Millisecond, Timeout: 2 * time.Second, AtRate: advice.DefaultRate,
	}
}

// NamesDB reports whether the db scenario is among those to play.
func (o *Options) NamesDB() bool { return slices.Contains(o.Scenarios, scenario.DB.Name) }

func (o *Options) remote() bool { return o.Kubernetes || o.ServerHost != "" || o.GeneratorHosts != nil }

// first is the first of some flags that was given, or "".
func (o *Options) first(flags ...string) string {
	for _, flag := range flags {
		if o.given(flag) {
			return flag
		}
	}
	return ""
}

func (o *Options) given(flag string) bool {
	_, given := o.Given[flag]
	return given
}

// Tables chooses between built-in suites and the user's own routes.
type Tables struct {
	Suites  []string
	Files   []string
	Options importer.Options
}

// Own is true for any option too, so that one without a file is refused and not ignored.
func (t Tables) Own() bool { return len(t.Files) > 0 || !reflect.ValueOf(t.Options).IsZero() }

// Given reports whether the user chose any table.
func (t Tables) Given() bool { return t.Suites != nil || t.Own() }

// Request is what the flags say of a user's own request. Its headers and checks go with a mix too.
type Request struct {
	Method         string
	Headers        []string
	Body, WantBody string // text, or @FILE
	Want           traffic.Expected
}

// Inputs reads what the options name.
type Inputs interface {
	// Subjects resolves -s. Groups leave out the subjects that lack one of needs.
	Subjects(entries []string, needs ...subject.Capability) ([]*subject.Subject, error)
	Tables(chosen Tables, seed uint64) ([]workload.Case, error)
	Mix(path string, options requests.Options) (*traffic.Mix, error)
}
