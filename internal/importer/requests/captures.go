package requests

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"routebench/internal/importer/source"
	"routebench/internal/suggest"
	"routebench/internal/traffic"
)

// MaxCaptures bounds the values that setups give, and those that steps give.
const MaxCaptures = 1000

// slots are the captured values of a user, or of a run of a flow.
type slots struct {
	numbers map[slotKey]int
	spots   [][]traffic.Spot // at which each is used
}

// slotKey is a place in one response, or a variable that the scripts of several may set.
type slotKey struct {
	from     *entry
	source   traffic.Source
	variable string
}

func (s *slots) usedAt(slot int, spot traffic.Spot) {
	if !slices.Contains(s.spots[slot], spot) {
		s.spots[slot] = append(s.spots[slot], spot)
	}
}

func (h *httpReading) slots(ofUser bool) *slots {
	if ofUser {
		return &h.userSlots
	}
	return &h.runSlots
}

// sees reports whether the other's response has come by the time that e is sent.
func (h *httpReading) sees(e, other *entry) bool {
	earlier := other.Line < e.Line
	switch {
	case other.Setup:
		return earlier || !e.Setup
	case h.roleless:
		return earlier
	}
	return earlier && other.Flow != "" && other.Flow == e.Flow
}

// lastSeen finds the request whose response gives a value. Where none does, its error says why a request that matches does not.
func (s *scope) lastSeen(matches func(*entry) bool) (*entry, error) {
	var found, unseen *entry
	for _, e := range s.entries {
		switch {
		case !matches(e):
		case e.weight == 0 || !s.sees(s.entry, e):
			unseen = e
		case found == nil || found.Setup || !e.Setup: // a step's value is newer than a setup's
			found = e
		}
	}
	why := "is neither a setup nor an earlier step of this flow; give that one # @setup, or give both the same # @flow NAME"
	switch {
	case found != nil || unseen == nil:
		return found, nil
	case unseen.weight == 0:
		why = "is disabled or has the weight 0; enable that one too"
	case unseen.Line >= s.Line && (unseen.Setup || unseen.Flow == s.Flow):
		why = "is not sent before this one; put that one above"
	}
	return nil, fmt.Errorf("the request at line %d, which %s", unseen.Line, why)
}

// fromResponse reads NAME.response.body.JSONPATH or NAME.response.headers.NAME.
func (s *scope) fromResponse(written string) (traffic.Text, error) {
	name, place, _ := strings.Cut(written, ".response.")
	from, err := s.lastSeen(func(e *entry) bool { return e.name == name })
	if err != nil {
		return nil, fmt.Errorf("%s is %w", source.Quote(name), err)
	} else if from == nil {
		var names []string
		for _, e := range s.entries {
			names = append(names, e.name)
		}
		return nil, fmt.Errorf("no request has # @name %s%s", source.Printable(name), source.Printable(suggest.Hint(name, slices.DeleteFunc(names, func(n string) bool { return n == "" }))))
	}
	at, err := sourceOf(place)
	if err != nil {
		return nil, fmt.Errorf("{{%s}}: %s", source.Printable(written), source.Printable(err.Error()))
	}
	return s.captured(written, slotKey{from: from, source: at}, map[*entry]traffic.Source{from: at}, from.Setup)
}

func sourceOf(place string) (traffic.Source, error) {
	switch part, rest, _ := strings.Cut(place, "."); {
	case part == "headers" && httpguts.ValidHeaderFieldName(rest):
		return traffic.Source{Header: strings.ToLower(rest)}, nil
	case part == "body" && (rest == "*" || rest == ""):
		return traffic.Source{}, nil
	case part == "body" && rest[0] == '/':
		return traffic.Source{}, errors.New("XPath is not supported; a value can come from JSON, from a header, or from the whole body")
	case part == "body":
		return traffic.BodyAt(rest)
	}
	return traffic.Source{}, errors.New("write NAME.response.body.$.id or NAME.response.headers.Location")
}

// fromScript is nil where no script that is in reach sets the variable. Its error then says why, if any other does.
func (s *scope) fromScript(variable string) (traffic.Text, error) {
	sets := func(e *entry) bool { _, has := e.sets[variable]; return has }
	if !s.scripted[variable] {
		return nil, nil
	}
	from, err := s.lastSeen(sets)
	if err != nil {
		return nil, fmt.Errorf("{{%s}} is set by %w", source.Printable(variable), err)
	} else if !from.Setup {
		return s.captured(variable, slotKey{from: from, variable: variable}, map[*entry]traffic.Source{from: from.sets[variable]}, false)
	}
	setups := map[*entry]traffic.Source{} // such as a login, and a refresh that replaces its token
	for _, e := range s.entries {
		if e.Setup && sets(e) {
			setups[e] = e.sets[variable]
		}
	}
	return s.captured(variable, slotKey{variable: variable}, setups, true)
}

func (s *scope) followsSetter(variable string) bool {
	return s.scripted[variable] && slices.ContainsFunc(s.entries, func(e *entry) bool {
		_, sets := e.sets[variable]
		return sets && e.weight > 0 && e.Line < s.Line
	})
}

// captured has some responses give a value, unless they do already.
func (s *scope) captured(written string, key slotKey, from map[*entry]traffic.Source, ofUser bool) (traffic.Text, error) {
	all := s.slots(ofUser)
	slot, known := all.numbers[key]
	if !known {
		if slot = len(all.spots); slot == MaxCaptures {
			return nil, fmt.Errorf("the file is over the limit of %d values from responses; use fewer", MaxCaptures)
		}
		all.numbers[key], all.spots = slot, append(all.spots, nil)
		for e, at := range from {
			e.captures = append(e.captures, traffic.Capture{Slot: slot, Source: at})
		}
	}
	s.usesSecret = true
	return traffic.Text{{Kind: traffic.Captured, Key: uint64(slot), OfUser: ofUser, Name: written}}, nil
}
