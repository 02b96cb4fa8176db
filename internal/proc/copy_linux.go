package proc

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"syscall"
)

// ownCopy copies a program within its folder. The copy may be removed once it runs.
func ownCopy(program string) (path string, err error) {
	// A process that was forked meanwhile would hold the copy open for writing, and it could then not be run.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	original, err := os.Open(program)
	if err != nil {
		return "", err
	}
	defer original.Close()
	duplicate, err := os.CreateTemp(filepath.Dir(program), filepath.Base(program)+".*")
	if err != nil {
		return "", err
	}
	// Between two bare files, some file systems would share the blocks and read them from the disk again.
	_, err = io.Copy(struct{ io.Writer }{duplicate}, struct{ io.Reader }{original})
	if err = errors.Join(err, duplicate.Chmod(0o755), duplicate.Close()); err != nil {
		return "", errors.Join(err, os.Remove(duplicate.Name()))
	}
	return duplicate.Name(), nil
}
