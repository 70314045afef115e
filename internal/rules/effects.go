package rules

import (
	"maps"
	"slices"

	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/yamltree"
)

// Effects are what befalls one creature. Any formula may be nil.
type Effects struct {
	Damage []Damage
	Heal   *formula.Expr
	Change []Named // added to resources
	Apply  []Application
	Remove []Application // only When counts

	Revive, Enter, Leave *formula.Expr // conditions
	Push                 *formula.Expr
	Become, Summon       *Arrival
}

// Damage is an amount of one type, or of none.
type Damage struct{ Amount, Type *formula.Expr }

// An Application is a status and the condition for applying it.
type Application struct {
	Status              *Status
	When, Stacks, Turns *formula.Expr
}

// Retimes reports whether it only sets the turns of a status that is borne, by being written with stacks: 0.
func (a Application) Retimes() bool {
	return a.Turns != nil && a.Stacks != nil && a.Stacks.Operator() == formula.SyntaxNumber && a.Stacks.Value() == 0
}

// A Hook is effects that share some rolls.
type Hook struct {
	Let []Named // each after those that it uses
	Effects
	SeesTarget bool // some formula of it mentions target
}

func (l *loader) hook(n *yamltree.Node, c context) (Hook, context) {
	first := len(l.Formulas)
	lets, c := l.lets(n.Get("let"), c)
	effects := l.effects(n, c)
	return Hook{lets, effects, slices.ContainsFunc(l.Formulas[first:], func(e *formula.Expr) bool { return e.Mentions("target") })}, c
}

// lets reads names that may use each other in any order, and returns the context that sees them.
func (l *loader) lets(n *yamltree.Node, c context) ([]Named, context) {
	if n == nil {
		return nil, c
	}
	names := formula.Names{}
	c = c.withBare(names)
	lets := l.formulas(n, "names and their formulas", c)
	for _, let := range lets {
		l.checkName("let", let.Name, let.Span)
		names[let.Name] = true
	}
	return l.inDependencyOrder(lets, false), c
}

// inDependencyOrder puts each formula after those it names, and reports circles.
// One that names itself means the param of that name, if there is one.
func (l *loader) inDependencyOrder(list []Named, viaSelf bool) []Named {
	places := make(map[string]int, len(list))
	for i, item := range list {
		places[item.Name] = i
	}
	ordered, states := make([]Named, 0, len(list)), make([]int, len(list))
	var visit func(i int)
	visit = func(i int) {
		states[i] = resolving
		var side *formula.Expr
		list[i].Formula.Walk(func(e *formula.Expr) {
			if l.Globals.IsAggregate(e) {
				side = e.Args[0]
			}
			if !e.IsRef() || e == side || len(e.Args) > 0 || len(e.Path) > 1 && (!viaSelf || e.Path[0] != "self") {
				return
			}
			name := e.Path[min(1, len(e.Path)-1)]
			other, ok := places[name]
			_, isParam := l.Globals.Params[name]
			switch {
			case !ok || other == i && isParam && len(e.Path) == 1:
			case states[other] == resolving:
				l.errorf(e.Span, "%s depends on itself, through %s: work one of them out from something else", name, list[i].Name)
			case states[other] == unresolved:
				visit(other)
			}
		})
		states[i], ordered = resolved, append(ordered, list[i])
	}
	for i := range list {
		if states[i] == unresolved {
			visit(i)
		}
	}
	return ordered
}

func (l *loader) effects(n *yamltree.Node, c context) Effects {
	e := Effects{
		Heal:   l.formula(n.Get("heal"), c),
		Change: l.resourceFormulas(n.Get("change"), c, false),
		Apply:  l.applications(n.Get("apply"), c, applyKeys),
		Remove: l.applications(n.Get("remove"), c, applyKeys[:1]),
		Revive: l.condition(n.Get("revive"), c),
		Enter:  l.condition(n.Get("enter"), c),
		Leave:  l.condition(n.Get("leave"), c),
		Push:   l.formula(n.Get("push"), c),
		Become: l.arrival(n.Get("become"), "become", becomeKeys, c),
		Summon: l.arrival(n.Get("summon"), "summon", summonKeys, c),
	}
	damage, kind := n.Get("damage"), n.Get("type")
	switch {
	case damage.Is(yamltree.Map):
		if kind != nil {
			l.errorf(kind.Span, "this damage already lists its types: remove type")
		}
		for _, part := range l.formulas(damage, "damage", c) {
			name := findName(l, &l.Kinds, "damage type under kinds", part.Name, part.Span)
			value, _ := l.symbol(name)
			e.Damage = append(e.Damage, Damage{part.Formula, formula.Number(value, part.Span)})
		}
	case damage != nil:
		e.Damage = []Damage{{l.formula(damage, c), l.formula(kind, c)}}
	}
	return e
}

// resourceFormulas reads a cost or a change.
func (l *loader) resourceFormulas(n *yamltree.Node, c context, allowHP bool) []Named {
	var list []Named
	for _, item := range l.formulas(n, "resources and amounts", c) {
		for _, amount := range l.numberedAmounts(item, c) {
			if i := slices.IndexFunc(list, func(earlier Named) bool { return earlier.Name == amount.Name }); i >= 0 {
				list[i].Formula = formula.Sum(list[i].Formula, amount.Formula)
			} else {
				list = append(list, amount)
			}
		}
	}
	for _, item := range list {
		l.later = append(l.later, func() {
			switch {
			case item.Name == HP && !allowHP:
				l.errorf(item.Span, "change is for resources: use damage or heal for hp")
			case item.Name != HP && !l.resources[item.Name]:
				l.errorf(item.Span, "no creature has a resource %q%s", item.Name, diag.Choices(item.Name, slices.Sorted(maps.Keys(l.resources))))
			}
		})
	}
	return list
}

// applications reads a status, a list of them, or a map from statuses to conditions.
func (l *loader) applications(n *yamltree.Node, c context, keys keys) []Application {
	var list []Application
	if n.Is(yamltree.Map) {
		for _, entry := range l.entries(n, "statuses") {
			name, value := entry.KeyNode(), entry.Value
			if !value.Is(yamltree.Map) {
				value = value.Wrap("when")
			}
			l.checkKeys(value, "this entry", keys)
			list = append(list, Application{
				find(l, &l.Statuses, "status", name),
				l.condition(value.Get("when"), c), l.formula(value.Get("stacks"), c), l.formula(value.Get("turns"), c),
			})
		}
	} else {
		for _, item := range l.items(n) {
			if item.Is(yamltree.Map) {
				l.errorf(item.Span, "a list of statuses holds only their names: to give conditions, write status: condition lines with no dash")
				continue
			}
			list = append(list, Application{Status: find(l, &l.Statuses, "status", item)})
		}
	}
	return slices.DeleteFunc(list, func(a Application) bool { return a.Status == nil })
}
