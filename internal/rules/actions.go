package rules

import (
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/yamltree"
)

// Whom an action is for.
const (
	TargetEnemy    = "enemy"
	TargetAlly     = "ally"
	TargetSelf     = "self"
	TargetEnemies  = "enemies"
	TargetAllies   = "allies"
	TargetEveryone = "everyone"
)

// An Action is something that a creature can do. Any formula may be nil.
type Action struct {
	Definition
	Target    string
	When, Aim *formula.Expr
	RandomAim bool
	Once      []Named // rolled once for all targets
	Cost      []Named
	Cooldown  *formula.Expr // own turns to sit out after using it
	Repeat    *formula.Expr // how many times it lands, for one cost

	Hook                // on each target
	Drain *formula.Expr // the share of the hit points taken that the actor gains
	Self  Effects       // on the actor, for each target
}

// HitsMany reports whether the action takes every candidate rather than one.
func (a *Action) HitsMany() bool {
	return a.Target == TargetEnemies || a.Target == TargetAllies || a.Target == TargetEveryone
}

func (l *loader) readActions(n *yamltree.Node) {
	define(l, l.readDrafts(n, "action", actionKeys), &l.Actions, l.readAction)
}

func (l *loader) readAction(a *Action, d *draft) {
	n := d.node
	a.Definition = d.Definition
	a.Target = l.choice(n.Get("target"), TargetEnemy, TargetAlly, TargetSelf, TargetEnemies, TargetAllies, TargetEveryone)

	choosing := inFight.withRoots("target", "trigger")
	choosing.action = n
	a.When = l.condition(n.Get("when"), choosing)
	if aim := n.Get("aim"); aim.Is(yamltree.Scalar) && aim.Text == "random" {
		a.RandomAim = true
	} else {
		a.Aim = l.formula(aim, choosing)
	}

	shared := inFight.withRoots("trigger")
	shared.why = "this is worked out once for all targets; a formula about one target belongs under let"
	shared.action = n
	a.Once, shared = l.lets(n.Get("once"), shared)
	a.Cost = l.resourceFormulas(n.Get("cost"), shared, true)
	a.Cooldown, a.Repeat = l.formula(n.Get("cooldown"), shared), l.formula(n.Get("repeat"), shared)

	landing := shared.withRoots("target", "action")
	landing.why = ""
	a.Hook, landing = l.hook(n, landing)
	a.Drain = l.formula(n.Get("drain"), landing)
	if self := n.Get("self"); self != nil && l.checkKeys(self, "an action's self", effectKeys) {
		a.Self = l.effects(self, landing)
	}
}
