package combat

import (
	"github.com/steelyard/steelyard/internal/compile"
	"github.com/steelyard/steelyard/internal/rules"
)

func (f *Fight) applyStatus(by *compile.Actor, e *compile.Effect, outputs []float64, cause *compile.Cause) {
	a, s, vars := e.On, e.Status, f.env.Vars
	stacks, turns, shield := outputs[0], outputs[1], outputs[2]
	isNew, kind := vars[s.Present] == 0, Applied
	switch {
	case stacks < 0 && isNew, stacks > 0 && turns == 0:
		return
	case stacks < 0 && vars[s.Stacks]+stacks <= 0:
		f.endStatus(a, s)
		return
	case stacks < 0:
		vars[s.Stacks], kind = vars[s.Stacks]+stacks, Reduced
	default:
		f.afflicted |= a.Bit
		vars[s.Present], vars[s.Turns], vars[s.Shield] = 1, turns, shield
		vars[s.Stacks] = max(vars[s.Stacks], min(e.Max.Value, vars[s.Stacks]+stacks))
		for i, slot := range s.Sources {
			vars[slot] = outputs[3+i]
		}
	}
	if f.recording {
		f.record(Event{Kind: kind, Actor: by.Member, Target: a.Member, Cause: cause, Name: s.Status.Name, Amount: vars[s.Stacks], Left: vars[s.Turns]})
	}
	if isNew && s.Moments&rules.Applied != 0 {
		f.queue = append(f.queue, trigger{moments: rules.Applied, subject: a, source: by, status: s})
	}
	if len(s.Caps) > 0 {
		f.cutBack(a, s.Caps)
	}
}

func (f *Fight) endStatus(a *compile.Actor, s *compile.Borne) {
	vars := f.env.Vars
	vars[s.Present], vars[s.Stacks], vars[s.Turns], vars[s.Shield] = 0, 0, 0, 0
	for _, slot := range s.Sources {
		vars[slot] = 0
	}
	if f.recording {
		f.record(Event{Kind: Ended, Actor: a.Member, Name: s.Status.Name})
	}
	f.queueEnded(a, s)
	if len(s.Caps) > 0 {
		f.cutBack(a, s.Caps)
	}
}

func (f *Fight) queueEnded(a *compile.Actor, s *compile.Borne) {
	if s.Moments&rules.Ended != 0 {
		f.queue = append(f.queue, trigger{moments: rules.Ended, subject: a, status: s})
	}
}

// tickStatuses has each status that ticks at a moment lose a turn and have its effects. Those of the fallen lie still.
func (f *Fight) tickStatuses(a *compile.Actor, moment rules.Moment) {
	vars := f.env.Vars
	f.rollsBy(a)
	for i := range a.Statuses {
		if s := &a.Statuses[i]; vars[s.Present] != 0 && s.Tick == moment && f.alive&a.Bit != 0 {
			if vars[s.Turns] > 0 {
				vars[s.Turns]--
			}
			if s.Effects != nil {
				f.strike(a, s.Effects, nil)
			}
		}
	}
	f.answerAftermath()
}

// expireStatuses ends those that have no turns left and go at this moment.
func (f *Fight) expireStatuses(a *compile.Actor, moment rules.Moment) {
	vars := f.env.Vars
	f.afflicted &^= a.Bit
	for i := range a.Statuses {
		switch s := &a.Statuses[i]; {
		case vars[s.Present] == 0:
		case vars[s.Turns] == 0 && s.Expire == moment:
			f.endStatus(a, s)
		default:
			f.afflicted |= a.Bit
		}
	}
	f.answerAftermath()
}

func (f *Fight) endStatuses(a *compile.Actor, on compile.Ending) {
	if a.EndsOn&on == 0 {
		return
	}
	for i := range a.Statuses {
		if s := &a.Statuses[i]; s.EndsOn&on != 0 && f.env.Vars[s.Present] != 0 {
			f.endStatus(a, s)
		}
	}
}

// heldBy returns the status that stops a from acting, if any.
func (f *Fight) heldBy(a *compile.Actor) *rules.Status {
	for _, s := range a.Holding {
		if f.env.Vars[s.Present] != 0 && f.eval(&s.Skip) != 0 {
			return s.Status
		}
	}
	return nil
}

// surelyHeld is heldBy without the statuses that roll for it, which do so only as a would act.
func (f *Fight) surelyHeld(a *compile.Actor) bool {
	for _, s := range a.Holding {
		if f.env.Vars[s.Present] != 0 && s.Skip.Kind != compile.Rolled && f.eval(&s.Skip) != 0 {
			return true
		}
	}
	return false
}

// absorb returns what is left of damage after a's shields, which soak it up in the order the ruleset defines them.
func (f *Fight) absorb(a *compile.Actor, damage float64) float64 {
	for i := range a.Statuses {
		shield := &f.env.Vars[a.Statuses[i].Shield]
		soaked := min(damage, *shield)
		*shield, damage = *shield-soaked, damage-soaked
	}
	return damage
}

// endSpent ends the statuses that damage ends, and shields that have nothing left.
func (f *Fight) endSpent(a *compile.Actor) {
	for i := range a.Statuses {
		s := &a.Statuses[i]
		if f.env.Vars[s.Present] != 0 && (s.EndsOn&compile.EndsOnDamageTaken != 0 || s.Shield != compile.NoSlot && f.env.Vars[s.Shield] == 0) {
			f.endStatus(a, s)
		}
	}
}
