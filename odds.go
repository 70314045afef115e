package steelyard

import (
	"cmp"
	"context"
	"errors"

	"github.com/steelyard/steelyard/internal/compile"
	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/odds"
	"github.com/steelyard/steelyard/internal/play"
	"github.com/steelyard/steelyard/internal/rules"
)

// A Method is a way to find odds.
type Method string

// The methods.
const (
	Auto    Method = odds.Auto // exact where that is quick, and otherwise sampled
	Exact   Method = odds.Exact
	Sampled Method = odds.Sampled
)

// A Play is how the left side chooses. The right side always follows its lists.
type Play string

// The ways to play.
const (
	ListPlay   Play = rules.PlayList
	RandomPlay Play = rules.PlayRandom // any usable action, and then any of its candidates
	BestPlay   Play = rules.PlayBest   // the highest chance to win, and among equals the shortest fight; it sees the whole state
)

// ErrTooLarge is wrapped by the error of asking for the [Exact] odds of a fight with too many states.
var ErrTooLarge = errors.New("this fight has too many states to solve exactly")

// OddsOptions say how to find odds. The zero value gives what the command line does.
type OddsOptions struct {
	Method  Method  `json:"method,omitempty"`
	Seed    uint64  `json:"seed,omitempty"`    // 0 is the command line's default, 1
	Fights  int64   `json:"fights,omitempty"`  // how many to sample; 0 to go on until Margin is reached
	Margin  float64 `json:"margin,omitempty"`  // 0 is 0.0025
	Workers int     `json:"workers,omitempty"` // 0 is one a core; it does not change the answer
	Play    Play    `json:"play,omitempty"`    // "" is ListPlay
}

// Odds are how a fight goes for the left side.
type Odds struct {
	Method     Method  `json:"method"` // Exact or Sampled
	Win        float64 `json:"win"`
	Loss       float64 `json:"loss"`
	Draw       float64 `json:"draw"`
	Flight     Flight  `json:"flight"`
	MeanRounds float64 `json:"mean_rounds"`
	Unresolved float64 `json:"unresolved"`         // exact: the probability left over
	Margin     float64 `json:"margin"`             // sampled: half the 95% interval on Win
	Fights     int64   `json:"fights"`             // sampled: how many
	AtLeast    bool    `json:"at_least,omitempty"` // under BestPlay: it is the best that a search found, and better play may win more
}

// Flight is the parts of a win, a loss and a draw in which a side is out because somebody left the fight standing.
type Flight struct {
	Win  float64 `json:"win"`
	Loss float64 `json:"loss"`
	Draw float64 `json:"draw"`
}

// Odds solves a fight between fresh spawns, written as on the command line: "knight@10 mage@10 vs ogre@12".
// If ctx ends first, it returns ctx's error.
func (r *Ruleset) Odds(ctx context.Context, fight string, options OddsOptions) (Odds, error) {
	sides, err := rules.ParseFight(diag.NewSource("fight", fight))
	if err != nil {
		return Odds{}, exported(err)
	}
	encounter, err := r.rules.Encounter(sides, rules.Casting{})
	if err != nil {
		return Odds{}, exported(err)
	}
	return r.solve(ctx, encounter, compile.Options{}, options)
}

// OddsBetween solves the fight that [Ruleset.NewFight] would start: these individuals, with their wounds.
func (r *Ruleset) OddsBetween(ctx context.Context, left, right []*Creature, options OddsOptions) (Odds, error) {
	creatures, err := r.adopt(left, right)
	if err != nil {
		return Odds{}, err
	}
	encounter, start := lineUp(creatures, len(left))
	return r.solve(ctx, encounter, start, options)
}

func (r *Ruleset) solve(ctx context.Context, encounter *rules.Encounter, start compile.Options, o OddsOptions) (Odds, error) {
	plan, err := compile.Prepare(r.rules, encounter, start)
	if err != nil {
		return Odds{}, exported(err)
	}
	result, err := play.Solve(ctx, plan, odds.Options{
		Method: string(o.Method), Seed: cmp.Or(o.Seed, odds.DefaultSeed), Fights: o.Fights, Margin: o.Margin, Workers: o.Workers, Play: string(o.Play),
	})
	switch {
	case err != nil && ctx.Err() != nil:
		return Odds{}, ctx.Err()
	case errors.Is(err, odds.ErrTooLarge):
		return Odds{}, exported(ErrTooLarge)
	case err != nil:
		return Odds{}, exported(err)
	}
	return Odds{Method(result.Method), result.Win, result.Loss, result.Draw, Flight(result.Flight), result.Rounds, result.Unresolved, result.Margin, result.Fights, result.AtLeast}, nil
}
