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

// A chain is a series that must keep going one way. Its links are the rows that a goal reads or that may not change.
type chain struct {
	*series
	direction float64 // 1 if it rises, -1 if it falls
	links     [][2]*dial
}

// chains keeps each series going the way it went, or if it was flat, the way that x takes it.
func (s *search) chains(x setting) []chain {
	var chains []chain
	for _, series := range s.series {
		live := series.live()
		if len(live) == 0 {
			continue
		}
		rise := cmp.Or(series.dials[len(series.dials)-1].start-series.dials[0].start, x[live[len(live)-1].index]-x[live[0].index], 1)
		c := chain{series: series, direction: math.Copysign(1, rise)}
		var last *dial
		for _, d := range series.dials {
			if len(d.cases) == 0 && !d.pinned() {
				continue
			}
			if last != nil && (!last.pinned() && !d.pinned() || c.inOrder(last, last.start, d, d.start)) {
				c.links = append(c.links, [2]*dial{last, d})
			}
			last = d
		}
		chains = append(chains, c)
	}
	return chains
}

// pairs calls visit for each column that two rows both have a number in.
func pairs(a, b *dial, visit func(a, b cell)) {
	for _, first := range a.cells {
		if i := slices.IndexFunc(b.cells, func(c cell) bool { return c.column == first.column }); i >= 0 && first.ratio > 0 && b.cells[i].ratio > 0 {
			visit(first, b.cells[i])
		}
	}
}

func (c chain) inOrder(a *dial, aValue float64, b *dial, bValue float64) bool {
	ordered := true
	pairs(a, b, func(first, second cell) {
		ordered = ordered && c.direction*(second.follow(bValue)-first.follow(aValue)) >= 0
	})
	return ordered
}

// breaks returns the rows at which x goes the wrong way.
func (c chain) breaks(x setting) []*dial {
	var rows []*dial
	for _, link := range c.links {
		if !c.inOrder(link[0], x[link[0].index], link[1], x[link[1].index]) {
			rows = append(rows, link[1])
		}
	}
	return rows
}

func (c chain) order() model {
	var m model
	for _, link := range c.links {
		pairs(link[0], link[1], func(first, second cell) {
			m = append(m, term{
				weight: forbiddenWeight, zone: zone{0, math.Inf(1)}, offset: c.direction * math.Log(second.ratio/first.ratio),
				parts: []part{{link[0].index, -c.direction}, {link[1].index, c.direction}},
			})
		})
	}
	return m
}

// beside narrows room to the values of d that keep each of its cells on one side of a neighbour's: above if side is 1.
func beside(room zone, d, neighbour *dial, value, side float64) zone {
	step := d.cells[0].grid.Step
	pairs(d, neighbour, func(own, other cell) {
		edge := other.follow(value) / own.ratio
		if side > 0 {
			room.low = max(room.low, d.start-step*floor((d.start-edge)/step))
		} else {
			room.high = min(room.high, d.start+step*floor((edge-d.start)/step))
		}
	})
	return room
}

// roomIn returns the values that a dial may take while the others stay as they are in x.
func roomIn(chains []chain, x setting, d *dial) zone {
	room := d.room()
	for _, c := range chains {
		for _, link := range c.links {
			switch d {
			case link[0]:
				room = beside(room, d, link[1], x[link[1].index], -c.direction)
			case link[1]:
				room = beside(room, d, link[0], x[link[0].index], c.direction)
			}
		}
	}
	if chains == nil {
		return room
	}
	return zone{min(room.low, x[d.index]), max(room.high, x[d.index])}
}

// follow moves a row just far enough to be in order with the one before it (side 1) or after it (side -1).
func (c chain) follow(x setting, d, neighbour *dial, side float64) {
	if c.holds(x, d, neighbour, side) {
		return
	}
	room := beside(zone{math.Inf(-1), math.Inf(1)}, d, neighbour, x[neighbour.index], side*c.direction)
	x[d.index] = d.snap(x[d.index] - room.excess(x[d.index]))
}

func (c chain) holds(x setting, d, neighbour *dial, side float64) bool {
	if side < 0 {
		d, neighbour = neighbour, d
	}
	return c.inOrder(neighbour, x[neighbour.index], d, x[d.index])
}

// putInOrder mends what little disorder the joint search and rounding have left.
func putInOrder(x setting, chains []chain) setting {
	x = slices.Clone(x)
	for _, c := range chains {
		for _, link := range c.links {
			c.follow(x, link[1], link[0], 1)
		}
		for _, link := range slices.Backward(c.links) {
			c.follow(x, link[0], link[1], -1)
		}
	}
	return x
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
			x[d.index] = d.at(d.turn(d.start) + passed.moved(x[passed.index])) // keeps its step, so the column does not go flat
		}
		c.follow(x, d, passed, side)
	}
}
