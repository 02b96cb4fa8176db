//go:build !linux

package proc

// ownCopy makes none, since macOS and Windows scan each new program for longer than a round takes.
func ownCopy(program string) (path string, remove func(), err error) {
	return program, func() {}, nil
}
