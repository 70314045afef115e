package combat

import (
	"math/bits"

	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/rules"
)

const anyone = ^uint64(0)

// roundoff is how far short of a cost a resource may be, since ten gains of 0.1 should pay for 1.
const roundoff = 1e-9

// useFirst uses the first usable entry, lets others react to it, and reports whether there was one.
func (f *Fight) useFirst(a *actor, entries []entry) bool {
	o, targets := f.firstUsable(a, entries)
	if targets == 0 {
		return false
	}
	if f.perform(a, o, targets, anyone); f.m.reactions {
		f.react(a)
	}
	return true
}

// firstUsable returns the option that a priority list comes to and its candidates, of which there are none if a must wait.
func (f *Fight) firstUsable(a *actor, entries []entry) (*option, uint64) {
	for i := range entries {
		var o *option
		var targets uint64
		switch e := &entries[i]; {
		case e.certain:
			o = &e.options[0]
			targets = o.move.pool & f.alive
		case f.recording:
			o, targets = f.choose(a, e, anyone)
		case f.env.Vars[e.needs.slot] < e.needs.least:
		case e.weights != nil:
			o = &e.options[f.env.Pick(e.weights, e.total)]
			targets = o.move.pool & f.alive
		default:
			o, targets = f.choose(a, e, anyone)
		}
		if targets != 0 {
			return o, targets
		}
	}
	return nil, 0
}

func (f *Fight) perform(a *actor, o *option, candidates, foes uint64) {
	if o.ladder != nil {
		f.climb(a, o, candidates, foes)
	} else {
		f.use(a, o.move, candidates, nil)
	}
}

// choose picks among an entry's usable options, and returns the candidates, or none.
// An action on one enemy is kept to those in foes.
func (f *Fight) choose(a *actor, e *entry, foes uint64) (*option, uint64) {
	if e.when != nil && f.eval(&e.when.once) == 0 {
		for i := range e.options {
			f.pass(a, e.options[i].move, ReasonCondition)
		}
		return nil, 0
	}
	if len(e.options) == 1 && e.options[0].weight.kind == constantScalar {
		return &e.options[0], f.candidates(a, &e.options[0], foes)
	}
	f.weights, f.reach = f.weights[:0], f.reach[:0]
	total, usable, last := 0.0, 0, 0
	for i := range e.options {
		o, weight := &e.options[i], 0.0
		targets := f.candidates(a, o, foes)
		if targets != 0 {
			if weight = f.eval(&o.weight); weight > 0 {
				total, usable, last = total+weight, usable+1, i
			} else {
				f.pass(a, o.move, ReasonCondition)
			}
		}
		f.weights, f.reach = append(f.weights, weight), append(f.reach, targets)
	}
	if usable == 0 {
		return nil, 0
	}
	if usable > 1 {
		last = f.env.Pick(f.weights, total)
		for i := 0; f.recording && i < len(e.options); i++ {
			if i != last && f.weights[i] > 0 {
				f.pass(a, e.options[i].move, ReasonNotPicked)
			}
		}
	}
	return &e.options[last], f.reach[last]
}

// within returns the living creatures that a move may target.
func (f *Fight) within(m *move, foes uint64) uint64 {
	if foes != anyone && !m.many && m.pool&foes != 0 {
		return m.pool & f.alive & foes
	}
	return m.pool & f.alive
}

// candidates returns whom an option can be used on now.
func (f *Fight) candidates(a *actor, o *option, foes uint64) uint64 {
	m := o.move
	targets := f.within(m, foes)
	switch {
	case o.always:
		return targets
	case f.cooling(m):
		return f.pass(a, m, ReasonCooldown)
	case !m.lateCost && o.ladder == nil && !f.price(a, m):
		return f.pass(a, m, ReasonCost)
	}
	for _, test := range o.conditions {
		if targets = f.filter(test, targets); targets == 0 {
			return f.pass(a, m, ReasonCondition)
		}
	}
	return targets
}

func (f *Fight) cooling(m *move) bool { return m.cooling >= 0 && f.env.Vars[m.cooling] > 0 }

