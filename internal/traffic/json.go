package traffic

import (
	"bytes"
	"cmp"
	"encoding/json"
	"reflect"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"
)

// SameJSON reports whether two texts hold one value, whatever their order of keys, spacing and escapes.
func SameJSON(a, b []byte) bool {
	return utf8.Valid(a) && json.Valid(a) && json.Valid(b) && reflect.DeepEqual(decodeExactly(a), decodeExactly(b))
}

// decodeExactly keeps every digit of a number, since ids may differ in digits that a float lacks.
func decodeExactly(valid []byte) any { return withDecimals(decodeWithNumbers(valid)) }

func decodeWithNumbers(valid []byte) (value any) {
	decoder := json.NewDecoder(bytes.NewReader(valid))
	decoder.UseNumber()
	_ = decoder.Decode(&value) // it is valid
	return value
}

func withDecimals(value any) any {
	switch v := value.(type) {
	case json.Number:
		return decimalOf(string(v))
	case []any:
		for i := range v {
			v[i] = withDecimals(v[i])
		}
	case map[string]any:
		for key := range v {
			v[key] = withDecimals(v[key])
		}
	}
	return value
}

// decimal is the one form of all the ways to write a number. A big.Rat would spell out 1e999999.
type decimal struct {
	negative bool
	digits   string // without zeros at either end
	exponent int64
}

func decimalOf(number string) decimal {
	unsigned, negative := strings.CutPrefix(strings.ToLower(number), "-")
	mantissa, power, _ := strings.Cut(unsigned, "e")
	whole, fraction, _ := strings.Cut(mantissa, ".")
	digits := strings.TrimRight(whole+fraction, "0")
	exponent, err := strconv.ParseInt(cmp.Or(power, "0"), 10, 62)
	switch {
	case digits == "":
		return decimal{}
	case err != nil: // so vast that it equals only its own spelling
		return decimal{digits: number}
	}
	return decimal{negative, strings.TrimLeft(digits, "0"), exponent + int64(len(whole)-len(digits))}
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

// holds takes what is wanted as JSON if it can. A captured value has lost its quotes, so "12" is then the same as 12.
func holds(found gjson.Result, wanted []byte, captured bool) bool {
	switch {
	case strings.TrimSpace(found.Raw) == string(wanted): // the whole document ends with its last line break
		return true
	case found.Type == gjson.String && found.Str == string(wanted):
		return captured || !json.Valid(wanted)
	}
	return SameJSON([]byte(found.Raw), wanted)
}
