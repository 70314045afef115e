package lower

import (
	"github.com/steelyard/steelyard/internal/export/ir"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/rules"
)

// An application is a status to apply, with what is rolled of it before any effect, as in the engine.
type application struct {
	rules.Application
	holds  *ir.Expr
	stacks *ir.Expr // nil unless the status's turns or shield go by it
}

// applying returns the coder for a status's own formulas, as it is put on a creature.
func (c coder) applying(on *ir.Expr) coder {
	c.scope = scope{user: on, source: c.user, action: c.action}
	return c
}

func (c coder) foresee(on *ir.Expr, sources []rules.Application) (all []application) {
	for _, source := range sources {
		if source.Retimes() {
			all = append(all, application{Application: source})
			continue
		}
		a, status := application{Application: source, holds: c.condition(source.When)}, source.Status
		if status.When != nil {
			a.holds = c.both(a.holds, c.applying(on).piece(func(c coder) *ir.Expr { return c.condition(status.When) }))
		}
		if c.rolls(ir.Block{ir.Run(a.holds)}) {
			a.holds = c.local(status.Key, a.holds)
		}
		if status.Turns.Mentions(rules.Stacks) || status.Absorb.Mentions(rules.Stacks) {
			stacks := c.local(rules.Stacks, ir.Float(0))
			c.when(a.holds, func(c coder) { c.add(ir.Set(stacks, c.stacks(source))) })
			a.stacks = stacks
		}
		all = append(all, a)
	}
	return all
}

func (c coder) stacks(a rules.Application) *ir.Expr {
	if a.Stacks == nil {
		return ir.Float(1)
	}
	return c.call("truncate", c.formula(a.Stacks))
}

func (c coder) revival(into *ir.Expr, condition *formula.Expr) {
	if condition != nil {
		c.add(ir.Set(into.Dot("Revive"), c.condition(condition)))
	}
}

// effects rolls what befalls one creature after damage into a record.
func (c coder) effects(into, on *ir.Expr, e *rules.Effects, applications []application) {
	c.makeRoom("mostRemoved", len(e.Remove))
	c.makeRoom("mostApplied", len(e.Apply))
	if e.Heal != nil {
		c.add(ir.Set(into.Dot("Heal"), c.amount(e.Heal, 0)))
	}
	for _, change := range e.Change {
		c.when(c.has(on, c.stats[change.Name]), func(c coder) {
			c.add(ir.Set(into.Dot("Change").Field(c.amountField(change.Name)), c.formula(change.Formula)))
		})
	}
	for _, removal := range e.Remove {
		c.block.When(c.condition(removal.When), ir.Run(c.call("addRemoval", into, c.statuses[removal.Status.Index])))
	}
	for _, a := range applications {
		if a.Retimes() {
			holds, turns := c.keep("retimes", c.condition(a.When)), c.keep("turns", c.amount(a.Turns, 0))
			c.block.When(holds, ir.Run(c.call("addRetiming", into, c.statuses[a.Status.Index], turns)))
		} else {
			c.when(a.holds, func(c coder) { c.application(into, on, a) })
		}
	}
}

func (c coder) damages(into, on *ir.Expr, parts []rules.Damage) {
	c.makeRoom("mostParts", len(parts))
	for _, part := range parts {
		amount := c.amount(part.Amount, 0)
		if amount.Op == ir.OpLiteral && amount.Number == 0 {
			continue
		}
		amount = c.keep("damage", amount)
		word, key := ir.Float(0), (*ir.Expr)(nil)
		if part.Type != nil {
			key = c.keep("damage_type", c.formula(part.Type).As(ir.Number))
			word = key
		}
		c.run("addDamage", into, word, amount, c.statAt(on, rules.DamageTaken, key))
	}
}

func (c coder) application(into, on *ir.Expr, a application) {
	status, applying, most := a.Status, c.applying(on), ir.Float(1)
	if status.MaxStacks != nil {
		most = applying.amount(status.MaxStacks, 1)
	} else if a.Stacks != nil {
		most = ir.Float(rules.MaxStacks)
	}
	stacks := piece{value: a.stacks}
	if a.stacks == nil {
		stacks = c.piece(func(c coder) *ir.Expr { return c.stacks(a.Application) })
	} else {
		applying.names = map[string]meaning{rules.Stacks: fixed(c.call("stacked", c.borne(on, status).Dot("Stacks"), a.stacks, most))}
	}
	turns := applying.piece(func(c coder) *ir.Expr { return c.amount(status.Turns, -1) })
	if a.Turns != nil {
		turns = c.piece(func(c coder) *ir.Expr { return c.amount(a.Turns, 0) })
	}
	rolled := c.inOrder(stacks, turns, applying.piece(func(c coder) *ir.Expr { return c.amount(status.Absorb, 0) }))
	c.run("addApplication", into, c.statuses[status.Index], rolled[0], most, rolled[1], rolled[2])
	c.makeRoom("mostSources", len(status.Sources))
	sources := into.Dot("Apply").At(ir.Binary(into.Dot("ApplyCount"), "-", ir.Whole(1))).Dot("Sources")
	for i, mention := range status.Sources {
		c.add(ir.Set(sources.At(ir.Whole(i)), applying.formula(mention)))
	}
}
