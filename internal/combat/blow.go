package combat

import (
	"github.com/steelyard/steelyard/internal/compile"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/rules"
)

// A blow is a landing that has been rolled and not yet applied.
type blow struct {
	landing *compile.Landing
	outputs []float64
	from    *compile.Table
	rolls   []formula.Roll
	turned  bool // it has been redirected
}

// hitInTurn rolls each hit as it lands.
func (f *Fight) hitInTurn(a *compile.Actor, m *compile.Move, targets []uint8, count int) {
	for i := range targets {
		bottom := len(f.blows)
		f.rollBlows(a, m, targets[i:i+1], count)
		f.landBlows(a, m, bottom)
	}
}

// rollBlows rolls for every target before any is hit, so that all see the fight as it was.
func (f *Fight) rollBlows(a *compile.Actor, m *compile.Move, targets []uint8, count int) {
	for _, target := range targets {
		l, turned := m.Landings[target], false
		if f.reachable(m)>>target&1 == 0 {
			continue
		}
		if m.Answered {
			v := f.announce(trigger{moments: rules.Targeted, subject: l.Target, source: a, move: m})
			l, turned = f.intercepted(a, m, l, v), v.redirect != nil
		}
		if l != nil {
			f.env.Vars[f.plan.Targets] = float64(count)
			f.blows = append(f.blows, blow{})
			f.rollBlow(&f.blows[len(f.blows)-1], m, l, turned)
		}
	}
}

func (f *Fight) rollBlow(b *blow, m *compile.Move, l *compile.Landing, turned bool) {
	outputs := f.draw(l.Roll)
	if m.Answered { // an answer may roll it again
		f.numbers = append(f.numbers, outputs...)
		outputs = f.numbers[len(f.numbers)-len(outputs):]
	}
	b.landing, b.outputs, b.from, b.rolls, b.turned = l, outputs, f.drawn, f.env.Trace, turned
	f.env.Trace = nil
}

// intercepted returns where a hit goes once it has been answered, or nil if it goes nowhere.
func (f *Fight) intercepted(a *compile.Actor, m *compile.Move, l *compile.Landing, v verdict) *compile.Landing {
	f.rollsBy(a)
	switch {
	case v.cancelled:
		f.note(Event{Kind: Cancelled, Actor: a.Member, Target: l.Target.Member, Cause: m.Cause})
		return nil
	case v.redirect != nil:
		f.note(Event{Kind: Redirected, Actor: a.Member, Target: v.redirect.Member, Cause: m.Cause})
		return m.Landings[v.redirect.Index]
	}
	return l
}

// landBlows lands those from bottom up, and takes them off the stack.
func (f *Fight) landBlows(a *compile.Actor, m *compile.Move, bottom int) {
	top := len(f.blows)
	for i := bottom; i < top && a.EndsOn&compile.EndsOnDamageDealt != 0 && !m.Action.InPlace; i++ {
		if f.blows[i].outputs[0] > 0 {
			f.endStatuses(a, compile.EndsOnDamageDealt)
		}
	}
	for i := bottom; i < top; i++ {
		if b := &f.blows[i]; m.Answered {
			f.landAnswered(a, m, *b)
		} else {
			f.drawn, f.env.Trace = b.from, b.rolls
			f.land(a, b.landing, b.outputs[0], b.outputs)
		}
	}
	f.blows = f.blows[:bottom]
}

// landAnswered lands a blow between the moments incoming and hit.
func (f *Fight) landAnswered(a *compile.Actor, m *compile.Move, b blow) {
	l, damage := b.landing, b.outputs[0]
	t := trigger{moments: rules.Incoming, subject: l.Target, source: a, move: m, damage: max(0, damage), lets: l.Lets, outputs: b.outputs}
	t.overkill = max(0, damage-f.env.Vars[l.HP])
	v := f.announce(t)
	if b.turned {
		v.redirect = nil
	}
	f.rollsBy(a)
	f.drawn, f.env.Trace = b.from, b.rolls
	if v.cancelled || v.redirect != nil {
		if other := f.intercepted(a, m, l, v); other != nil {
			f.rollBlow(&b, m, other, true)
			f.landAnswered(a, m, b)
		}
		return
	}
	if damage > 0 && v.lessened > 0 {
		f.note(Event{Kind: Lessened, Actor: a.Member, Target: l.Target.Member, Cause: m.Cause, Amount: min(damage, v.lessened)})
		damage = max(0, damage-v.lessened)
	}
	had := f.env.Vars[l.HP]
	t.moments, t.damage = rules.Hit, f.land(a, l, damage, b.outputs)
	t.overkill = max(0, t.damage-had)
	f.announce(t)
	f.rollsBy(a)
}
