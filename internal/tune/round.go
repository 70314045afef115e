package tune

import (
	"cmp"
	"math"
	"slices"

	"github.com/steelyard/steelyard/internal/formula"
)

// How far a number may be moved to make it rounder.
const (
	paramSlack = 0.25  // of its change, unless the move is back toward its start
	rowSlack   = 0.015 // of its value, so that a column stays smooth
)

// round gives each dial its start, or else the roundest value nearby, if the goals do about as well on that.
func (s *search) round(x setting, chains []chain, progress func(done, total int)) setting {
	live := s.live()
	// The least needed changes go first, while there is most room to drop them.
	slices.SortStableFunc(live, func(a, b *dial) int {
		return cmp.Compare(math.Abs(a.moved(x[a.index])), math.Abs(b.moved(x[b.index])))
	})
	for i, d := range live {
		now, room, targets := s.score(x, d.cases), roomIn(chains, x, d), targetsOf(d.cases)
		for _, value := range d.rounder(x[d.index]) {
			// Rounding never makes a row equal to its neighbour.
			ties := value == room.low && value != d.grid.Min || value == room.high && value != d.grid.Max
			if room.excess(value) == 0 && (!ties || value == d.start) && asGood(s.score(x.with(d, value), d.cases), now, targets) {
				x = x.with(d, value)
				break
			}
		}
		progress(i+1, len(live))
	}
	return x
}

// rounder lists allowed values near one, the roundest first. The dial's start counts as the roundest of all.
func (d *dial) rounder(value float64) []float64 {
	slack := rowSlack * math.Abs(value)
	near := zone{value - slack, value + slack}
	if !d.isRow() {
		slack = paramSlack * math.Abs(value-d.start)
		near = zone{min(d.start, value-slack), max(d.start, value+slack)}
	}
	var values []float64
	offer := func(candidate float64) {
		if candidate = formula.Tidy(candidate); near.excess(candidate) == 0 && d.snap(candidate) == candidate && !slices.Contains(values, candidate) {
			values = append(values, candidate)
		}
	}
	offer(d.start)
	const digits = 10
	top := int(math.Floor(math.Log10(max(math.Abs(value), d.scale))))
	for power := top + 1; power > top-digits && !slices.Contains(values, value); power-- {
		for _, unit := range []float64{math.Pow10(power), math.Pow10(power) / 2} {
			closest := math.Round(value/unit) * unit
			offer(closest)
			offer(closest + math.Copysign(unit, value-closest))
		}
	}
	return values
}

// asGood reports whether every target is well inside its band, or no worse off than it was.
func asGood(next, now score, targets []target) bool {
	if !next.valid() || !now.valid() || next.misses > now.misses {
		return false
	}
	if now.misses > 0 {
		return next.cost <= 1.02*now.cost
	}
	for i, t := range targets {
		// An exact answer on a narrow band may have had to settle near its end.
		const give = 0.05
		allowed := math.Abs(t.round.excess(now.marks[i].at))
		if allowed > 0 {
			allowed += give
		}
		if math.Abs(t.round.excess(next.marks[i].at)) > allowed+1e-9 {
			return false
		}
	}
	return true
}
