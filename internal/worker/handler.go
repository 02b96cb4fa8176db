package worker

import (
	"net/http"
	"strconv"
	"strings"
	"unsafe"

	"routebench/internal/workload/scenario"
)

// Handler is one route's own handler.
type Handler struct {
	Method, Path string

	index    int
	keys     []string
	catchAll bool // the last key is a catch-all's

	// In an application.
	text   []byte
	panics bool
}

// mode is what every handler of this process does. It changes only while no
// request is in flight.
var mode handlerMode

type handlerMode int

const (
	modeRespond  handlerMode = iota // call respond
	modeSum                         // add route and values to checksum
	modeUnread                      // add the route alone
	modeWrite                       // as modeSum, and write the first value
	modeGreet                       // as modeSum, and greet the first value
	modeParallel                    // add route and values to this processor's cell
)

// respond answers in modeRespond. The values last only until it returns.
var respond func(h *Handler, values []string) (contentType string, body []byte)

// reread, if set, runs between a first reading of the parameters and the one
// that counts.
var reread func()

// Handle reads the parameters and returns the answer, if one is due. It keeps
// no reference to param, so that adapters' closures stay on the stack.
func (h *Handler) Handle(param func(string) string) (contentType string, body []byte) {
	switch mode {
	case modeSum:
		checksum = chain(checksum, h.digest(param))
	case modeUnread:
		checksum = chain(checksum, routeDigest(h.index))
	case modeWrite, modeGreet:
		value := param(h.keys[0])
		checksum = chain(checksum, mix(routeDigest(h.index), value))
		if mode == modeGreet {
			return scenario.JSONType, scenario.Greet(value)
		}
		return "", unsafe.Slice(unsafe.StringData(value), len(value))
	case modeParallel:
		addToCell(h.digest(param))
	default:
		if reread != nil {
			h.digest(param)
			reread()
		}
		values := make([]string, len(h.keys))
		for i := range h.keys {
			values[i] = h.value(param, i)
		}
		return respond(h, values)
	}
	return "", nil
}

func (h *Handler) digest(param func(string) string) uint64 {
	digest := routeDigest(h.index)
	if h.catchAll {
		for i := range h.keys {
			digest = mix(digest, h.value(param, i))
		}
		return digest
	}
	for _, key := range h.keys {
		digest = mix(digest, param(key))
	}
	return digest
}

func (h *Handler) value(param func(string) string, i int) string {
	value := param(h.keys[i])
	if h.catchAll && i == len(h.keys)-1 {
		return strings.TrimPrefix(value, "/")
	}
	return value
}

// countedBody is the longest for which net/http sends a Content-Length by itself.
const countedBody = 2048

// Write sends a handler's answer through net/http's writer.
func Write(w http.ResponseWriter, contentType string, body []byte) {
	if contentType != "" {
		w.Header().Set("Content-Type", contentType)
	}
	if len(body) > countedBody {
		w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	}
	_, _ = w.Write(body) // a client that has gone is the generator's to count
}
