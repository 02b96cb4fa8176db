package loadgen

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// MaxInspected is the longest body, gzipped or decoded, that is kept in order to be checked.
const MaxInspected = 8 << 20

// Answer is what a request must get.
type Answer struct {
	Status   int
	Statuses Statuses // any of which is right too
	Body     []byte
	AnyBody  bool
	// JSON accepts Body's value in any other form of up to 200 bytes, at the cost of decoding that.
	JSON bool
	// Header names one that the answer must have, with HeaderValue.
	Header, HeaderValue string

	// These are for answers that change.
	Contains []Text
	Fields   []Field
}

// Field is a place that a body of JSON must have.
type Field struct {
	Pointer string // by RFC 6901
	Value   Text   // in JSON, or a string without its quotes; any where nil
}

// Statuses are ranges, each with its first and its last status.
type Statuses [][2]int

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
func (a *Answer) Accepts(status int) bool {
	return status == a.Status && status != 0 || slices.ContainsFunc(a.Statuses, func(s [2]int) bool { return s[0] <= status && status <= s[1] })
}

// StatusText names the statuses that are right.
func (a *Answer) StatusText() string {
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
func (a *Answer) ChecksBody() bool { return !a.AnyBody || a.inspects() }

func (a *Answer) inspects() bool { return len(a.Contains)+len(a.Fields) > 0 }

// coding is a body's Content-Encoding.
type coding uint8

const (
	identity coding = iota
	gzipped
	otherCoding
)

// then is the coding after one more item of the header.
func (c coding) then(item []byte) coding {
	switch {
	case len(item) == 0 || isWord(item, "identity"):
		return c
	case c == identity && (isWord(item, "gzip") || isWord(item, "x-gzip")):
		return gzipped
	}
	return otherCoding
}

// CheckError says which check a body failed. It quotes neither the body nor what was expected of it.
type CheckError string

func (e CheckError) Error() string { return string(e) }

var errTooLong = CheckError(fmt.Sprintf("a body of over %d MiB, which is too long to check", MaxInspected>>20))

// Inspect checks a whole body that came with this Content-Encoding.
func (a *Answer) Inspect(body []byte, encoding string, d Draw) error {
	if a.inspects() && len(body) > MaxInspected {
		return errTooLong
	}
	return new(inspector).inspect(a, body, identity.then([]byte(encoding)), &d)
}

// Readable is a body decoded, or as it is where that fails.
func Readable(body []byte, encoding string) []byte {
	return new(inspector).readable(body, identity.then([]byte(encoding)))
}

func (n *inspector) readable(body []byte, coding coding) []byte {
	if decoded, err := n.decode(body, coding); err == nil {
		return decoded
	}
	return body
}

// inspector keeps its memory from one body to the next.
type inspector struct {
	zipped  bytes.Reader
	unzip   gzip.Reader
	decoded bytes.Buffer
	wanted  []byte
}

func (n *inspector) inspect(want *Answer, sent []byte, coding coding, d *Draw) error {
	sameAsSent := want.AnyBody || bytes.Equal(sent, want.Body)
	if sameAsSent && !want.inspects() {
		return nil
	}
	body, err := n.decode(sent, coding)
	if err != nil {
		return err
	}
	if !sameAsSent && !bytes.Equal(body, want.Body) {
		return CheckError("not the expected answer")
	}
	for _, text := range want.Contains {
		if n.wanted = text.appendTo(n.wanted[:0], d); !bytes.Contains(body, n.wanted) {
			return CheckError("a body that lacks the expected text")
		}
	}
	if len(want.Fields) > 0 && !json.Valid(body) {
		return CheckError("a body that is not JSON")
	}
	for _, field := range want.Fields {
		n.wanted = field.Value.appendTo(n.wanted[:0], d)
		switch found := follow(gjson.ParseBytes(body), field.Pointer); {
		case !found.Exists():
			return CheckError("JSON that lacks " + field.Pointer)
		case field.Value != nil && !holds(found, n.wanted):
			return CheckError("JSON with another value at " + cmp.Or(field.Pointer, "its top"))
		}
	}
	return nil
}

func (n *inspector) decode(body []byte, coding coding) ([]byte, error) {
	switch coding {
	case identity:
		return body, nil
	case otherCoding:
		return nil, CheckError("a body in an encoding that cannot be checked; send Accept-Encoding: gzip")
	}
	n.zipped.Reset(body)
	n.decoded.Reset()
	err := n.unzip.Reset(&n.zipped)
	if err == nil {
		_, err = n.decoded.ReadFrom(io.LimitReader(&n.unzip, MaxInspected+1))
	}
	switch {
	case err != nil:
		return nil, CheckError("a body of damaged gzip")
	case n.decoded.Len() > MaxInspected:
		return nil, errTooLong
	}
	return n.decoded.Bytes(), nil
}

func follow(value gjson.Result, pointer string) gjson.Result {
	if pointer == "" {
		return value
	}
	for token := range strings.SplitSeq(pointer[1:], "/") {
		if value.Type != gjson.JSON { // gjson would look inside a string
			return gjson.Result{}
		}
		value = value.Get(gjson.Escape(strings.ReplaceAll(strings.ReplaceAll(token, "~1", "/"), "~0", "~")))
	}
	return value
}

func holds(found gjson.Result, wanted []byte) bool {
	if found.Raw == string(wanted) {
		return true
	}
	if json.Valid(wanted) {
		isWhole := func(text string) bool { return strings.Trim(text, "-0123456789") == "" }
		// Ids may differ in digits that a float lacks.
		return (!isWhole(found.Raw) || !isWhole(string(wanted))) && SameJSON([]byte(found.Raw), wanted)
	}
	return found.Type == gjson.String && found.Str == string(wanted)
}
