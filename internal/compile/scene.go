package compile

import (
	"slices"

	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/rules"
)

// A scene is what the names in one formula of a fight refer to.
type scene struct {
	self, target *Actor
	source       *Actor        // while a status is being applied
	stacks       *formula.Node // likewise: how many of it there will be
	member       *Actor        // within a count or a sum
	status       *Borne        // within a status that self bears
	lets         *lets
	own          bool // bare names are self's stats
	many         bool // the action has any number of targets
	unchanged    bool // stats are read without statuses' changes, which could otherwise chase each other

	// Within a list of actions.
	role
	gate Gate
	form *Sheet
	lent bool // the list is not the creature's own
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
		case name == rules.Stacks && s.stacks != nil:
			return formula.Unkeyed(s.stacks, ref, keys)
		case name == rules.Stacks && s.status != nil:
			return formula.Unkeyed(formula.Var(s.status.Stacks), ref, keys)
		case s.own && s.self.formWith(name) != nil:
			return c.keyed(s, s.self, ref, name, keys)
		}
		return nil, nil
	}
}

// creature returns whom a root such as target stands for, if anyone.
func (s scene) creature(root string) *Actor {
	switch root {
	case "self":
		return s.self
	case "target":
		return s.target
	case "source":
		return s.source
	case formula.Member:
		return s.member
	}
	return nil
}

func (c *compiler) dotted(s scene, ref *formula.Expr, keys []*formula.Node) (*formula.Node, error) {
	over, isAggregate := ref.AsAggregate()
	switch root, part := ref.Path[0], ref.Path[1]; {
	case s.self == nil:
	case isAggregate:
		return c.aggregate(s, over)
	case s.creature(root) != nil:
		return c.mention(s, s.creature(root), ref, ref.Path[1:], keys)
	case root == "source" && s.status != nil:
		noted := slices.IndexFunc(s.status.Status.Sources, func(e *formula.Expr) bool { return e.String() == ref.String() })
		return formula.Var(s.status.Sources[noted]), nil
	case root == "record":
		if field := s.self.Creature.Field(ref); field != nil {
			return c.b.Build(field, nil)
		}
	case root == "fight" && part == "round":
		return formula.Var(c.plan.Round), nil
	case root == "fight":
		return c.aggregate(s, formula.Aggregate{Function: "count", Side: part})
	case root == "turn":
		return formula.Var(c.plan.TurnActions), nil
	case root == "action" && s.many:
		return formula.Var(c.plan.Targets), nil
	case root == "action":
		return formula.Const(1), nil
	case root == "trigger":
		return c.trigger(s, ref, keys)
	}
	return nil, nil
}
