package host

import "errors"

// ErrNotListening is wrapped by the error for a server that runs, and takes no connection.
var ErrNotListening = errors.New("the port was not opened")

// EndedError says that a server's process has ended.
type EndedError struct {
	Status    string // such as "exit status 2"
	LastWords string // of its output
}

func (e *EndedError) Error() string {
	return "the server ended (" + e.Status + ")" + afterColon(e.LastWords)
}

func afterColon(text string) string {
	if text == "" {
		return ""
	}
	return ": " + text
}
