package compile

import (
	"math/bits"
	"slices"

	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/rules"
)

// mention resolves a reference to one of a's stats or statuses, as it is at that moment of the fight.
// path is what follows the name for a.
func (c *compiler) mention(s scene, a *Actor, ref *formula.Expr, path []string, keys []*formula.Node) (*formula.Node, error) {
	switch name := path[0]; {
	case len(path) > 1:
		return c.statusPart(a, ref, name, path[1])
	case a.formWith(name) != nil:
	case name == rules.Place && a.Place != NoSlot:
		return formula.Var(a.Place), nil
	case name == rules.Place:
		return formula.Const(float64(1 + bits.OnesCount64(c.m.Sides[a.Side]&(a.Bit-1)))), nil
	case name == rules.Standing:
		return a.isAmong(rules.Targets{Standing: rules.Anyone}), nil
	case c.plan.Rules.IsGroupResource(name):
		return formula.Const(0), nil
	}
	return c.keyed(s, a, ref, path[0], keys)
}

func (c *compiler) statusPart(a *Actor, ref *formula.Expr, part, name string) (*formula.Node, error) {
	status, err := c.plan.Rules.Statuses.Find("status", name, ref.Span)
	switch s := a.status(status); {
	case s == nil:
		return formula.Const(0), err
	case part == rules.Stacks:
		return formula.Var(s.Stacks), nil
	case part == rules.Turns:
		return formula.Var(s.Turns), nil
	default:
		return formula.Var(s.Present), nil
	}
}

func (a *Actor) status(status *rules.Status) *Borne {
	for i := range a.Statuses {
		if a.Statuses[i].Status == status {
			return &a.Statuses[i]
		}
	}
	return nil
}

// isAmong returns whether a is standing, fallen or in reserve, whichever of those t has.
func (a *Actor) isAmong(t rules.Targets) *formula.Node {
	is := formula.Positive(formula.Var(a.HP))
	away := formula.Const(Here)
	if a.Away != NoSlot {
		away = formula.Var(a.Away)
	}
	switch {
	case t.Reserve != 0:
		return formula.Equal(away, formula.Const(InReserve))
	case t.Fallen != 0:
		is = formula.Not(is)
	}
	return formula.If(away, formula.Const(0), is)
}

// aggregate counts or sums over a side.
func (c *compiler) aggregate(s scene, over formula.Aggregate) (*formula.Node, error) {
	targets := rules.TargetsNamed(over.Side)
	var counts, values []*formula.Node
	for rest := c.m.among(s.self, targets.All()); rest != 0; rest &= rest - 1 {
		s.member = c.m.Actors[bits.TrailingZeros64(rest)]
		holds := formula.Truth(c.buildOr(1, over.Condition, s))
		if !holds.Is(0) {
			counts, values = append(counts, formula.If(s.member.isAmong(targets), holds, formula.Const(0))), append(values, c.buildOr(1, over.Value, s))
		}
	}
	return c.b.Fold(over, counts, values)
}

// formWith returns the first of a body's forms that has a stat, or nil.
func (b *Body) formWith(stat string) *Sheet {
	for _, form := range b.Forms {
		if form.Creature.Stat(stat) != nil {
			return form
		}
	}
	return nil
}

// byForm returns what of gives for the form that a has at the time. Where it gives nil, another form stands in.
func (a *Actor) byForm(of func(form *Sheet) *formula.Node) (n *formula.Node) {
	for i, form := range a.Forms {
		switch own := of(form); {
		case n == nil:
			n = own
		case own != nil:
			n = formula.If(formula.Equal(formula.Var(a.Form), formula.Const(float64(i))), own, n)
		}
	}
	return n
}

func (c *compiler) keyed(s scene, a *Actor, ref *formula.Expr, name string, keys []*formula.Node) (*formula.Node, error) {
	var further []string
	for i := 0; len(keys) > 0 && i < len(a.Statuses); i++ {
		for _, change := range a.Statuses[i].Status.Changes {
			further = append(further, change.Name)
		}
	}
	for _, form := range a.Forms[1:] {
		further = append(further, form.Creature.StatNames()...)
	}
	sheet := a.formWith(name)
	if sheet == nil {
		sheet = a.Sheet
	}
	return sheet.keyed(ref, name, keys, further, func(name string) (*formula.Node, error) { return c.current(a, name, s.unchanged) })
}

// stat returns the current value of a stat that a is known to have.
func (c *compiler) stat(a *Actor, name string) *formula.Node {
	return c.must(c.current(a, name, false))
}

// current returns a stat with the changes of whichever statuses a bears at the time.
func (c *compiler) current(a *Actor, name string, unchanged bool) (n *formula.Node, err error) {
	if slot, _, ok := a.holding(name); ok {
		return formula.Var(slot), nil
	}
	n = a.byForm(func(form *Sheet) (own *formula.Node) {
		switch stat := form.statOrDefault(name); {
		case stat == nil || err != nil:
		case stat.Roll:
			own, err = form.derive(stat, c.scope(scene{self: a, own: true, unchanged: unchanged}))
		default:
			if own, err = form.value(stat); stat.Final != nil {
				own = form.bases[stat.Name]
			}
		}
		return own
	})
	if err != nil {
		return nil, err
	}
	if !unchanged {
		n = c.withStatuses(a, name, n)
	}
	if !slices.ContainsFunc(a.Forms, func(form *Sheet) bool { return form.finalOf(name) != nil }) {
		return n, nil
	}
	return c.b.Let(n, func(soFar *formula.Node) (*formula.Node, error) {
		return a.byForm(func(form *Sheet) *formula.Node {
			if form.finalOf(name) == nil {
				return soFar
			}
			return c.must(form.final(form.statOrDefault(name), soFar, c.scope(scene{self: a, own: true, unchanged: unchanged})))
		}), nil
	})
}

func (s *Sheet) finalOf(name string) *formula.Expr {
	if stat := s.statOrDefault(name); stat != nil {
		return stat.Final
	}
	return nil
}

// follows reports whether a stat is another or, by its final, goes by that other.
func (s *Sheet) follows(name, other string) (follows bool) {
	s.finalOf(name).Walk(func(e *formula.Expr) {
		if e.IsRef() && statName(e) != name {
			follows = follows || s.follows(statName(e), other)
		}
	})
	return follows || name == other
}

func (c *compiler) withStatuses(a *Actor, name string, n *formula.Node) *formula.Node {
	for _, how := range rules.ChangeOrder {
		for i := range a.Statuses {
			s := &a.Statuses[i]
			for _, change := range s.Status.Changes {
				if change.How == how && change.AppliesTo(name) {
					by := c.build(change.Formula, scene{self: a, status: s, unchanged: true})
					n = changed(n, change, formula.Var(s.Present), by)
				}
			}
		}
	}
	return n
}
