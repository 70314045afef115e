package steelyard_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/steelyard/steelyard"
	"github.com/steelyard/steelyard/rulesets"
)

// A player who picks at random, in turn and out of it, is never refused a listed choice, and can save at any point.
func TestBuiltinsCanBePlayedAndSaved(t *testing.T) {
	for _, name := range rulesets.Names() {
		r, player, random := must(steelyard.Load(name)), rand.New(rand.NewPCG(1, 2)), rand.NewPCG(3, 4)
		anyone := func() *steelyard.Creature {
			return must(r.Spawn(r.Creatures()[player.IntN(len(r.Creatures()))], random))
		}
		hero := anyone()
		for range 3 {
			f := must(r.NewFight([]*steelyard.Creature{hero, anyone()}, []*steelyard.Creature{anyone(), anyone()}))
			for moves := 0; moves < 12 && f.Outcome() == steelyard.Ongoing && !t.Failed(); moves++ {
				move := anyMove(f, player)
				restored, same := must(r.RestoreFight(must(f.Save()))), *random
				expect(t, fmt.Sprint(name, ", move ", moves), slices.Clone(must(move(restored, &same))), slices.Clone(must(move(f, random))))
			}
			hero = f.Creature(0)
		}
	}
}

func anyMove(f *steelyard.Fight, player *rand.Rand) func(*steelyard.Fight, rand.Source) ([]steelyard.Event, error) {
	actor := player.IntN(4)
	choices := f.Choices(actor)
	if len(choices) == 0 || player.IntN(3) == 0 {
		return (*steelyard.Fight).Step
	}
	choice := choices[player.IntN(len(choices))]
	target := choice.Targets[player.IntN(len(choice.Targets))]
	return func(f *steelyard.Fight, random rand.Source) ([]steelyard.Event, error) {
		if actor == f.Current() {
			return f.Act(choice.Action, target, random)
		}
		return f.Resolve(actor, choice.Action, target, random)
	}
}
