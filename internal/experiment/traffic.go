package experiment

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/http/httpguts"

	"routebench/internal/importer/accesslog"
	"routebench/internal/load/host"
	"routebench/internal/suggest"
	"routebench/internal/traffic"
	"routebench/internal/workload"
	"routebench/internal/workload/scenario"
)

// works lists what the servers are to do, one for each scenario, delay and table.
func (o *Options) works(inputs Inputs, own traffic.Request, urls []*host.URL) (works []Work, err error) {
	if o.Requests != "" {
		mix, err := o.readMix(inputs, own, urls)
		if err != nil {
			return nil, err
		}
		return []Work{{Duty: host.Duty{Scenario: mixScenario, Own: true}, Mix: mix, Requests: mix.Requests}}, nil
	}
	scenarios, err := o.scenarios()
	if err != nil {
		return nil, err
	}
	var tables []workload.Case
	if o.Tables.Given() || slices.Contains(scenarios, scenario.API) {
		if tables, err = inputs.Tables(o.Tables, o.Seed); err != nil {
			return nil, err
		}
	}
	switch waits := slices.Contains(scenarios, scenario.Delay); {
	case o.Delays != nil && !waits:
		return nil, errors.New("--delay belongs to the delay scenario; add that to --scenario")
	case tables != nil && !slices.Contains(scenarios, scenario.API):
		return nil, errors.New("a table belongs to the api scenario; add that to --scenario")
	case waits && urls != nil && len(o.Delays) != 1:
		return nil, errors.New("with --url, the delay scenario needs one --delay: the one that the server has")
	}
	for _, s := range scenarios {
		switch {
		case s.Waits:
			for _, delay := range distinctOr(o.Delays, 0, 10*time.Millisecond, time.Second) {
				works = append(works, scenarioWork(s, delay, o.Seed))
			}
		case s.TakesTable:
			for _, table := range tables {
				works = append(works, tableWork(s, table))
			}
		default:
			works = append(works, scenarioWork(s, 0, o.Seed))
		}
	}
	return works, nil
}

// scenarios are those that are named, or else the one that the other options imply.
func (o *Options) scenarios() (scenarios []*scenario.Scenario, err error) {
	switch {
	case slices.Equal(o.Scenarios, []string{"all"}):
		return scenario.SelfContained, nil
	case len(o.Scenarios) > 0:
	case o.Tables.Given():
		return []*scenario.Scenario{scenario.API}, nil
	case o.Delays != nil:
		return []*scenario.Scenario{scenario.Delay}, nil
	case o.URLs != nil:
		return []*scenario.Scenario{ownScenario}, nil
	}
	for _, name := range distinctOr(o.Scenarios, scenario.Hello.Name) {
		s := scenario.Named(name)
		if s == nil {
			return nil, fmt.Errorf("no scenario is named %q%s", name, suggest.Hint(name, scenario.Names(true)))
		}
		scenarios = append(scenarios, s)
	}
	return scenarios, nil
}

func (o *Options) readMix(inputs Inputs, own traffic.Request, urls []*host.URL) (_ *traffic.Mix, err error) {
	options, logs := o.Mix, o.Tables.Options
	options.Header, options.Want, options.AllowWrites, options.Log.Format = own.Header, o.Request.Want, o.AllowWrites, logs.TrafficFormat
	for _, url := range urls {
		options.URLs = append(options.URLs, url.Public)
	}
	if options.Log.Fields, err = accesslog.ParseFields(logs.TrafficFields); err != nil {
		return nil, err
	}
	return inputs.Mix(o.Requests, options)
}

func (o *Options) urls(own traffic.Request) (urls []*host.URL, err error) {
	var access host.Access
	if access.TLS, err = o.TLS.read(); err != nil {
		return nil, err
	}
	for i, text := range o.URLs {
		if o.Sockets != nil {
			access.Socket = o.Sockets[i]
		}
		url, err := host.ParseURL(text, own, access)
		if err != nil && len(o.URLs) > 1 {
			return nil, fmt.Errorf("--url number %d: %w", i+1, err)
		} else if err != nil {
			return nil, fmt.Errorf("--url: %w", err)
		}
		if err := o.refuseURL(url); err != nil {
			return nil, err
		}
		if o.Pids != nil {
			if err := url.SetProcess(o.Pids[i]); err != nil {
				return nil, fmt.Errorf("--pid: %w", err)
			}
		}
		urls = append(urls, url)
	}
	if flag := o.first(certificateFlags...); flag != "" && !slices.ContainsFunc(urls, (*host.URL).Secure) {
		return nil, fmt.Errorf("--%s is for TLS, so write https:// in the place of http://", flag)
	}
	if err := host.Distinguish(urls); err != nil {
		return nil, fmt.Errorf("--url: %w", err)
	}
	return urls, nil
}

func (o *Options) ownRequest() (request traffic.Request, err error) {
	f := o.Request
	request = traffic.Request{Method: strings.ToUpper(f.Method), Header: http.Header{}, Want: f.Want}
	if request.Want.AnyBody = !o.given("expect-body"); !o.given("expect-status") {
		request.Want.Status = http.StatusOK
	}
	if f.Method == "" && o.given("body") {
		request.Method = http.MethodPost
	}
	for i, header := range f.Headers {
		name, value, found := strings.Cut(header, ":")
		if !found || !httpguts.ValidHeaderFieldName(name) { // it is not quoted, since it may be all secret
			return request, fmt.Errorf("--header number %d is not of the form 'Name: value'", i+1)
		}
		request.Header.Add(name, strings.TrimSpace(value))
	}
	if request.Body, err = textOrFile("--body", f.Body); err == nil {
		request.Want.Body, err = textOrFile("--expect-body", f.WantBody)
	}
	return request, err
}

func textOrFile(flag, value string) ([]byte, error) {
	path, isFile := strings.CutPrefix(value, "@")
	if !isFile {
		return []byte(value), nil
	}
	if info, err := os.Stat(path); err == nil && (!info.Mode().IsRegular() || info.Size() >= traffic.MaxBody) {
		return nil, fmt.Errorf("%s: %s must be a plain file of under %d MiB", flag, path, traffic.MaxBody>>20)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", flag, err)
	}
	return data, nil
}
