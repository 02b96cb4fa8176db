package loadgen

// timers is a heap of things that are due at some time. container/heap would allocate for each.
type timers[T any] []timer[T]

type timer[T any] struct {
	due  instant
	item T
}

// next is never where there is none.
func (h timers[T]) next() instant {
	if len(h) == 0 {
		return never
	}
	return h[0].due
}

func (h *timers[T]) push(due instant, item T) {
	*h = append(*h, timer[T]{due, item})
	for all, at := *h, len(*h)-1; at > 0 && all[at].due < all[(at-1)/2].due; at = (at - 1) / 2 {
		all[at], all[(at-1)/2] = all[(at-1)/2], all[at]
	}
}

func (h *timers[T]) pop() (due instant, item T) {
	all, first := *h, (*h)[0]
	all[0], all = all[len(all)-1], all[:len(all)-1]
	for at, child := 0, 1; child < len(all); at, child = child, 2*child+1 {
		if child+1 < len(all) && all[child+1].due < all[child].due {
			child++
		}
		if all[at].due <= all[child].due {
			break
		}
		all[at], all[child] = all[child], all[at]
	}
	*h = all
	return first.due, first.item
}
