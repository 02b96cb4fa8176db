package loadgen

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"routebench/internal/traffic"
)

// golden is 2⁶⁴ over the golden ratio. Steps of it cover a circle more evenly than any others.
const golden = 0x9e3779b97f4a7c15

// picker chooses a shard's next request or flow, and its values.
type picker struct {
	requests []prepared
	next     int     // where they have no weights
	steps    float64 // in what it picks, on average

	// By weight, each request has an arc of a circle, and the place moves round it. So
	// even a short slice has the mix to within a few requests.
	arcEnds []uint64
	place   uint64

	// seed starts anywhere, so that no pool repeats another's values, in this run or the next.
	seed   uint64
	rows   []int64 // the next of each request, which the shards take in turn
	shards int64
}

func newPicker(plan *Plan, requests []prepared, shard int) picker {
	shards, requests := plan.shards(), requests[:traffic.FirstSetup(plan.Requests)]
	p := picker{requests: requests, steps: 1, next: len(requests) * shard / shards, seed: rand.Uint64(), shards: int64(shards)}
	p.place = rand.NewPCG(cmp.Or(plan.Seed, rand.Uint64()), uint64(shard)).Uint64()
	var total, sum float64
	byName := map[string]float64{}
	for _, request := range requests {
		total, byName[request.Name] = total+request.Weight, byName[request.Name]+request.Weight
	}
	if total == 0 {
		return p
	}
	shares := make([]float64, 2*len(requests)) // the second half are the extras
	for i, request := range requests {
		shares[i], shares[len(requests)+i] = request.Weight/total, plan.Extra[request.Name]*request.Weight/byName[request.Name]
	}
	if plan.Extra == nil {
		shares = shares[:len(requests)]
	}
	var all float64
	total = 0
	for i := range shares {
		if all += shares[i]; traffic.Continues(plan.Requests, i%len(requests)) {
			shares[i] = 0
		}
		total += shares[i]
	}
	p.steps = all / total
	for _, share := range shares {
		sum += share
		p.arcEnds = append(p.arcEnds, uint64(sum/total*(1<<62)))
	}
	last := len(shares) - 1
	for shares[last] == 0 {
		last--
	}
	p.arcEnds = append(p.arcEnds[:last], math.MaxUint64)
	p.rows = make([]int64, len(requests))
	copy(p.rows, plan.FirstRows)
	for i := range p.rows {
		p.rows[i] += int64(shard)
	}
	return p
}

// pick draws the request at random, if it is given a source.
func (p *picker) pick(f *flight, random *rand.Rand) {
	if p.arcEnds == nil {
		f.request = &p.requests[p.next]
		if p.next++; p.next == len(p.requests) {
			p.next = 0
		}
		return
	}
	p.place, p.seed = p.place+golden, p.seed+golden
	if random != nil {
		p.place = random.Uint64()
	}
	at, _ := slices.BinarySearch(p.arcEnds, p.place>>2)
	if f.extra = at >= len(p.requests); f.extra {
		at -= len(p.requests)
	}
	f.request, f.seed, f.row = &p.requests[at], p.seed, p.rows[at]
	p.rows[at] += p.shards
}
