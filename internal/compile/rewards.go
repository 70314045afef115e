package compile

import (
	"github.com/steelyard/steelyard/internal/dist"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/rules"
)

// Rewards returns the average of each of the ruleset's rewards for beating all who are listed in a matchup, however they spawn.
// Where victories differ in what they pay, that is [Plan.Pay].
func (p *Plan) Rewards(m *Matchup) ([]formula.Average, error) {
	var beaten []*rules.Creature
	for _, foe := range m.Actors[len(m.Party.Bodies):m.Listed] {
		beaten = append(beaten, foe.Creature)
	}
	totals := make([]formula.Average, len(p.Rules.Rewards))
	err := p.eachReward(m, beaten, func(reward int, b *formula.Builder, n *formula.Node) error {
		pay, err := b.Average(n, 1)
		totals[reward].Add(pay, 1)
		return err
	})
	return totals, err
}

// RewardsFor sums, over some beaten enemies, one value of what each can pay.
func (p *Plan) RewardsFor(m *Matchup, beaten []*rules.Creature, value func(dist.Dist) float64) ([]float64, error) {
	totals := make([]float64, len(p.Rules.Rewards))
	err := p.eachReward(m, beaten, func(reward int, b *formula.Builder, n *formula.Node) error {
		pay, err := formula.OrSampled(b.Distribution(n, formula.FullWork))
		if err == nil {
			totals[reward] += value(pay.Dist)
		}
		return err
	})
	return totals, err
}

func (p *Plan) eachReward(m *Matchup, beaten []*rules.Creature, visit func(reward int, b *formula.Builder, n *formula.Node) error) error {
	for i, reward := range p.Rules.Rewards {
		for _, foe := range beaten {
			b := &formula.Builder{Globals: p.Rules.Globals}
			n, err := m.reward(b, reward, unchecked(b, m.Actors[0].Creature), unchecked(b, foe), NoSlot)
			if n != nil && err == nil {
				err = formula.Placed(visit(i, b, n), reward.Value.Span)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// reward builds what a foe pays, which is nil if it lacks a stat that the reward reads. foes is the slot of their number, if that is drawn.
func (m *Matchup) reward(b *formula.Builder, reward *rules.Reward, self, foe *Sheet, foes int) (*formula.Node, error) {
	pays := true
	reward.Value.Walk(func(e *formula.Expr) {
		pays = pays && (!e.IsRef() || e.Path[0] != "target" || len(e.Path) != 2 || foe.Creature.Stat(e.Path[1]) != nil)
	})
	if !pays {
		return nil, nil
	}
	party, stats := len(m.Party.Bodies), atSpawn(map[string]*Sheet{"self": self, "target": foe})
	return b.Build(reward.Value, func(ref *formula.Expr, keys []*formula.Node) (*formula.Node, error) {
		switch name := ref.Name(); {
		case name == "fight.allies":
			return formula.Const(float64(party)), nil
		case name == "fight.enemies" && foes != NoSlot:
			return formula.Var(foes), nil
		case name == "fight.enemies":
			return formula.Const(float64(m.Listed - party)), nil
		}
		return stats(ref, keys)
	})
}
