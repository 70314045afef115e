// Package play has the left side choose by something other than its lists: at random, or as well as it can.
//
// [Apply] turns a plan into one that is played so, and whatever solves, samples or replays a plan then
// works on it unchanged. Best play is found in one of two ways:
//
//   - exactly: graph.go lists every state that any play can reach, values.go finds the best choice in
//     each, and timed.go does so round by round where max_rounds makes a difference;
//   - by search: climb.go improves the priority lists one edit at a time (edits.go, clauses.go), and
//     judges them on fights that no result is measured on.
//
// Work is counted and never timed, so an answer depends on neither the machine nor the number of workers.
package play

import (
	"cmp"
	"context"
	"errors"

	"github.com/steelyard/steelyard/internal/combat"
	"github.com/steelyard/steelyard/internal/compile"
	"github.com/steelyard/steelyard/internal/odds"
	"github.com/steelyard/steelyard/internal/rules"
)

// Apply returns the plan as o.Play has it played. If ctx ends while best play is sought, it returns the
// best so far along with ctx's error.
func Apply(ctx context.Context, plan *compile.Plan, o odds.Options) (*compile.Plan, error) {
	if err := o.Check(); err != nil || o.Play == "" || o.Play == rules.PlayList || plan.Play.Name != "" {
		return plan, err
	}
	offered, err := playable(plan)
	switch {
	case err != nil:
		return nil, err
	case o.Play == rules.PlayRandom:
		return playedBy(offered, compile.Play{Name: rules.PlayRandom, Player: randomPlayer{}}), nil
	case isForced(offered):
		return playedBy(plan, compile.Play{Name: rules.PlayBest}), nil
	}
	best, err := solveExactly(ctx, offered, o.Method == odds.Exact)
	switch {
	case ctx.Err() != nil:
		return playedBy(plan, compile.Play{Name: rules.PlayBest, AtLeast: true}), ctx.Err()
	case errors.Is(err, odds.ErrTooLarge) && o.Method != odds.Exact:
		return searchBest(ctx, offered, o)
	}
	return best, err
}

// Solve is [odds.Solve] for the plan as o.Play has it played.
func Solve(ctx context.Context, plan *compile.Plan, o odds.Options) (*odds.Result, error) {
	played, err := Apply(ctx, plan, o)
	if err != nil {
		return nil, err
	}
	return odds.Solve(ctx, played, o)
}

// Measure is [odds.Solve] for a plan from [Apply]. If ctx ends before anything is known, as it has
// for a search that was stopped, it still plays a few fights, and marks the result as partial.
func Measure(ctx context.Context, played *compile.Plan, o odds.Options) (*odds.Result, error) {
	const few = 2000
	result, err := odds.Solve(ctx, played, o)
	if result != nil || ctx.Err() == nil || played.Play.Name != rules.PlayBest {
		return result, err
	}
	o.Method, o.Fights, o.Progress = odds.Sampled, few, nil
	if result, err = odds.Solve(context.WithoutCancel(ctx), played, o); err == nil {
		result.Partial = true
	}
	return result, cmp.Or(err, ctx.Err())
}

func playable(plan *compile.Plan) (*compile.Plan, error) {
	if plan.Options.Playable {
		return plan, nil
	}
	options := plan.Options
	options.Playable = true
	return compile.Prepare(plan.Rules, plan.Encounter, options)
}

func playedBy(plan *compile.Plan, how compile.Play) *compile.Plan {
	played := *plan
	played.Play = how
	return &played
}

// isForced reports whether the lists are best play with nothing to work out: the fight is
// a duel of like turns, and the left has one attack, which can only do good.
func isForced(plan *compile.Plan) bool {
	for _, m := range plan.Matchups {
		if a := m.Actors[0]; !m.Stateless || len(m.Actors) != 2 || len(plan.Stages) > 1 || len(a.Offers) != 1 || a.Habit == nil {
			return false
		}
	}
	return true
}

// A randomPlayer takes any usable action, and then any of its candidates.
type randomPlayer struct{}

func (randomPlayer) Chooser() combat.Chooser {
	var usable []combat.Choice
	return func(f *combat.Fight) (combat.Choice, bool) {
		if usable = f.Choices(usable[:0], f.Current()); len(usable) == 0 {
			return combat.Choice{}, true
		}
		c := usable[anyOf(f, len(usable))]
		if !c.Offer.Option.Move.Many {
			c.Targets = oneOf(f, c.Targets)
		}
		return c, true
	}
}
