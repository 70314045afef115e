package lower

import (
	"slices"

	"github.com/steelyard/steelyard/internal/export/ir"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/rules"
)

// lowerActions writes each action's functions, and the switches that lead to them.
func (l *lowering) lowerActions() {
	allows, prepare, resolve := l.fill("allows"), l.fill("prepare"), l.fill("resolveAction")
	allows.user, allows.target, prepare.user = allows.arg(2), allows.arg(3), prepare.arg(2)
	plain := l.fill("isPlain")
	var allowed, prepared, resolved, plains []ir.Case
	for i, a := range l.r.Actions.All() {
		number := []*ir.Expr{l.actions[i]}
		allows.action, prepare.action = a, a
		if tests := allows.apart(func(c coder) { c.refuseUnless(true) }); tests != nil {
			allowed = append(allowed, ir.Case{Values: number, Body: tests})
		}
		once, all := l.letsOf(a)
		var names map[string]meaning
		prepared = append(prepared, ir.Case{Values: number, Body: prepare.apart(func(c coder) { names = c.prelude(once) })})
		if a.When == nil && a.Requires == nil && prepared[i].Body == nil && a.Target.Fallen == 0 {
			plains = append(plains, ir.Case{Values: number, Body: ir.Block{plain.f.Give(ir.Truth(true))}})
		}
		if f := l.resolver(a, names, all[len(once):]); f != nil {
			resolved = append(resolved, ir.Case{Values: number, Body: ir.Block{ir.Run(f.Call(resolve.rules, resolve.arg(1), resolve.arg(2), resolve.arg(3)))}})
		}
	}
	plain.block.Switch(plain.arg(0), plains)
	plain.give(ir.Truth(false))
	allows.block.Switch(allows.arg(1), allowed)
	allows.give(ir.Truth(true))
	prepare.block.Switch(prepare.arg(1), prepared)
	prepare.give(ir.Truth(true))
	resolve.block.Switch(resolve.rules.Dot("Use", "Action"), resolved)
	l.finishLets()
}

func effectFormulas(e *rules.Effects) (all []*formula.Expr) {
	for _, part := range e.Damage {
		all = append(all, part.Amount, part.Type)
	}
	for _, change := range e.Change {
		all = append(all, change.Formula)
	}
	for _, a := range slices.Concat(e.Apply, e.Remove) {
		all = append(all, a.When, a.Stacks, a.Turns)
	}
	return slices.DeleteFunc(append(all, e.Heal, e.Revive), func(e *formula.Expr) bool { return e == nil })
}

// letsOf returns an action's once, and the same followed by its let, with what each is needed for.
func (l *lowering) letsOf(a *rules.Action) (once, all []*let) {
	once = lets(nil, a.Once)
	all = lets(once, a.Let)
	for _, cost := range a.Cost {
		l.want(once, cost.Formula, surely)
	}
	l.want(once, a.Repeat, surely)
	l.want(once, a.Cooldown, surely)
	l.want(all, a.Drain, perhaps)
	for _, effects := range []*rules.Effects{&a.Effects, &a.Self} {
		for _, e := range effectFormulas(effects) {
			l.want(all, e, perhaps)
		}
		for _, part := range effects.Damage {
			l.want(all, part.Amount, surely)
		}
		for _, application := range effects.Apply {
			l.want(all, application.When, surely)
		}
		l.want(all, effects.Heal, surely)
	}
	return once, all
}

// refuseUnless tests those of the action's conditions that are about its target, or else those that are not.
func (c coder) refuseUnless(aboutTarget bool) {
	for _, test := range []*formula.Expr{c.action.When, c.action.Requires} {
		if test.Mentions("target") != aboutTarget {
			continue
		}
		fails := ir.Not(c.condition(test))
		if fails.Op == ir.OpLiteral && fails.Number != 0 {
			fails = c.call("stands", c.user) // as good as always, without leaving the rest unreachable
		}
		c.block.When(fails, c.f.Give(ir.Truth(false)))
	}
}

