package lower

import (
	"github.com/steelyard/steelyard/internal/export/ir"
	"github.com/steelyard/steelyard/internal/rules"
)

// ladders writes Scale, which tries each ladder in turn.
func (l *lowering) ladders() {
	c := l.fill("Scale")
	ability := c.arg(1)
	if len(l.r.Ladders.All()) > 0 {
		c.add(ir.Set(c.rules.Dot("Error"), ir.String("")))
	}
	for _, d := range l.r.Ladders.All() {
		climb := l.ladder(d)
		c.when(c.condition(d.When), func(c coder) {
			var cases []ir.Case
			for i, action := range l.r.Actions.All() {
				if rung, on := d.Rungs[action]; on {
					modifier := ir.Choose(c.call("isNan", c.arg(3)), ir.Float(rung.Modifier), c.arg(3))
					pick := climb.Call(c.rules, ability, l.literal(rung.Class.Value), c.arg(2), modifier)
					cases = append(cases, ir.Case{Values: []*ir.Expr{l.actions[i]}, Body: ir.Block{c.f.Give(pick)}})
				}
			}
			c.block.Switch(ability, cases)
		})
	}
	c.give(ability)
}

// ladder writes the pick from one ladder. If that fails, the ability stays itself.
func (l *lowering) ladder(d *rules.Ladder) *ir.Func {
	c := l.write(ladderSection, ir.Name{Text: "ladder_" + d.Name, Doc: d.Doc, Origin: ir.Private}, ir.Int)
	ability := c.f.Param(ir.Name{Text: "ability"}, ir.Type{Kind: ir.Int})
	class := c.f.Param(ir.Name{Text: "own_class"}, number)
	c.names = map[string]meaning{rules.Class: fixed(class)}
	for _, name := range []string{rules.Level, rules.Modifier} {
		c.names[name] = fixed(c.f.Param(ir.Name{Text: name}, number))
	}
	if d.Class != nil {
		class = c.keep("drawn_class", c.formula(d.Class))
	}
	tier := c.local("tier", c.call("roundDown", c.formula(d.Tier)))
	for _, each := range d.Classes.All() {
		abilities, starts := []*ir.Expr(nil), []*ir.Expr{ir.Whole(0)}
		for _, pool := range each.Pools {
			for _, action := range pool {
				abilities = append(abilities, l.actions[l.actionIndex[action]])
			}
			starts = append(starts, ir.Whole(len(abilities)))
		}
		name := d.Name + "_" + each.Name
		pick := c.call("fromPool", ability, l.Module.Array(name+"_pools", abilities), l.Module.Array(name+"_tiers", starts),
			ir.Whole(len(each.Pools)), ir.Binary(tier, "-", ir.Float(float64(each.LowTier))))
		c.block.When(ir.Binary(class, "==", l.literal(each.Value)), c.f.Give(pick))
	}
	c.add(ir.Run(c.fail("ladder " + d.Name + " has no such class")))
	c.give(ability)
	return c.f
}
