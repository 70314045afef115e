// Package odds finds how a prepared fight goes.
//
// There are three solvers, and each learns the rules only by calling the turn function:
//
//   - race (exact): one against one, where every turn is alike. It watches one turn of each
//     side, and then compares the two times to kill.
//   - states (exact): expands each reachable state once, and pushes probability along the transitions.
//   - sampled: plays fights on all cores. Fight i draws from its own stream of the seed.
//
// All three fill in the same tally, from which the [Result] is read.
package odds

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"

	"github.com/steelyard/steelyard/internal/compile"
	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/rules"
)

// The methods that can be asked for. A result's is never Auto.
const (
	Auto    = "auto"
	Exact   = "exact"
	Sampled = "sampled"
)

// The solvers behind the exact method.
const (
	Race   = "race"
	States = "states"
)

// Defaults and limits of sampling.
const (
	DefaultSeed   = 1
	DefaultMargin = 0.0025
	MinMargin     = 0.00001
	MaxFights     = 10_000_000_000
	MaxWorkers    = 1024
)

// Options say how to solve. The zero value chooses the method, and samples to [DefaultMargin] with seed 0.
type Options struct {
	Method  string
	Seed    uint64
	Fights  int64   // how many to sample; 0 to go on until Margin is reached
	Margin  float64 // the half-width of the 95% interval on the chance to win
	Workers int     // 0 for one a core
	Detail  bool    // also find hit points left, falls and what each action did
	Quick   bool    // under Auto, give the states solver no more than it gets for free
	Among   int     // under Auto, how many fights the job solves, which share what is free

	// Play is for package play, which makes a plan that is played so. Solve goes by the plan.
	Play string

	// Rough makes long races many times quicker. Their chances may be off by 1e-11, even those that are smaller.
	Rough bool

	// Enough, if set, may end sampling early. It is asked after counts of fights that do not depend on Workers.
	Enough func(*Result) bool
	// Progress, if set, hears how sampling is going. It may be called from any goroutine.
	Progress func(done, expected int64)
}

// ErrTooLarge is the error of a fight that is past the exact solvers' budget.
var ErrTooLarge = errors.New("this fight has too many states to solve exactly: use --method sampled, or auto")

// A budget is how much work an exact solver may do before it gives up.
type budget struct {
	paths int // runs of the turn function
	flow  int // multiplications that move probability

	// caution multiplies the guess at how many states there are, which leaves out the unlikely ones.
	caution float64
}

// perRoll is how much of the budget the outcomes of one roll may take.
func (b budget) perRoll() int { return b.paths / 4 }

var (
	fullBudget = budget{paths: 4_000_000, flow: 300_000_000, caution: 2}

	// solvedBudget is for best play, which has been paid for already.
	solvedBudget = budget{paths: 12_000_000, flow: 1_000_000_000}
	// randomBudget lets random play be exact where best play is, since the two are read side by side.
	randomBudget = budget{paths: 1_500_000, flow: 150_000_000, caution: 4}
)

// Check returns an error if an option is out of its range.
func (o Options) Check() error {
	switch {
	case o.Method != "" && o.Method != Auto && o.Method != Exact && o.Method != Sampled:
		return fmt.Errorf("no method %q%s", o.Method, diag.Choices(o.Method, []string{Auto, Exact, Sampled}))
	case o.Play != "" && !slices.Contains(rules.Plays, o.Play):
		return fmt.Errorf("play cannot be %q%s", o.Play, diag.Choices(o.Play, rules.Plays))
	case o.Fights < 0 || o.Fights > MaxFights:
		return fmt.Errorf("the number of fights must be from 1 to %d", int64(MaxFights))
	case o.Margin != 0 && !(o.Margin >= MinMargin && o.Margin < 0.5):
		return fmt.Errorf("the margin must be at least %s%% and under 50%%: write it as 0.25%% or 0.0025", formula.Format(100*MinMargin))
	case o.Workers < 0 || o.Workers > MaxWorkers:
		return fmt.Errorf("the number of workers must be from 1 to %d", MaxWorkers)
	}
	return nil
}

func (o Options) workers() int { return cmp.Or(o.Workers, runtime.GOMAXPROCS(0)) }

// Solve returns the odds of a plan. If ctx ends first, it returns ctx's error together with
// what is known so far, marked as partial, or with nil if nothing is.
func Solve(ctx context.Context, plan *compile.Plan, o Options) (*Result, error) {
	if err := cmp.Or(o.Check(), ctx.Err()); err != nil {
		return nil, err
	}
	switch {
	case o.Method == Sampled:
		return sample(ctx, plan, o)
	case plan.Staked && plan.Play.Player == nil && !plan.Play.Solved:
		return solveStaked(ctx, plan, o)
	}
	return solve(ctx, plan, plan, o)
}

// solve solves a plan exactly or, if the method allows, samples another that has the same odds.
func solve(ctx context.Context, plan, sampled *compile.Plan, o Options) (*Result, error) {
	var limit budget
	switch {
	case plan.Play.Solved:
		limit = solvedBudget
	case o.Method == Exact:
		limit = fullBudget
	case plan.Play.Name == rules.PlayRandom && !o.Quick:
		limit = randomBudget
	default:
		return solveAuto(ctx, plan, sampled, o)
	}
	result, err := solveRace(ctx, plan, o.Detail, limit, o.Rough)
	if errors.Is(err, ErrTooLarge) && (plan.Play.Solved || mayFit(plan, limit)) {
		result, err = solveStates(ctx, plan, o.Detail, limit)
	}
	if errors.Is(err, ErrTooLarge) && o.Method != Exact {
		return sample(ctx, sampled, o)
	}
	return result, explained(ctx, plan, o, err)
}

// explained takes an exact solver's error, and looks for a sampled fight that fails as it did, since that one can be replayed.
func explained(ctx context.Context, plan *compile.Plan, o Options, err error) error {
	if err == nil || ctx.Err() != nil || errors.Is(err, ErrTooLarge) {
		return err
	}
	_, replayable := sample(ctx, plan, Options{Seed: o.Seed, Fights: firstWave, Workers: o.Workers})
	return cmp.Or(replayable, err)
}

// exactError tells a formula with too many outcomes, which only rules out exact solving, from a real error.
func exactError(err error) error {
	if errors.Is(err, formula.ErrTooManyOutcomes) {
		return ErrTooLarge
	}
	return err
}
