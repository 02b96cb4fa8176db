package requests

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"routebench/internal/importer/httpfile"
	"routebench/internal/importer/source"
	"routebench/internal/traffic"
)

// httpReading is what the requests of one .http file share.
type httpReading struct {
	*reading
	data         *data
	variables    map[string][]httpfile.Field
	environments *environments
	dotenv       func() (map[string]string, error)
	escaped      map[escapedColumn]escapedCells
	kept         map[string]bool // the values that are among the Secrets
	checked      int             // bytes, against maxChecked

	entries             []*entry
	roleless            bool            // no request is a setup or names a flow
	scripted            map[string]bool // the variables that scripts set
	userSlots, runSlots slots
	userVariables       map[string]bool // those that setups use
	usersHaveRows       bool
}

func (r *reading) readHTTPFile(raw io.Reader, path string) error {
	limited := &io.LimitedReader{R: raw, N: MaxHTTPFile + 1}
	text, err := source.ReadText(limited, &r.notes)
	if limited.N == 0 || strings.Count(text, "\n") > MaxHTTPLines {
		return fmt.Errorf("it is over the limit of %s or %d lines; move a long body to a file of its own, and name that as in < body.json", source.Size(MaxHTTPFile), MaxHTTPLines)
	} else if err != nil {
		return err
	}
	file := httpfile.Parse(text)
	if err := r.checkHTTPFile(file, strings.EqualFold(filepath.Ext(path), ".hurl")); err != nil {
		return err
	}
	// Several requests have ### between them, which no log has.
	if only := file.Requests[0]; !namesHTTPFile(path) && len(file.Requests) == 1 && isOnlyALine(only) && r.withholdsWrite(only.Method, only.Line) {
		return r.nothingLeft()
	}
	h := &httpReading{reading: r, variables: map[string][]httpfile.Field{}, escaped: map[escapedColumn]escapedCells{}, kept: map[string]bool{}}
	h.scripted, h.userVariables, h.usersHaveRows = map[string]bool{}, map[string]bool{}, r.Users > 0
	h.userSlots.numbers, h.runSlots.numbers = map[slotKey]int{}, map[slotKey]int{}
	for _, variable := range file.Variables {
		h.variables[variable.Name] = append(h.variables[variable.Name], variable)
	}
	if h.environments, err = readEnvironments(r.folder, r.Env); err != nil {
		return err
	}
	h.dotenv = sync.OnceValues(h.environments.readDotenv)
	if r.Data != "" {
		if h.data, err = r.readData(text); err != nil {
			return dataError{err}
		}
	}
	return h.addRequests(file.Requests)
}

func isOnlyALine(request httpfile.Request) bool {
	return request.Title == "" && request.Settings == nil && request.Header == nil && len(trimBody(request.Body)) == 0
}

func (h *httpReading) addRequests(all []httpfile.Request) error {
	if err := h.readEntries(all); err != nil {
		return err
	}
	entries, err := h.fillEntries()
	if err != nil {
		return err
	} else if !slices.ContainsFunc(entries, func(e *entry) bool { return !e.Setup }) {
		return errors.New("every request is disabled, has the weight 0 or is a setup; enable one")
	}
	if err := h.inFlows(entries); err != nil {
		return err
	}
	kept := withoutForeignCredentials(h.reading, slices.Clone(entries), func(e *entry) destination { return e.filled.to })
	names := map[string]int{}
	for _, e := range entries {
		if !slices.Contains(kept, e) && e.Role != (traffic.Role{}) {
			return atLine(e.Line, errors.New("this setup or step may hold credentials for another host than the main one, and all requests go to --url; "+
				"if that host only gives a token, get it first and write {{$processEnv TOKEN}}"))
		} else if !slices.Contains(kept, e) {
			continue
		}
		request := h.finished(e)
		if names[request.Name]++; names[request.Name] > 1 {
			request.Name += fmt.Sprintf(" (%d)", names[request.Name])
		}
		h.Requests = append(h.Requests, request)
	}
	h.noteRows()
	switch {
	case traffic.FirstSetup(h.Requests) == 0:
		return h.nothingLeft()
	case h.data != nil && !h.data.used:
		return fmt.Errorf("no request uses a column of %s; write one such as {{%s}}, or leave out --data", source.Name(h.Data), source.Printable(h.data.titles[len(h.data.titles)-1]))
	}
	return nil
}

var whySkipped = map[httpfile.Kind]string{
	httpfile.Unknown: "this is not a request, header or variable; write a request as GET /path below a line ###, " +
		"put an empty line before a body, and start a comment or a setting with #",
	httpfile.Hurl:        "this is Hurl's syntax, which is not read; write a .http file, with ### above each request and checks such as # @expect-status 200",
	httpfile.Httpyac:     "this is httpyac's syntax, which is not read; remove it, and write checks as in # @expect-status 200 above the request",
	httpfile.Curl:        "this is a curl command, which is not read in a .http file; 'routebench requests' converts a file of those",
	httpfile.OpenComment: "this /* is not closed; end the comment with */, or send the text as it is from a file, with a line such as < body.txt",
}

func (r *reading) checkHTTPFile(file httpfile.File, isHurl bool) error {
	for _, line := range file.Responses {
		r.notes.Add("pasted responses, ignored", line, "")
	}
	if err := checkSyntax(file, isHurl); err != nil {
		return err
	}
	isOurs := func(setting httpfile.Field) bool { return slices.Contains(settingNames, strings.ToLower(setting.Name)) }
	for _, stray := range file.Stray {
		if isDisabled(stray) {
			return atLine(stray.Line, errors.New("no request follows this setting; put it below the ### of the one that it is for"))
		} else if isOurs(stray) {
			r.notes.Add("settings that no request follows, ignored", stray.Line, "")
		}
	}
	if at := slices.IndexFunc(file.Between, isOurs); at >= 0 {
		return atLine(file.Between[at].Line, errors.New("this setting lies between two requests; put it below the ### of the one that it is for"))
	}
	switch {
	case file.Requests == nil:
		return errors.New("it holds no request; write one as GET /path")
	case len(file.Requests) > MaxRequests:
		return atLine(file.Requests[MaxRequests].Line, fmt.Errorf("the file is over the limit of %d requests; vary one request with --data", MaxRequests))
	}
	return nil
}

// checkSyntax reports the line that says most about what the file is.
func checkSyntax(file httpfile.File, isHurl bool) error {
	if file.Skipped != nil {
		skipped := file.Skipped[max(slices.IndexFunc(file.Skipped, func(line httpfile.Skipped) bool { return line.Kind != httpfile.Unknown }), 0)]
		if isHurl {
			skipped.Kind = cmp.Or(skipped.Kind, httpfile.Hurl)
		}
		return atLine(skipped.Line, errors.New(whySkipped[skipped.Kind]))
	}
	switch at := slices.IndexFunc(file.Requests, func(request httpfile.Request) bool { return request.Unseparated }); {
	case at < 0:
		return nil
	case isHurl || file.Responses != nil && file.Responses[0] < file.Requests[at].Line:
		return atLine(file.Requests[at].Line, errors.New(whySkipped[httpfile.Hurl]))
	default:
		return atLine(file.Requests[at].Line, errors.New("this looks like a request, but no ### divides it from the one above; "+
			"put a line ### above it, or give the request above a Content-Type such as text/plain if this is its body"))
	}
}
