// Package source opens users' files and reports on them. It undoes what saving
// and pasting do to text (gzip, byte-order marks, UTF-16, colour codes), so
// that a format's reader sees clean UTF-8, and it keeps file content harmless
// in messages.
package source

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Stdin is the path that stands for standard input.
const Stdin = "-"

// Limits on a file that is read whole, after decompression.
const (
	MaxDocument = 128 << 20
	MaxLines    = 5_000_000
)

// Errors for files that hold no text to read.
var (
	ErrEmpty  = errors.New("the file is empty")
	ErrBinary = errors.New("this is a binary file; give text, plain or gzipped")
)

// Name is what messages call the file at path.
func Name(path string) string {
	if path == Stdin {
		return "standard input"
	}
	return path
}

// Open gives the bytes of a file, or of stdin for Stdin.
func Open(path string, stdin io.Reader) (io.ReadCloser, error) {
	if path == Stdin {
		return io.NopCloser(stdin), nil
	}
	if strings.HasPrefix(path, "http://") || strings.HasPrefix(path, "https://") {
		return nil, errors.New("a URL is never fetched; download it and name the file")
	}
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return nil, errors.New("this is a folder; name the files in it")
	}
	file, err := os.Open(path)
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, pathError.Err
	}
	return file, err
}

var unreadable = []struct{ magic, advice string }{
	{"PK\x03\x04", "this is a zip archive or a workbook; unpack it, or save the sheet as CSV"},
	{"\xd0\xcf\x11\xe0", "this is a binary Office file; save the sheet as CSV"},
	{"\x28\xb5\x2f\xfd", "this is a zstd archive; pipe it through zstdcat and name - as the file"},
	{"\xfd7zXZ", "this is an xz archive; pipe it through xzcat and name - as the file"},
	{"BZh9", "this is a bzip2 archive; pipe it through bzcat and name - as the file"},
}

// Decode unzips a stream and turns it into UTF-8. Reading fails once it has
// given more than limit bytes.
func Decode(raw io.Reader, limit int64) (io.Reader, error) {
	stream := bufio.NewReader(raw)
	head, _ := stream.Peek(8) // a failure shows again at the first read
	if bytes.HasPrefix(head, []byte("\x1f\x8b")) {
		unzipped, err := gzip.NewReader(stream)
		if err != nil {
			return nil, damaged(err)
		}
		stream = bufio.NewReader(unzipped)
		head, _ = stream.Peek(8)
	}
	for _, kind := range unreadable {
		if bytes.HasPrefix(head, []byte(kind.magic)) {
			return nil, errors.New(kind.advice)
		}
	}
	return &limited{text: transform.NewReader(stream, unicode.BOMOverride(unmarked(head))), limit: limit}, nil
}

// unmarked decodes text that has no byte-order mark. Only UTF-16 has a zero beside each letter.
func unmarked(head []byte) transform.Transformer {
	switch {
	case len(head) < 4:
	case head[1]|head[3] == 0 && head[0] != 0:
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewDecoder()
	case head[0]|head[2] == 0 && head[1] != 0:
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM).NewDecoder()
	}
	return transform.Nop
}

type limited struct {
	text        io.Reader
	read, limit int64
}

func (l *limited) Read(buffer []byte) (int, error) {
	n, err := l.text.Read(buffer)
	if l.read += int64(n); l.read > l.limit {
		return n, fmt.Errorf("the text is over the limit of %s; split the file", Size(l.limit))
	}
	if err != nil && !errors.Is(err, io.EOF) {
		err = damaged(err)
	}
	return n, err
}

func damaged(err error) error {
	return fmt.Errorf("the file is damaged or cut short (%w); copy it again", err)
}

// ReadText reads a whole stream as UTF-8 with Unix line ends.
func ReadText(raw io.Reader, notes *Notes) (string, error) {
	stream, err := Decode(raw, MaxDocument)
	if err != nil {
		return "", err
	}
	data, err := io.ReadAll(stream)
	switch {
	case err != nil:
		return "", err
	case bytes.IndexByte(data, 0) >= 0:
		return "", ErrBinary
	case len(bytes.TrimSpace(data)) == 0:
		return "", ErrEmpty
	}
	text := strings.ReplaceAll(strings.ReplaceAll(string(data), "\r\n", "\n"), "\r", "\n")
	if strings.Count(text, "\n") > MaxLines {
		return "", fmt.Errorf("the text is over the limit of %d lines; split the file, or give it to --traffic if it is a log", MaxLines)
	}
	if utf8.ValidString(text) {
		return text, nil
	}
	// Line by line, so that one stray byte does not garble the rest of a UTF-8 file.
	var mended strings.Builder
	number := 0
	for line := range strings.Lines(text) {
		if number++; !utf8.ValidString(line) {
			notes.Add("lines that are not UTF-8, read as Windows-1252", number, "")
			line, _ = charmap.Windows1252.NewDecoder().String(line) // every byte has a meaning
		}
		mended.WriteString(line)
	}
	return mended.String(), nil
}
