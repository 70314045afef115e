package odds

import (
	"context"
	"maps"
	"slices"

	"github.com/steelyard/steelyard/internal/combat"
	"github.com/steelyard/steelyard/internal/compile"
	"github.com/steelyard/steelyard/internal/dist"
	"github.com/steelyard/steelyard/internal/rules"
)

// The most probability that an exact solver leaves in fights still going, and in states too unlikely to expand.
const (
	mostInFlight = 1e-13
	mostDropped  = 4e-13
	negligible   = 1e-20
)

// maxPacked is how many bytes of states one stage may hold.
const maxPacked = 128 << 20

// A stateSolver solves a plan one stage at a time.
type stateSolver struct {
	ctx        context.Context
	plan       *compile.Plan
	tally      *tally
	left       budget
	walk       dist.Walk
	fight      *combat.Fight
	witness    *combat.Fight // records events, for detail
	unresolved float64
	from, to   []float64 // states, unpacked
	edges      []edge    // of the state that is being expanded
}

func solveStates(ctx context.Context, plan *compile.Plan, detail bool, limit budget) (*Result, error) {
	s := &stateSolver{ctx: ctx, plan: plan, tally: newTally(plan, detail), left: limit}
	s.fight = combat.NewFight(plan, combat.Mode{Walk: &s.walk, Work: limit.perRoll()})
	g := newGraph()
	if detail {
		s.witness = combat.NewFight(plan, combat.Mode{Walk: &s.walk, Record: true})
	}
	err := s.open(g, 1, (*combat.Fight).Start)
	for stage := 0; err == nil; stage++ {
		if err = s.push(g); err == nil {
			s.loot(g)
		}
		if err == nil && detail {
			err = s.describe(g)
		}
		if err != nil || stage+1 == len(plan.Stages) {
			break
		}
		g, err = s.nextStage(g)
	}
	if err != nil && ctx.Err() == nil {
		return nil, err
	}
	s.tally.detail = detail && err == nil
	r := s.tally.result(States, 1)
	if r.Unresolved, r.Partial = s.unresolved, err != nil; r.Partial {
		r.Unresolved = max(0, 1-r.Win-r.Loss-r.Draw)
	}
	return r, err
}

// reach returns the number of s.to, the state that a path of the walk has led to.
func (s *stateSolver) reach(g *graph) (int32, error) {
	f := s.fight
	s.left.paths, f.Work = s.left.paths-1-len(s.to)/32-f.Work/4, 0
	switch {
	case f.Outcome == combat.Failed:
		return 0, exactError(f.Err())
	case s.left.paths < 0 || g.Size() > maxPacked || g.Len() > fullBudget.paths/4:
		return 0, ErrTooLarge
	}
	id, added := g.Add(s.to)
	if added {
		g.addNode(node{outcome: f.Outcome, fled: f.Fled(), matchup: int32(f.Matchup().Index)})
	}
	return id, nil
}

// open takes every branch of the start of a stage, which has the given chance.
func (s *stateSolver) open(g *graph, chance float64, start func(*combat.Fight)) error {
	for s.walk.Start(); s.walk.Next(); {
		start(s.fight)
		s.to = s.fight.Save(s.to[:0])
		id, err := s.reach(g)
		if err != nil {
			return err
		}
		p := chance * s.walk.P
		s.tally.enter(s.fight.Matchup(), p, leftIsFirst(s.fight))
		if s.fight.Outcome == combat.Ongoing {
			g.spread([]edge{{2 * id, 1}}, p)
		} else {
			s.finish(g, id, s.fight.Round(), p)
		}
	}
	if s.witness != nil && slices.ContainsFunc(s.plan.Matchups, func(m *compile.Matchup) bool { return m.Moments&rules.FightStart != 0 }) {
		s.count(start, chance, 0)
	}
	return nil
}

func (s *stateSolver) nextStage(g *graph) (*graph, error) {
	next := newGraph()
	for id, n := range g.nodes {
		if n.outcome != combat.Win || n.visits == 0 {
			continue
		}
		s.from = g.Get(int32(id), s.from[:0])
		err := s.open(next, n.visits, func(f *combat.Fight) {
			f.Load(s.from)
			f.NextStage()
		})
		if err != nil {
			return nil, err
		}
	}
	return next, nil
}

// expand finds where one step leads from a state.
func (s *stateSolver) expand(g *graph, id int32) error {
	f, edges := s.fight, s.edges[:0]
	s.from = g.Get(id, s.from[:0])
	for s.walk.Start(); s.walk.Next(); {
		f.Load(s.from)
		round := f.Round()
		f.Step()
		s.to = f.Save(s.to[:0])
		for more := true; more; more = f.NextSibling(s.to) {
			to, err := s.reach(g)
			if err != nil {
				return err
			}
			if f.Opener == compile.Left {
				g.opens[id] += s.walk.P
			}
			if to *= 2; f.Round() > round {
				to++
			}
			// Paths that end alike, such as all the blows that kill, are mostly neighbours.
			if last := len(edges) - 1; last >= 0 && edges[last].to == to {
				edges[last].p += s.walk.P
			} else {
				edges = append(edges, edge{to, s.walk.P})
			}
		}
	}
	s.edges = edges
	g.setEdges(&g.nodes[id], edges)
	if id%1024 == 0 {
		return s.ctx.Err()
	}
	return nil
}

