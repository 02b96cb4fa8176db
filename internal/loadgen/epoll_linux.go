package loadgen

import (
	"errors"
	"net/netip"
	"os"
	"runtime"
	"unsafe"

	"golang.org/x/sys/unix"

	"routebench/internal/machine"
)

const hasEpoll = true

// timerID stands for the timer in an event, where others have a connection's id.
const timerID = -1

// epoll is the Linux transport: one edge-triggered event loop on one thread. A
// request costs a send and a recv, and a share of one wait.
type epoll struct {
	shard   *shard
	family  int
	peer    unix.Sockaddr
	cpus    []int
	fd      int
	timer   int // a timerfd, which has no slack, unlike the wait's own timeout
	armed   instant
	holdP   bool // wait without telling Go's scheduler
	sockets []socket
	ports   localPorts
	events  [256]unix.EpollEvent
	buffer  [readBuffer]byte
}

func newEpoll(s *shard, peer netip.AddrPort, index int) (transport, error) {
	e := &epoll{shard: s, sockets: make([]socket, len(s.conns)), fd: -1, timer: -1}
	// Handing the processor back at every wait keeps the runtime's monitor thread
	// awake, on any CPU. It is needed only where no other processor is left.
	e.holdP = runtime.GOMAXPROCS(0) > s.plan.threads()
	if len(s.plan.CPUs) > 0 {
		e.cpus = s.plan.CPUs[index : index+1]
	}
	for i := range e.sockets {
		e.sockets[i].fd = -1
	}
	e.ports.resting = 2*len(s.lanes) + mostOrderly/s.plan.threads()
	var err error
	if e.family, e.peer = unix.AF_UNIX, (&unix.SockaddrUnix{Name: s.plan.Socket}); s.plan.Socket == "" {
		e.family, e.peer = sockaddr(peer)
	}
	if e.fd, err = unix.EpollCreate1(unix.EPOLL_CLOEXEC); err == nil {
		e.timer, err = unix.TimerfdCreate(unix.CLOCK_MONOTONIC, unix.TFD_CLOEXEC|unix.TFD_NONBLOCK)
	}
	if err == nil {
		err = unix.EpollCtl(e.fd, unix.EPOLL_CTL_ADD, e.timer, &unix.EpollEvent{Events: unix.EPOLLIN | unix.EPOLLET, Fd: timerID})
	}
	if err != nil {
		e.closeOwn()
		return nil, os.NewSyscallError("epoll", err)
	}
	return e, nil
}

func (e *epoll) drive(step stepFunc) (used machine.Scheduled, err error) {
	err = onCPUs(e.cpus, func() error {
		before := machine.Thread()
		defer func() { used = machine.Thread().Since(before) }()
		defer e.rest()
		for {
			now := clock()
			wake, done := step(now)
			if done {
				return nil
			}
			events, err := e.wait(wake)
			if err != nil {
				return os.NewSyscallError("epoll_wait", err)
			}
			for _, event := range events {
				e.handle(event)
			}
		}
	})
	return used, err
}

// rest leaves the sockets quiet until the next drive, which has another thread and so
// could not go on with a handshake.
func (e *epoll) rest() {
	for i := range e.sockets {
		if c := &e.shard.conns[i]; c.state == greeting {
			e.shard.hangUp(c)
		}
		e.sockets[i].acknowledge()
	}
}

// wait returns the next events, at wake at the latest. The timer is set only
// when wake changes, which spares the kernel a timer for every wait.
func (e *epoll) wait(wake instant) ([]unix.EpollEvent, error) {
	timeout := -1
	if left := wake - clock(); left <= 0 {
		timeout = 0
	} else if wake != e.armed {
		e.armed = wake
		setting := unix.ItimerSpec{Value: unix.NsecToTimespec(int64(left))}
		if err := unix.TimerfdSettime(e.timer, 0, &setting, nil); err != nil {
			return nil, err
		}
	}
	var n uintptr
	var errno unix.Errno
	if e.holdP {
		n, _, errno = unix.RawSyscall6(unix.SYS_EPOLL_PWAIT, uintptr(e.fd), uintptr(unsafe.Pointer(&e.events)), uintptr(len(e.events)), uintptr(timeout), 0, 0)
	} else {
		n, _, errno = unix.Syscall6(unix.SYS_EPOLL_PWAIT, uintptr(e.fd), uintptr(unsafe.Pointer(&e.events)), uintptr(len(e.events)), uintptr(timeout), 0, 0)
	}
	switch errno {
	case 0:
		return e.events[:n], nil
	case unix.EINTR:
		return nil, nil
	}
	return nil, errno
}

