package compile

import (
	"slices"

	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/rules"
)

// Under [Options.Aftermath], a fight's state also keeps what plays no further part in it, and is asked about at its end.

// keepLastStatuses gives each status a slot that says whether its bearer fell with it.
func (c *compiler) keepLastStatuses(m *Matchup) {
	for _, a := range m.Actors {
		for i := range a.Statuses {
			if s := &a.Statuses[i]; !s.Status.Stays {
				s.FellWith = c.variable(&m.Marks, Variable{Name: "fell_with." + s.Status.Name})
				m.Live = append(m.Live, s.FellWith)
			}
		}
	}
}

// keepFalls tells a creature's first fall of a round from its next, where it can get up in between.
func (c *compiler) keepFalls(m *Matchup) {
	for i := 0; (m.Revivals || m.Rising) && i < len(m.Actors); i++ {
		slot := c.variable(&m.Marks, Variable{Name: "fell"})
		m.Actors[i].Fell, m.Live, m.Falls = slot, append(m.Live, slot), append(m.Falls, slot)
	}
}

// A Bounty is what one enemy pays for being beaten.
type Bounty struct {
	// Stakes are the slots that it hangs on: the enemy's form, and whatever was rolled that the fight's outcome hangs on too.
	// The low levels of a wolf@1d10 are beaten more often, so a victory pays less than the average wolf has.
	Stakes []int
	pay    [][]*formula.Node // by form and reward; nil where it pays none
}

// findBounties gives each enemy of a matchup its bounty, unless every victory pays alike.
func (c *compiler) findBounties(m *Matchup, decisive map[*Body]map[int]bool) {
	first, bounties, varies := m.Actors[0], make([]*Bounty, len(m.Actors)), m.Comings
	for _, foe := range m.Actors {
		if foe.Side == Left {
			continue
		}
		b := &Bounty{Stakes: []int{foe.Form}}
		var all []*formula.Node
		for _, form := range foe.Forms {
			pay := make([]*formula.Node, len(c.plan.Rules.Rewards))
			for i, reward := range c.plan.Rules.Rewards {
				var err error
				if pay[i], err = m.reward(c.b, reward, first.Sheet, form, m.Foes); err != nil {
					return // [Plan.Rewards] reports it, and the fight does not fail
				}
				if pay[i] != nil {
					all = append(all, pay[i])
				}
			}
			b.pay = append(b.pay, pay)
		}
		aside := slices.DeleteFunc(slices.Concat(first.rolledSteps(), foe.rolledSteps()), func(step formula.Step) bool {
			return decisive[first.Body][step.Slot] || decisive[foe.Body][step.Slot]
		})
		b.Stakes = append(b.Stakes, formula.NewProgram(aside, all...).Inputs...)
		bounties[foe.Index], varies = b, varies || len(b.Stakes) > 1 || len(foe.Forms) > 1
	}
	if varies {
		m.Bounties = bounties
	}
}

// keepRewards finds every bounty, and has the spawns keep their stakes.
func (c *compiler) keepRewards(matchups []*Matchup) {
	decisive := map[*Body]map[int]bool{}
	for _, b := range c.all {
		decisive[b] = c.decisiveRolls(b)
	}
	for _, m := range matchups {
		c.findBounties(m, decisive)
		for _, b := range m.Bounties {
			for i := 0; b != nil && i < len(b.Stakes); i++ {
				slot := b.Stakes[i]
				c.plan.Staked = c.plan.Staked || !c.read[slot] && !c.changing[slot] && slot != NoSlot
				c.read[slot] = true
			}
		}
	}
}

// Unstaked returns the same fight without its bounties, which has fewer states if the plan is Staked.
func (p *Plan) Unstaked() (*Plan, error) {
	options := p.Options
	options.unstaked = true
	lean, err := Prepare(p.Rules, p.Encounter, options)
	if err == nil {
		lean.Play = p.Play
	}
	return lean, err
}

// decisiveRolls returns the slots of the rolled stats that a body's fights depend on.
func (c *compiler) decisiveRolls(b *Body) map[int]bool {
	used := []*formula.Node{b.atSpawn(rules.HP)}
	for _, r := range b.Resources {
		used = append(used, r.form.atSpawn(r.Name))
	}
	for _, step := range b.rolledSteps() {
		if c.read[step.Slot] {
			used = append(used, formula.Var(step.Slot))
		}
	}
	slots := map[int]bool{}
	for _, step := range formula.NewProgram(b.rolledSteps(), used...).Steps {
		slots[step.Slot] = true
	}
	return slots
}

func (b *Body) rolledSteps() (steps []formula.Step) {
	for _, form := range b.Forms {
		steps = append(steps, form.rolled...)
	}
	return steps
}

// A Spoil is one way that an enemy can have been beaten.
type Spoil struct {
	Actor  int
	Values []float64 // of its bounty's stakes
	P      float64   // the chance of that, in a victory
}

// Pay returns the average of each reward over a matchup's victories, given their spoils.
func (p *Plan) Pay(m *Matchup, spoils []Spoil) ([]formula.Average, error) {
	totals, b := make([]formula.Average, len(p.Rules.Rewards)), m.Actors[0].b.Clone()
	for _, spoil := range spoils {
		bounty := m.Bounties[spoil.Actor]
		for i, slot := range bounty.Stakes {
			b.Define(formula.Step{Slot: slot, Node: formula.Const(spoil.Values[i])})
		}
		for i, n := range bounty.pay[int(spoil.Values[0])] {
			if n == nil {
				continue
			}
			pay, err := b.Average(n, len(spoils))
			if err != nil {
				return nil, formula.Placed(err, p.Rules.Rewards[i].Value.Span)
			}
			totals[i].Add(pay, spoil.P)
		}
	}
	return totals, nil
}
