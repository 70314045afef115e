// Package table reads tables as spreadsheets save them and people type them.
//
// [Parse] splits CSV into rows, whatever its separator, and [FromGrid] takes rows
// that another reader has split. Both find the header under any titles and drop what
// is empty. Cells stay text with a place in the file: [Table.Formula] reads one in
// the table's own spelling of numbers, and [Table.Spell] writes one back.
package table

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/steelyard/steelyard/internal/diag"
)

// Limits on a table's size.
const (
	MaxColumns = 1 << 14
	MaxCells   = 2_000_000
)

// A Table is a header and the rows under it.
type Table struct {
	Columns []Column
	Rows    []Row

	separator rune // 0 for a grid
	decimal   rune // the decimal mark that the cells show; 0 if they show none, or bothMarks
}

// A Column is a cell of the header.
type Column struct {
	Name string // as [ColumnName] gives it
	Span diag.Span
}

// A Row of a Table has one cell for each column.
type Row struct {
	Cells []Cell
	Span  diag.Span
}

// A Cell is one value.
type Cell struct {
	Text  string    // trimmed and unquoted
	Span  diag.Span // with its quotes
	Typed bool      // the file stores it as a number, so Text is in no locale's spelling
}

// ColumnName returns a header as a name: "Hit Points" is hit_points.
func ColumnName(header string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(header), func(r rune) bool {
		return !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark)
	}), "_")
}

// Index returns the position of the named column, or -1.
func (t *Table) Index(name string) int {
	isNamed := func(c Column) bool { return c.Name == name }
	if index := slices.IndexFunc(t.Columns, isNamed); index >= 0 {
		return index // most names need no tidying, which costs more than the search
	}
	name = ColumnName(name)
	return slices.IndexFunc(t.Columns, isNamed)
}

// Names returns the columns' names in order.
func (t *Table) Names() []string {
	names := make([]string, len(t.Columns))
	for i, column := range t.Columns {
		names[i] = column.Name
	}
	return names
}

// FromGrid is [Parse] for rows that are already split, and of any lengths. Cells
// without a header are left out. The span places an error about the whole grid.
func FromGrid(whole diag.Span, grid []Row, want []string) (*Table, error) {
	return build(whole, grid, want, 0)
}

func build(whole diag.Span, grid []Row, want []string, separator rune) (*Table, error) {
	grid = slices.DeleteFunc(slices.Clone(grid), func(row Row) bool { return row.width() == 0 })
	at := findHeader(grid, want)
	if at < 0 {
		return nil, noHeader(whole, grid, want)
	}
	header, body := grid[at], withoutComments(grid[at+1:], separator)
	t := &Table{separator: separator}
	positions, err := t.setColumns(header)
	if err != nil {
		return nil, err
	}
	if len(positions) > MaxColumns || len(positions)*len(body) > MaxCells {
		return nil, tooLarge(header.Span)
	}
	if separator != 0 {
		if err := checkWidths(header, body, separator); err != nil {
			return nil, err
		}
	}
	for _, row := range body {
		picked, repeatsHeader := Row{make([]Cell, len(positions)), row.Span}, len(positions) > 1
		for i, position := range positions {
			if position < len(row.Cells) {
				picked.Cells[i] = row.Cells[position]
			} else {
				picked.Cells[i].Span = diag.Span{Source: row.Span.Source, Start: row.Span.End, End: row.Span.End}
			}
			repeatsHeader = repeatsHeader && picked.Cells[i].Text == header.Cells[position].Text
		}
		if !repeatsHeader && picked.width() > 0 {
			t.Rows = append(t.Rows, picked)
		}
	}
	t.decimal = decimalShown(t.Rows)
	return t, nil
}

func tooLarge(at diag.Span) *diag.Error {
	return at.Errorf("this table is past the limit of %d columns or %d cells", MaxColumns, MaxCells)
}

// setColumns returns the position in the header of each column that it keeps.
func (t *Table) setColumns(header Row) (positions []int, err error) {
	seen := map[string]string{}
	for i, cell := range header.Cells {
		name := ColumnName(cell.Text)
		if name == "" {
			continue
		}
		if first, taken := seen[name]; taken {
			return nil, cell.Span.Errorf("the columns %q and %q are both named %s; rename one", first, cell.Text, name)
		}
		seen[name] = cell.Text
		t.Columns, positions = append(t.Columns, Column{name, cell.Span}), append(positions, i)
	}
	return positions, nil
}

// width counts cells up to the last that holds something.
func (r Row) width() int {
	n := len(r.Cells)
	for n > 0 && r.Cells[n-1].Text == "" {
		n--
	}
	return n
}

// withoutComments drops rows that start with "#", unless they all do, as a column of ids may.
// In a grid, nobody comments out a whole row, so a comment is a single cell.
func withoutComments(rows []Row, separator rune) []Row {
	marked := func(row Row) bool {
		return strings.HasPrefix(row.Cells[0].Text, "#") && !spreadsheetError.MatchString(row.Cells[0].Text) &&
			(separator != 0 || row.width() == 1)
	}
	if len(rows) > 0 && !slices.ContainsFunc(rows, func(row Row) bool { return !marked(row) || row.width() < 2 }) {
		return rows
	}
	return slices.DeleteFunc(rows, marked)
}

var splitThousands = regexp.MustCompile(`(^|,)-?[1-9]\d{0,2},\d{3}(\.\d+)?(,|$)`)

// checkWidths refuses rows whose cells have slipped out from under their headers.
func checkWidths(header Row, body []Row, separator rune) error {
	var errs diag.List
	width := header.width()
	someFit := slices.ContainsFunc(body, func(row Row) bool { return len(row.Cells) == len(header.Cells) })
	for _, row := range body {
		// An empty last cell can hide the slip, so a number that looks split counts too.
		split := separator == ',' && len(row.Cells) > len(header.Cells) && splitThousands.MatchString(row.Span.Text())
		if row.width() <= width && (!split || !someFit) {
			continue
		}
		advice := "give the column a header, or put quotes round a cell that holds " + separatorNames[separator]
		if split {
			advice = `write a number such as 1,200 as 1200 or "1,200"`
		}
		cells := max(row.width(), width+1)
		errs.Add(row.Cells[cells-1].Span.Errorf("this row has %d cells but the header has %d; %s", cells, width, advice))
		if len(errs) > diag.MaxShown {
			break
		}
	}
	return errs.Err()
}
