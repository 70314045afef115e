package rules

import (
	"slices"

	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/yamltree"
)

// An Action is something that a creature can do. Any formula may be nil.
type Action struct {
	Definition
	Keys    []string // the keys that it is written with, by which fast paths know what they can take
	Tags    []string
	InPlace bool // it is written in a hook or under then, and has no name of its own to be used by
	Own     bool // bare names in its formulas are the user's stats

	Target         Targets
	When, Requires *formula.Expr
	Aim            Aim
	TargetCount    *formula.Expr
	Initiative     *formula.Expr // under declared order
	Delay          *formula.Expr // on a timeline

	Once       []Named // rolled once for all targets
	Cost       []Named
	Cooldown   *formula.Expr // own turns to sit out after using it
	Repeat     *formula.Expr // how many times it lands, for one cost
	SameTarget bool

	Hook                // on each target
	Drain *formula.Expr // the share of the hit points taken that the actor gains
	Self  Effects       // on the actor, for each target
	Then  []Entry       // used in order afterwards

	// What it does to the hit that it answers.
	Cancel, Lessen, Redirect *formula.Expr
}

// HitsMany reports whether the action takes every candidate rather than one.
func (a *Action) HitsMany() bool { return a.Target.Many }

func (l *loader) readAction(a *Action, d *draft) {
	a.Definition = d.Definition
	l.action(a, d.node, inFight.withRoots("trigger"), "enemy")
}

// action reads the keys of an action, whose formulas see c and what the action itself brings.
func (l *loader) action(a *Action, n *yamltree.Node, c context, target string) {
	a.Keys, a.Target = written(n, deedKeys), l.targets(n.Get("target"), target)
	for _, item := range l.items(n.Get("tags")) {
		if tag := l.text(item); tag != "" {
			a.Tags, l.tags[tag] = append(a.Tags, tag), true
		}
	}
	c.action = n
	choosing := c.withRoots("target")
	a.When, a.Requires = l.condition(n.Get("when"), choosing), l.condition(n.Get("requires"), choosing)
	a.Aim = l.aim(n.Get("aim"), choosing)
	a.Then = l.sequels(n.Get("then"), a, choosing)
	l.conditional = l.conditional || a.Requires != nil

	shared := c
	shared.why = "this is worked out once for all targets; a formula about one target belongs under let"
	a.Initiative, a.TargetCount = l.formula(n.Get("initiative"), shared), l.formula(n.Get("target_count"), shared)
	a.Once, shared = l.lets(n.Get("once"), shared)
	a.Cost = l.resourceFormulas(n.Get("cost"), shared, true)
	a.Cooldown, a.Delay = l.formula(n.Get("cooldown"), shared), l.formula(n.Get("delay"), shared)
	a.Repeat, a.SameTarget = l.formula(n.Get("repeat"), shared), l.flag(n.Get("same_target"))

	landing := shared.withRoots("target", "action")
	landing.why = ""
	a.Hook, landing = l.hook(n, landing)
	a.Drain = l.formula(n.Get("drain"), landing)
	if self := n.Get("self"); self != nil && l.checkKeys(self, "an action's self", effectKeys) {
		a.Self = l.effects(self, landing)
	}
	a.Cancel, a.Redirect = l.condition(n.Get("cancel"), landing), l.condition(n.Get("redirect"), landing)
	a.Lessen = l.formula(n.Get("lessen"), landing)
	for _, let := range slices.Concat(a.Once, a.Let) {
		l.rolled[let.Name] = true
	}
}

// written returns which of some keys a map has.
func written(n *yamltree.Node, among keys) (names []string) {
	for _, entry := range n.Entries {
		if entry.Value.Kind != yamltree.Null && among.has(entry.Key) {
			names = append(names, entry.Key)
		}
	}
	return names
}
