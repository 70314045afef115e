package lower

import (
	"math"
	"slices"
	"strings"

	"github.com/steelyard/steelyard/internal/export/ir"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/rules"
)

// landing fills in the runtime's functions that change a creature, which must know its fields.
func (l *lowering) landing() {
	hp := l.stats[rules.HP].field

	c := l.fill("stands")
	c.give(ir.Binary(c.arg(0).Field(hp), ">", ir.Float(0)))

	c = l.fill("revive")
	c.block.When(ir.Not(c.call("stands", c.arg(0))), ir.Set(c.arg(0).Field(hp), ir.Float(1)))

	c = l.fill("Heal")
	left := c.arg(1).Field(hp)
	c.when(c.call("stands", c.arg(1)), func(c coder) {
		room := ir.Binary(c.rounded(c.read(c.arg(1), l.stats[rules.MaxHP])), "-", left)
		c.add(ir.Set(left, ir.Binary(left, "+", c.call("most", ir.Float(0), c.call("least", c.arg(2), room)))))
	})

	c = l.fill("endOnDamageDealt")
	c.endStatuses(c.arg(1), rules.EndsOnDamageDealt)
	l.reach()
	l.takeDamage()
	l.staying()
	l.cutBack()
	l.resourceChanges()
}

// reach says whether an action is for those who stand, for the fallen or for both.
func (l *lowering) reach() {
	c := l.fill("reaches")
	stands := c.call("stands", c.arg(1))
	var cases []ir.Case
	for i, a := range l.r.Actions.All() {
		if t := a.Target; t.Fallen != 0 {
			reached := ir.Binary(ir.Truth(t.Standing|t.Reserve != 0), "||", ir.Not(stands))
			cases = append(cases, ir.Case{Values: []*ir.Expr{l.actions[i]}, Body: ir.Block{c.f.Give(reached)}})
		}
	}
	c.block.Switch(c.arg(0), cases)
	c.give(stands)
}

func (l *lowering) takeDamage() {
	c := l.fill("takeDamage")
	creature, damage := c.arg(1), c.arg(2)
	hp := creature.Field(l.stats[rules.HP].field)
	for _, status := range l.r.Statuses.All() {
		if status.Absorb != nil {
			c.add(ir.Set(damage, c.call("soak", c.borne(creature, status), damage)))
		}
	}
	lost := c.local("lost", c.call("least", damage, hp))
	c.add(ir.Set(hp, ir.Binary(hp, "-", lost)))
	for i, status := range l.r.Statuses.All() {
		spent := ir.Truth(slices.Contains(status.EndsOn, rules.EndsOnDamageTaken))
		if status.Absorb != nil {
			spent = ir.Binary(spent, "||", ir.Binary(c.borne(creature, status).Dot("Absorb"), "==", ir.Float(0)))
		}
		c.block.When(spent, ir.Run(c.call("EndStatus", creature, l.statuses[i])))
	}
	c.block.When(ir.Not(c.call("stands", creature)), ir.Run(c.call("fall", creature)))
	c.give(lost)
}

func (l *lowering) staying() {
	c := l.fill("stays")
	var cases []ir.Case
	for i, status := range l.r.Statuses.All() {
		if status.Stays {
			cases = append(cases, ir.Case{Values: []*ir.Expr{l.statuses[i]}, Body: ir.Block{c.f.Give(ir.Truth(true))}})
		}
	}
	c.block.Switch(c.arg(0), cases)
	c.give(ir.Truth(false))
}

