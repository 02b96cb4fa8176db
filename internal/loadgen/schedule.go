package loadgen

import (
	"cmp"
	"errors"
	"fmt"
	"time"
)

// Schedule describes one stretch of load: a lead-in, a measured window, and the
// wait for the last answers.
type Schedule struct {
	// SetUp sends the users' setups that are due, in place of all that follows. They must have succeeded before any load.
	SetUp bool
	// At, if set, is when to start, by Clock. Several generators then share one window.
	At time.Duration

	Rate float64 // requests a second in total; 0 is a closed loop
	// RampTo, if set, is the rate at the window's end. It gets there evenly.
	RampTo float64

	// Poisson spaces the requests at random, and draws a mix so too. Equal seeds give equal arrivals.
	Poisson bool
	Seed    uint64

	// Stagger spreads a closed loop's first requests over this much of Settle.
	// Where answers take a fixed time, requests that start together stay
	// together, and would queue behind each other in every cycle.
	Stagger time.Duration
	// Settle is the time from the first request to the window. A closed loop goes
	// on sooner: LeadIn after every connection has had an answer.
	Settle, LeadIn time.Duration
	// ExpectedSettle takes the place of Settle among generators that cannot bring the window forward together.
	ExpectedSettle time.Duration
	Window         time.Duration // the least, in a closed loop: see window
	Drain          time.Duration // the longest wait for answers after the window; the timeout where 0

	// Steps divides the window into equal parts, each with figures of its own.
	Steps int
	// The window ends early once more than MostLate requests have taken over
	// LateAfter. That is off where LateAfter is 0.
	LateAfter time.Duration
	MostLate  int64
	// It also ends once nearly every request has failed for GiveUpAfter, and more than MayFail have in all.
	MayFail int64
	// EndIfStopped ends the window early where the generator finds that it was
	// itself stopped, as by Ctrl-Z.
	EndIfStopped bool
	// EndIfCancelled does so where the load's context ends, which then gives a result and no error.
	EndIfCancelled bool
}

// ofStarts is the schedule on which flows of this mean length start.
func (s Schedule) ofStarts(steps float64) *Schedule {
	s.Rate, s.RampTo = s.Rate/steps, s.RampTo/steps
	return &s
}

func (s *Schedule) lastRate() float64 { return cmp.Or(s.RampTo, s.Rate) }

// Validate reports why a generator cannot follow the schedule.
func (s *Schedule) Validate(generator Generator) error {
	for _, rate := range []float64{s.Rate, s.RampTo} {
		if rate != 0 && !(rate >= 1e-3 && rate <= MaxRate) {
			return fmt.Errorf("the rate must be from 0.001 to %.0f requests a second, not %g", MaxRate, rate)
		}
	}
	switch {
	case s.Window <= 0 && !s.SetUp:
		return errors.New("the duration must be above zero")
	case s.Rate > 0 && generator == Wrk:
		return errors.New("wrk cannot hold a fixed rate; use the built-in generator")
	}
	return nil
}
