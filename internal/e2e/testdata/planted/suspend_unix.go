//go:build unix

package main

import (
	"os"
	"syscall"
)

// suspendParent does to routebench what a terminal does on Ctrl-Z.
func suspendParent() { _ = syscall.Kill(-os.Getppid(), syscall.SIGTSTP) }
