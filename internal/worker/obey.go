package worker

import (
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"

	"routebench/internal/wire"
)

// link is the worker's end of the two pipes.
type link struct {
	orders  *gob.Decoder
	replies *gob.Encoder
	slices  slicePipe
}

func newLink(orders, replies *os.File) link {
	return link{gob.NewDecoder(orders), gob.NewEncoder(replies), newSlicePipe(orders, replies)}
}

// openLink takes the value of wire.PipesVariable.
func openLink(pipes string) (link, error) {
	var orders, replies uintptr
	if _, err := fmt.Sscanf(pipes, "%d,%d", &orders, &replies); err != nil {
		return link{}, fmt.Errorf("%s: %w", wire.PipesVariable, err)
	}
	return newLink(os.NewFile(orders, "orders"), os.NewFile(replies, "replies")), nil
}

func (l link) reply(reply wire.Reply) error {
	reply.Version = wire.Version
	return l.replies.Encode(reply)
}

// obey answers orders until routebench closes the pipe.
func obey(subject Subject, link link) error {
	observer := observer{subject: subject}
	var timed *workload
	for {
		var order wire.Order
		var reply wire.Reply
		err := link.orders.Decode(&order)
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
		case order.Version != wire.Version:
			return errors.Join(&wire.VersionError{Routebench: order.Version, Subject: wire.Version}, link.reply(reply))
		case order.Load != nil:
			reply.Loaded = observer.load(order.Load)
		case order.Send != nil:
			reply.Observations = observer.send(order.Send)
		case order.Meet != nil:
			reply.Observations, reply.Inside = observer.meet(order.Meet)
		case order.Try != nil:
			reply.Loaded, reply.Outcomes = observer.try(order.Try)
		case order.Time != nil:
			timed, reply.Totals, err = runTimed(subject, order.Time, link)
		case order.Compare != nil && timed != nil:
			reply.Comparison = timed.compare(order.Compare)
		default:
			err = errors.New("routebench sent an order that is empty or out of turn")
		}
		if err == nil {
			err = link.reply(reply)
		}
		if err != nil {
			return err
		}
	}
}
