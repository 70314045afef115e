package combat

import (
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
	f.env.Err = nil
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
type Progress struct{ taken, allowed uint8 }

// Progress returns how far the current turn has got. After a turn's last step it is zero again.
func (f *Fight) Progress() Progress { return Progress{f.taken, f.allowed} }

// Resume makes it one sparring creature's turn, at the given point, with the other's still to come.
func (f *Fight) Resume(creature int, at Progress) {
	f.order = append(f.ownOrder[:0], uint8(creature), uint8(1-creature))
	f.round, f.taken, f.allowed = 1, at.taken, at.allowed
	if at.allowed > 0 {
		f.phase = acting
	}
	f.env.Vars[f.plan.TurnActions] = float64(at.taken)
}

// Resource returns what the build starts with of one of its member's Resources.
func (b Build) Resource(index int) float64 { return b.values[1+index] }
