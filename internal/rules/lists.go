package rules

import (
	"cmp"
	"slices"

	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/yamltree"
)

// An Entry is one line of a priority list: one action, or a weighted choice.
type Entry struct {
	Trigger  // for a reaction or a hook
	When     *formula.Expr
	ByTarget bool // under then: each of the action's targets uses it
	Options  []Option
	Within   *float64 // if set, weights count from this far below the highest
}

// An Option is an action within an [Entry]. Any formula may be nil.
type Option struct {
	Action       *Action
	Span         diag.Span
	Weight, When *formula.Expr
	Requires     *formula.Expr // binds a player too
	Aim          Aim           // replaces the action's own, unless it is zero
	Modifier     *formula.Expr // replaces the action's own on its ladder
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
		entry := Entry{When: l.condition(item.Get("when"), c), ByTarget: l.choice(item.Get("by"), "user", "target") == "target"}
		if keys.has("on") {
			entry.Trigger = l.trigger(item, c)
		}
		switch use, oneOf := item.Get("use"), item.Get("one_of"); {
		case (use == nil) == (oneOf == nil):
			l.errorf(item.Span, "an entry needs either use: with an action, or one_of: with several")
		case use != nil:
			entry.Options = l.option(item.Without("when"), c)
		default:
			entry.Options = l.oneOf(item, c)
		}
		if within, ok := l.number(item.Get("within")); ok {
			if entry.Within = &within; within < 0 || item.Get("one_of") == nil {
				l.errorf(item.Get("within").Span, "within is a number, 0 or more, and goes with one_of")
			}
		}
		l.checkTiming(entry)
		if len(entry.Options) > 0 {
			list = append(list, entry)
		}
	}
	return list
}

// hooks reads entries that may have an action written in place.
func (l *loader) hooks(n *yamltree.Node, c context) []Entry {
	var list []Entry
	for _, item := range l.items(n) {
		if !l.checkKeys(item, "a hook", momentHookKeys) {
			continue
		}
		l.conditional = true
		if item.Get("on") == nil {
			l.errorf(item.Span, "a hook needs on: with a moment, such as round_end")
		}
		if item.Get("use") != nil || item.Get("one_of") != nil {
			list = append(list, l.priorityList(item, reactionKeys, c)...)
			continue
		}
		entry := Entry{Trigger: l.trigger(item, c)}
		action := &Action{InPlace: true, Own: !c.inGroup && !c.inStatus}
		action.Name, action.Span = cmp.Or(l.text(item.Get("name")), entry.On.String()), item.Span
		target := "self"
		if c.inGroup {
			target = "allies"
		}
		l.action(action, item, c.withoutRoot("target"), target)
		entry.Options = []Option{{Action: action, Span: item.Span}}
		l.checkTiming(entry)
		list = append(list, entry)
	}
	return list
}

// sequels reads the then of an action, whose entries may be written in place.
func (l *loader) sequels(n *yamltree.Node, of *Action, c context) (list []Entry) {
	for _, item := range l.items(n) {
		if !item.Is(yamltree.Map) || item.Get("use") != nil || item.Get("one_of") != nil {
			list = append(list, l.priorityList(item, thenKeys, c)...)
			continue
		}
		l.checkKeys(item, "an action that is written in place", slices.Concat(thenKeys, inPlaceKeys))
		action := &Action{InPlace: true, Own: of.Own}
		action.Name, action.Span = cmp.Or(l.text(item.Get("name")), of.Name), item.Span
		l.action(action, item, c.withoutRoot("target"), "self")
		list = append(list, Entry{ByTarget: l.choice(item.Get("by"), "user", "target") == "target", Options: []Option{{Action: action, Span: item.Span}}})
	}
	return list
}

// Shares turns weights into the shares of a pick, where they count from within of the highest.
func Shares(weights []float64, within float64) (total float64) {
	highest := slices.Max(weights)
	for i, weight := range weights {
		switch {
		case weight <= 0:
		case within > 0:
			weights[i] = max(0, weight-highest+within)
		case weight < highest || total > 0:
			weights[i] = 0
		}
		total += weights[i]
	}
	return total
}

// oneOf reads an entry's list of options, or its map from actions to their weights.
func (l *loader) oneOf(entry *yamltree.Node, c context) []Option {
	n := entry.Get("one_of")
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
		for _, key := range []string{"modifier", "aim", "requires"} {
			if shared := entry.Get(key); shared != nil {
				item = yamltree.Merge(shared.Wrap(key), item, nil)
			}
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
	l.conditional = l.conditional || n.Get("requires") != nil
	untargeted := c.withoutRoot("target")
	untargeted.why = "this is worked out before there is a target"
	return []Option{{
		Action: action, Span: n.Get("use").Span,
		When: l.condition(n.Get("when"), c), Requires: l.condition(n.Get("requires"), c), Aim: l.aim(n.Get("aim"), c),
		Weight: l.formula(n.Get("weight"), untargeted), Modifier: l.formula(n.Get("modifier"), untargeted),
	}}
}
