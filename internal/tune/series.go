package tune

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/steelyard/steelyard/internal/rules"
)

// A series is the rows of a varied column that differ only in level, or whatever number orders the table.
type series struct {
	table *rules.Table
	axis  int     // which of the table's keys that is, or -1
	dials []*dial // by rising key
}

// arrange sorts the rows and gives them one scale, so that their turns can be compared.
func (s *series) arrange() {
	slices.SortStableFunc(s.dials, func(a, b *dial) int { return cmp.Compare(a.key, b.key) })
	least, largest, step := math.Inf(1), 0.0, 0.0
	for _, d := range s.dials {
		least, largest, step = min(least, d.start), max(largest, math.Abs(d.start)), max(step, d.cells[0].grid.Step)
	}
	for _, d := range s.dials {
		// A column such as armour class passes through 0, so its changes are differences and not ratios.
		if d.scale = step; least <= 0 {
			d.scale = max(step, largest/2)
		}
	}
}

func (s *series) rowName(row int) string {
	var words []string
	for i, key := range s.table.Keys {
		text := s.table.Data.Rows[row].Cells[s.table.Data.Index(key)].Text
		if i == s.axis {
			text = key + " " + text
		}
		words = append(words, text)
	}
	return strings.Join(words, ", ")
}

func (s *series) live() []*dial {
	return slices.DeleteFunc(slices.Clone(s.dials), func(d *dial) bool { return len(d.cases) == 0 })
}

// smoothness asks neighbouring rows to change alike, which keeps the shape that the designer gave the column.
func (s *series) smoothness() model {
	var m model
	live := s.live()
	for i := 1; i < len(live); i++ {
		a, b := live[i-1], live[i]
		m = append(m, term{
			weight: smoothWeight / float64(b.index-a.index),
			offset: a.turn(a.start) - b.turn(b.start), parts: []part{{a.index, -1}, {b.index, 1}},
		})
	}
	return m
}

// fill sets the rows that no goal reads. Those between two that were solved change as they did.
// Those beyond stay as they are, unless they must move to keep the column in order.
func (s *search) fill(x setting, chains []chain) setting {
	x = slices.Clone(x)
	for _, series := range s.series {
		live := series.live()
		for i := 1; i < len(live); i++ {
			a, b := live[i-1], live[i]
			for _, d := range s.dials[a.index+1 : b.index] {
				moved := between(a.moved(x[a.index]), b.moved(x[b.index]), (d.key-a.key)/(b.key-a.key))
				x[d.index] = d.at(d.turn(d.start) + moved)
			}
		}
	}
	if s.NoMonotone {
		return x
	}
	for _, c := range chains {
		c.carry(x, c.dials, 1)
		backward := slices.Clone(c.dials)
		slices.Reverse(backward)
		c.carry(x, backward, -1)
	}
	return x
}

// carry walks rows from the first that was solved, and keeps each that no goal reads in order with the one just passed.
func (c chain) carry(x setting, rows []*dial, side float64) {
	start := slices.Clone(x)
	for _, d := range rows {
		start[d.index] = d.start
	}
	first := slices.IndexFunc(rows, func(d *dial) bool { return len(d.cases) > 0 })
	for i := first + 1; i < len(rows); i++ {
		d, passed := rows[i], rows[i-1]
		if len(d.cases) > 0 || !c.holds(start, d, passed, side) || c.holds(x, d, passed, side) {
			continue
		}
		if !slices.ContainsFunc(rows[i:], func(d *dial) bool { return len(d.cases) > 0 }) {
			// The column should not go flat, so the row changes as the one before did, or less if that spares the next.
			x[d.index] = d.at(d.turn(d.start) + passed.moved(x[passed.index]))
			if i+1 < len(rows) && c.holds(x, rows[i+1], passed, side) {
				x[d.index] = d.snap(between(x[passed.index], rows[i+1].start, 0.5))
			}
		}
		c.follow(x, d, passed, side)
	}
}
