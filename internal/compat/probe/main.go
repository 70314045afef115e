// Probe is a program written against the first release's Go API. Compat builds it against each release and against the checkout.
//
//	probe names    print the names in the built-in rulesets
//	probe save     play fights, and print a save of each step
//	probe open     read those saves, and print what is in them
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"math/rand/v2"
	"os"

	"github.com/steelyard/steelyard"
	"github.com/steelyard/steelyard/rulesets"
)

const (
	seeds = 3
	steps = 25
)

var fights = []struct {
	ruleset, left, right string
	exact                bool // small enough to solve from the creatures as they stand
}{
	{"testdata/keep.yaml", "hero twin", "wisp briar slime", false},
	{"examples/rulesets/party.yaml", "knight@10 mage@10 cleric@10", "ogre@10 spider@10 spider@10", false},
	{"examples/rulesets/party.yaml", "knight@1", "spider@1", true},
	{"rulesets/starter/steelyard.yaml", "party@9+potion", "wanderers@9", false},
	{"rulesets/diku/steelyard.yaml", "warrior@10", "mob@10:ac=0", true},
	{"rulesets/rom/steelyard.yaml", "mob@20+spec_cast_mage", "mob@22", false},
	{"rulesets/collide/steelyard.yaml", "party@30", "Ifrit@30", false},
	{"rulesets/wizard/steelyard.yaml", "storm@160", "mob@160", false},
}

type save struct {
	Name, Ruleset string
	Exact         bool
	Fight         []byte
	Creatures     [][]byte
}

func main() {
	questions := map[string]func() any{"names": names, "save": saveFights, "open": openSaves}
	if len(os.Args) != 2 || questions[os.Args[1]] == nil {
		log.Fatal("usage: probe names|save|open")
	}
	check(json.NewEncoder(os.Stdout).Encode(questions[os.Args[1]]()))
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func names() any {
	offers := map[string]bool{}
	for _, name := range rulesets.Names() {
		r := must(steelyard.Load(name))
		offers[name] = true
		for _, creature := range r.Creatures() {
			offers[name+" > creature "+creature] = true
		}
		for param := range r.Params() {
			offers[name+" > param "+param] = true
		}
	}
	return map[string]any{"offers": offers}
}

func saveFights() any {
	var saves []save
	for _, c := range fights {
		r := must(steelyard.Load(c.ruleset))
		for seed := range uint64(seeds) {
			random := rand.NewPCG(seed, 0)
			f := must(r.NewFight(must(r.SpawnGroup(c.left, random)), must(r.SpawnGroup(c.right, random))))
			for step := range steps {
				name := fmt.Sprintf("%s %s vs %s, seed %d, step %d", c.ruleset, c.left, c.right, seed, step)
				s := save{Name: name, Ruleset: c.ruleset, Exact: c.exact && step == 2, Fight: must(f.Save())}
				left, right := f.Sides()
				for i := range left + right {
					s.Creatures = append(s.Creatures, must(f.Creature(i).Save()))
				}
				saves = append(saves, s)
				if f.Outcome() != steelyard.Ongoing {
					break
				}
				must(f.Step(random))
			}
		}
	}
	return saves
}

// openSaves gives, for each save, what it holds or why it was refused.
func openSaves() any {
	var saves []save
	check(json.NewDecoder(os.Stdin).Decode(&saves))
	loaded, found := map[string]*steelyard.Ruleset{}, map[string]any{}
	for _, s := range saves {
		if loaded[s.Ruleset] == nil {
			loaded[s.Ruleset] = must(steelyard.Load(s.Ruleset))
		}
		contents, err := open(loaded[s.Ruleset], s)
		if err != nil {
			contents = err.Error()
		}
		found[s.Name] = contents
	}
	return found
}

func open(r *steelyard.Ruleset, s save) (any, error) {
	f, err := r.RestoreFight(s.Fight)
	if err != nil {
		return nil, err
	}
	// Saving again shows what the API does not, such as cooldowns. Only the number of the format may change.
	var again map[string]any
	check(json.Unmarshal(must(f.Save()), &again))
	delete(again, "format")
	contents := map[string]any{"saved_again": again, "round": f.Round(), "current": f.Current(), "outcome": f.Outcome()}
	var creatures []*steelyard.Creature
	for i, data := range s.Creatures {
		c, err := r.RestoreCreature(data)
		if err != nil {
			return nil, err
		}
		creatures = append(creatures, c)
		contents[fmt.Sprint("creature_", i)] = map[string]any{"alone": describe(c), "in_fight": describe(f.Creature(i)), "choices": f.Choices(i)}
	}
	if s.Exact {
		odds, err := r.OddsBetween(context.Background(), creatures[:1], creatures[1:], steelyard.OddsOptions{Method: steelyard.Exact})
		if err != nil {
			return nil, err
		}
		contents["odds"] = odds
	}
	for step := 0; step < steps && f.Outcome() == steelyard.Ongoing && err == nil; step++ {
		_, err = f.Step(rand.NewPCG(1, uint64(step)))
	}
	return contents, err
}

func describe(c *steelyard.Creature) any {
	return map[string]any{
		"text": c.String(), "level": c.Level(), "hp": c.HP(), "max_hp": c.MaxHP(),
		"stats": c.Stats(), "resources": c.Resources(), "statuses": c.Statuses(),
	}
}
