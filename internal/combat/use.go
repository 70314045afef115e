package combat

import (
	"math/bits"

	"github.com/steelyard/steelyard/internal/compile"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/rules"
)

// MaxRepeats is the most that repeat, or the target_count of a volley, can be. docs/limits.md states it for users.
const MaxRepeats = 100

func (f *Fight) perform(a *compile.Actor, c choice) {
	if c.option.Ladder != nil {
		f.useLadderPick(a, c)
	} else {
		f.use(a, c.option.Move, c.option.Aim, c, nil)
	}
}

// useLadderPick uses whatever an option's ladder swaps it for. If that cannot be used, the action is wasted.
func (f *Fight) useLadderPick(a *compile.Actor, c choice) {
	o, named := c.option, c.option.Move
	row := f.draw(o.Ladder.Roll)
	_, pool, err := o.Ladder.Definition.Pool(row[0], row[1])
	if err != nil || f.env.Err != nil {
		f.env.Fail(err)
		return
	}
	m := o.Ladder.Moves[pool[f.env.Below(len(pool))]]
	aim := m.Aim
	if o.Aim != named.Aim && m.Reach == named.Reach {
		aim = o.Aim
	}
	if m != named && !f.cooling(m) {
		c.candidates = f.within(m, c.focus)
		for _, test := range [...]*compile.Condition{m.When, m.Requires} {
			if test != nil {
				c.candidates = f.filter(test, c.candidates)
			}
		}
		c.first &= c.candidates
	}
	switch {
	case f.cooling(m):
		f.waste(a, m, named.Cause, ReasonCooldown)
	case c.candidates == 0 || f.exhausted(m):
		f.waste(a, m, named.Cause, ReasonCondition)
	default:
		f.use(a, m, aim, c, named.Cause)
	}
	if named != m && named.Cooling != compile.NoSlot {
		if named.Once.Roll != nil {
			f.assign(&named.Once) // its cooldown may depend on that
		}
		f.env.Vars[named.Cooling] = f.eval(&named.Cooldown) + 1
	}
}

// use carries out a move. named is the ability that a ladder swapped for it, if any.
func (f *Fight) use(a *compile.Actor, m *compile.Move, aim *compile.Aim, c choice, named *compile.Cause) {
	first := c.first
	if first == 0 {
		first = c.candidates
	}
	outer := f.move
	f.move = m
	switch {
	case m.Simple:
		f.noteSwap(m, named)
		f.strike(a, m.Landings[f.aim(aim, first)], named)
	case m.Direct && f.canPay(a, m):
		f.useDirectly(a, m, aim, first, named)
	default:
		f.useFully(a, m, aim, first, c.candidates, named)
	}
	f.move = outer
}

// strike rolls one landing and lands it. If it is the whole of a move, that is noted as used.
func (f *Fight) strike(a *compile.Actor, l *compile.Landing, named *compile.Cause) {
	t := l.Roll.Only.Load()
	if t == nil || !f.quiet {
		if l.Whole {
			f.noteUse(a, l.Cause, l.Target.Member, named)
		}
		if t != nil && f.env.Walk != nil && named == nil && !f.mode.Direct && f.env.Err == nil {
			f.walkStrike(a, l, t)
			return
		}
		outputs := f.drawSlowly(l.Roll)
		f.land(a, l, outputs[0], outputs)
		return
	}
	random := f.env.Rand.Uint64()
	scratched := f.unheeded && f.alive&l.Target.Bit != 0 && f.scratch(l, t.Scratches.Draw(random))
	if !scratched {
		f.landDrawn(a, l, t, random)
	}
}

func (f *Fight) landDrawn(a *compile.Actor, l *compile.Landing, t *compile.Table, random uint64) {
	if l.Whole {
		f.noteUse(a, l.Cause, nil, nil)
	}
	outputs := t.Row(t.Alias.Draw(random))
	f.drawn = t
	f.land(a, l, outputs[0], outputs)
}

// useDirectly uses a move whose landings come out the same whenever they are rolled.
func (f *Fight) useDirectly(a *compile.Actor, m *compile.Move, aim *compile.Aim, targets uint64, named *compile.Cause) {
	var sole *compile.Member
	if !m.Many {
		target := f.aim(aim, targets)
		targets, sole = 1<<target, f.m.Members[target]
	}
	f.noteSwap(m, named)
	f.noteUse(a, m.Cause, sole, named)
	for i := range m.Costs {
		f.spend(a, m, &m.Costs[i], m.Costs[i].Amount.Value)
	}
	f.cool(m, m.Cooldown.Value)
	for ; targets != 0; targets &= targets - 1 {
		f.strike(a, m.Landings[bits.TrailingZeros64(targets)], named)
	}
}