// caps returns for each status the stats whose max it changes, itself or by way of a final.
func caps(r *rules.Ruleset) map[*rules.Status][]string {
	followers := map[string][]string{} // the stats whose final reads each
	for _, t := range r.Creatures.All() {
		for _, s := range t.Stats {
			s.Final.Walk(func(e *formula.Expr) {
				if name := strings.TrimPrefix(e.Name(), "self."); e.IsRef() && !slices.Contains(followers[name], s.Name) {
					followers[name] = append(followers[name], s.Name)
				}
			})
		}
	}
	capped := map[*rules.Status][]string{}
	for _, status := range r.Statuses.All() {
		seen := map[string]bool{}
		var visit func(name string)
		visit = func(name string) {
			if seen[name] {
				return
			}
			seen[name] = true
			if held, isMax := strings.CutPrefix(name, rules.MaxOf("")); isMax {
				capped[status] = append(capped[status], held)
			}
			for _, follower := range followers[name] {
				visit(follower)
			}
		}
		for _, change := range status.Changes {
			visit(change.Name)
		}
	}
	return capped
}

func (l *lowering) cutBack() {
	c := l.fill("cutBack")
	creature := c.arg(1)
	var cases []ir.Case
	for i, status := range l.r.Statuses.All() {
		cases = append(cases, ir.Case{Values: []*ir.Expr{l.statuses[i]}, Body: c.apart(func(c coder) {
			for _, name := range append([]string{rules.HP}, l.Resources...) {
				if slices.Contains(l.Caps[status], name) {
					c.cut(creature, l.stats[name])
				}
			}
		})})
	}
	c.block.Switch(c.arg(2), cases)
}

func (c coder) cut(creature *ir.Expr, s *stat) {
	held, most := creature.Field(s.field), c.capacity(creature, s)
	if s.name == rules.HP {
		most = c.rounded(most)
	}
	most = c.local("limit", c.call("most", c.minimum(creature, s), most))
	c.when(ir.Binary(held, ">", most), func(c coder) {
		if c.add(ir.Set(held, most)); s.name == rules.HP {
			c.block.When(ir.Not(c.call("stands", creature)), ir.Run(c.call("fall", creature)))
		}
	})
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

		if cost, held := pay.rules.Dot("Use", "Cost").Field(amount), pay.arg(1).Field(s.field); l.isCost(s.name) {
			left := pay.call("most", pay.minimum(pay.arg(1), s), ir.Binary(held, "-", cost))
			pay.block.When(ir.Binary(cost, ">", ir.Float(0)), ir.Set(held, left))
		}

		creature, by := change.arg(1), change.arg(2).Dot("Change").Field(amount)
		if s.name == rules.HP {
			continue
		}
		change.when(ir.Binary(by, "&&", change.call("isOpenTo", creature, change.arg(2))), func(c coder) {
			held := creature.Field(s.field)
			c.add(ir.Set(held, c.call("refill", held, by, c.minimum(creature, s), c.capacity(creature, s))))
			for i, status := range l.r.Statuses.All() { // a max that it changes may go by this resource
				if l.Caps[status] != nil {
					c.block.When(c.bears(creature, status), ir.Run(c.call("cutBack", creature, l.statuses[i])))
				}
			}
		})
	}
	pay.endStatuses(pay.arg(1), rules.EndsOnAction)
}

func (l *lowering) isCost(resource string) bool {
	return slices.ContainsFunc(l.r.Actions.All(), func(a *rules.Action) bool {
		return slices.ContainsFunc(a.Cost, func(price rules.Named) bool { return price.Name == resource })
	})
}

// minimum returns the least that a creature can hold of a resource.
func (c coder) minimum(creature *ir.Expr, s *stat) *ir.Expr {
	if len(s.sources) == 0 {
		return ir.Float(0)
	}
	if !slices.ContainsFunc(s.sources, func(from source) bool { return from.least != s.sources[0].least }) {
		return ir.Float(s.sources[0].least)
	}
	return c.once("min "+s.name, statSection, private("min_"+s.name), func(c coder) {
		c.user = c.creatureParam("creature")
		c.bySource(s.sources, func(c coder, from source) { c.give(ir.Float(from.least)) })
		if !c.block.Ends() {
			c.give(ir.Float(0))
		}
	}).Call(c.rules, creature)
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