// pass notes why a move was not usable, and returns its lack of candidates.
func (f *Fight) pass(a *actor, m *move, reason Reason) uint64 {
	if f.recording {
		f.record(Event{Kind: Passed, Actor: a.member, Cause: m.cause, Reason: reason})
	}
	return 0
}

func (f *Fight) filter(test *condition, targets uint64) uint64 {
	if test.each == nil {
		if f.eval(&test.once) == 0 {
			return 0
		}
		return targets
	}
	for rest := targets; rest != 0; rest &= rest - 1 {
		if i := bits.TrailingZeros64(rest); f.eval(&test.each[i]) == 0 {
			targets &^= 1 << i
		}
	}
	return targets
}

// price works out a move's costs, and reports whether a can pay them. Paying in hp must leave some.
func (f *Fight) price(a *actor, m *move) bool {
	f.prices = f.prices[:0]
	for i := range m.costs {
		c := &m.costs[i]
		amount, held := f.eval(&c.amount), f.env.Vars[c.slot]
		if held < amount-roundoff || c.slot == a.hp && amount >= held {
			return false
		}
		f.prices = append(f.prices, amount)
	}
	return true
}

// aim returns the one target of a move among its candidates.
func (f *Fight) aim(m *move, targets uint64) int {
	best := bits.TrailingZeros64(targets)
	others := targets & (targets - 1)
	switch {
	case others == 0:
	case m.random:
		for range f.env.Below(bits.OnesCount64(targets)) {
			targets &= targets - 1
		}
		best = bits.TrailingZeros64(targets)
	case m.aimsAt != nil:
		highest := m.aimSign * f.env.Vars[m.aimsAt[best]]
		for ; others != 0; others &= others - 1 {
			i := bits.TrailingZeros64(others)
			if score := m.aimSign * f.env.Vars[m.aimsAt[i]]; score > highest {
				best, highest = i, score
			}
		}
	case m.aim != nil:
		highest := f.eval(&m.aim[best])
		for ; others != 0; others &= others - 1 {
			i := bits.TrailingZeros64(others)
			if score := f.eval(&m.aim[i]); score > highest {
				best, highest = i, score
			}
		}
	}
	return best
}

// climb uses whatever an option's ladder swaps it for. If that cannot be used, the action is wasted.
func (f *Fight) climb(a *actor, o *option, candidates, foes uint64) {
	row := f.draw(o.ladder.roll)
	_, pool, err := o.ladder.definition.Pool(row[0], row[1])
	if err != nil || f.env.Err != nil {
		f.env.Fail(err)
		return
	}
	m := o.ladder.moves[pool[f.env.Below(len(pool))]]
	targets, reason := f.within(m, foes), ReasonCondition
	switch {
	case f.cooling(m):
		targets, reason = 0, ReasonCooldown
	case m == o.move:
		targets = candidates
	case m.when != nil:
		targets = f.filter(m.when, targets)
	}
	if targets != 0 {
		f.use(a, m, targets, o.move.cause)
	} else if f.recording {
		f.record(Event{Kind: Wasted, Actor: a.member, Cause: m.cause, Named: o.move.cause, Reason: reason})
	}
	if named := o.move; named != m && named.cooling >= 0 {
		if named.once.roll != nil {
			f.assign(named.once) // its cooldown may depend on that
		}
		f.env.Vars[named.cooling] = f.eval(&named.cooldown) + 1
	}
}

// A blow is a landing that has been rolled and not yet applied.
type blow struct {
	landing *landing
	outputs []float64
	from    *table
	rolls   []formula.Roll
}

