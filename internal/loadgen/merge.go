package loadgen

import (
	"cmp"
	"slices"
	"time"
)

// Merge adds the result of other connections that followed the same schedule at
// the same time, as those of another thread or machine do.
func (r *Result) Merge(other *Result) {
	r.pool(other)
	r.RequestsPerSecond += other.RequestsPerSecond
	r.BytesPerSecond += other.BytesPerSecond
	r.EventsPerSecond += other.EventsPerSecond
	r.Sessions = append(r.Sessions, other.Sessions...)
	r.Window, r.Active = max(r.Window, other.Window), max(r.Active, other.Active)
	r.Busy, r.Kept = max(r.Busy, other.Busy), max(r.Kept, other.Kept)
	r.Served = append(r.Served, other.Served...)
	r.Ignored += other.Ignored
	r.Lulls = append(r.Lulls, other.Lulls...)
	for i, step := range other.Steps {
		if i == len(r.Steps) {
			r.Steps = append(r.Steps, Step{})
		}
		r.Steps[i].Merge(&step)
	}
	r.Silences, r.Lapses = union(r.Silences, other.Silences), union(r.Lapses, other.Lapses)
}

// Merge adds the same step of other connections.
func (s *Step) Merge(other *Step) {
	s.Length, s.Answers = max(s.Length, other.Length), s.Answers+other.Answers
	s.OverRate += other.OverRate
	s.addErrors(other.ErrorKind, other.Errors)
	s.Latency.Merge(other.Latency)
}

// Append adds the result of a later load on the same connections, as if its
// window had followed without a gap.
func (r *Result) Append(later *Result) {
	r.pool(later)
	r.RequestsPerSecond = weighted(r.RequestsPerSecond, r.Window, later.RequestsPerSecond, later.Window)
	r.BytesPerSecond = weighted(r.BytesPerSecond, r.Window, later.BytesPerSecond, later.Window)
	r.EventsPerSecond = weighted(r.EventsPerSecond, r.Window, later.EventsPerSecond, later.Window)
	r.Busy = weighted(r.Busy, r.Active, later.Busy, later.Active)
	r.Kept = weighted(r.Kept, r.Active, later.Kept, later.Active)
	for i, part := range later.ByGenerator {
		if i == len(r.ByGenerator) {
			r.ByGenerator = append(r.ByGenerator, Contribution{})
		}
		sum := &r.ByGenerator[i]
		sum.RequestsPerSecond = weighted(sum.RequestsPerSecond, r.Window, part.RequestsPerSecond, later.Window)
		sum.Busy = weighted(sum.Busy, r.Active, part.Busy, later.Active)
	}
	r.Silences = append(r.Silences, shifted(later.Silences, r.Window)...)
	r.Lapses = append(r.Lapses, shifted(later.Lapses, r.Window)...)
	r.Window, r.Active = r.Window+later.Window, r.Active+later.Active
	for i, served := range later.Served {
		if i == len(r.Served) {
			r.Served = append(r.Served, 0)
		}
		r.Served[i] += served
	}
	r.Ignored = max(r.Ignored, later.Ignored)
	r.Steps = append(r.Steps, later.Steps...)
}

// AddCounts adds what became of other's requests, and of its times only the Openings.
func (r *Result) AddCounts(other *Result) {
	r.Add(other.Counts)
	r.Writes += other.Writes
	r.addOpenings(&other.Openings)
	for name, tally := range other.ByName {
		r.ByName.Of(name).AddCounts(tally)
	}
	for name, tally := range other.Setups {
		r.Setups.Of(name).AddCounts(tally)
	}
	for name, tally := range other.Flows {
		r.Flows.Of(name).AddCounts(tally)
	}
	for _, fault := range other.Faults {
		if !r.hasFault(fault.Kind) {
			r.Faults = append(r.Faults, fault)
		}
	}
}

// pool adds what is added alike in either direction.
func (r *Result) pool(other *Result) {
	r.AddCounts(other)
	r.Latency.Merge(other.Latency)
	r.FromSend.Merge(other.FromSend)
	r.Lag.Merge(other.Lag)
	for name, tally := range other.ByName {
		r.ByName[name].addTimes(tally)
	}
	for name, tally := range other.Flows {
		r.Flows[name].addTimes(tally)
	}
	r.OverRate += other.OverRate
	for i, row := range other.NextRows {
		if i == len(r.NextRows) {
			r.NextRows = append(r.NextRows, 0)
		}
		r.NextRows[i] = max(r.NextRows[i], row)
	}
	r.CPU += other.CPU
	r.StreamLimit = max(r.StreamLimit, other.StreamLimit)
	if other.Fastest > 0 {
		r.Fastest = min(cmp.Or(r.Fastest, other.Fastest), other.Fastest)
	}
	r.GaveUp = r.GaveUp || other.GaveUp
	r.Stopped, r.TooLate = r.Stopped || other.Stopped, r.TooLate || other.TooLate
}

func weighted(a float64, forA time.Duration, b float64, forB time.Duration) float64 {
	if forA+forB == 0 {
		return 0
	}
	return (a*float64(forA) + b*float64(forB)) / float64(forA+forB)
}

func shifted(spans []Span, by time.Duration) (moved []Span) {
	for _, span := range spans {
		moved = append(moved, Span{span.From + by, span.To + by})
	}
	return moved
}

// union joins spans that overlap.
func union(a, b []Span) (joined []Span) {
	all := slices.Concat(a, b)
	slices.SortFunc(all, func(a, b Span) int { return cmp.Compare(a.From, b.From) })
	for _, span := range all {
		if last := len(joined) - 1; last >= 0 && span.Overlaps(joined[last]) {
			joined[last].To = max(joined[last].To, span.To)
		} else {
			joined = append(joined, span)
		}
	}
	return joined
}
