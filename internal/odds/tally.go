package odds

import (
	"math"

	"github.com/steelyard/steelyard/internal/combat"
	"github.com/steelyard/steelyard/internal/compile"
)

// A tally sums what happens, each thing weighted by its chance or, when sampling, by 1.
// A sampler's sums are then whole numbers, which add up the same in any order.
type tally struct {
	plan        *compile.Plan
	detail      bool
	stages      []stageTally
	matchupWins []float64
	counts      *combat.Counts // only for detail
}

type stageTally struct {
	reached, leftFirst float64
	outcomes           [combat.Failed]float64
	fled               [combat.Failed]float64 // the part of each outcome that was somebody leaving
	rounds             []float64

	hpLeft   [2]histogram
	casualty [2]float64
	members  []memberTally
}

type memberTally struct {
	present, fell, fled float64
	won, hpLeft         float64
	resourcesLeft       []float64
}

func newTally(plan *compile.Plan, detail bool) *tally {
	// Spare capacity keeps workers' tallies off each other's cache lines.
	const padding = 16
	t := &tally{plan: plan, detail: detail, stages: make([]stageTally, len(plan.Stages))}
	t.matchupWins = make([]float64, len(plan.Matchups), len(plan.Matchups)+padding)
	if detail {
		t.counts = combat.NewCounts(plan)
	}
	for i, stage := range plan.Stages {
		if s := &t.stages[i]; detail {
			s.members = make([]memberTally, len(stage.Members))
			for j, member := range stage.Members {
				s.members[j].resourcesLeft = make([]float64, len(member.Resources))
			}
		}
	}
	return t
}

// leftIsFirst is 1 if the left side has just been given the first turn of a fight.
func leftIsFirst(f *combat.Fight) float64 {
	if f.Opener == compile.Left {
		return 1
	}
	return 0
}

// enter counts a matchup that comes up, with the chance that the left side strikes first in it.
func (t *tally) enter(m *compile.Matchup, weight, leftFirst float64) {
	s := &t.stages[m.Stage]
	s.reached += weight
	s.leftFirst += weight * leftFirst
	if t.detail {
		for i := 0; !m.Comings && i < len(m.Members); i++ { // otherwise it shows only at the end
			s.members[m.Members[i].Index].present += weight
		}
	}
}

// end counts an outcome and when it came.
func (t *tally) end(m *compile.Matchup, outcome combat.Outcome, round int, weight float64) {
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

// flee counts an outcome, already counted by end, that came of somebody leaving.
func (t *tally) flee(m *compile.Matchup, outcome combat.Outcome, weight float64) {
	t.stages[m.Stage].fled[outcome] += weight
}

var winners = [combat.Failed]int{combat.Win: compile.Left + 1, combat.Loss: compile.Right + 1}

// aftermath counts what a finished fight has left standing.
func (t *tally) aftermath(f *combat.Fight, weight float64) {
	m, winner := f.Matchup(), winners[f.Outcome]-1
	s := &t.stages[m.Stage]
	var casualty [2]float64
	total := 0.0
	for i, a := range m.Actors {
		mine, hp := &s.members[a.Member.Index], f.Slot(a.HP)
		if m.Comings {
			if !f.Appeared(i) {
				continue
			}
			if mine.present += weight; hp > 0 && f.Gone(i) {
				mine.fled += weight
			}
		}
		if hp <= 0 {
			mine.fell, casualty[a.Side&1] = mine.fell+weight, weight
		}
		if a.Side != winner {
			continue
		}
		total, mine.won, mine.hpLeft = total+hp, mine.won+weight, mine.hpLeft+weight*hp
		for r := range mine.resourcesLeft {
			const grain = 1 << 16 // binary fractions add up exactly
			mine.resourcesLeft[r] += weight * math.RoundToEven(f.Slot(a.Resources[r].Slot)*grain) / grain
		}
	}
	s.casualty[0], s.casualty[1] = s.casualty[0]+casualty[0], s.casualty[1]+casualty[1]
	if winner >= 0 {
		s.hpLeft[winner].add(total, weight)
	}
}

func addAll(to, from []float64) {
	for i, value := range from {
		to[i] += value
	}
}

func (t *tally) add(other *tally) {
	addAll(t.matchupWins, other.matchupWins)
	if t.detail {
		t.counts.Add(other.counts)
	}
	for i := range t.stages {
		s, o := &t.stages[i], &other.stages[i]
		s.reached, s.leftFirst = s.reached+o.reached, s.leftFirst+o.leftFirst
		s.rounds = append(s.rounds, make([]float64, max(0, len(o.rounds)-len(s.rounds)))...)
		addAll(s.rounds, o.rounds)
		addAll(s.outcomes[:], o.outcomes[:])
		addAll(s.casualty[:], o.casualty[:])
		addAll(s.fled[:], o.fled[:])
		for side := range o.hpLeft {
			s.hpLeft[side].merge(&o.hpLeft[side])
		}
		for j := range o.members {
			s.members[j].add(&o.members[j])
		}
	}
}

func (m *memberTally) add(o *memberTally) {
	m.present, m.fell, m.fled = m.present+o.present, m.fell+o.fell, m.fled+o.fled
	m.won, m.hpLeft = m.won+o.won, m.hpLeft+o.hpLeft
	addAll(m.resourcesLeft, o.resourcesLeft)
}
