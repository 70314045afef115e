package combat

import (
	"math"
	"math/bits"
	"slices"

	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/rules"
)

// An entry is a line of a priority list, less the options that can never be used.
type entry struct {
	options []option
	when    *condition // nil if there is none, or if each option tests it
	on      string

	// Short cuts, for entries that are simple enough.
	certain bool      // it has one option, and nothing stands in its way
	weights []float64 // it is a choice by these among options that are always usable
	total   float64
	needs   struct { // it is not usable with less than this
		slot  int
		least float64
	}
}

type option struct {
	move       *move
	plain      bool // a simple move that no ladder swaps
	always     bool // it is usable whenever it has someone to target
	conditions []*condition
	weight     scalar
	ladder     *ladder
}

// A condition is rolled once, or if it mentions the target, once for each candidate.
type condition struct {
	once scalar
	each []scalar // by actor
}

// A move is an action in the hands of one actor.
type move struct {
	pool     uint64     // whom it may target
	landings []*landing // by actor
	simple   bool       // one target, and nothing to roll, pay or note beforehand
	many     bool
	random   bool
	aim      []scalar // by actor; nil for the first listed
	aimsAt   []int    // if every aim is a variable times aimSign, such as -target.hp: those variables
	aimSign  float64

	action   *rules.Action
	cause    *Cause
	when     *condition
	once     assignment
	costs    []cost
	lateCost bool // the cost is not known until the action is under way
	repeat   scalar
	cooldown scalar
	cooling  int // its variable, or -1
}

type moveKey struct {
	action   *rules.Action
	reacting bool
}

type cost struct {
	name   string
	slot   int
	amount scalar
}

// A ladder is one option's way of becoming another move.
type ladder struct {
	definition *rules.Ladder
	roll       *roll
	moves      map[*rules.Action]*move
}

func (c *compiler) entries(a *actor, list []rules.Entry, reacting bool) []entry {
	var entries []entry
	own := scene{self: a, own: true, reacting: reacting}
	for _, source := range list {
		e, shared := entry{on: source.On}, source.When
		possible := true
		if shared != nil && !shared.Mentions("target") && len(source.Options) > 1 {
			e.when, possible = c.condition(shared, own, 0)
			shared = nil
		}
		for _, option := range source.Options {
			if c.grow(1 + len(c.m.actors)/8); c.err != nil {
				return nil
			}
			cause := c.cause(a, option.Action.Name, causeKind(reacting))
			compiled, usable := c.option(a, option, shared, own, possible)
			if cause.Listed, cause.Never = true, !usable && (cause.Never || !cause.Listed); usable {
				e.options = append(e.options, compiled)
			}
		}
		if len(e.options) > 0 {
			e.findShortCuts()
			entries = append(entries, e)
		}
	}
	return entries
}

func (e *entry) findShortCuts() {
	e.needs.least = math.Inf(-1)
	if e.when != nil {
		return
	}
	first := &e.options[0]
	sure := !slices.ContainsFunc(e.options, func(o option) bool { return !o.always || o.weight.kind != constantScalar })
	switch m := first.move; {
	case sure && len(e.options) == 1:
		e.certain = true
	case sure:
		for _, o := range e.options {
			e.weights, e.total = append(e.weights, o.weight.value), e.total+o.weight.value
		}
	case len(e.options) == 1 && first.ladder == nil && !m.lateCost && len(m.costs) > 0 && m.costs[0].amount.kind == constantScalar:
		e.needs.slot, e.needs.least = m.costs[0].slot, m.costs[0].amount.value-roundoff
	}
}

func causeKind(reacting bool) string {
	if reacting {
		return CauseReaction
	}
	return CauseAction
}

// option compiles one option, and reports whether it could ever be used.
func (c *compiler) option(a *actor, source rules.Option, shared *formula.Expr, own scene, possible bool) (o option, usable bool) {
	pool := c.pool(a, source.Action)
	for _, when := range []*formula.Expr{shared, source.When} {
		if possible {
			var test *condition
			if test, possible = c.condition(when, own, pool); test != nil {
				o.conditions = append(o.conditions, test)
			}
		}
	}
	weight := formula.NotNegative(c.buildOr(1, source.Weight, own))
	if !possible || weight.Is(0) {
		return o, false
	}
	if o.move = c.move(a, source.Action, own.reacting); o.move.pool == 0 {
		return o, false
	}
	if o.move.when != nil {
		o.conditions = append(o.conditions, o.move.when)
	}
	o.weight, o.ladder = c.scalar(weight, "weight"), c.ladder(a, source, own)
	o.always = len(o.conditions) == 0 && o.move.cooling < 0 && (len(o.move.costs) == 0 || o.move.lateCost || o.ladder != nil)
	o.plain = o.move.simple && o.ladder == nil
	return o, true
}

// condition returns nil for one that always holds, and reports whether it ever can.
func (c *compiler) condition(when *formula.Expr, s scene, pool uint64) (test *condition, possible bool) {
	if !when.Mentions("target") {
		n := c.buildOr(1, when, s)
		if value, constant := n.Constant(); constant {
			return nil, value != 0
		}
		return &condition{once: c.scalar(formula.Truth(n), "when")}, true
	}
	test = &condition{each: make([]scalar, len(c.m.actors))}
	for ; pool != 0; pool &= pool - 1 {
		s.target = c.m.actors[bits.TrailingZeros64(pool)]
		n := formula.Truth(c.build(when, s))
		test.each[s.target.index], possible = c.scalar(n, "when"), possible || !n.Is(0)
	}
	return test, possible
}

