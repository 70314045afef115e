package steelyard_test

import (
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/steelyard/steelyard"
)

// Saves of released formats. They are never regenerated: a change that stops one opening breaks players' games.
const (
	fightSave    = "testdata/saves/fight-1.json"
	creatureSave = "testdata/saves/creature-1.json"
)

func TestRestoredFightGoesOnTheSame(t *testing.T) {
	for _, c := range []struct{ ruleset, left, right string }{
		{keepFile, "twin wisp", "wisp briar"},
		{partyFile, "knight@10 mage@10 cleric@10", "ogre@10 spider@10 spider@10"},
		{"starter", "party@9", "wanderers@9"},
		{"diku", "warrior@10", "mob@10"},
	} {
		r, random := must(steelyard.Load(c.ruleset)), rand.NewPCG(5, 6)
		party := must(r.SpawnGroup(c.left, random))
		for range 2 {
			f := must(r.NewFight(party, must(r.SpawnGroup(c.right, random))))
			for steps := 0; f.Outcome() == steelyard.Ongoing && steps < 30 && !t.Failed(); steps++ {
				restored, same := must(r.RestoreFight(must(f.Save()))), *random
				expect(t, c.ruleset+": events", slices.Clone(must(restored.Step(&same))), slices.Clone(must(f.Step(random))))
				expect(t, c.ruleset+": save", string(must(restored.Save())), string(must(f.Save())))
			}
			expect(t, c.ruleset+": outcome", must(r.RestoreFight(must(f.Save()))).Outcome(), f.Outcome())
			for i := range party {
				party[i] = must(r.RestoreCreature(must(f.Creature(i).Save())))
			}
		}
	}
}

func TestReleasedSavesOpen(t *testing.T) {
	// Reordered kinds and a new status move every number that a save might wrongly have relied on.
	text := string(must(os.ReadFile(keepFile)))
	patched := strings.NewReplacer("[fire, ice]", "[acid, ice, fire]", "statuses:\n", "statuses:\n  blessed: {turns: 1}\n").Replace(text)
	for _, text := range []string{text, patched} {
		r := must(steelyard.LoadFS(fstest.MapFS{"keep.yaml": {Data: []byte(text)}}, "keep.yaml"))
		f := must(r.RestoreFight(must(os.ReadFile(fightSave))))
		expect(t, "round and turn", []int{f.Round(), f.Current()}, []int{2, 0})
		expect(t, "choices", choices(f), "blast[1 2] mend[0] slash[1 2] smite[1 2] ward[0] daze[1 2] gamble[1 2]")
		expect(t, "ward", f.Creature(0).Statuses(), []steelyard.Status{{Name: "warded", Stacks: 1, Turns: -1, Absorb: 5}})
		expect(t, "rolled stats", []float64{f.Creature(1).MaxHP(), f.Creature(1).Stat("half"), f.Creature(2).MaxHP()}, []float64{64, 32, 11})
		element, _ := r.KindName(f.Creature(1).Stat("element"))
		expect(t, "element", element, "ice")
		must(f.Act("slash", 1, nil)) // the last of two actions; then a fiery curse does 2 and burning 1
		expect(t, "wisp", []float64{f.HP(1), float64(f.Current())}, []float64{61 - 10 - 2 - 1, 1})

		hero := must(r.RestoreCreature(must(os.ReadFile(creatureSave))))
		expect(t, "hero", []any{hero.String(), hero.HP(), hero.Resources()["mana"]}, []any{"hero@3:power=12", 41.0, 7.0})
	}
}

func TestBadSavesAreRefused(t *testing.T) {
	r, good := must(steelyard.Load(keepFile)), string(must(os.ReadFile(fightSave)))
	for _, c := range [][3]string{
		{`"format": 1`, `"format": 2`, "needs a later Steelyard"},
		{`"format": 1,`, ``, "no format"},
		{`"round"`, `"ronud"`, `unknown field "ronud"`},
		{`"round": 2`, `"round": -1`, "the round must be"},
		{`"round": 2`, `"round": 0`, "before round 1"},
		{`[0, 1, 2]`, `[0, 1, 1]`, "each of the creatures"},
		{`[0, 1, 2]`, `[0, 1, 99]`, "each of the creatures"},
		{`"round": 2`, `"round": 2, "turn": 3`, "the turn must be"},
		{`"actions_taken": 1`, `"actions_taken": 2`, "fewer than it allows"},
		{`"twin"`, `"twni"`, `did you mean "twin"`},
		{`"hp": 61`, `"hp": 1.5`, "whole number"},
		{`"hp": 61,`, ``, "needs hp"},
		{`"mana": 6`, `"mana": -6`, "less than 0"},
		{`"mana": 6`, `"rage": 6`, `no resource "rage"`},
		{`"element": "ice"`, `"element": "mud"`, "under kinds"},
		{`"element": "ice"`, `"colour": 1`, `no stat "colour"`},
		{`"burning"`, `"cursed"`, "listed twice"},
		{`"warded"`, `"wet"`, `no status "wet"`},
		{`"stacks": 1`, `"stacks": 0`, "stacks from 1"},
		{`"hex": 3`, `"hex": -3`, "cooldown of hex"},
	} {
		if _, err := r.RestoreFight([]byte(strings.Replace(good, c[0], c[1], 1))); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%s for %s: got %v", c[1], c[0], err)
		}
	}
}

// Whatever opens must play, and save to something that opens.
func FuzzRestoreFight(f *testing.F) {
	r := must(steelyard.Load(keepFile))
	f.Add(must(os.ReadFile(fightSave)))
	f.Add(must(opened("hero", "puddle").Save()))
	f.Fuzz(func(t *testing.T, save []byte) {
		fight, err := r.RestoreFight(save)
		for steps := 0; err == nil && steps < 8; steps++ {
			if _, err := r.RestoreFight(must(fight.Save())); err != nil {
				t.Fatal(err)
			}
			fight.Choices(0)
			_, err = fight.Step(rand.NewPCG(1, uint64(steps)))
		}
	})
}
