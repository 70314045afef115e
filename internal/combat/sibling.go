package combat

import (
	"slices"

	"github.com/steelyard/steelyard/internal/compile"
)

// A sibling is a walk's latest branch, if all that it did was move hit points in a way that nothing else in the step could notice.
type sibling struct {
	landing *compile.Landing
	table   *compile.Table
	outcome int
	hp, p   float64 // before it
}

// hpAfter returns the hit points that an outcome leaves, or 0 if it does more than move them.
func (s *sibling) hpAfter(outcome int) float64 {
	if l := s.landing; l.OnlyHeals() {
		return s.hp + max(0, min(s.table.Row(outcome)[l.Effects[0].Output], l.Target.MaxHP.Value-s.hp))
	}
	if damage := s.table.ScratchOf(outcome); damage >= 0 {
		return max(0, s.hp-float64(damage))
	}
	return 0
}

// walkStrike takes one branch of a landing.
func (f *Fight) walkStrike(a *compile.Actor, l *compile.Landing, t *compile.Table) {
	s := sibling{landing: l, table: t, hp: f.env.Vars[l.HP], p: f.env.Walk.P}
	s.outcome = f.env.Walk.Pick(t.P, 1)
	endsStep := l.Last && a.Routine && f.m.Fixed[0] != nil && len(a.Capping) == 0
	if endsStep && f.afflicted&l.Guarded == 0 && s.hpAfter(s.outcome) > 0 {
		f.sibling = s
	}
	outputs := t.Row(s.outcome)
	f.drawn = t
	f.land(a, l, outputs[0], outputs)
}

// NextSibling moves the walk on to its next path without playing it, if that differs only in somebody's hit points,
// and reports whether it did. state is what the fight saved after its step, and is brought up to date.
func (f *Fight) NextSibling(state []float64) bool {
	s := &f.sibling
	if s.table == nil || s.outcome+1 == len(s.table.P) {
		return false
	}
	hp, p := s.hpAfter(s.outcome+1), s.table.P[s.outcome+1]
	if hp == 0 || p == 0 {
		return false
	}
	s.outcome++
	f.env.Walk.Skip(s.p * p)
	state[stateHead+slices.Index(f.m.Live, s.landing.HP)] = hp
	return true
}
