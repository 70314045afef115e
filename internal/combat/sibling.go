package combat

import (
	"slices"

	"github.com/steelyard/steelyard/internal/compile"
)

// A sibling is a walk's latest branch, if that was a scratch which nothing else in the step could notice.
type sibling struct {
	table   *compile.Table
	outcome int
	slot    int
	hp, p   float64 // before it
}

// walkStrike takes one branch of a landing.
func (f *Fight) walkStrike(a *compile.Actor, l *compile.Landing, t *compile.Table) {
	s := sibling{table: t, slot: l.HP, hp: f.env.Vars[l.HP], p: f.env.Walk.P}
	s.outcome = f.env.Walk.Pick(t.P, 1)
	endsTurn := l.Whole && a.Routine && f.m.Fixed[0] != nil && len(a.Capping) == 0
	if damage := t.ScratchOf(s.outcome); endsTurn && damage >= 0 && float64(damage) < s.hp && f.afflicted&l.Guarded == 0 {
		f.sibling = s
	}
	outputs := t.Row(s.outcome)
	f.drawn = t
	f.land(a, l, outputs[0], outputs)
}

// NextSibling moves the walk on to its next path without playing it, if that differs only in the damage of
// a scratch, and reports whether it did. state is what the fight saved after its step, and is brought up to date.
func (f *Fight) NextSibling(state []float64) bool {
	s := &f.sibling
	if s.table == nil || s.outcome+1 == len(s.table.P) {
		return false
	}
	damage, p := s.table.ScratchOf(s.outcome+1), s.table.P[s.outcome+1]
	if damage < 0 || float64(damage) >= s.hp || p == 0 {
		return false
	}
	s.outcome++
	f.env.Walk.Skip(s.p * p)
	state[stateHead+slices.Index(f.m.Live, s.slot)] = s.hp - float64(damage)
	return true
}
