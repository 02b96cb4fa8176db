package text

import (
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// column is a table's heading and its cells, which may be painted.
type column struct {
	head  string
	cells []string
	left  bool // aligned as words, not as numbers
}

func (c column) width() int { return max(ansi.StringWidth(c.head), widest(c.cells)) }

func (c column) empty() bool { return widest(c.cells) == 0 }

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

// table prints columns, two spaces apart where there is room.
func (p *printer) table(columns []column) {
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
	for _, line := range lines {
		p.line(ansi.Truncate(strings.TrimRight(line, " "), p.Width, "…"))
	}
}

// spill prints columns in as many tables as they need, each led by the keys.
func (p *printer) spill(keys, columns []column) {
	if len(columns) > 0 {
		p.gap()
		p.spillBelow(keys, columns)
	}
}

// spillBelow leaves no gap above the first.
func (p *printer) spillBelow(keys, columns []column) {
	count := max(fitting(keys, columns, p.Width, 1), 1)
	p.table(slices.Concat(keys, columns[:count]))
	p.spill(keys, columns[count:])
}

// bar draws a share of a width, in eighths of a character.
func bar(share float64, width int) string {
	eighths := max(int(share*float64(width*8)+0.5), 1)
	return strings.Repeat("█", eighths/8) + []string{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"}[eighths%8]
}
