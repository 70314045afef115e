package odds

import (
	"math"

	"github.com/steelyard/steelyard/internal/combat"
	"github.com/steelyard/steelyard/internal/compile"
)

// An Ending is how a fight ends for the left side, with both kinds of draw as one.
type Ending int

// The endings. The first two are also the sides that win them.
const (
	Won   Ending = compile.Left
	Lost  Ending = compile.Right
	Drawn Ending = 2

	Endings = 3 // how many there are
)

var endings = [combat.Failed]Ending{combat.Ongoing: Drawn, combat.Win: Won, combat.Loss: Lost, combat.BothOut: Drawn, combat.OutOfRounds: Drawn}

// An End is a creature's state when a fight is over.
type End struct {
	P         float64 // the chance that the fight ends so, given that the creature is in it; all else is given both
	Falls     float64
	HP        float64   // the mean
	Resources []float64 // likewise, in the order of Member.Resources
	Statuses  []float64 // the chance that it bears each of Member.Statuses or, if the plan keeps its aftermath, fell with it
}

// An endTally sums an [End]'s fields, with P as their weight.
type endTally End

func newEndTally(m *compile.Member) endTally {
	return endTally{Resources: make([]float64, len(m.Resources)), Statuses: make([]float64, len(m.Statuses))}
}

func (e *endTally) add(o *endTally) {
	e.P, e.Falls, e.HP = e.P+o.P, e.Falls+o.Falls, e.HP+o.HP
	addAll(e.Resources, o.Resources)
	addAll(e.Statuses, o.Statuses)
}

func (e *endTally) result(present float64) End {
	r := End{P: chance(e.P, present), Falls: chance(e.Falls, e.P), HP: ratio(e.HP, e.P)}
	for _, left := range e.Resources {
		r.Resources = append(r.Resources, ratio(left, e.P))
	}
	for _, borne := range e.Statuses {
		r.Statuses = append(r.Statuses, chance(borne, e.P))
	}
	return r
}

// aftermath counts what a fight has left when it is over, or when its rounds have run out.
func (t *tally) aftermath(f *combat.Fight, weight float64) {
	m, ending := f.Matchup(), endings[f.Outcome]
	s := &t.stages[m.Stage]
	var casualty, total [2]float64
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
		end := &mine.ends[ending]
		end.P, end.HP, total[a.Side&1] = end.P+weight, end.HP+weight*hp, total[a.Side&1]+hp
		if hp <= 0 {
			end.Falls, casualty[a.Side&1] = end.Falls+weight, weight
		}
		for r := range end.Resources {
			const grain = 1 << 16 // binary fractions add up exactly
			end.Resources[r] += weight * math.RoundToEven(f.Slot(a.Resources[r].Slot)*grain) / grain
		}
		for j := range end.Statuses {
			end.Statuses[j] += weight * (f.Slot(a.Statuses[j].Present) + f.Slot(a.Statuses[j].FellWith))
		}
	}
	for side := range total {
		s.casualty[side] += casualty[side]
		s.hp[side][ending].add(total[side], weight)
	}
	if !f.HasNextStage() {
		t.casualty += casualty[compile.Left]
	}
}
