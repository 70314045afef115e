package combat

import "math/bits"

// playRoutinely is [Fight.Step] in a loop, for a plain matchup that nobody records. It makes the same draws
// and ends in the same state. It calls the turn function's own parts, less those that a routine turn cannot need.
func (f *Fight) playRoutinely() {
	m := f.m
	for f.Outcome == Ongoing {
		a := m.Actors[f.order[f.turn]]
		if !a.Routine || f.phase != starting {
			f.Step()
			continue
		}
		if (f.afflicted|m.Tended)&a.Bit != 0 {
			able := f.upkeep(a)
			if !able {
				f.endTurn(a)
				continue
			}
		}

		c := choice{option: a.Habit, focus: anyone}
		if c.option != nil {
			c.candidates = c.option.Move.Pool & f.alive
		}
		if c.candidates == 0 {
			c = f.firstUsable(a, a.Actions)
		}
		switch o := c.option; {
		case o == nil:
		case !o.Plain:
			f.perform(a, c)
		case c.candidates&(c.candidates-1) == 0:
			f.strike(a, o.Move.Landings[bits.TrailingZeros64(c.candidates)], nil)
		default:
			f.strike(a, o.Move.Landings[f.aim(o.Aim, c.candidates)], nil)
		}

		if f.afflicted&a.Bit != 0 || f.over() {
			f.endTurn(a)
			continue
		}
		turn := int(f.turn) + 1
		for turn < len(f.order) && f.alive>>(f.order[turn]&63)&1 == 0 {
			turn++
		}
		if turn < len(f.order) {
			f.turn = uint8(turn)
		} else {
			f.nextRound()
		}
	}
}
