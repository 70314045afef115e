package combat

import (
	"math/bits"

	"github.com/steelyard/steelyard/internal/compile"
	"github.com/steelyard/steelyard/internal/dist"
	"github.com/steelyard/steelyard/internal/formula"
)

// A Build is one way that a creature's stats can fall at spawn, its hit points aside.
type Build struct {
	HP     dist.Dist // its chances sum to the build's
	values []float64
}

// Builds lists the ways that a creature of the matchup can spawn, as far as they matter to the fight.
func (f *Fight) Builds(m *compile.Matchup, creature int) ([]Build, error) {
	joint, err := m.Actors[creature].Spawn.Roll.Program.Enumerate(f.env.Vars, f.mode.Work)
	if err != nil {
		return nil, err
	}
	var builds []Build
	var hp []dist.Builder
	places := map[string]int{}
	for outcome, p := range joint.P {
		row := joint.Row(outcome)
		f.key = formula.AppendKey(f.key[:0], row[1:])
		place, known := places[string(f.key)]
		if !known {
			place, builds, hp = len(builds), append(builds, Build{values: row}), append(hp, dist.Builder{})
			places[string(f.key)] = place
			if len(row) == 1 {
				hp[place].Grow(len(joint.P))
			}
		}
		hp[place].Add(row[0], p)
	}
	for i := range builds {
		builds[i].HP = hp[i].Dist()
	}
	return builds, nil
}

// Untiring is the hit points that [Fight.Spar] gives: more than any turn takes, and still counted exactly.
const Untiring = 1 << 50

// Spar starts a duel between two builds that cannot fall, for a solver to watch single turns.
func (f *Fight) Spar(m *compile.Matchup, builds [2]Build) {
	f.env.Err, f.sparring, f.owed = nil, true, owedHits{}
	f.enter(m)
	for i, a := range m.Actors {
		for _, slot := range a.Cleared {
			f.env.Vars[slot] = 0
		}
		for j, slot := range a.Spawn.Slots {
			f.env.Vars[slot] = builds[i].values[j]
		}
		f.env.Vars[a.HP], f.alive = Untiring, f.alive|a.Bit
	}
}

// Open flips for ties and starts the first round of a duel that [Fight.Spar] set up.
func (f *Fight) Open() { f.open() }

// A Progress is how far a creature is into its turn. The zero Progress is the start.
type Progress struct {
	taken, allowed uint8
	owed           owedHits
}

// owedHits are the repeats of a move that are still to land, each in a step of its own.
type owedHits struct {
	move          *compile.Move
	count, target uint8
	taken         uint8 // actions before the move, in its turn
}

// putOffRepeats keeps a move's further hits for later steps where they do not depend on this one,
// so that a walk adds their branches and does not multiply them. It returns how many land now.
func (f *Fight) putOffRepeats(a *compile.Actor, m *compile.Move, targets []uint8, repeats float64) float64 {
	if m.Once.Roll != nil || len(a.Bonus) > 0 || len(targets) != 1 || bits.OnesCount64(m.Reach) != 1 || repeats > MaxRepeats {
		return repeats
	}
	f.owed = owedHits{m, uint8(repeats) - 1, targets[0], f.taken}
	return 1
}

// Progress returns how far the current turn has got. After a turn's last step it is zero again.
func (f *Fight) Progress() Progress { return Progress{f.taken, f.allowed, f.owed} }

// StepFrom plays one step of a sparring creature's turn from the given point, with the other's turn still to come.
func (f *Fight) StepFrom(creature int, at Progress) {
	f.order = append(f.ownOrder[:0], uint8(creature), uint8(1-creature))
	f.round, f.taken, f.allowed = 1, at.taken, at.allowed
	if owed := at.owed; owed.move != nil {
		f.env.Vars[f.plan.TurnActions] = float64(owed.taken)
		f.hitInTurn(f.current(), owed.move, []uint8{owed.target}, 1)
		if owed.count--; owed.count > 0 {
			f.owed = owed
		}
		if f.over() {
			f.settle(f.current(), "taking its turn")
		}
		return
	}
	if at.allowed > 0 {
		f.phase = acting
	}
	f.env.Vars[f.plan.TurnActions] = float64(at.taken)
	f.Step()
}

// Resource returns what the build starts with of one of its member's Resources.
func (b Build) Resource(index int) float64 { return b.values[1+index] }
