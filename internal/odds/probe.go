package odds

import "github.com/steelyard/steelyard/internal/combat"

// mayFit guesses, from a few played fights, whether the states solver is worth starting.
// If few states ever come up twice, there are far more than were seen; Chao's estimator
// says how many at least.
func mayFit(plan *combat.Plan, limit budget) bool {
	const leastBranching = 4
	states, f := newStateSet(), plan.NewFight(combat.Mode{})
	var visits []int32
	var buffer []float64
	steps := limit.paths / 100
	for index := 0; index < limit.paths/5000 && steps > 0; index++ {
		f.Seed(0, uint64(index))
		for f.Start(); steps > 0 && (f.Outcome == combat.Ongoing || f.HasNextStage()); steps-- {
			if f.HasNextStage() {
				f.NextStage()
				continue
			}
			buffer = f.Save(buffer[:0])
			id, added := states.add(buffer)
			if added {
				visits = append(visits, 0)
			}
			visits[id]++
			f.Step()
		}
		if index < 8 && steps == 0 {
			return true // too few fights to judge by
		}
	}
	var seen [3]float64
	for _, count := range visits {
		if count < 3 {
			seen[count]++
		}
	}
	estimate := float64(len(visits)) + seen[1]*(seen[1]-1)/(2*(seen[2]+1))
	return estimate*leastBranching <= float64(limit.paths)
}
