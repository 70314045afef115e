package lower

import (
	"maps"
	"slices"

	"github.com/steelyard/steelyard/internal/export/ir"
	"github.com/steelyard/steelyard/internal/rules"
)

// settler returns the function that works a stat out at spawn, unless it is set, and returns it.
func (c coder) settler(s *stat) *ir.Func {
	return c.once("settle "+s.name, spawnSection, private("settle_"+s.name), func(c coder) {
		c.user, c.view, c.Settlers[c.f] = c.creatureParam("creature"), spawning, s.name
		kept := slices.DeleteFunc(slices.Clone(s.sources), func(from source) bool { return from.Roll })
		stored := c.user.Field(s.field)
		c.when(c.call("isNan", stored), func(c coder) {
			c.guarded(func(c coder) {
				c.derive(stored, s, kept)
				c.roundHitPoints(s)
			})
		})
		c.give(stored)
	})
}

// roundHitPoints rounds the field of hp or max_hp, unless a final is still to come.
func (c coder) roundHitPoints(s *stat) {
	if s.name != rules.HP && s.name != rules.MaxHP {
		return
	}
	stored := c.user.Field(s.field)
	c.bySource(s.sources, func(c coder, from source) {
		if from.Final == nil {
			c.add(ir.Set(stored, c.rounded(stored)))
		}
	})
}

// derive sets result to a stat's formula, with the changes of the user's traits.
func (c coder) derive(result *ir.Expr, s *stat, sources []source) {
	c.own = true
	// A key that a creature does not list follows the stat's default, until a trait changes that very key.
	ownKey := ir.Truth(false)
	for i, trait := range c.r.Traits.All() {
		if slices.ContainsFunc(trait.Changes, func(change rules.Change) bool { return change.Name == s.name }) {
			ownKey = ir.Binary(ownKey, "||", c.call("Wears", c.user, c.traits[i]))
		}
	}
	value := result
	changes := c.apart(func(c coder) {
		if c.traitsChange(s) && result.Op == ir.OpField {
			value = ir.Ref(c.f.Variable(private("value"), number)) // a change may read other keys, which must not see this one half done
		}
		c.traitChanges(value, s)
	})
	if value != result {
		c.add(&ir.Stmt{Verb: ir.Declare, Target: value, Value: ir.Float(0)})
	}
	var follows *ir.Expr
	if changes != nil && slices.ContainsFunc(sources, func(from source) bool { return from.inherited }) {
		follows = c.local("follows", ir.Truth(false))
	}
	formulas := c.apart(func(c coder) {
		c.bySource(sources, func(c coder, from source) {
			listed := func(c coder) { c.add(ir.Set(value, c.statFormula(from.Stat))) }
			if !from.inherited {
				listed(c)
				return
			}
			inherit := ir.Block{ir.Set(value, c.readUnchanged(c.user, s.base))}
			if follows != nil {
				inherit.Add(ir.Set(follows, ir.Truth(true)))
			}
			if ownKey.Op != ir.OpLiteral {
				inherit = ir.Block{{Verb: ir.If, Value: ownKey, Body: c.apart(listed), Else: inherit}}
			}
			c.add(inherit...)
		}, ir.Set(value, c.fail(lacking(s.name))))
	})
	if s.name == rules.Level && changes != nil {
		given := c.user.Field(c.givenField(s))
		formulas = ir.Block{{Verb: ir.If, Value: c.call("isNan", given), Body: formulas, Else: ir.Block{ir.Set(value, given)}}}
	}
	c.add(formulas...)
	if follows != nil {
		c.block.When(ir.Not(follows), changes...)
	} else {
		c.add(changes...)
	}
	if value != result {
		c.add(ir.Set(result, value))
	}
}

func (c coder) statFormula(s *rules.Stat) *ir.Expr {
	if c.Params[s.Name] != nil {
		c.hidden = s.Name
	}
	return c.formula(s.Formula)
}

