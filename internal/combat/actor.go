package combat

import (
	"math"
	"slices"

	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/rules"
)

// An actor is a body within one matchup, with everything it does compiled against the others there.
type actor struct {
	hp       int     // the body's, kept at hand
	bit      uint64  // its place in a set of actors
	routine  bool    // its turn is one action, with no reactions to it
	habit    *option // what it always does, if anything
	guarded  bool    // whether a status may absorb its damage or end on it
	endsOn   ending  // all that may end one of its statuses
	actions  []entry
	bonus    []entry
	borne    []borne
	perTurn  scalar
	gains    []gain
	cooling  []int
	eachTurn [][]*landing // for each hook, by the first enemy standing; nil where it does nothing

	*body
	index      int
	member     *Member
	initiative scalar
	maxHP      scalar
	healable   bool
	reactions  []entry
	rests      []rest
	offers     []Offer
	moves      map[moveKey]*move
}

// borne is a bearing with the formulas that it runs on this actor.
type borne struct {
	bearing
	skip scalar
	tick *landing // nil if it does nothing each turn
}

type gain struct {
	name        string
	slot        int
	amount, max scalar
	steady      bool // both are constants, and the amount is a gain
}

type rest struct {
	cause   *Cause
	revive  scalar
	landing *landing
	restore assignment // for a full rest
}

func (c *compiler) actor(a *actor) {
	own, creature := scene{self: a, own: true}, a.Creature
	a.initiative = c.scalar(c.stat(a, rules.Initiative), rules.Initiative)
	a.perTurn = c.scalar(formula.Amount(c.stat(a, rules.ActionsPerTurn)), rules.ActionsPerTurn)
	for i, resource := range creature.Resources {
		if amount := c.buildOr(0, resource.Gain, own); !amount.Is(0) {
			c.m.Stateless = false
			g := gain{name: resource.Name, slot: a.resources[i], amount: c.scalar(amount, resource.Name), max: c.limit(a, resource.Name)}
			g.steady = g.amount.kind == constantScalar && g.max.kind == constantScalar && g.amount.value > 0
			a.gains = append(a.gains, g)
		}
	}
	for i := range creature.EachTurn {
		if byEnemy := c.eachTurn(a, &creature.EachTurn[i]); slices.ContainsFunc(byEnemy, func(l *landing) bool { return l != nil }) {
			a.eachTurn = append(a.eachTurn, byEnemy)
		}
	}
	a.actions = c.entries(a, creature.Actions, false)
	if c.options.Playable {
		a.offers = c.offers(a)
	}
	a.bonus = c.entries(a, creature.BonusActions, false)
	if a.reactions = c.entries(a, creature.Reactions, true); len(a.reactions) > 0 {
		c.m.reactions, c.m.Stateless = true, false
	}

	// A status matters only if something applies it, and that already ends statelessness.
	stateless := c.m.Stateless
	for _, bearing := range a.statuses {
		status, within := bearing.status, scene{self: a, bearing: bearing}
		a.borne = append(a.borne, borne{
			*bearing, c.scalar(c.buildOr(0, status.Skip, within), status.Name), c.hook(a, &status.Hook, within, status.Name, CauseStatus),
		})
		a.endsOn |= bearing.endsOn
		a.guarded = a.guarded || status.Absorb != nil || bearing.endsOn&endsOnDamageTaken != 0
	}
	c.m.Stateless = stateless
}

func (c *compiler) eachTurn(a *actor, hook *rules.Hook) []*landing {
	byEnemy := make([]*landing, len(c.m.actors))
	var latest *landing
	for i, enemy := range c.m.actors {
		if enemy.side != a.side && (hook.SeesTarget || latest == nil) {
			latest = c.hook(a, hook, scene{self: a, target: enemy, own: true}, CauseEachTurn, CauseEachTurn)
		}
		byEnemy[i] = latest
	}
	return byEnemy
}

// limit returns the most that a resource can hold.
func (c *compiler) limit(a *actor, resource string) scalar {
	if a.Creature.Stat(rules.MaxOf(resource)) == nil {
		return scalar{value: math.MaxFloat64}
	}
	return c.scalar(c.stat(a, rules.MaxOf(resource)), "")
}

func (c *compiler) rest(a *actor, definition *rules.Rest) rest {
	s := scene{self: a}
	r := rest{
		cause:  c.cause(a, definition.Name, CauseRest),
		revive: c.scalar(c.buildOr(0, definition.Revive, s), "revive"), landing: c.hook(a, &definition.Hook, s, definition.Name, CauseRest),
	}
	if !definition.Full {
		return r
	}
	r.revive, r.restore.slots = scalar{value: 1}, []int{a.hp}
	values := []*formula.Node{a.atSpawn(rules.HP)}
	for i, resource := range a.Creature.Resources {
		if !resource.Consumable {
			r.restore.slots, values = append(r.restore.slots, a.resources[i]), append(values, a.atSpawn(resource.Name))
		}
	}
	r.restore.roll = c.roll(formula.NewProgram(nil, values...))
	return r
}
