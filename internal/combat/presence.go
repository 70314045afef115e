package combat

import (
	"math/bits"

	"github.com/steelyard/steelyard/internal/compile"
	"github.com/steelyard/steelyard/internal/rules"
)

// presence is sets of actors that follow from the state, kept at hand.
type presence struct {
	alive      uint64 // standing, and in the fight
	afflicted  uint64 // everyone who bears a status, and perhaps some who no longer do
	away       uint64 // in reserve, gone, or not yet summoned
	reserve    uint64
	unsummoned uint64
	fresh      uint64 // arrived in this round
	mourned    uint64 // fallen, and essential to their side
	decided    bool   // a side is out
}

// fallen returns those who are down and have not left.
func (f *Fight) fallen() uint64 {
	return (f.m.Sides[compile.Left] | f.m.Sides[compile.Right]) &^ f.alive &^ f.away
}

func (f *Fight) isOut(side int) bool {
	return f.alive&f.m.Sides[side] == 0 || f.mourned&f.m.Sides[side] != 0
}

// judge notes whether a side is out.
func (f *Fight) judge() {
	f.decided = f.isOut(compile.Left) || f.isOut(compile.Right)
	f.flight = f.flight && f.decided
}

// notice brings the sets up to date with a's slots.
func (f *Fight) notice(a *compile.Actor) {
	vars := f.env.Vars
	for i := range a.Statuses {
		if vars[a.Statuses[i].Present] != 0 {
			f.afflicted |= a.Bit
		}
	}
	f.alive, f.mourned = f.alive&^a.Bit, f.mourned&^a.Bit
	if f.m.Comings {
		f.noticeWhereabouts(a)
	}
	switch {
	case vars[a.HP] > 0:
		f.alive |= a.Bit &^ f.away
	case (f.reserve|f.unsummoned)&a.Bit == 0 && f.isEssential(a):
		f.mourned |= a.Bit
	}
}

func (f *Fight) noticeWhereabouts(a *compile.Actor) {
	mark := func(set *uint64, is bool) {
		if *set &^= a.Bit; is {
			*set |= a.Bit
		}
	}
	away := f.env.Vars[a.Away]
	mark(&f.away, away != compile.Here)
	mark(&f.reserve, away == compile.InReserve)
	mark(&f.unsummoned, away == compile.Unsummoned)
	mark(&f.fresh, f.env.Vars[a.Fresh] != 0)
}

func (f *Fight) isEssential(a *compile.Actor) bool {
	return a.Essential.Kind != compile.Rolled && f.eval(&a.Essential) != 0
}

func (f *Fight) fall(a *compile.Actor) {
	vars := f.env.Vars
	for i := 0; a.Moments&rules.Ended != 0 && i < len(a.Statuses); i++ {
		if s := &a.Statuses[i]; vars[s.Present] != 0 && !s.Status.Stays {
			f.queueEnded(a, s)
		}
	}
	for i := range a.Statuses {
		if s := &a.Statuses[i]; s.FellWith != compile.NoSlot {
			vars[s.FellWith] = vars[s.Present]
		}
	}
	for _, slot := range a.Lost {
		vars[slot] = 0
	}
	f.alive &^= a.Bit
	if f.isEssential(a) {
		f.mourned |= a.Bit
	}
	f.judge()
	if f.m.Moments&rules.Falling != 0 {
		f.falls |= a.Bit
	}
	if !f.m.Plain && !f.m.Revivals && !f.m.Rising {
		f.withdraw(a)
	}
	f.noteFall(a)
}

// withdraw drops what a was waiting to do, so that fights which differ only in that are one state.
func (f *Fight) withdraw(a *compile.Actor) {
	f.env.Vars[a.Wait] = 0
	if f.m.Declared {
		f.forgetDeclarations(a, 0)
	}
}

func (f *Fight) revive(by, a *compile.Actor, hp float64, cause *compile.Cause) {
	if f.fallen()&a.Bit == 0 {
		return
	}
	f.env.Vars[a.HP], f.alive, f.mourned = hp, f.alive|a.Bit, f.mourned&^a.Bit
	for i := range a.Statuses {
		f.env.Vars[a.Statuses[i].FellWith] = 0
	}
	f.judge()
	if f.m.Declared && f.env.Vars[a.Pending] == 0 {
		f.env.Vars[a.Pending] = compile.ChoosesLate
	}
	f.note(Event{Kind: Revived, Actor: by.Member, Target: a.Member, Cause: cause, Left: hp})
}