func (l *lowering) traitsChange(s *stat) bool {
	return slices.ContainsFunc(l.r.Traits.All(), func(t *rules.Trait) bool { return len(applying(t.Changes, "", s)) > 0 })
}

// traitChanges applies every set, then every add and then every multiply, each in the order that the traits were put on.
func (c coder) traitChanges(value *ir.Expr, s *stat) {
	var before *ir.Expr
	outer := c
	c.changed, c.template = rules.BaseName(s.name), nil
	c.names = map[string]meaning{c.changed: func(coder) *ir.Expr {
		if before == nil {
			before = outer.local("before", value)
		}
		return before
	}}
	c.add(c.apart(func(c coder) {
		for _, how := range changeOrder {
			var cases []ir.Case
			for i, trait := range c.r.Traits.All() {
				body := c.apart(func(c coder) {
					for _, change := range applying(trait.Changes, how, s) {
						c.change(value, change)
					}
				})
				if body != nil {
					cases = append(cases, ir.Case{Values: []*ir.Expr{c.traits[i]}, Body: body})
				}
			}
			c.byTrait(cases)
		}
	})...)
}

func (c coder) byTrait(cases []ir.Case) {
	switch len(cases) {
	case 0:
	case 1:
		c.block.When(c.call("Wears", c.user, cases[0].Values[0]), cases[0].Body...)
	default:
		worn := &ir.Stmt{Verb: ir.For, Target: ir.Ref(c.f.Variable(private("i"), ir.Type{Kind: ir.Int})), Value: c.user.Dot("TraitsWorn")}
		worn.Body.Switch(c.user.Dot("Traits").At(worn.Target), cases)
		c.add(worn)
	}
}

func (l *lowering) givenField(s *stat) *ir.Symbol {
	if s.given == nil {
		s.given = l.Module.Struct("Creature").Add(private("given_"+s.name), number)
	}
	return s.given
}

// override returns what a stat was set to before it was worked out. A level that is given is not one, if traits change it.
func (c coder) override(creature *ir.Expr, s *stat) *ir.Expr {
	if s.name == rules.Level && c.traitsChange(s) {
		return c.constant("None")
	}
	return creature.Field(c.givenField(s))
}

