package openapi

import (
	"cmp"
	"math"
	"strconv"
	"strings"

	"routebench/internal/importer/tree"
	"routebench/internal/route"
)

// FileContent is the string that stands for an uploaded file.
const FileContent = "the content of a file"

const (
	longestString  = 4096
	longestPattern = 256
	maxPatterns    = 1000
)

var byFormat = map[string]string{
	"date": "2024-01-31", "date-time": "2024-01-31T12:00:00Z", "time": "12:00:00Z", "duration": "PT1H",
	"email": "user@example.com", "hostname": "example.com", "uri": "https://example.com/", "url": "https://example.com/",
	"ipv4": "192.0.2.1", "ipv6": "2001:db8::1", "uuid": "00000000-0000-4000-8000-000000000001",
	"byte": "dGV4dA==", "binary": FileContent, "int32": "1", "int64": "1", "uint64": "1",
}

// scalar makes up a value, which is the same in every run.
func (c *caller) scalar(kind string, facets []located) string {
	switch kind {
	case "boolean":
		return "false"
	case "integer", "number":
		return strconv.FormatFloat(number(facets, kind == "integer"), 'f', -1, 64)
	case "file":
		return tree.Quote(FileContent)
	}
	plain := "text" + strings.Repeat("x", int(max(0, min(numberIn(facets, "minLength", 0), longestString)-4)))
	plain = plain[:int(max(0, min(numberIn(facets, "maxLength", longestString), float64(len(plain)))))]
	return tree.Quote(cmp.Or(byFormat[get(facets, "format").Text()], c.fitting(get(facets, "pattern").Text(), plain), plain))
}

// fitting gives a string that matches a pattern, or "" if it finds none.
func (c *caller) fitting(pattern, preferred string) string {
	if pattern == "" || len(pattern) > longestPattern || !c.patterns[pattern] && len(c.patterns) >= maxPatterns {
		return ""
	}
	c.patterns[pattern] = true
	constraint, err := route.ParseConstraint(pattern)
	if err != nil || constraint.Allows(preferred) {
		return ""
	}
	constrained, err := route.Parse("GET", "/{value:"+constraint.Portable+"}")
	if err != nil {
		return ""
	}
	_, path := constrained.Example()
	return path[1:]
}

func numberIn(facets []located, key string, otherwise float64) float64 {
	if number, err := strconv.ParseFloat(get(facets, key).Text(), 64); err == nil && math.Abs(number) < 1e18 {
		return number
	}
	return otherwise
}

// number is 1, or the nearest that the bounds allow.
func number(facets []located, isWhole bool) float64 {
	least, openBelow := bound(facets, "minimum", "exclusiveMinimum", math.Inf(-1))
	most, openAbove := bound(facets, "maximum", "exclusiveMaximum", math.Inf(1))
	step := numberIn(facets, "multipleOf", 0)
	if step < 1e-9 {
		if step = 1; !isWhole && most-least <= 1 {
			return (least + most) / 2
		}
	}
	lowest, highest := math.Ceil(least/step), math.Floor(most/step)
	if openBelow && lowest*step == least {
		lowest++
	}
	if openAbove && highest*step == most {
		highest--
	}
	return step * min(max(math.Ceil(1/step), lowest), highest)
}

// bound reads an exclusive bound both as a flag, up to version 3.0, and as a number.
func bound(facets []located, inclusive, exclusive string, none float64) (limit float64, isOpen bool) {
	if limit = numberIn(facets, exclusive, none); limit != none {
		return limit, true
	}
	return numberIn(facets, inclusive, none), get(facets, exclusive).IsTrue()
}
