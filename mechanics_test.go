package steelyard_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/steelyard/steelyard"
	"github.com/steelyard/steelyard/internal/rulegen"
	"github.com/steelyard/steelyard/internal/testenv"
)

func loadText(text string) *steelyard.Ruleset {
	return must(steelyard.LoadFS(fstest.MapFS{"steelyard.yaml": {Data: []byte("format: 1\n" + text)}}, "steelyard.yaml"))
}

// anyCall returns one of the calls that a game could make on a fight as it stands.
func anyCall(f *steelyard.Fight, random *rand.Rand) func(*steelyard.Fight, rand.Source) ([]steelyard.Event, error) {
	actor, kind := f.Current(), random.IntN(8)
	if kind == 0 {
		actor = random.IntN(f.Len())
	}
	if actor == steelyard.Nobody || kind > 3 || len(f.Choices(actor)) == 0 {
		return (*steelyard.Fight).Step
	}
	choices := f.Choices(actor)
	c := choices[random.IntN(len(choices))]
	target := c.Targets[random.IntN(len(c.Targets))]
	return func(f *steelyard.Fight, source rand.Source) ([]steelyard.Event, error) {
		if kind == 0 {
			return f.Resolve(actor, c.Action, target, source)
		}
		return f.Act(c.Action, target, source)
	}
}

func TestEveryMechanicSurvivesASave(t *testing.T) {
	testenv.Slow(t)
	for seed := range testenv.Count(40, 500) {
		g := rulegen.New(seed)
		text, random := g.Mechanics(), rand.NewPCG(uint64(seed), 1)
		left, right, _ := strings.Cut(strings.Split(g.Fight(), " then ")[0], " vs ")
		r := loadText(text)
		f, player := start(r, left, right, random), rand.New(rand.NewPCG(uint64(seed), 2))
		for steps := 0; steps < 25 && !t.Failed(); steps++ {
			save := must(f.Save())
			restored, err := r.RestoreFight(save)
			if err != nil {
				t.Fatalf("seed %d: %v\n%s\n%s", seed, err, save, text)
			}
			for i := range f.Len() {
				expect(t, "place", restored.Place(i), f.Place(i))
				must(r.RestoreCreature(must(f.Creature(i).Save())))
			}
			expect(t, "outcome", fmt.Sprint(restored.Outcome(), restored.Fled()), fmt.Sprint(f.Outcome(), f.Fled()))
			if f.Outcome() != steelyard.Ongoing {
				break
			}
			call, same := anyCall(f, player), *random
			expect(t, "events", slices.Clone(must(call(restored, &same))), slices.Clone(must(call(f, random))))
			expect(t, "save", string(must(restored.Save())), string(must(f.Save())))
		}
		if t.Failed() {
			t.Fatalf("seed %d, %s vs %s\n%s", seed, left, right, text)
		}
	}
}

// The answers were worked out independently of Steelyard.
func TestPlayedMechanicsMatchTheKnownOdds(t *testing.T) {
	testenv.Slow(t)
	fights := float64(testenv.Count(300, 3000))
	for _, known := range []struct {
		name, left, right string
		win               float64
	}{
		{"declared", "duelist medic", "wolf wolf", 0.465121223108},
		{"timeline", "fencer", "troll", 0.257825126065},
		{"fallen", "fighter priest", "ogre", 0.789904310550},
		{"summon", "knight", "necromancer", 0.280390506227},
	} {
		r, random, wins := must(steelyard.Load("examples/rulesets/"+known.name+".yaml")), rand.NewPCG(3, 4), 0.0
		left, right := must(r.SpawnGroup(known.left, random)), must(r.SpawnGroup(known.right, random))
		if odds := must(r.OddsBetween(t.Context(), left, right, steelyard.OddsOptions{Method: steelyard.Exact})); math.Abs(odds.Win-known.win) > 1e-11 {
			t.Errorf("%s: the odds are %.12f", known.name, odds.Win)
		}
		for range int(fights) {
			f := must(r.NewFight(left, right))
			for f.Outcome() == steelyard.Ongoing {
				must(f.Step(random))
			}
			if f.Outcome() == steelyard.Win {
				wins++
			}
		}
		if math.Abs(wins/fights-known.win) > 4*math.Sqrt(known.win*(1-known.win)/fights) {
			t.Errorf("%s: %v of %v were won", known.name, wins, fights)
		}
	}
}

func TestPlacesOfThoseWhoComeAndGo(t *testing.T) {
	r := loadText(`
creatures:
  hero: {stats: {hp: 5}, resources: {favour: {start: 0, min: -3}}, actions: [flee]}
  witch: {stats: {hp: 5, initiative: 1}, actions: [call]}
  imp: {stats: {hp: 2}}
actions:
  flee: {target: self, leave: true}
  call: {target: self, summon: {creature: imp, limit: 1}}
`)
	f := start(r, "hero", "witch", nil)
	expect(t, "before", f.Place(2), steelyard.Place{Presence: steelyard.Absent})
	for f.Outcome() == steelyard.Ongoing {
		must(f.Step(nil))
	}
	expect(t, "the imp", fmt.Sprintln(f.Len(), f.Place(2).Presence, f.Creature(2), f.HP(2)), "3 standing imp@1 2\n")
	expect(t, "the hero", f.Place(0), steelyard.Place{Left: true, Presence: steelyard.Gone})
	expect(t, "flight", f.Outcome() == steelyard.Loss && f.Fled(), true)
	expect(t, "a resource's min", must(f.Creature(0).With("favour", -9)).Resources()["favour"], -3)
}
