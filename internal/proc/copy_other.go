//go:build !linux

package proc

import "errors"

// ownCopy makes none, since macOS and Windows may scan each new program for longer than a round takes.
func ownCopy(string) (path string, err error) { return "", errors.ErrUnsupported }
