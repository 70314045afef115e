package steelyard_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"math/rand/v2"
	"testing/fstest"

	"github.com/steelyard/steelyard"
)

// arena stands in for a game's embedded files. Its damage is fixed, so the examples can be followed by eye.
var arena = fstest.MapFS{"steelyard.yaml": {Data: []byte(`
format: 1
params:
  fury: 1
modes:
  nightmare: {fury: 3}
creatures:
  hero:
    stats:
      hp: 30
    resources:
      mana: 5
    actions: [slash, firebolt]
  rat:
    stats:
      hp: 4 * level
    actions: [bite]
actions:
  slash:
    damage: 6
  firebolt:
    cost: {mana: 5}
    damage: 12
  bite:
    damage: fury * self.level
`)}}

// A fight in which the game chooses the hero's moves, and the rat follows its priority list.
func Example() {
	rules, err := steelyard.LoadFS(arena, "steelyard.yaml")
	if err != nil {
		log.Fatal(err)
	}
	random := rand.NewPCG(1, 2)
	hero, _ := rules.Spawn("hero", random)
	rat, _ := rules.Spawn("rat@4", random)
	fight, err := rules.NewFight([]*steelyard.Creature{hero}, []*steelyard.Creature{rat})
	if err != nil {
		log.Fatal(err)
	}

	for fight.Outcome() == steelyard.Ongoing {
		var events []steelyard.Event
		if fight.Current() == 0 {
			choices := fight.Choices(0)
			choice := choices[len(choices)-1] // a real game would ask the player
			events, err = fight.Act(choice.Action, choice.Targets[0], random)
		} else {
			events, err = fight.Step(random)
		}
		if err != nil {
			log.Fatal(err)
		}
		for _, e := range events {
			if e.Kind == steelyard.Hit {
				fmt.Printf("%s: %s for %v\n", fight.Creature(e.Actor).Name(), e.Cause, e.Amount)
			}
		}
	}
	hero = fight.Creature(0) // wounded, for the next fight
	fmt.Println(fight.Outcome(), hero.HP(), hero.Resources())
	// Output:
	// hero: firebolt for 12
	// rat: bite for 4
	// hero: slash for 6
	// win 26 map[mana:0]
}

func ExampleError() {
	_, err := steelyard.LoadFS(fstest.MapFS{"game.yaml": {Data: []byte("format: 1\ncreatuers: {}\n")}}, "game.yaml")
	if fault, ok := errors.AsType[*steelyard.Error](err); ok {
		fmt.Println(fault.Problems[0].File, fault.Problems[0].Line, fault.Problems[0].Column)
	}
	// Output: game.yaml 2 1
}

func ExampleRuleset_With() {
	rules, _ := steelyard.LoadFS(arena, ".")
	nightmare, _ := rules.With(steelyard.Setup{Modes: []string{"nightmare"}})
	fmt.Println(rules.Params(), nightmare.Params())
	// Output: map[fury:1] map[fury:3]
}

func ExampleRuleset_SpawnRecord() {
	rules, _ := steelyard.Load("diku")
	guard, err := rules.SpawnRecord(steelyard.Record{Name: "the gate guard", Fields: map[string]string{
		"level": "10", "hp": "1d1+120", "thac0": "10", "ac": "20", "damage": "1d8+2",
		"exp": "9000", "gold": "500", "affect": "0", "flag_words": "1",
	}}, nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(guard, guard.HP(), guard.Stat("thac0"))
	// Output: the gate guard@10 121 10
}

func ExampleRuleset_Scale() {
	rules, _ := steelyard.Load("starter")
	swaps, _ := rules.Scale("ember", steelyard.ScaleOptions{Level: 1})
	for _, swap := range swaps {
		fmt.Printf("tier %d %s %.0f%%\n", swap.Tier, swap.Ability, 100*swap.P)
	}
	fmt.Println("this time, a spell of", swaps.Roll(nil).Class)
	// Output:
	// tier 0 ember 80%
	// tier 1 ember 10%
	// tier 1 scorch 10%
	// this time, a spell of fire
}

func ExampleRuleset_Odds() {
	rules, _ := steelyard.Load("examples/rulesets/duel.yaml")
	odds, _ := rules.Odds(context.Background(), "knight vs ogre", steelyard.OddsOptions{})
	fmt.Printf("%s: wins %.6f in %.2f rounds\n", odds.Method, odds.Win, odds.MeanRounds)
	// Output: exact: wins 0.480854 in 20.73 rounds
}

func ExampleFight_Resolve() {
	rules, _ := steelyard.LoadFS(arena, ".")
	heroes, _ := rules.SpawnGroup("hero", nil)
	rats, _ := rules.SpawnGroup("rat@1 rat@5", nil)
	fight, _ := rules.NewFight(heroes, rats)

	events, _ := fight.Resolve(0, "firebolt", 2, nil)
	for _, e := range events {
		fmt.Println(e.Kind, e.Amount, e.Left)
	}
	_, err := fight.Resolve(0, "firebolt", 2, nil)
	fmt.Println(errors.Is(err, steelyard.ErrUnusable), err)
	// Output:
	// used 0 0
	// paid 5 0
	// hit 12 8
	// true the action cannot be used: the cost of firebolt stops hero@1
}

func ExampleFight_Save() {
	rules, _ := steelyard.LoadFS(arena, ".")
	heroes, _ := rules.SpawnGroup("hero", nil)
	rats, _ := rules.SpawnGroup("rat@5", nil)
	fight, _ := rules.NewFight(heroes, rats)
	_, _ = fight.Resolve(0, "slash", 1, nil)

	save, _ := fight.Save()
	fight, _ = rules.RestoreFight(save)
	fmt.Println(fight.HP(1))
	// Output: 14
}
