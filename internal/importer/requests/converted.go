package requests

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"routebench/internal/importer/convert"
	"routebench/internal/importer/source"
)

var httpFileLimits = convert.Limits{Requests: MaxRequests, Lines: MaxHTTPLines, Bytes: MaxHTTPFile}

// Converted is a .http file that was made from another kind.
type Converted struct {
	Text    string
	On, Off int // requests
	Notes   []string
}

// Convert writes the requests of the file at path as a .http file, which holds none of its credentials.
func Convert(path string, options Options, choice convert.Choice) (*Converted, error) {
	var output *convert.Output
	options.AllowWrites = true // they are written with the weight 0
	r, err := readFile(path, options, func(r *reading, text io.Reader, path string, format format) (err error) {
		var file *convert.File
		switch {
		case format == httpFormat:
			return errors.New("this is a .http file already; give it to load --requests")
		case format.isConverted():
			file, err = r.readToConvert(text, path, format)
		default:
			if err = r.readMix(text, path, format); err == nil {
				file, err = convert.Recorded(r.Requests, r.origin, options.Want.Statuses, &r.notes)
			}
		}
		if err == nil {
			output, err = file.Write(choice, httpFileLimits)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return &Converted{Text: output.Text, On: output.On, Off: output.Off, Notes: r.Notes}, nil
}

func (r *reading) readToConvert(raw io.Reader, path string, format format) (*convert.File, error) {
	limited := &io.LimitedReader{R: raw, N: source.MaxDocument + 1}
	if format == curlFormat {
		limited.N = MaxHTTPFile + 1
	}
	limit := limited.N - 1
	text, err := source.ReadText(limited, &r.notes)
	switch text = unfenced(text); {
	case limited.N == 0:
		return nil, fmt.Errorf("it is over the limit of %s for %s; split it", source.Size(limit), format)
	case err != nil:
		return nil, err
	case format == openAPIFormat:
		return convert.OpenAPI(text, path, &r.notes)
	case format == postmanFormat:
		return convert.Postman(text, &r.notes)
	}
	return convert.Curl(text, &r.notes)
}

// unfenced takes off the fence of a block that was copied from Markdown, and keeps the numbers of its lines.
func unfenced(text string) string {
	if !strings.HasPrefix(text, "```") {
		return text
	}
	return strings.TrimSuffix(strings.TrimRight(text[strings.IndexByte(text+"\n", '\n'):], " \n"), "```")
}

// readConverted reads what Convert would print, with the credentials and the line numbers of the user's own file.
func (r *reading) readConverted(raw io.Reader, path string, format format) error {
	const printIt = "'routebench requests FILE' prints it as a .http file to edit"
	file, err := r.readToConvert(raw, path, format)
	if err != nil {
		return err
	}
	output, err := file.Write(convert.Choice{OnlyOn: true}, httpFileLimits)
	if err != nil {
		return err
	} else if output.On == 0 {
		return fmt.Errorf("%w; %s", r.nothingLeft(), printIt)
	}
	exported := r.LookupEnv
	r.LookupEnv = func(name string) (string, bool) {
		if value, isInFile := output.Credentials[name]; isInFile {
			return value, true
		}
		return exported(name)
	}
	r.notes.Renumber = output.SourceLine
	err = r.readHTTPFile(strings.NewReader(output.Text), "converted.http")
	if placed, ok := errors.AsType[*lineError](err); ok && !errors.As(err, new(dataError)) {
		placed.line = output.SourceLine(placed.line)
		return fmt.Errorf("%w (this is %s; %s)", err, format, printIt)
	}
	r.notes.Say("this is %s; %s", format, printIt)
	return err
}
