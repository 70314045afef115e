package combat

import "github.com/steelyard/steelyard/internal/formula"

// land applies the outputs of a landing's roll. by is the creature whose action or turn it is.
func (f *Fight) land(by *actor, l *landing, outputs []float64) {
	target, damage := l.target, outputs[0]
	hp := &f.env.Vars[target.hp]
	lost := damage
	if damage >= 0 && *hp > damage && !target.guarded && f.uneventful {
		*hp -= damage
	} else {
		lost = f.hit(by, target, damage, l.harms, l.cause)
	}
	for i := range l.effects {
		e := &l.effects[i]
		if amount := outputs[e.output]; amount != 0 && f.alive&e.on.bit != 0 {
			f.affect(by, e, outputs[e.output:], lost, l.cause)
		}
	}
}

// hit does damage, which may be none or negative, and returns the hit points that the target lost.
func (f *Fight) hit(by, target *actor, damage float64, harms bool, cause *Cause) float64 {
	if f.alive&target.bit == 0 {
		return 0
	}
	largest := -1.0
	if f.drawn != nil {
		largest = f.drawn.largest
	}
	if f.m.reactions && by.side != target.side {
		f.attacked |= target.bit
	}
	if damage < 0 {
		f.heal(by, target, -damage, cause)
		return 0
	}
	through := damage
	if target.guarded && damage > 0 {
		through = f.absorb(target, damage)
	}
	hp := &f.env.Vars[target.hp]
	lost := min(through, *hp)
	*hp -= lost
	if by.side != target.side && f.m.reactions {
		f.suffered[target.index] += through
	}
	if f.recording && harms {
		f.record(Event{Kind: Hit, Actor: by.member, Target: target.member, Cause: cause, Amount: damage, Absorbed: damage - through, Left: *hp, Largest: largest})
	}
	if target.guarded && damage > 0 {
		f.endSpent(target)
	}
	if *hp <= 0 {
		f.fall(target)
	}
	return lost
}

// absorb returns what is left of damage after a's shields, which soak it up in the order the ruleset defines them.
func (f *Fight) absorb(a *actor, damage float64) float64 {
	for i := range a.borne {
		shield := &f.env.Vars[a.borne[i].shield]
		soaked := min(damage, *shield)
		*shield, damage = *shield-soaked, damage-soaked
	}
	return damage
}

// endSpent ends the statuses that damage ends, and shields that have nothing left.
func (f *Fight) endSpent(a *actor) {
	for i := range a.borne {
		b := &a.borne[i]
		if f.env.Vars[b.present] != 0 && (b.endsOn&endsOnDamageTaken != 0 || b.status.Absorb != nil && f.env.Vars[b.shield] == 0) {
			f.endStatus(a, &b.bearing)
		}
	}
}

func (f *Fight) fall(a *actor) {
	f.alive &^= a.bit
	f.decided = f.decided || f.alive&f.m.sides[a.side] == 0
	for _, slot := range a.cleared {
		f.env.Vars[slot] = 0
	}
	if f.recording {
		f.record(Event{Kind: Fell, Actor: a.member})
	}
}

func (f *Fight) affect(by *actor, e *effect, outputs []float64, lost float64, cause *Cause) {
	switch amount := outputs[0]; e.kind {
	case healEffect:
		f.heal(by, e.on, amount, cause)
	case drainEffect:
		if drained := formula.Floor(float64(lost * amount)); drained > 0 {
			f.heal(by, e.on, drained, cause)
		}
	case damageEffect:
		f.drawn = nil
		f.hit(by, e.on, amount, true, cause)
	case changeEffect:
		f.change(e.on, e.resource, e.slot, amount, f.eval(&e.max), cause)
	case removeEffect:
		if f.env.Vars[e.bearing.present] != 0 {
			f.endStatus(e.on, e.bearing)
		}
	case applyEffect:
		f.applyStatus(by, e, outputs, cause)
	}
}

func (f *Fight) heal(by, target *actor, amount float64, cause *Cause) {
	hp := &f.env.Vars[target.hp]
	gained := max(0, min(amount, f.eval(&target.maxHP)-*hp))
	*hp += gained
	if f.recording {
		f.record(Event{Kind: Healed, Actor: by.member, Target: target.member, Cause: cause, Amount: gained, Left: *hp})
	}
}

// change adds to a resource, within 0 and its max. One that is already over its max is not cut back.
func (f *Fight) change(a *actor, name string, slot int, amount, most float64, cause *Cause) {
	before := f.env.Vars[slot]
	after := before + amount
	if after > most && amount > 0 {
		after = max(before, most)
	} else if after < 0 {
		after = 0
	}
	f.env.Vars[slot] = after
	if f.recording && after != before {
		f.record(Event{Kind: Changed, Actor: a.member, Cause: cause, Name: name, Amount: after - before, Left: after})
	}
}

func (f *Fight) applyStatus(by *actor, e *effect, outputs []float64, cause *Cause) {
	b, vars := e.bearing, f.env.Vars
	stacks, turns, shield := outputs[0], outputs[1], outputs[2]
	if turns == 0 {
		return
	}
	f.afflicted |= e.on.bit
	vars[b.present], vars[b.turns], vars[b.shield] = 1, turns, shield
	vars[b.stacks] = max(vars[b.stacks], min(e.max.value, vars[b.stacks]+stacks))
	for i, slot := range b.sources {
		vars[slot] = outputs[3+i]
	}
	if f.recording {
		f.record(Event{Kind: Applied, Actor: by.member, Target: e.on.member, Cause: cause, Name: b.status.Name, Amount: vars[b.stacks], Left: turns})
	}
}

func (f *Fight) endStatuses(a *actor, on ending) {
	if a.endsOn&on == 0 {
		return
	}
	for i := range a.borne {
		if b := &a.borne[i]; b.endsOn&on != 0 && f.env.Vars[b.present] != 0 {
			f.endStatus(a, &b.bearing)
		}
	}
}

func (f *Fight) endStatus(a *actor, b *bearing) {
	vars := f.env.Vars
	vars[b.present], vars[b.stacks], vars[b.turns], vars[b.shield] = 0, 0, 0, 0
	for _, slot := range b.sources {
		vars[slot] = 0
	}
	if f.recording {
		f.record(Event{Kind: Ended, Actor: a.member, Name: b.status.Name})
	}
}
