//go:build unix

package proc

import (
	"fmt"
	"io"
	"os/exec"
	"sync"
	"syscall"
)

// guardian is a shell that holds the list of living process groups. Its input
// closes when routebench ends, even by SIGKILL, and it then kills them.
type guardian struct {
	mutex  sync.Mutex
	input  io.Writer
	groups map[int]bool
}

const guardianScript = `trap '' HUP INT TERM
while read -r line; do groups=$line; done
for group in $groups; do kill -s KILL -- "-$group"; done`

var startGuardian = sync.OnceValues(func() (*guardian, error) {
	command := exec.Command("/bin/sh", "-c", guardianScript, "routebench-guardian")
	command.Dir, command.Env = "/", []string{}
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	input, err := command.StdinPipe()
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		return nil, fmt.Errorf("starting the shell that cleans up after routebench: %w", err)
	}
	return &guardian{input: input, groups: map[int]bool{}}, nil
})

func (g *guardian) update(group int, alive bool) {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	if alive {
		g.groups[group] = true
	} else {
		delete(g.groups, group)
	}
	var line []byte
	for group := range g.groups {
		line = fmt.Append(line, group, " ")
	}
	_, _ = g.input.Write(append(line, '\n'))
}
