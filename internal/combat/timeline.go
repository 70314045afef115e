package combat

import (
	"math"
	"math/bits"

	"github.com/steelyard/steelyard/internal/compile"
	"github.com/steelyard/steelyard/internal/formula"
)

// MaxHurried is how many turns push may bring forward to one tick. docs/limits.md states it for users.
const MaxHurried = 1000

// scheduled returns those who have a place on the timeline. The fallen keep theirs if anyone may get up.
func (f *Fight) scheduled() uint64 {
	if f.m.Revivals {
		return f.alive | f.fallen()
	}
	return f.alive
}

func (f *Fight) dueNow() (due uint64) {
	for rest := f.scheduled(); rest != 0; rest &= rest - 1 {
		if a := f.m.Actors[bits.TrailingZeros64(rest)]; f.env.Vars[a.Wait] <= 0 {
			due |= a.Bit
		}
	}
	return due
}

// nextTick goes on to the next tick at which somebody is due, but no further than the next round.
func (f *Fight) nextTick() {
	found := f.advanceClock()
	if !found {
		f.nextRound()
	}
}

// advanceClock gives the earliest its turn, if that comes within the round, and reports whether it does.
// Otherwise it lets the rest of the round pass.
func (f *Fight) advanceClock() bool {
	m, vars, scheduled := f.m, f.env.Vars, f.scheduled()
	order, fixed := m.Fixed[f.firstSide], m.Fixed[0] != nil
	if !fixed {
		order = m.BySide
	}
	earliest, first := math.Inf(1), 0
	for turn, i := range order {
		if wait := vars[m.Actors[i].Wait]; scheduled>>(i&63)&1 != 0 && wait < earliest {
			earliest, first = wait, turn
		}
	}
	ticks := float64(f.plan.Rules.RoundLength) - vars[m.Tick]
	if earliest < ticks {
		ticks = earliest
	}
	if ticks > 0 {
		for rest := scheduled; rest != 0; rest &= rest - 1 {
			vars[m.Actors[bits.TrailingZeros64(rest)].Wait] -= ticks
		}
		vars[m.Tick], vars[m.Hurried] = vars[m.Tick]+ticks, 0
	}
	f.reorder = false
	switch {
	case earliest > ticks:
		return false
	case fixed:
		f.order = order
		f.giveTurn(first)
	default:
		f.orderTurns()
	}
	return true
}

// schedule sets the wait for a's first turn.
func (f *Fight) schedule(a *compile.Actor) {
	f.env.Vars[a.Wait] = max(1, formula.Floor(f.eval(&a.Delay)))
}

// reschedule sets the wait for a's next turn, as its turn ends. Any push during the turn is added.
func (f *Fight) reschedule(a *compile.Actor) {
	vars := f.env.Vars
	pace := vars[f.m.Pace]
	vars[f.m.Pace] = 1
	if f.scheduled()&a.Bit == 0 {
		vars[a.Wait] = 0
		return
	}
	if vars[a.Wait] += max(1, formula.Floor(float64(f.eval(&a.Delay)*pace))); vars[a.Wait] <= 0 {
		vars[a.Wait], f.reorder = 0, true
	}
}

func (f *Fight) push(by *compile.Actor, e *compile.Effect, ticks float64, cause *compile.Cause) {
	a, vars := e.On, f.env.Vars
	vars[a.Wait] += ticks
	if inOwnTurn := f.phase.inTurn() && f.opened && a == f.current(); !inOwnTurn && vars[a.Wait] <= 0 {
		vars[a.Wait], f.reorder = 0, true
	}
	if ticks < 0 && vars[a.Wait] <= 0 {
		vars[f.m.Hurried]++
	}
	if vars[f.m.Hurried] > MaxHurried {
		f.failLoop(e.Source.Span.Errorf("this keeps bringing turns forward, past the limit of %d in one tick, so time never passes: give it a cost, a cooldown or a condition", MaxHurried))
	}
	f.note(Event{Kind: Pushed, Actor: by.Member, Target: a.Member, Cause: cause, Amount: ticks})
}
