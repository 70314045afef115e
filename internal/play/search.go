package play

import (
	"cmp"
	"context"
	"math"

	"github.com/steelyard/steelyard/internal/combat"
	"github.com/steelyard/steelyard/internal/compile"
	"github.com/steelyard/steelyard/internal/odds"
	"github.com/steelyard/steelyard/internal/rules"
)

// searchTurns is the budget of a search for best play.
const searchTurns = 30_000_000

// A listPlayer is lists that a search found. They are compiled into its plan, so it has nothing to choose.
type listPlayer []List

func (listPlayer) Chooser() combat.Chooser { return nil }

// ListsOf returns the lists that a plan's best play has in place of the ruleset's, if it was found by search.
func ListsOf(played *compile.Plan) []List {
	lists, _ := played.Play.Player.(listPlayer)
	return lists
}

// Following returns a plan whose best play is to follow some lists.
func Following(plan *compile.Plan, lists []List) (*compile.Plan, error) {
	relisted, err := WithLists(plan, lists)
	if err != nil {
		return nil, err
	}
	return playedBy(relisted, compile.Play{Name: rules.PlayBest, AtLeast: true, Player: listPlayer(lists)}), nil
}

// worth plays a fight or a run and scores it: mostly by whether it is won, and a little by how
// nearly, which shows the way where wins are rare or sure, and takes fewer fights to measure.
func worth(f *combat.Fight) (score float64, rounds int) {
	var full [2]float64
	stages := 0.0
	for f.Start(); ; f.NextStage() {
		now := hitPoints(f)
		full = [2]float64{max(full[compile.Left], now[compile.Left]), now[compile.Right]}
		f.Play()
		if rounds += f.Round(); !f.HasNextStage() {
			break
		}
		stages++
	}
	all := float64(len(f.Matchup().Party.Stages))
	return outcomeWorth(f, compile.Left, full, stages, all) - float64(0.0002*min(100, float64(rounds)/all)), rounds
}

// outcomeWorth scores a fight that is over for one side, given the hit points that the sides began with.
func outcomeWorth(f *combat.Fight, side int, full [2]float64, stagesWon, stages float64) float64 {
	now := hitPoints(f)
	kept := func(side int) float64 { return min(1, now[side]/max(1, full[side])) }
	if isWinFor(side, f.Outcome) {
		return 0.8 + float64(0.2*kept(side))
	}
	return 0.4 * (stagesWon + 1 - kept(1-side)) / stages
}

func hitPoints(f *combat.Fight) (bySide [2]float64) {
	for i, a := range f.Matchup().Actors {
		if f.Standing(i) {
			bySide[a.Side] += f.HP(i)
		}
	}
	return bySide
}

func won(f *combat.Fight) (score float64, rounds int) {
	if rounds = odds.PlayThrough(f); f.Outcome == combat.Win {
		return 1, rounds
	}
	return 0, rounds
}

// Improve searches for lists that win more than the ruleset's, and returns those that differ, or none.
// If ctx ends, it returns the best so far along with ctx's error.
func Improve(ctx context.Context, plan *compile.Plan, o odds.Options) ([]List, error) {
	offered, err := playable(plan)
	if err != nil {
		return nil, err
	}
	lists, _, err := improve(ctx, offered, o)
	return lists, err
}

// improve also reports whether random play does better still.
func improve(ctx context.Context, playable *compile.Plan, o odds.Options) (lists []List, randomIsBetter bool, err error) {
	const trial = 32
	first, err := odds.Solve(ctx, playable, odds.Options{Method: odds.Sampled, Seed: ^o.Seed, Fights: trial, Workers: 1})
	if err != nil {
		return nil, false, err
	}
	// Lists that stall would use up the budget.
	rounds := min(playable.Rules.MaxRounds, 100+int(4*first.Rounds))
	c := newClimber(ctx, playable, o, Objective{Score: worth, Rounds: rounds, Turns: searchTurns, Enough: math.Inf(1)})
	if err = c.climb(); err != nil || len(c.owners) == 0 {
		return c.changed(c.best.draft), false, err
	}
	c.heat()
	c.simplify()
	lists = c.changed(c.best.draft)

	// The score was only a guide, and the fights were cut short: what is kept must win more whole fights.
	found := &candidate{}
	if found.plan, err = WithLists(playable, lists); err != nil {
		return nil, false, err
	}
	c.Score, c.best = won, &candidate{plan: playable}
	if len(lists) > 0 && c.winsMore(found) {
		c.best = found
	} else if ctx.Err() == nil {
		lists = nil
	}
	return lists, c.winsMore(&candidate{plan: playedBy(playable, compile.Play{Player: randomPlayer{}})}), ctx.Err()
}

// winsMore reports whether a candidate is better than the best so far beyond doubt.
func (c *climber) winsMore(one *candidate) bool {
	c.heat(one)
	for fights, start := 256, c.spent; fights <= 1<<16 && c.spent-start < c.Turns/4 && len(c.score(fights, one)) > 0; fights *= 4 {
		if mean, deviation := lead(one.scores, c.best.scores); math.Abs(mean) > 3*deviation || deviation == 0 && fights > 4000 {
			return mean > 0
		}
	}
	return false
}

// searchBest returns a playable plan under the best play that can be found.
func searchBest(ctx context.Context, playable *compile.Plan, o odds.Options) (*compile.Plan, error) {
	lists, randomIsBetter, stopped := improve(ctx, playable, o)
	switch {
	case stopped != nil && ctx.Err() == nil:
		return nil, stopped
	case randomIsBetter:
		return playedBy(playable, compile.Play{Name: rules.PlayBest, AtLeast: true, Player: randomPlayer{}}), stopped
	}
	played, err := Following(playable, lists)
	return played, cmp.Or(err, stopped)
}
