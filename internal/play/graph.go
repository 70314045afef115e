package play

import (
	"context"
	"errors"
	"math/bits"
	"slices"

	"github.com/steelyard/steelyard/internal/combat"
	"github.com/steelyard/steelyard/internal/compile"
	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/dist"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/odds"
)

// A graph is every state that one side's choices and the dice can lead to within max_rounds.
// Node 0 is before the fight, and a stage's nodes follow those of the one before.
type graph struct {
	plan     *compile.Plan
	side     int // that chooses
	states   *combat.StateSet
	nodes    []node
	branches []branch
	stages   []int32 // where each stage's nodes start, and then where the last one's end
	rounds   int     // that the first stage has, which is fewer if it is taken up part-way

	// Edges, in two arrays to save the padding.
	to []edge
	p  []float64
}

type node struct {
	first, end int32 // its branches; none if the fight is over, or if it cannot be reached in time
	outcome    combat.Outcome
	choosing   bool
	opens      bool  // its one branch starts a fight
	enemies    uint8 // how many of the other side stand
}

// A branch is one move at a choice, or the only way on from any other node.
type branch struct {
	first, end int32 // its edges
	move
}

// An edge is a node's number, and what happens on the way there.
type edge int32

const (
	newRound edge = 1 << iota
	enemyActs
	flagBits = iota
)

func (e edge) node() int32 { return int32(e >> flagBits) }

// A budget is how much work exact best play may take.
type budget struct {
	paths int // runs of the turn function
	sums  int // edges that are added up
}

const (
	sumsPerPath = 150
	mostPacked  = 64 << 20 // bytes of states
	mostNodes   = 1 << 20
)

func budgetOf(paths int) budget { return budget{paths, paths * sumsPerPath} }

// An explorer builds a graph.
type explorer struct {
	*graph
	ctx         context.Context
	left        int // paths
	walk        dist.Walk
	fight       *combat.Fight
	from, saved []float64
	listing     map[*compile.Actor]bool // see outdoesChoices

	round  int32
	due    []int32    // by node, the first round in which it can come up
	queues [2][]int32 // of this round and the next
	at     int        // in this round's queue

	expanded, openings int // in this stage: how many nodes, and how many edges there were before the first
}

// explore lists the states from the start of a playable plan or, if from is not nil, from that fight's choice on.
func explore(ctx context.Context, plan *compile.Plan, from *combat.Fight, paths int) (*graph, error) {
	g := &graph{plan: plan, states: combat.NewStateSet(), nodes: []node{{}}, rounds: plan.Rules.MaxRounds}
	g.states.Add(nil)
	x := &explorer{graph: g, ctx: ctx, left: paths, due: []int32{0}, listing: map[*compile.Actor]bool{}}
	x.fight = combat.NewFight(plan, combat.Mode{Walk: &x.walk, Work: paths / 4})
	start := x.fight.Start
	if from != nil {
		g.side, g.rounds = from.Matchup().Actors[from.Current()].Side, g.rounds-from.Round()+1
		start = func() { x.fight.CopyFrom(from) }
	} else {
		for _, m := range plan.Matchups {
			for _, a := range m.Actors {
				x.listing[a] = outdoesChoices(m, a)
			}
		}
	}
	openers := []int32{0}
	for stage := range plan.Stages {
		g.stages = append(g.stages, int32(len(g.nodes)))
		if err := x.stage(stage, openers, start); err != nil {
			return nil, err
		}
		openers = openers[:0]
		for id := g.stages[stage]; id < int32(len(g.nodes)); id++ {
			if g.nodes[id].outcome == combat.Win {
				openers = append(openers, id)
			}
		}
		start = func() {
			x.fight.Load(x.from)
			x.fight.NextStage()
		}
	}
	g.stages = append(g.stages, int32(len(g.nodes)))
	return g, nil
}

