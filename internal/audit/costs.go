package audit

import (
	"slices"

	"github.com/steelyard/steelyard/internal/balance"
	"github.com/steelyard/steelyard/internal/rules"
)

// Unaffordable is the finding of an action that a record has and can never pay for.
const Unaffordable Kind = "unaffordable"

// judgeCosts passes over an action that the standard of the same level cannot pay for either, since it is meant for later levels.
func (y *yardstick) judgeCosts(m *Measure, s *subject) {
	var seen []*rules.Action
	own := balance.NewPurse(y.rules, s.creature)
	for _, entry := range s.creature.Entries() {
		for _, option := range entry.Options {
			action := option.Action
			if len(action.Cost) == 0 || slices.Contains(seen, action) {
				continue
			}
			seen = append(seen, action)
			if ladder, _ := y.rules.LadderOf(action, s.creature.Template.Ladders); ladder != nil || own.ShortOf(action) == "" {
				continue
			}
			if standard := s.scale.at(s.level); standard.err == nil && knows(standard.creature, action) &&
				balance.NewPurse(y.rules, standard.creature).ShortOf(action) != "" {
				continue
			}
			m.add(Unaffordable, Warning, 1, "give it more, or take the action away", "it can never afford %s: %s", action.Name, own.ShortOf(action))
		}
	}
}

func knows(c *rules.Creature, action *rules.Action) bool {
	return slices.ContainsFunc(c.Entries(), func(entry rules.Entry) bool {
		return slices.ContainsFunc(entry.Options, func(o rules.Option) bool { return o.Action == action })
	})
}
