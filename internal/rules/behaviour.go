package rules

import (
	"slices"

	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/yamltree"
)

// Lists are the ways in which a creature comes to use actions. Traits and statuses add to them.
type Lists struct {
	Actions      []Entry // the first usable one is used
	BonusActions []Entry // every usable one is used, after the turn's actions
	Reactions    []Entry // the first usable one that answers what happened is used
	Hooks        []Entry // every usable one that answers what happened is used
}

// Entries returns the priority lists, one after another.
func (l *Lists) Entries() []Entry { return slices.Concat(l.Actions, l.BonusActions, l.Reactions) }

// A Behaviour is what a creature has and does in a fight. Traits add to it.
type Behaviour struct {
	Lists
	Keys        []string // the keys that it is written with, by which fast paths know what they can take
	Resources   []Resource
	EachTurn    []Hook
	WhileFallen []Hook
}

// A Resource is something that is spent and regained. Its start and its max are stats.
type Resource struct {
	Name       string
	Span       diag.Span
	Gain       *formula.Expr
	Min        float64
	Consumable bool   // a full rest does not bring it back
	Shared     string // SharedBySide, SharedByFight, or "" if each has its own

	start, max *formula.Expr
}

// Who has one pool of a shared resource.
const (
	SharedBySide  = "side"
	SharedByFight = "fight"
)

// lists reads them in a context that sees the fight and a target.
func (l *loader) lists(n *yamltree.Node, choosing context) Lists {
	return Lists{
		Actions:      l.priorityList(n.Get("actions"), entryKeys, choosing),
		BonusActions: l.priorityList(n.Get("bonus_actions"), entryKeys, choosing),
		Reactions:    l.priorityList(n.Get("reactions"), reactionKeys, choosing.withRoots("trigger")),
		Hooks:        l.hooks(n.Get("hooks"), choosing.withRoots("trigger")),
	}
}

// behaviour reads what creatures and traits have in common. own is the context of a creature's stats.
func (l *loader) behaviour(n *yamltree.Node, own context) Behaviour {
	fighting := own.withRoots("fight", "turn")
	fighting.why = ""
	choosing := fighting.withRoots("target")
	return Behaviour{
		Lists: l.lists(n, choosing), Keys: written(n, behaviourKeys), Resources: l.resourcesOf(n, own, fighting),
		EachTurn: l.turnHooks(n, "each_turn", choosing), WhileFallen: l.turnHooks(n, "while_fallen", choosing),
	}
}

func (l *loader) turnHooks(n *yamltree.Node, key string, c context) (hooks []Hook) {
	for _, item := range l.items(n.Get(key)) {
		if l.checkKeys(item, key, hookKeys) {
			hook, _ := l.hook(item, c)
			hooks = append(hooks, hook)
		}
	}
	return hooks
}

func (l *loader) resourcesOf(n *yamltree.Node, own, fighting context) (resources []Resource) {
	for _, entry := range l.entries(n.Get("resources"), "resources") {
		value := entry.Value
		if value.Is(yamltree.Scalar) {
			value = value.Wrap("max")
		}
		l.checkKeys(value, "a resource", resourceKeys)
		if l.checkName("resource", entry.Key, entry.Span); entry.Key == HP {
			l.errorf(entry.Span, "hp goes under stats; to regain some each turn, heal under each_turn")
		}
		r := Resource{
			Name: entry.Key, Span: entry.Span, Consumable: l.flag(value.Get("consumable")), Gain: l.formula(value.Get("gain"), fighting),
			start: l.formula(value.Get("start"), own), max: l.formula(value.Get("max"), own),
		}
		r.Min, _ = l.number(value.Get("min"))
		if shared := value.Get("shared"); shared != nil {
			r.Shared = l.choice(shared, SharedBySide, SharedByFight)
		}
		resources = append(resources, r)
		l.resources[r.Name], l.stats[r.Name], l.stats[MaxOf(r.Name)] = true, true, true
	}
	return resources
}
