package balance

import (
	"cmp"
	"context"
	"slices"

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
	return newBatch(o, count).run(ctx, indices(count), cell)
}

// EachAlike is [Each] for cells that are variations on one fight, and report the method that
// solved them. Under the auto method the first, middle and last go ahead of the others. If all
// three are too large to solve exactly, the others are sampled without a try.
func EachAlike(ctx context.Context, count int, o odds.Options, cell func(index int, o odds.Options) (method string, err error)) error {
	methods := make([]string, count)
	solve := func(index int, o odds.Options) (err error) {
		methods[index], err = cell(index, o)
		return err
	}
	scouts := []int{0, count / 2, count - 1}
	if count <= len(scouts) || cmp.Or(o.Method, odds.Auto) != odds.Auto {
		return Each(ctx, count, o, solve)
	}
	b := newBatch(o, count)
	if err := b.run(ctx, scouts, solve); err != nil {
		return err
	}
	if !slices.ContainsFunc(scouts, func(index int) bool { return methods[index] != odds.Sampled }) {
		b.options.Method = odds.Sampled
	}
	return b.run(ctx, slices.DeleteFunc(indices(count), func(index int) bool { return slices.Contains(scouts, index) }), solve)
}

func indices(count int) []int {
	all := make([]int, count)
	for i := range all {
		all[i] = i
	}
	return all
}

// A batch is cells that share one count of progress.
type batch struct {
	options  odds.Options
	finished func()
}

func newBatch(o odds.Options, count int) *batch { return &batch{o, pool.Counter(count, o.Progress)} }

func (b *batch) run(ctx context.Context, cells []int, cell func(index int, o odds.Options) error) error {
	if err := b.options.Check(); err != nil || len(cells) == 0 {
		return err
	}
	share := b.options
	share.Workers, share.Progress = max(1, pool.Size(b.options.Workers)/len(cells)), nil
	return pool.Each(ctx, b.options.Workers, len(cells), func(_, at int) error {
		if err := cell(cells[at], share); err != nil {
			return err
		}
		b.finished()
		return nil
	})
}
