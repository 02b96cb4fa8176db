package probe

import (
	"context"

	"routebench/internal/route"
	"routebench/internal/wire"
)

// Supervise returns a Prober that stays usable after an error and after Close:
// the next question starts the subject afresh, with no table loaded.
func Supervise(ctx context.Context, start Start) Prober { return &supervisor{ctx: ctx, start: start} }

type supervisor struct {
	ctx    context.Context
	start  Start
	living Prober // nil between two lives
}

func (s *supervisor) ask(question func(Prober) error) error {
	if err := s.ctx.Err(); err != nil {
		return err
	}
	if s.living == nil {
		started, err := s.start(s.ctx)
		if err != nil {
			return err
		}
		s.living = started
	}
	err := question(s.living)
	if err != nil {
		s.Close()
	}
	return err
}

func (s *supervisor) Load(table route.Table) (loaded wire.Loaded, err error) {
	err = s.ask(func(p Prober) error { loaded, err = p.Load(table); return err })
	return loaded, err
}

func (s *supervisor) Send(requests []route.Request, work wire.Work) (seen []wire.Observation, err error) {
	err = s.ask(func(p Prober) error { seen, err = p.Send(requests, work); return err })
	return seen, err
}

func (s *supervisor) Meet(requests []route.Request) (seen []wire.Observation, inside int, err error) {
	err = s.ask(func(p Prober) error { seen, inside, err = p.Meet(requests); return err })
	return seen, inside, err
}

func (s *supervisor) Printed() int64 {
	if s.living == nil {
		return 0
	}
	return s.living.Printed()
}

func (s *supervisor) Close() {
	if s.living != nil {
		s.living.Close()
		s.living = nil
	}
}