func (f *Fight) useFully(a *compile.Actor, m *compile.Move, aim *compile.Aim, first, candidates uint64, named *compile.Cause) {
	var room [rules.MaxCreatures]uint8
	targets := f.aimAll(room[:0], m, aim, first)
	if m.Once.Roll != nil {
		f.assign(&m.Once)
	}
	bottom := len(f.numbers)
	affordable := f.price(a, m)
	if !affordable {
		f.numbers = f.numbers[:bottom]
		f.wasteOn(a, m, f.soleTarget(m, targets), named, ReasonCost)
		return
	}
	f.noteSwap(m, named)
	f.noteUse(a, m.Cause, f.soleTarget(m, targets), named)
	repeats, cooldown := f.eval(&m.Repeat), f.eval(&m.Cooldown)
	if repeats > MaxRepeats {
		f.limit(m.Action.Span, repeats, MaxRepeats)
	}
	if m.Delay != nil && m.Cause.Kind == compile.CauseAction && f.allowed > 0 && a == f.current() {
		f.env.Vars[f.m.Pace] = f.eval(m.Delay)
	}
	if repeats == 0 {
		targets = targets[:0]
	}
	standing, decided := f.alive&a.Bit, f.decided

	// The first hits are rolled before the cost is paid, so that they see the user as it was.
	blows, together := len(f.blows), m.Many || len(targets) < 2
	rolled := targets
	if !together {
		rolled = targets[:1]
	}
	f.rollBlows(a, m, rolled, len(targets))
	f.pay(a, m, f.numbers[bottom:], cooldown)
	f.landBlows(a, m, blows)
	if !together {
		f.hitInTurn(a, m, targets[1:], len(targets))
	}
	if f.sparring && repeats > 1 {
		repeats = f.putOffRepeats(a, m, targets, repeats)
	}
	struck := setOf(targets)
	for ; repeats > 1 && f.env.Err == nil; repeats-- {
		if !m.Action.SameTarget {
			if candidates&f.reachable(m) == 0 || !f.canGoOn(a) {
				break
			}
			targets = f.aimAll(targets[:0], m, aim, candidates&f.reachable(m))
			struck |= setOf(targets)
		}
		if m.Many {
			f.rollBlows(a, m, targets, len(targets))
			f.landBlows(a, m, blows)
		} else {
			f.hitInTurn(a, m, targets, len(targets))
		}
	}
	f.numbers = f.numbers[:bottom]
	for i := range m.Then {
		if m.Then[i].Regardless || f.alive&standing == standing && (decided || !f.decided) {
			f.useSequel(a, m, &m.Then[i], struck)
		}
	}
}

func setOf(actors []uint8) (set uint64) {
	for _, i := range actors {
		set |= 1 << (i & 63)
	}
	return set
}

func (f *Fight) soleTarget(m *compile.Move, targets []uint8) *compile.Member {
	if m.Many || len(targets) != 1 {
		return nil
	}
	return f.m.Members[targets[0]]
}

// price pushes a move's costs onto f.numbers, and reports whether a can pay them.
func (f *Fight) price(a *compile.Actor, m *compile.Move) bool {
	for i := range m.Costs {
		c := &m.Costs[i]
		amount := f.eval(&c.Amount)
		if !f.affords(a, c, amount) {
			return false
		}
		f.numbers = append(f.numbers, amount)
	}
	return true
}

func (f *Fight) pay(a *compile.Actor, m *compile.Move, prices []float64, cooldown float64) {
	for i := range m.Costs {
		f.spend(a, m, &m.Costs[i], prices[i])
	}
	f.cool(m, cooldown)
	if !m.Action.InPlace {
		f.endStatuses(a, compile.EndsOnAction)
	}
}

func (f *Fight) spend(a *compile.Actor, m *compile.Move, c *compile.Cost, price float64) {
	left := max(c.Min, f.env.Vars[c.Slot]-price)
	f.env.Vars[c.Slot] = left
	if f.recording && price > 0 {
		f.record(Event{Kind: Paid, Actor: a.Member, Cause: m.Cause, Name: c.Name, Amount: price, Left: left})
	}
	if c.Slot == a.HP && left == 0 && f.alive&a.Bit != 0 { // an answer took what it meant to keep
		f.fall(a)
	}
}

func (f *Fight) cool(m *compile.Move, turns float64) {
	if turns > 0 {
		f.env.Vars[m.Cooling] = turns + 1 // one comes off before its next turn's action
	}
}

// useSequel uses one entry of a move's then.
func (f *Fight) useSequel(a *compile.Actor, m *compile.Move, s *compile.Sequel, struck uint64) {
	users := a.Bit
	if s.ByTarget {
		users = struck
	}
	for ; users != 0 && f.env.Err == nil; users &= users - 1 {
		user := f.m.Actors[bits.TrailingZeros64(users)]
		if s.ByTarget && f.alive&user.Bit == 0 {
			continue
		}
		f.rollsBy(user)
		o, candidates := f.firstUsable(user, s.ByActor[user.Index])
		if o == nil {
			continue
		}
		f.sequels++
		if f.sequels > MaxAnswers {
			f.failLoop(m.Action.Span.Errorf("%s keeps leading to further actions, past the limit of %d: give its then a condition or a cost", m.Action.Name, MaxAnswers))
			return
		}
		f.perform(user, choice{option: o, candidates: candidates, focus: anyone})
	}
}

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
