package odds

import (
	"cmp"
	"context"
	"errors"

	"github.com/steelyard/steelyard/internal/combat"
	"github.com/steelyard/steelyard/internal/compile"
)

// The auto method lets the exact solvers have half of what sampling would cost, so that a try which fails leaves it
// at one and a half. Costs are counted and never timed, so the choice is the same on any machine.

const (
	// freePaths is what a job may spend on exact answers even where sampling is cheaper: too little to notice.
	freePaths = 100_000
	// Other ways to play are there to be set beside best play, which is exact at a greater cost.
	playedFactor = 4
	// A job of many fights shares that out, down to this. A race gets more, since it is seldom far from the cheaper.
	fewestPaths, fewestRacePaths = 500, 20_000
	mostAutoPaths                = 1_000_000

	flowPerPath     = 100 // multiplications that cost as much as a path
	untabledPerPath = 8   // and likewise parts of a roll that has no table
	pilotFights     = 64
)

func budgetOf(paths int) budget {
	return budget{paths: paths, flow: paths * flowPerPath, caution: 3.5}
}

// A series gives the exact solvers larger and larger budgets, as sampling turns out to cost more.
type series struct {
	ctx                context.Context
	plan               *compile.Plan
	o                  Options
	free               int // for a job of this one fight
	raced, statesTried int // the largest budgets so far
}

func solveAuto(ctx context.Context, plan, toSample *compile.Plan, o Options) (*Result, error) {
	s := &series{ctx: ctx, plan: plan, o: o}
	if s.free = freePaths; plan.Play.Name != "" {
		s.free *= playedFactor
	}
	free := max(fewestPaths, s.free/max(1, o.Among))
	forRace := max(free, fewestRacePaths)
	if o.Rough {
		forRace = max(forRace, mostAutoPaths) // a race that is still long lasts many rounds, which are as costly to sample
	}
	result, err := s.race(forRace)
	if !errors.Is(err, ErrTooLarge) {
		return result, err
	}
	wins, cost := pilot(ctx, plan)
	worth := func(fights int64) int { return max(free, int(min(cost*float64(fights)/2, mostAutoPaths))) }
	fights := cmp.Or(o.Fights, max(firstWave, needed(wins, cmp.Or(o.Margin, DefaultMargin))))
	if o.Enough != nil {
		fights = min(fights, firstWave)
	}
	if result, err = s.try(worth(fights)); !errors.Is(err, ErrTooLarge) {
		return result, err
	}
	if o.Enough == nil {
		return sample(ctx, toSample, o)
	}

	// How long sampling takes to be enough shows only as it goes.
	o.Enough = func(r *Result) bool {
		if s.o.Enough(r) {
			return true
		}
		result, err = s.try(worth(waveGrowth * r.Fights))
		return !errors.Is(err, ErrTooLarge)
	}
	sampled, samplingErr := sample(ctx, toSample, o)
	if errors.Is(err, ErrTooLarge) && samplingErr == nil && !o.Quick && !s.o.Enough(sampled) {
		result, err = s.try(mostAutoPaths) // only an exact answer will do
	}
	if errors.Is(err, ErrTooLarge) {
		return sampled, samplingErr
	}
	return result, err
}

// race runs the race solver, unless it has failed on nearly as much.
func (s *series) race(paths int) (*Result, error) {
	if paths < 2*s.raced {
		return nil, ErrTooLarge
	}
	s.raced = paths
	result, err := solveRace(s.ctx, s.plan, s.o.Detail, budgetOf(paths), s.o.Rough)
	return result, explained(s.ctx, s.plan, s.o, err)
}

func (s *series) try(paths int) (*Result, error) {
	if result, err := s.race(paths); !errors.Is(err, ErrTooLarge) {
		return result, err
	}
	if s.o.Quick {
		paths = min(paths, s.free)
	}
	if paths < 2*s.statesTried {
		return nil, ErrTooLarge
	}
	if s.statesTried = paths; !mayFit(s.plan, budgetOf(paths)) {
		return nil, ErrTooLarge
	}
	result, err := solveStates(s.ctx, s.plan, s.o.Detail, budgetOf(paths))
	return result, explained(s.ctx, s.plan, s.o, err)
}

// pilot plays a few fights. It returns the share that are won, and what one costs to sample, in paths of an exact solver.
func pilot(ctx context.Context, plan *compile.Plan) (wins, cost float64) {
	const enough = mostAutoPaths / firstWave * 2 * pilotFights // past this, the budget is the largest whatever is won
	f, played := combat.NewFight(plan, combat.Mode{}), 0.0
	for ; played < pilotFights && cost < enough && ctx.Err() == nil; played++ {
		f.Seed(0, uint64(played))
		for f.Start(); ; f.NextStage() {
			for cost += stepCost(f.Matchup()); f.Outcome == combat.Ongoing && cost < enough; f.Step() {
				cost, f.Work = cost+stepCost(f.Matchup())+float64(f.Work)/untabledPerPath, 0
			}
			if !f.HasNextStage() {
				break
			}
		}
		if f.Outcome == combat.Win {
			wins++
		}
	}
	return ratio(wins, played), ratio(cost, played)
}

// stepCost is the time of a sampled step over that of a path, as measured on the example rulesets.
func stepCost(m *compile.Matchup) float64 {
	switch {
	case m.Stateless:
		return 1.0 / 20
	case m.Plain:
		return 1.0 / 6
	}
	return 1.0 / 3
}
