package agent

import (
	"fmt"
	"io"
	"net"
	"time"
)

// dialPatience is shorter than a verifier's, which so learns why a connection failed.
const dialPatience = 8 * time.Second

// tunnel lets routebench verify a server that only this machine can reach. It answers
// with a line, which is empty or says why there is no connection.
func (a *Agent) tunnel(channel io.ReadWriteCloser, address string) {
	dialer := net.Dialer{Timeout: dialPatience}
	conn, err := dialer.DialContext(a.ctx, "tcp", address)
	if err != nil {
		fmt.Fprintln(channel, err)
		channel.Close()
		return
	}
	fmt.Fprintln(channel)
	Splice(channel, conn)
}

// Splice copies both ways, until both have ended.
func Splice(a, b io.ReadWriteCloser) {
	go pour(a, b)
	pour(b, a)
}

// pour does not close on a failed write, since a server that has stopped reading may still answer.
func pour(to io.WriteCloser, from io.Reader) {
	if _, err := io.Copy(to, from); err != nil {
		_, _ = io.Copy(io.Discard, from)
	}
	to.Close()
}
