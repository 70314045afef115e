package play

import (
	"context"
	"math"
	"slices"
)

// A change says that a node has another best branch than in the round before, when so many rounds are left.
type change struct{ left, branch int32 }

// solveTimed finds best play round by round, from the last back, and reports whether that was within the budget.
func (p *policy) solveTimed(ctx context.Context) bool {
	p.changes = map[int32][]change{}
	for stage := len(p.stages) - 2; stage >= 0; stage-- {
		order := p.withinRound(stage)
		// A fight that would start one more round is a draw, and no longer for that.
		byRound := &[2][]value{slices.Repeat([]value{{0, -1}}, len(p.nodes)), slices.Clone(p.values)}
		for left, moved := int32(1), true; moved && int(left) <= p.roundsOf(stage); left++ {
			if byRound[0], byRound[1] = byRound[1], byRound[0]; left == 2 {
				copy(byRound[0], p.values)
			}
			moved = p.solveRound(order, byRound, left)
			if p.left < 0 || ctx.Err() != nil {
				return false
			}
		}
		copy(p.values, byRound[0])
		both := &[2][]value{p.values, p.values}
		for id := range p.stages[stage] {
			if n := &p.nodes[id]; n.opens {
				p.best[id], p.values[id] = p.choose(n, both)
			}
		}
	}
	return true
}

// solveRound reports whether any value differs from the next round's.
func (p *policy) solveRound(order []int32, byRound *[2][]value, left int32) (moved bool) {
	for _, id := range order {
		best, v := p.choose(&p.nodes[id], byRound)
		if left > 1 && best != p.best[id] {
			p.changes[id] = append(p.changes[id], change{left - 1, p.best[id]})
			p.left -= 100 // it takes memory
		}
		later := byRound[1][id]
		moved = moved || v.win-later.win > v.win*4e-16 || math.Abs(v.rounds-later.rounds) > 1e-11
		p.best[id], byRound[0][id] = best, v
	}
	return moved
}

// branchAt returns a node's best branch with so many rounds left, this one included.
func (p *policy) branchAt(id int32, left int) *branch {
	for _, c := range p.changes[id] {
		if left <= int(c.left) {
			return &p.branches[c.branch]
		}
	}
	return &p.branches[p.best[id]]
}
