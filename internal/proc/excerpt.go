package proc

import (
	"regexp"
	"strings"
	"sync"

	"routebench/internal/printable"
)

const excerptHalf = 16 << 10

// excerpt keeps the start and the end of a stream of any length.
type excerpt struct {
	mutex      sync.Mutex
	head, tail []byte
	size       int64
}

func (e *excerpt) Write(data []byte) (int, error) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	e.size += int64(len(data))
	room := min(excerptHalf-len(e.head), len(data))
	e.head = append(e.head, data[:room]...)
	e.tail = append(e.tail, data[room:]...)
	if extra := len(e.tail) - excerptHalf; extra > excerptHalf {
		e.tail = append(e.tail[:0], e.tail[extra:]...)
	}
	return len(data), nil
}

func (e *excerpt) String() string {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	if int64(len(e.head)+len(e.tail)) < e.size {
		return string(e.head) + "\n…\n" + string(e.tail)
	}
	return string(e.head) + string(e.tail)
}

func (e *excerpt) Size() int64 {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	return e.size
}

// LastWords picks the line of a dead process's output that says why it died.
func LastWords(output string) string {
	output = strings.TrimSpace(strings.ReplaceAll(output, "\r\n", "\n"))
	chosen := output[strings.LastIndexByte(output, '\n')+1:]
	if found := panicLine.FindStringSubmatch(output); found != nil {
		chosen = found[1] + found[2]
	} else if thrown := exceptionLine.FindAllString(output, -1); thrown != nil {
		chosen = thrown[len(thrown)-1] // the innermost cause in Java, and the one that was fatal elsewhere
	}
	return printable.Shorten(printable.Line(chosen), 300)
}

// Most runtimes print a stack after the reason.
var (
	panicLine     = regexp.MustCompile(`(?m)^((?:panic|fatal error): .*)|^thread .* panicked at .*:\n(.*)`)
	exceptionLine = regexp.MustCompile(`(?m)^(?:Caused by: |Exception in thread ".*" |Unhandled exception\. )?(?:error|[\w.$]*(?:Error|Exception))(?: \[\w+\])?: .*`)
)
