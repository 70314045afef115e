package combat

import (
	"math/bits"

	"github.com/steelyard/steelyard/internal/compile"
)

// aim returns one of the candidates.
func (f *Fight) aim(aim *compile.Aim, candidates uint64) int {
	switch {
	case candidates&(candidates-1) == 0 || aim == nil && !f.m.Reordered:
		return bits.TrailingZeros64(candidates)
	case aim == nil || !aim.Random && aim.Slots == nil:
		return f.aimByScore(aim, candidates)
	case aim.Slots != nil:
		return highestSlot(aim, f.env.Vars, candidates)
	case aim.Scores != nil:
		return f.aimByWeight(aim, candidates)
	}
	return nth(candidates, f.env.Below(bits.OnesCount64(candidates)))
}

// nthInByte spares small fights a loop whose length the processor could never predict.
var nthInByte = func() (table [256][8]uint8) {
	for set := range table {
		for n, rest := 0, uint8(set); rest != 0; n, rest = n+1, rest&(rest-1) {
			table[set][n] = uint8(bits.TrailingZeros8(rest))
		}
	}
	return table
}()

func nth(set uint64, n int) int {
	if set < uint64(len(nthInByte)) {
		return int(nthInByte[set][n&7])
	}
	for range n {
		set &= set - 1
	}
	return bits.TrailingZeros64(set)
}

func highestSlot(aim *compile.Aim, vars []float64, candidates uint64) int {
	best := bits.TrailingZeros64(candidates)
	highest := aim.Sign * vars[aim.Slots[best]]
	for rest := candidates & (candidates - 1); rest != 0; rest &= rest - 1 {
		i := bits.TrailingZeros64(rest)
		if score := aim.Sign * vars[aim.Slots[i]]; score > highest {
			best, highest = i, score
		}
	}
	return best
}

// aimByScore takes the highest, and among equals the first on its side. A nil aim scores all alike.
func (f *Fight) aimByScore(aim *compile.Aim, candidates uint64) int {
	best, highest := -1, 0.0
	for rest := candidates; rest != 0; rest &= rest - 1 {
		i, score := bits.TrailingZeros64(rest), 0.0
		if aim != nil {
			score = f.eval(&aim.Scores[i])
		}
		if best < 0 || score > highest || score == highest && f.m.Actors[i].ArrivedBefore(f.m.Actors[best], f.env.Vars) {
			best, highest = i, score
		}
	}
	return best
}

// aimByWeight picks at random. If no weight is above 0, it takes the first.
func (f *Fight) aimByWeight(aim *compile.Aim, candidates uint64) int {
	f.weights = f.weights[:0]
	total := 0.0
	for rest := candidates; rest != 0; rest &= rest - 1 {
		weight := max(0, f.eval(&aim.Scores[bits.TrailingZeros64(rest)]))
		f.weights, total = append(f.weights, weight), total+weight
	}
	if total == 0 {
		return f.aim(nil, candidates)
	}
	return nth(candidates, f.env.Pick(f.weights, total))
}

// aimAll appends the targets of one round of a move's hits. Those of a volley may come up more than once.
func (f *Fight) aimAll(targets []uint8, m *compile.Move, aim *compile.Aim, candidates uint64) []uint8 {
	count := 1
	if m.TargetCount != nil {
		wanted := f.eval(m.TargetCount)
		if !m.Many {
			f.limit(m.Action.TargetCount.Span, wanted, MaxRepeats)
		}
		count = int(min(wanted, MaxRepeats))
	}
	if !m.Many {
		for range count {
			targets = append(targets, uint8(f.aim(aim, candidates)))
		}
		return targets
	}
	if m.TargetCount != nil && count < bits.OnesCount64(candidates) {
		all := candidates
		for candidates = 0; count > 0; count-- {
			candidates |= 1 << f.aim(aim, all&^candidates)
		}
	}
	for ; candidates != 0; candidates &= candidates - 1 {
		targets = append(targets, uint8(bits.TrailingZeros64(candidates)))
	}
	return targets
}
