package text

import (
	"net/url"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"routebench/internal/report/view"
)

// column is a table's heading and its cells, which may be painted.
type column struct {
	head  string
	cells []string
	left  bool // aligned as words, not as numbers
}

func (c column) width() int { return max(ansi.StringWidth(c.head), widest(c.cells)) }

func tableWidth(columns []column, gutter int) int {
	width := -gutter
	for _, c := range columns {
		width += c.width() + gutter
	}
	return width
}

// fitting counts how many of the candidates fit beside the fixed columns.
func fitting(fixed, candidates []column, width, gutter int) int {
	count := 0
	for count < len(candidates) && tableWidth(slices.Concat(fixed, candidates[:count+1]), gutter) <= width {
		count++
	}
	return count
}

// lines sets columns side by side, two spaces apart where there is room. The heads come first.
func (p *printer) lines(columns []column) []string {
	gutter := 2
	if tableWidth(columns, gutter) > p.Width {
		gutter = 1
	}
	lines := make([]string, len(columns[0].cells)+1)
	for _, c := range columns {
		width := c.width()
		for i, cell := range append([]string{p.paint(faint, c.head)}, c.cells...) {
			if !c.left {
				cell = spaces(width-ansi.StringWidth(cell)) + cell
			}
			lines[i] += padRight(cell, width+gutter)
		}
	}
	return lines
}

func (p *printer) grid(columns []column) {
	for _, line := range p.lines(columns) {
		p.line(ansi.Truncate(strings.TrimRight(line, " "), p.Width, "…"))
	}
}

// spill prints columns in as many tables as they need, each led by the keys.
func (p *printer) spill(keys, columns []column) {
	for len(columns) > 0 {
		count := max(fitting(keys, columns, p.Width, 1), 1)
		p.grid(slices.Concat(keys, columns[:count]))
		columns = columns[count:]
		p.gap()
	}
}

func (p *printer) columns(table view.Table) (columns []column) {
	for at, head := range table.Heads {
		c := column{head: head.Text, cells: table.Column(at), left: head.Holds != view.HoldsFigures}
		switch head.Holds {
		case view.HoldsSubjects:
			c.cells = shortIDs(c.cells)
		case view.HoldsVerdicts:
			for i, verdict := range c.cells {
				outcome, _, _ := strings.Cut(verdict, " ")
				c.cells[i] = p.paint(tones[outcome], verdict)
			}
		}
		columns = append(columns, c)
	}
	return columns
}

func (p *printer) table(table view.Table) {
	columns := p.columns(table)
	p.gap()
	p.prose(plain, "", table.Title)
	if last := len(columns) - 1; table.HasProse() && last > 0 {
		p.withProse(columns[:last], columns[last])
		return
	}
	if table.Heads[0].Holds == view.HoldsWords { // a request or a route gives way to its figures
		const leastName = 20
		if tableWidth(columns, 1) > p.Width { // if names must be cut at all, the figures get room to be read
			room := max(p.Width-tableWidth(columns[1:], 2)-2, leastName)
			columns[0].cells = distinctlyShort(columns[0].cells, func(name string) string { return shorten(name, room) })
		}
	}
	keys := slices.IndexFunc(columns, func(c column) bool { return !c.left })
	if keys < 0 {
		keys = len(columns) - 1
	}
	p.spill(columns[:keys], columns[keys:])
	p.wantGap = table.Note == ""
	p.prose(faint, "", table.Note)
}

// withProse wraps the last column below itself, if that leaves room to read and
// cuts none of its words, which may be routes.
func (p *printer) withProse(columns []column, prose column) {
	if tableWidth(columns, 2)+2 > p.Width {
		p.spill(columns[:1], columns[1:])
		columns = columns[:1]
	}
	texts := append([]string{p.paint(faint, prose.head)}, prose.cells...)
	for i, lead := range p.lines(columns) {
		words, indent := strings.Split(texts[i], " "), ansi.StringWidth(lead)
		if indent > p.Width*3/5 || indent+widest(words) > p.Width {
			indent = 4
		}
		p.flow(plain, lead, indent, words)
	}
	p.gap()
}

const widestName = 26

func shortIDs(ids []string) []string { return distinctlyShort(ids, shortName) }

// distinctlyShort leaves a name whole where its short form would be another's too.
func distinctlyShort(whole []string, short func(string) string) (names []string) {
	meant, isShared := map[string]string{}, map[string]bool{}
	for _, name := range whole {
		cut := short(name)
		other, seen := meant[cut]
		meant[cut], isShared[cut], names = name, isShared[cut] || seen && other != name, append(names, cut)
	}
	for i, cut := range names {
		if isShared[cut] {
			names[i] = whole[i]
		}
	}
	return names
}

// shortName keeps a URL's port, which is often all that tells it from another.
func shortName(id string) string {
	parsed, err := url.Parse(id)
	if err != nil || parsed.Port() == "" || ansi.StringWidth(id) <= widestName {
		return shorten(id, widestName)
	}
	const widestHost = 12
	server := shorten(parsed.Hostname(), widestHost) + ":" + parsed.Port()
	return server + shorten(id[len(parsed.Scheme+"://"+parsed.Host):], widestName-ansi.StringWidth(server))
}
