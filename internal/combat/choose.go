package combat

import (
	"math/bits"

	"github.com/steelyard/steelyard/internal/compile"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/rules"
)

const anyone = ^uint64(0)

// A choice is an action that is about to be used. One without an option is to do nothing.
type choice struct {
	option     *compile.Option
	candidates uint64
	first      uint64 // the target of its first hit, if that is settled
	focus      uint64 // whom an action on one target is kept to, where it can be
}

// choose returns what a does next, by whichever of its statuses, its declarations, a chooser or its list has the say.
func (f *Fight) choose(a *compile.Actor) choice {
	f.rollsBy(a)
	list := a.Actions
	switch {
	case f.compelled(a):
		list = a.Instead
	case f.phase == following:
		return f.recall(a)
	case f.mode.Chooser != nil && a.Side == compile.Left:
		if c, chosen := f.mode.Chooser(f); chosen {
			return f.obey(a, c)
		}
	}
	if o, candidates := f.firstUsable(a, list); o != nil {
		return choice{option: o, candidates: candidates, focus: anyone}
	}
	return f.wait(a)
}

// compelled reports whether a status chooses for a.
func (f *Fight) compelled(a *compile.Actor) bool {
	for _, slot := range a.Compulsions {
		if f.env.Vars[slot] != 0 {
			return true
		}
	}
	return false
}

func (f *Fight) wait(a *compile.Actor) choice {
	if f.recording && f.phase != declaring {
		f.record(Event{Kind: Waited, Actor: a.Member})
	}
	return choice{}
}

// firstUsable returns what a priority list comes to, and the candidates, or nil.
func (f *Fight) firstUsable(a *compile.Actor, entries []compile.Entry) (*compile.Option, uint64) {
	for i := range entries {
		var o *compile.Option
		var targets uint64
		switch e := &entries[i]; {
		case f.env.Vars[e.Needs.Slot] < e.Needs.Least:
			f.pass(a, e.Options[0].Move, ReasonCost)
		case e.Certain:
			o = &e.Options[0]
			targets = o.Move.Pool & f.alive
		case e.Conditional:
			o = &e.Options[0]
			if targets = f.filter(o.Conditions[0], o.Move.Pool&f.alive); targets == 0 {
				f.pass(a, o.Move, ReasonCondition)
			}
		case e.Weights != nil:
			o = f.pickFixed(a, e)
			targets = o.Move.Pool & f.alive
		case e.Open(f.env.Vars):
			o, targets = f.pickUsable(a, e, anyone)
		}
		if targets != 0 {
			return o, targets
		}
	}
	return nil, 0
}

// pickFixed picks among options that are all usable, by weights that never change.
func (f *Fight) pickFixed(a *compile.Actor, e *compile.Entry) *compile.Option {
	picked := f.env.Pick(e.Weights, e.Total)
	for i := 0; (f.counts != nil || f.recording) && i < len(e.Options); i++ {
		if i != picked {
			f.pass(a, e.Options[i].Move, ReasonNotPicked)
		}
	}
	return &e.Options[picked]
}

// pickUsable picks among an entry's usable options, and returns the candidates, or none.
func (f *Fight) pickUsable(a *compile.Actor, e *compile.Entry, focus uint64) (*compile.Option, uint64) {
	if e.When != nil && f.eval(&e.When.Once) == 0 {
		for i := range e.Options {
			f.pass(a, e.Options[i].Move, ReasonCondition)
		}
		return nil, 0
	}
	if len(e.Options) == 1 && e.Options[0].Weight.Kind == compile.Constant {
		return &e.Options[0], f.candidates(a, &e.Options[0], focus)
	}
	f.weights, f.reach = f.weights[:0], f.reach[:0]
	total, usable, last := 0.0, 0, 0
	for i := range e.Options {
		o, weight := &e.Options[i], 0.0
		targets := f.candidates(a, o, focus)
		if targets != 0 {
			if weight = f.eval(&o.Weight); weight > 0 {
				total, usable, last = total+weight, usable+1, i
			} else {
				targets = f.pass(a, o.Move, ReasonCondition)
			}
		}
		f.weights, f.reach = append(f.weights, weight), append(f.reach, targets)
	}
	if usable == 0 {
		return nil, 0
	}
	if usable > 1 {
		if e.Within != nil {
			total = rules.Shares(f.weights, *e.Within)
		}
		last = f.env.Pick(f.weights, total)
		for i := range e.Options {
			if i != last && f.reach[i] != 0 {
				f.pass(a, e.Options[i].Move, ReasonNotPicked)
			}
		}
	}
	return &e.Options[last], f.reach[last]
}

// reachable returns those whom a move may target as they are now.
func (f *Fight) reachable(m *compile.Move) uint64 {
	if m.TakesAbsent {
		return m.Pool&f.alive | m.Fallen&f.fallen() | m.Reserve&f.reserve | m.Whatever
	}
	return m.Pool & f.alive
}

// within is reachable, kept to a focus. Those in reserve can be in no focus, and are brought in regardless.
func (f *Fight) within(m *compile.Move, focus uint64) uint64 {
	if focus != anyone && !m.Many && m.Kin&focus != 0 {
		return f.reachable(m) & (focus | f.reserve)
	}
	return f.reachable(m)
}

// candidates returns whom an option can be used on now.
func (f *Fight) candidates(a *compile.Actor, o *compile.Option, focus uint64) uint64 {
	m := o.Move
	targets := f.within(m, focus)
	switch {
	case o.Always:
		return targets
	case f.cooling(m):
		return f.pass(a, m, ReasonCooldown)
	case !m.LateCost && o.Ladder == nil && !f.canPay(a, m):
		return f.pass(a, m, ReasonCost)
	case f.exhausted(m):
		targets = 0
	}
	for i := 0; i < len(o.Conditions) && targets != 0; i++ {
		targets = f.filter(o.Conditions[i], targets)
	}
	if targets == 0 {
		return f.pass(a, m, ReasonCondition)
	}
	return targets
}

func (f *Fight) cooling(m *compile.Move) bool {
	turns := f.env.Vars[m.Cooling]
	return turns > 1 || turns > 0 && (f.phase != declaring || m.Cause.Kind != compile.CauseAction) // one comes off as its turn starts
}

// exhausted reports whether a move summons, and has reached its limit.
func (f *Fight) exhausted(m *compile.Move) bool { return m.Summons != nil && f.atLimit(m.Summons) }

func (f *Fight) filter(test *compile.Condition, targets uint64) uint64 {
	if test.Each == nil {
		if targets == 0 || f.eval(&test.Once) == 0 {
			return 0
		}
		return targets
	}
	for rest := targets; rest != 0; rest &= rest - 1 {
		if i := bits.TrailingZeros64(rest); f.eval(&test.Each[i]) == 0 {
			targets &^= 1 << i
		}
	}
	return targets
}

func (f *Fight) canPay(a *compile.Actor, m *compile.Move) bool {
	for i := range m.Costs {
		if c := &m.Costs[i]; !f.affords(a, c, f.eval(&c.Amount)) {
			return false
		}
	}
	return true
}

// affords reports whether a has enough for one cost. Paying in hp must leave some.
func (f *Fight) affords(a *compile.Actor, c *compile.Cost, amount float64) bool {
	held := f.env.Vars[c.Slot]
	if c.Slot == a.HP {
		return amount < held
	}
	return held-c.Min >= amount || formula.AtLeast(held, amount+c.Min)
}
