package scenario

import (
	"encoding/json"
	"fmt"
	"strconv"
	"sync"
)

// Identify is the body by which a handler says which route it is and what it read.
func Identify(index int, values []string) []byte {
	body := strconv.AppendInt(make([]byte, 0, 64), int64(index), 10)
	for _, value := range values {
		body = append(append(body, ' '), value...)
	}
	return body
}

// HelloWorld is the answer in the scenarios hello and delay.
const HelloWorld = "Hello World"

var helloWorld = []byte(HelloWorld)

func sayHello(int, []string) []byte { return helloWorld }

// largeAnswer counts, so that a piece that is sent twice or out of order shows.
var largeAnswer = sync.OnceValue(func() (body []byte) {
	for i := range 20_000 {
		body = fmt.Appendf(body, "%05d", i)
	}
	return body
})

// Greet encodes the JSON greeting for a name.
func Greet(name string) []byte {
	body, _ := json.Marshal(struct { // a string cannot fail to encode
		Message string `json:"message"`
	}{"Olá " + name + "!!!"})
	return body
}

// Compute is the work of the cpu scenario, and its answer: a chain of 100,000
// xorshift steps that starts from the name. It touches no memory, so it costs
// every subject the same.
func Compute(name string) []byte {
	const multiplier = 0x9E3779B97F4A7C15
	state := uint64(1)
	for i := 0; i < len(name); i++ {
		state = state*multiplier + uint64(name[i])
	}
	for i := 0; i < 100_000; i++ {
		state ^= state << 13
		state ^= state >> 7
		state ^= state << 17
	}
	return strconv.AppendUint(make([]byte, 0, 16), state, 16)
}
