package loadgen

import "cmp"

// leastSlots is the fewest requests in flight for which a generator among several gets another
// thread. Under a fixed rate, a shard with fewer would queue behind one slow answer.
const leastSlots = 8

// Part places a generator's shards among those of all. They take turns at the connections, the
// rate and the rows of data as one machine's do. It is zero for a generator that works alone.
type Part struct{ First, All int }

// Capacity is what one generator has to work with.
type Capacity struct {
	Threads int
	CPUs    []int // one for each thread, if they are pinned
}

// Divide gives a plan to each generator, or to the first ones where connections or users are fewer. Each user is on one generator.
func (p Plan) Divide(generators []Capacity) []Plan {
	plans := make([]Plan, min(len(generators), p.Connections, cmp.Or(len(p.Sessions), p.Connections)))
	most := max(min(p.Connections, p.Connections*p.depth()/leastSlots), len(plans))
	shards := 0
	for i := range plans {
		own, has := p, generators[i]
		own.Threads, own.Part.First = min(has.Threads, (most-shards)/(len(plans)-i)), shards
		own.CPUs = has.CPUs[:min(own.Threads, len(has.CPUs))]
		own.Sessions = p.Sessions[i*len(p.Sessions)/len(plans) : (i+1)*len(p.Sessions)/len(plans)]
		plans[i], shards = own, shards+own.Threads
	}
	for i := range plans {
		plans[i].Part.All = shards
	}
	return plans
}

// shards counts those of all generators.
func (p *Plan) shards() int { return max(p.Part.All, p.threads()) }

func (p *Plan) connectionsOf(shard int) int {
	return (p.Connections + p.shards() - 1 - shard) / p.shards()
}

func (p *Plan) ownConnections() (sum int) {
	for i := range p.threads() {
		sum += p.connectionsOf(p.Part.First + i)
	}
	return sum
}
