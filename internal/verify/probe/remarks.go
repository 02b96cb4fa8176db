package probe

import (
	"bytes"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"routebench/internal/printable"
)

const (
	longestLine = 4096
	mostNotes   = 8
)

var (
	refusalLine = regexp.MustCompile(`^refused (\d+):(.*)`)
	noteLine    = regexp.MustCompile(`^routing note:(.*)`)
)

// remarks picks from a server's output the lines that are meant for routebench.
type remarks struct {
	entries int // in the server's table

	mutex   sync.Mutex
	line    []byte // not yet ended
	size    int64
	refused map[int]string // by entry
	notes   []string
}

func (r *remarks) Write(data []byte) (int, error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.size += int64(len(data))
	for piece := range bytes.Lines(data) {
		r.line = append(r.line, piece[:min(len(piece), longestLine-len(r.line))]...)
		if piece[len(piece)-1] == '\n' {
			r.endLine()
		}
	}
	return len(data), nil
}

func (r *remarks) endLine() {
	line := string(r.line)
	r.line = r.line[:0]
	if found := refusalLine.FindStringSubmatch(line); found != nil {
		entry, err := strconv.Atoi(found[1])
		if _, known := r.refused[entry]; err == nil && entry < r.entries && !known {
			if r.refused == nil {
				r.refused = map[int]string{}
			}
			r.refused[entry] = strings.TrimSpace(found[2])
		}
	} else if found := noteLine.FindStringSubmatch(line); found != nil {
		note := printable.Shorten(printable.Line(strings.TrimSpace(found[1])), 200)
		if note != "" && len(r.notes) < mostNotes && !slices.Contains(r.notes, note) {
			r.notes = append(r.notes, note)
		}
	}
}

// refusals is for a server that has ended, whose last line may lack its end.
func (r *remarks) refusals() map[int]string {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.endLine()
	return maps.Clone(r.refused)
}

func (r *remarks) routingNotes() []string {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return slices.Clone(r.notes)
}

func (r *remarks) printed() int64 {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return r.size
}
