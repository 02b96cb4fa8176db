package requests

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"routebench/internal/importer/delimited"
	"routebench/internal/importer/source"
)

// data is the columns of --data.
type data struct {
	titles  []string
	columns [][]string
	lines   []int // of each row
	used    bool
}

// dataError is one of --data, and not of the file of requests.
type dataError struct{ error }

// readData reads the rows for a .http file with this text.
func (r *reading) readData(requests string) (*data, error) {
	raw, err := source.Open(r.Data, r.Stdin)
	if err != nil {
		return nil, err
	}
	defer raw.Close()
	var notes source.Notes
	text, err := source.ReadText(raw, &notes)
	if err != nil {
		return nil, err
	}
	d, err := parseData(text, requests, &notes)
	if err != nil {
		return nil, err
	}
	r.Notes = notes.List(filepath.Base(source.Name(r.Data)))
	return d, nil
}

// noteRows says how much of the data is sent.
func (h *httpReading) noteRows() {
	if h.data == nil {
		return
	}
	var notes source.Notes
	switch rows, users := len(h.data.lines), max(h.Users, 1); {
	case h.usersHaveRows && rows > users:
		notes.Say("rows: each user keeps one, so only %d of the %d are sent; raise --users to send more", users, rows)
	case h.usersHaveRows && rows < users:
		notes.Say("rows: only %d, so some of the %d users share one", rows, users)
	case !h.usersHaveRows && rows < fewValues:
		notes.Say("rows: only %d, so their values repeat, and a cache could hold them all", rows)
	}
	h.Notes = append(h.Notes, notes.List(filepath.Base(source.Name(h.Data)))...)
}

// parseData keeps every row below the header, whatever the row says.
func parseData(text, requests string, notes *source.Notes) (*data, error) {
	header := findDataHeader(text, requests, notes)
	d := &data{}
	for row := range delimited.Rows(text, header.Line, header.Delimiter) {
		if row.Misquoted {
			return nil, fmt.Errorf(`line %d: a quote is out of place; put a cell that starts with one in quotes, and write it twice: """5"" disk"`, row.Line)
		}
		if slices.Equal(row.Cells, header.Cells) && row.Line > header.Line || strings.EqualFold(row.Cells[0], "total") {
			notes.Add("rows that look like a header or a total, sent like any other", row.Line, "")
		}
		if err := d.add(row.Line, row.Cells); err != nil {
			return nil, atLine(row.Line, err)
		}
	}
	if d.lines == nil {
		return nil, errors.New("it has no rows; the first line names the columns, and each line below it is a row")
	}
	return d, nil
}

// findDataHeader takes the first line that names a variable of the requests, or else the first of all.
func findDataHeader(text, requests string, notes *source.Notes) delimited.Row {
	used := map[string]bool{}
	for line := range strings.Lines(requests) {
		for _, variable := range placeholder.FindAllStringSubmatch(line, MaxValues) {
			used[strings.ToLower(strings.TrimPrefix(variable[1], "%"))] = true
		}
	}
	first, _ := delimited.FindHeader(text, delimited.Delimiters, func(_, _ delimited.Row) bool { return true })
	header, found := delimited.FindHeader(text, delimited.Delimiters, func(row, _ delimited.Row) bool {
		return slices.ContainsFunc(row.Cells, func(cell string) bool { return used[strings.ToLower(cell)] })
	})
	if !found {
		return first
	}
	if header.Line > first.Line {
		notes.Say("line %d names the columns, so the lines above it are skipped", header.Line)
	}
	return header
}

func (d *data) add(line int, row []string) error {
	filled := len(row)
	for filled > 0 && row[filled-1] == "" {
		filled--
	}
	switch {
	case d.titles == nil:
		return d.setTitles(row[:filled])
	case filled > len(d.titles) || len(row) < len(d.titles):
		return fmt.Errorf("it has %d cells, and the first line has %d; give each row as many, and put a cell with a comma in quotes", len(row), len(d.titles))
	case len(d.lines) == MaxRows:
		return fmt.Errorf("it is over the limit of %d rows; use fewer", MaxRows)
	default:
		for i := range d.columns {
			d.columns[i] = append(d.columns[i], row[i])
		}
		d.lines = append(d.lines, line)
	}
	return nil
}

func (d *data) setTitles(titles []string) error {
	seen := map[string]bool{}
	for _, title := range titles {
		if title != "" && seen[strings.ToLower(title)] {
			return fmt.Errorf("two columns are named %s; the first line gives each a name of its own", source.Quote(title))
		}
		seen[strings.ToLower(title)] = true
	}
	d.titles, d.columns = titles, make([][]string, len(titles))
	return nil
}

// column finds one by its title, in any case. It is -1 where there is none.
func (d *data) column(name string) int {
	if d == nil {
		return -1
	}
	return slices.IndexFunc(d.titles, func(title string) bool { return strings.EqualFold(title, name) })
}
