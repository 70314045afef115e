package combat

import (
	"math/bits"

	"github.com/steelyard/steelyard/internal/compile"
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
