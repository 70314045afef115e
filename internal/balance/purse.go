package balance

import (
	"fmt"
	"math"
	"slices"

	"github.com/steelyard/steelyard/internal/compile"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/reach"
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
			changes = changes || isOnce || last == rules.HP || p.creature.Resource(last) != nil || len(part.Path) > 2 || reach.Of(p.rules).Writes(last)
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

// most returns the most of a resource that can be spent at once: from its max, or its start if nothing adds to it.
// That is unbounded where it may come from another creature or another form.
func (p Purse) most(name string) float64 {
	resource := p.creature.Resource(name)
	if resource == nil && name != rules.HP {
		if p.rules.IsGroupResource(name) || p.isForm() {
			return math.Inf(1)
		}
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
	graph, start := reach.Of(p.rules), highest(p.creature.Stat(name))
	switch {
	case graph.Writes(rules.MaxOf(name)) || p.isForm() || resource != nil && resource.Shared != "":
		return math.Inf(1)
	case resource == nil:
		return max(start, highest(p.creature.Stat(rules.MaxHP)))
	case resource.Gain == nil && !graph.Writes(name):
		return start - resource.Min
	}
	return max(start, highest(p.creature.Stat(rules.MaxOf(name)))) - resource.Min
}
func (p Purse) isForm() bool {
	return p.creature.Record == nil && reach.Of(p.rules).IsForm(p.creature.Template.Name)
}
