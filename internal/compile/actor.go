package compile

import (
	"math"
	"slices"

	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/rules"
)

// An Actor is a body within one matchup, with everything it does compiled against the others there.
type Actor struct {
	HP        int     // the body's, kept at hand
	Bit       uint64  // its place in a set of actors
	Routine   bool    // its turn is one action, in a Plain matchup
	Habit     *Option // what it always does, if anything
	HabitPool uint64  // whom it may do that to
	Guarded   bool    // whether a status may absorb its damage or end on it
	EndsOn    Ending  // all that may end one of its statuses
	Actions   []Entry
	Bonus     []Entry
	Statuses  []Borne
	PerTurn   Scalar
	Gains     []Gain
	Steady    bool // each gain is a constant above 0, up to a constant
	Cooling   []int
	EachTurn  []TurnHook

	*Body
	Index  int
	Member *Member

	Instead          []Entry      // brought by statuses, in place of any choice
	Compulsions      []int        // the slots of those statuses
	Holding, Capping []*Borne     // the statuses that may stop it, and those that change a max
	Ticks, Expiries  rules.Moment // when its statuses tick, and when they go
	Reactions, Hooks []Entry
	Moments          rules.Moment // all that it answers
	WhileFallen      []TurnHook
	Rests            []Rest
	Offers           []Offer

	Initiative, Delay, Essential, MaxHP Scalar
	Caps                                []Cap // what a change of form may cut back

	// Marks are its slots that last for one fight only. Each of those below is NoSlot unless the matchup needs it.
	Marks        []Variable
	Away         int // its whereabouts
	Fresh        int // it has just arrived, and has no turn this round
	Place        int // on its side, from 1, if that depends on when it is summoned or on who else is drawn
	Fell         int // it has fallen in this round; only under [Options.Aftermath]
	Form         int // an index of Forms
	Wait         int // ticks until its next turn
	Pending      int // how many actions it has declared
	Declarations []Declaration
	Options      []*Option // what it can declare, by ID less 1

	healable bool
	moves    map[moveKey]*Move
}

// Everything returns all of an actor's state.
func (a *Actor) Everything() []Variable { return slices.Concat(a.Variables, a.Marks) }

// Borne is a status with the formulas that it runs on one actor.
type Borne struct {
	StatusSlots
	Tick, Expire rules.Moment
	Skip         Scalar
	Effects      *Landing // nil if it does nothing when it ticks
	EndsOn       Ending
	Caps         []Cap // what it may cut back, by coming or going
	Moments      rules.Moment
	FellWith     int // under [Options.Aftermath], the slot that is 1 while its bearer lies fallen, having borne it to the last
}

// An Ending is what ends a status early, or a set of such things.
type Ending uint8

// The endings.
const (
	EndsOnDamageTaken Ending = 1 << iota
	EndsOnDamageDealt
	EndsOnAction
)

var endings = map[string]Ending{
	rules.EndsOnDamageTaken: EndsOnDamageTaken, rules.EndsOnDamageDealt: EndsOnDamageDealt, rules.EndsOnAction: EndsOnAction,
}

// A Cap is hp or a resource, and the most that it can be.
type Cap struct {
	Name string
	Slot int
	Min  float64
	Max  Scalar
}

// A Gain is what a resource gets at the start of each turn.
type Gain struct {
	Cap
	Amount Scalar
}

// A TurnHook is one of each_turn or while_fallen.
type TurnHook struct {
	Gate
	ByEnemy []*Landing // by the first enemy standing; nil where it does nothing
}

// A Gate ties something to a status or a form. The zero Gate is always open.
type Gate struct {
	Slot  int
	Value float64
}

// Open reports whether the status is borne, or the form taken.
func (g Gate) Open(vars []float64) bool { return vars[g.Slot] == g.Value }

// A Rest is what happens to one of the party between fights.
type Rest struct {
	Cause   *Cause
	Revive  Scalar
	Landing *Landing
	Restore Assignment // for a full rest
}