// stage expands one fight's states, in the order of the rounds in which they can first come up.
func (x *explorer) stage(stage int, openers []int32, start func()) error {
	x.round, x.queues = 0, [2][]int32{}
	for _, id := range openers {
		x.from = x.states.Get(id, x.from[:0])
		n := &x.nodes[id]
		n.first, n.end, n.opens = int32(len(x.branches)), int32(len(x.branches)+1), true
		if err := x.branch(move{offer: byList}, func() int { start(); return 0 }); err != nil {
			return err
		}
	}
	x.expanded, x.openings = 0, len(x.to)
	for len(x.queues[1]) > 0 && int(x.round) < x.roundsOf(stage) {
		x.round, x.queues = x.round+1, [2][]int32{x.queues[1], x.queues[0][:0]}
		for x.at = 0; x.at < len(x.queues[0]); x.at++ {
			if id := x.queues[0][x.at]; x.due[id] == x.round {
				if err := x.expand(id); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func (g *graph) roundsOf(stage int) int {
	if stage == 0 {
		return g.rounds
	}
	return g.plan.Rules.MaxRounds
}

func (x *explorer) expand(id int32) error {
	f, first := x.fight, int32(len(x.branches))
	x.from = x.states.Get(id, x.from[:0])
	f.Load(x.from)
	a, moves := f.Matchup().Actors[f.Current()], []move{{offer: byList}}
	choosing := a.Side == x.side && f.Choosing()
	if choosing {
		if moves = movesAt(f); x.listing[a] {
			moves = append(moves, move{offer: byList})
		}
	}
	for _, m := range moves {
		err := x.branch(m, func() int {
			f.Load(x.from)
			round := f.Round()
			if a.Side == x.side && !choosing {
				f.Proceed()
			} else {
				m.take(f)
			}
			return round
		})
		if err != nil {
			return err
		}
	}
	n := &x.nodes[id]
	n.first, n.end, n.choosing = first, int32(len(x.branches)), choosing
	if x.expanded++; x.expanded%64 != 0 {
		return nil
	}
	// If the states that are known to be waiting would cost well over what is left, there is no need to spend it.
	if waiting := len(x.queues[1]) + len(x.queues[0]) - x.at; waiting*(len(x.to)-x.openings)/x.expanded > 2*x.left {
		return odds.ErrTooLarge
	}
	return x.ctx.Err()
}

// branch takes every path of a step, which returns the round that it began in.
func (x *explorer) branch(m move, step func() int) error {
	f, first := x.fight, len(x.to)
	if cap(x.to)-first < 256 { // append alone grows a large slice in many small steps
		more := min(max(first, 1024), x.left+256)
		x.to, x.p = slices.Grow(x.to, more), slices.Grow(x.p, more)
	}
	for x.walk.Start(); x.walk.Next(); {
		f.Acted = 0
		round := step()
		x.left, f.Work = x.left-1-len(x.saved)/32-f.Work/4, 0
		switch {
		case f.Outcome == combat.Failed && !errors.Is(f.Err(), formula.ErrTooManyOutcomes):
			return diag.Note(f.Err(), "a player's choices can lead to this")
		case f.Outcome == combat.Failed || x.left < 0 || x.states.Size() > mostPacked || len(x.nodes) > mostNodes:
			return odds.ErrTooLarge
		}
		to := x.arrive(f.Round() > round)
		// Paths that end alike, such as all the blows that kill, are mostly neighbours.
		if last := len(x.to) - 1; last >= first && x.to[last] == to {
			x.p[last] += x.walk.P
		} else {
			x.to, x.p = append(x.to, to), append(x.p, x.walk.P)
		}
	}
	x.branches = append(x.branches, branch{int32(first), int32(len(x.to)), m})
	return nil
}

// arrive returns the edge to the state that the fight is in, and queues that state if need be.
func (x *explorer) arrive(inNewRound bool) (e edge) {
	f := x.fight
	others := f.Matchup().Sides[1-x.side]
	if inNewRound {
		e |= newRound
	}
	due := x.round + int32(e)
	x.saved = f.Save(x.saved[:0])
	id, added := x.states.Add(x.saved)
	if added {
		x.nodes, x.due = append(x.nodes, node{outcome: f.Outcome, enemies: uint8(Standing(f, others))}), append(x.due, due+1)
	}
	if due < x.due[id] && f.Outcome == combat.Ongoing {
		x.due[id], x.queues[e] = due, append(x.queues[e], id)
	}
	if f.Acted&others != 0 {
		e |= enemyActs
	}
	return e | edge(id)<<flagBits
}

// Standing counts those of a set who stand.
func Standing(f *combat.Fight, set uint64) (count int) {
	for ; set != 0; set &= set - 1 {
		if f.Standing(bits.TrailingZeros64(set)) {
			count++
		}
	}
	return count
}

// isWon reports whether a node is the end of a fight, or of a run, that the choosing side has won.
func (g *graph) isWon(n *node) bool {
	return !n.opens && isWinFor(g.side, n.outcome)
}

// edgesOf returns the edges of all of a node's branches.
func (g *graph) edgesOf(n *node) []edge {
	if n.first == n.end {
		return nil
	}
	return g.to[g.branches[n.first].first:g.branches[n.end-1].end]
}

// withinRound lists a stage's nodes so that each comes after all that it leads to in the same round.
func (g *graph) withinRound(stage int) []int32 {
	first, end := g.stages[stage], g.stages[stage+1]
	order, seen := make([]int32, 0, end-first), make([]bool, len(g.nodes))
	var visit func(id int32)
	visit = func(id int32) {
		n := &g.nodes[id]
		if seen[id] || n.opens || n.first == n.end {
			return
		}
		seen[id] = true
		for _, e := range g.edgesOf(n) {
			if e&newRound == 0 {
				visit(e.node())
			}
		}
		order = append(order, id)
	}
	for id := first; id < end; id++ {
		visit(id)
	}
	return order
}
