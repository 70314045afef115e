package combat

import "math/bits"

// sprint is [Fight.Step] in a loop, for when only the result matters. It makes the same draws and
// ends in the same state. Its gain is that the commonest turn, one action that only takes some
// hit points off one target, never leaves this function; all else goes to the turn function's own parts.
func (f *Fight) sprint() {
	m, vars := f.m, f.env.Vars
	for f.Outcome == Ongoing {
		a := m.actors[f.order[f.turn]]
		if !a.routine {
			f.Step()
			continue
		}
		if (f.afflicted|m.tended)&a.bit != 0 && !f.keepUp(a) {
			f.endTurn(a)
			continue
		}

		o := a.habit
		var targets uint64
		if o != nil {
			targets = o.move.pool & f.alive
		} else {
			o, targets = f.firstUsable(a, a.actions)
		}
		switch {
		case targets == 0:
		case !o.plain:
			f.perform(a, o, targets, anyone)
		default:
			target := bits.TrailingZeros64(targets)
			if targets&(targets-1) != 0 {
				target = f.aim(o.move, targets)
			}
			l := o.move.landings[target]
			if t := l.roll.only.Load(); t == nil {
				f.land(a, l, f.drawSlowly(l.roll))
			} else if outcome, hp := t.alias.Draw(f.env.Rand.Uint64()), &vars[l.hp]; *hp > t.scratches[outcome] && f.afflicted&l.guarded == 0 {
				*hp -= t.scratches[outcome]
			} else {
				f.land(a, l, t.Row(outcome))
			}
		}

		if f.afflicted&a.bit != 0 || f.decided || f.env.Err != nil {
			f.endTurn(a)
		} else {
			f.nextTurn()
		}
	}
}

// markRoutine notes whose turns sprint can play: those with one action and nothing around it.
func (m *Matchup) markRoutine() {
	for _, a := range m.actors {
		if len(a.gains)+len(a.cooling)+len(a.eachTurn) > 0 {
			m.tended |= a.bit
		}
		a.routine = a.perTurn.is(1) && len(a.bonus) == 0 && !m.reactions
		if len(a.actions) > 0 && a.actions[0].certain {
			a.habit = &a.actions[0].options[0]
		}
		for _, move := range a.moves {
			for _, l := range move.landings {
				if l != nil && l.target.guarded {
					l.guarded = l.target.bit
				}
			}
		}
	}
}
