//go:build !linux

package loadgen

import (
	"errors"
	"net/netip"
)

const hasEpoll = false

func newEpoll(*shard, netip.AddrPort, int) (transport, error) { return nil, errors.ErrUnsupported }

// onCPUs cannot pin here, and just calls work.
func onCPUs(_ []int, work func() error) error { return work() }

// Confine does nothing where threads cannot be pinned.
func Confine([]int) (release func()) { return func() {} }
