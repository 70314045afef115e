package combat

import (
	"github.com/steelyard/steelyard/internal/dist"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/rules"
)

// Rewards returns the average of each of the ruleset's rewards for winning a matchup.
// An enemy that lacks a stat which a reward reads pays none of it.
func (p *Plan) Rewards(m *Matchup) ([]float64, error) { return p.rewards(m, anyone, dist.Dist.Mean) }

// RollRewards rolls each of the ruleset's rewards for the enemies that are out.
func (f *Fight) RollRewards() ([]float64, error) {
	return f.plan.rewards(f.m, ^f.alive, func(d dist.Dist) float64 { return d.Percentile(1 - f.env.Rand.Float64()) })
}

// rewards sums, over the enemies among beaten, one value of what each can pay.
func (p *Plan) rewards(m *Matchup, beaten uint64, value func(dist.Dist) float64) ([]float64, error) {
	totals := make([]float64, len(p.Rules.Rewards))
	for i, reward := range p.Rules.Rewards {
		for _, foe := range m.actors[len(m.Party.bodies):] {
			if e := m.rewardFormula(reward, foe.Creature); e != nil && beaten&foe.bit != 0 {
				b := &formula.Builder{Globals: p.Rules.Globals}
				d, err := evaluate(b, e, map[string]*Sheet{"self": unchecked(b, m.actors[0].Creature), "target": unchecked(b, foe.Creature)})
				if err != nil {
					return nil, err
				}
				totals[i] += value(d)
			}
		}
	}
	return totals, nil
}

func (m *Matchup) rewardFormula(reward *rules.Reward, foe *rules.Creature) *formula.Expr {
	party := len(m.Party.bodies)
	counts := map[string]int{"fight.allies": party, "fight.enemies": len(m.actors) - party}
	pays := true
	e := reward.Value.Replace(func(ref *formula.Expr) *formula.Expr {
		if count, ok := counts[ref.Name()]; ok {
			return formula.Number(float64(count), ref.Span)
		}
		pays = pays && (ref.Path[0] != "target" || len(ref.Path) != 2 || foe.Stat(ref.Path[1]) != nil)
		return nil
	})
	if !pays {
		return nil
	}
	return e
}
