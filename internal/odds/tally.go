package odds

import (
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
	hauls       []haul // by matchup

	// Only for detail.
	counts   *combat.Counts
	casualty float64 // on the left, where the run ends

	key    []byte // room to work in
	stakes []float64
}

type stageTally struct {
	reached, leftFirst float64
	outcomes           [combat.Failed]float64
	fled               [combat.Failed]float64 // the part of each outcome that was somebody leaving
	rounds             []float64

	hp       [2][Endings]histogram // by side
	casualty [2]float64
	members  []memberTally
}

type memberTally struct {
	present, fled float64
	ends          [Endings]endTally
}

func newTally(plan *compile.Plan, detail bool) *tally {
	// Spare capacity keeps workers' tallies off each other's cache lines.
	const padding = 16
	t := &tally{plan: plan, detail: detail, stages: make([]stageTally, len(plan.Stages)), hauls: make([]haul, len(plan.Matchups))}
	t.matchupWins = make([]float64, len(plan.Matchups), len(plan.Matchups)+padding)
	if detail {
		t.counts = combat.NewCounts(plan)
	}
	for i, stage := range plan.Stages {
		if s := &t.stages[i]; detail {
			s.members = make([]memberTally, len(stage.Members))
			for j, member := range stage.Members {
				for ending := range Endings {
					s.members[j].ends[ending] = newEndTally(member)
				}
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

func addAll(to, from []float64) {
	for i, value := range from {
		to[i] += value
	}
}

func (t *tally) add(other *tally) {
	addAll(t.matchupWins, other.matchupWins)
	if t.detail {
		t.counts.Add(other.counts)
		t.casualty += other.casualty
	}
	for i := range t.hauls {
		t.hauls[i].merge(&other.hauls[i])
	}
	for i := range t.stages {
		s, o := &t.stages[i], &other.stages[i]
		s.reached, s.leftFirst = s.reached+o.reached, s.leftFirst+o.leftFirst
		s.rounds = append(s.rounds, make([]float64, max(0, len(o.rounds)-len(s.rounds)))...)
		addAll(s.rounds, o.rounds)
		addAll(s.outcomes[:], o.outcomes[:])
		addAll(s.casualty[:], o.casualty[:])
		addAll(s.fled[:], o.fled[:])
		for side := range o.hp {
			for ending := range Endings {
				s.hp[side][ending].merge(&o.hp[side][ending])
			}
		}
		for j := range o.members {
			s.members[j].add(&o.members[j])
		}
	}
}

func (m *memberTally) add(o *memberTally) {
	m.present, m.fled = m.present+o.present, m.fled+o.fled
	for ending := range Endings {
		m.ends[ending].add(&o.ends[ending])
	}
}