// use carries out a move. named is the ability that a ladder swapped for it, if any.
func (f *Fight) use(a *actor, m *move, candidates uint64, named *Cause) {
	if m.simple {
		l := m.landings[f.aim(m, candidates)]
		if f.recording {
			f.record(Event{Kind: Used, Actor: a.member, Target: l.target.member, Cause: m.cause, Named: named})
		}
		f.land(a, l, f.draw(l.roll))
		return
	}
	targets := f.targets(m, candidates)
	if m.once.roll != nil {
		f.assign(m.once)
	}
	affordable := f.price(a, m)
	if f.recording {
		f.recordUse(a, m, targets, named, affordable)
	}
	if !affordable {
		return
	}
	repeats, cooldown := f.eval(&m.repeat), f.eval(&m.cooldown)
	if repeats > MaxRepeats {
		f.limit(m.action.Span, repeats, MaxRepeats)
	}
	if f.blows = f.blows[:0]; repeats > 0 {
		f.rollBlows(m, targets)
	}
	f.pay(a, m, cooldown)
	for f.landBlows(a); repeats > 1 && candidates&f.alive != 0 && f.canGoOn(a); repeats-- {
		f.rollBlows(m, f.targets(m, candidates&f.alive))
		f.landBlows(a)
	}
}

func (f *Fight) recordUse(a *actor, m *move, targets uint64, named *Cause, affordable bool) {
	e := Event{Kind: Used, Actor: a.member, Cause: m.cause, Named: named}
	if !m.many {
		e.Target = f.m.Members[bits.TrailingZeros64(targets)]
	}
	if !affordable {
		e.Kind, e.Reason = Wasted, ReasonCost
	}
	f.record(e)
}

func (f *Fight) targets(m *move, candidates uint64) uint64 {
	if m.many {
		return candidates
	}
	return 1 << f.aim(m, candidates)
}

// rollBlows rolls for every target before any is hit, so that all see the fight as it was.
func (f *Fight) rollBlows(m *move, targets uint64) {
	f.env.Vars[f.plan.targets] = float64(bits.OnesCount64(targets))
	for f.blows = f.blows[:0]; targets != 0; targets &= targets - 1 {
		l := m.landings[bits.TrailingZeros64(targets)]
		outputs := f.draw(l.roll)
		f.blows = append(f.blows, blow{l, outputs, f.drawn, f.env.Trace})
		f.env.Trace = nil
	}
}

func (f *Fight) pay(a *actor, m *move, cooldown float64) {
	for i, amount := range f.prices {
		c := &m.costs[i]
		f.env.Vars[c.slot] = max(0, f.env.Vars[c.slot]-amount)
		if f.recording && amount > 0 {
			f.record(Event{Kind: Paid, Actor: a.member, Cause: m.cause, Name: c.name, Amount: amount, Left: f.env.Vars[c.slot]})
		}
	}
	if cooldown > 0 {
		f.env.Vars[m.cooling] = cooldown + 1 // one comes off before its next turn's action
	}
	f.endStatuses(a, endsOnAction)
}

func (f *Fight) landBlows(a *actor) {
	for i := range f.blows {
		if f.blows[i].outputs[0] > 0 {
			f.endStatuses(a, endsOnDamageDealt)
		}
	}
	for i := range f.blows {
		b := &f.blows[i]
		f.drawn, f.env.Trace = b.from, b.rolls
		f.land(a, b.landing, b.outputs)
	}
}

// react lets each creature that the attacker's action landed on answer it. Reactions trigger none of their own.
func (f *Fight) react(attacker *actor) {
	for attacked := f.attacked; attacked != 0; attacked &= attacked - 1 {
		a := f.m.actors[bits.TrailingZeros64(attacked)]
		damage, standing := f.suffered[a.index], f.alive&a.bit != 0
		if len(a.reactions) == 0 || standing && (f.decided || f.held(a) != nil) {
			continue
		}
		f.env.Vars[f.plan.trigger] = damage
		for i := range a.reactions {
			e := &a.reactions[i]
			if (e.on == rules.OnFalling) == standing || e.on == rules.OnDamaged && damage <= 0 {
				continue
			}
			if o, targets := f.choose(a, e, attacker.bit); targets != 0 {
				f.perform(a, o, targets, attacker.bit)
				break
			}
		}
	}
	f.attacked = 0
	clear(f.suffered[:len(f.m.actors)])
}