// prelude writes what comes before an action lands, and returns the meanings of its once.
func (c coder) prelude(once []*let) map[string]meaning {
	a, use := c.action, c.rules.Dot("Use")
	refuse := c.f.Give(ir.Truth(false))
	c.refuseUnless(false)
	c = c.bind(once, func(name string, value *ir.Expr) meaning {
		kept := func(at coder) *ir.Expr {
			return at.rules.Dot("Use", "Once").Field(field(c.onces, c.Module.Struct("Onces"), name, own(name, "")))
		}
		c.add(ir.Set(kept(c), value))
		return kept
	})
	for _, price := range a.Cost {
		cost, held := use.Dot("Cost").Field(c.amountField(price.Name)), c.user.Field(c.stats[price.Name].field)
		short := ir.Binary(cost, ">=", held)
		if price.Name == rules.HP {
			c.add(ir.Set(cost, c.amount(price.Formula, 0)))
		} else {
			c.add(ir.Set(cost, c.call("most", c.formula(price.Formula), ir.Float(0))))
			needed := cost
			if least := c.minimum(c.user, c.stats[price.Name]); least.Op != ir.OpLiteral || least.Number != 0 {
				needed = ir.Binary(cost, "+", least)
			}
			if short = ir.Not(c.call("atLeast", held, needed)); !c.r.IsGroupResource(price.Name) {
				short = ir.Binary(ir.Binary(cost, ">", ir.Float(0)), "&&", short)
			}
		}
		c.block.When(short, refuse)
	}
	if a.Repeat != nil {
		c.add(ir.Set(use.Dot("Repeat"), c.amount(a.Repeat, 1)))
	}
	if a.Cooldown != nil {
		c.add(ir.Set(use.Dot("Cooldown"), c.amount(a.Cooldown, 0)))
	}
	return c.names
}

func (l *lowering) amountField(resource string) *ir.Symbol {
	return field(l.amounts, l.Module.Struct("Amounts"), resource, own(resource, ""))
}

// resolver writes the function that rolls an action against one target. It is nil if there is nothing to roll.
func (l *lowering) resolver(a *rules.Action, once map[string]meaning, defined []*let) *ir.Func {
	c := l.write(actionSection, ir.Name{Text: "resolve_" + a.Key, Doc: Described(a.Definition), Origin: ir.Private}, ir.Void)
	c.user, c.target, c.action, c.names = c.creatureParam("user"), c.creatureParam("target"), a, once
	outcome := c.f.Param(ir.Name{Text: "outcome"}, ir.Type{Kind: ir.Record, Struct: l.Module.Struct("Outcome")})
	var copies ir.Block
	c = c.bind(defined, func(name string, value *ir.Expr) meaning {
		local := c.block.Declare(c.f, own(name, ""), value)
		copies.Add(&ir.Stmt{Verb: ir.Assign, Target: outcome.Dot("Let"), Value: local})
		field(l.Lets, l.Module.Struct("Lets"), name, own(name, ""))
		l.letCopies[name] = append(l.letCopies[name], copies[len(copies)-1])
		return fixed(local)
	})
	c.add(copies...)
	onTarget, onUser := c.foresee(c.target, a.Apply), c.foresee(c.user, a.Self.Apply)
	if t := a.Target; t.Fallen != 0 {
		meant := ir.Binary(ir.Truth(t.Standing&^t.Fallen == 0), "||", ir.Not(c.call("stands", c.target)))
		c.add(ir.Set(outcome.Dot("Target", "onFallen"), meant))
	}
	c.damages(outcome.Dot("Target"), c.target, a.Damage)
	c.revival(outcome.Dot("Target"), a.Revive)
	c.effects(outcome.Dot("Target"), c.target, &a.Effects, onTarget)
	if a.Drain != nil && a.Damage != nil {
		c.add(ir.Set(outcome.Dot("Drain"), c.call("most", c.formula(a.Drain), ir.Float(0))))
	}
	c.revival(outcome.Dot("User"), a.Self.Revive)
	c.damages(outcome.Dot("User"), c.user, a.Self.Damage)
	c.effects(outcome.Dot("User"), c.user, &a.Self, onUser)
	if c.f.Body == nil {
		return nil
	}
	return c.f
}

// finishLets makes a let's field a truth if it is one in every action.
func (l *lowering) finishLets() {
	c := l.fill("clearLets")
	for _, field := range l.Module.Struct("Lets").Fields {
		copies := l.letCopies[field.Text]
		if !slices.ContainsFunc(copies, func(s *ir.Stmt) bool { return s.Value.Type.Kind != ir.Bool }) {
			field.Type.Kind = ir.Bool
		}
		for _, s := range copies {
			*s = *ir.Set(s.Target.Field(field), s.Value)
		}
		c.add(ir.Set(c.arg(0).Field(field), ir.Whole(0)))
	}
}
