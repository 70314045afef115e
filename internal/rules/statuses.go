package rules

import (
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/yamltree"
)

// What can end a status early.
const (
	EndsOnDamageTaken = "damage_taken"
	EndsOnDamageDealt = "damage_dealt"
	EndsOnAction      = "action"
)

// Stacks is the name by which a status's formulas see how many of it the bearer has.
const Stacks = "stacks"

// MaxStacks is the most that max_stacks can be.
const MaxStacks = 1_000_000

// A Status is a condition that a creature bears for a while. Any formula may be nil.
type Status struct {
	Definition
	Index     int           // its place among the statuses, which is the order they act in
	Turns     *formula.Expr // nil: until the fight ends
	MaxStacks *formula.Expr // nil: 1, or no limit for an application that gives stacks
	Skip      *formula.Expr
	Absorb    *formula.Expr // how much damage it soaks up before it ends
	EndsOn    []string
	Lasting   bool // whether it carries over to the next fight of a run
	Changes   []Change
	Hook      // at the start of each of the bearer's turns

	// Sources are the mentions of source that must be noted when the status is applied.
	Sources []*formula.Expr
}

func (l *loader) readStatuses(n *yamltree.Node) {
	define(l, l.readDrafts(n, "status", statusKeys), &l.Statuses, l.readStatus)
	for i, status := range l.Statuses.All() {
		status.Index = i
	}
}

func (l *loader) readStatus(s *Status, d *draft) {
	n := d.node
	s.Definition, s.Lasting = d.Definition, l.flag(n.Get("lasting"))
	for _, item := range l.items(n.Get("ends_on")) {
		s.EndsOn = append(s.EndsOn, l.choice(item, EndsOnDamageTaken, EndsOnDamageDealt, EndsOnAction))
	}
	applying := context{roots: []string{"self", "source", "fight"}}
	s.Turns, s.Absorb = l.formula(n.Get("turns"), applying), l.formula(n.Get("absorb"), applying)
	s.MaxStacks = l.formula(n.Get("max_stacks"), context{why: "max_stacks sees only params and tables"})

	first := len(l.Formulas)
	borne := applying.withBare(formula.Names{Stacks: true})
	s.Skip = l.condition(n.Get("skip"), borne)
	s.Hook, _ = l.hook(n, borne)
	s.Changes = l.changes(n, borne)
	for _, change := range s.Changes {
		l.later = append(l.later, func() {
			if base := BaseName(change.Name); base == HP || l.resources[base] {
				l.errorf(change.Span, "a status cannot %s %s, which goes up and down by itself: use damage, heal or change", change.How, base)
			}
		})
	}
	noted := map[string]bool{}
	for _, e := range l.Formulas[first:] {
		e.Walk(func(ref *formula.Expr) {
			if ref.IsRef() && ref.Path[0] == "source" && len(ref.Path) > 1 && !noted[ref.String()] {
				noted[ref.String()] = true
				s.Sources = append(s.Sources, ref)
			}
		})
	}
}
