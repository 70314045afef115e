package compile

import (
	"math/bits"
	"slices"

	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/rules"
)

// A Move is an action in the hands of one actor.
type Move struct {
	Pool     uint64     // whom it may target while they stand
	Landings []*Landing // by actor
	Simple   bool       // one hit on one target, with nothing to roll, pay, note or answer around it
	Direct   bool       // likewise, but it may have fixed costs, a fixed cooldown and many targets, since its landings read nothing
	Many     bool
	Aim      *Aim
	Cause    *Cause

	TakesAbsent               bool   // any of the next three is not empty
	Fallen, Reserve, Whatever uint64 // whom it may target while fallen, in reserve, or in any state
	Reach                     uint64 // all of those; empty if it can never be used
	Kin                       uint64 // whom its target words mean, conditions aside

	Action         *rules.Action
	When, Requires *Condition
	Summons        *Pool
	TargetCount    *Scalar
	Once           Assignment
	Costs          []Cost
	LateCost       bool // the cost is not known until the action is under way
	Repeat         Scalar
	Cooldown       Scalar
	Cooling        int // its slot
	Initiative     Scalar
	Delay          *Scalar
	Then           []Sequel
	Answered       bool      // somebody may answer each of its hits
	Tags           []float64 // in the order of the ruleset's TriggerTags
}

// An Aim picks among candidates. A nil Aim takes the first.
type Aim struct {
	Random bool
	Late   bool     // under declared order, it picks as the action is used
	Scores []Scalar // by actor; weights if it is Random, and nil if they are all alike
	Slots  []int    // if every score is a slot times Sign, such as -target.hp: those slots
	Sign   float64
}

// A Cost is some of a resource, or of hp.
type Cost struct {
	Name   string
	Slot   int
	Min    float64
	Amount Scalar
}

// A Sequel is one entry of an action's then.
type Sequel struct {
	ByTarget   bool
	Regardless bool      // of whether its user still stands, or a side is out
	ByActor    [][]Entry // for each who may use it, a list of that one entry
}

// A role is the way in which an action comes to be used.
type role struct {
	kind     string // of its Cause
	scripted bool   // by a group's hook
	absent   bool   // its user may not be standing
	falling  bool   // healing gets its user up
}

type moveKey struct {
	action *rules.Action
	role
}

// move compiles an action, given the scene of the list that names it.
func (c *compiler) move(action *rules.Action, list scene) *Move {
	a, key := list.self, moveKey{action, list.role}
	if m := a.moves[key]; m != nil {
		return m
	}
	m := &Move{Action: action, Cause: c.cause(a, action.Name, list.kind), Many: action.HitsMany(), Kin: c.m.among(a, action.Target.All())}
	a.moves[key], m.Cause.InPlace = m, m.Cause.InPlace || action.InPlace
	s := scene{self: a, role: list.role, form: list.form, lent: list.lent, many: m.Many || action.TargetCount != nil}
	if action.InPlace {
		s.own, s.status = action.Own, list.status
	}
	c.findTargets(m, s)
	if m.Reach == 0 {
		return m
	}
	c.uses(action.Keys)
	hits := !action.InPlace && (action.Redirect == nil || len(action.Damage) > 0) // a redirect's target is only where another hit goes
	m.Aim, m.Answered = c.aim(action.Aim, m, s), hits && c.moments&(rules.Targeted|rules.Incoming|rules.Hit) != 0
	for _, tag := range c.plan.Rules.TriggerTags {
		m.Tags = append(m.Tags, 0)
		if slices.Contains(action.Tags, tag) {
			m.Tags[len(m.Tags)-1] = 1
		}
	}
	shared := s.withLets(action.Once)
	m.Landings = make([]*Landing, len(c.m.Actors))
	for _, target := range c.m.Actors {
		if m.Reach&target.Bit != 0 || c.redirects && m.Answered {
			on := shared
			on.target = target
			m.Landings[target.Index] = c.actionLanding(m, on)
		}
	}
	c.prelude(m, shared)
	m.findShortCuts(a)
	c.sequels(m, s)
	return m
}

func (m *Move) findShortCuts(a *Actor) {
	if m.Answered || m.TakesAbsent || m.TargetCount != nil || m.Once.Roll != nil || !m.Repeat.Is(1) || m.Delay != nil ||
		len(m.Action.Then) > 0 || a.EndsOn&^EndsOnDamageTaken != 0 {
		return
	}
	m.Simple = !m.Many && len(m.Costs) == 0 && m.Cooling == NoSlot
	m.Direct = m.Cooldown.Kind == Constant && !m.LateCost && !slices.ContainsFunc(m.Costs, func(c Cost) bool { return c.Amount.Kind != Constant }) &&
		!slices.ContainsFunc(m.Landings, func(l *Landing) bool { return l != nil && len(l.Roll.Program.Inputs) > 0 })
	for _, l := range m.Landings {
		if l != nil {
			l.Whole, l.Last = m.Simple, m.Simple || m.Direct && !m.Many
		}
	}
}

