package compile

import (
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/rules"
)

// A Slot is one mention of an action in a creature's lists, and what its ladder makes of it.
type Slot struct {
	List   string // "actions", "bonus_actions", "reactions" or "hooks"
	Entry  int    // its line in that list
	Action *rules.Action
	Share  float64       // its chance within the line, by weight, when all the options are usable
	Ladder *rules.Ladder // nil if it is not swapped
	Swaps  []rules.Swap
}

// Slots lists the creature's actions, with weights and ladders as they stand at spawn.
func (s *Sheet) Slots(r *rules.Ruleset) ([]Slot, error) {
	var slots []Slot
	c := s.Creature
	for i, list := range [][]rules.Entry{c.Actions, c.BonusActions, c.Reactions, c.Hooks} {
		for line, entry := range list {
			first, total := len(slots), 0.0
			for _, option := range entry.Options {
				slot, err := s.slot(r, option)
				if err != nil {
					return nil, err
				}
				slot.List, slot.Entry = []string{"actions", "bonus_actions", "reactions", "hooks"}[i], line
				slots, total = append(slots, slot), total+slot.Share
			}
			if entry.Within != nil {
				total = shareOut(slots[first:], *entry.Within)
			}
			for j := first; j < len(slots) && total > 0; j++ {
				slots[j].Share /= total
			}
		}
	}
	return slots, nil
}

func shareOut(slots []Slot, within float64) (total float64) {
	weights := make([]float64, len(slots))
	for i, slot := range slots {
		weights[i] = slot.Share
	}
	total = rules.Shares(weights, within)
	for i, weight := range weights {
		slots[i].Share = weight
	}
	return total
}

// opening builds one of the creature's own formulas as it would be in a duel's first turn.
func (s *Sheet) opening(absent float64, e *formula.Expr) (*formula.Node, error) {
	if e == nil {
		return formula.Const(absent), nil
	}
	return s.b.Build(e, func(ref *formula.Expr, keys []*formula.Node) (*formula.Node, error) {
		_, isAggregate := ref.AsAggregate()
		switch root := ref.Path[0]; {
		case len(ref.Path) == 1:
		case root == "fight", isAggregate, root == "self" && s.Creature.Stat(ref.Path[1]) == nil && (ref.Path[1] == rules.Place || ref.Path[1] == rules.Standing):
			return formula.Const(1), nil
		case root == "turn" || root == "trigger":
			return formula.Const(0), nil
		case s.Creature.Field(ref) != nil:
			return s.b.Build(s.Creature.Field(ref), nil)
		}
		return s.scope(ref, keys)
	})
}

func (s *Sheet) slot(r *rules.Ruleset, option rules.Option) (Slot, error) {
	slot := Slot{Action: option.Action}
	weight, err := s.opening(1, option.Weight)
	if err != nil {
		return slot, err
	}
	// A weight that has no value at spawn, such as 1 / rage, has no share then.
	weights, _ := s.distribution(formula.NotNegative(weight), option.Span)
	slot.Share = weights.Mean()
	if slot.Ladder, err = r.LadderOf(option.Action, s.Creature.Template.Ladders); slot.Ladder == nil || err != nil {
		return slot, err
	}
	rung := slot.Ladder.Rungs[option.Action]
	modifier, err := s.opening(rung.Modifier, option.Modifier)
	if err != nil {
		return slot, err
	}
	program, err := slot.Ladder.Program(s.b, rung, s.stats[rules.Level], modifier)
	if err == nil {
		slot.Swaps, err = slot.Ladder.Odds(program.After(s.rolled), s.b.Vars())
	}
	return slot, err
}
