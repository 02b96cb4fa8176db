package fleet

import (
	"cmp"
	"context"
	"fmt"
)

const mostReplacements = 3

// Attempt implements load.Fleet.
func (f *Fleet) Attempt(ctx context.Context, play func(context.Context)) error {
	if f.firstLoss() == nil {
		playing, cancel := context.WithCancel(ctx)
		defer cancel()
		for _, l := range f.links() {
			defer context.AfterFunc(l.alive, cancel)()
		}
		play(playing)
		// A machine that has just gone may have taken the last answers with it.
		eachAtOnce(f.links(), func(_ int, l *link) { l.ping(ctx) })
	}
	if lost := f.firstLoss(); lost != nil {
		return f.explain(ctx, lost)
	}
	return nil
}

// firstLoss is the server's if there is one. Among generators, one loss brings others.
func (f *Fleet) firstLoss() (first *loss) {
	for _, l := range f.links() {
		switch lost := l.lost(); {
		case lost == nil:
		case l == f.server:
			return lost
		case first == nil || lost.at.Before(first.at):
			first = lost
		}
	}
	return first
}

func (f *Fleet) explain(ctx context.Context, lost *loss) *loss {
	if lost.reason == "" {
		lost.link.stream.end(leaveGrace) // for its last words
		lost.reason = cmp.Or(f.Fate(ctx, lost.link.Seat), lost.link.stream.said(), "its stream broke")
	}
	return lost
}

// Recover implements load.Fleet. It replaces all generators, which a Job does away with together.
// Another machine for the servers would not compare with the last.
func (f *Fleet) Recover(ctx context.Context) bool {
	lost := f.firstLoss()
	if f.ended = lost; lost.final || lost.link == f.server || ctx.Err() != nil {
		return false
	}
	if f.replacements == mostReplacements {
		f.ended = fmt.Errorf("%w; generators had been replaced %d times already", lost, mostReplacements)
		return false
	}
	f.Note("Starting new generators, since %v.", lost)
	if f.replacements++; lost.silent {
		f.avoided = append(f.avoided, lost.link.Node)
	}
	dismiss(f.generators)
	err := f.startGenerators(ctx)
	if err == nil {
		err = f.place()
	}
	if f.ended = nil; err != nil {
		f.ended = fmt.Errorf("%w; and it could not be replaced: %w", lost, err)
	}
	return err == nil
}

// Ended says why the fleet can do no more, or is nil.
func (f *Fleet) Ended() error { return f.ended }
