package workload

import (
	"math/rand/v2"
	"strings"

	"routebench/internal/route"
)

// Lookalikes gives each request a lookalike with other values. They have the same lengths
// and kinds of character, so only a router that remembers URLs finds a lookalike harder.
// A request that has no value that can change is its own lookalike.
func Lookalikes(table route.Table, requests []route.Request, seed uint64) []route.Request {
	m := imitator{route.NewGenerator(table, seed), rand.New(rand.NewPCG(seed, 0x7477696e)), map[string]bool{}}
	for _, r := range table {
		for _, segment := range r.Segments {
			if segment.Kind == route.Literal {
				m.literals[segment.Parts[0].Text] = true
			}
		}
	}
	lookalikes := make([]route.Request, len(requests))
	for i, request := range requests {
		lookalikes[i] = m.lookalike(request)
	}
	return lookalikes
}

const digits = "123456789"

type imitator struct {
	reference *route.Generator
	random    *rand.Rand
	literals  map[string]bool // the table's literal segments
}

// A character is replaced by one of its own class. Numbers gain no leading zero,
// and hexadecimal ids stay hexadecimal.
var (
	digitClasses = []string{digits}
	allClasses   = []string{digits, "abcdef", "ghijklmnopqrstuvwxyz"}
)

// lookalike falls back on changing digits alone, which spares the text in a partly literal segment.
func (m imitator) lookalike(request route.Request) route.Request {
	for _, classes := range [][]string{allClasses, allClasses, digitClasses, digitClasses} {
		segments := strings.Split(request.Path(), "/")
		for i, segment := range segments {
			changed := m.scramble(segment, classes)
			if !m.literals[segment] && !m.literals[changed] {
				segments[i] = changed
			}
		}
		lookalike := m.reference.Request(request.Method, strings.Join(segments, "/"))
		if lookalike.Route == request.Route && lookalike.Target != request.Target {
			return lookalike
		}
	}
	return request
}

// scramble keeps the letters of the first half, which decide how far a value gets along the literals beside it.
func (m imitator) scramble(text string, classes []string) string {
	characters := []byte(text)
	for i, character := range characters {
		for _, class := range classes {
			if strings.IndexByte(class, character) >= 0 && (class == digits || i >= len(text)/2) {
				characters[i] = class[m.random.IntN(len(class))]
			}
		}
	}
	return string(characters)
}