// findTargets compiles a move's conditions, and leaves out those for whom they cannot hold.
func (c *compiler) findTargets(m *Move, s scene) {
	a, action, reach := s.self, m.Action, m.Kin
	for _, price := range action.Cost {
		if _, _, has := a.holding(price.Name); !has && (s.lent || c.plan.Rules.IsGroupResource(price.Name)) {
			return
		}
	}
	condition := func(when *formula.Expr) *Condition {
		if reach == 0 {
			return nil
		}
		test, possible := c.condition(when, s, reach)
		if !possible {
			reach = 0
		}
		for i := 0; test != nil && i < len(test.Each); i++ {
			if test.Each[i].Is(0) {
				reach &^= 1 << i
			}
		}
		return test
	}
	m.When = condition(action.When)
	m.Requires = condition(action.Requires)
	t := action.Target
	m.Reach, m.Pool, m.Fallen, m.Reserve = reach, reach&c.m.among(a, t.Standing), reach&c.m.among(a, t.Fallen), reach&c.m.among(a, t.Reserve)
	if s.absent && t.Standing == rules.Self {
		m.Whatever = reach & a.Bit
	}
	m.TakesAbsent = m.Fallen|m.Reserve|m.Whatever != 0
}

func (c *compiler) aim(source rules.Aim, m *Move, s scene) *Aim {
	chooses := bits.OnesCount64(m.Kin) > 1 && (!m.Many || m.Action.TargetCount != nil)
	if !chooses || source == (rules.Aim{}) {
		return nil
	}
	aim := &Aim{Random: source.Random, Late: source.Late}
	if source.Score == nil {
		return aim
	}
	aim.Scores = make([]Scalar, len(c.m.Actors))
	slots, first := make([]int, len(c.m.Actors)), &aim.Scores[bits.TrailingZeros64(m.Reach)]
	bySlot, alike := !aim.Random, true
	for rest := m.Reach; rest != 0; rest &= rest - 1 {
		s.target = c.m.Actors[bits.TrailingZeros64(rest)]
		score := &aim.Scores[s.target.Index]
		*score = c.scalar(c.build(source.Score, s), "aim")
		slots[s.target.Index] = score.Slot
		bySlot, alike = bySlot && score.Kind == Scaled && score.Value == first.Value, alike && score.Is(first.Value)
	}
	switch {
	case bySlot && !c.m.Reordered:
		aim.Slots, aim.Sign = slots, first.Value
	case alike && aim.Random:
		aim.Scores = nil
	}
	return aim
}

// prelude compiles what comes before a move lands: its once, costs, repeats, cooldown and timing.
func (c *compiler) prelude(m *Move, shared scene) {
	a, action := shared.self, m.Action
	for _, price := range action.Cost {
		amount := formula.NotNegative(c.build(price.Formula, shared))
		if price.Name == rules.HP {
			amount = formula.Amount(amount)
		}
		slot, least, has := a.holding(price.Name)
		if amount.Is(0) {
			continue
		}
		if !has {
			c.fail(price.Span.Errorf("%s costs %s, and %s has no such resource: add it under resources", action.Name, price.Name, a.Creature.Name))
		}
		m.Costs = append(m.Costs, Cost{price.Name, slot, least, c.scalar(amount, price.Name)})
		m.LateCost = m.LateCost || amount.Random() ||
			slices.ContainsFunc(action.Once, func(once rules.Named) bool { return price.Formula.Mentions(once.Name) })
	}
	m.Repeat = c.scalar(formula.Amount(c.buildOr(1, action.Repeat, shared)), "repeat")
	if turns := formula.Amount(c.buildOr(0, action.Cooldown, shared)); !turns.Is(0) {
		m.Cooldown, m.Cooling = c.scalar(turns, "cooldown"), c.cooldown(a.Body, action)
	}
	early := shared
	early.lets = nil
	if action.TargetCount != nil {
		m.TargetCount = new(c.scalar(formula.Amount(c.build(action.TargetCount, early)), "target_count"))
	}
	if c.plan.Rules.Order == rules.OrderDeclared {
		m.Initiative = c.scalar(c.buildOr(0, action.Initiative, early), rules.Initiative)
	}
	if c.plan.Rules.Order == rules.OrderTimeline && action.Delay != nil {
		m.Delay = new(c.scalar(c.build(action.Delay, shared), rules.Delay))
	}
	if action.Summon != nil {
		m.Summons = c.pool(a, action.Summon)
	}
	steps := shared.lets.rolled()
	var outputs []*formula.Node
	for _, step := range steps {
		c.b.Define(step)
		if c.read[step.Slot] {
			m.Once.Slots, outputs = append(m.Once.Slots, step.Slot), append(outputs, formula.Var(step.Slot))
		}
	}
	if len(outputs) > 0 {
		m.Once.Roll = c.roll(formula.NewProgram(steps, outputs...))
	}
}

func (c *compiler) sequels(m *Move, s scene) {
	s.lent, s.many = true, false
	for i, entry := range m.Action.Then {
		inPlace := entry.Options[0].Action.InPlace
		sequel := Sequel{entry.ByTarget, inPlace || s.kind == CauseHook && s.absent, make([][]Entry, len(c.m.Actors))}
		for _, user := range c.m.Actors {
			by := s
			if entry.ByTarget {
				by = scene{self: user, form: user.Sheet, lent: true, own: s.own, role: role{kind: s.kind}}
			}
			if inPlace {
				by.kind, by.absent = CauseHook, true
			}
			if entry.ByTarget && m.Landings[user.Index] != nil || !entry.ByTarget && user == s.self {
				sequel.ByActor[user.Index] = c.entries(m.Action.Then[i:i+1], by)
			}
		}
		if slices.ContainsFunc(sequel.ByActor, func(list []Entry) bool { return len(list) > 0 }) {
			m.Then = append(m.Then, sequel)
		}
	}
}
