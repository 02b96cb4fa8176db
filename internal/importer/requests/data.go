package requests

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"routebench/internal/importer/source"
)

// data is the columns of --data.
type data struct {
	titles  []string
	columns [][]string
	lines   []int // of each row
	used    bool
	escaped map[escapedColumn][]string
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
	d, err := parseData(withoutTitles(text, requests, &notes))
	if err != nil {
		return nil, err
	}
	if last := len(d.lines) - 1; last > 0 && totalLabel.MatchString(d.columns[0][last]) {
		notes.Add("rows of totals, left out", d.lines[last], "")
		d.lines = d.lines[:last]
	}
	if len(d.lines) < fewValues {
		notes.Say("rows: only %d, so their values repeat, and a cache could hold them all", len(d.lines))
	}
	r.Notes = notes.List(filepath.Base(source.Name(r.Data)))
	return d, nil
}

var totalLabel = regexp.MustCompile(`(?i)^(?:grand )?(?:totals?|sum):?$`)

// withoutTitles blanks the lines above the one that names most of the variables.
func withoutTitles(text, requests string, notes *source.Notes) string {
	const mostTitles = 20
	used := map[string]bool{}
	for _, variable := range placeholder.FindAllStringSubmatch(requests, -1) {
		used[strings.ToLower(variable[1])] = true
	}
	lines, header, most := strings.SplitAfterN(text, "\n", mostTitles+1), 0, 0
	for i, line := range lines[:min(len(lines), mostTitles)] {
		cells := strings.FieldsFunc(strings.ToLower(line), func(r rune) bool { return strings.ContainsRune(delimiters+"\"\n", r) })
		if named := len(slices.DeleteFunc(cells, func(cell string) bool { return !used[strings.TrimSpace(cell)] })); named > most {
			header, most = i, named
		}
	}
	for i, line := range lines[:header] {
		if strings.TrimSpace(line) != "" {
			notes.Add("lines above the names of the columns, skipped", i+1, "")
		}
		lines[i] = "\n"
	}
	return strings.Join(lines, "")
}

const delimiters = ",;\t|"

func parseData(text string) (*data, error) {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.FieldsPerRecord = delimiterOf(text), -1
	reader.TrimLeadingSpace = reader.Comma != '\t'
	d := &data{escaped: map[escapedColumn][]string{}}
	for {
		row, err := reader.Read()
		if malformed, ok := errors.AsType[*csv.ParseError](err); ok {
			return nil, fmt.Errorf(`line %d: a quote is out of place; put a cell that holds one in quotes, and write it twice: "5"" disk"`, malformed.StartLine)
		} else if errors.Is(err, io.EOF) {
			break
		}
		line, _ := reader.FieldPos(0)
		if err := d.add(line, row); err != nil {
			return nil, atLine(line, err)
		}
	}
	if d.lines == nil {
		return nil, errors.New("it has no rows; the first line names the columns, and each line below it is a row")
	}
	return d, nil
}

// delimiterOf takes the commonest in the first line.
func delimiterOf(text string) rune {
	first, _, _ := strings.Cut(strings.TrimLeft(text, " \n"), "\n")
	return slices.MaxFunc([]rune(delimiters), func(a, b rune) int { return strings.Count(first, string(a)) - strings.Count(first, string(b)) })
}

func (d *data) add(line int, row []string) error {
	for i := range row {
		row[i] = strings.TrimSpace(strings.TrimPrefix(row[i], "\ufeff"))
	}
	filled := len(row)
	for filled > 0 && row[filled-1] == "" {
		filled--
	}
	switch {
	case filled == 0, row[0] == "```":
	case d.titles == nil:
		return d.setTitles(row[:filled])
	case slices.Equal(row[:filled], d.titles): // of a file that was joined to another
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
