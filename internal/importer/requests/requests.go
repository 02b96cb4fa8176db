// Package requests reads a mix of requests from a .http file, vegeta's targets, a HAR
// file, an access log or a file that convert takes, and the rows of data that fill it in.
package requests

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"

	"routebench/internal/importer/accesslog"
	"routebench/internal/importer/source"
	"routebench/internal/suggest"
	"routebench/internal/traffic"
)

// Limits on a mix.
const (
	MaxHTTPFile  = 16 << 20 // bytes in a .http file
	MaxHTTPLines = 250_000
	MaxFilledIn  = 64 << 20 // bytes in all requests, with their variables and the files that they name
	MaxRequests  = 1000     // in a .http file
	MaxValues    = 1000     // variables in one target, header or body
	MaxHeaders   = 1000     // of one request
	MaxRecorded  = 100_000  // requests that are kept of a log, a HAR file or a list of targets
	MaxPatterns  = 50       // by which those are named
	MaxTarget    = 8 << 10
	MaxRows      = 1_000_000 // of data
	fewValues    = 1000      // a cache could hold as many
	detectedFrom = 64 << 10
)

// Options say how a mix is read.
type Options struct {
	Data        string   // the path of a CSV file
	Env         string   // the name of an environment of the editors
	Users       int      // 0 unless the user says how many
	AllowWrites bool     // keep recorded requests of any method
	URLs        []string // to which the requests will go
	HARHost     string
	Log         accesslog.Options
	// Want is checked of every answer. Its statuses give way to a request's own.
	Want traffic.Expected
	// Header takes the place of the file's headers of the same names.
	Header    http.Header
	Stdin     io.Reader
	LookupEnv func(string) (string, bool)
}

// reading is one file on its way to a mix.
type reading struct {
	Options
	traffic.Mix
	folder string // to which the files that it names are relative
	origin string // of a HAR file's requests
	notes  source.Notes
	filled int // bytes so far
}

// Load reads the file at path.
func Load(path string, options Options) (*traffic.Mix, error) {
	r, err := readFile(path, options, (*reading).readMix)
	if err != nil {
		return nil, err
	}
	return &r.Mix, nil
}

// readFile opens a file for read, and puts its name before errors and notes.
func readFile(path string, options Options, read func(r *reading, text io.Reader, path string, format format) error) (*reading, error) {
	r := &reading{Options: options, folder: filepath.Dir(path)}
	if r.Want.AnyBody = true; r.Want.Statuses == nil {
		r.Want.Statuses = traffic.Statuses{{200, 299}}
	}
	r.Secrets = traffic.SecretsIn(options.Header)
	if r.Log.Format != "" && !slices.Contains(accesslog.Formats(), r.Log.Format) {
		return nil, fmt.Errorf("--traffic-format: there is no format %q%s", r.Log.Format, suggest.Hint(r.Log.Format, accesslog.Formats()))
	}
	if err := r.open(path, func(text io.Reader, format format) error { return read(r, text, path, format) }); err != nil {
		if errors.As(err, new(dataError)) {
			path = options.Data
		}
		return nil, fmt.Errorf("%s: %w", source.Name(path), err)
	}
	r.Notes = append(r.notes.List(filepath.Base(source.Name(path))), r.Notes...)
	return r, nil
}

func (r *reading) open(path string, read func(io.Reader, format) error) error {
	raw, err := source.Open(path, r.Stdin)
	if err != nil {
		return err
	}
	defer raw.Close()
	decoded, err := source.Decode(raw, accesslog.MaxSize)
	if err != nil {
		return err
	}
	text := bufio.NewReaderSize(decoded, detectedFrom)
	head, _ := text.Peek(detectedFrom) // a failure shows again at the first read
	format := r.detect(path, string(head))
	hasVariables := format == httpFormat || format.isConverted()
	switch {
	case format == misshapenTargets:
		return fmt.Errorf("these are %s; %s, or give --traffic-format json to send only their URLs", format, writeJSONTargets)
	case r.Env != "" && !hasVariables:
		return fmt.Errorf("this is %s, and --env fills in the variables of a .http file; leave it out", format)
	case r.Data != "" && !hasVariables:
		return fmt.Errorf("this is %s, and --data fills in the variables of a .http file; leave it out", format)
	case r.HARHost != "" && format != harFormat:
		return fmt.Errorf("this is %s, so leave out --har-host", format)
	}
	return read(text, format)
}

func (r *reading) readMix(text io.Reader, path string, format format) error {
	switch {
	case format.isConverted():
		return r.readConverted(text, path, format)
	case format == httpFormat:
		return r.readHTTPFile(text, path)
	case format == harFormat:
		return r.readHAR(text)
	case format == targetsFormat:
		return r.readTargets(text)
	case format == cutLogFormat:
		r.Log.Format = "text"
	}
	return r.readLog(text)
}

// spend counts bytes against MaxFilledIn.
func (r *reading) spend(bytes int) error {
	if r.filled += bytes; r.filled > MaxFilledIn {
		return fmt.Errorf("together, the requests are over the limit of %s; send smaller bodies, or fewer", source.Size(MaxFilledIn))
	}
	return nil
}

// readBodyFile reads a file that the mix names, byte for byte. It lies beside the mix, or
// in the working folder, where vegeta and VS Code look.
func (r *reading) readBodyFile(name string) (string, error) {
	if beside := filepath.Join(r.folder, name); !filepath.IsAbs(name) && (exists(beside) || !exists(name)) {
		name = beside
	} else if name == source.Stdin {
		name = "./" + name
	}
	file, err := source.Open(name, nil)
	if err != nil {
		return "", fmt.Errorf("the body %s: %w", name, err)
	}
	defer file.Close()
	body, err := io.ReadAll(io.LimitReader(file, MaxFilledIn+1))
	return string(body), errors.Join(err, r.spend(len(body)))
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// isSetForUs knows the headers that follow from --url, the body and the protocol.
func isSetForUs(name string) bool {
	return slices.Contains([]string{
		"Host", "Content-Length", "Transfer-Encoding", "Connection", "Keep-Alive", "Proxy-Connection", "Te", "Upgrade", "Expect",
	}, name)
}

func atLine(line int, err error) error {
	if err == nil {
		return nil
	}
	return &lineError{line, err}
}

// lineError keeps its line as a number, which a converted file translates.
type lineError struct {
	line int // 0 if unknown
	err  error
}

func (e *lineError) Error() string {
	if e.line == 0 {
		return e.err.Error()
	}
	return fmt.Sprintf("line %d: %v", e.line, e.err)
}

func (e *lineError) Unwrap() error { return e.err }
