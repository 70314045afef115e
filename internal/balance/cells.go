package balance

import (
	"context"

	"github.com/steelyard/steelyard/internal/compile"
	"github.com/steelyard/steelyard/internal/odds"
	"github.com/steelyard/steelyard/internal/pool"
	"github.com/steelyard/steelyard/internal/rules"
)

// A Trial is one fight or run under one choice of rules.
type Trial struct {
	Rules   *rules.Ruleset
	Fight   *rules.Fight
	Casting rules.Casting
	Ties    string // "" for the ruleset's own

	Aftermath bool // see [compile.Options]
}

// Prepare compiles the trial.
func (t Trial) Prepare() (*compile.Plan, error) { return t.prepareWith() }

func (t Trial) prepare(encounter *rules.Encounter) (*compile.Plan, error) {
	return compile.Prepare(t.Rules, encounter, compile.Options{Ties: t.Ties, Aftermath: t.Aftermath})
}

// Solve returns the trial's odds, as [odds.Solve] does.
func (t Trial) Solve(ctx context.Context, o odds.Options) (*odds.Result, error) {
	plan, err := t.Prepare()
	if err != nil {
		return nil, err
	}
	return odds.Solve(ctx, plan, o)
}

// Each calls cell for every index below count, on o.Workers goroutines. A cell is given o with its
// share of the workers and no Progress: o.Progress hears of finished cells, one call at a time.
//
// Each returns ctx's error if it ends, and otherwise the error of the lowest index that fails.
func Each(ctx context.Context, count int, o odds.Options, cell func(index int, o odds.Options) error) error {
	if err := o.Check(); err != nil || count == 0 {
		return err
	}
	share, finished := o, pool.Counter(count, o.Progress)
	share.Workers, share.Progress = max(1, pool.Size(o.Workers)/count), nil
	return pool.Each(ctx, o.Workers, count, func(_, index int) error {
		if err := cell(index, share); err != nil {
			return err
		}
		finished()
		return nil
	})
}
