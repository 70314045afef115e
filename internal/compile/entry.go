package compile

import (
	"math"
	"math/bits"
	"slices"

	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/rules"
)

// An Entry is a line of a priority list, less the options that can never be used.
type Entry struct {
	Options []Option
	Within  *float64   // see [rules.Shares]
	When    *Condition // nil if there is none, or if each option tests it

	// Short cuts, for entries that are simple enough.
	Certain     bool      // it has one option, and nothing but Needs stands in its way
	Conditional bool      // likewise, but for one condition
	Weights     []float64 // it is a choice by these among options that are always usable
	Total       float64
	Needs       struct { // it is not usable with less than this
		Slot  int
		Least float64
	}

	Gate
	On       rules.Moment
	Of, From uint64
	Status   *Borne // that brings it, if any
}

// An Option is a move within an [Entry].
type Option struct {
	Move       *Move
	Aim        *Aim
	Plain      bool // a simple move that no ladder swaps
	Always     bool // it is usable whenever somebody in its pool stands
	Conditions []*Condition
	Requires   []*Condition // those of Conditions that are tested again when a declared action is used
	Selective  bool         // some condition tells one candidate from another
	Offered    bool         // a player chooses its target
	Weight     Scalar
	Ladder     *Ladder
	ID         int // under declared order, from 1
}

// A Condition is rolled once, or if it mentions the target, once for each candidate.
type Condition struct {
	Once Scalar
	Each []Scalar // by actor
}

// A Ladder is one option's way of becoming another move.
type Ladder struct {
	Definition *rules.Ladder
	Roll       *Roll
	Moves      map[*rules.Action]*Move
}

// An Offer is an action that a player may choose: one that is in the creature's list, freed from the list's tactics.
type Offer struct {
	Gate
	Action *rules.Action
	Actor  *Actor
	Option Option

	requires *formula.Expr
}

func (c *compiler) entries(list []rules.Entry, s scene) []Entry {
	var entries []Entry
	for i := range list {
		if e, usable := c.entry(&list[i], s); usable {
			entries = append(entries, e)
		}
	}
	return entries
}

func (c *compiler) entry(source *rules.Entry, s scene) (e Entry, usable bool) {
	e = Entry{Within: source.Within, Gate: s.gate, Status: s.status, On: source.On, Of: c.m.among(s.self, source.Of), From: c.m.among(s.self, source.From)}
	if source.On != 0 {
		s.falling, s.absent = source.On&rules.Falling != 0 && !s.scripted, source.On&(rules.Falling|rules.Ended) != 0 || s.scripted
	}
	shared, possible := source.When, true
	if shared != nil && !shared.Mentions("target") && len(source.Options) > 1 {
		e.When, possible = c.condition(shared, s, 0)
		shared = nil
	}
	for _, option := range source.Options {
		c.grow(1 + len(c.m.Actors)/8)
		if c.err != nil {
			return e, false
		}
		if c.lacks(option) {
			continue
		}
		cause := c.cause(s.self, option.Action.Name, s.kind)
		compiled, usable := Option{}, false
		if possible {
			compiled, usable = c.option(option, shared, s)
		}
		if usable {
			e.Options = append(e.Options, compiled)
		}
		if !s.lent && s.kind != CauseHook {
			cause.Listed, cause.Never = true, !usable && (cause.Never || !cause.Listed)
		}
	}
	if len(e.Options) == 0 {
		return e, false
	}
	e.findShortCuts()
	return e, true
}

// lacks reports that an option is not to be had in this fight, as with a skill of a higher level or an item that nobody carries.
func (c *compiler) lacks(o rules.Option) bool {
	isItem := func(cost rules.Named) bool { return c.plan.Rules.IsGroupResource(cost.Name) }
	return !c.outlook.Uses(o.Action) && (o.Requires != nil || o.Action.Requires != nil || slices.ContainsFunc(o.Action.Cost, isItem))
}

func (e *Entry) findShortCuts() {
	e.Needs.Least = math.Inf(-1)
	if e.When != nil || e.Gate != (Gate{}) {
		return
	}
	first := &e.Options[0]
	sure := !slices.ContainsFunc(e.Options, func(o Option) bool { return !o.Always || o.Weight.Kind != Constant })
	alike := !slices.ContainsFunc(e.Options, func(o Option) bool { return o.Move.Pool != o.Move.Kin })
	if sure && alike && len(e.Options) > 1 {
		for _, o := range e.Options {
			e.Weights, e.Total = append(e.Weights, o.Weight.Value), e.Total+o.Weight.Value
		}
		if e.Within != nil {
			e.Total = rules.Shares(e.Weights, *e.Within)
		}
	}
	m := first.Move
	if len(e.Options) > 1 || m.Cooling != NoSlot {
		return
	}
	afforded := len(m.Costs) == 0 || m.LateCost || first.Ladder != nil // or else not known until it is used
	if !afforded && m.Costs[0].Amount.Kind == Constant {
		least := m.Costs[0].Amount.Value + m.Costs[0].Min
		e.Needs.Slot, e.Needs.Least = m.Costs[0].Slot, least-formula.Snap(least)
		afforded = len(m.Costs) == 1 && m.Costs[0].Name != rules.HP
	}
	if afforded && first.Weight.Kind == Constant && m.Summons == nil && !m.TakesAbsent {
		e.Certain, e.Conditional = len(first.Conditions) == 0, len(first.Conditions) == 1
	}
}

