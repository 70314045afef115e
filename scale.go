package steelyard

import (
	"math/rand/v2"

	"github.com/steelyard/steelyard/internal/diag"
)

// A Swap is one thing that an ability can become on its ladder.
type Swap struct {
	Ability string  `json:"ability"`
	Class   string  `json:"class"`
	Tier    int     `json:"tier"`
	P       float64 `json:"p"`
}

// Swaps are all that an ability can become at one level. Their chances sum to 1.
type Swaps []Swap

// ScaleOptions say who uses an ability.
type ScaleOptions struct {
	Level    float64  `json:"level"`
	Modifier *float64 `json:"modifier,omitempty"` // nil for the ability's own
}

// Scale returns what an ability becomes on its ladder, with exact chances. Fights scale abilities by
// themselves: this is for a game that plays them out in its own way. An ability that no ladder swaps stays itself.
func (r *Ruleset) Scale(ability string, options ScaleOptions) (Swaps, error) {
	action, err := r.rules.Actions.Find("ability", ability, diag.Span{})
	if err != nil {
		return nil, exported(err)
	}
	ladder, err := r.rules.LadderOf(action, r.rules.Ladders.All())
	if err != nil {
		return nil, exported(err)
	}
	if ladder == nil {
		return Swaps{{Ability: action.Name, P: 1}}, nil
	}
	rung := ladder.Rungs[action]
	if options.Modifier != nil {
		rung.Modifier = *options.Modifier
	}
	if !finite(options.Level) || !finite(rung.Modifier) {
		return nil, errorf("the level and the modifier must be finite numbers")
	}
	chances, err := ladder.At(r.rules.Globals, rung, options.Level)
	var swaps Swaps
	for _, s := range chances {
		swaps = append(swaps, Swap{s.Action.Name, s.Class.Name, s.Tier, s.P})
	}
	return swaps, exported(err)
}

// Roll picks one by its chance. With none to pick from, it gives the zero Swap.
func (s Swaps) Roll(random rand.Source) (picked Swap) {
	numbers := stream(random)
	mark := numbers.Float64()
	for _, picked = range s {
		if mark -= picked.P; mark < 0 {
			break
		}
	}
	return picked
}
