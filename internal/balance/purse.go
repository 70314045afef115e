package balance

import (
	"fmt"
	"math"
	"slices"

	"github.com/steelyard/steelyard/internal/compile"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/rules"
)

// A Purse is the most that one creature can ever pay.
type Purse struct {
	rules    *rules.Ruleset
	creature *rules.Creature
	reasons  map[*rules.Action]string
	limits   map[string]float64
}

// NewPurse returns a creature's purse.
func NewPurse(r *rules.Ruleset, c *rules.Creature) Purse {
	return Purse{r, c, map[*rules.Action]string{}, map[string]float64{}}
}

// ShortOf says why an action can never be paid for, or returns "".
func (p Purse) ShortOf(action *rules.Action) string {
	why, known := p.reasons[action]
	if known {
		return why
	}
	for _, cost := range action.Cost {
		price := p.price(action, cost.Formula)
		if price <= 0 {
			continue
		}
		if _, known := p.limits[cost.Name]; !known {
			p.limits[cost.Name] = p.most(cost.Name)
		}
		if most := p.limits[cost.Name]; price > most {
			why = fmt.Sprintf("%s costs %s %s, and it has at most %s", action.Name, formula.Format(price), cost.Name, formula.Format(most))
		}
	}
	p.reasons[action] = why
	return why
}

// price returns the least that a cost can be, or 0 if it depends on how the fight goes.
func (p Purse) price(action *rules.Action, cost *formula.Expr) float64 {
	var self *rules.Creature
	changes := false
	cost.Walk(func(part *formula.Expr) {
		if part.IsRef() {
			last := part.Path[len(part.Path)-1]
			isOnce := slices.ContainsFunc(action.Once, func(once rules.Named) bool { return once.Name == last })
			changes = changes || isOnce || last == rules.HP || p.creature.Resource(last) != nil || len(part.Path) > 2
			self = p.creature
		}
	})
	if changes {
		return 0
	}
	prices, err := compile.Evaluate(p.rules, cost, self, nil)
	if err != nil {
		return 0
	}
	return prices.Min()
}

// most returns the highest that a resource can get: its max, or its start if nothing adds to it.
func (p Purse) most(name string) float64 {
	resource := p.creature.Resource(name)
	if resource == nil && name != rules.HP {
		return 0
	}
	highest := func(stat *rules.Stat) float64 {
		if sheet, err := compile.NewSheet(p.rules, p.creature); err == nil && stat != nil {
			if values, err := sheet.Dist(stat); err == nil {
				return values.Max()
			}
		}
		return math.Inf(1)
	}
	start := highest(p.creature.Stat(name))
	if resource != nil && resource.Gain == nil && !p.isChanged(name) {
		return start
	}
	return max(start, highest(p.creature.Stat(rules.MaxOf(name))))
}

// isChanged reports whether anything in the ruleset might add to a resource.
func (p Purse) isChanged(name string) bool {
	hooks := slices.Clone(p.creature.EachTurn)
	for _, action := range p.rules.Actions.All() {
		hooks = append(hooks, action.Hook, rules.Hook{Effects: action.Self})
	}
	for _, status := range p.rules.Statuses.All() {
		hooks = append(hooks, status.Hook)
	}
	for _, rest := range p.rules.Rests.All() {
		hooks = append(hooks, rest.Hook)
	}
	return slices.ContainsFunc(hooks, func(h rules.Hook) bool {
		return slices.ContainsFunc(h.Change, func(change rules.Named) bool { return change.Name == name })
	})
}
