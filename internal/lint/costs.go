package lint

import (
	"fmt"
	"math"
	"slices"

	"github.com/steelyard/steelyard/internal/balance"
	"github.com/steelyard/steelyard/internal/combat"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/rules"
)

// unaffordable finds a creature's actions that it cannot pay for at any level: saving an ability for later levels is no
// mistake. Where a ladder picks, it finds the levels at which most of the picks cannot be paid for.
func unaffordable(r *rules.Ruleset, s species) []Warning {
	if len(s.specimens) == 0 {
		return nil
	}
	var warnings []Warning
	var seen []*rules.Action
	purses := make([]purse, len(s.specimens))
	for i, one := range s.specimens {
		purses[i] = purse{r, one.creature, map[*rules.Action]string{}, map[string]float64{}}
	}
	for i, slot := range s.specimens[0].slots {
		var levels []float64
		var why string
		for j, one := range slices.Backward(s.specimens) {
			if reason := purses[j].shortOf(one.slots[i]); reason != "" {
				if levels = append(levels, one.level); why == "" {
					why = reason
				}
			} else if slot.Ladder == nil {
				break
			}
		}
		if len(levels) == 0 || slices.Contains(seen, slot.Action) || slot.Ladder == nil && len(levels) < len(s.specimens) {
			continue
		}
		message := fmt.Sprintf("%s can never afford %s: %s", s.Name, slot.Action.Name, why)
		if slices.Reverse(levels); slot.Ladder != nil {
			message = fmt.Sprintf("%s cannot afford most of what ladder %s makes of %s at %s: %s",
				s.Name, slot.Ladder.Name, slot.Action.Name, balance.Spans(rules.Level, levels), why)
		}
		seen, warnings = append(seen, slot.Action), append(warnings, Warning{Unaffordable, s.Span, message})
	}
	return warnings
}

// A purse is the most that one creature can ever pay.
type purse struct {
	rules    *rules.Ruleset
	creature *rules.Creature
	reasons  map[*rules.Action]string
	limits   map[string]float64
}

// shortOf says why most uses of a slot cannot be paid for, or returns "".
func (p purse) shortOf(slot combat.Slot) (why string) {
	if slot.Ladder == nil {
		return p.reason(slot.Action)
	}
	wasted := 0.0
	for _, swap := range slot.Swaps {
		if reason := p.reason(swap.Action); reason != "" {
			wasted, why = wasted+swap.P, reason
		}
	}
	if wasted <= 0.5 {
		return ""
	}
	return why
}

func (p purse) reason(action *rules.Action) string {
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
func (p purse) price(action *rules.Action, cost *formula.Expr) float64 {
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
	prices, err := combat.Evaluate(p.rules, cost, self, nil)
	if err != nil {
		return 0
	}
	return prices.Min()
}

// most returns the highest that a resource can get: its max, or its start if nothing adds to it.
func (p purse) most(name string) float64 {
	resource := p.creature.Resource(name)
	if resource == nil && name != rules.HP {
		return 0
	}
	highest := func(stat *rules.Stat) float64 {
		if sheet, err := combat.NewSheet(p.rules, p.creature); err == nil && stat != nil {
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
func (p purse) isChanged(name string) bool {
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
