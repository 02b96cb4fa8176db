package loadgen

// slot is room for one request on a connection.
type slot struct {
	lane  *lane
	since instant
}

// slotQueue hands out the slot that has been free longest, so that every
// connection is used.
type slotQueue struct {
	slots        []slot
	first, count int
}

func (q *slotQueue) push(s slot) {
	q.slots[q.wrap(q.first+q.count)] = s
	q.count++
}

func (q *slotQueue) peek() slot { return q.slots[q.first] }

func (q *slotQueue) pop() slot {
	s := q.peek()
	q.first = q.wrap(q.first + 1)
	q.count--
	return s
}

func (q *slotQueue) popNewest() slot {
	q.count--
	return q.slots[q.wrap(q.first+q.count)]
}

func (q *slotQueue) wrap(at int) int {
	if at >= len(q.slots) {
		return at - len(q.slots)
	}
	return at
}
