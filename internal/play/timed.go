package play

import (
	"context"
	"math"
	"slices"

	"github.com/steelyard/steelyard/internal/combat"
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

// A flow is probability on its way through a graph, under a policy that pays max_rounds no heed.
type flow struct {
	*policy
	mass   [2][]float64 // by node, in this round and the next
	queues [2][]int32
}

func (p *policy) newFlow() *flow {
	return &flow{policy: p, mass: [2][]float64{make([]float64, len(p.nodes)), make([]float64, len(p.nodes))}}
}

// outlasts reports whether the policy has any real chance of still fighting when max_rounds runs out.
func (p *policy) outlasts() bool {
	f := p.newFlow()
	f.mass[0][0] = 1
	for stage, opener := 0, int32(0); stage+1 < len(p.stages); stage++ {
		for ; opener < p.stages[stage]; opener++ {
			if p.nodes[opener].opens {
				f.pass(opener)
			}
		}
		if f.lasts(p.roundsOf(stage)) {
			return true
		}
	}
	return false
}

// outlastsFrom is outlasts for a fight that is at a node, with so many rounds left.
func (p *policy) outlastsFrom(id int32, rounds int) bool {
	f := p.newFlow()
	f.mass[1][id], f.queues[1] = 1, []int32{id}
	return f.lasts(rounds)
}

func (f *flow) lasts(rounds int) bool {
	const noChance = 2e-13
	for round := 1; ; round++ {
		f.queues = [2][]int32{f.queues[1], f.queues[0][:0]}
		going := 0.0
		for _, id := range f.queues[0] {
			going, f.mass[0][id], f.mass[1][id] = going+f.mass[1][id], f.mass[1][id], 0
		}
		if going < noChance || round > rounds {
			return going >= noChance
		}
		for i := 0; i < len(f.queues[0]); i++ {
			f.pass(f.queues[0][i])
		}
	}
}

func (f *flow) pass(id int32) {
	const negligible = 1e-22
	share := f.mass[0][id]
	if f.mass[0][id] = 0; share < negligible || f.nodes[id].first == f.nodes[id].end {
		return
	}
	b := &f.branches[f.best[id]]
	for i := b.first; i < b.end; i++ {
		when, to := f.to[i]&newRound, f.to[i].node()
		if n := &f.nodes[to]; n.opens {
			when = 0 // it waits there for the next stage
		} else if f.mass[when][to] == 0 && n.outcome == combat.Ongoing {
			f.queues[when] = append(f.queues[when], to)
		}
		f.mass[when][to] += float64(share * f.p[i])
	}
}
