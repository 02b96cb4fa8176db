package cli

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"routebench/internal/load"
	"routebench/internal/load/host"
	"routebench/internal/loadgen"
)

// remoteFlags describe servers that run already, and the request to send them.
type remoteFlags struct {
	urls, headers          []string
	method, body, wantBody string
	wantStatus             int
	insecure               bool
}

// ownRequestFlags shape the request that a URL gets without a scenario.
var ownRequestFlags = []string{"method", "body", "expect-status", "expect-body"}

func (f *remoteFlags) register(flags *pflag.FlagSet) {
	flags.StringArrayVar(&f.urls, "url", nil, "load the running server at `URL`, in place of subjects; repeat to compare")
	flags.StringVarP(&f.method, "method", "X", "", "`METHOD` for --url (default GET; POST with a body)")
	flags.StringArrayVarP(&f.headers, "header", "H", nil, "send the `HEADER` 'Name: value' to --url; repeat for more")
	flags.StringVar(&f.body, "body", "", "send `TEXT`, or @FILE, as the body to --url")
	flags.IntVar(&f.wantStatus, "expect-status", http.StatusOK, "`STATUS` that --url must answer with")
	flags.StringVar(&f.wantBody, "expect-body", "", "`TEXT`, or @FILE, that --url must answer with (default any)")
	flags.BoolVar(&f.insecure, "insecure", false, "accept any certificate from an https --url")
}

// targets is nil without --url.
func (f *remoteFlags) targets(given func(string) bool) (targets []*host.URL, err error) {
	if err := f.validate(given); err != nil || f.urls == nil {
		return nil, err
	}
	request, err := f.request(given)
	if err != nil {
		return nil, err
	}
	seen := map[string]int{}
	for _, text := range f.urls {
		remote, err := host.ParseURL(text, request, f.insecure)
		if err != nil {
			return nil, fmt.Errorf("--url: %w", err)
		}
		seen[remote.ID]++
		if seen[remote.ID] > 1 {
			remote.ID += fmt.Sprint("#", seen[remote.ID])
		}
		targets = append(targets, remote)
	}
	return targets, nil
}

func (f *remoteFlags) validate(given func(string) bool) error {
	for _, name := range append([]string{"header", "insecure", "allow-writes"}, ownRequestFlags...) {
		switch {
		case !given(name):
		case f.urls == nil:
			return fmt.Errorf("--%s needs --url", name)
		case slices.Contains(ownRequestFlags, name) && slices.ContainsFunc([]string{"scenario", "delay", "suite", "routes"}, given):
			return fmt.Errorf("a scenario has its own requests and answers, so leave out --%s", name)
		}
	}
	switch {
	case given("allow-writes") && !slices.ContainsFunc([]string{"scenario", "suite", "routes"}, given):
		return errors.New("--allow-writes is for a table that has no GET route; your own request is sent without it")
	case f.urls != nil && given("subjects"):
		return errors.New("give either -s or --url, not both")
	case f.urls != nil && given("server-cpus"):
		return errors.New("routebench does not start the server at --url, so leave out --server-cpus")
	case f.urls != nil && (given("baseline") || given("fail-over")):
		return errors.New("--baseline and --fail-over compare subjects, so they cannot go with --url")
	case f.wantStatus < 200 || f.wantStatus > 999:
		return errors.New("--expect-status must be from 200 to 999")
	}
	return nil
}

func (f *remoteFlags) request(given func(string) bool) (request loadgen.Request, err error) {
	request = loadgen.Request{Method: strings.ToUpper(f.method), Header: http.Header{}}
	request.Want = loadgen.Answer{Status: f.wantStatus, AnyBody: !given("expect-body")}
	if f.method == "" && given("body") {
		request.Method = http.MethodPost
	}
	for _, header := range f.headers {
		name, value, found := strings.Cut(header, ":")
		if !found {
			return request, fmt.Errorf("--header: %q is not of the form 'Name: value'", header)
		}
		request.Header.Add(name, strings.TrimSpace(value))
	}
	if request.Body, err = textOrFile("--body", f.body); err == nil {
		request.Want.Body, err = textOrFile("--expect-body", f.wantBody)
	}
	return request, err
}

func textOrFile(flag, value string) ([]byte, error) {
	path, isFile := strings.CutPrefix(value, "@")
	if !isFile {
		return []byte(value), nil
	}
	if info, err := os.Stat(path); err == nil && (!info.Mode().IsRegular() || info.Size() >= load.MaxBody) {
		return nil, fmt.Errorf("%s: %s must be a plain file of under %d MiB", flag, path, load.MaxBody>>20)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", flag, err)
	}
	return data, nil
}
