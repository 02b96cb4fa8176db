package traffic

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Expected is what a request must get.
type Expected struct {
	Status   int
	Statuses Statuses // any of which is right too
	Body     []byte
	AnyBody  bool
	JSON     bool // accepts Body's value in any other form, at the cost of decoding that
	// Header names one that the response must have, with HeaderValue.
	Header, HeaderValue string
	// Only verification checks these two.
	MediaType string
	Wait      time.Duration // that the handler must spend before it responds

	// These are for answers that change.
	Contains []Text
	Fields   []Field
	Captures []Capture
	// Events is how many a stream must send. The request ends with the last of them.
	Events int
}

// Field is a place that a body of JSON must have.
type Field struct {
	Pointer string // by RFC 6901
	Value   Text   // in JSON, or a string without its quotes; any where nil
}

// Statuses are ranges, each with its first and its last status.
type Statuses [][2]int

// ClientErrors are the statuses with which a server refuses a request.
var ClientErrors = Statuses{{400, 499}}

// ParseStatuses reads a list such as 200,404 or 2xx.
func ParseStatuses(text string) (statuses Statuses, err error) {
	for item := range strings.FieldsFuncSeq(strings.ToLower(text), func(r rune) bool { return strings.ContainsRune(", |\t", r) }) {
		digits := strings.TrimRight(item, "x")
		first, err := strconv.Atoi(digits + strings.Repeat("0", len(item)-len(digits)))
		last, _ := strconv.Atoi(digits + strings.Repeat("9", len(item)-len(digits)))
		if err != nil || first < 200 || last > 999 {
			return nil, fmt.Errorf("%q is no status from 200 to 999; write one such as 201, a class such as 2xx, or a list such as 200,404", item)
		}
		statuses = append(statuses, [2]int{first, last})
	}
	if statuses == nil {
		return nil, errors.New("it names no status; write one such as 201")
	}
	return statuses, nil
}

// Accepts reports whether a status is right.
func (a *Expected) Accepts(status int) bool {
	return status == a.Status && status != 0 || slices.ContainsFunc(a.Statuses, func(s [2]int) bool { return s[0] <= status && status <= s[1] })
}

// StatusText names the statuses that are right.
func (a *Expected) StatusText() string {
	var names []string
	if a.Status != 0 {
		names = append(names, strconv.Itoa(a.Status))
	}
	for _, s := range a.Statuses {
		first, last := strconv.Itoa(s[0]), strconv.Itoa(s[1])
		for len(first) > 0 && first != last[:len(first)] {
			first = first[:len(first)-1]
		}
		names = append(names, first+strings.Repeat("x", len(last)-len(first)))
	}
	return strings.Join(names, " or ")
}

// ChecksBody reports whether more than the status is checked.
func (a *Expected) ChecksBody() bool { return !a.AnyBody || a.Inspects() }

// Inspects reports whether the checks need the whole body.
func (a *Expected) Inspects() bool {
	return len(a.Contains)+len(a.Fields) > 0 || slices.ContainsFunc(a.Captures, func(c Capture) bool { return c.Header == "" })
}

func (a *Expected) needsJSON() bool {
	return len(a.Fields) > 0 || slices.ContainsFunc(a.Captures, func(c Capture) bool { return c.Path != "" })
}
