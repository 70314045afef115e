package tune

import (
	"cmp"
	"math"
	"slices"
)

// The turns that a line search starts at, usually stops at, and may go on to: about 10%, 600 times and 400,000 times.
const (
	nearest  = 0.1
	far      = 6.4
	farthest = 12.8
)

// goodEnough is a cost that no further search would improve on visibly.
const goodEnough = 0.002

// A line is the search along one dial with the others held. It needs no slope, so it gets across
// fights that are always won or lost, and formulas that round.
type line struct {
	*search
	dial    *dial
	x       setting
	cases   []*trialCase
	targets []target
	room    zone
	points  []*point // by rising value
}

// A point is one value that has been tried.
type point struct {
	score
	value, turn float64
	total       float64 // the cost with the dial's change
	exhausted   bool    // no allowed value lies between it and the next
}

// along returns the best value of one dial for some cases, within room.
func (s *search) along(x setting, d *dial, cases []*trialCase, room zone) *point {
	l := s.newLine(x, d, cases, room)
	l.spread()
	return l.settle()
}

func (s *search) newLine(x setting, d *dial, cases []*trialCase, room zone) *line {
	return &line{search: s, dial: d, x: x, cases: cases, targets: targetsOf(cases), room: room}
}

// settle refines the points that have been tried, and returns the best: one that misses nothing, if there is one.
func (l *line) settle() *point {
	const mostSteps = 24
	for range mostSteps {
		if !l.refine() {
			break
		}
	}
	return slices.MinFunc(l.points, func(a, b *point) int {
		return cmp.Or(cmp.Compare(min(1, a.misses), min(1, b.misses)), cmp.Compare(a.total, b.total))
	})
}

func (d *dial) room() zone { return zone{d.grid.Min, d.grid.Max} }

func (d *dial) changeWeight() float64 {
	if !d.isRow() {
		return paramWeight
	}
	return rowWeight
}

func (l *line) changeCost(turn float64) float64 {
	moved := turn - l.dial.turn(l.dial.start)
	return l.dial.changeWeight() * moved * moved
}

// add tries a value, and reports whether it is new.
func (l *line) add(value float64) (*point, bool) {
	value = l.dial.snap(min(l.room.high, max(l.room.low, value)))
	i, known := slices.BinarySearchFunc(l.points, value, func(p *point, value float64) int { return cmp.Compare(p.value, value) })
	if !known {
		p := &point{score: l.score(l.x.with(l.dial, value), l.cases), value: value, turn: l.dial.turn(value)}
		p.total = p.cost + l.changeCost(p.turn)
		l.points = slices.Insert(l.points, i, p)
	}
	return l.points[i], !known
}

func (l *line) best() *point {
	return slices.MinFunc(l.points, func(a, b *point) int { return cmp.Compare(a.total, b.total) })
}

// spread tries values further and further out on both sides, until the aims seem to lie between two of them.
func (l *line) spread() {
	from, _ := l.add(l.x[l.dial.index])
	last := [2]*point{from, from}
	for turns := nearest; turns <= far && !l.bracketed(); turns *= 2 {
		for side, sign := range []float64{-1, 1} {
			if last[side] == nil || l.bracketed() {
				continue
			}
			p, _ := l.add(l.dial.nudge(from.value, sign*turns))
			// A row is taken to have one best value, and there are many rows to get through.
			if worse := p.cost > 1.01*last[side].cost+goodEnough; !p.valid() && from.valid() || worse && l.dial.isRow() {
				p = nil
			}
			last[side] = p
		}
	}
	if !l.bracketed() {
		l.goFurther()
	}
	const parts = 8
	if width := l.room.high - l.room.low; !l.dial.isRow() && !math.IsInf(width, 0) {
		for i := 0; i <= parts && !l.bracketed(); i++ {
			l.add(l.room.low + width*float64(i)/parts)
		}
	}
}

// goFurther carries on past each end that is as good as any point, since a plateau or a slope may go on a long way.
func (l *line) goFurther() {
	for _, turns := range []float64{(far + farthest) / 2, farthest} {
		best := slices.MinFunc(l.points, func(a, b *point) int { return a.compare(b.score) })
		for side, end := range []*point{l.points[0], l.points[len(l.points)-1]} {
			if best.misses > 0 && end.valid() && end.cost <= best.cost && !l.bracketed() {
				l.add(l.dial.nudge(l.dial.start, float64(2*side-1)*turns))
			}
		}
	}
}

func (l *line) bracketed() bool {
	for i, p := range l.points {
		if p.cost < goodEnough {
			return true
		}
		if i > 0 && p.valid() && l.points[i-1].valid() {
			if share, _ := l.predict(l.points[i-1], p); l.costBetween(l.points[i-1], p, share) < goodEnough {
				return true
			}
		}
	}
	return false
}

