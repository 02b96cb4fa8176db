package worker

import (
	"cmp"
	"fmt"
	"net"
	"net/http"
	"os"
	"strings"

	"routebench/internal/wire"
	"routebench/internal/workload/scenario"
)

// serve is the subject as a server, set up by its environment.
func serve(subject Subject) error {
	lines, err := setScenario(cmp.Or(os.Getenv("SCENARIO"), scenario.Hello.Name))
	if err != nil {
		return err
	}
	build, err := subject.builder(lines)
	if err != nil {
		return err
	}
	router, err := attempt(build)
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", net.JoinHostPort(cmp.Or(os.Getenv("HOST"), "127.0.0.1"), cmp.Or(os.Getenv("PORT"), "8080")))
	if err != nil {
		return err
	}
	if router.Serve != nil {
		return router.Serve(listener)
	}
	return http.Serve(listener, router.Entry.(http.Handler))
}

// setScenario sets what handlers do, and returns the routes.
func setScenario(name string) (lines []string, err error) {
	served := scenario.Named(name)
	if served == nil {
		return nil, fmt.Errorf("no scenario %q", name)
	}
	answer := func(h *Handler, values []string) (string, []byte) {
		return served.MediaType, served.Answer(h.index, values)
	}
	mode, respond = modeRespond, answer
	if served.Waits {
		waiting, err := newWaiters()
		if err != nil {
			return nil, err
		}
		respond = func(h *Handler, values []string) (string, []byte) { waiting.wait(); return answer(h, values) }
	}
	if served.TakesTable {
		text, err := os.ReadFile(os.Getenv(wire.RoutesVariable))
		return strings.Split(string(text), "\n"), err
	}
	return []string{served.Route}, nil
}
