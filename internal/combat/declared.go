package combat

import (
	"math/bits"

	"github.com/steelyard/steelyard/internal/compile"
)

// nextDeclarer has the next who can, from a place in the order on, choose its actions. After the last, the turns begin.
func (f *Fight) nextDeclarer(from int) {
	for turn := from; turn < len(f.order); turn++ {
		a := f.m.Actors[f.order[turn]]
		f.forgetDeclarations(a, 0) // it may have lain fallen through its turn
		if f.alive&a.Bit == 0 || f.surelyHeld(a) {
			continue
		}
		f.phase, f.turn, f.allowed = declaring, uint8(turn), f.rollActionCount(a, len(a.Declarations))
		if f.env.Err != nil {
			f.settle(a, "choosing")
			return
		}
		if f.allowed > 0 {
			return
		}
	}
	f.rollsBy(nil)
	f.phase = starting
	f.orderTurns()
}

// declare notes a choice, to be used when a's turn comes.
func (f *Fight) declare(a *compile.Actor, c choice) {
	vars := f.env.Vars
	if o, d := c.option, &a.Declarations[f.taken]; o != nil {
		targets := f.declaredTargets(c)
		vars[d.Option], vars[d.Low] = float64(o.ID), float64(uint32(targets))
		if d.High != compile.NoSlot {
			vars[d.High] = float64(targets >> 32)
		}
		if f.recording {
			e := Event{Kind: Declared, Actor: a.Member, Cause: o.Move.Cause}
			if !o.Move.Many && bits.OnesCount64(targets) == 1 {
				e.Target = f.m.Members[bits.TrailingZeros64(targets)]
			}
			f.record(e)
		}
	}
	f.taken++
	vars[a.Pending], vars[f.plan.TurnActions] = float64(f.taken), float64(f.taken)
	switch {
	case f.env.Err != nil:
		f.settle(a, "choosing")
	case f.taken == f.allowed:
		f.endDeclaring()
	}
}

func (f *Fight) endDeclaring() {
	f.taken, f.allowed, f.env.Vars[f.plan.TurnActions] = 0, 0, 0
	f.nextDeclarer(int(f.turn) + 1)
}

// declaredTargets returns whom a choice is for, or nobody if they may as well be found as it is used.
func (f *Fight) declaredTargets(c choice) uint64 {
	o := c.option
	switch several := o.Move.Many || o.Move.TargetCount != nil; {
	case several && (o.Selective || o.Offered && !o.Move.Many):
		return c.candidates
	case several, o.Aim != nil && o.Aim.Late:
		return 0
	case o.Aim != nil && o.Aim.Random && o.Aim.Scores == nil && !o.Selective && !o.Offered && !f.m.Comings && !f.m.Revivals && !f.m.Rising:
		return 0 // any of those who still stand is just as likely, and this makes for fewer states
	}
	return 1 << f.aim(o.Aim, c.candidates)
}

// recall returns the next choice that a declared, as far as it can still be used.
func (f *Fight) recall(a *compile.Actor) choice {
	vars, d := f.env.Vars, &a.Declarations[f.taken]
	id, chosen := int(vars[d.Option]), uint64(vars[d.Low])|uint64(vars[d.High])<<32
	vars[d.Option], vars[d.Low], vars[d.High] = 0, 0, 0
	if id == 0 {
		return f.wait(a)
	}
	o := a.Options[id-1]
	m, candidates := o.Move, f.reachable(o.Move)
	if f.cooling(m) {
		return f.waste(a, m, nil, ReasonCooldown)
	}
	for _, test := range o.Requires {
		candidates = f.filter(test, candidates)
	}
	c := choice{option: o, candidates: candidates, focus: anyone}
	switch {
	case candidates == 0 || f.exhausted(m):
		return f.waste(a, m, nil, ReasonCondition)
	case chosen&candidates == 0: // it aims again
	case o.Selective || o.Offered:
		c.candidates &= chosen
		c.focus = chosen
	default:
		c.first = chosen
	}
	return c
}

// declaredInitiative returns the lowest initiative of the actions that a has chosen, and whether any was rolled.
func (f *Fight) declaredInitiative(a *compile.Actor) (lowest float64, rolled bool) {
	chosen := false
	for i := range int(f.env.Vars[a.Pending]) {
		if id := int(f.env.Vars[a.Declarations[i].Option]); id > 0 {
			initiative := &a.Options[id-1].Move.Initiative
			if value := f.eval(initiative); !chosen || value < lowest {
				lowest = value
			}
			chosen, rolled = true, rolled || initiative.Kind == compile.Rolled
		}
	}
	return lowest, rolled
}

// forgetDeclarations leaves a with nothing declared, or with [compile.ChoosesLate].
func (f *Fight) forgetDeclarations(a *compile.Actor, pending float64) {
	vars := f.env.Vars
	for i := range int(vars[a.Pending]) {
		d := &a.Declarations[i]
		vars[d.Option], vars[d.Low], vars[d.High] = 0, 0, 0
	}
	vars[a.Pending] = pending
}
