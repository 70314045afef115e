package combat

import "github.com/steelyard/steelyard/internal/compile"

// This file tells whoever observes a fight what happens: as counts, or as events.

// note is for what happens seldom. What happens often has a function of its own, which makes no Event unless one is kept.
func (f *Fight) note(e Event) {
	if f.counts != nil {
		f.counts.Event(&e, 1, 0)
	}
	if f.recording {
		f.record(e)
	}
}

func (f *Fight) record(e Event) {
	f.Events = append(f.Events, e)
	f.stamp(&f.Events[len(f.Events)-1])
}

// emit is record for the commonest events, which the caller fills in where they lie.
func (f *Fight) emit(kind EventKind, a *compile.Actor, target *compile.Member, cause *compile.Cause) *Event {
	f.Events = append(f.Events, Event{})
	e := &f.Events[len(f.Events)-1]
	e.Kind, e.Actor, e.Target, e.Cause = kind, a.Member, target, cause
	f.stamp(e)
	return e
}

func (f *Fight) stamp(e *Event) {
	e.Stage, e.Round = f.m.Stage, f.round
	if f.m.Timeline && f.round > 0 {
		e.Tick = (f.round-1)*f.plan.Rules.RoundLength + int(f.env.Vars[f.m.Tick])
	}
	e.Rolls, f.env.Trace = f.env.Trace, nil
}

// rollsBy says who makes the next rolls, so that those of the one before are never shown under another.
func (f *Fight) rollsBy(a *compile.Actor) {
	if f.env.Tracing {
		f.changeRoller(a)
	}
}

func (f *Fight) changeRoller(a *compile.Actor) {
	if a != f.roller && f.roller != nil && len(f.env.Trace) > 0 {
		f.record(Event{Kind: Rolled, Actor: f.roller.Member})
	}
	f.roller = a
}

// pass notes why a move was not usable, and returns its lack of candidates.
func (f *Fight) pass(a *compile.Actor, m *compile.Move, reason Reason) uint64 {
	if f.counts != nil {
		f.counts.Causes[m.Cause.Index].Passed[reason]++
	} else if f.recording {
		f.recordPass(a, m, reason)
	}
	return 0
}

func (f *Fight) recordPass(a *compile.Actor, m *compile.Move, reason Reason) {
	f.record(Event{Kind: Passed, Actor: a.Member, Cause: m.Cause, Reason: reason})
}

// waste notes that a move came to nothing, and returns the choice to do nothing.
func (f *Fight) waste(a *compile.Actor, m *compile.Move, named *compile.Cause, reason Reason) choice {
	f.wasteOn(a, m, nil, named, reason)
	return choice{}
}

func (f *Fight) wasteOn(a *compile.Actor, m *compile.Move, target *compile.Member, named *compile.Cause, reason Reason) {
	f.note(Event{Kind: Wasted, Actor: a.Member, Target: target, Cause: m.Cause, Named: named, Reason: reason})
}

func (f *Fight) noteUse(a *compile.Actor, cause *compile.Cause, target *compile.Member, named *compile.Cause) {
	if f.counts != nil {
		f.counts.Causes[cause.Index].Uses++
	} else if f.recording {
		f.emit(Used, a, target, cause).Named = named
	}
}

func (f *Fight) noteSwap(m *compile.Move, named *compile.Cause) {
	if named != nil && f.counts != nil && named != m.Cause {
		f.counts.Causes[named.Index].Swapped++
	}
}

func (f *Fight) noteHit(by, target *compile.Actor, cause *compile.Cause, damage, absorbed float64) {
	largest := -1.0
	if f.drawn != nil {
		largest = f.drawn.Largest
	}
	if f.counts != nil {
		f.counts.taken(target.Member, max(damage, largest))
	}
	switch {
	case f.recording:
		e := f.emit(Hit, by, target.Member, cause)
		e.Amount, e.Absorbed, e.Left, e.Largest = damage, absorbed, f.env.Vars[target.HP], largest
	case by != target || isDealt(cause, target.Member):
		f.counts.Causes[cause.Index].hit(damage, largest, 1)
	}
}

func (f *Fight) noteHealing(by, target *compile.Actor, cause *compile.Cause, gained float64) {
	if f.counts != nil {
		f.counts.Causes[cause.Index].Healing += gained
	} else if f.recording {
		f.record(Event{Kind: Healed, Actor: by.Member, Target: target.Member, Cause: cause, Amount: gained, Left: f.env.Vars[target.HP]})
	}
}

func (f *Fight) noteFall(a *compile.Actor) {
	again := f.env.Vars[a.Fell] != 0
	if a.Fell != compile.NoSlot {
		f.env.Vars[a.Fell] = 1
	}
	if f.counts != nil && f.round == 1 && !again {
		f.counts.FellInRoundOne[f.m.Stage][a.Member.Index]++
	} else if f.recording {
		f.record(Event{Kind: Fell, Actor: a.Member, Again: again})
	}
}
