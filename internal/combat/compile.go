package combat

import (
	"fmt"
	"maps"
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

	possible      [2][]*rules.Status // the statuses that each side may come to bear
	read          map[int]bool       // the variables that some formula reads
	changing      map[int]bool       // those whose value carries from one turn to the next
	domains       map[int][]float64  // the values that a variable can take, if they are few
	parts, tables int                // made so far
	rolls         []*roll
	all           []*body
	causes        map[causeKey]*Cause

	m *Matchup // the one being compiled
}

type causeKey struct {
	member     *Member
	name, kind string
}

func newCompiler(p *Plan) *compiler {
	c := &compiler{
		plan: p, b: &formula.Builder{Globals: p.Rules.Globals},
		read: map[int]bool{}, changing: map[int]bool{}, domains: map[int][]float64{}, causes: map[causeKey]*Cause{},
	}
	p.round, p.turnActions, p.targets, p.trigger = c.state(), c.b.NewVar(), c.b.NewVar(), c.b.NewVar()
	return c
}

func (c *compiler) fail(err error) {
	if c.err == nil {
		c.err = err
	}
}

// Limits on one plan. docs/limits.md states them for users.
const (
	MaxParts    = 150_000 // pairings of an action and a target, over all line-ups
	MaxStatuses = 200     // that can land on one side
)

func (c *compiler) grow(parts int) {
	if c.parts += parts; c.parts > MaxParts && c.err == nil {
		c.err = fmt.Errorf("this fight has more than the limit of %d pairings of an action and a target: use fewer creatures, actions or line-ups", MaxParts)
	}
}

// state returns a new variable that lasts from turn to turn.
func (c *compiler) state() int {
	slot := c.b.NewVar()
	c.changing[slot] = true
	return slot
}

// reads notes that a formula which will be run reads a variable.
func (c *compiler) reads(slot int) {
	c.read[slot] = true
	if c.changing[slot] {
		c.m.Stateless = false
	}
}

func (c *compiler) cause(a *actor, name, kind string) *Cause {
	key := causeKey{a.member, name, kind}
	if c.causes[key] == nil {
		stage := c.plan.Stages[c.m.Stage]
		c.causes[key] = &Cause{Index: len(stage.Causes), Member: a.member, Name: name, Kind: kind}
		stage.Causes = append(stage.Causes, c.causes[key])
	}
	return c.causes[key]
}

// findStatuses works out which statuses can land on each side, so that no others cost anything.
func (c *compiler) findStatuses(e *rules.Encounter) {
	var note func(side int, effects *rules.Effects)
	note = func(side int, effects *rules.Effects) {
		for _, application := range effects.Apply {
			if status := application.Status; c.err == nil && !slices.Contains(c.possible[side], status) {
				if len(c.possible[side]) == MaxStatuses {
					c.fail(status.Span.Errorf("with this one, a side can bear more than the limit of %d different statuses", MaxStatuses))
				}
				c.possible[side] = append(c.possible[side], status)
				note(side, &status.Effects)
			}
		}
	}
	seen := map[*rules.Creature]int{}
	noteSide := func(side int, lineups []rules.Lineup) {
		for _, lineup := range lineups {
			for _, creature := range lineup.Creatures {
				if seen[creature]&(1<<side) == 0 {
					seen[creature] |= 1 << side
					eachEffect(creature, side, note)
				}
			}
		}
	}
	for i, state := range c.options.States {
		for _, status := range state.Borne() {
			note(min(Right, i/len(e.Left[0].Creatures)), &rules.Effects{Apply: []rules.Application{{Status: status}}})
		}
	}
	noteSide(Left, e.Left)
	for _, stage := range e.Stages {
		noteSide(Right, stage.Lineups)
		for _, rest := range stage.Rests {
			note(Left, &rest.Effects)
		}
	}
	for _, statuses := range c.possible {
		slices.SortFunc(statuses, func(a, b *rules.Status) int { return a.Index - b.Index })
	}
}

// eachEffect visits all that a creature might do, with the side that it would befall.
func eachEffect(creature *rules.Creature, side int, visit func(side int, effects *rules.Effects)) {
	for i := range creature.EachTurn {
		visit(side, &creature.EachTurn[i].Effects)
	}
	for _, entry := range creature.Entries() {
		for _, option := range entry.Options {
			for _, action := range append(rules.Swaps(option.Action, creature.Template.Ladders), option.Action) {
				visit(side, &action.Self)
				if action.Target != rules.TargetEnemy && action.Target != rules.TargetEnemies {
					visit(side, &action.Effects)
				}
				if action.Target != rules.TargetSelf && action.Target != rules.TargetAlly && action.Target != rules.TargetAllies {
					visit(1-side, &action.Effects)
				}
			}
		}
	}
}

