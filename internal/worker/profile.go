package worker

import (
	"errors"
	"os"
	"runtime"
	"runtime/pprof"

	"routebench/internal/wire"
)

// Linking runtime/pprof turns on the sampling of allocations, which a program
// without it does not pay for.
func init() { runtime.MemProfileRate = 0 }

func startProfile(profile *wire.Profile) (stop func() error, err error) {
	if profile == nil {
		return func() error { return nil }, nil
	}
	file, err := os.Create(profile.Path)
	if err != nil {
		return nil, err
	}
	name := "allocs"
	switch profile.Kind {
	case wire.ProfileCPU:
		return func() error { pprof.StopCPUProfile(); return file.Close() }, pprof.StartCPUProfile(file)
	case wire.ProfileMutex:
		name = "mutex"
		runtime.SetMutexProfileFraction(1)
	default:
		runtime.MemProfileRate = 4096
	}
	return func() error {
		runtime.GC() // the profile holds only what a finished collection has seen
		return errors.Join(pprof.Lookup(name).WriteTo(file, 0), file.Close())
	}, nil
}
