package play

import (
	"context"
	"math"

	"github.com/steelyard/steelyard/internal/combat"
	"github.com/steelyard/steelyard/internal/compile"
)

// This file asks the graph of exact best play what any play at all can do. In a run, an answer is
// the highest over its fights and over the states that each can start in.

// MostLasting returns the highest chance that a fight is still going after so many rounds, or at max_rounds.
// Once that is known to be below enough, it may return any bound that is. It reports false if it cannot tell.
func MostLasting(ctx context.Context, played *compile.Plan, rounds int, enough float64) (float64, bool) {
	return most(ctx, played, rounds, 1, nil, func(chance float64) bool { return chance < enough })
}

// MostDenied returns the most by which the enemy's actions can be made to fall short of an allowance
// for each of it that stands, on average and from round 2 to rounds. It reports false if it cannot tell.
func MostDenied(ctx context.Context, played *compile.Plan, rounds int, allowance float64) (float64, bool) {
	gain := func(e edge, to *node) (total float64) {
		if e&newRound != 0 {
			total = float64(allowance * float64(to.enemies))
		}
		if e&enemyActs != 0 {
			total--
		}
		return total
	}
	return most(ctx, played, rounds, 0, gain, nil)
}

// most works back from the last round. A fight that lasts is worth atEnd, and gain, if any, is added on each edge after round 1.
func most(ctx context.Context, played *compile.Plan, rounds int, atEnd float64, gain func(edge, *node) float64, isSettled func(float64) bool) (float64, bool) {
	p, ok := played.Play.Player.(*exactPlayer)
	if !ok {
		return 0, false
	}
	highest, work := math.Inf(-1), budgetOf(autoPaths).sums
	for stage, opener := 0, int32(0); stage+1 < len(p.stages); stage, opener = stage+1, p.stages[stage] {
		order, byRound := p.withinRound(stage), [2][]float64{make([]float64, len(p.nodes)), make([]float64, len(p.nodes))}
		for id := range p.nodes {
			if outcome := p.nodes[id].outcome; outcome == combat.Ongoing || outcome == combat.OutOfRounds {
				byRound[0][id], byRound[1][id] = atEnd, atEnd
			}
		}
		best := func(n *node, gains bool) float64 {
			top := math.Inf(-1)
			for _, b := range p.branches[n.first:n.end] {
				total := 0.0
				for i := b.first; i < b.end; i++ {
					e := p.to[i]
					worth := byRound[e&newRound][e.node()]
					if gains {
						worth += gain(e, &p.nodes[e.node()])
					}
					total += float64(p.p[i] * worth)
				}
				top, work = max(top, total), work-int(b.end-b.first)-4
			}
			return top
		}
		start := 0.0
		for round := min(rounds, p.plan.Rules.MaxRounds); round > 0; round-- {
			moved := gain != nil
			for _, id := range order {
				byRound[0][id] = best(&p.nodes[id], gain != nil && round > 1)
				moved = moved || math.Abs(byRound[0][id]-byRound[1][id]) > 1e-15
			}
			byRound[0], byRound[1], start = byRound[1], byRound[0], math.Inf(-1)
			for id := opener; id < p.stages[stage]; id++ {
				if n := &p.nodes[id]; n.opens {
					start = max(start, best(n, false))
				}
			}
			if work < 0 || ctx.Err() != nil {
				return 0, false
			}
			if !moved || isSettled != nil && isSettled(start) {
				break
			}
		}
		highest = max(highest, start)
	}
	return highest, true
}