func (f *Fight) leave(a *compile.Actor, cause *compile.Cause) {
	if (f.away&^f.reserve)&a.Bit != 0 {
		return
	}
	decided, vars := f.decided, f.env.Vars
	vars[a.Away], vars[a.Fresh] = compile.Gone, 0
	f.withdraw(a)
	f.notice(a)
	f.judge()
	f.flight = f.flight || f.decided && !decided
	f.note(Event{Kind: Departed, Actor: a.Member, Cause: cause, Left: vars[a.HP]})
}

// bringIn has one who was in reserve, or is summoned, join the fight.
func (f *Fight) bringIn(a *compile.Actor, cause *compile.Cause) {
	f.env.Vars[a.Away] = compile.Here
	if f.m.Timeline {
		f.schedule(a)
	} else {
		f.env.Vars[a.Fresh] = 1
	}
	f.notice(a)
	f.judge()
	f.note(Event{Kind: Entered, Actor: a.Member, Cause: cause, Left: f.env.Vars[a.HP]})
}

// admitFresh lets those who arrived in the last round take turns.
func (f *Fight) admitFresh() {
	for ; f.fresh != 0; f.fresh &= f.fresh - 1 {
		f.env.Vars[f.m.Actors[bits.TrailingZeros64(f.fresh)].Fresh] = 0
	}
}

func (f *Fight) atLimit(pool *compile.Pool) bool {
	return bits.OnesCount64(*pool.Counted&^f.unsummoned) >= pool.Limit
}

func (f *Fight) summon(pool *compile.Pool, cause *compile.Cause) {
	waiting := pool.Actors & f.unsummoned
	switch {
	case f.atLimit(pool):
		return
	case waiting == 0:
		f.failLoop(pool.Arrival.Spec.Span.Errorf("this summons more than the limit of %d creatures in one fight: give it a limit of at most that", compile.MaxSummoned))
		return
	}
	a := f.m.Actors[bits.TrailingZeros64(waiting)]
	if a.Place != compile.NoSlot {
		f.env.Vars[a.Place] = float64(1 + bits.OnesCount64(f.m.Sides[a.Side]&^f.unsummoned))
	}
	f.assign(&a.Spawn)
	f.bringIn(a, cause)
}

func (f *Fight) become(a *compile.Actor, form int, cause *compile.Cause) {
	vars := f.env.Vars
	if vars[a.Form] == float64(form) {
		return
	}
	vars[a.Form] = float64(form)
	if f.recording {
		f.record(Event{Kind: Became, Actor: a.Member, Cause: cause, Name: a.Forms[form].Label()})
	}
	f.cutBack(a, a.Caps)
	if f.m.Declared && vars[a.Pending] > 0 {
		f.forgetDeclarations(a, compile.ChoosesLate)
		if f.phase == following && a == f.current() {
			f.phase = acting
		}
	}
}

// Standing reports whether a creature is up and in the fight.
func (f *Fight) Standing(creature int) bool { return f.alive>>creature&1 != 0 }

// Appeared reports whether a creature has been in the fight, rather than in reserve or unsummoned all along.
func (f *Fight) Appeared(creature int) bool { return (f.reserve|f.unsummoned)>>creature&1 == 0 }

// Gone reports whether a creature has left the fight, standing or not.
func (f *Fight) Gone(creature int) bool { return (f.away&^f.reserve&^f.unsummoned)>>creature&1 != 0 }

// Form returns what a creature is now.
func (f *Fight) Form(creature int) *compile.Sheet {
	a := f.m.Actors[creature]
	return a.Forms[int(f.env.Vars[a.Form])]
}

// Beaten returns those of the right side who pay rewards: the fallen and, once their side is out, any who still stand.
func (f *Fight) Beaten() (beaten uint64) {
	for _, a := range f.m.Actors {
		if a.Side == compile.Right && f.Appeared(a.Index) && (f.env.Vars[a.HP] <= 0 || f.alive&a.Bit != 0 && f.isOut(compile.Right)) {
			beaten |= a.Bit
		}
	}
	return beaten
}
