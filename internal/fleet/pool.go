package fleet

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net"
	"slices"
	"time"

	"routebench/internal/agent"
	"routebench/internal/loadgen"
)

const (
	// An order to start gets this much more than a round trip to arrive, and slackEach for each generator.
	leastSlack, slackEach = 5 * time.Millisecond, 500 * time.Microsecond
	mostSlack             = 3 * time.Second
)

// pool is one plan's connections on all generators.
type pool struct {
	fleet  *Fleet
	links  []*link
	ids    []int // of each one's own pool; 0 where it has none
	serial int
	primes bool // before its next load
}

// Connect is loadgen.Connect, with the connections divided among the generators.
func (f *Fleet) Connect(ctx context.Context, plan loadgen.Plan) (loadgen.Pool, error) {
	digest := sha256.New()
	if err := cmp.Or(f.trust(ctx, &plan.Endpoint), json.NewEncoder(digest).Encode(plan.Requests)); err != nil {
		return nil, err
	}
	key := string(digest.Sum(nil))
	var capacities []loadgen.Capacity
	for _, l := range f.generators {
		capacities = append(capacities, l.capacity)
	}
	plans := plan.Divide(capacities)
	p := &pool{fleet: f, links: f.generators[:len(plans)], ids: make([]int, len(plans)), primes: plan.Prime && !plan.NoKeepAlive}
	failures := make([]error, len(plans))
	eachAtOnce(p.links, func(i int, l *link) {
		if _, has := l.requests.LoadOrStore(key, true); has {
			plans[i].Requests = nil
		}
		p.ids[i], failures[i] = call[int](ctx, l, "Connect", agent.Connecting{Plan: plans[i], RequestsKey: key})
	})
	eachAtOnce(p.links, func(i int, l *link) { f.noteReach(ctx, l, plan.Address, failures[i], slices.Contains(failures, nil)) })
	f.threads = max(f.threads, plans[0].Part.All)
	if err := cmp.Or(failures...); err != nil {
		p.Close()
		return nil, err
	}
	return p, nil
}

// noteReach keeps a server from being charged with a network that does not lead to it.
func (f *Fleet) noteReach(ctx context.Context, l *link, address string, failure error, othersConnected bool) {
	host, _, _ := net.SplitHostPort(address)
	if failure == nil {
		l.reached.Store(host, true)
		return
	}
	_, ever := l.reached.Load(host)
	if !othersConnected {
		if ever || l == f.links()[0] {
			return
		}
		conn, err := f.Dial(ctx, "tcp", address)
		if err != nil {
			return
		}
		conn.Close()
	}
	reason := fmt.Sprintf("%v, though the server listens", failure)
	switch {
	case ctx.Err() != nil:
	case ever:
		_ = l.lose(loss{reason: "it " + reason, silent: true})
	case f.server == nil:
		_ = l.lose(loss{reason: reason + "; let it through the firewall or the NetworkPolicy between them", final: true})
	default:
		_ = l.lose(loss{final: true, reason: reason +
			"; a firewall or a NetworkPolicy must let it reach every TCP port there, and over SSH, --server-address can name another address"})
	}
}

// lead is how long before a start its order goes out.
func (p *pool) lead() time.Duration {
	var slowest time.Duration
	for _, l := range p.links {
		_, roundTrip := l.clock.read()
		slowest = max(slowest, roundTrip)
	}
	p.fleet.slack = min(max(p.fleet.slack, leastSlack+slackEach*time.Duration(len(p.links))), mostSlack)
	return slowest + p.fleet.slack
}

// leastPrimedRate is one at which waiting for a request's interval is quick.
const leastPrimedRate = 10

// Load gives new connections their first requests beforehand, since a fixed rate with an agreed start has no room for them.
func (p *pool) Load(ctx context.Context, schedule loadgen.Schedule) (*loadgen.Result, error) {
	if schedule.SetUp {
		return p.loadApart(ctx, schedule)
	}
	if !p.primes || schedule.Rate < leastPrimedRate || ctx.Err() != nil {
		return p.loadTogether(ctx, schedule)
	}
	p.primes = false
	primed, err := p.loadApart(ctx, loadgen.Schedule{Rate: schedule.Rate, Window: time.Duration(float64(time.Second) / schedule.Rate)})
	if err != nil {
		return primed, err
	}
	all, err := p.loadTogether(ctx, schedule)
	if all == nil {
		return primed, err
	}
	all.AddCounts(primed)
	all.Sessions = append(primed.Sessions, all.Sessions...)
	return all, err
}

