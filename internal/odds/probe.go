package odds

import (
	"errors"

	"github.com/steelyard/steelyard/internal/combat"
	"github.com/steelyard/steelyard/internal/compile"
	"github.com/steelyard/steelyard/internal/dist"
	"github.com/steelyard/steelyard/internal/formula"
)

// MayFit guesses whether all of a plan's states can be expanded in so many runs of the turn function.
func MayFit(plan *compile.Plan, paths int) bool {
	return mayFit(plan, budget{paths: paths, caution: 2})
}

// mayFit guesses, from a few played fights, whether the states solver is worth starting.
// If few states ever come up twice, there are far more than were seen; Chao's estimator
// says how many at least.
func mayFit(plan *compile.Plan, limit budget) bool {
	const fewestToJudge = 8
	states, f := combat.NewStateSet(), combat.NewFight(plan, combat.Mode{})
	var visits []int32
	var buffer []float64
	// A small budget gives up a larger share, or long fights would be too few to judge by.
	fights, steps := 0, max(200, min(limit.paths/10, 10_000), limit.paths/100)
	for ; fights < max(fewestToJudge, limit.paths/5000) && steps > 0; fights++ {
		f.Seed(0, uint64(fights))
		for f.Start(); steps > 0 && (f.Outcome == combat.Ongoing || f.HasNextStage()); steps-- {
			if f.HasNextStage() {
				f.NextStage()
				continue
			}
			buffer = f.Save(buffer[:0])
			id, added := states.Add(buffer)
			if added {
				visits = append(visits, 0)
			}
			visits[id]++
			f.Step()
		}
	}
	var seen [3]float64
	for _, count := range visits {
		if count < 3 {
			seen[count]++
		}
	}
	estimate := float64(len(visits))
	if fights >= fewestToJudge {
		estimate += seen[1] * (seen[1] - 1) / (2 * (seen[2] + 1))
	}
	estimate *= limit.caution
	return estimate <= float64(limit.paths) && estimate*branching(plan, states, limit) <= float64(limit.paths)
}

// branching returns how many ways a step can go, on average over a few of the states.
func branching(plan *compile.Plan, states *combat.StateSet, limit budget) float64 {
	const tried = 16
	var walk dist.Walk
	var buffer []float64
	f, paths := combat.NewFight(plan, combat.Mode{Walk: &walk, Work: limit.perRoll()}), 0
	for i := 0; i < tried && states.Len() > 0; i++ {
		buffer = states.Get(int32((2*i+1)*states.Len()/(2*tried)), buffer[:0])
		for walk.Start(); walk.Next() && paths < max(200, limit.paths/100); paths++ {
			f.Load(buffer)
			if f.Step(); errors.Is(f.Err(), formula.ErrTooManyOutcomes) {
				return float64(limit.paths + 1)
			}
		}
	}
	return float64(paths) / tried
}
