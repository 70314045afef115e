package rulesets_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/steelyard/steelyard/internal/baseline"
	"github.com/steelyard/steelyard/internal/combat"
	"github.com/steelyard/steelyard/internal/odds"
	"github.com/steelyard/steelyard/internal/rules"
	"github.com/steelyard/steelyard/internal/testenv"
	"github.com/steelyard/steelyard/rulesets"
)

// Each creature fights the next in the list, so that every one both attacks and is attacked.
func TestEveryCreatureFightsAtEveryLevelInEveryMode(t *testing.T) {
	testenv.Slow(t)
	for _, name := range rulesets.Names() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			plain := load(t, name)
			games := []game{plain}
			for _, mode := range plain.Modes.Names() {
				games = append(games, plain.with(mode))
			}
			creatures := plain.Creatures.All()
			for _, g := range games {
				for i, creature := range creatures {
					foe := creatures[(i+1)%len(creatures)]
					for at, level := range lowMiddleHigh(creature) {
						g.spawnAndFight(fmt.Sprint(rules.LooseName(creature.Name), "@", level), fmt.Sprint(rules.LooseName(foe.Name), "@", lowMiddleHigh(foe)[at]))
					}
				}
			}
		})
	}
}

func lowMiddleHigh(creature *rules.Template) []float64 {
	if creature.Levels == nil {
		return []float64{1, 1, 1}
	}
	low, high := creature.Levels.Low, creature.Levels.High
	return []float64{low, float64(int(low+high) / 2), high}
}

func (g game) spawnAndFight(creature, foe string) {
	g.t.Helper()
	sheet := g.sheet(creature)
	must(sheet.Slots(g.Ruleset))(g.t)
	if hp := must(sheet.Dist(sheet.Creature.Stat(rules.HP)))(g.t); hp.Min() < 1 {
		g.t.Errorf("%s can spawn with %v hp", creature, hp.Min())
	}
	f := combat.NewFight(g.plan(creature+" vs "+foe), combat.Mode{Direct: true})
	for i := range uint64(3) {
		f.Seed(odds.DefaultSeed, i)
		if odds.PlayThrough(f); f.Err() != nil {
			g.t.Fatalf("%s vs %s: %v", creature, foe, f.Err())
		}
	}
}

func TestEveryParamAndModeIsExplained(t *testing.T) {
	for _, name := range []string{"collide", "srd5", "starter", "wizard"} {
		g := load(t, name)
		for _, param := range g.Params.All() {
			if param.Doc == "" || param.Max-param.Min > 1e9 {
				t.Errorf("%s: param %s needs a doc, a min and a max to be a slider", name, param.Name)
			}
		}
		if slices.ContainsFunc(g.Modes.All(), func(m *rules.Mode) bool { return m.Doc == "" }) {
			t.Errorf("%s: a mode has no doc", name)
		}
	}
}

func TestLaddersAllocateNothingPerFight(t *testing.T) {
	for name, fight := range map[string]string{"starter": "party vs crypt", "collide": "party vs AtmaWeapon"} {
		f := combat.NewFight(load(t, name).at(20).plan(fight), combat.Mode{})
		play := func() {
			for i := range uint64(200) {
				f.Seed(odds.DefaultSeed, i)
				odds.PlayThrough(f)
			}
		}
		// AllocsPerRun plays them once beforehand, which builds the tables that they draw from. Its mean is rounded down, past a stray one of the runtime's.
		if allocations := testing.AllocsPerRun(3, play); allocations != 0 || f.Err() != nil {
			t.Errorf("%s: 200 fights made %v allocations, error %v", name, allocations, f.Err())
		}
	}
}

func BenchmarkLoad(b *testing.B) {
	for _, name := range rulesets.Names() {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				load(b, name)
			}
			baseline.Exact.Compare(b, 1)
		})
	}
}
