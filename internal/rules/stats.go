package rules

import (
	"maps"
	"slices"
	"strings"

	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/yamltree"
)

// The stats that the turn function itself reads.
const (
	Level          = "level"
	HP             = "hp"
	MaxHP          = "max_hp"
	Initiative     = "initiative"
	ActionsPerTurn = "actions_per_turn"
	DamageTaken    = "damage_taken" // a multiplier, keyed by damage type
)

// The stats that it reads only if a creature has them.
const (
	Delay     = "delay"
	Essential = "essential"
)

// What a formula can ask of a creature in a fight, unless it has a stat of that name.
const (
	Place    = "place"
	Standing = "standing"
)

type implicitStat struct{ name, formula string }

// implicitStats returns what every creature has unless it says otherwise. Delay and Essential
// are among them only where they are in use, or they would hide params of those names.
func (l *loader) implicitStats(creatures *section) []implicitStat {
	stats := []implicitStat{{Level, "1"}, {MaxHP, HP}, {Initiative, "0"}, {ActionsPerTurn, "1"}, {DamageTaken, "1"}}
	if l.Order == OrderTimeline {
		stats = append(stats, implicitStat{Delay, "100"})
	}
	_, isParam := l.Globals.Params[Essential]
	changes := func(c Change) bool { return c.Name == Essential }
	if !isParam && (slices.ContainsFunc(creatures.drafts.All(), func(d *draft) bool { return d.node.Get("stats").Get(Essential) != nil }) ||
		slices.ContainsFunc(l.Traits.All(), func(t *Trait) bool { return slices.ContainsFunc(t.Changes, changes) })) {
		stats = append(stats, implicitStat{Essential, "0"})
	}
	return stats
}

// defaultKey is the entry of a keyed stat that serves every key not listed.
const defaultKey = "default"

// MaxOf returns the name of the stat that caps hp or a resource.
func MaxOf(resource string) string { return "max_" + resource }

// WithoutMax undoes [MaxOf], and leaves any other name as it is.
func WithoutMax(stat string) string { return strings.TrimPrefix(stat, MaxOf("")) }

// KeyedName returns the name under which one key of a stat is kept: resist[fire].
func KeyedName(stat, key string) string { return stat + "[" + key + "]" }

// BaseName returns a stat's name without its key.
func BaseName(name string) string {
	base, _, _ := strings.Cut(name, "[")
	return base
}

// A Stat is one number of a creature. A resource is a stat too, which holds its starting value.
type Stat struct {
	Named
	Roll     bool // rolled at each mention rather than at spawn
	Implicit bool // not written in the ruleset

	Changes  []Change      // by traits, in the order they apply
	Override *formula.Expr // replaces all of the above
	Final    *formula.Expr // what it comes to after those, and after statuses
}

// How a [Change] alters a stat.
const (
	Set      = "set"
	Add      = "add"
	Multiply = "multiply"
)

// ChangeOrder is the order in which changes apply.
var ChangeOrder = []string{Set, Add, Multiply}

// A Change is what a trait or a status does to one stat. Without a key, it applies to every key.
type Change struct {
	Named
	How string
	By  string // the trait or status
}

// AppliesTo reports whether the change alters the stat of that name.
func (c Change) AppliesTo(stat string) bool { return c.Name == stat || c.Name == BaseName(stat) }

// implied returns a formula that the format supplies, such as max_hp's.
func implied(text string) *formula.Expr {
	e, _ := formula.Parse(diag.NewSource("(default)", text)) // a bad name in it is reported where it is declared
	return e
}

// statFormulas reads a map of stats. A keyed one is written resist[fire], or as a map under resist.
func (l *loader) statFormulas(n *yamltree.Node, what string, c context) []Named {
	var list []Named
	add := func(base, key string, at diag.Span, value *yamltree.Node) {
		if key != "" && key != defaultKey {
			base = KeyedName(base, findName(l, &l.Kinds, "value under kinds", key, at))
		}
		list = append(list, Named{base, at, l.formula(value, c)})
	}
	for _, entry := range l.entries(n, what) {
		base, key, _ := strings.Cut(strings.TrimSuffix(entry.Key, "]"), "[")
		l.checkName("stat", base, entry.Span)
		if key != "" || !entry.Value.Is(yamltree.Map) {
			add(base, key, entry.Span, entry.Value)
			continue
		}
		for _, keyed := range l.entries(entry.Value, what) {
			add(base, keyed.Key, keyed.Span, keyed.Value)
		}
	}
	return list
}

// changes reads the set, add and multiply of a trait or a status.
func (l *loader) changes(n *yamltree.Node, c context) []Change {
	var list []Change
	for _, how := range ChangeOrder {
		for _, change := range l.statFormulas(n.Get(how), "stats and their changes", c) {
			list = append(list, Change{Named: change, How: how})
			l.later = append(l.later, func() {
				if base := BaseName(change.Name); !l.stats[base] {
					l.errorf(change.Span, "no creature has a stat %q to change%s", base, diag.Suggest(base, slices.Collect(maps.Keys(l.stats))))
				}
			})
		}
	}
	return list
}
