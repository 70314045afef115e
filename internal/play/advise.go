package play

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/steelyard/steelyard/internal/combat"
	"github.com/steelyard/steelyard/internal/compile"
	"github.com/steelyard/steelyard/internal/odds"
)

// DefaultAdviceSteps is how many actions an [Adviser] may try out, unless it is told otherwise.
const DefaultAdviceSteps = 1_000_000

// Advice is a choice, and the chance that the chooser's side wins after it.
type Advice struct {
	combat.Choice
	Aims  bool // Targets are all the candidates, among whom the action's own aim picks
	Win   float64
	Exact bool // otherwise Win is from fights in which everyone follows their lists afterwards
}

// An Adviser finds the best choice in the positions of one playable plan, for either side, with the other following its lists.
// It keeps what it has solved. The zero Adviser is ready, and is for one goroutine.
type Adviser struct{ solved [2]*policy }

// Advise returns the best choice that so many steps can find for a fight that stands at one. It leaves the fight as it is.
// If ctx ends, it returns the best so far along with ctx's error.
func (a *Adviser) Advise(ctx context.Context, f *combat.Fight, steps int, seed uint64) (Advice, error) {
	plan, side := f.Plan(), f.Matchup().Actors[f.Current()].Side
	if advice, known := a.recall(side, f); known {
		return advice, nil
	}
	g, err := explore(ctx, plan, f, min(steps/2, fullPaths))
	if err == nil {
		if p, isBest := solve(ctx, g, max(steps, 1000)*sumsPerPath); isBest {
			a.solved[side] = p
			advice, _ := a.recall(side, f)
			if p.changes != nil { // its values are for this round only
				a.solved[side] = nil
			}
			return advice, nil
		}
	} else if !errors.Is(err, odds.ErrTooLarge) && ctx.Err() == nil {
		return Advice{}, err
	}
	return tryOut(ctx, plan, f, steps/2, seed)
}

func (a *Adviser) recall(side int, f *combat.Fight) (Advice, bool) {
	p := a.solved[side]
	if p == nil {
		return Advice{}, false
	}
	// What was solved without regard to max_rounds holds only while that is far off.
	id, left := p.states.Find(f.Save(nil)), p.plan.Rules.MaxRounds-f.Round()+1
	if id < 0 || !p.nodes[id].choosing || left != p.rounds && p.outlastsFrom(id, left) {
		return Advice{}, false
	}
	return adviceOf(f, p.branchAt(id, left).move, p.values[id].win, true), true
}

func adviceOf(f *combat.Fight, m move, win float64, exact bool) Advice {
	c, _ := m.choice(f)
	return Advice{c, m.offer >= 0 && m.target == everyone, win, exact}
}

// A trial is one choice, and how the fights that followed it went.
type trial struct {
	move
	scores []float64
	wins   int
}

// tryOut plays each choice out by the lists, and drops the worse half again and again. Few fights say
// little, so what the creature's list would do stands unless another choice is clearly better.
func tryOut(ctx context.Context, plan *compile.Plan, at *combat.Fight, steps int, seed uint64) (Advice, error) {
	f, side, full := combat.NewFight(plan, combat.Mode{}), at.Matchup().Actors[at.Current()].Side, hitPoints(at)
	f.CopyFrom(at)
	f.Seed(seed, unseen-1)
	intent := f.Intent()
	var trials []*trial
	for _, m := range movesAt(at) {
		trials = append(trials, &trial{move: m})
	}
	listed := trials[len(trials)-1]
	for _, t := range trials {
		if c, _ := t.choice(at); c == intent {
			listed = t
			break
		}
	}
	rivals := slices.DeleteFunc(trials, func(t *trial) bool { return t == listed })
	// Each pass costs about the same, and the last is a rematch on fresh fights.
	passes, fight := 1, uint64(unseen)
	for count := len(rivals); count > 1; count = (count + 1) / 2 {
		passes++
	}
	for pass := passes; pass > 0; pass-- {
		playing := append(slices.Clip(rivals), listed)
		for _, t := range playing {
			if pass == 1 {
				t.scores, t.wins = nil, 0
			}
		}
		for left := max(1, steps/passes); left > 0 && (ctx.Err() == nil || len(listed.scores) == 0); fight++ {
			for _, t := range playing {
				f.CopyFrom(at)
				f.Seed(seed, fight)
				for t.take(f); f.Outcome == combat.Ongoing; left-- {
					f.Step()
				}
				if left--; f.Outcome == combat.Failed {
					return Advice{}, f.Err()
				}
				if t.scores = append(t.scores, outcomeWorth(f, side, full, 0, 1)); isWinFor(side, f.Outcome) {
					t.wins++
				}
			}
		}
		slices.SortStableFunc(rivals, func(a, b *trial) int { return cmp.Compare(meanOf(b.scores), meanOf(a.scores)) })
		rivals = rivals[:(len(rivals)+1)/2]
	}
	if fewest := 16; len(rivals) > 0 && len(listed.scores) >= fewest {
		if mean, deviation := lead(rivals[0].scores, listed.scores); mean > 1.5*deviation {
			listed = rivals[0]
		}
	}
	return adviceOf(at, listed.move, float64(listed.wins)/float64(len(listed.scores)), false), ctx.Err()
}

func isWinFor(side int, outcome combat.Outcome) bool {
	return outcome == [...]combat.Outcome{combat.Win, combat.Loss}[side]
}
