package combat

import (
	"math/bits"

	"github.com/steelyard/steelyard/internal/rules"
)

// playRoutinely is [Fight.Step] in a loop, for a plain matchup that nobody records, up to the first turn or round that is not routine.
// It makes the same draws and ends in the same state. It calls the turn function's own parts, less those that such a turn cannot need.
func (f *Fight) playRoutinely() {
	m := f.m
	for turn := int(f.turn); ; turn++ {
		if turn >= len(f.order) {
			if m.Fixed[0] == nil || f.round >= f.plan.Rules.MaxRounds || (f.round+1)%roundsBetweenStops == 0 {
				f.nextRound()
				return
			}
			f.round, turn = f.round+1, 0
			f.env.Vars[f.plan.Round] = float64(f.round)
		}
		index := f.order[turn]
		if f.alive>>(index&63)&1 == 0 {
			continue
		}
		a := m.Actors[index]
		if f.turn = uint8(turn); !a.Routine {
			return
		}

		able := true
		if (f.afflicted|m.Busy)&a.Bit != 0 {
			able = f.upkeep(a)
		} else {
			f.gainSteadily(a)
		}
		o, candidates := a.Habit, a.HabitPool&f.alive
		if able && candidates == 0 {
			o, candidates = f.firstUsable(a, a.Actions)
		}
		switch {
		case !able || candidates == 0:
		case o.Plain:
			target := bits.TrailingZeros64(candidates)
			switch {
			case candidates&(candidates-1) == 0 || o.Aim == nil:
			case o.Aim.Slots != nil:
				target = highestSlot(o.Aim, f.env.Vars, candidates)
			default:
				target = f.aim(o.Aim, candidates)
			}
			// This is strike, written out: the call costs a third of a duel.
			l := o.Move.Landings[target]
			t := l.Roll.Only.Load()
			if t == nil {
				f.strike(a, l, nil)
				break
			}
			random := f.env.Rand.Uint64()
			damage := t.Scratches.Draw(random)
			if !f.isScratch(l, damage) {
				f.landDrawn(a, l, t, random)
				break
			}
			f.scratch(l, damage)
			if f.afflicted&a.Bit == 0 {
				continue
			}
		case o.Move.Direct && o.Ladder == nil:
			f.useDirectly(a, o.Move, o.Aim, candidates, nil)
		default:
			f.perform(a, choice{option: o, candidates: candidates, focus: anyone})
		}

		if f.afflicted&a.Bit != 0 {
			f.expireStatuses(a, rules.TurnEnd)
		}
		if f.over() {
			f.passOn(a)
			return
		}
	}
}
