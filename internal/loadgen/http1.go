package loadgen

import (
	"errors"
	"io"
)

// http1 is HTTP/1.1, in which answers come in the order of their requests.
type http1 struct {
	*shard
	batch []byte
	last  lastHead
}

func (h *http1) greet(c *conn, now instant) { h.opened(c, now) }

func (h *http1) farewell() []byte { return nil }

func (h *http1) write(c *conn, now instant) {
	unwritten := c.flights[c.written:]
	if len(unwritten) == 0 {
		return
	}
	data := unwritten[0].request.wire
	if len(unwritten) > 1 || data == nil {
		h.batch = h.batch[:0]
		for i := range unwritten {
			h.appendRequest(&unwritten[i])
		}
		data = h.batch
	}
	for i := range unwritten {
		h.noteSend(&unwritten[i])
	}
	c.written = len(c.flights)
	h.send(c, data, now)
}

func (h *http1) receive(c *conn, data []byte, now instant) {
	if c.written == 0 { // such as a 408 on an idle connection
		h.hangUp(c)
		return
	}
	before := len(c.flights)
	for len(data) > 0 {
		var err error
		if c.reader.size == 0 {
			c.reader.firstByte = now
		}
		data, err = h.last.read(&c.reader, data, c.flights[0].request)
		if c.reader.events.Framing = c.reader.framing; c.reader.isStream() {
			h.noteStream(&c.flights[0], &c.reader.answer, now)
		}
		if err == nil && c.reader.state != complete {
			break
		}
		if err == nil && len(data) > 0 && c.written == 1 {
			err = errSurplus
		}
		closes := err == nil && c.reader.closes()
		c.lane.toldToClose = closes
		h.answered(c, 0, &c.reader.answer, err, now)
		c.reader.reset()
		if err != nil || closes || h.plan.NoKeepAlive {
			h.breakWrites(c, closes, now) // RFC 9112, section 9.6: a server processes nothing after its "close"
			h.hangUp(c)
			break
		}
	}
	h.release(c, before-len(c.flights), now)
}

func (h *http1) ended(c *conn, err error, now instant) {
	if errors.Is(err, io.EOF) && c.reader.end() {
		c.lane.toldToClose = true
		h.answered(c, 0, &c.reader.answer, nil, now)
		h.breakWrites(c, false, now)
	} else {
		h.breakFirst(c, len(c.flights), err, now)
	}
}

// breakWrites ends the pipelined requests that may not be sent again on the next socket.
func (h *http1) breakWrites(c *conn, unprocessed bool, now instant) {
	for at := c.written - 1; at >= 0; at-- {
		if !c.flights[at].mayRepeat(unprocessed) {
			h.broken(c, at, errClosedEarly, now)
		}
	}
}

// expire has no way to give up one request but to close its connection.
func (h *http1) expire(c *conn, now instant) {
	if slots := len(c.flights); h.overdue(&c.flights[0], now) {
		h.abandonAll(c, now)
		h.release(c, slots, now)
	}
}
