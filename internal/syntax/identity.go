package syntax

import (
	"slices"
	"strconv"
	"strings"

	"routebench/internal/route"
	"routebench/internal/workload/scenario"
)

// Identify reads the body with which a handler of the table answered a request for
// a decoded path. It reports false for a body that no handler would write.
func (n Numbering) Identify(table route.Table, path, body string) (index int, values []string, ok bool) {
	fields := strings.Split(body, " ")
	number, err := strconv.Atoi(fields[0])
	if err != nil || number < 0 || number >= len(n) || strconv.Itoa(number) != fields[0] {
		return route.Miss, nil, false
	}
	index = n[number]
	count := len(table[index].Params())
	if values = rejoin(fields[1:], count, path); len(values) != count {
		return route.Miss, nil, false
	}
	if table[index].HasCatchAll() {
		values[count-1] = strings.TrimPrefix(values[count-1], "/")
	}
	return index, values, true
}

// rejoin mends values that hold a space, by finding their text in the path.
func rejoin(fields []string, count int, path string) (values []string) {
	surplus := len(fields) - count
	path = strings.ReplaceAll(path, "+", " ")
	for _, field := range fields {
		if last := len(values) - 1; surplus > 0 && last >= 0 && strings.Contains(path, strings.ReplaceAll(values[last]+" "+field, "+", " ")) {
			values[last] += " " + field
			surplus--
		} else {
			values = append(values, field)
		}
	}
	return values
}

// Answer is a body with which a request's handler may answer.
func (n Numbering) Answer(request route.Request) []byte {
	return scenario.Identify(slices.Index(n, request.Route), request.Values)
}
