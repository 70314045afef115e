package steelyard

import (
	"cmp"
	"context"
	"math/bits"

	"github.com/steelyard/steelyard/internal/odds"
	"github.com/steelyard/steelyard/internal/play"
)

// BestOptions say how hard [Fight.Best] looks.
type BestOptions struct {
	Steps int    `json:"steps,omitempty"` // the budget, in actions that it may try out; 0 is a million
	Seed  uint64 `json:"seed,omitempty"`  // 0 is 1
}

// Advice is a choice for the current creature, ready for [Fight.Act], or for [Fight.Wait] if it has no action.
type Advice struct {
	Action string `json:"action"`
	Target int    `json:"target"` // Nobody if the action takes all its targets, or is to aim by itself

	// Win is the chance that the creature's side wins after this choice. If Exact, that is under best play, and no
	// choice is better. Otherwise it is an estimate from fights in which everyone then follows their lists.
	Win   float64 `json:"win"`
	Exact bool    `json:"exact"`
}

// Best returns the best choice that it can find for the [Fight.Current] creature, which may be of either side: for
// a hint, or a hard mode. It takes the other side to follow its lists, and sees the whole state. It leaves the fight as it is.
//
// Where the rest of the fight can be solved within the budget the answer is exact, and later calls only look theirs up.
// Otherwise it keeps to the creature's list unless another choice does clearly better.
// If ctx ends first, it returns the best so far along with ctx's error.
func (f *Fight) Best(ctx context.Context, options BestOptions) (Advice, error) {
	advice := Advice{Target: Nobody}
	if err := f.checkActor(f.Current()); err != nil {
		return advice, err
	}
	if options.Steps < 0 {
		return advice, errorf("a budget cannot be %d steps", options.Steps)
	}
	found, err := f.adviser.Advise(ctx, f.engine, cmp.Or(options.Steps, play.DefaultAdviceSteps), cmp.Or(options.Seed, odds.DefaultSeed))
	if err != nil && ctx.Err() == nil {
		return advice, exported(err)
	}
	if advice.Win, advice.Exact = found.Win, found.Exact; found.Offer != nil {
		advice.Action = found.Offer.Action.Name
		if !found.Aims {
			advice.Target = bits.TrailingZeros64(found.Targets)
		}
	}
	return advice, err
}
