package play

import (
	"context"
	"math"
	"slices"
)

// A value is what is still to come from a state: the chance to win, and the rounds that will yet begin.
type value struct{ win, rounds float64 }

// Chances that differ by less than this share of the higher are equal, and the shorter fight decides. It is well above roundoff.
const equalWins = 1e-13

// A policy is the best branch at each node of a graph.
type policy struct {
	*graph
	values  []value
	best    []int32            // by node; if there are changes, for the first rounds
	changes map[int32][]change // by node, from the last round back
	left    int                // sums
}

// mean returns the value of a branch, given the values in this round and in the next.
func (g *graph) mean(b *branch, byRound *[2][]value) (v value) {
	total, chances := 0.0, g.p[b.first:b.end]
	for i, e := range g.to[b.first:b.end] {
		p, then := chances[i], &byRound[e&newRound][e.node()]
		v.win, v.rounds, total = v.win+float64(p*then.win), v.rounds+float64(p*(then.rounds+float64(e&newRound))), total+p
	}
	// Dividing keeps a sure thing at exactly 1, however its chances add up.
	return value{v.win / total, v.rounds / total}
}

// choose returns a node's best branch, with the highest chance of any and that branch's length.
func (p *policy) choose(n *node, byRound *[2][]value) (best int32, v value) {
	p.left -= len(p.edgesOf(n)) + 4
	if n.end-n.first == 1 {
		return n.first, p.mean(&p.branches[n.first], byRound)
	}
	var room [16]value
	all := room[:0]
	for b := n.first; b < n.end; b++ {
		own := p.mean(&p.branches[b], byRound)
		all, v.win = append(all, own), max(v.win, own.win)
	}
	v.rounds = math.Inf(1)
	for i, own := range all {
		if own.win >= v.win*(1-equalWins) && own.rounds < v.rounds*(1-1e-12) {
			best, v.rounds = n.first+int32(i), own.rounds
		}
	}
	return best, v
}

func newPolicy(g *graph, sums int) *policy {
	p := &policy{graph: g, values: make([]value, len(g.nodes)), best: make([]int32, len(g.nodes)), left: sums}
	for id := range g.nodes {
		if g.isWon(&g.nodes[id]) {
			p.values[id].win = 1
		}
	}
	return p
}

// solveEndless finds best play as if there were no limit on rounds, and reports whether its values settled.
// Each set of states that lead to one another is solved after all that it leads on to.
func (p *policy) solveEndless(ctx context.Context) (settled bool) {
	settled = true
	p.components(func(ids []int32) {
		if ctx.Err() != nil || !p.settle(ids) {
			settled = false
		}
	})
	return settled
}

// settle iterates on one component. Chances rise from 0, so that going round for ever is worth nothing,
// and lengths fall from the longest that counts, so that the shortest way out is found.
func (p *policy) settle(ids []int32) bool {
	both, longest := &[2][]value{p.values, p.values}, float64(len(p.stages)*p.plan.Rules.MaxRounds+1000)
	if n := &p.nodes[ids[0]]; len(ids) == 1 && !slices.ContainsFunc(p.edgesOf(n), func(e edge) bool { return e.node() == ids[0] }) {
		if n.first < n.end {
			p.best[ids[0]], p.values[ids[0]] = p.choose(n, both)
		}
		return true
	}
	for _, id := range ids {
		p.values[id].rounds = longest
	}
	for range 2*p.plan.Rules.MaxRounds + 200 {
		moved := false
		for _, id := range ids {
			best, v := p.choose(&p.nodes[id], both)
			old := p.values[id]
			v = value{max(v.win, old.win), min(v.rounds, longest)}
			moved = moved || v.win-old.win > v.win*4e-16 || math.Abs(v.rounds-old.rounds) > 1e-11
			p.best[id], p.values[id] = best, v
		}
		if !moved || p.left < 0 {
			return !moved
		}
	}
	return false
}

// components visits the graph's strongly connected components, each after those that it leads to, by Tarjan's method.
// Within one, a node tends to come after those that it leads to.
func (g *graph) components(visit func(ids []int32)) {
	const done = math.MaxInt32
	low, count := make([]int32, len(g.nodes)), int32(0)
	var finished []int32
	var enter func(id int32)
	enter = func(id int32) {
		count++
		own, bottom := count, len(finished)
		low[id] = own
		for _, e := range g.edgesOf(&g.nodes[id]) {
			if low[e.node()] == 0 {
				enter(e.node())
			}
			low[id] = min(low[id], low[e.node()])
		}
		if finished = append(finished, id); low[id] == own {
			visit(finished[bottom:])
			for _, member := range finished[bottom:] {
				low[member] = done
			}
			finished = finished[:bottom]
		}
	}
	enter(0)
}