func between(a, b, share float64) float64 { return a + float64((b-a)*share) }

// costBetween is the cost part of the way from a to b, if every measure moves in a straight line.
func (l *line) costBetween(a, b *point, share float64) float64 {
	cost := 0.0
	for i, t := range l.targets {
		cost += t.cost(between(a.marks[i].at, b.marks[i].at, share))
	}
	return cost
}

// predict returns the best place between two points, and its total cost. That cost is convex, so thirds close in on it.
func (l *line) predict(a, b *point) (share, total float64) {
	at := func(share float64) float64 {
		return l.costBetween(a, b, share) + l.changeCost(between(a.turn, b.turn, share))
	}
	low, high := 0.0, 1.0
	for high-low > 1e-7 {
		if left, right := between(low, high, 1.0/3), between(low, high, 2.0/3); at(left) < at(right) {
			high = right
		} else {
			low = left
		}
	}
	return low, at(low)
}

// refine tries the most promising place between two points, and reports whether there was one.
func (l *line) refine() bool {
	best := l.best()
	gap, share, promised := -1, 0.0, 0.99*best.total-goodEnough/10
	for i, a := range l.points[:len(l.points)-1] {
		b := l.points[i+1]
		at, total := 0.5, math.Inf(1)
		switch {
		case a.exhausted:
		case a.valid() && b.valid():
			at, total = l.predict(a, b)
		case (a == best || b == best) && best.misses > 0 && b.turn-a.turn > nearest/10:
			total = 0.9 * best.total // the answer may lie just short of where the rules fail
		}
		if total < promised {
			gap, share, promised = i, at, total
		}
	}
	if gap < 0 {
		return false
	}
	a, b := l.points[gap], l.points[gap+1]
	value := l.dial.at(between(a.turn, b.turn, min(0.95, max(0.05, share))))
	switch value {
	case a.value:
		value = l.dial.snap(a.value + l.dial.grid.Step)
	case b.value:
		value = l.dial.snap(b.value - l.dial.grid.Step)
	}
	_, isNew := l.add(value)
	a.exhausted = !isNew
	return true
}

// oneParam looks for a single param that meets every goal alone, and takes the one that moves least.
func (s *search) oneParam(start setting, progress func(done, total int)) (best setting, ok bool) {
	least := math.Inf(1)
	live := s.live()
	for i, d := range live {
		reachesAll := !slices.ContainsFunc(s.cases, func(c *trialCase) bool { return !c.heldAtStart && !slices.Contains(d.cases, c) })
		if d.isRow() || !reachesAll {
			continue
		}
		p := s.along(start, d, d.cases, d.room())
		if moved := math.Abs(d.moved(p.value)); p.misses == 0 && wellInside(p.score, targetsOf(d.cases)) && moved < least {
			best, least = start.with(d, p.value), moved
		}
		progress(i+1, len(live))
	}
	return best, best != nil
}

func wellInside(s score, targets []target) bool {
	for i, m := range s.marks {
		if targets[i].round.excess(m.at) != 0 {
			return false
		}
	}
	return s.valid()
}

// descend gets near with one dial at a time, and then moves them all together.
func (s *search) descend(x setting, progress func(done, total int)) setting {
	live := s.live()
	for i, d := range live {
		// A param beside columns waits for the joint search: alone it would fix one level and break the rest.
		if d.isRow() || !live[len(live)-1].isRow() {
			x = x.with(d, s.along(x, d, d.cases, d.room()).value)
		}
		progress(i+1, len(live))
	}
	return s.polish(s.joint(x, nil), nil)
}

// polish gives each dial of a missed target another line search, between its neighbours, until none helps.
func (s *search) polish(x setting, chains []chain) setting {
	const passes = 3
	for range passes {
		was := x
		for _, d := range s.live() {
			if now := s.score(x, d.cases); now.misses > 0 && !s.isSettled(x, d, now) {
				if p := s.along(x, d, d.cases, roomIn(chains, x, d)); p.beats(now) {
					x = x.with(d, p.value)
				}
			}
		}
		if slices.Equal(x, was) {
			break
		}
	}
	return x
}

// isSettled reports whether a dial that many cases pull on is at the bottom of their compromise, so a line search is not worth its cost.
func (s *search) isSettled(x setting, d *dial, now score) bool {
	const many = 8
	if len(d.cases) < many {
		return false
	}
	return !slices.ContainsFunc([]float64{-nearest, nearest}, func(turns float64) bool {
		value := d.nudge(x[d.index], turns)
		return value != x[d.index] && s.score(x.with(d, value), d.cases).cost <= now.cost
	})
}
