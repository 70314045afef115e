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

// Turns is the name by which a formula sees how long a status has left: self.turns.poisoned.
const Turns = "turns"

// MaxStacks is the most that max_stacks can be.
const MaxStacks = 1_000_000

// A Status is a condition that a creature bears for a while. Any formula may be nil.
type Status struct {
	Definition
	Lists                      // what its bearer can do besides
	Keys         []string      // the keys that it is written with, by which fast paths know what they can take
	Instead      []Entry       // what its bearer does in place of choosing
	When         *formula.Expr // whether it takes hold
	Tick, Expire Moment        // when it loses a turn and has its effects; when it goes, once it has no turns left
	Stays        bool          // whether the fallen keep it
	Index        int           // its place among the statuses, which is the order they act in
	Turns        *formula.Expr // nil: until the fight ends
	MaxStacks    *formula.Expr // nil: 1, or no limit for an application that gives stacks
	Skip         *formula.Expr
	Absorb       *formula.Expr // how much damage it soaks up before it ends
	EndsOn       []string
	Lasting      bool // whether it carries over to the next fight of a run
	Changes      []Change
	Hook         // at each tick

	// Sources are the mentions of source that must be noted when the status is applied.
	Sources []*formula.Expr
}

// readStatusesAndActions names both before it reads either, since each can name the other.
func (l *loader) readStatusesAndActions(statuses, actions *yamltree.Node) {
	statusDrafts := declare(l, l.readDrafts(statuses, "status", statusKeys), &l.Statuses)
	actionSection := l.readDrafts(actions, "action", actionKeys)
	actionDrafts := declare(l, actionSection, &l.Actions)
	l.noteUnread(actionSection, l.tags, "tags")
	l.noteUnread(actionSection, l.rolled, "once", "let")
	fill(l, actionDrafts, &l.Actions, l.readAction) // first, so that a status's mention of one that waits has it read
	fill(l, statusDrafts, &l.Statuses, l.readStatus)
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
	borne := applying.withBare(formula.Names{Stacks: true})
	s.When, s.Turns, s.Absorb = l.condition(n.Get("when"), applying), l.formula(n.Get("turns"), borne), l.formula(n.Get("absorb"), borne)
	s.MaxStacks = l.formula(n.Get("max_stacks"), context{why: "max_stacks sees only params and tables"})

	s.Keys, s.Stays = written(n, bearingKeys), l.flag(n.Get("stays"))
	s.Tick = momentNamed(l.choice(n.Get("tick"), "turn_start", "turn_end", "round_end"))
	s.Expire = momentNamed(l.choice(n.Get("expire"), "turn_end", "turn_start", "round_end"))
	if s.Tick == RoundEnd && l.text(n.Get("expire")) == "" {
		s.Expire = RoundEnd
	}

	first := len(l.Formulas)
	choosing := borne.withRoots("turn", "target")
	choosing.inStatus = true
	s.Lists, s.Instead = l.lists(n, choosing), l.priorityList(n.Get("instead"), entryKeys, choosing)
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
