package play

import (
	"context"
	"slices"

	"github.com/steelyard/steelyard/internal/combat"
	"github.com/steelyard/steelyard/internal/compile"
	"github.com/steelyard/steelyard/internal/odds"
	"github.com/steelyard/steelyard/internal/rules"
)

// How many runs of the turn function exact best play may take, when it may give way to a search and when it may not.
const (
	autoPaths = 4_000_000
	fullPaths = 10_000_000
)

// solveExactly returns the playable plan under best play, or [odds.ErrTooLarge].
func solveExactly(ctx context.Context, plan *compile.Plan, insist bool) (*compile.Plan, error) {
	limit := budgetOf(autoPaths)
	if insist {
		limit = budgetOf(fullPaths)
	}
	if !odds.MayFit(playedBy(plan, compile.Play{Player: randomPlayer{}}), limit.paths) {
		return nil, odds.ErrTooLarge
	}
	g, err := explore(ctx, plan, nil, limit.paths)
	if err != nil {
		return nil, err
	}
	p, isBest := solve(ctx, g, limit.sums)
	if !isBest && insist {
		return nil, odds.ErrTooLarge
	}
	return playedBy(plan, compile.Play{Name: rules.PlayBest, AtLeast: !isBest, Player: &exactPlayer{policy: p}, Solved: true, Timed: len(p.changes) > 0}), nil
}

// solve returns the best policy for a graph. If max_rounds matters and that is too much to work out, it
// returns the one that pays it no heed, and false.
func solve(ctx context.Context, g *graph, sums int) (*policy, bool) {
	endless := newPolicy(g, sums)
	if endless.solveEndless(ctx) && !endless.outlasts() {
		return endless, true
	}
	if timed := newPolicy(g, sums); timed.solveTimed(ctx) {
		return timed, true
	}
	return endless, false
}

// An exactPlayer looks each choice up.
type exactPlayer struct {
	*policy
	hear func(Decision) // may be nil
}

func (p *exactPlayer) Chooser() combat.Chooser {
	var state []float64
	return func(f *combat.Fight) (combat.Choice, bool) {
		if state = f.Save(state[:0]); len(p.changes) > 0 {
			state = state[:len(state)-1]
		}
		id := p.states.Find(state)
		if id < 0 || !p.nodes[id].choosing { // only dice too unlikely for a float64 lead here
			return combat.Choice{}, false
		}
		taken := p.branchAt(id, p.plan.Rules.MaxRounds-f.Round()+1)
		if p.hear != nil {
			p.hear(p.decision(f, id, taken))
		}
		return taken.choice(f)
	}
}

// A Decision is one choice of exact best play in a replay.
type Decision struct {
	Event    int // how many events of the replay come before it
	Stage    int
	Creature *compile.Member
	Options  []Option // the one that was taken first, and then the others from best to worst
}

// An Option is one thing that a creature could do, and how things go under best play afterwards.
type Option struct {
	Action      *rules.Action   // nil to wait, or to follow the list
	Target      *compile.Member // nil unless it is for one creature of several
	ByList      bool
	Win, Rounds float64 // Rounds are those of the whole fight, and of any later ones
}

func (p *policy) decision(f *combat.Fight, id int32, taken *branch) Decision {
	m, n := f.Matchup(), &p.nodes[id]
	d := Decision{Stage: m.Stage, Creature: m.Members[f.Current()]}
	for i := range f.Events {
		if !f.Events[i].Idle() {
			d.Event++
		}
	}
	option := func(b *branch) Option {
		v := p.mean(b, &[2][]value{p.values, p.values})
		o := Option{ByList: b.offer == byList, Win: v.win, Rounds: float64(f.Round()) + v.rounds}
		if c, _ := b.choice(f); c.Offer != nil {
			if o.Action = c.Offer.Action; b.target != everyone && c.Offer.Option.Move.Kin != 1<<b.target {
				o.Target = m.Members[b.target]
			}
		}
		return o
	}
	for b := n.first; b < n.end; b++ {
		if &p.branches[b] != taken {
			d.Options = append(d.Options, option(&p.branches[b]))
		}
	}
	slices.SortStableFunc(d.Options, func(a, b Option) int { return compare(value{b.Win, b.Rounds}, value{a.Win, a.Rounds}) })
	d.Options = slices.Insert(d.Options, 0, option(taken))
	return d
}

// compare is above 0 if a is the better value, and below 0 if b is.
func compare(a, b value) int {
	switch {
	case b.win < a.win*(1-equalWins):
		return 1
	case a.win < b.win*(1-equalWins) || a.rounds > b.rounds:
		return -1
	case a.rounds < b.rounds:
		return 1
	}
	return 0
}

// Explained returns a plan that plays as played does, and tells hear of each choice of exact best play.
// Timed play tells nothing, since only its choices are kept for each round, and not their worth.
func Explained(played *compile.Plan, hear func(Decision)) *compile.Plan {
	how := played.Play
	if p, ok := how.Player.(*exactPlayer); ok && p.changes == nil {
		how.Player = &exactPlayer{p.policy, hear}
	}
	return playedBy(played, how)
}
