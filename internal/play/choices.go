package play

import (
	"math/bits"
	"slices"

	"github.com/steelyard/steelyard/internal/combat"
	"github.com/steelyard/steelyard/internal/compile"
)

// A move is a [combat.Choice] in few bytes, for the creature whose turn it is.
type move struct {
	offer  int16 // an index of its Offers, or one of the constants
	target int8  // a creature's index, or everyone
}

const (
	wait     = -1
	byList   = -2 // its list decides
	everyone = -1 // all the candidates, or whomever the action's own aim takes
)

// choice returns what a move stands for, and false if the list is to decide.
func (m move) choice(f *combat.Fight) (combat.Choice, bool) {
	if m.offer < 0 {
		return combat.Choice{}, m.offer == wait
	}
	c := combat.Choice{Offer: &f.Matchup().Actors[f.Current()].Offers[m.offer]}
	if m.target == everyone {
		c.Targets, _ = f.Reach(c.Offer)
	} else {
		c.Targets = 1 << m.target
	}
	return c, true
}

func (m move) take(f *combat.Fight) {
	if c, chosen := m.choice(f); chosen {
		f.Take(c)
	} else {
		f.Step()
	}
}

// movesAt returns all that a player can do at a choice, with waiting last.
func movesAt(f *combat.Fight) (moves []move) {
	a := f.Matchup().Actors[f.Current()]
	for _, c := range f.Choices(nil, a.Index) {
		offer := int16(0)
		for &a.Offers[offer] != c.Offer {
			offer++
		}
		o := &c.Offer.Option
		for rest := c.Targets; rest != 0 && !o.Move.Many; rest &= rest - 1 {
			moves = append(moves, move{offer, int8(bits.TrailingZeros64(rest))})
		}
		if o.Move.Many || aimsAgain(o) && bits.OnesCount64(c.Targets) > 1 {
			moves = append(moves, move{offer, everyone})
		}
	}
	return append(moves, move{offer: wait})
}

// aimsAgain reports whether an option may pick targets after its first, so that naming one is not the same as aiming.
func aimsAgain(o *compile.Option) bool {
	m := o.Move
	return !m.Repeat.Is(1) || m.TargetCount != nil || len(m.Then) > 0 || o.Ladder != nil
}

// outdoesChoices reports whether a's list may do something that no choice does: fall through when an action's own
// condition is rolled and fails, spare some of an area's targets, or aim later hits in its own way.
// Following the list is then one more choice, so that best play is never below it.
func outdoesChoices(m *compile.Matchup, a *compile.Actor) bool {
	isRolled := func(s compile.Scalar) bool { return s.Kind == compile.Rolled }
	rolls := func(c *compile.Condition) bool { return isRolled(c.Once) || slices.ContainsFunc(c.Each, isRolled) }
	for i, offer := range a.Offers {
		twice := slices.ContainsFunc(a.Offers[:i], func(earlier compile.Offer) bool { return earlier.Action == offer.Action })
		if twice || slices.ContainsFunc(offer.Option.Conditions, rolls) {
			return true
		}
	}
	for _, entry := range a.Actions {
		for i := range entry.Options {
			o := &entry.Options[i]
			several := bits.OnesCount64(o.Move.Kin) > 1
			if o.Ladder != nil || several && (o.Selective && (o.Move.Many || aimsAgain(o)) || o.Aim != o.Move.Aim && (m.Declared || aimsAgain(o))) {
				return true
			}
		}
	}
	return false
}

// anyOf draws a whole number below count, without touching the dice if there is but one.
func anyOf(f *combat.Fight, count int) int {
	if count == 1 {
		return 0
	}
	return f.Below(count)
}

// oneOf draws one member of a set.
func oneOf(f *combat.Fight, set uint64) uint64 {
	for range anyOf(f, bits.OnesCount64(set)) {
		set &= set - 1
	}
	return set & -set
}
