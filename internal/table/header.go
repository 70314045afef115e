package table

import (
	"slices"
	"strings"

	"github.com/steelyard/steelyard/internal/diag"
)

// headerRows is how far down a header is looked for.
const headerRows = 100

// findHeader returns the first row that has the wanted names and is not a title, or -1.
// A title is narrower than the rows under it.
func findHeader(grid []Row, want []string) int {
	grid = grid[:min(len(grid), headerRows)]
	best, most := -1, 0
	for i, row := range grid {
		names := row.names()
		if len(missing(names, want)) > 0 {
			continue
		}
		if len(want) == 0 && best >= 0 && slices.ContainsFunc(row.Cells, startsWithDigit) && most > 1 {
			break // the data has begun
		}
		if len(names) > 1 && row.width() >= usualWidth(grid[i+1:]) {
			return i
		}
		if len(names) > most {
			best, most = i, len(names)
		}
	}
	return best
}

func startsWithDigit(c Cell) bool { return c.Text != "" && isDigit(c.Text[0]) }

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

func (r Row) names() (names []string) {
	for _, cell := range r.Cells {
		if name := ColumnName(cell.Text); name != "" {
			names = append(names, name)
		}
	}
	return names
}

func missing(names, want []string) []string {
	return slices.DeleteFunc(slices.Clone(want), func(name string) bool { return slices.Contains(names, ColumnName(name)) })
}

// usualWidth returns the commonest width, and the larger of two that tie.
func usualWidth(rows []Row) (usual int) {
	counts := map[int]int{}
	for _, row := range rows {
		width := row.width()
		counts[width]++
		if counts[width] > counts[usual] || counts[width] == counts[usual] && width > usual {
			usual = width
		}
	}
	return usual
}

// noHeader says what the likeliest header lacks.
func noHeader(whole diag.Span, grid []Row, want []string) error {
	at := findHeader(grid, nil)
	if at < 0 && len(want) == 0 {
		return whole.Errorf("this table is empty; it needs a header row")
	} else if at < 0 {
		return whole.Errorf("this table is empty; it needs a header row, such as %s", strings.Join(append(slices.Clip(want), "…"), ","))
	}
	for i, row := range grid[:min(len(grid), headerRows)] {
		if len(missing(row.names(), want)) < len(missing(grid[at].names(), want)) {
			at = i
		}
	}
	names := grid[at].names()
	lacking := ColumnName(missing(names, want)[0])
	return grid[at].Span.Errorf("the header has no column %q%s", lacking, diag.Choices(lacking, names))
}
