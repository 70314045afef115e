package lint

import (
	"fmt"
	"slices"

	"github.com/steelyard/steelyard/internal/balance"
	"github.com/steelyard/steelyard/internal/compile"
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
	purses := make([]balance.Purse, len(s.specimens))
	for i, one := range s.specimens {
		purses[i] = balance.NewPurse(r, one.creature)
	}
	for i, slot := range s.specimens[0].slots {
		var levels []float64
		var why string
		for j, one := range slices.Backward(s.specimens) {
			if reason := shortOf(purses[j], one.slots[i]); reason != "" {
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

// shortOf says why most uses of a slot cannot be paid for, or returns "".
func shortOf(p balance.Purse, slot compile.Slot) (why string) {
	if slot.Ladder == nil {
		return p.ShortOf(slot.Action)
	}
	wasted := 0.0
	for _, swap := range slot.Swaps {
		if reason := p.ShortOf(swap.Action); reason != "" {
			wasted, why = wasted+swap.P, reason
		}
	}
	if wasted <= 0.5 {
		return ""
	}
	return why
}
