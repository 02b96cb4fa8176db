package loadgen

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math"
	"strconv"

	"routebench/internal/traffic"
)

const versionPrefix = "HTTP/1."

var (
	errEncodedHTTP10 = errors.New("a Transfer-Encoding in HTTP/1.0, which has none")
	errEmptyLength   = errors.New("an empty Content-Length")
)

// head is what the status line and the headers say about an answer's framing.
type head struct {
	length    int64 // -1 without a Content-Length
	last      field // the header that a folded line would continue
	sized     bool  // has a Content-Length, if only an empty one
	encoded   bool  // has a Transfer-Encoding
	chunked   bool  // and that ends in chunked
	http10    bool
	keepAlive bool
	close     bool
	content   traffic.Coding
	framing   traffic.Framing
}

type field uint8

const (
	otherField field = iota
	lengthField
	encodingField
	connectionField
	codingField
	typeField
)

// closes reports whether the server ends the connection after this answer.
func (h *head) closes() bool { return h.close || h.http10 && !h.keepAlive }

func (h *head) parseStatus(line []byte) (int, error) {
	const shortest = len("HTTP/1.1 200")
	if len(line) < shortest || string(line[:7]) != versionPrefix || line[7]-'0' > 9 || line[8] != ' ' ||
		len(line) > shortest && line[shortest] != ' ' {
		return 0, malformed("status line", line)
	}
	status, ok := parseDecimal(line[9:shortest])
	if !ok || status < 100 {
		return 0, malformed("status line", line)
	}
	*h = head{length: -1, http10: line[7] == '0'}
	return int(status), nil
}

func (h *head) parseHeader(line []byte) error {
	value := line
	if folded := line[0] == ' ' || line[0] == '\t'; !folded {
		colon := bytes.IndexByte(line, ':')
		if colon <= 0 {
			return malformed("header", line)
		}
		h.last, value = fieldNamed(line[:colon]), line[colon+1:]
	}
	if h.last == typeField {
		h.framing = cmp.Or(h.framing, traffic.FramingOf(value))
	}
	if h.last == otherField || h.last == typeField {
		return nil
	}
	if h.last == encodingField && h.http10 { // RFC 9112, section 6.1
		return errEncodedHTTP10
	}
	h.sized = h.sized || h.last == lengthField
	for len(value) > 0 {
		var item []byte
		item, value, _ = bytes.Cut(value, []byte{','})
		if item = trimBlanks(item); len(item) > 0 && !h.takeItem(item) {
			return malformed("header", line)
		}
	}
	return nil
}

// takeItem notes one item of a header's comma-separated value.
func (h *head) takeItem(item []byte) (ok bool) {
	switch h.last {
	case lengthField:
		length, ok := parseDecimal(item)
		if !ok || h.length >= 0 && h.length != length {
			return false
		}
		h.length = length
	case encodingField:
		h.encoded, h.chunked = true, isWord(item, "chunked")
	case connectionField:
		h.close = h.close || isWord(item, "close")
		h.keepAlive = h.keepAlive || isWord(item, "keep-alive")
	case codingField:
		h.content = h.content.Then(item)
	}
	return true
}

func fieldNamed(name []byte) field {
	switch {
	case isWord(name, "content-length"):
		return lengthField
	case isWord(name, "transfer-encoding"):
		return encodingField
	case isWord(name, "connection"):
		return connectionField
	case isWord(name, "content-encoding"):
		return codingField
	case isWord(name, "content-type"):
		return typeField
	}
	return otherField
}

// isWord compares with a lower-case word, ignoring ASCII case.
func isWord(text []byte, word string) bool {
	if len(text) != len(word) {
		return false
	}
	for i, c := range text {
		if c != word[i] && (c-'A' > 'Z'-'A' || c|0x20 != word[i]) {
			return false
		}
	}
	return true
}

func trimBlanks(text []byte) []byte { return bytes.Trim(text, " \t\r") }

func parseDecimal(digits []byte) (n int64, ok bool) {
	for _, c := range digits {
		digit := int64(c - '0')
		if digit > 9 || n > (math.MaxInt64-digit)/10 {
			return 0, false
		}
		n = n*10 + digit
	}
	return n, true
}

func parseChunkSize(line []byte) (int64, error) {
	digits, _, _ := bytes.Cut(line, []byte{';'})
	size, err := strconv.ParseUint(string(trimBlanks(digits)), 16, 63)
	if err != nil {
		return 0, malformed("chunk size", line)
	}
	return int64(size), nil
}

func malformed(what string, line []byte) error {
	return fmt.Errorf("a malformed %s: %q", what, line[:min(len(line), 80)])
}