func (e *epoll) handle(event unix.EpollEvent) {
	if event.Fd == timerID {
		e.armed = 0
		return
	}
	c, sock := &e.shard.conns[event.Fd], &e.sockets[event.Fd]
	if sock.generation != event.Pad {
		return
	}
	if c.state == dialing {
		if event.Events&(unix.EPOLLERR|unix.EPOLLHUP) != 0 {
			e.shard.lost(c, sock.dialError(), clock())
			return
		}
		e.shard.connected(c, clock())
	}
	const ending = unix.EPOLLRDHUP | unix.EPOLLHUP | unix.EPOLLERR
	if event.Events&(unix.EPOLLIN|ending) != 0 {
		e.receive(c, event.Pad, event.Events&ending != 0)
	}
	if len(sock.unsent) > 0 && event.Events&unix.EPOLLOUT != 0 {
		if err := sock.resume(); err != nil {
			e.shard.lost(c, err, clock())
		}
	}
}

// receive reads until the socket is empty, which a short read shows unless the
// end of the stream lies behind it.
func (e *epoll) receive(c *conn, generation int32, ending bool) {
	const turn = 16 // reads, after which the other connections get theirs
	sock := &e.sockets[c.id]
	for range turn {
		if sock.generation != generation {
			return
		}
		n, err := sock.read(e.buffer[:])
		if err != nil {
			if !errors.Is(err, unix.EAGAIN) {
				e.shard.lost(c, err, clock())
			}
			return
		}
		e.shard.received(c, e.buffer[:n], clock())
		if n < len(e.buffer) && !ending {
			return
		}
	}
	if sock.generation == generation {
		if err := e.watch(unix.EPOLL_CTL_MOD, c); err != nil { // raises the edge again
			e.shard.lost(c, err, clock())
		}
	}
}

func (e *epoll) watch(operation int, c *conn) error {
	sock := &e.sockets[c.id]
	event := unix.EpollEvent{Events: unix.EPOLLIN | unix.EPOLLOUT | unix.EPOLLRDHUP | unix.EPOLLET, Fd: int32(c.id), Pad: sock.generation}
	return os.NewSyscallError("epoll_ctl", unix.EpollCtl(e.fd, operation, sock.fd, &event))
}

func (e *epoll) dial(c *conn) error {
	sock, from := &e.sockets[c.id], e.ports.take()
	sharesPort := e.shard.tls != nil || e.shard.plan.HTTP2
	err := sock.connect(e.family, e.peer, sharesPort, from)
	if err != nil && from != nil { // that port is not free after all
		sock.close()
		err = sock.connect(e.family, e.peer, sharesPort, nil)
	}
	if err != nil {
		return err
	}
	return e.watch(unix.EPOLL_CTL_ADD, c)
}

func (e *epoll) send(c *conn, data []byte) error { return e.sockets[c.id].write(data) }

func (e *epoll) hangUp(c *conn, orderly bool) {
	sock := &e.sockets[c.id]
	if orderly && e.family != unix.AF_UNIX { // which has neither ports nor resets
		e.ports.keep(sock.fd)
		sock.sendFIN()
	}
	sock.close()
}

func (e *epoll) close() {
	e.shard.hangUpAll()
	e.closeOwn()
}

func (e *epoll) closeOwn() {
	_ = unix.Close(e.timer)
	_ = unix.Close(e.fd)
}
