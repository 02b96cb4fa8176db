package accesslog

import (
	"encoding/csv"
	"fmt"
	"strings"
)

// headerLines is how far down a log the header of its CSV may be.
const headerLines = 50

// columns is the layout that a header has given the lines below it.
type columns struct {
	format   string
	meanings []meaning
	has      [roles]bool
	line     *strings.Reader
	cells    *csv.Reader
}

// readHeader takes W3C's "#Fields:", or where one may be, the header of a CSV file.
func (p *parser) readHeader(line string, mayBeCSV bool) bool {
	if titles, found := strings.CutPrefix(line, "#Fields:"); found && p.reads(w3c) {
		p.columns = p.newColumns(w3c, strings.Join(strings.Fields(titles), " "), ' ')
		return true
	}
	if !mayBeCSV || !p.reads(csvLog) || p.columns.format != "" || strings.Contains(line, "/") {
		return false
	}
	for _, delimiter := range ",;\t " {
		c := p.newColumns(csvLog, line, delimiter)
		// Among words with spaces between them, a lone "request" or "message" is prose.
		holdsLine := delimiter != ' ' && len(c.meanings) > 1 && (c.has[targetRole] || c.has[messageRole])
		if c.has[methodRole] && c.has[targetRole] || holdsLine {
			p.columns = c
			return true
		}
	}
	return false
}

func (p *parser) newColumns(format, header string, delimiter rune) columns {
	c := columns{format: format, line: strings.NewReader("")}
	c.cells = csv.NewReader(c.line)
	c.cells.Comma, c.cells.FieldsPerRecord, c.cells.LazyQuotes, c.cells.ReuseRecord = delimiter, -1, true, true
	c.cells.TrimLeadingSpace = delimiter != '\t'
	for _, title := range c.split(header) {
		m := p.names.meaningOf(strings.TrimSpace(title))
		c.meanings, c.has[m.role] = append(c.meanings, m), true
	}
	return c
}

func (c *columns) split(line string) []string {
	if c.format == w3c && strings.Contains(line, "\t") { // CloudFront's
		return strings.Split(line, "\t")
	}
	c.line.Reset(line)
	cells, _ := c.cells.Read() // with lazy quotes, any line has cells
	return cells
}

// check refuses a summary, whose rows would each be taken for one request.
func (c *columns) check(line int) error {
	if c.format == csvLog && c.has[countRole] && c.has[targetRole] {
		return fmt.Errorf("line %d: a column holds counts, so a row is not one request; a sheet of routes with counts goes to --routes", line)
	}
	return nil
}

// parseRow reads a line by the columns, if there are any, or else by itself.
func (p *parser) parseRow(line string) (logged, outcome) {
	c := &p.columns
	if c.format == "" {
		return p.parse(line, 0)
	}
	var r record
	for i, cell := range c.split(line) {
		if i < len(c.meanings) {
			r.offer(c.meanings[i], cell)
		}
	}
	if entry, result := p.resolveRecord(&r, c.format, 0); result != noRequest {
		return entry, result
	}
	return p.parse(line, 0)
}