// option compiles one option, and reports whether it could ever be used. shared is its entry's condition.
func (c *compiler) option(source rules.Option, shared *formula.Expr, s scene) (o Option, usable bool) {
	if !c.outlook.Uses(source.Action) {
		return o, false
	}
	kin := c.m.among(s.self, source.Action.Target.All())
	var required *Condition
	for _, when := range []*formula.Expr{shared, source.When, source.Requires} {
		required, usable = c.condition(when, s, kin)
		if !usable {
			return o, false
		}
		o.Conditions = append(o.Conditions, required)
	}
	weight := formula.NotNegative(c.buildOr(1, source.Weight, s))
	if weight.Is(0) {
		return o, false
	}
	m := c.move(source.Action, s)
	if m.Reach == 0 {
		return o, false
	}
	always := func(test *Condition) bool { return test == nil }
	o.Conditions = slices.DeleteFunc(append(o.Conditions, m.When, m.Requires), always)
	o.Requires = slices.DeleteFunc([]*Condition{required, m.Requires}, always)
	o.Selective = slices.ContainsFunc(o.Conditions, func(test *Condition) bool { return test.Each != nil })
	o.Move, o.Aim = m, m.Aim
	if source.Aim != (rules.Aim{}) {
		o.Aim = c.aim(source.Aim, m, s)
	}
	o.Weight, o.Ladder = c.scalar(weight, "weight"), c.ladder(source, s)
	o.Always = len(o.Conditions) == 0 && m.Cooling == NoSlot && m.Summons == nil && !m.TakesAbsent && (len(m.Costs) == 0 || m.LateCost || o.Ladder != nil)
	o.Plain = m.Simple && o.Ladder == nil
	return o, true
}

// condition returns nil for one that always holds, and reports whether it ever can.
func (c *compiler) condition(when *formula.Expr, s scene, candidates uint64) (test *Condition, possible bool) {
	if !when.Mentions("target") {
		n := c.buildOr(1, when, s)
		if value, constant := n.Constant(); constant {
			return nil, value != 0
		}
		return &Condition{Once: c.scalar(formula.Truth(n), "when")}, true
	}
	test = &Condition{Each: make([]Scalar, len(c.m.Actors))}
	for ; candidates != 0; candidates &= candidates - 1 {
		s.target = c.m.Actors[bits.TrailingZeros64(candidates)]
		n := formula.Truth(c.build(when, s))
		test.Each[s.target.Index], possible = c.scalar(n, "when"), possible || !n.Is(0)
	}
	return test, possible
}

// ladder compiles the swap for an option, with a move for each ability that it can reach. It is nil if there is no swap.
func (c *compiler) ladder(source rules.Option, s scene) *Ladder {
	definition, err := c.plan.Rules.LadderOf(source.Action, s.form.Creature.Template.Ladders)
	c.fail(err)
	if definition == nil {
		return nil
	}
	rung := definition.Rungs[source.Action]
	program, err := definition.Program(c.b, rung, c.stat(s.self, rules.Level), c.buildOr(rung.Modifier, source.Modifier, s))
	c.fail(err)
	if c.err != nil {
		return nil
	}
	l := &Ladder{definition, c.roll(program), map[*rules.Action]*Move{}}
	reachable := rules.Swaps(source.Action, []*rules.Ladder{definition})
	if atSpawn := program.After(s.self.rolled); len(atSpawn.Inputs) == 0 {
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
		l.Moves[action] = c.move(action, s)
	}
	return l
}

// addOffers adds each action of a list once for each way that it can be had.
func (c *compiler) addOffers(list []rules.Entry, s scene) {
	a := s.self
	for _, entry := range list {
		for _, listed := range entry.Options {
			if c.lacks(listed) {
				continue
			}
			offer := Offer{Gate: s.gate, Action: listed.Action, Actor: a, requires: listed.Requires}
			if slices.ContainsFunc(a.Offers, func(o Offer) bool { return o.Action == offer.Action && o.Gate == offer.Gate && o.requires == nil }) {
				continue
			}
			listed.When, listed.Weight, listed.Aim = nil, nil, rules.Aim{}
			var usable bool
			if offer.Option, usable = c.option(listed, nil, s); !usable {
				offer.Option = Option{Move: &Move{Action: listed.Action, Cause: c.cause(a, listed.Action.Name, s.kind)}}
			}
			offer.Option.Offered = true
			a.Offers = append(a.Offers, offer)
		}
	}
}
