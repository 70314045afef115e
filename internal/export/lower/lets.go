package lower

import (
	"maps"
	"slices"

	"github.com/steelyard/steelyard/internal/export/ir"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/rules"
)

// A need is how much a let is wanted.
//
// The engine drops one that the params and stats at hand leave unused, so that it may divide by zero or read a
// stat that the target lacks. Exported code rolls it all the same, and holds its error back until it is read.
type need int

const (
	unused need = iota
	perhaps
	surely
)

type let struct {
	rules.Named
	need  need
	sees  []*let // innermost last
	fixed *bool  // whether it can be known without rolling, once that is worked out
}

// lets returns the names of defined after those of outer.
func lets(outer []*let, defined []rules.Named) []*let {
	all := slices.Clone(outer)
	for _, named := range defined {
		all = append(all, &let{Named: named, sees: slices.Clip(all)})
	}
	return all
}

func find(visible []*let, ref *formula.Expr) *let {
	for _, each := range slices.Backward(visible) {
		if ref.IsRef() && ref.Name() == each.Name {
			return each
		}
	}
	return nil
}

// want notes the lets that e uses.
func (l *lowering) want(visible []*let, e *formula.Expr, how need) {
	if e == nil || l.r.Globals.IsAggregate(e) {
		return
	}
	if used := find(visible, e); used != nil && used.need < how {
		used.need = how
		l.want(used.sees, used.Formula, how)
	}
	operator := e.Operator()
	for i, arg := range e.Args {
		if i == 1 && operator == formula.SyntaxNumbered || i == 1 && (l.builtin(e) == "if" || operator == "and" || operator == "or") && l.foreseeable(visible, e.Args[0]) {
			how = perhaps
		}
		l.want(visible, arg, how)
	}
}

// foreseeable reports whether the engine might know e before the fight, as it never does a roll.
func (l *lowering) foreseeable(visible []*let, e *formula.Expr) bool {
	if used := find(visible, e); used != nil {
		if used.fixed == nil {
			used.fixed = new(l.foreseeable(used.sees, used.Formula))
		}
		return *used.fixed
	}
	known := func(arg *formula.Expr) bool { return l.foreseeable(visible, arg) }
	switch operator := e.Operator(); {
	case operator == formula.SyntaxDice || operator == formula.SyntaxPool || l.builtin(e) == "chance":
		return false
	case e.IsCall() || e.IsRef() || len(e.Args) == 0:
		return true
	case operator == "and" || operator == "or":
		return slices.ContainsFunc(e.Args, known)
	}
	return !slices.ContainsFunc(e.Args, func(arg *formula.Expr) bool { return !known(arg) })
}

// bind rolls those of defined that are used, has store keep each, and returns the coder that sees them.
func (c coder) bind(defined []*let, store func(name string, value *ir.Expr) meaning) coder {
	c.names = maps.Clone(c.names)
	if c.names == nil {
		c.names = map[string]meaning{}
	}
	for _, each := range defined {
		if each.need == unused {
			continue
		}
		p := c.pieceOf(each.Formula)
		if each.need == surely || !c.canFail(p.whole()) {
			c.add(p.before...)
			c.names[each.Name] = store(each.Name, p.value)
			continue
		}
		earlier := c.local("earlier", c.rules.Dot("Error"))
		c.add(p.before...)
		kept := store(each.Name, c.call("postpone", earlier, p.value))
		c.names[each.Name] = func(at coder) *ir.Expr {
			return at.call("need", kept(at), ir.String(each.Name+" could not be worked out"))
		}
	}
	return c
}