func (c *compiler) bodies(creatures []*rules.Creature, side int) []*body {
	var bodies []*body
	for _, creature := range creatures {
		sheet, err := newSheet(c.b, creature)
		c.fail(err)
		if c.grow(len(c.possible[side])); c.err != nil {
			return nil
		}
		b := &body{Sheet: sheet, side: side, hp: c.state(), cooldowns: map[*rules.Action]int{}}
		for range creature.Resources {
			b.resources = append(b.resources, c.state())
		}
		for _, status := range c.possible[side] {
			b.statuses = append(b.statuses, c.bearing(status))
		}
		bodies = append(bodies, b)
	}
	c.all = append(c.all, bodies...)
	return bodies
}

func (c *compiler) bearing(status *rules.Status) *bearing {
	b := &bearing{status: status, present: c.state(), stacks: c.state(), turns: c.state(), shield: c.state()}
	for range status.Sources {
		b.sources = append(b.sources, c.state())
	}
	for _, name := range status.EndsOn {
		b.endsOn |= endings[name]
	}
	c.domains[b.present] = upTo(1)
	if most := c.maxStacks(status); status.MaxStacks != nil && most < maxDomain {
		c.domains[b.stacks] = upTo(int(most))
	}
	return b
}

func (c *compiler) maxStacks(status *rules.Status) float64 {
	if status.MaxStacks == nil {
		return rules.MaxStacks
	}
	most, constant := c.build(status.MaxStacks, scene{}).Constant()
	if !constant || most < 1 {
		c.fail(status.MaxStacks.Span.Errorf("max_stacks must be one number, 1 or more"))
	}
	return max(1, formula.Floor(most))
}

func (c *compiler) matchup(m *Matchup, right []*body, rests []*rules.Rest) {
	if c.err != nil {
		return
	}
	c.m, m.Stateless = m, !slices.ContainsFunc(c.options.States, func(s State) bool { return s.HP <= 0 || len(s.Borne()) > 0 })
	for i, b := range slices.Concat(m.Party.bodies, right) {
		member := c.plan.Stages[m.Stage].member(b, m.Members)
		m.Members = append(m.Members, member)
		m.actors = append(m.actors, &actor{body: b, index: i, bit: 1 << i, member: member, hp: b.hp, moves: map[moveKey]*move{}})
		m.sides[b.side] |= 1 << i
	}
	for _, a := range m.actors {
		if c.grow(len(a.statuses)); c.err != nil {
			return
		}
		c.actor(a)
		if a.side == Left {
			for _, rest := range rests {
				a.rests = append(a.rests, c.rest(a, rest))
			}
		}
	}
	// Only a creature that can be healed needs its max_hp, which is otherwise one less thing to keep.
	for _, a := range m.actors {
		if a.healable {
			a.maxHP = c.scalar(formula.Amount(c.stat(a, rules.MaxHP)), "")
		}
	}
	c.order()
}

// order settles who goes when, if no initiative can change.
func (c *compiler) order() {
	initiatives := make([]float64, len(c.m.actors))
	for i, a := range c.m.actors {
		if a.initiative.kind != constantScalar {
			return
		}
		initiatives[i] = a.initiative.value
	}
	for side := range c.m.orders {
		c.m.orders[side] = make([]uint8, len(initiatives))
		c.m.sortByInitiative(c.m.orders[side], initiatives, side)
	}
}

// finish does what needs to know every variable that is read.
func (c *compiler) finish() {
	for i, b := range c.all {
		c.spawn(i, b)
	}
	for _, m := range c.plan.Matchups {
		if c.read[c.plan.round] {
			m.live = append(m.live, c.plan.round)
		}
		for _, a := range m.actors {
			m.live = append(m.live, a.live...)
			a.cooling = slices.Sorted(maps.Values(a.cooldowns))
		}
		m.markRoutine()
	}
	most := 0
	for _, m := range c.plan.Matchups {
		most = max(most, len(m.actors))
	}
	c.domains[c.plan.targets] = upTo(most)
	c.domains[c.plan.turnActions] = upTo(MaxActionsPerTurn)
	for _, r := range c.rolls {
		c.key(r)
	}
	c.plan.vars = c.b.Vars()
}

// spawn makes the roll that starts a body off. Stats that no formula of the fight reads are left out.
func (c *compiler) spawn(index int, b *body) {
	slots, outputs := append([]int{b.hp}, b.resources...), []*formula.Node{b.atSpawn(rules.HP)}
	for _, resource := range b.Creature.Resources {
		outputs = append(outputs, b.atSpawn(resource.Name))
	}
	if c.options.States != nil {
		slots, outputs = b.arrival(&c.options.States[index])
	}
	for _, step := range b.rolled {
		if c.read[step.Slot] {
			slots, outputs = append(slots, step.Slot), append(outputs, formula.Var(step.Slot))
		}
	}
	b.spawn = assignment{c.roll(formula.NewProgram(b.rolled, outputs...)), slots}
	b.cleared = slices.Sorted(maps.Values(b.cooldowns))
	for _, status := range b.statuses {
		b.cleared = append(b.cleared, status.slots()...)
	}
	b.live = slices.Concat(slots, b.cleared)
}
