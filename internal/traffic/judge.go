package traffic

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"mime"
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/theory/jsonpath"
	"github.com/tidwall/gjson"
)

const (
	// MaxBody is the most that a flag may send as a body, and that verification reads of one.
	MaxBody = 64 << 20
	// MaxInspected is the longest body, compressed or decoded, that is kept in order to be checked.
	MaxInspected = 8 << 20
	// Quoted is how much of a body is shown.
	Quoted = 200
	// TimerTolerance allows for servers whose timers read a cached, coarse clock.
	TimerTolerance = 5 * time.Millisecond
)

// Response is what a reader made of one. The generator and verification each have their own reader.
type Response struct {
	Status    int   // 0 for what is not HTTP
	Flaw      error // in its framing
	Body      []byte
	Cut       bool // Body is only the start of one that differs from the expected
	Coding    Coding
	HasHeader bool // the expected one, with its value
	GRPC      GRPCStatus
	Events    int    // of a stream
	Kept      []byte // the headers that a session needs, from the generator's reader

	// Only verification's reader gives these.
	Header http.Header
	Took   time.Duration
}

// Whole is a response that was read with all its headers.
func Whole(want *Expected, status int, header http.Header, body []byte) *Response {
	if header == nil {
		header = http.Header{}
	}
	var grpc GRPCStatus
	for _, value := range header.Values(GRPCHeader) {
		grpc = grpc.Then([]byte(value))
	}
	return &Response{
		GRPC: grpc, Status: status, Header: header, Body: body, Coding: Identity.Then([]byte(header.Get("Content-Encoding"))),
		HasHeader: slices.Equal(header.Values(want.Header), []string{want.HeaderValue}),
	}
}

// GRPCHeader is the header or trailer in which gRPC reports a call's outcome, since its HTTP status is 200 even for a failure.
const GRPCHeader = "grpc-status"

// GRPCStatus is the first code other than 0 that a response gave, or 0.
type GRPCStatus uint8

// grpcUnknown is what gRPC's clients make of a value that is no code.
const grpcUnknown GRPCStatus = 2

// Then is the status after one more value of the header.
func (s GRPCStatus) Then(value []byte) GRPCStatus {
	code, err := strconv.ParseUint(string(value), 10, 8)
	if err != nil {
		return cmp.Or(s, grpcUnknown)
	}
	return cmp.Or(s, GRPCStatus(code))
}

// CheckError says which check a response failed. It quotes neither the response nor what was expected of it.
type CheckError string

func (e CheckError) Error() string { return string(e) }

// The checks that callers tell apart.
const (
	ErrStatus    CheckError = "not the expected status"
	ErrBody      CheckError = "not the expected answer"
	ErrGRPC      CheckError = "a grpc-status other than 0"
	ErrMediaType CheckError = "not the expected Content-Type"
	ErrHeader    CheckError = "a missing or wrong header"
	ErrTooSoon   CheckError = "an answer before its wait was over"
	ErrTooLong   CheckError = "a body of over 8 MiB, which is too long to check"
)

// Judge decides whether responses are correct. It keeps its memory from one body to the next.
type Judge struct {
	decoder
	wanted []byte
	paths  map[string]*jsonpath.Path
}

// Check returns nil for a correct response, and leaves what that must give in the draw's run. Without a run,
// the draw is read only where the request's Want Inspects.
func (j *Judge) Check(request *Request, got *Response, d *Draw) error {
	want := &request.Want
	switch {
	case !want.Accepts(got.Status):
		return ErrStatus
	case got.Flaw != nil:
		return got.Flaw
	case got.GRPC != 0:
		return ErrGRPC
	case got.Events < want.Events && got.Coding != Identity:
		return CheckError("a compressed stream, whose events cannot be counted; leave out Accept-Encoding")
	case got.Events < want.Events:
		return CheckError("fewer events than @events asks for")
	}
	var body []byte
	if request.Method != http.MethodHead {
		var err error
		if body, err = j.checkBody(want, got, d); err != nil {
			return err
		}
	}
	switch {
	case got.Header != nil && want.MediaType != "" && mediaType(got.Header) != want.MediaType:
		return ErrMediaType
	case want.Header != "" && !got.HasHeader:
		return ErrHeader
	case got.Took > 0 && TooSoon(got.Took, want.Wait):
		return ErrTooSoon
	}
	return j.capture(want, got, body, d.Run)
}

