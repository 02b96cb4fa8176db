package accesslog

import (
	"bufio"
	"bytes"
)

// splitLines ends a line at a line feed, a carriage return, or both.
func splitLines(data []byte, atEOF bool) (advance int, line []byte, err error) {
	// Looking at a little at a time keeps the cost linear where one of the two never occurs.
	const step = 512
	for from := 0; from < len(data); from += step {
		window := data[from:min(from+step, len(data))]
		feed := bytes.IndexByte(window, '\n')
		if feed >= 0 {
			window = window[:feed]
		}
		if back := bytes.IndexByte(window, '\r'); back >= 0 {
			if end := from + back + 1; end < len(data) && data[end] != '\n' {
				return end, data[:end-1], nil
			}
			break
		}
		if feed >= 0 {
			break
		}
	}
	return bufio.ScanLines(data, atEOF)
}
