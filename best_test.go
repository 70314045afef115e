package steelyard_test

import (
	"bytes"
	"errors"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/steelyard/steelyard"
)

func fightOf(t *testing.T, file string, random rand.Source, sides ...[]string) *steelyard.Fight {
	t.Helper()
	rules, err := steelyard.Load("examples/rulesets/" + file)
	if err != nil {
		t.Fatal(err)
	}
	var creatures [2][]*steelyard.Creature
	for side, names := range sides {
		for _, name := range names {
			c, err := rules.Spawn(name, random)
			if err != nil {
				t.Fatal(err)
			}
			creatures[side] = append(creatures[side], c)
		}
	}
	fight, err := rules.NewFight(creatures[0], creatures[1])
	if err != nil {
		t.Fatal(err)
	}
	return fight
}

// followAdvice plays a fight out with one side advised, and returns the first advice.
func followAdvice(t *testing.T, fight *steelyard.Fight, left bool, steps int, random rand.Source) (first *steelyard.Advice) {
	t.Helper()
	for fight.Outcome() == steelyard.Ongoing {
		var err error
		if current := fight.Current(); current == steelyard.Nobody || fight.Place(current).Left != left {
			_, err = fight.Step(random)
		} else if advice, adviceErr := fight.Best(t.Context(), steelyard.BestOptions{Steps: steps}); adviceErr != nil {
			err = adviceErr
		} else {
			if first == nil {
				first = &advice
			}
			if advice.Action == "" {
				_, err = fight.Wait(random)
			} else {
				_, err = fight.Act(advice.Action, advice.Target, random)
			}
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return first
}

func TestBestChoiceIsExactInASmallFight(t *testing.T) {
	random := rand.NewPCG(1, 2)
	fight := fightOf(t, "summon.yaml", random, []string{"knight"}, []string{"necromancer"})
	if _, err := fight.Best(t.Context(), steelyard.BestOptions{}); !errors.Is(err, steelyard.ErrUnusable) {
		t.Errorf("before anybody's turn: %v", err)
	}
	if _, err := fight.Step(random); err != nil {
		t.Fatal(err)
	}
	before, _ := fight.Save()
	advice, err := fight.Best(t.Context(), steelyard.BestOptions{})
	if after, _ := fight.Save(); err != nil || !advice.Exact || advice.Action != "cleave" || advice.Target != 1 || math.Abs(advice.Win-0.778462782031) > 1e-11 || !bytes.Equal(before, after) {
		t.Errorf("got %+v, %v", advice, err)
	}
	odds, err := fight.Ruleset().Odds(t.Context(), "knight vs necromancer", steelyard.OddsOptions{Play: steelyard.BestPlay})
	if err != nil || odds.AtLeast || math.Abs(odds.Win-0.778462782031) > 1e-11 {
		t.Errorf("got %+v, %v", odds, err)
	}
}

// Its list wins one fight in nine. The giant goes second on either side, so the lock is sure on both.
func TestEitherSideCanBeAdvised(t *testing.T) {
	for want, sides := range map[steelyard.Outcome][][]string{steelyard.Win: {{"rogue"}, {"giant"}}, steelyard.Loss: {{"giant"}, {"rogue"}}} {
		random := rand.NewPCG(3, 4)
		fight := fightOf(t, "stunlock.yaml", random, sides...)
		if first := followAdvice(t, fight, want == steelyard.Win, 0, random); fight.Outcome() != want || !first.Exact || first.Win != 1 {
			t.Errorf("%v: %s after %+v", sides, fight.Outcome(), first)
		}
	}
}

// The lists win 28% of these fights, and best play 78%.
func TestAdviceOnASmallBudgetBeatsTheLists(t *testing.T) {
	const fights = 60
	random, wins := rand.NewPCG(5, 6), 0
	for range fights {
		fight := fightOf(t, "summon.yaml", random, []string{"knight"}, []string{"necromancer"})
		if first := followAdvice(t, fight, true, 6000, random); first.Exact {
			t.Fatal("the budget was enough to solve it")
		}
		if fight.Outcome() == steelyard.Win {
			wins++
		}
	}
	if t.Log(wins); wins < fights/2 {
		t.Errorf("it won %d of %d", wins, fights)
	}
}
