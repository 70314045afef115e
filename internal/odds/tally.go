package odds

import (
	"math"

	"github.com/steelyard/steelyard/internal/combat"
)

// A tally sums what happens, each thing weighted by its chance or, when sampling, by 1.
// A sampler's sums are then whole numbers, which add up the same in any order.
type tally struct {
	plan        *combat.Plan
	detail      bool
	stages      []stageTally
	matchupWins []float64
}

type stageTally struct {
	reached, leftFirst float64
	outcomes           [combat.Failed]float64
	rounds             []float64

	hpLeft   [2]map[float64]float64
	casualty [2]float64
	members  []memberTally
	causes   []causeTally
}

type memberTally struct {
	present, fell, fellInRoundOne float64
	won, hpLeft                   float64
	resourcesLeft                 []float64
	acted                         bool
}

type causeTally struct {
	uses, swapped, wasted float64
	attempts, hits        float64
	damage, healing       float64
	largest               float64
	unbounded             bool // some hit came from a roll with no table to give its largest
	passed                [combat.Reasons]float64
}

func newTally(plan *combat.Plan, detail bool) *tally {
	// Spare capacity keeps workers' tallies off each other's cache lines.
	const padding = 16
	t := &tally{plan: plan, detail: detail, stages: make([]stageTally, len(plan.Stages))}
	t.matchupWins = make([]float64, len(plan.Matchups), len(plan.Matchups)+padding)
	for i, stage := range plan.Stages {
		if s := &t.stages[i]; detail {
			s.hpLeft = [2]map[float64]float64{{}, {}}
			s.members, s.causes = make([]memberTally, len(stage.Members)), make([]causeTally, len(stage.Causes))
			for j, member := range stage.Members {
				s.members[j].resourcesLeft = make([]float64, len(member.Resources))
			}
		}
	}
	return t
}

// leftIsFirst is 1 if the left side has the first turn of a fight that has just been started.
func leftIsFirst(f *combat.Fight) float64 {
	if f.Outcome == combat.Ongoing && f.Matchup().Members[f.Current()].Side == combat.Left {
		return 1
	}
	return 0
}

// enter counts a matchup that comes up, with the chance that the left side strikes first in it.
func (t *tally) enter(m *combat.Matchup, weight, leftFirst float64) {
	s := &t.stages[m.Stage]
	s.reached += weight
	s.leftFirst += weight * leftFirst
	if t.detail {
		for _, member := range m.Members {
			s.members[member.Index].present += weight
		}
	}
}

// end counts an outcome and when it came.
func (t *tally) end(m *combat.Matchup, outcome combat.Outcome, round int, weight float64) {
	s := &t.stages[m.Stage]
	s.outcomes[outcome] += weight
	if s.rounds == nil {
		s.rounds = make([]float64, 0, 64)
	}
	for len(s.rounds) <= round {
		s.rounds = append(s.rounds, 0)
	}
	s.rounds[round] += weight
	if outcome == combat.Win {
		t.matchupWins[m.Index] += weight
	}
}

var winners = map[combat.Outcome]int{combat.Win: combat.Left + 1, combat.Loss: combat.Right + 1}

// aftermath counts what a finished fight has left standing.
func (t *tally) aftermath(f *combat.Fight, weight float64) {
	m, winner := f.Matchup(), winners[f.Outcome]-1
	s := &t.stages[m.Stage]
	var casualty [2]float64
	total := 0.0
	for i, member := range m.Members {
		mine, hp := &s.members[member.Index], f.HP(i)
		if hp <= 0 {
			mine.fell, casualty[member.Side] = mine.fell+weight, weight
		}
		if member.Side != winner {
			continue
		}
		total, mine.won, mine.hpLeft = total+hp, mine.won+weight, mine.hpLeft+weight*hp
		for r := range mine.resourcesLeft {
			const grain = 1 << 16 // binary fractions add up exactly
			mine.resourcesLeft[r] += weight * math.Round(f.Resource(i, r)*grain) / grain
		}
	}
	s.casualty[0], s.casualty[1] = s.casualty[0]+casualty[0], s.casualty[1]+casualty[1]
	if winner >= 0 {
		s.hpLeft[winner][coarse(total)] += weight
	}
}

