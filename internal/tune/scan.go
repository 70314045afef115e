package tune

import (
	"math"
	"slices"
)

// scan tries a dial all over its range, with the others held, and closes in on wherever all of some cases could be met.
func (s *search) scan(x setting, d *dial, cases []*trialCase) *line {
	l := s.newLine(x, d, cases, d.room())
	l.add(x[d.index])
	for turns := nearest; turns <= far; turns *= 2 {
		l.add(d.nudge(d.start, -turns))
		l.add(d.nudge(d.start, turns))
	}
	l.goFurther()
	parts := 32
	if slices.ContainsFunc(cases, func(c *trialCase) bool { return c.sampled }) {
		parts = 8
	}
	low, high := d.within(far / 2)
	for i := range parts + 1 {
		l.add(d.at(between(low, high, float64(i)/float64(parts))))
	}
	every := make([]int, len(l.targets))
	for i := range every {
		every[i] = i
	}
	l.closeIn(every...)
	return l
}

// within returns the turns that lie some way from the dial's start, or its limits if it has both.
func (d *dial) within(turns float64) (low, high float64) {
	low, high = d.turn(d.grid.Min), d.turn(d.grid.Max)
	if !math.IsInf(high-low, 0) {
		return low, high
	}
	return max(low, d.turn(d.start)-turns), min(high, d.turn(d.start)+turns)
}

// meets reports whether a point meets all of some targets.
func (p *point) meets(targets ...int) bool {
	return p.valid() && !slices.ContainsFunc(targets, func(i int) bool { return p.marks[i].missed() })
}

// meeting returns the points that meet all of some targets.
func (l *line) meeting(targets ...int) []*point {
	return slices.DeleteFunc(slices.Clone(l.points), func(p *point) bool { return !p.meets(targets...) })
}

// closeIn halves each gap in which some targets could all be met, because none misses on the same side at both its ends.
// It reports whether it ran out of such gaps without meeting them.
func (l *line) closeIn(targets ...int) (exhausted bool) {
	const mostSteps, finest = 100, 1e-6
	for range mostSteps {
		var middle, widest float64
		for i, b := range l.points[1:] {
			a := l.points[i]
			if a.meets(targets...) || b.meets(targets...) {
				return false
			}
			open := a.valid() && b.valid() && !slices.ContainsFunc(targets, func(t int) bool { return a.marks[t].side*b.marks[t].side > 0 })
			value := l.dial.at(between(a.turn, b.turn, 0.5))
			if width := b.turn - a.turn; open && width > max(widest, finest) && a.value < value && value < b.value {
				middle, widest = value, width
			}
		}
		if widest == 0 {
			return len(l.meeting(targets...)) == 0
		}
		l.add(middle)
	}
	return false
}
