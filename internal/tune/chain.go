package tune

import (
	"cmp"
	"math"
	"slices"

	"github.com/steelyard/steelyard/internal/formula"
)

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
			// A dip that is there already is ironed out, unless dips are allowed or one of its rows may not change.
			if last != nil && (!s.NoMonotone && !last.pinned() && !d.pinned() || c.inOrder(last, last.start, d, d.start)) {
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

// loosen returns the chains without the links that stand in a goal's way: those that unordered breaks,
// in a run of rows which x has pressed together and in which x misses.
func (s *search) loosen(chains []chain, x, unordered setting) (loose []chain, cut []chain) {
	for _, c := range chains {
		kept, dropped := c, c
		kept.links, dropped.links = nil, nil
		for rest := c.links; len(rest) > 0; {
			count := 1
			for count < len(rest) && c.presses(x, rest[count-1]) && c.presses(x, rest[count]) {
				count++
			}
			misses := slices.ContainsFunc(rest[:count], func(link [2]*dial) bool {
				return s.score(x, link[0].cases).misses+s.score(x, link[1].cases).misses > 0
			})
			for _, link := range rest[:count] {
				if misses && !c.holds(unordered, link[1], link[0], 1) {
					dropped.links = append(dropped.links, link)
				} else {
					kept.links = append(kept.links, link)
				}
			}
			rest = rest[count:]
		}
		loose, cut = append(loose, kept), append(cut, dropped)
	}
	return loose, cut
}

// presses reports whether the second row of a link has next to no room to move toward the first.
func (c chain) presses(x setting, link [2]*dial) bool {
	const play = 0.02 // turns
	return !c.holds(x.with(link[1], link[1].nudge(x[link[1].index], -c.direction*play)), link[1], link[0], 1)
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
			room.low = max(room.low, d.start-step*formula.Floor((d.start-edge)/step))
		} else {
			room.high = min(room.high, d.start+step*formula.Floor((edge-d.start)/step))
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
