package rules

import (
	"slices"

	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/yamltree"
)

// What a reaction answers.
const (
	OnAttacked = "attacked" // an enemy's action was aimed at it, hit or miss
	OnDamaged  = "damaged"  // an enemy's action hurt it
	OnFalling  = "falling"  // an enemy's action put it out
)

// A Behaviour is what a creature has and does in a fight. Traits add to it.
type Behaviour struct {
	Resources    []Resource
	Actions      []Entry // the first usable one is used
	BonusActions []Entry // every usable one is used, after the turn's actions
	Reactions    []Entry // the first usable one that answers what happened is used
	EachTurn     []Hook
}

// A Resource is something that is spent and regained. Its start and its max are stats.
type Resource struct {
	Name       string
	Span       diag.Span
	Gain       *formula.Expr
	Consumable bool // a full rest does not bring it back

	start, max *formula.Expr
}

// An Entry is one line of a priority list: one action, or a weighted choice.
type Entry struct {
	When    *formula.Expr
	On      string // for a reaction
	Options []Option
}

// An Option is an action within an [Entry]. Any formula may be nil.
type Option struct {
	Action       *Action
	Span         diag.Span
	Weight, When *formula.Expr
	Modifier     *formula.Expr // replaces the action's own on its ladder
}

// Entries returns the lists that name actions, one after another.
func (b *Behaviour) Entries() []Entry {
	return slices.Concat(b.Actions, b.BonusActions, b.Reactions)
}

// behaviour reads what creatures and traits have in common. own is the context of a creature's stats.
func (l *loader) behaviour(n *yamltree.Node, own context) Behaviour {
	fighting := own.withRoots("fight", "turn")
	fighting.why = ""
	choosing := fighting.withRoots("target")
	b := Behaviour{
		Actions:      l.priorityList(n.Get("actions"), entryKeys, choosing),
		BonusActions: l.priorityList(n.Get("bonus_actions"), entryKeys, choosing),
		Reactions:    l.priorityList(n.Get("reactions"), reactionKeys, choosing.withRoots("trigger")),
	}
	for _, each := range l.items(n.Get("each_turn")) {
		if l.checkKeys(each, "each_turn", hookKeys) {
			hook, _ := l.hook(each, choosing)
			b.EachTurn = append(b.EachTurn, hook)
		}
	}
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
		b.Resources = append(b.Resources, r)
		l.resources[r.Name], l.stats[r.Name], l.stats[MaxOf(r.Name)] = true, true, true
	}
	return b
}

func (l *loader) priorityList(n *yamltree.Node, keys keys, c context) []Entry {
	var list []Entry
	for _, item := range l.items(n) {
		if item.Is(yamltree.Scalar) {
			item = item.Wrap("use")
		}
		if !l.checkKeys(item, "an entry of this list", keys) {
			continue
		}
		entry := Entry{When: l.condition(item.Get("when"), c), On: l.choice(item.Get("on"), OnDamaged, OnAttacked, OnFalling)}
		switch use, oneOf := item.Get("use"), item.Get("one_of"); {
		case (use == nil) == (oneOf == nil):
			l.errorf(item.Span, "an entry needs either use: with an action, or one_of: with several")
		case use != nil:
			entry.Options = l.option(item.Without("when"), c)
		default:
			entry.Options = l.oneOf(oneOf, item.Get("modifier"), c)
		}
		if len(entry.Options) > 0 {
			list = append(list, entry)
		}
	}
	return list
}

// oneOf reads a list of options, or a map from actions to their weights.
func (l *loader) oneOf(n, modifier *yamltree.Node, c context) []Option {
	items := l.items(n)
	if n.Is(yamltree.Map) {
		items = nil
		for _, entry := range l.entries(n, "one_of") {
			name := entry.KeyNode()
			if !entry.Value.Is(yamltree.Map) {
				entry.Value = entry.Value.Wrap("weight")
			}
			items = append(items, yamltree.Merge(name.Wrap("use"), entry.Value, nil))
		}
	}
	var options []Option
	for _, item := range items {
		if item.Is(yamltree.Scalar) {
			item = item.Wrap("use")
		}
		if modifier != nil {
			item = yamltree.Merge(modifier.Wrap("modifier"), item, nil)
		}
		if l.checkKeys(item, "an option of one_of", optionKeys) && item.Get("use") == nil {
			l.errorf(item.Span, "an option needs use: with an action")
		}
		options = append(options, l.option(item, c)...)
	}
	return options
}

// option returns one option, or none if it names nothing.
func (l *loader) option(n *yamltree.Node, c context) []Option {
	action := find(l, &l.Actions, "action", n.Get("use"))
	if action == nil {
		return nil
	}
	untargeted := c.withoutRoot("target")
	untargeted.why = "this is worked out before there is a target"
	return []Option{{
		Action: action, Span: n.Get("use").Span, When: l.condition(n.Get("when"), c),
		Weight: l.formula(n.Get("weight"), untargeted), Modifier: l.formula(n.Get("modifier"), untargeted),
	}}
}
