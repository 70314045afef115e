package lower

import (
	"slices"
	"strings"

	"github.com/steelyard/steelyard/internal/export/ir"
	"github.com/steelyard/steelyard/internal/formula"
)

func takesMean(e *formula.Expr) (found bool) {
	e.Walk(func(e *formula.Expr) { found = found || e.IsCall() && strings.EqualFold(e.Path[0], "mean") })
	return found
}

// meansWithin reports whether e takes a mean, itself or through the functions that it calls.
func (l *lowering) meansWithin(e *formula.Expr) bool {
	found := takesMean(e)
	e.Walk(func(e *formula.Expr) {
		if !found && e.IsCall() && l.builtin(e) == "" {
			found = l.meansWithin(l.r.Globals.Functions[e.Path[0]].Body)
		}
	})
	return found
}

// inline writes a function out, so that a mean in it is taken over a stat that is passed in.
func (c coder) inline(f *formula.Function, args []*formula.Expr) *ir.Expr {
	inner := c
	inner.scope = scope{user: c.user, view: c.view, own: true, names: map[string]meaning{}}
	for i, arg := range args {
		name := ""
		if arg.IsRef() && len(arg.Args) == 0 {
			name = strings.TrimPrefix(arg.Name(), "self.")
		}
		if s := c.stats[name]; s != nil && !s.rolled || c.names[name] != nil {
			inner.names[f.Args[i]] = func(at coder) *ir.Expr {
				outer := c.scope
				outer.view = at.view
				at.scope = outer
				return at.formula(arg)
			}
		} else if f.Body.Mentions(f.Args[i]) {
			inner.names[f.Args[i]] = fixed(c.keep(f.Args[i], c.formula(arg)))
		}
	}
	// A function sees params where a creature's own formula would see its stats.
	for name := range c.Params {
		if inner.names[name] == nil {
			inner.names[name] = fixed(c.param(name))
		}
	}
	return inner.formula(f.Body)
}

// mean runs e in every way that its chance can fall. The stats that it reads are rolled anew each time, and then put back.
func (c coder) mean(e *formula.Expr) *ir.Expr {
	c.view = spawning
	way := c.pieceOf(e)
	var body, restore ir.Block
	for _, creature := range []*ir.Expr{c.user, c.target, c.source} {
		for _, s := range c.settledBy(way.whole(), creature) {
			if s.changes || c.rolls(c.settler(s).Body) {
				value := creature.Field(s.field)
				restore.Add(ir.Set(value, c.local("own_"+s.name, value)))
				body.Add(ir.Set(value, c.override(creature, s)))
			}
		}
	}
	if body == nil && !c.rolls(way.whole()) {
		c.add(way.before...)
		return way.value
	}
	body.Add(way.before...)
	body.Add(ir.Run(c.call("addWay", way.value)))
	body.Walk(func(e *ir.Expr) { c.exhausted[e] = true })
	c.run("startMean")
	c.add(&ir.Stmt{Verb: ir.While, Value: c.call("nextWay"), Body: body})
	c.add(restore...)
	return c.local("mean", c.call("endMean"))
}

// settledBy returns the stats of a creature that b may come to work out.
func (l *lowering) settledBy(b ir.Block, creature *ir.Expr) (stats []*stat) {
	seen := map[*ir.Func]bool{}
	var visit func(f *ir.Func)
	visit = func(f *ir.Func) {
		if f == nil || seen[f] {
			return
		}
		if seen[f] = true; l.Settlers[f] != "" {
			stats = append(stats, l.stats[l.Settlers[f]])
		}
		f.Body.Walk(func(e *ir.Expr) { visit(e.Func) })
	}
	b.Walk(func(e *ir.Expr) {
		if creature != nil && slices.Contains(e.Args, creature) {
			visit(e.Func)
		}
	})
	return stats
}
