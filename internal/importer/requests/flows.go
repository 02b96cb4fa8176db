package requests

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"routebench/internal/importer/httpfile"
	"routebench/internal/printable"
	"routebench/internal/traffic"
)

const (
	mostWeight   = 1e9
	leastRefresh = 100 * time.Millisecond
	mostThink    = 10 * time.Minute
	// impliedFlow is the name of the flow that a file is where it names none.
	impliedFlow = "flow"
)

// entry is a request of a .http file, with what must be known of it before any request is filled in.
type entry struct {
	httpfile.Request
	traffic.Role
	name   string  // by which others refer to it
	weight float64 // 0 if it is not to be sent
	lines  map[string]int

	sets     map[string]traffic.Source // by its scripts
	captures []traffic.Capture
	filled   filledRequest
}

func (h *httpReading) readEntries(all []httpfile.Request) error {
	firstSteps := map[string]*entry{}
	h.roleless = true
	for _, written := range all {
		e := &entry{Request: written, name: written.Title, weight: 1, lines: map[string]int{}}
		if err := h.readRole(e); err != nil {
			return err
		}
		h.entries, h.roleless = append(h.entries, e), h.roleless && !e.Setup && e.Flow == ""
		switch first := firstSteps[e.Flow]; {
		case e.Flow == "" || e.lines["disabled"] > 0:
		case first == nil:
			firstSteps[e.Flow] = e
		default:
			if err := e.follow(first); err != nil {
				return err
			}
		}
		var err error
		if e.sets, err = h.readScripts(e.Scripts); err != nil && e.weight > 0 {
			return err
		}
		for variable := range e.sets {
			h.scripted[variable] = true
		}
	}
	return nil
}

// follow makes a request a later step of a flow.
func (e *entry) follow(first *entry) error {
	if e.lines["weight"] > 0 && e.weight > 0 && first.weight > 0 && e.weight != first.weight {
		return atLine(e.lines["weight"], fmt.Errorf("this is a step of the flow that starts at line %d, and the first step's @weight is the flow's; remove this one", first.Line))
	}
	if e.Flow = first.Flow; e.weight > 0 {
		e.weight = first.weight
	}
	return nil
}

func (h *httpReading) readRole(e *entry) error {
	for _, setting := range e.Settings {
		name := strings.ToLower(setting.Name)
		if e.lines[name] > 0 && slices.Contains(singleSettings, name) {
			return atLine(setting.Line, fmt.Errorf("the request has a @%s already; keep one, and start each request with a line ###", name))
		}
		e.lines[name] = setting.Line
		if err := e.applySetting(name, setting.Value); err != nil && !slices.ContainsFunc(e.Settings, isDisabled) {
			return atLine(setting.Line, err)
		}
	}
	if line := e.lines["disabled"]; line > 0 {
		h.notes.Add("requests marked @disabled, left out", line, "")
		e.weight = 0
	}
	for _, name := range []string{"flow", "think", "require"} {
		if e.Setup && e.lines[name] > 0 {
			return atLine(e.lines[name], fmt.Errorf("a @setup is no part of the load, so it takes no @%s; remove one of the two", name))
		}
	}
	if e.Refresh > 0 && !e.Setup {
		return atLine(e.lines["refresh"], errors.New("@refresh repeats a setup; add # @setup"))
	}
	return nil
}

func (e *entry) applySetting(name, value string) (err error) {
	switch name {
	case "name":
		e.name = value
	case "weight":
		e.weight, err = strconv.ParseFloat(strings.TrimSpace(strings.TrimSuffix(value, "%")), 64)
		if err != nil || !(e.weight >= 0 && e.weight <= mostWeight) {
			return errors.New("@weight takes one number from 0 to a billion, such as 8 or 0.5")
		}
	case "setup":
		if e.Setup = true; value != "" {
			return errors.New("@setup takes nothing after it; name the request with # @name")
		}
	case "flow":
		if e.Flow = printable.Shorten(printable.Line(value), longestName); value == "" {
			return errors.New("@flow takes a name, which all its steps share, as in # @flow checkout")
		}
	case "refresh":
		if e.Refresh, err = time.ParseDuration(strings.ReplaceAll(value, " ", "")); err != nil || e.Refresh < leastRefresh {
			return fmt.Errorf("@refresh takes a time of at least %v with its unit, such as 30s or 10m", leastRefresh)
		}
	case "think":
		if e.Think, err = time.ParseDuration(strings.ReplaceAll(value, " ", "")); err != nil || e.Think < 0 || e.Think > mostThink {
			return errors.New("@think takes a time of up to 10m with its unit, such as 200ms or 2s")
		}
	}
	return nil
}

// fillEntries fills in the setups first, since they decide which values a user keeps.
func (h *httpReading) fillEntries() (sent []*entry, err error) {
	for _, setups := range []bool{true, false} {
		for _, e := range h.entries {
			if e.Setup != setups || e.weight == 0 {
				continue
			}
			s := &scope{httpReading: h, entry: e, resolved: map[string]traffic.Text{}, keys: uint64(e.Line) << 32}
			if e.filled, err = s.request(); err != nil {
				return nil, err
			}
			sent = append(sent, e)
		}
		h.usersHaveRows = h.usersHaveRows || setups && h.data != nil && h.data.used
	}
	return sent, nil
}

// inFlows gives the order that traffic.Role describes.
func (h *httpReading) inFlows(entries []*entry) error {
	implied := h.roleless && h.runSlots.spots != nil
	starts := map[string]int{}
	for i, e := range entries {
		if implied && i == 0 {
			e.Flow = impliedFlow
		} else if implied {
			if err := e.follow(entries[0]); err != nil {
				return err
			}
		}
		if e.Think > 0 && e.Flow == "" {
			return atLine(e.lines["think"], errors.New("@think is a wait before a step of a flow; add # @flow NAME"))
		}
		starts[e.Flow] = cmp.Or(starts[e.Flow], e.Line)
	}
	place := func(e *entry) int {
		switch {
		case e.Setup:
			return MaxHTTPLines + e.Line
		case e.Flow != "":
			return starts[e.Flow]
		}
		return e.Line
	}
	slices.SortStableFunc(entries, func(a, b *entry) int { return place(a) - place(b) })
	if implied {
		h.notes.Say("it uses one response in another and names no @setup or @flow, so its requests are one flow, in their order")
	}
	return nil
}

// finished is the request with all that later ones have asked of it.
func (h *httpReading) finished(e *entry) traffic.Request {
	request := e.filled.Request
	request.Role, request.Weight, request.Want.Captures = e.Role, e.weight, e.captures
	for i, capture := range e.captures {
		e.captures[i].Spots = h.slots(e.Setup).spots[capture.Slot]
	}
	return request
}
