package combat

import (
	"slices"

	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/rules"
)

// A scene is what the names in one formula of a fight refer to.
type scene struct {
	self, target *actor
	source       *actor   // while a status is being applied
	bearing      *bearing // within a status that self bears
	lets         *lets
	own          bool // bare names are self's stats
	many         bool // the action has any number of targets
	reacting     bool
	unchanged    bool // stats are read without statuses' changes, which could otherwise chase each other
}

// lets are names that are built when first used, and rolled in the order they are defined.
type lets struct {
	defined []rules.Named
	scene   scene
	outer   *lets
	nodes   []*formula.Node
	steps   []formula.Step // a nil Node marks one that needs no step
}

func (s scene) withLets(defined []rules.Named) scene {
	l := &lets{defined: defined, outer: s.lets, nodes: make([]*formula.Node, len(defined)), steps: make([]formula.Step, len(defined))}
	s.lets = l
	l.scene = s
	return s
}

func (l *lets) rolled() []formula.Step {
	return slices.DeleteFunc(slices.Clone(l.steps), func(s formula.Step) bool { return s.Node == nil })
}

// building marks a let whose own formula is being built. Its name then means whatever it hides.
var building = formula.Const(-1)

func (c *compiler) let(l *lets, name string) *formula.Node {
	if l == nil {
		return nil
	}
	i := slices.IndexFunc(l.defined, func(let rules.Named) bool { return let.Name == name })
	if i < 0 || l.nodes[i] == building {
		return c.let(l.outer, name)
	}
	if l.nodes[i] == nil {
		l.nodes[i] = building
		n := c.build(l.defined[i].Formula, l.scene)
		if !n.Settled() {
			l.steps[i] = formula.Step{Name: name, Slot: c.b.NewVar(), Node: n}
			if n.Boolean() {
				c.domains[l.steps[i].Slot] = upTo(1)
			}
			n = formula.Var(l.steps[i].Slot)
		}
		l.nodes[i] = n
	}
	return l.nodes[i]
}

// build folds a formula within a scene.
func (c *compiler) build(e *formula.Expr, s scene) *formula.Node {
	if c.err != nil {
		return formula.Const(0)
	}
	return c.must(c.b.Build(e, c.scope(s)))
}

// amount builds damage or healing, which may be absent.
func (c *compiler) amount(e *formula.Expr, s scene) *formula.Node {
	n := c.buildOr(0, e, s)
	return formula.Amount(c.must(n, c.b.CheckNumber(e, n)))
}

// buildOr is build for a formula that may be absent.
func (c *compiler) buildOr(absent float64, e *formula.Expr, s scene) *formula.Node {
	if e == nil {
		return formula.Const(absent)
	}
	return c.build(e, s)
}

func (c *compiler) must(n *formula.Node, err error) *formula.Node {
	if err != nil {
		c.fail(err)
		return formula.Const(0)
	}
	return n
}

func (c *compiler) scope(s scene) formula.Scope {
	return func(ref *formula.Expr, keys []*formula.Node) (*formula.Node, error) {
		if len(ref.Path) > 1 {
			return c.dotted(s, ref, keys)
		}
		name := ref.Path[0]
		if n := c.let(s.lets, name); n != nil {
			return formula.Unkeyed(n, ref, keys)
		}
		switch {
		case s.bearing != nil && name == rules.Stacks:
			return formula.Unkeyed(formula.Var(s.bearing.stacks), ref, keys)
		case s.own && s.self.Creature.Stat(name) != nil:
			return c.mention(s, s.self, ref, keys)
		}
		return nil, nil
	}
}

func (c *compiler) dotted(s scene, ref *formula.Expr, keys []*formula.Node) (*formula.Node, error) {
	switch root, part := ref.Path[0], ref.Path[1]; {
	case s.self == nil:
	case root == "self":
		return c.mention(s, s.self, ref, keys)
	case root == "target" && s.target != nil:
		return c.mention(s, s.target, ref, keys)
	case root == "source" && s.source != nil:
		return c.mention(s, s.source, ref, keys)
	case root == "source" && s.bearing != nil:
		noted := slices.IndexFunc(s.bearing.status.Sources, func(e *formula.Expr) bool { return e.String() == ref.String() })
		return formula.Var(s.bearing.sources[noted]), nil
	case root == "record":
		if field := s.self.Creature.Field(ref); field != nil {
			return c.b.Build(field, nil)
		}
	case root == "fight" && part == "round":
		return formula.Var(c.plan.round), nil
	case root == "fight":
		return c.standing(s.self.side, part == "allies"), nil
	case root == "turn":
		return formula.Var(c.plan.turnActions), nil
	case root == "action" && s.many:
		return formula.Var(c.plan.targets), nil
	case root == "action":
		return formula.Const(1), nil
	case root == "trigger" && s.reacting:
		return formula.Var(c.plan.trigger), nil
	case root == "trigger":
		return formula.Const(0), nil
	}
	return nil, nil
}

// standing counts the living of a side, or of the other.
func (c *compiler) standing(side int, same bool) *formula.Node {
	count := formula.Const(0)
	for _, a := range c.m.actors {
		if (a.side == side) == same {
			count = formula.Add(nil, count, formula.Positive(formula.Var(a.hp)))
		}
	}
	return count
}

// mention resolves a reference to one of a's stats or statuses, as it is at that moment of the fight.
func (c *compiler) mention(s scene, a *actor, ref *formula.Expr, keys []*formula.Node) (*formula.Node, error) {
	if len(ref.Path) < 3 {
		return c.keyed(s, a, ref, ref.Path[len(ref.Path)-1], keys)
	}
	status, err := c.plan.Rules.Statuses.Find("status", ref.Path[2], ref.Span)
	if bearing := a.bearing(status); bearing != nil && ref.Path[1] == rules.Stacks {
		return formula.Var(bearing.stacks), nil
	} else if bearing != nil {
		return formula.Var(bearing.present), nil
	}
	return formula.Const(0), err
}

func (c *compiler) keyed(s scene, a *actor, ref *formula.Expr, name string, keys []*formula.Node) (*formula.Node, error) {
	var changed []string
	for _, bearing := range a.statuses {
		for _, change := range bearing.status.Changes {
			changed = append(changed, change.Name)
		}
	}
	return a.keyed(ref, name, keys, changed, func(name string) (*formula.Node, error) { return c.current(a, name, s.unchanged) })
}

// stat returns the current value of a stat that every creature has.
func (c *compiler) stat(a *actor, name string) *formula.Node {
	return c.must(c.current(a, name, false))
}

// current returns a stat with the changes of whichever statuses a bears at the time.
func (c *compiler) current(a *actor, name string, unchanged bool) (n *formula.Node, err error) {
	if slot, ok := a.resource(name); ok {
		return formula.Var(slot), nil
	}
	if stat := a.statOrDefault(name); stat.Roll {
		n, err = a.derive(stat, c.scope(scene{self: a, own: true, unchanged: unchanged}))
	} else {
		n, err = a.value(stat)
	}
	if err != nil || unchanged {
		return n, err
	}
	for _, how := range []string{rules.Set, rules.Add, rules.Multiply} {
		for _, bearing := range a.statuses {
			for _, change := range bearing.status.Changes {
				if change.How == how && change.AppliesTo(name) {
					by := c.build(change.Formula, scene{self: a, bearing: bearing, unchanged: true})
					n = changed(n, change, formula.Var(bearing.present), by)
				}
			}
		}
	}
	return n, nil
}
