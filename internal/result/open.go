package result

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxSize is the size in bytes of the largest result that Open reads.
const MaxSize = 256 << 20

var errNoResult = errors.New("not a routebench result; give the result.json that run, load or check wrote, or its folder")

// Open reads a saved result, given its file or the folder that holds result.json.
func Open(path string) (*Document, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		path = filepath.Join(path, DocumentName)
	}
	doc, err := readFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		err = errors.New("no such file; give the result.json that run, load or check wrote, or its folder")
	}
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return doc, nil
}

func readFile(path string) (*Document, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	tooLarge := fmt.Errorf("too large for a result: the limit is %d MiB", MaxSize>>20)
	if info, err := file.Stat(); err == nil && info.Size() > MaxSize {
		return nil, tooLarge
	}
	data, err := io.ReadAll(io.LimitReader(file, MaxSize+1)) // a pipe has no size
	switch {
	case err != nil:
		return nil, err
	case len(data) > MaxSize:
		return nil, tooLarge
	}
	return Parse(data)
}

// Parse reads a result from the contents of its file. It accepts a byte-order
// mark and UTF-16, which PowerShell writes when --json is redirected.
func Parse(data []byte) (*Document, error) {
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	text := bytes.TrimSpace(data)
	switch {
	case err == nil && len(text) == 0:
		return nil, errors.New("the file is empty; run the command again to get a result")
	case err != nil || text[0] != '{':
		return nil, errNoResult
	}
	// The format is read first, since a newer one may have other types.
	var header struct {
		Format  json.RawMessage `json:"format"`
		Command json.RawMessage `json:"command"`
	}
	if err := json.NewDecoder(bytes.NewReader(data)).Decode(&header); err != nil {
		return nil, damaged(data, err)
	}
	var format int
	switch {
	case json.Unmarshal(header.Format, &format) != nil || format < 1:
		return nil, errNoResult
	case format > Format:
		return nil, fmt.Errorf("the result has format %d, and this routebench reads up to format %d; install a newer routebench", format, Format)
	case header.Command == nil:
		return nil, errNoResult
	}
	var doc Document
	if err := json.Unmarshal(data, &doc); err != nil {
		return nil, damaged(data, err)
	}
	// A folder that was only just claimed holds a partial result without a command.
	if !slices.Contains([]string{"run", "load", "check", "history"}, doc.Kind()) && (doc.Kind() != "" || !doc.Partial) {
		return nil, errNoResult
	}
	return &doc, nil
}

func damaged(data []byte, err error) error {
	const remedy = "copy it again, or run the command again"
	line := func(offset int64) int {
		return 1 + bytes.Count(data[:min(max(offset-1, 0), int64(len(data)))], []byte("\n"))
	}
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return fmt.Errorf("the result is truncated at line %d; %s", line(int64(len(data))), remedy)
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("the result is damaged at line %d: %w; %s", line(syntax.Offset), err, remedy)
	}
	if mistyped, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("the result is damaged at line %d: %s cannot be %s; %s", line(mistyped.Offset), mistyped.Field, mistyped.Value, remedy)
	}
	return fmt.Errorf("the result is damaged: %w; %s", err, remedy)
}
