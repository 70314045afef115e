package lower

import (
	"slices"

	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/export/ir"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/rules"
)

var operators = map[string]string{rules.Add: "+", rules.Multiply: "*"}

var changeOrder = []string{rules.Set, rules.Add, rules.Multiply}

func (c coder) change(value *ir.Expr, change rules.Change) {
	by := c.formula(change.Formula)
	if operator := operators[change.How]; operator != "" {
		by = ir.Binary(value, operator, by)
	}
	c.add(ir.Set(value, by))
}

func applying(changes []rules.Change, how string, s *stat) []rules.Change {
	return slices.DeleteFunc(slices.Clone(changes), func(c rules.Change) bool { return how != "" && c.How != how || !c.AppliesTo(s.name) })
}

func (l *lowering) statusesChange(s *stat) bool {
	return slices.ContainsFunc(l.r.Statuses.All(), func(status *rules.Status) bool { return len(applying(status.Changes, "", s)) > 0 })
}

// finished returns the function that reads a stat with what its field lacks: in a fight the changes of statuses, and then its final.
func (c coder) finished(s *stat) *ir.Func {
	view := c.view
	return c.once("finish "+viewNames[view]+" "+s.name, statSection, private("final_"+viewNames[view]+s.name), func(c coder) {
		c.user, c.view = c.creatureParam("creature"), view
		value := c.local("value", c.readUnchanged(c.user, s))
		if view == current {
			c.statusChanges(value, s)
		}
		if s.final {
			c.guarded(func(c coder) { c.finalChange(value, s) })
		}
		c.give(value)
	})
}

func (c coder) statusChanges(value *ir.Expr, s *stat) {
	for _, how := range changeOrder {
		for _, status := range c.r.Statuses.All() {
			c.when(c.bears(c.user, status), func(c coder) {
				c.view, c.status = plain, status
				c.names = map[string]meaning{rules.Stacks: fixed(c.borne(c.user, status).Dot("Stacks"))}
				for _, change := range applying(status.Changes, how, s) {
					c.change(value, change)
				}
			})
		}
	}
}

func (c coder) finalChange(value *ir.Expr, s *stat) {
	c.own, c.changed = true, rules.BaseName(s.name)
	c.names = map[string]meaning{c.changed: fixed(value)}
	c.bySource(s.sources, func(c coder, from source) {
		if from.Final == nil {
			return
		}
		result := c.formula(from.Final)
		if s.name == rules.MaxHP && c.view >= spawned {
			result = c.rounded(result)
		}
		c.add(ir.Set(value, result))
	})
}

// statReaders makes public the functions for the stats that a field does not tell.
func (l *lowering) statReaders() {
	c := coder{lowering: l}
	for _, s := range l.statOrder {
		var f *ir.Func
		switch {
		case s.final:
			f = c.finished(s)
			f.Doc = "What a creature's " + s.name + " comes to, after its statuses and its final."
			if !s.rolled {
				l.Finals[s.name] = f
			}
		case l.statusesChange(s):
			f = c.finished(s)
			f.Doc = "A creature's " + s.name + ", with the changes of the statuses that it bears."
		case s.rolled:
			f = c.roller(s)
			f.Doc = "Rolls a creature's " + s.name + "."
		default:
			continue
		}
		f.Text, f.Origin = "get_"+s.name, ir.Public
		if e, err := formula.Parse(diag.NewSource(s.name, "self."+s.name)); err == nil {
			l.Readings = append(l.Readings, Reading{Func: f, Formula: e})
		}
	}
}
