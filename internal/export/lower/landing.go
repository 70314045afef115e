package lower

import (
	"math"
	"slices"

	"github.com/steelyard/steelyard/internal/export/ir"
	"github.com/steelyard/steelyard/internal/rules"
)

// landing fills in the runtime's functions that change a creature, which must know its fields.
func (l *lowering) landing() {
	hp := l.stats[rules.HP].field

	c := l.fill("stands")
	c.give(ir.Binary(c.arg(0).Field(hp), ">", ir.Float(0)))

	c = l.fill("Heal")
	left := c.arg(1).Field(hp)
	c.when(c.call("stands", c.arg(1)), func(c coder) {
		room := ir.Binary(c.rounded(c.read(c.arg(1), l.stats[rules.MaxHP])), "-", left)
		c.add(ir.Set(left, ir.Binary(left, "+", c.call("most", ir.Float(0), c.call("least", c.arg(2), room)))))
	})

	c = l.fill("takeDamage")
	creature, damage := c.arg(1), c.arg(2)
	for i, status := range l.r.Statuses.All() {
		if status.Absorb != nil {
			c.block.When(c.bears(creature, status), ir.Set(damage, c.call("soak", creature, l.statuses[i], damage)))
		}
	}
	c.endStatuses(creature, rules.EndsOnDamageTaken)
	lost := c.local("lost", c.call("least", damage, creature.Field(hp)))
	c.add(ir.Set(creature.Field(hp), ir.Binary(creature.Field(hp), "-", lost)))
	c.give(lost)

	c = l.fill("endOnDamageDealt")
	c.endStatuses(c.arg(1), rules.EndsOnDamageDealt)
	l.resourceChanges()
}

func (c coder) endStatuses(creature *ir.Expr, on string) {
	for i, status := range c.r.Statuses.All() {
		if slices.Contains(status.EndsOn, on) {
			c.run("EndStatus", creature, c.statuses[i])
		}
	}
}

func (l *lowering) resourceChanges() {
	pay, change, reset := l.fill("Pay"), l.fill("changeResources"), l.fill("clearAmounts")
	for _, amount := range l.Module.Struct("Amounts").Fields {
		s := l.stats[amount.Text]
		reset.add(ir.Set(reset.arg(0).Field(amount), ir.Float(0)))

		cost, held := pay.rules.Dot("Use", "Cost").Field(amount), pay.arg(1).Field(s.field)
		pay.block.When(ir.Binary(cost, ">", ir.Float(0)), ir.Set(held, pay.call("most", ir.Float(0), ir.Binary(held, "-", cost))))

		if creature, by := change.arg(1), change.arg(2).Field(amount); s.name != rules.HP {
			change.block.When(by, ir.Set(creature.Field(s.field), change.call("refill", creature.Field(s.field), by, change.capacity(creature, s))))
		}
	}
	pay.endStatuses(pay.arg(1), rules.EndsOnAction)
}

// capacity returns the most that a creature can hold of a resource.
func (c coder) capacity(creature *ir.Expr, resource *stat) *ir.Expr {
	limit, endless := c.stats[rules.MaxOf(resource.name)], ir.Float(math.Ldexp(1, 1000))
	switch {
	case limit == nil:
		return endless
	case limit.universal:
		return c.read(creature, limit)
	}
	return ir.Choose(c.has(creature, limit), c.read(creature, limit), endless)
}