// addActor gives a body its place and its slots, so that formulas can then be compiled against everyone.
func (c *compiler) addActor(b *Body) {
	m := c.m
	a := &Actor{Body: b, Index: len(m.Actors), Bit: 1 << len(m.Actors), HP: b.HP, moves: map[moveKey]*Move{}}
	a.Member = c.plan.Stages[m.Stage].member(b, m.Members)
	m.Members, m.Actors, m.Sides[b.Side] = append(m.Members, a.Member), append(m.Actors, a), m.Sides[b.Side]|a.Bit
	a.Statuses = make([]Borne, len(b.statuses))
	for i, slots := range b.statuses {
		s := &a.Statuses[i]
		s.StatusSlots, s.Tick, s.Expire = slots, slots.Status.Tick, slots.Status.Expire
		for _, name := range s.Status.EndsOn {
			s.EndsOn |= endings[name]
		}
		a.EndsOn, m.Ticks = a.EndsOn|s.EndsOn, m.Ticks|s.Tick|s.Expire
		a.Guarded = a.Guarded || s.Shield != NoSlot || s.EndsOn&EndsOnDamageTaken != 0
	}
	if m.Comings {
		away := Variable{Name: "away", Words: whereabouts}
		if a.Index >= m.Listed {
			away.Start = Unsummoned
		} else if b.Creature.Reserve {
			away.Start = InReserve
		}
		a.Away, a.Fresh = c.variable(&a.Marks, away), c.variable(&a.Marks, Variable{Name: "fresh"})
	}
	if m.Reordered && a.Index >= m.Listed || m.Draws != nil && a.Side == Right {
		a.Place = c.variable(&a.Marks, Variable{Name: rules.Place})
	}
	if len(b.Forms) > 1 {
		form := Variable{Name: "form"}
		for _, sheet := range b.Forms {
			form.Words = append(form.Words, sheet.Label())
		}
		a.Form = c.variable(&a.Marks, form)
	}
}

func (c *compiler) actor(a *Actor) {
	a.Initiative = c.scalar(c.stat(a, rules.Initiative), rules.Initiative)
	a.PerTurn = c.scalar(formula.Amount(c.stat(a, rules.ActionsPerTurn)), rules.ActionsPerTurn)
	if a.formWith(rules.Essential) != nil {
		a.Essential = c.scalar(c.stat(a, rules.Essential), rules.Essential)
	}
	c.gains(a)
	for i := range a.Statuses {
		s := &a.Statuses[i]
		c.addLists(&s.Status.Lists, scene{self: a, status: s, gate: Gate{s.Present, 1}, form: a.Sheet, lent: true})
	}
	for i, form := range a.Forms {
		creature, s := form.Creature, scene{self: a, own: true, gate: Gate{a.Form, float64(i)}, form: form, lent: i > 0}
		c.uses(creature.Keys)
		a.EachTurn = append(a.EachTurn, c.turnHooks(creature.EachTurn, s, CauseEachTurn)...)
		a.WhileFallen = append(a.WhileFallen, c.turnHooks(creature.WhileFallen, s, CauseWhileFallen)...)
		c.addLists(&creature.Lists, s)
	}
	if hooks := c.answers(a.Creature.Script(), scene{self: a, form: a.Sheet, lent: true, role: role{scripted: true}}, CauseHook); len(hooks) > 0 {
		c.m.Scripts = append(c.m.Scripts, Script{a, hooks})
	}
	if len(a.Forms) > 1 {
		a.Caps = c.caps(a, func(string) bool { return true })
	}

	// What a status reads counts only if something applies it, and that is a write by itself.
	readsState := c.m.readsState
	for i := range a.Statuses {
		c.status(a, &a.Statuses[i])
	}
	c.m.readsState = readsState
}

// addLists compiles what a creature, one of its forms or one of its statuses can do.
func (c *compiler) addLists(lists *rules.Lists, s scene) {
	a := s.self
	s.kind = CauseAction
	a.Actions = append(a.Actions, c.entries(lists.Actions, s)...)
	if c.options.Playable {
		c.addOffers(lists.Actions, s)
	}
	a.Bonus = append(a.Bonus, c.entries(lists.BonusActions, s)...)
	a.Reactions = append(a.Reactions, c.answers(lists.Reactions, s, CauseReaction)...)
	a.Hooks = append(a.Hooks, c.answers(lists.Hooks, s, CauseHook)...)
	if s.status != nil && len(s.status.Status.Instead) > 0 {
		a.Instead, a.Compulsions = append(a.Instead, c.entries(s.status.Status.Instead, s)...), append(a.Compulsions, s.status.Present)
	}
}