func (s *stateSolver) finish(g *graph, id int32, round int, mass float64) {
	n := &g.nodes[id]
	n.visits += mass
	s.tally.end(s.plan.Matchups[n.matchup], n.outcome, round, mass)
	if n.fled {
		s.tally.flee(s.plan.Matchups[n.matchup], n.outcome, mass)
	}
}

// push moves probability through the graph a round at a time, until next to none is left in flight.
func (s *stateSolver) push(g *graph) error {
	share := 1 / float64(len(s.plan.Stages))
	dropped := 0.0
	for round := 1; ; round++ {
		for i := 0; i < len(g.queues[0]); i++ {
			id := g.queues[0][i]
			mass := g.mass[2*id]
			g.mass[2*id] = 0
			switch {
			case g.nodes[id].outcome != combat.Ongoing:
				s.finish(g, id, round, mass)
			case mass < negligible && dropped < mostDropped*share:
				dropped += mass
			default:
				if err := s.flow(g, id, mass, round); err != nil {
					return err
				}
			}
		}
		inFlight := 0.0
		g.queues[0], g.queues[1] = g.queues[1], g.queues[0][:0]
		for _, id := range g.queues[0] {
			inFlight += g.mass[2*id+1]
			g.mass[2*id], g.mass[2*id+1] = g.mass[2*id]+g.mass[2*id+1], 0
		}
		switch {
		case round == s.plan.Rules.MaxRounds:
			s.timeOut(g, round)
			inFlight = 0
		case inFlight > mostInFlight*share:
			if err := s.ctx.Err(); err != nil {
				return err
			}
			continue
		}
		s.unresolved += dropped + inFlight
		for _, id := range slices.Sorted(maps.Keys(g.opens)) {
			n := &g.nodes[id]
			s.tally.stages[s.plan.Matchups[n.matchup].Stage].leftFirst += n.visits * g.opens[id]
		}
		return nil
	}
}

func (s *stateSolver) flow(g *graph, id int32, mass float64, round int) error {
	if !g.nodes[id].expanded {
		if err := s.expand(g, id); err != nil {
			return err
		}
	}
	n := &g.nodes[id]
	if n.visits += mass; round == 1 {
		n.inRoundOne += mass
	}
	g.spread(g.pages[n.page][n.first:n.end], mass)
	if s.left.flow -= int(n.end-n.first) + 4; s.left.flow < 0 {
		return ErrTooLarge
	}
	return nil
}

// timeOut ends the fights that are still going after the last round.
func (s *stateSolver) timeOut(g *graph, round int) {
	for _, id := range g.queues[0] {
		mass := g.mass[2*id]
		g.mass[2*id] = 0
		s.tally.end(s.plan.Matchups[g.nodes[id].matchup], combat.OutOfRounds, round, mass)
		if s.tally.detail {
			s.fight.Load(g.Get(id, s.from[:0]))
			s.tally.aftermath(s.fight, mass)
		}
	}
}

func (s *stateSolver) loot(g *graph) {
	for id, n := range g.nodes {
		if n.outcome == combat.Win && n.visits > 0 && s.plan.Matchups[n.matchup].Bounties != nil {
			s.from = g.Get(int32(id), s.from[:0])
			s.fight.Load(s.from)
			s.tally.loot(s.fight, s.fight.Beaten(), n.visits)
		}
	}
}

// describe goes over the states once more with events on, weighting each by how often it happens.
func (s *stateSolver) describe(g *graph) error {
	f := s.witness
	step := func(f *combat.Fight) {
		f.Load(s.from)
		f.Step()
	}
	for id, n := range g.nodes {
		if n.visits == 0 {
			continue
		}
		s.from = g.Get(int32(id), s.from[:0])
		if n.outcome != combat.Ongoing {
			f.Load(s.from)
			s.tally.aftermath(f, n.visits)
			continue
		}
		s.count(step, n.visits, n.inRoundOne)
		if err := s.ctx.Err(); err != nil {
			return err
		}
	}
	return nil
}

// count counts the events on every branch of run, which happens so often in all, and so often in the first round.
func (s *stateSolver) count(run func(*combat.Fight), visits, inRoundOne float64) {
	f := s.witness
	for s.walk.Start(); s.walk.Next(); f.Events = f.Events[:0] {
		run(f)
		for i := range f.Events {
			s.tally.counts.In(s.plan.Stages[f.Events[i].Stage]).Event(&f.Events[i], visits*s.walk.P, inRoundOne*s.walk.P)
		}
	}
}