// coarse keeps four digits of a very large value, so that a histogram cannot grow with the number of fights.
func coarse(hp float64) float64 {
	if hp < 100_000 {
		return hp
	}
	unit := 1.0
	for hp >= 10_000*unit {
		unit *= 10
	}
	return math.Round(hp/unit) * unit
}

// event counts something that happened with a weight, of which inRoundOne was in the first round.
func (t *tally) event(e *combat.Event, weight, inRoundOne float64) {
	s := &t.stages[e.Stage]
	member := &s.members[e.Actor.Index]
	switch e.Kind {
	case combat.Fell:
		member.fellInRoundOne += inRoundOne
	case combat.Passed:
		s.causes[e.Cause.Index].passed[e.Reason] += weight
		member.acted = true
	case combat.Used, combat.Wasted:
		member.acted = member.acted || e.Cause.Kind == combat.CauseAction
		if c := &s.causes[e.Cause.Index]; e.Kind == combat.Used {
			c.uses += weight
		} else {
			c.wasted += weight
			c.passed[e.Reason] += weight
		}
		if e.Named != nil && e.Named != e.Cause {
			s.causes[e.Named.Index].swapped += weight
		}
	case combat.Healed:
		s.causes[e.Cause.Index].healing += weight * e.Amount
	case combat.Hit:
		if e.Target == e.Actor && (e.Cause.Kind == combat.CauseAction || e.Cause.Kind == combat.CauseReaction) {
			return // what an action does to its own user is not damage dealt
		}
		c := &s.causes[e.Cause.Index]
		c.attempts += weight
		if e.Amount > 0 {
			c.hits, c.damage = c.hits+weight, c.damage+weight*e.Amount
		}
		c.largest, c.unbounded = max(c.largest, e.Amount, e.Largest), c.unbounded || e.Largest < 0
	}
}

func addAll(to, from []float64) {
	for i, value := range from {
		to[i] += value
	}
}

func (t *tally) add(other *tally) {
	addAll(t.matchupWins, other.matchupWins)
	for i := range t.stages {
		s, o := &t.stages[i], &other.stages[i]
		s.reached, s.leftFirst = s.reached+o.reached, s.leftFirst+o.leftFirst
		s.rounds = append(s.rounds, make([]float64, max(0, len(o.rounds)-len(s.rounds)))...)
		addAll(s.rounds, o.rounds)
		addAll(s.outcomes[:], o.outcomes[:])
		addAll(s.casualty[:], o.casualty[:])
		for side, hp := range o.hpLeft {
			for value, weight := range hp {
				s.hpLeft[side][value] += weight
			}
		}
		for j := range o.members {
			s.members[j].add(&o.members[j])
		}
		for j := range o.causes {
			s.causes[j].add(&o.causes[j])
		}
	}
}

func (m *memberTally) add(o *memberTally) {
	m.present, m.fell, m.fellInRoundOne = m.present+o.present, m.fell+o.fell, m.fellInRoundOne+o.fellInRoundOne
	m.won, m.hpLeft, m.acted = m.won+o.won, m.hpLeft+o.hpLeft, m.acted || o.acted
	addAll(m.resourcesLeft, o.resourcesLeft)
}

func (c *causeTally) add(o *causeTally) {
	c.uses, c.swapped, c.wasted = c.uses+o.uses, c.swapped+o.swapped, c.wasted+o.wasted
	c.attempts, c.hits = c.attempts+o.attempts, c.hits+o.hits
	c.damage, c.healing = c.damage+o.damage, c.healing+o.healing
	c.largest, c.unbounded = max(c.largest, o.largest), c.unbounded || o.unbounded
	addAll(c.passed[:], o.passed[:])
}