func (c *compiler) status(a *Actor, s *Borne) {
	status, within := s.Status, scene{self: a, status: s}
	c.uses(status.Keys)
	s.Skip = c.scalar(c.buildOr(0, status.Skip, within), status.Name)
	s.Effects = c.hook(a, &status.Hook, within, status.Name, CauseStatus)
	s.Caps = c.caps(a, func(name string) bool {
		return slices.ContainsFunc(status.Changes, func(change rules.Change) bool {
			return slices.ContainsFunc(a.Forms, func(form *Sheet) bool { return form.follows(rules.MaxOf(name), change.Name) })
		})
	})
	for _, entry := range slices.Concat(status.Hooks, status.Reactions) {
		s.Moments |= entry.On
	}
	a.Ticks, a.Expiries = a.Ticks|s.Tick, a.Expiries|s.Expire
	if !s.Skip.Is(0) {
		a.Holding = append(a.Holding, s)
	}
	if len(s.Caps) > 0 {
		a.Capping = append(a.Capping, s)
	}
}

// caps returns those of hp and the resources whose max may change.
func (c *compiler) caps(a *Actor, changes func(name string) bool) (caps []Cap) {
	if changes(rules.HP) {
		caps = append(caps, c.cap(a, rules.HP))
	}
	for _, r := range a.Resources {
		if changes(r.Name) {
			caps = append(caps, c.cap(a, r.Name))
		}
	}
	return caps
}

func (c *compiler) cap(a *Actor, name string) Cap {
	slot, least, _ := a.holding(name)
	return Cap{name, slot, least, c.maxOf(a, name)}
}

// maxOf returns the most that hp or a resource can hold.
func (c *compiler) maxOf(a *Actor, name string) Scalar {
	switch {
	case name == rules.HP:
		return c.scalar(formula.Amount(c.stat(a, rules.MaxHP)), "")
	case a.formWith(rules.MaxOf(name)) == nil:
		return Scalar{Value: math.MaxFloat64}
	}
	return c.scalar(c.stat(a, rules.MaxOf(name)), "")
}

func (c *compiler) gains(a *Actor) {
	for _, r := range a.Resources {
		amount := a.byForm(func(form *Sheet) *formula.Node {
			if own := form.Creature.Resource(r.Name); own != nil {
				return c.buildOr(0, own.Gain, scene{self: a, own: true})
			}
			return formula.Const(0)
		})
		if !amount.Is(0) {
			a.Gains = append(a.Gains, Gain{c.cap(a, r.Name), c.scalar(amount, r.Name)})
		}
	}
}

func (c *compiler) turnHooks(hooks []rules.Hook, s scene, kind string) (compiled []TurnHook) {
	s.absent = kind == CauseWhileFallen
	for i := range hooks {
		byEnemy := make([]*Landing, len(c.m.Actors))
		var latest *Landing
		for j, enemy := range c.m.Actors {
			if enemy.Side != s.self.Side && (hooks[i].SeesTarget || latest == nil) {
				s.target = enemy
				latest = c.hook(s.self, &hooks[i], s, kind, kind)
			}
			byEnemy[j] = latest
		}
		if slices.ContainsFunc(byEnemy, func(l *Landing) bool { return l != nil }) {
			compiled = append(compiled, TurnHook{s.gate, byEnemy})
		}
	}
	return compiled
}

func (c *compiler) rest(a *Actor, definition *rules.Rest) Rest {
	s := scene{self: a}
	r := Rest{
		Cause:  c.cause(a, definition.Name, CauseRest),
		Revive: c.scalar(c.buildOr(0, definition.Revive, s), "revive"), Landing: c.hook(a, &definition.Hook, s, definition.Name, CauseRest),
	}
	if !definition.Full {
		return r
	}
	r.Revive, r.Restore.Slots = Scalar{Value: 1}, []int{a.HP}
	values := []*formula.Node{a.atSpawn(rules.HP)}
	for _, resource := range a.Resources {
		if !resource.Consumable && !resource.borrowed {
			r.Restore.Slots, values = append(r.Restore.Slots, resource.Slot), append(values, resource.form.atSpawn(resource.Name))
		}
	}
	r.Restore.Roll = c.roll(formula.NewProgram(nil, values...))
	return r
}
