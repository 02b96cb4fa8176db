package fleet

import "context"

// Provider finds machines, and reaches them.
type Provider interface {
	// Server gives the seat that all subjects share.
	Server(ctx context.Context) (Seat, error)
	// Generators gives up the seats of its last call, and avoids some nodes if it can choose.
	Generators(ctx context.Context, avoid []string) ([]Seat, error)
	// Remedy says what to do about a seat at which no agent could be started.
	Remedy(ctx context.Context, seat Seat) string
	// Fate says why a seat was lost, or is "" where that is not known.
	Fate(ctx context.Context, seat Seat) string
	// Close gives up all seats.
	Close() error
}

// Seat is a place for one agent.
type Seat struct {
	Name    string // for messages, such as "the pod x on n1"
	ID      string // for the provider
	Node    string
	Address string // for servers to listen on; the one that ssh reached where empty
	// Shell gives the command that runs a script there. Without it, the agent is part of this process.
	Shell func(script string) []string
	// Share is how many CPUs it has of a machine that has other work too. It has all where that is 0.
	Share int
	// Sidecars run beside it, and may carry its traffic.
	Sidecars []string
	// Toolchains says how a missing one gets there.
	Toolchains string
}