func (c *compiler) pool(a *actor, action *rules.Action) uint64 {
	switch action.Target {
	case rules.TargetSelf:
		return a.bit
	case rules.TargetAlly, rules.TargetAllies:
		return c.m.sides[a.side]
	case rules.TargetEveryone:
		return c.m.sides[Left] | c.m.sides[Right]
	}
	return c.m.sides[1-a.side]
}

// move compiles an action. One whose condition cannot hold has an empty pool.
func (c *compiler) move(a *actor, action *rules.Action, reacting bool) *move {
	key := moveKey{action, reacting}
	if m := a.moves[key]; m != nil {
		return m
	}
	m := &move{action: action, cause: c.cause(a, action.Name, causeKind(reacting)), many: action.HitsMany(), cooling: -1}
	a.moves[key] = m
	s, pool := scene{self: a, reacting: reacting, many: m.many}, c.pool(a, action)
	var possible bool
	if m.when, possible = c.condition(action.When, s, pool); !possible {
		return m
	}
	m.pool, m.landings = pool, make([]*landing, len(c.m.actors))
	choice := !m.many && pool&(pool-1) != 0
	if m.random = choice && action.RandomAim; choice && action.Aim != nil {
		m.aim = make([]scalar, len(c.m.actors))
	}
	shared := s.withLets(action.Once)
	for _, target := range c.m.actors {
		s.target = target
		if pool&target.bit == 0 || m.when != nil && m.when.each != nil && m.when.each[target.index].is(0) {
			continue
		}
		if m.aim != nil {
			m.aim[target.index] = c.scalar(c.build(action.Aim, s), "aim")
		}
		on := shared
		on.target = target
		m.landings[target.index] = c.actionLanding(action, on, m.cause)
	}
	m.findAimShortCut()
	c.prelude(a, m, shared)
	m.simple = !m.many && m.once.roll == nil && len(m.costs) == 0 && m.cooling < 0 && m.repeat.is(1) &&
		!slices.ContainsFunc(a.statuses, func(b *bearing) bool { return b.endsOn&^endsOnDamageTaken != 0 })
	return m
}

func (m *move) findAimShortCut() {
	var slots []int
	for i, aim := range m.aim {
		if slots = append(slots, aim.slot); m.landings[i] == nil {
			continue
		}
		if aim.kind != variableScalar || m.aimSign != 0 && aim.value != m.aimSign {
			return
		}
		m.aimSign = aim.value
	}
	m.aimsAt = slots
}

// prelude compiles what comes before a move lands: its once, costs, repeats and cooldown.
func (c *compiler) prelude(a *actor, m *move, shared scene) {
	action := m.action
	for _, price := range action.Cost {
		amount := formula.NotNegative(c.build(price.Formula, shared))
		if price.Name == rules.HP {
			amount = formula.Amount(amount)
		}
		slot, has := a.resource(price.Name)
		if amount.Is(0) {
			continue
		}
		if !has {
			c.fail(price.Span.Errorf("%s costs %s, and %s has no such resource: add it under resources", action.Name, price.Name, a.Creature.Name))
		}
		m.costs, c.m.Stateless = append(m.costs, cost{price.Name, slot, c.scalar(amount, price.Name)}), false
		m.lateCost = m.lateCost || amount.Random() ||
			slices.ContainsFunc(action.Once, func(once rules.Named) bool { return price.Formula.Mentions(once.Name) })
	}
	m.repeat = c.scalar(formula.Amount(c.buildOr(1, action.Repeat, shared)), "repeat")
	if turns := formula.Amount(c.buildOr(0, action.Cooldown, shared)); !turns.Is(0) {
		if _, known := a.cooldowns[action]; !known {
			a.cooldowns[action] = c.state()
		}
		m.cooldown, m.cooling, c.m.Stateless = c.scalar(turns, "cooldown"), a.cooldowns[action], false
	}
	steps := shared.lets.rolled()
	var outputs []*formula.Node
	for _, step := range steps {
		if c.b.Define(step); c.read[step.Slot] {
			m.once.slots, outputs = append(m.once.slots, step.Slot), append(outputs, formula.Var(step.Slot))
		}
	}
	if len(outputs) > 0 {
		m.once.roll = c.roll(formula.NewProgram(steps, outputs...))
	}
}

// ladder compiles the swap for an option, with a move for each ability that it can reach. It is nil if there is no swap.
func (c *compiler) ladder(a *actor, source rules.Option, own scene) *ladder {
	definition, err := c.plan.Rules.LadderOf(source.Action, a.Creature.Template.Ladders)
	if c.fail(err); definition == nil {
		return nil
	}
	rung := definition.Rungs[source.Action]
	program, err := definition.Program(c.b, rung, c.stat(a, rules.Level), c.buildOr(rung.Modifier, source.Modifier, own))
	if c.fail(err); c.err != nil {
		return nil
	}
	l := &ladder{definition, c.roll(program), map[*rules.Action]*move{}}
	reachable := rules.Swaps(source.Action, []*rules.Ladder{definition})
	if atSpawn := program.After(a.rolled); len(atSpawn.Inputs) == 0 {
		odds, err := definition.Odds(atSpawn, c.b.Vars())
		c.fail(err)
		reachable = reachable[:0]
		for _, chance := range odds {
			reachable = append(reachable, chance.Action)
		}
	}
	for _, action := range reachable {
		if c.err != nil {
			return nil
		}
		l.moves[action] = c.move(a, action, own.reacting)
	}
	return l
}
