package rules

import (
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/yamltree"
)

// A Reward is what a victory pays, such as experience or gold.
type Reward struct {
	Definition
	Value     *formula.Expr // for one fallen enemy, the target; self is the first of the party
	NextLevel *formula.Expr // optional: how much of it self needs to gain a level
}

func (l *loader) readRewards(section *yamltree.Node) {
	for _, entry := range l.entries(section, "rewards") {
		if !entry.Value.Is(yamltree.Map) {
			entry.Value = entry.Value.Wrap("value")
		}
		n, self := entry.Value, context{roots: []string{"self"}}
		if n.Get("value") == nil {
			l.errorf(entry.Span, "reward %s needs a value: what one fallen target pays", entry.Key)
		}
		l.Rewards = append(l.Rewards, &Reward{
			l.definition(entry, "reward", rewardKeys),
			l.formula(n.Get("value"), self.withRoots("target", "fight")), l.formula(n.Get("next_level"), self),
		})
	}
}
