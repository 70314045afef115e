package compile

import (
	"slices"

	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/rules"
)

// Triggers say who in a matchup answers what.
type Triggers struct {
	Moments   rules.Moment // all that anyone answers
	Onlooked  rules.Moment // those that a creature answers when they are another's
	Answerers uint64       // those with reactions or hooks
	Scripts   []Script
	Ticks     rules.Moment // when any status ticks or expires
}

// A Script is the hooks of a group, and the member that runs them.
type Script struct {
	Actor *Actor
	Hooks []Entry
}

// TriggerSlots are what formulas see as trigger. They run from Damage up to End, so they can be put aside as one.
type TriggerSlots struct {
	Damage, Overkill, Reaction, Source, Subject int
	Tags, Lets                                  int // the first of each, in the order of the ruleset's TriggerTags and TriggerLets
	End                                         int
}

func (c *compiler) triggerSlots() {
	t := &c.plan.Trigger
	t.Damage, t.Reaction, t.Source, t.Subject = c.b.NewVar(), c.b.NewVar(), c.b.NewVar(), c.b.NewVar()
	t.Overkill = c.b.NewVar()
	c.domains[t.Reaction], t.Tags = upTo(1), c.b.Vars()
	for range c.plan.Rules.TriggerTags {
		c.domains[c.b.NewVar()] = upTo(1)
	}
	t.Lets = c.b.Vars()
	for range c.plan.Rules.TriggerLets {
		c.b.NewVar()
	}
	t.End = c.b.Vars()
}

// answers compiles reactions or hooks, and notes what they answer.
func (c *compiler) answers(list []rules.Entry, s scene, kind string) []Entry {
	s.role = role{kind: kind, scripted: s.scripted}
	entries := c.entries(list, s)
	for i := range entries {
		c.m.Moments |= entries[i].On
		if !s.scripted && entries[i].Of != s.self.Bit {
			c.m.Onlooked |= entries[i].On
		}
		if !s.scripted {
			s.self.Moments, c.m.Answerers = s.self.Moments|entries[i].On, c.m.Answerers|s.self.Bit
		}
	}
	return entries
}

// trigger resolves a mention of what a reaction or a hook answers. Elsewhere it is 0.
func (c *compiler) trigger(s scene, ref *formula.Expr, keys []*formula.Node) (*formula.Node, error) {
	t, r := &c.plan.Trigger, c.plan.Rules
	switch part := ref.Path[1]; {
	case s.kind != CauseReaction && s.kind != CauseHook:
		return formula.Const(0), nil
	case part == "damage":
		return formula.Var(t.Damage), nil
	case part == "overkill":
		return formula.Var(t.Overkill), nil
	case part == "reaction":
		return formula.Var(t.Reaction), nil
	case len(ref.Path) == 2:
		return formula.Var(t.Lets + slices.Index(r.TriggerLets, part)), nil
	case part == "has":
		return formula.Var(t.Tags + slices.Index(r.TriggerTags, ref.Path[2])), nil
	case part == "source":
		return c.whoever(t.Source, s, ref, keys), nil
	}
	return c.whoever(t.Subject, s, ref, keys), nil
}

// whoever reads a stat of the actor whose index is in a slot. One that lacks it is an error only if it is the one.
func (c *compiler) whoever(slot int, s scene, ref *formula.Expr, keys []*formula.Node) (n *formula.Node) {
	for _, a := range c.m.Actors {
		own, err := c.mention(s, a, ref, ref.Path[2:], keys)
		if err != nil {
			own = formula.Fail(err)
		}
		if n == nil {
			n = own
		} else {
			n = formula.If(formula.Equal(formula.Var(slot), formula.Const(float64(a.Index))), own, n)
		}
	}
	return n
}
