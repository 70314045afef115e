package rules

import (
	"slices"

	"github.com/steelyard/steelyard/internal/dist"
	"github.com/steelyard/steelyard/internal/formula"
)

// Rolled counts multiply line-ups: 1d6 spiders, 1d6 brutes and 1d4 casters make 144, and each would be compiled.
// A roster stands for them all. It is one line-up of everyone who may be there, with draws that leave some out.

// mostListed is how many line-ups an encounter may have before its enemies are made into rosters.
const mostListed = 64

// A Draw is one random choice within a roster. A creature is there unless some draw leaves it out.
type Draw struct {
	Chances []float64
	Absent  []uint64 // for each chance, a bit for each place in the line-up
}

// shifted returns draws whose creatures have moved some places down a line-up.
func shifted(draws []Draw, places int) []Draw {
	draws = slices.Clone(draws)
	for i := range draws {
		draws[i].Absent = slices.Clone(draws[i].Absent)
		for j := range draws[i].Absent {
			draws[i].Absent[j] <<= places
		}
	}
	return draws
}

// followedBy returns one line-up after another.
func (l Lineup) followedBy(next Lineup) Lineup {
	return Lineup{l.P * next.P, slices.Concat(l.Creatures, next.Creatures), slices.Concat(l.Draws, shifted(next.Draws, len(l.Creatures)))}
}

// firstPlaces is the set of a line-up's first few.
func firstPlaces(count int) uint64 { return 1<<count - 1 }

// mayBeLeftOut reports whether nothing hangs on these being listed, as a group's hooks and a shared resource do.
func mayBeLeftOut(lineups []Lineup) bool {
	return !slices.ContainsFunc(lineups, func(l Lineup) bool {
		return slices.ContainsFunc(l.Creatures, func(c *Creature) bool {
			return len(c.Groups) > 0 || slices.ContainsFunc(c.Resources, func(r Resource) bool { return r.Shared != "" })
		})
	})
}

// roster returns alternatives as one line-up, if they are to be and there is room.
func (m *muster) roster(alternatives []Lineup) []Lineup {
	size := 0
	for _, l := range alternatives {
		size += len(l.Creatures)
	}
	if len(alternatives) < 2 || size > m.room || !mayBeLeftOut(alternatives) {
		return alternatives
	}
	var all Lineup
	var which Draw
	for _, l := range alternatives {
		own := firstPlaces(len(l.Creatures)) << len(all.Creatures)
		which.Chances, which.Absent = append(which.Chances, l.P), append(which.Absent, firstPlaces(size)&^own)
		all = all.followedBy(l)
	}
	return []Lineup{{1, all.Creatures, append(all.Draws, which)}}
}

// rosterOfCopies returns a rolled number of copies as one line-up, or nil if they are not to be or there is no room.
func (m *muster) rosterOfCopies(one []Lineup, counts dist.Dist) []Lineup {
	one = m.roster(one)
	each, most := len(one[0].Creatures), max(0, formula.Floor(counts.Max()))
	if len(one) > 1 || len(counts) == 1 || most*float64(max(1, each)) > float64(m.room) || !mayBeLeftOut(one) {
		return nil
	}
	all := nobody[0]
	for range int(most) {
		all = all.followedBy(one[0])
	}
	var howMany Draw
	for _, o := range counts {
		there := each * int(max(0, formula.Floor(o.Value)))
		howMany.Chances, howMany.Absent = append(howMany.Chances, o.P), append(howMany.Absent, firstPlaces(len(all.Creatures))&^firstPlaces(there))
	}
	return []Lineup{{1, all.Creatures, append(all.Draws, howMany)}}
}
