package loadgen

import (
	"cmp"
	"io"
	"net"
	"net/netip"
	"os"
	"strconv"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// socket is a non-blocking stream socket. It uses recv and send, which skip the
// file layer that read and write pass through, and calls them raw, since they
// never block.
type socket struct {
	fd         int
	generation int32 // tells its events from those of its predecessors
	unsent     []byte
	resumed    int // how much of that has since been sent
}

func sockaddr(peer netip.AddrPort) (family int, address unix.Sockaddr) {
	ip, port := peer.Addr().Unmap(), int(peer.Port())
	if ip.Is4() {
		return unix.AF_INET, &unix.SockaddrInet4{Addr: ip.As4(), Port: port}
	}
	zone, _ := strconv.Atoi(ip.Zone())
	if device, err := net.InterfaceByName(ip.Zone()); err == nil {
		zone = device.Index
	}
	return unix.AF_INET6, &unix.SockaddrInet6{Addr: ip.As16(), Port: port, ZoneId: uint32(zone)}
}

// connect leaves the local port to the kernel where from is nil. sharesPort lets a later socket take it over: see localPorts.
func (s *socket) connect(family int, peer unix.Sockaddr, sharesPort bool, from unix.Sockaddr) (err error) {
	if s.fd, err = unix.Socket(family, unix.SOCK_STREAM|unix.SOCK_NONBLOCK|unix.SOCK_CLOEXEC, 0); err != nil {
		return os.NewSyscallError("socket", err)
	}
	if sharesPort {
		err = unix.SetsockoptInt(s.fd, unix.SOL_SOCKET, unix.SO_REUSEADDR, 1)
	}
	if err == nil && from != nil {
		err = unix.Bind(s.fd, from)
	}
	if err != nil {
		return os.NewSyscallError("bind", err)
	}
	if family == unix.AF_UNIX {
		return os.NewSyscallError("connect", unix.Connect(s.fd, peer))
	}
	err = cmp.Or(
		unix.SetsockoptInt(s.fd, unix.IPPROTO_TCP, unix.TCP_NODELAY, 1),
		unix.SetsockoptLinger(s.fd, unix.SOL_SOCKET, unix.SO_LINGER, &unix.Linger{Onoff: 1}),
		unix.Connect(s.fd, peer),
	)
	if err == unix.EINPROGRESS { //nolint:errorlint // a bare errno
		return nil
	}
	return os.NewSyscallError("connect", err)
}

func (s *socket) dialError() error {
	code, _ := unix.GetsockoptInt(s.fd, unix.SOL_SOCKET, unix.SO_ERROR)
	return os.NewSyscallError("connect", cmp.Or(unix.Errno(code), unix.ECONNRESET))
}

// read and offer call package syscall, since every return after a system call is mispredicted, and unix adds one.
func (s *socket) read(buffer []byte) (int, error) {
	n, _, errno := syscall.RawSyscall6(unix.SYS_RECVFROM, uintptr(s.fd), uintptr(unsafe.Pointer(&buffer[0])), uintptr(len(buffer)), 0, 0, 0)
	switch {
	case errno != 0:
		return 0, errno
	case n == 0:
		return 0, io.EOF
	}
	return int(n), nil
}

// write keeps what the kernel does not take, for resume.
func (s *socket) write(data []byte) (err error) {
	n := 0
	if len(s.unsent) == 0 {
		n, err = s.offer(data)
	}
	s.unsent = append(s.unsent, data[n:]...)
	return err
}

func (s *socket) resume() error {
	n, err := s.offer(s.unsent[s.resumed:])
	if s.resumed += n; 2*s.resumed >= len(s.unsent) { // moving the rest each time would take quadratic time
		s.unsent, s.resumed = s.unsent[:copy(s.unsent, s.unsent[s.resumed:])], 0
	}
	return err
}

func (s *socket) offer(data []byte) (int, error) {
	n, _, errno := syscall.RawSyscall6(unix.SYS_SENDTO, uintptr(s.fd), uintptr(unsafe.Pointer(&data[0])), uintptr(len(data)), unix.MSG_NOSIGNAL, 0, 0)
	switch errno {
	case 0:
		return int(n), nil
	case unix.EAGAIN:
		return 0, nil
	}
	return 0, errno
}

// acknowledge sends the ACK that the kernel has put off for the next request. Its
// timer would send it 40 ms later, during another server's turn.
func (s *socket) acknowledge() {
	const onlyOnce = 2 // an odd value would hasten later ones too
	if s.fd >= 0 {
		_ = unix.SetsockoptInt(s.fd, unix.IPPROTO_TCP, unix.TCP_QUICKACK, onlyOnce) // the timer is still there
	}
}

// sendFIN also keeps close from following it with a reset, as it would where bytes are unread.
func (s *socket) sendFIN() {
	_ = unix.Shutdown(s.fd, unix.SHUT_WR)                                                                // it fails only where the server has gone
	_ = unix.SetsockoptLinger(s.fd, unix.SOL_SOCKET, unix.SO_LINGER, &unix.Linger{})                     // failing leaves the reset
	_, _, _ = syscall.RawSyscall6(unix.SYS_RECVFROM, uintptr(s.fd), 0, readBuffer, unix.MSG_TRUNC, 0, 0) // discards
}

func (s *socket) close() {
	if s.fd >= 0 {
		_ = unix.Close(s.fd)
	}
	s.fd, s.unsent, s.resumed = -1, s.unsent[:0], 0
	s.generation++
}
