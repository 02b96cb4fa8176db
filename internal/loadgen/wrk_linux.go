package loadgen

import (
	"fmt"
	"os"

	"golang.org/x/sys/unix"
)

// newScript keeps the script in memory.
func newScript(_ *Plan, text []byte) (script, error) {
	fd, err := unix.MemfdCreate("wrk.lua", unix.MFD_CLOEXEC)
	if err != nil {
		return script{}, os.NewSyscallError("memfd_create", err)
	}
	file := os.NewFile(uintptr(fd), "wrk.lua")
	if _, err := file.Write(text); err != nil {
		file.Close()
		return script{}, err
	}
	return script{fmt.Sprintf("/proc/%d/fd/%d", os.Getpid(), fd), func() { file.Close() }}, nil
}
