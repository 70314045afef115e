package render

import (
	"slices"
	"strings"

	"charm.land/lipgloss/v2"

	"github.com/steelyard/steelyard/internal/diag"
)

// A Sheet is a table. Rows may be shorter than Columns.
type Sheet struct {
	Name    string   // of its tab in a workbook, and its heading among several exported sheets
	Columns []string // nil for no header
	Rows    [][]Cell
}

// Add appends a row.
func (s *Sheet) Add(cells ...Cell) { s.Rows = append(s.Rows, cells) }

// A Cell is text, or a number and the text that shows it. The zero Cell is empty.
type Cell struct {
	Text  string  // what a terminal and Markdown show
	Value float64 // what CSV and XLSX hold, if the cell is a number
	Tone  Tone

	kind  cellKind
	right bool
}

type cellKind int

const (
	textCell cellKind = iota
	numberCell
	chanceCell
)

// Text returns a cell of text.
func Text(text string) Cell { return Cell{Text: text} }

// Figure returns a cell of text that lines up with numbers, such as 3..18.
func Figure(text string) Cell { return Cell{Text: text, right: true} }

// Value returns a cell that holds a number and shows it as [Number] does.
func Value(x float64) Cell { return Cell{Text: Number(x), Value: x, kind: numberCell, right: true} }

// Chance returns a cell that holds a chance and shows it as [Percent] does.
func Chance(p float64) Cell { return Cell{Text: Percent(p), Value: p, kind: chanceCell, right: true} }

// Showing returns the cell with other text, and the same value.
func (c Cell) Showing(text string) Cell {
	c.Text = text
	return c
}

// In returns the cell in a tone.
func (c Cell) In(tone Tone) Cell {
	c.Tone = tone
	return c
}

// grid returns the header, if there is one, and the rows, all of one length.
func (s *Sheet) grid() [][]Cell {
	var grid [][]Cell
	if s.Columns != nil {
		header := make([]Cell, len(s.Columns))
		for i, name := range s.Columns {
			header[i] = Text(name).In(Faint)
		}
		grid = append(grid, header)
	}
	grid = append(grid, s.Rows...)
	count := 0
	for _, row := range grid {
		count = max(count, len(row))
	}
	for i, row := range grid {
		grid[i] = slices.Concat(row, make([]Cell, count-len(row)))
	}
	return grid
}

// WithoutEmptyColumns returns the sheet less the columns in which no row has anything.
func (s *Sheet) WithoutEmptyColumns() *Sheet {
	kept := &Sheet{Name: s.Name, Rows: make([][]Cell, len(s.Rows))}
	grid := s.grid()
	rows := grid[len(grid)-len(s.Rows):]
	for i, name := range s.Columns {
		if slices.ContainsFunc(rows, func(row []Cell) bool { return row[i].Text != "" }) {
			kept.Columns = append(kept.Columns, name)
			for r, row := range rows {
				kept.Rows[r] = append(kept.Rows[r], row[i])
			}
		}
	}
	return kept
}

// A column is how one column of a grid is laid out.
type column struct {
	width int
	right bool
}

// layOut replaces each cell's text with its escaped form, and measures the columns.
func layOut(grid [][]Cell, escape func(string) string) []column {
	if len(grid) == 0 {
		return nil
	}
	columns := make([]column, len(grid[0]))
	for _, row := range grid {
		for i := range row {
			row[i].Text = escape(row[i].Text)
			columns[i] = column{max(columns[i].width, lipgloss.Width(row[i].Text)), columns[i].right || row[i].right}
		}
	}
	return columns
}

// pad fills the column around a cell's text, which may have been painted.
func (c column) pad(text string) string {
	space := strings.Repeat(" ", max(0, c.width-lipgloss.Width(text)))
	if c.right {
		return space + text
	}
	return text + space
}

const gutter = "  "

// Table writes a sheet, indented, with its columns lined up.
func (p *Page) Table(s *Sheet) {
	grid := s.grid()
	p.rows(grid, layOut(grid, diag.Printable))
}

// WrappedTable writes a sheet whose last column is words, which run on in further rows to keep within [Width].
func (p *Page) WrappedTable(s *Sheet) {
	const narrowest = 24
	grid := s.grid()
	columns := layOut(grid, diag.Printable)
	last, used := len(columns)-1, len(gutter)
	for _, c := range columns[:max(0, last)] {
		used += c.width + len(gutter)
	}
	margin := strings.Repeat(" ", min(used, Width-narrowest))
	for _, row := range grid {
		for _, line := range wrap(margin, margin, row[last].Text) {
			row[last].Text = line[len(margin):]
			p.rows([][]Cell{row}, columns)
			clear(row)
		}
	}
}

// WideTable writes a sheet in as many blocks as keep it within [Width]. Each repeats the first column.
func (p *Page) WideTable(s *Sheet) {
	grid := s.grid()
	columns := layOut(grid, diag.Printable)
	if len(columns) < 2 {
		p.rows(grid, columns)
	}
	for from, to := 1, 1; from < len(columns); from = to {
		used := len(gutter) + columns[0].width
		for ; to < len(columns) && (to == from || used+len(gutter)+columns[to].width <= Width); to++ {
			used += len(gutter) + columns[to].width
		}
		var block [][]Cell
		for _, row := range grid {
			if from == 1 || slices.ContainsFunc(row[from:to], func(c Cell) bool { return c.Text != "" }) {
				block = append(block, slices.Concat(row[:1], row[from:to]))
			}
		}
		if from > 1 {
			p.Gap()
		}
		p.rows(block, slices.Concat(columns[:1], columns[from:to]))
	}
}

func (p *Page) rows(grid [][]Cell, columns []column) {
	for _, row := range grid {
		var line strings.Builder
		for i, cell := range row {
			line.WriteString(gutter + columns[i].pad(p.paint(cell.Tone, cell.Text)))
		}
		p.add(line.String())
	}
}
