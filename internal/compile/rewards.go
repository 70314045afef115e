package compile

import (
	"github.com/steelyard/steelyard/internal/dist"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/rules"
)

// Rewards returns the average of each of the ruleset's rewards for winning a matchup.
// An enemy that lacks a stat which a reward reads pays none of it.
func (p *Plan) Rewards(m *Matchup) ([]float64, error) {
	var beaten []*rules.Creature
	for _, foe := range m.Actors[len(m.Party.Bodies):m.Listed] {
		beaten = append(beaten, foe.Creature)
	}
	return p.RewardsFor(m, beaten, dist.Dist.Mean)
}

// RewardsFor sums, over some beaten enemies, one value of what each can pay.
func (p *Plan) RewardsFor(m *Matchup, beaten []*rules.Creature, value func(dist.Dist) float64) ([]float64, error) {
	totals := make([]float64, len(p.Rules.Rewards))
	for i, reward := range p.Rules.Rewards {
		for _, foe := range beaten {
			if e := m.rewardFormula(reward, foe); e != nil {
				b := &formula.Builder{Globals: p.Rules.Globals}
				d, err := evaluate(b, e, map[string]*Sheet{"self": unchecked(b, m.Actors[0].Creature), "target": unchecked(b, foe)})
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
	party := len(m.Party.Bodies)
	counts := map[string]int{"fight.allies": party, "fight.enemies": m.Listed - party}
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
