package rules

import (
	"slices"

	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/yamltree"
)

// A Template is a creature as the ruleset defines it, before it has a level.
type Template struct {
	Definition
	Behaviour
	Like     []string // what it inherits from, nearest first
	Levels   *Range   // the levels that it is meant for, if it says
	HasLevel bool     // it says what its level is
	Stats    []Stat
	Shown    []string // the stats that results list; nil for all
	With     []Wearing
	Locked   map[string]string // stats that cannot be overridden, and why
	Ladders  []*Ladder         // those that scale its abilities
}

// A Wearing is a trait that a creature has by itself, if When, which sees params and the record, is nil or holds.
type Wearing struct {
	Trait *Trait
	Span  diag.Span
	When  *formula.Expr
}

// A Trait is gear or a variant: lasting changes to stats, and more to do.
type Trait struct {
	Definition
	Behaviour
	Changes []Change
	Slots   []string
}

// ownContext is that of a creature's or a trait's formulas, given the stats that they may name bare.
func ownContext(stats formula.Names) context {
	return context{bare: []formula.Names{stats}, roots: []string{"self"}, why: "stats are worked out at spawn, before there is a fight"}
}

func (l *loader) readTraits(n *yamltree.Node) {
	define(l, l.readDrafts(n, "trait", traitKeys), &l.Traits, func(t *Trait, d *draft) {
		own := ownContext(l.stats)
		t.Definition, t.Behaviour, t.Changes = d.Definition, l.behaviour(d.node, own), l.changes(d.node, own)
		for i := range t.Changes {
			t.Changes[i].By = t.Name
		}
		for _, slot := range l.items(d.node.Get("slot")) {
			if text := l.text(slot); text != "" {
				t.Slots = append(t.Slots, LooseName(text))
			}
		}
	})
}

func (l *loader) readCreatures(creatures, bestiary *yamltree.Node) {
	s := l.readDrafts(creatures, "creature", creatureKeys)
	l.implicit, l.stats[HP] = l.implicitStats(s), true
	for _, implicit := range l.implicit {
		l.stats[implicit.name] = true
	}
	define(l, s, &l.Creatures, func(t *Template, d *draft) { l.readTemplate(t, d) })
	l.noteUnread(s, l.stats, "stats", "rolls", "resources")
	l.noteUnread(s, l.resources, "resources")
	l.readBestiary(bestiary, s)
}

func (l *loader) readTemplate(t *Template, d *draft, roots ...string) {
	n, names := d.node, formula.Names{}
	own := ownContext(names).withRoots(roots...)
	t.Definition, t.Behaviour, t.Levels = d.Definition, l.behaviour(n, own), l.levels(n.Get("levels"))
	for _, parent := range d.ancestors() {
		t.Like = append(t.Like, parent.Key)
	}
	if level := n.Get("level"); level != nil {
		t.HasLevel = true
		t.Stats = append(t.Stats, Stat{Named: Named{Level, level.Span, l.formula(level, own)}})
	}
	for _, key := range []string{"stats", "rolls"} {
		for _, stat := range l.statFormulas(n.Get(key), key, own) {
			t.Stats = append(t.Stats, Stat{Named: stat, Roll: key == "rolls"})
		}
	}
	hasHP := slices.ContainsFunc(t.Stats, func(s Stat) bool { return s.Name == HP })
	if !hasHP && !d.broken && (n.Get("stats") == nil || n.Get("stats").Is(yamltree.Map)) {
		l.errorf(t.Span, "creature %s has no hp: add it under stats, or mark the creature abstract: true", t.Name)
	}
	l.completeStats(t, names)
	l.readFinal(t, n.Get("final"), own)
	for _, item := range l.items(n.Get("shown")) {
		name := l.text(item)
		t.Shown = append(t.Shown, name)
		l.later = append(l.later, func() {
			if !l.stats[name] {
				l.errorf(item.Span, "no creature has a stat %q to show", name)
			}
		})
	}
	l.readWearing(t, n.Get("with"), context{roots: roots, why: "a condition under with sees only params, tables and the record"})

	t.Locked = map[string]string{}
	for _, entry := range l.entries(n.Get("locked"), "locked stats and the reasons") {
		if t.Locked[entry.Key] = l.text(entry.Value); !names[entry.Key] {
			l.errorf(entry.Span, "there is no stat %q to lock", entry.Key)
		}
	}
	t.Ladders = l.Ladders.All()
	if ladders := n.Get("ladders"); ladders != nil {
		t.Ladders = nil
		for _, item := range l.items(ladders) {
			t.Ladders = append(t.Ladders, find(l, &l.Ladders, "ladder", item))
		}
	}
	if len(roots) == 0 {
		l.later = append(l.later, func() { l.checkTemplate(t) })
	}
}

