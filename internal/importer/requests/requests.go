// Package requests reads a mix of requests from a .http file, vegeta's targets, a HAR
// file or an access log, and the rows of data that fill it in.
package requests

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"routebench/internal/importer/accesslog"
	"routebench/internal/importer/source"
	"routebench/internal/loadgen"
	"routebench/internal/suggest"
	"routebench/internal/workload/mix"
)

// Limits on a mix.
const (
	MaxHTTPFile  = 16 << 20 // bytes in a .http file
	MaxFilledIn  = 64 << 20 // bytes in all requests, with their variables and the files that they name
	MaxRequests  = 1000     // in a .http file
	MaxValues    = 1000     // variables in one target, header or body
	MaxRecorded  = 100_000  // requests that are kept of a log, a HAR file or a list of targets
	MaxPatterns  = 50       // by which those are named
	MaxTarget    = 8 << 10
	MaxRows      = 1_000_000 // of data
	fewValues    = 1000      // a cache could hold as many
	detectedFrom = 64 << 10
)

// Options say how a mix is read.
type Options struct {
	Data        string // the path of a CSV file
	AllowWrites bool   // keep a log's or a HAR file's requests of any method
	HARHost     string
	Log         accesslog.Options
	// Want is checked of every answer. Its statuses give way to a request's own.
	Want loadgen.Answer
	// Header takes the place of the file's headers of the same names.
	Header    http.Header
	Stdin     io.Reader
	LookupEnv func(string) (string, bool)
}

// reading is one file on its way to a mix.
type reading struct {
	Options
	mix.Mix
	folder string // to which the files that it names are relative
	notes  source.Notes
	filled int // bytes so far
}

// Load reads the file at path.
func Load(path string, options Options) (*mix.Mix, error) {
	r := &reading{Options: options, folder: filepath.Dir(path)}
	if r.Want.AnyBody = true; r.Want.Statuses == nil {
		r.Want.Statuses = loadgen.Statuses{{200, 299}}
	}
	r.Secrets = mix.SecretsIn(options.Header)
	if r.Log.Format != "" && !slices.Contains(accesslog.Formats(), r.Log.Format) {
		return nil, fmt.Errorf("--traffic-format: there is no format %q%s", r.Log.Format, suggest.Hint(r.Log.Format, accesslog.Formats()))
	}
	if err := r.read(path); err != nil {
		if errors.As(err, new(dataError)) {
			path = options.Data
		}
		return nil, fmt.Errorf("%s: %w", source.Name(path), err)
	}
	r.Notes = append(r.notes.List(filepath.Base(source.Name(path))), r.Notes...)
	return &r.Mix, nil
}

func (r *reading) read(path string) error {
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
	switch {
	case r.Data != "" && format != httpFormat:
		return fmt.Errorf("this is %s, and --data fills in the variables of a .http file; leave it out", format)
	case r.HARHost != "" && format != harFormat:
		return fmt.Errorf("this is %s, so leave out --har-host", format)
	case format == httpFormat:
		return r.readHTTPFile(text)
	case format == harFormat:
		return r.readHAR(text)
	case format == targetsFormat:
		return r.readTargets(text)
	case format == cutLogFormat:
		r.Log.Format = "text"
	}
	return r.readLog(text)
}

type format string

const (
	httpFormat    format = "a .http file"
	targetsFormat format = "a list of targets"
	harFormat     format = "a HAR file"
	logFormat     format = "an access log"
	cutLogFormat  format = "the request lines of a log"
)

var (
	loggedLine = regexp.MustCompile(`^[A-Z]+ /\S*(?: HTTP/[\d.]+)?$`)
	opensHAR   = regexp.MustCompile(`^\s*\{\s*"log"\s*:\s*\{`)
	// opensHTTPFile is a variable, or a request that has more than vegeta's could.
	opensHTTPFile = regexp.MustCompile(`^(?:@[\w.-]+\s*=|[A-Z]+\s+\{\{|[A-Z]+\s+\S+\s+HTTP/[\d.]+$|https?://\S+$)`)
)

func (r *reading) detect(path, head string) format {
	extension := strings.ToLower(filepath.Ext(path))
	lines := meaningfulLines(head)
	if len(head) == detectedFrom && len(lines) > 1 {
		lines = lines[:len(lines)-1] // which may be cut
	}
	switch {
	case extension == ".http" || extension == ".rest":
		return httpFormat
	case extension == ".har" || opensHAR.MatchString(head):
		return harFormat
	case len(lines) == 0 || r.Log != accesslog.Options{}:
		return logFormat
	case isJSONTarget(lines[0]):
		return targetsFormat
	case !targetLine.MatchString(lines[0]) && !opensHTTPFile.MatchString(lines[0]) && !strings.Contains(lines[0], "{{$"):
		return logFormat
	case strings.Contains(head, "{{") || strings.Contains(head, "###") || strings.Contains(head, "# @"):
		return httpFormat
	case !slices.ContainsFunc(lines, func(line string) bool { return !loggedLine.MatchString(line) && line != "-" }):
		return cutLogFormat
	case slices.ContainsFunc(lines, func(line string) bool { return !fitsTargets(line) }):
		return httpFormat
	}
	return targetsFormat
}

func meaningfulLines(text string) (lines []string) {
	for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' }) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' && !strings.HasPrefix(line, "//") {
			lines = append(lines, line)
		}
	}
	return lines
}

// spend counts bytes against MaxFilledIn.
func (r *reading) spend(bytes int) error {
	if r.filled += bytes; r.filled > MaxFilledIn {
		return fmt.Errorf("together, the requests are over the limit of %s; send smaller bodies, or fewer", source.Size(MaxFilledIn))
	}
	return nil
}

// readBodyFile reads a file that the mix names, byte for byte.
func (r *reading) readBodyFile(name string) (string, error) {
	if !filepath.IsAbs(name) {
		name = filepath.Join(r.folder, name)
	}
	file, err := source.Open(name, nil)
	if err != nil {
		return "", fmt.Errorf("the body %s: %w", name, err)
	}
	defer file.Close()
	body, err := io.ReadAll(io.LimitReader(file, MaxFilledIn+1))
	return string(body), errors.Join(err, r.spend(len(body)))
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
	return fmt.Errorf("line %d: %w", line, err)
}