// TooSoon reports whether a handler cannot have waited.
func TooSoon(took, wait time.Duration) bool { return took < wait-max(TimerTolerance, wait/10) }

func mediaType(header http.Header) string {
	name, _, _ := mime.ParseMediaType(header.Get("Content-Type")) // empty where it is malformed
	return name
}

// checkBody gives the decoded body where the checks needed that.
func (j *Judge) checkBody(want *Expected, got *Response, d *Draw) ([]byte, error) {
	asSent := want.AnyBody || !got.Cut && bytes.Equal(got.Body, want.Body)
	switch {
	case asSent && !want.Inspects():
		return nil, nil
	case got.Cut:
		return nil, ErrBody
	case want.Inspects() && len(got.Body) > MaxInspected:
		return nil, ErrTooLong
	}
	body, err := j.decode(got)
	if err != nil {
		return nil, err
	}
	if same := asSent || bytes.Equal(body, want.Body) || want.JSON && SameJSON(body, want.Body); !same {
		return nil, ErrBody
	}
	return body, j.inspect(want, body, d)
}

func (j *Judge) inspect(want *Expected, body []byte, d *Draw) error {
	for _, text := range want.Contains {
		if j.wanted = text.Append(j.wanted[:0], d); !bytes.Contains(body, j.wanted) {
			return CheckError("a body that lacks the expected text")
		}
	}
	if !want.needsJSON() {
		return nil
	} else if !json.Valid(body) {
		return CheckError("a body that is not JSON")
	}
	document := gjson.Parse(asString(body))
	for _, field := range want.Fields {
		j.wanted = field.Value.Append(j.wanted[:0], d)
		switch found := follow(document, field.Pointer); {
		case !found.Exists():
			return CheckError("JSON that lacks " + field.Pointer)
		case field.Value != nil && !holds(found, j.wanted, field.Value.IsCaptured()):
			return CheckError("JSON with another value at " + cmp.Or(field.Pointer, "its top"))
		}
	}
	return nil
}

// Describe quotes a response that failed a check, without the secrets of its run, if it has one.
func (j *Judge) Describe(want *Expected, got *Response, failed error, run *Run) string {
	body, err := j.decode(got)
	if err != nil {
		body = got.Body
	}
	var wanted []string
	for _, capture := range want.Captures {
		value, _ := j.find(capture.Source, got, body)
		wanted = append(wanted, value)
	}
	quote := Quote(got.Status, run.conceal(body, wanted...), got.Cut)
	switch {
	case got.Status == 0:
		return string(run.conceal([]byte(got.Flaw.Error())))
	case got.Flaw != nil:
		return string(run.conceal([]byte(got.Flaw.Error()))) + ": " + quote
	case errors.Is(failed, ErrGRPC):
		return fmt.Sprintf("grpc-status %d with %s", got.GRPC, quote)
	case errors.Is(failed, ErrMediaType):
		return fmt.Sprintf("Content-Type %q, where %s is expected", got.Header.Get("Content-Type"), want.MediaType)
	case errors.Is(failed, ErrHeader):
		return "a missing or wrong " + want.Header + ": " + quote
	case errors.Is(failed, ErrTooSoon):
		return fmt.Sprintf("the answer after %v, where a wait of %v is expected", got.Took.Round(time.Microsecond), want.Wait)
	}
	at := 0
	for at < min(len(body), len(want.Body)) && body[at] == want.Body[at] {
		at++
	}
	if errors.Is(failed, ErrBody) && at >= Quoted && !got.Cut {
		quote += fmt.Sprintf(", wrong from byte %d of %d", at, len(body))
	}
	return quote
}

// Quote shows a status and the start of a body, which may already have been cut.
func Quote(status int, body []byte, cut bool) string {
	switch {
	case len(body) == 0:
		return fmt.Sprint("status ", status)
	case cut || len(body) > Quoted:
		return fmt.Sprintf("status %d, a body starting %q", status, body[:min(len(body), Quoted)])
	}
	return fmt.Sprintf("status %d, %q", status, body)
}