// spawning fills in the runtime's steps of a spawn. It comes last, since other formulas add to what a creature keeps.
func (l *lowering) spawning() {
	c := l.fill("settleStats")
	c.user, c.view = c.arg(1), spawning
	settling := c.apart(coder.settleAll)
	c.checkSpawn()
	for _, s := range l.statOrder {
		if s.field == nil {
			continue
		}
		stored := c.user.Field(s.field)
		c.when(ir.Not(c.call("isNan", stored)), func(c coder) { c.roundHitPoints(s) })
		if s.given != nil {
			c.add(ir.Set(c.user.Field(s.given), stored))
		}
		if s.name == rules.Level && c.traitsChange(s) {
			c.add(ir.Set(stored, c.constant("None")))
		}
	}
	c.add(settling...)
	c.holdResources()

	l.slots()

	c = l.fill("setLevel")
	c.add(ir.Set(c.arg(0).Field(l.stats[rules.Level].field), c.arg(1)))

	c = l.fill("wearOwnTraits")
	c.user = c.arg(1)
	var cases []ir.Case
	for i, t := range l.r.Creatures.All() {
		cases = append(cases, ir.Case{Values: []*ir.Expr{l.kinds[i]}, Body: c.apart(func(c coder) {
			for _, w := range t.With {
				c.block.When(c.condition(w.When), ir.Run(c.call("Wear", c.user, l.traits[slices.Index(l.r.Traits.All(), w.Trait)])))
			}
		})})
	}
	c.block.Switch(c.user.Dot("Kind"), cases)

	c = l.fill("clearStats")
	for _, s := range l.statOrder {
		if s.field != nil {
			c.add(ir.Set(c.arg(0).Field(s.field), c.constant("None")))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(l.SideCounts)) {
		c.add(ir.Set(c.arg(0).Field(l.SideCounts[name]), ir.Float(1)))
	}
	for _, text := range slices.Sorted(maps.Keys(l.Aggregates)) {
		c.add(ir.Set(c.arg(0).Field(l.Aggregates[text]), c.constant("None")))
	}
}

// slots numbers where traits are worn.
func (l *lowering) slots() {
	var names []string
	slots, starts := []*ir.Expr(nil), []*ir.Expr{ir.Whole(0)}
	for _, trait := range l.r.Traits.All() {
		for _, slot := range trait.Slots {
			if !slices.Contains(names, slot) {
				names = append(names, slot)
			}
			slots = append(slots, ir.Whole(slices.Index(names, slot)))
		}
		starts = append(starts, ir.Whole(len(slots)))
	}
	if c := l.fill("displaces"); slots != nil {
		c.give(c.call("shareASlot", l.Module.Array("slots", slots), l.Module.Array("first_slots", starts), c.arg(0), c.arg(1)))
	}
}

// checkSpawn refuses overrides of locked stats, and traits that do not fit.
func (c coder) checkSpawn() {
	var cases []ir.Case
	for i, t := range c.r.Creatures.All() {
		var body ir.Block
		for _, s := range c.statOrder {
			if reason, locked := t.Locked[rules.BaseName(s.name)]; locked && s.field != nil && s.name != rules.Level {
				body.When(ir.Not(c.call("isNan", c.user.Field(s.field))), ir.Run(c.fail(s.name+" cannot be overridden: "+reason)))
			}
		}
		cases = append(cases, ir.Case{Values: []*ir.Expr{c.kinds[i]}, Body: body})
	}
	c.block.Switch(c.user.Dot("Kind"), cases)
	for i, trait := range c.r.Traits.All() {
		fits, tested := ir.Truth(true), map[string]bool{}
		for _, change := range trait.Changes {
			if s := c.stats[rules.BaseName(change.Name)]; !s.universal && !tested[s.name] {
				fits, tested[s.name] = ir.Binary(fits, "&&", c.has(c.user, s)), true
			}
		}
		if fits.Op != ir.OpLiteral {
			misfit := ir.Binary(c.call("Wears", c.user, c.traits[i]), "&&", ir.Not(fits))
			c.block.When(misfit, ir.Run(c.fail("the trait "+trait.Name+" changes a stat that this creature lacks")))
		}
	}
}

// settleAll works out each stat that the user has.
func (c coder) settleAll() {
	settle := func(s *stat) *ir.Stmt { return ir.Run(c.settler(s).Call(c.rules, c.user)) }
	for _, s := range c.statOrder {
		kept := slices.DeleteFunc(slices.Clone(s.sources), func(from source) bool { return from.Roll })
		switch {
		case len(kept) == 0:
		case s.rolled:
			c.bySource(kept, func(c coder, _ source) { c.add(settle(s)) })
		default:
			c.block.When(c.has(c.user, s), settle(s))
		}
	}
}

// holdResources keeps each resource within its limits, and notes what must be known of the start.
func (c coder) holdResources() {
	for _, name := range c.Resources {
		s := c.stats[name]
		held, least := c.user.Field(s.field), c.minimum(c.user, s)
		if limit := c.stats[rules.MaxOf(name)]; limit != nil && limit.field != nil {
			c.when(c.has(c.user, limit), func(c coder) {
				most := c.keep("limit", c.read(c.user, limit))
				c.block.When(ir.Binary(held, ">", most), ir.Set(held, most))
			})
		}
		c.block.When(ir.Binary(held, "<", least), ir.Set(held, least))
	}
	for _, s := range c.statOrder {
		if s.start != nil {
			c.add(ir.Set(c.user.Field(s.start), c.user.Field(s.field)))
		}
	}
}
