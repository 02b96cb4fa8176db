// Package server runs a built subject as a server: it starts it, waits until it
// listens, and reads the CPU time and memory of its whole process tree.
package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"time"

	"routebench/internal/build"
	"routebench/internal/proc"
	"routebench/internal/route"
	"routebench/internal/subject"
	"routebench/internal/wire"
)

// Loopback is where servers bind unless told otherwise.
const Loopback = "127.0.0.1"

// Patience is how long a server may take to open its port.
var Patience = 20 * time.Second

// Config says how a subject is to serve.
type Config struct {
	Scenario string
	Delay    time.Duration
	Table    route.Table // of the api scenario
	Host     string      // Loopback where empty
	Port     int         // a free one where 0
	Workers  int
	CPUs     []int
	Echo     io.Writer // if set, gets the server's output
}

// Server is a subject that listens.
type Server struct {
	*proc.Process
	Address string // where to connect
	Control string // of a Go subject in the delay scenario: see wire.ControlVariable

	scratch string
	ports   []int
}

// Start returns once the server accepts connections.
func Start(ctx context.Context, built *build.Built, config Config) (*Server, error) {
	s := &Server{}
	variables, err := s.prepare(built, config)
	if err == nil {
		spec := built.Command(config.Workers, variables)
		spec.CPUs, spec.Echo = config.CPUs, config.Echo
		s.Process, err = proc.Start(spec)
	}
	if err == nil {
		err = s.awaitPort(ctx)
	}
	if err != nil {
		s.Close(0)
		return nil, err
	}
	return s, nil
}

// prepare claims the ports and the scratch folder, and returns the server's variables.
func (s *Server) prepare(built *build.Built, config Config) (variables map[string]string, err error) {
	host := cmp.Or(config.Host, Loopback)
	bound, err := s.claim(host, config.Port)
	if err != nil {
		return nil, err
	}
	if bound.IP.IsUnspecified() {
		bound.IP = net.IPv6loopback
		if !strings.Contains(host, ":") {
			bound.IP = net.ParseIP(Loopback)
		}
	}
	s.Address = bound.String()
	if s.scratch, err = os.MkdirTemp("", "routebench-"); err != nil {
		return nil, err
	}
	variables = map[string]string{
		"HOST": host, "PORT": strconv.Itoa(bound.Port), "SCENARIO": config.Scenario,
		"DELAY_MS": strconv.FormatInt(config.Delay.Milliseconds(), 10), "TMPDIR": s.scratch,
	}
	switch {
	case config.Table != nil:
		file := filepath.Join(s.scratch, "routes.txt")
		variables[wire.RoutesVariable] = file
		err = os.WriteFile(file, []byte(strings.Join(config.Table.Lines(), "\n")), 0o600)
	case config.Scenario == "delay" && built.Can(subject.ReportHandlers):
		if bound, err = s.claim(Loopback, 0); err == nil {
			s.Control = bound.String()
			variables[wire.ControlVariable] = s.Control
		}
	}
	return variables, err
}

// claimed holds the ports given to living servers. One that has not bound yet
// looks free, and two servers with SO_REUSEPORT would share it without a word.
var claimed sync.Map

func (s *Server) claim(host string, port int) (*net.TCPAddr, error) {
	for {
		listener, err := net.Listen("tcp", net.JoinHostPort(host, strconv.Itoa(port)))
		if err != nil {
			return nil, fmt.Errorf("%w; choose another host or port", err)
		}
		bound := *listener.Addr().(*net.TCPAddr)
		listener.Close()
		if _, taken := claimed.LoadOrStore(bound.Port, true); !taken || port != 0 {
			s.ports = append(s.ports, bound.Port)
			return &bound, nil
		}
	}
}

func (s *Server) awaitPort(ctx context.Context) error {
	waiting, cancel := context.WithTimeout(ctx, Patience)
	defer cancel()
	for pause := time.Millisecond; ; pause = min(2*pause, 25*time.Millisecond) {
		if conn, err := (&net.Dialer{}).DialContext(waiting, "tcp", s.Address); err == nil {
			return conn.Close()
		}
		select {
		case <-s.Done():
			return s.Ended(0)
		case <-waiting.Done():
			return cmp.Or(ctx.Err(), s.explain(fmt.Sprintf("the port was not opened within %v; a server must listen on HOST and PORT from its environment", Patience)))
		case <-time.After(pause):
		}
	}
}

// Ended says how the server ended, or returns nil if it still runs after wait.
func (s *Server) Ended(wait time.Duration) error {
	select {
	case <-s.Done():
	case <-time.After(wait):
	}
	select {
	case <-s.Done():
		return s.explain(fmt.Sprintf("the server ended (%v)", cmp.Or(s.Wait(), errors.New("exit status 0"))))
	default:
		return nil
	}
}

func (s *Server) explain(what string) error {
	return errors.New(strings.TrimSuffix(what+": "+proc.LastWords(s.Output()), ": "))
}

// Close ends the server, by force after grace, and removes what it left.
func (s *Server) Close(grace time.Duration) {
	if s.Process != nil {
		s.Stop(grace)
	}
	if s.scratch != "" {
		_ = os.RemoveAll(s.scratch) // at worst the system's own cleaning gets it
	}
	for _, port := range s.ports {
		claimed.Delete(port)
	}
}
