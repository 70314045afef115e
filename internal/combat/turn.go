package combat

import (
	"math/bits"

	"github.com/steelyard/steelyard/internal/compile"
	"github.com/steelyard/steelyard/internal/rules"
)

// A phase says what the fight does next.
type phase uint8

const (
	starting  phase = iota // the current creature's turn
	acting                 // it chooses an action, and uses it
	declaring              // it chooses an action for later in the round
	following              // it uses an action that it declared
	waiting                // time passes, in a round of a timeline that has no turn left
	turning                // one round has ended, and the next one's hooks are still to run
)

// inTurn reports whether the phase is some creature's.
func (p phase) inTurn() bool { return p < waiting }

// A cursor is how far a round has got. It is saved as its bytes, so a new field is part of the state.
type cursor struct {
	phase          phase
	turn           uint8 // the current creature's index in the order
	taken, allowed uint8 // actions in this turn, or declarations
	firstSide      uint8 // wins ties
	opened         bool  // somebody has had a turn
	reorder        bool  // a turn was brought forward to this tick
	flight         bool  // a side is out because somebody left
}

// Step is the turn function. It plays one action, with whatever comes before a turn's first or after
// its last, and moves on to whoever is next. It passes the end of at most one round.
func (f *Fight) Step() {
	a := f.current()
	switch f.phase {
	case turning:
		f.startRound()
		return
	case waiting:
		f.nextTick()
		return
	case starting:
		acts := f.startTurn(a)
		if !acts {
			return
		}
	}
	c := f.choose(a)
	if c.option != nil && f.phase != declaring && !f.compelled(a) {
		f.Acted |= a.Bit
	}
	f.act(a, c)
}

// startTurn reports whether a gets to act. If it does not, its turn has been ended.
func (f *Fight) startTurn(a *compile.Actor) bool {
	if f.alive&a.Bit == 0 {
		f.runTurnHooks(a, a.WhileFallen, false)
		if f.alive&a.Bit == 0 || f.over() {
			f.passOn(a)
			return false
		}
	}
	able := true
	if (f.afflicted|f.m.Tended)&a.Bit != 0 || f.m.Moments&rules.TurnStart != 0 {
		able = f.upkeep(a)
	}
	if able {
		f.phase, f.allowed = f.actionsOf(a)
	}
	if f.allowed == 0 {
		f.endTurn(a)
		return false
	}
	return true
}

// upkeep does what starts a turn, and reports whether a is still able to act.
func (f *Fight) upkeep(a *compile.Actor) bool {
	f.rollsBy(a)
	if a.Steady && !f.recording {
		f.gainSteadily(a)
	} else {
		for i := range a.Gains {
			f.change(a, &a.Gains[i].Cap, f.eval(&a.Gains[i].Amount), nil)
		}
	}
	for _, slot := range a.Cooling {
		f.env.Vars[slot] = max(0, f.env.Vars[slot]-1)
	}
	if len(a.EachTurn) > 0 {
		f.runTurnHooks(a, a.EachTurn, true)
	}
	f.reachMoment(rules.TurnStart, a)
	if f.afflicted&a.Bit != 0 {
		f.tickStatuses(a, rules.TurnStart)
		if a.Expiries&rules.TurnStart != 0 {
			f.expireStatuses(a, rules.TurnStart)
		}
		if status := f.heldBy(a); status != nil {
			f.note(Event{Kind: Skipped, Actor: a.Member, Name: status.Name})
			return false
		}
	}
	return f.canGoOn(a)
}

// act uses a choice, or notes it for later. After a turn's last action, it uses bonus actions and ends the turn.
func (f *Fight) act(a *compile.Actor, c choice) {
	if f.phase == declaring {
		f.declare(a, c)
		return
	}
	if c.option != nil {
		f.resolve(a, c, false)
	}
	f.taken++
	if f.taken < f.allowed || len(a.Bonus) > 0 {
		f.env.Vars[f.plan.TurnActions] = float64(f.taken)
		if f.taken < f.allowed && f.canAct(a) {
			return
		}
		f.useBonusActions(a)
	}
	f.endTurn(a)
}

// resolve uses an action, and lets everyone answer it.
func (f *Fight) resolve(a *compile.Actor, c choice, bonus bool) {
	if f.m.Timeline && !bonus {
		f.env.Vars[f.m.Pace] = 1
	}
	f.sequels = 0
	f.perform(a, c)
	if f.m.Moments != 0 {
		f.answerAftermath()
		f.reachMoment(rules.ActionEnd, a)
	}
}

func (f *Fight) endTurn(a *compile.Actor) {
	f.taken, f.allowed, f.env.Vars[f.plan.TurnActions] = 0, 0, 0
	if f.afflicted&a.Bit != 0 || f.m.Moments&rules.TurnEnd != 0 {
		f.close(rules.TurnEnd, a, a.Bit)
	}
	f.passOn(a)
}

// passOn settles a fight that is over, or else moves on from a to whoever is next.
func (f *Fight) passOn(a *compile.Actor) {
	f.phase = starting
	if f.m.Declared {
		f.forgetDeclarations(a, 0)
	} else if f.m.Timeline {
		f.reschedule(a)
	}
	f.rollsBy(nil)
	if f.over() {
		f.settle(a, "taking its turn")
		return
	}
	f.nextTurn(int(f.turn) + 1)
}

// actionsOf returns how a comes by its actions this turn, and how many it has.
func (f *Fight) actionsOf(a *compile.Actor) (phase, uint8) {
	if pending := f.env.Vars[a.Pending]; f.m.Declared && pending != compile.ChoosesLate {
		return following, uint8(pending)
	}
	return acting, f.rollActionCount(a, compile.MaxActionsPerTurn)
}

func (f *Fight) rollActionCount(a *compile.Actor, most int) uint8 {
	f.rollsBy(a)
	count := f.eval(&a.PerTurn)
	if count > float64(most) {
		f.limit(a.Creature.Stat(rules.ActionsPerTurn).Span, count, most)
		return 0
	}
	return uint8(count)
}

func (f *Fight) useBonusActions(a *compile.Actor) {
	for i := range a.Bonus {
		if !a.Bonus[i].Open(f.env.Vars) || !f.canAct(a) {
			continue
		}
		if o, candidates := f.firstUsable(a, a.Bonus[i:i+1]); o != nil {
			f.resolve(a, choice{option: o, candidates: candidates, focus: anyone}, true)
		}
	}
}

// runTurnHooks runs each_turn for as long as a stands, or while_fallen for as long as it lies there.
func (f *Fight) runTurnHooks(a *compile.Actor, hooks []compile.TurnHook, standing bool) {
	f.rollsBy(a)
	for i := range hooks {
		enemies := f.alive & f.m.Sides[1-a.Side]
		if enemies == 0 || f.away&a.Bit != 0 || (f.alive&a.Bit != 0) != standing || !hooks[i].Open(f.env.Vars) {
			continue
		}
		if l := hooks[i].ByEnemy[bits.TrailingZeros64(enemies)]; l != nil {
			f.strike(a, l, nil)
		}
	}
	f.answerAftermath()
}

func (f *Fight) canGoOn(a *compile.Actor) bool { return f.alive&a.Bit != 0 && !f.over() }

func (f *Fight) canAct(a *compile.Actor) bool { return f.canGoOn(a) && f.heldBy(a) == nil }
