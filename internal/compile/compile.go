package compile

import (
	"fmt"
	"slices"

	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/rules"
)

// A compiler builds a Plan. Its first error sticks, and what it builds after that is never run.
type compiler struct {
	plan    *Plan
	options Options
	b       *formula.Builder
	err     error
	prospects

	read          map[int]bool      // the slots that some formula reads
	changing      map[int]bool      // those whose value carries from one turn to the next
	counters      map[int]bool      // those of resources
	domains       map[int][]float64 // the values that a slot can take, if they are few
	parts, tables int               // made so far
	rolls         []*Roll
	all           []*Body
	matchups      []*Matchup // but not those of repeated stages
	causes        map[causeKey]*Cause

	m     *Matchup // the one being compiled
	pools map[poolKey]*Pool
}

type causeKey struct {
	member     *Member
	name, kind string
}

func newCompiler(p *Plan, options Options) *compiler {
	c := &compiler{
		plan: p, options: options, b: &formula.Builder{Globals: p.Rules.Globals},
		read: map[int]bool{}, changing: map[int]bool{}, counters: map[int]bool{}, domains: map[int][]float64{}, causes: map[causeKey]*Cause{},
	}
	c.b.NewVar() // NoSlot
	p.Round, p.TurnActions, p.Targets = c.b.NewVar(), c.b.NewVar(), c.b.NewVar()
	c.changing[p.Round] = true
	c.triggerSlots()
	return c
}

func (c *compiler) fail(err error) {
	if c.err == nil {
		c.err = err
	}
}

// Limits on a plan and its fights. docs/limits.md states them for users.
const (
	MaxParts          = 150_000 // pairings of an action and a target, over all line-ups
	MaxStatuses       = 200     // that can land on one side
	MaxSummoned       = 30      // by one effect, on one side
	MaxForms          = 32      // that one creature can take
	MaxActionsPerTurn = 100
	MaxDeclared       = 10 // actions a turn, under declared order, unless their number is fixed
)

func (c *compiler) grow(parts int) {
	c.parts += parts
	if c.parts > MaxParts && c.err == nil {
		c.err = fmt.Errorf("this fight has more than the limit of %d pairings of an action and a target: use fewer creatures, actions or line-ups", MaxParts)
	}
}

func (c *compiler) cause(a *Actor, name, kind string) *Cause {
	key := causeKey{a.Member, name, kind}
	if c.causes[key] == nil {
		cause, stage := &Cause{Index: len(c.plan.Causes), Member: a.Member, Name: name, Kind: kind}, c.plan.Stages[c.m.Stage]
		c.causes[key], stage.Causes, c.plan.Causes = cause, append(stage.Causes, cause), append(c.plan.Causes, cause)
	}
	return c.causes[key]
}

func (c *compiler) matchup(m *Matchup, right []*Body, rests []*rules.Rest) {
	c.m, m.Listed, m.Comings, m.Revivals = m, len(m.Party.Bodies)+len(right), c.comings || m.Draws != nil, c.revivals
	if c.matchups = append(c.matchups, m); m.Draws != nil {
		m.Foes = c.variable(&m.Variables, Variable{Name: "foes"})
	}
	bodies := c.withSummoned(slices.Concat(m.Party.Bodies, right))
	if c.err != nil {
		return
	}
	for _, b := range bodies {
		c.addActor(b)
	}
	for _, a := range m.Actors {
		c.grow(len(a.Statuses))
		if c.err != nil {
			return
		}
		c.actor(a)
	}
	for _, a := range m.Actors[:len(m.Party.Bodies)] {
		for _, rest := range rests {
			a.Rests = append(a.Rests, c.rest(a, rest))
		}
	}
	// Only a creature that can be healed needs its max_hp, which is otherwise one less thing to keep.
	for _, a := range m.Actors {
		if a.healable {
			a.MaxHP = c.maxOf(a, rules.HP)
		}
	}
	c.order()
}

// finish does what needs to know every slot that is read.
func (c *compiler) finish() {
	if c.options.Aftermath && !c.options.unstaked && len(c.plan.Rules.Rewards) > 0 {
		c.keepRewards(c.matchups)
	}
	for i, b := range c.all {
		c.spawn(i, b)
	}
	most := 0
	for _, m := range c.matchups {
		c.gatherState(m)
		c.analyse(m)
		if c.options.Aftermath {
			c.keepLastStatuses(m)
			c.keepFalls(m)
		}
		most = max(most, len(m.Actors))
	}
	for _, slot := range []int{c.plan.Targets, c.plan.Trigger.Source, c.plan.Trigger.Subject} {
		c.domains[slot] = upTo(most)
	}
	c.domains[c.plan.TurnActions] = upTo(MaxActionsPerTurn)
	for _, r := range c.rolls {
		c.key(r)
	}
	c.plan.Slots = c.b.Vars()
}
