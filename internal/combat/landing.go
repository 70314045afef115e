package combat

import (
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/rules"
)

// A landing is everything that an action does to one target, or a hook to its bearer, as one roll.
// The first output is the damage to the target, which is negative where it is absorbed.
type landing struct {
	roll    *roll
	hp      int    // the target's, kept at hand
	guarded uint64 // the target, if a status of its own may answer damage
	target  *actor
	harms   bool // whether it can do damage at all
	effects []effect
	cause   *Cause
}

type effectKind uint8

const (
	healEffect effectKind = iota
	damageEffect
	drainEffect
	changeEffect
	removeEffect
	applyEffect // its outputs are stacks, turns, shield, and then the sources
)

// An effect says what to do with one of a landing's outputs, when that is not 0.
type effect struct {
	kind   effectKind
	output int
	on     *actor

	resource string
	slot     int
	max      scalar // of the resource, or of stacks

	bearing *bearing
}

// A draft is a landing whose outputs are still being gathered.
type draft struct {
	*compiler
	landing
	scene   scene
	steps   []formula.Step
	outputs []*formula.Node
	labels  []string
}

func (c *compiler) draft(target *actor, hook *rules.Hook, s scene, cause *Cause) *draft {
	d := &draft{compiler: c, landing: landing{target: target, hp: target.hp, cause: cause}, scene: s.withLets(hook.Let)}
	damage := d.damage(target, hook.Damage)
	d.harms = !damage.Is(0)
	d.output(damage, "damage")
	d.besidesDamage(target, &hook.Effects)
	return d
}

func (c *compiler) actionLanding(action *rules.Action, s scene, cause *Cause) *landing {
	d := c.draft(s.target, &action.Hook, s, cause)
	if d.harms {
		d.add(effect{kind: drainEffect, on: s.self}, formula.NotNegative(c.buildOr(0, action.Drain, d.scene)), "drain")
	}
	d.add(effect{kind: damageEffect, on: s.self}, d.damage(s.self, action.Self.Damage), "damage")
	d.besidesDamage(s.self, &action.Self)
	if d.harms && s.target.side == s.self.side {
		c.m.Stateless = false
	}
	return d.done()
}

// hook compiles effects on a itself. It is nil if they come to nothing.
func (c *compiler) hook(a *actor, hook *rules.Hook, s scene, name, kind string) *landing {
	d := c.draft(a, hook, s, nil)
	if !d.harms && len(d.effects) == 0 {
		return nil
	}
	d.landing.cause, c.m.Stateless = c.cause(a, name, kind), false
	return d.done()
}

func (d *draft) done() *landing {
	program := formula.NewProgram(append(d.scene.lets.rolled(), d.steps...), d.outputs...)
	program.Labels = d.labels
	l := d.landing
	l.roll = d.compiler.roll(program)
	return &l
}

func (d *draft) output(n *formula.Node, label string) {
	d.outputs, d.labels = append(d.outputs, n), append(d.labels, label)
}

// add adds an effect unless its amount is always 0.
func (d *draft) add(e effect, amount *formula.Node, label string) {
	if amount.Is(0) {
		return
	}
	e.output = len(d.outputs)
	d.output(amount, label)
	d.effects, d.m.Stateless = append(d.effects, e), false
	e.on.healable = e.on.healable || e.kind == healEffect || e.kind == drainEffect
}

// damage rounds down each type's amount, and then applies what the target takes of that type.
func (d *draft) damage(target *actor, parts []rules.Damage) *formula.Node {
	total := formula.Const(0)
	for _, part := range parts {
		amount := d.amount(part.Amount, d.scene)
		if amount.Is(0) {
			continue
		}
		where, keys := part.Amount, []*formula.Node(nil)
		if part.Type != nil {
			where, keys = part.Type, []*formula.Node{d.build(part.Type, d.scene)}
		}
		if taken := d.must(d.keyed(scene{}, target, where, rules.DamageTaken, keys)); !taken.Is(1) {
			amount = formula.Trunc(formula.Multiply(part.Amount, amount, taken))
			if !d.neverNegative(taken) {
				target.healable, d.m.Stateless = true, false
			}
		}
		total = formula.Add(part.Amount, total, amount)
	}
	return total
}

// neverNegative reports whether n is sure to be 0 or more, from what is known at spawn.
func (c *compiler) neverNegative(n *formula.Node) bool {
	d, err := c.b.Distribution(n, leastWork)
	return err == nil && d.Min() >= 0
}

func (d *draft) besidesDamage(on *actor, effects *rules.Effects) {
	d.add(effect{kind: healEffect, on: on}, d.amount(effects.Heal, d.scene), "heal")
	for _, change := range effects.Change {
		if slot, has := on.resource(change.Name); has { // mana burn does nothing to a creature without mana
			if amount := d.build(change.Formula, d.scene); !amount.Is(0) {
				d.add(effect{kind: changeEffect, on: on, resource: change.Name, slot: slot, max: d.limit(on, change.Name)}, amount, change.Name)
			}
		}
	}
	for _, removal := range effects.Remove {
		if bearing := on.bearing(removal.Status); bearing != nil {
			d.add(effect{kind: removeEffect, on: on, bearing: bearing}, formula.Truth(d.buildOr(1, removal.When, d.scene)), removal.Status.Name)
		}
	}
	for _, application := range effects.Apply {
		d.apply(on, application)
	}
}

func (d *draft) apply(on *actor, application rules.Application) {
	status, bearing := application.Status, on.bearing(application.Status)
	holds := formula.Truth(d.buildOr(1, application.When, d.scene))
	if holds.Is(0) {
		return
	}
	if !holds.Settled() {
		d.steps = append(d.steps, formula.Step{Name: status.Name, Slot: d.b.NewVar(), Node: holds})
		holds = formula.Var(d.steps[len(d.steps)-1].Slot)
	}
	// Nothing more is rolled for a status that misses, so that all its misses are one outcome.
	ifHolds := func(n *formula.Node) *formula.Node { return formula.If(holds, n, formula.Const(0)) }
	most := d.maxStacks(status)
	if status.MaxStacks == nil && application.Stacks == nil {
		most = 1
	}
	stacks := ifHolds(formula.Amount(d.buildOr(1, application.Stacks, d.scene)))
	if stacks.Is(0) {
		return
	}
	d.add(effect{kind: applyEffect, on: on, bearing: bearing, max: scalar{value: most}}, stacks, "stacks")

	applying, turns := scene{self: on, source: d.scene.self}, formula.Const(noLimit)
	if application.Turns != nil {
		turns = formula.Amount(d.build(application.Turns, d.scene))
	} else if status.Turns != nil {
		turns = formula.Amount(d.build(status.Turns, applying))
	}
	d.output(ifHolds(turns), "turns")
	d.output(ifHolds(formula.Amount(d.buildOr(0, status.Absorb, applying))), "absorb")
	for _, mention := range status.Sources {
		d.output(ifHolds(d.build(mention, applying)), mention.Name())
	}
}