// loadApart has each generator start at once.
func (p *pool) loadApart(ctx context.Context, schedule loadgen.Schedule) (*loadgen.Result, error) {
	p.serial++
	outcomes, failures := p.loadEach(ctx, schedule, 0)
	var all loadgen.Result
	for i := range outcomes {
		all.Merge(&outcomes[i].Result)
	}
	return &all, cmp.Or(failures...)
}

// loadTogether has all generators start at one moment. If one misses it, the result is Stopped, and
// counts only what the others sent. One that comes with an error says which rows of data are used up.
func (p *pool) loadTogether(ctx context.Context, schedule loadgen.Schedule) (*loadgen.Result, error) {
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	p.serial++
	schedule.Settle = cmp.Or(schedule.ExpectedSettle, schedule.Settle)
	outcomes, failures := p.loadEach(ctx, schedule, loadgen.Clock()+p.lead())
	parts := make([]*loadgen.Result, len(outcomes))
	for i := range outcomes {
		parts[i] = &outcomes[i].Result
	}
	all := loadgen.Together(parts)
	if err := cmp.Or(failures...); err != nil {
		return all, err
	}
	if ctx.Err() != nil && !schedule.EndIfCancelled {
		return all, ctx.Err()
	}
	void := slices.IndexFunc(outcomes, func(o agent.Loaded) bool { return o.Void })
	if void < 0 || ctx.Err() != nil {
		p.fleet.slack -= p.fleet.slack / 50
		return all, nil
	}
	if !schedule.EndIfStopped {
		return all, p.links[void].lose(loss{reason: "it kept missing the agreed start time", silent: true})
	}
	all.Stopped, p.fleet.slack = true, 3*p.fleet.slack
	return all, nil
}

// loadEach cuts the others short where one ends early, or ctx does, and waits for their counts. Where at is 0, each starts at once.
func (p *pool) loadEach(ctx context.Context, schedule loadgen.Schedule, at time.Duration) ([]agent.Loaded, []error) {
	outcomes, failures, serial := make([]agent.Loaded, len(p.links)), make([]error, len(p.links)), p.serial
	going, cut := context.WithCancel(ctx)
	defer cut()
	eachAtOnce(p.links, func(i int, l *link) {
		offset, _ := l.clock.read()
		order := agent.Loading{Pool: p.ids[i], Serial: serial, Schedule: schedule}
		if at != 0 {
			order.Schedule.At = at + offset
		}
		stop := context.AfterFunc(going, func() { _, _ = call[agent.Nothing](context.Background(), l, "Cut", order) })
		outcomes[i], failures[i] = call[agent.Loaded](context.Background(), l, "Load", order)
		stop()
		if got := &outcomes[i]; failures[i] != nil || got.Void || got.Result.TooLate || got.Result.GaveUp || got.Result.Stopped && schedule.EndIfStopped {
			cut()
		}
	})
	return outcomes, failures
}

// Latest implements loadgen.Watchable.
func (p *pool) Latest() (all loadgen.Step, errors int64) {
	each := make([]agent.Progress, len(p.links))
	eachAtOnce(p.links, func(i int, l *link) {
		each[i], _ = call[agent.Progress](context.Background(), l, "Latest", p.ids[i]) // Load reports a loss
	})
	for _, progress := range each {
		all.Merge(&progress.Step)
		errors += progress.Errors
	}
	return all, errors
}

func (p *pool) Close() {
	eachAtOnce(p.links, func(i int, l *link) {
		if p.ids[i] != 0 {
			_, _ = call[agent.Nothing](context.Background(), l, "Disconnect", p.ids[i]) // a lost agent has no connections
		}
	})
}