// completeStats checks a creature's stats, adds those that the format implies, and notes all their names.
func (l *loader) completeStats(t *Template, names formula.Names) {
	written := formula.Names{}
	for _, stat := range t.Stats {
		switch base := BaseName(stat.Name); {
		case written[stat.Name]:
			l.errorf(stat.Span, "%s is given twice for this creature: keep one", stat.Name)
		case (base == HP || base == MaxHP || base == Level) && (stat.Roll || base != stat.Name):
			l.errorf(stat.Span, "%s is one number that is settled at spawn: put it under stats, without keys", base)
		}
		written[stat.Name] = true
	}
	implicit := func(name, text string) {
		if !written[name] {
			written[name] = true
			t.Stats = append(t.Stats, Stat{Named: Named{name, t.Span, implied(text)}, Implicit: true})
		}
	}
	for _, stat := range l.implicit {
		if stat.name != Initiative || !slices.ContainsFunc(t.Resources, func(r Resource) bool { return r.Name == Initiative }) {
			implicit(stat.name, stat.formula)
		}
	}
	for _, stat := range slices.Clone(t.Stats) {
		implicit(BaseName(stat.Name), "0")
	}
	for _, resource := range t.Resources {
		var err error
		t.Stats, err = withResource(t.Stats, resource)
		l.errs.Add(err)
	}
	all := make([]Named, len(t.Stats))
	for i, stat := range t.Stats {
		all[i] = stat.Named
		names[BaseName(stat.Name)], l.stats[BaseName(stat.Name)] = true, true
	}
	l.inDependencyOrder(all, true)
}

func (l *loader) readFinal(t *Template, n *yamltree.Node, own context) {
	for _, final := range l.formulas(n, "stats and what they come to", own) {
		isResource := slices.ContainsFunc(t.Resources, func(r Resource) bool { return r.Name == final.Name })
		found := false
		for i := range t.Stats {
			if BaseName(t.Stats[i].Name) == final.Name {
				t.Stats[i].Final, found = final.Formula, true
			}
		}
		switch {
		case isResource || final.Name == HP:
			l.errorf(final.Span, "%s goes up and down by itself: put %s under final", final.Name, MaxOf(final.Name))
		case !found:
			l.errorf(final.Span, "%s has no stat %q: give it one under stats", t.Name, final.Name)
		}
	}
}

// withResource adds the stats that hold a resource's start and max.
func withResource(stats []Stat, r Resource) ([]Stat, error) {
	has := func(name string) bool { return slices.ContainsFunc(stats, func(s Stat) bool { return s.Name == name }) }
	limit := MaxOf(r.Name)
	switch {
	case has(r.Name):
		return stats, r.Span.Errorf("%s is both a stat and a resource: rename one", r.Name)
	case has(limit) && r.max != nil && r.max.String() != limit:
		return stats, r.Span.Errorf("the stat %s is already the max of %s: remove one of the two", limit, r.Name)
	case !has(limit) && r.max != nil:
		stats = append(stats, Stat{Named: Named{limit, r.Span, r.max}})
	}
	start := Stat{Named: Named{r.Name, r.Span, r.start}}
	if r.start == nil && has(limit) {
		start.Formula = implied(limit)
	} else if r.start == nil {
		start.Formula = implied("0")
	}
	return append(stats, start), nil
}

func (l *loader) readWearing(t *Template, n *yamltree.Node, c context) {
	if n.Is(yamltree.Map) {
		for _, entry := range l.formulas(n, "traits and conditions", c) {
			t.With = append(t.With, Wearing{findName(l, &l.Traits, "trait", entry.Name, entry.Span), entry.Span, entry.Formula})
		}
	} else {
		for _, item := range l.items(n) {
			t.With = append(t.With, Wearing{Trait: find(l, &l.Traits, "trait", item), Span: item.Span})
		}
	}
	t.With = slices.DeleteFunc(t.With, func(w Wearing) bool { return w.Trait == nil })
}

// checkTemplate reports traits that do not fit, and costs that the creature could never pay.
func (l *loader) checkTemplate(t *Template) {
	c := newCreature(t)
	l.errs.Add(c.wear(t.With))
	for _, entry := range c.Entries() {
		for _, option := range entry.Options {
			for _, cost := range option.Action.Cost {
				if l.resources[cost.Name] && !l.IsGroupResource(cost.Name) && c.Resource(cost.Name) == nil {
					l.errorf(option.Span, "%s costs %s, and %s has no such resource: add it under resources", option.Action.Name, cost.Name, t.Name)
				}
			}
		}
	}
}
