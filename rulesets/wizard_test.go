package rulesets_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/steelyard/steelyard/internal/combat"
	"github.com/steelyard/steelyard/internal/compile"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/odds"
)

var schools = []string{"storm", "fire", "myth", "death", "balance", "life", "ice"}

// spellMultiplier is what damage, resist and pierce together make of self's spell on target.
const spellMultiplier = "damage_multiplier(self.damage, target.resist[self.school]) * resist_multiplier(target.resist[self.school], self.pierce, self.damage)"

// Each tolerance is half the last digit that was published.
func TestWizardPublishedFigures(t *testing.T) {
	g := load(t, "wizard")
	for _, known := range []struct {
		mode, formula   string
		want, tolerance float64
	}{
		{"pve", "crit_chance(500, 500, 100)", 0.75, 1e-12},
		{"pve", "crit_chance(500, 500, 160)", 0.75, 1e-12},
		{"pve", "block_chance(500, 500, 100)", 0.25, 1e-12},
		{"pve", "crit_chance(500, 500, 100) * (1 - block_chance(500, 500, 100))", 0.5625, 1e-12},
		{"pve", "crit_multiplier(500, 500)", 1.25, 1e-12},
		{"pve", "crit_chance(600, 300, 100)", 0.86, 0.005},
		{"pve", "block_chance(600, 300, 100)", 0.14, 0.005},
		{"pve", "crit_multiplier(600, 300)", 1.4, 1e-12},
		{"pve", "crit_chance(300, 600, 100)", 0.6, 1e-12},
		{"pve", "block_chance(300, 600, 100)", 0.4, 1e-12},
		{"pve", "crit_multiplier(300, 600)", 1.14, 0.005},
		{"pve", "crit_chance(500, 0, 100)", 0.95, 1e-12},
		{"pve", "block_chance(500, 0, 100)", 0, 0},
		{"pve", "crit_multiplier(500, 0)", 2, 0},
		{"pve", "crit_chance(500, 500, 50)", 0.375, 1e-12},
		{"pve", "block_chance(500, 500, 50)", 0.125, 1e-12},
		{"pve", "crit_chance(0, 500, 100)", 0, 0},
		{"pve", "crit_chance(0, 0, 100)", 0, 0},
		{"pvp", "crit_chance(500, 500, 170)", 0.8482, 0.00005},
		{"pvp", "block_chance(500, 500, 170)", 0.0707, 0.00005},
		{"pvp", "crit_multiplier(500, 500)", 1.1667, 0.00005},

		{"knee", "damage_knee(150)", 150, 0},
		{"knee", "damage_knee(160)", 157.293, 0.0005},
		{"knee", "damage_multiplier(250, 40)", 2.89667, 0.000005},
		{"knee", "resist_knee(110)", 105.882, 0.0005},
		{"knee", "resist_multiplier(150, 30, 0)", 1 - 0.88462, 0.000005},
		{"legacy", "damage_multiplier(177, 36)", 2.77, 1e-12},
		{"legacy", "resist_multiplier(36, 30, 177)", 0.94, 1e-12},
		{"legacy", "resist_multiplier(20, 30, 177)", 1, 0},
		{"legacy", "resist_multiplier(-25, 30, 177)", 1.25, 0},
		{"pve", "resist_multiplier(-25, 30, 177)", 1.25, 0},

		{"pve", "base_pip_chance(9)", 0, 0},
		{"pve", "base_pip_chance(10)", 0.1, 1e-12},
		{"pve", "base_pip_chance(30)", 0.25, 1e-12},
		{"pve", "base_pip_chance(160)", 0.4, 1e-12},
	} {
		near(t, known.mode+" "+known.formula, g.with(known.mode).value(known.formula), known.want, known.tolerance)
	}
}

func TestWizardShadowPipPace(t *testing.T) {
	roundsAPip := func(modes ...string) float64 {
		var rounds, pips float64
		load(t, "wizard").with(modes...).watch("mob@160:hp=1e9 vs mob@160:hp=1e9", 6, func(e combat.Event) {
			switch {
			case e.Kind != combat.Changed || e.Name != "gauge":
			case e.Left == 0:
				rounds, pips = rounds+1, pips+1
			default:
				rounds++
			}
		})
		return rounds / pips
	}
	near(t, "PvE", roundsAPip(), 5.58, 0.04)
	near(t, "PvP", roundsAPip("pvp"), 6.08, 0.03)
	// 5 / (0.875 × 0.8 × 0.9) is 7.94, and the last round overshoots by about a half.
	near(t, "PvP, team, human", roundsAPip("pvp", "team", "human"), 8.4, 0.15)
}

func TestWizardHoldsAtMostSevenPips(t *testing.T) {
	held, most := map[string]float64{}, 0.0
	load(t, "wizard").watch("storm@160:actions_per_turn=0:hp=1e9 vs mob@1:actions_per_turn=0", 1, func(e combat.Event) {
		if e.Kind == combat.Changed && e.Actor.Side == compile.Left {
			held[e.Name] = e.Left
			most = max(most, held["pips"]+held["power_pips"])
		}
	})
	near(t, "pips held", most, 7, 0)
}

func TestWizardPaysForSpells(t *testing.T) {
	g := load(t, "wizard")
	// The storm casts a 3-pip spell at once, having gained a plain pip. It ends the fight.
	const sure = "storm@1:initiative=1:base_accuracy=1"
	for start, want := range map[string][]float64{ // pips and power pips left
		":pips=2":                       {0, 0},
		":pips=3:power_pips=2":          {3, 1},
		":power_pips=1":                 {0, 0},
		":power_pips=2:pip_chance=1e18": {0, 1},
		":power_pips=1:pip_chance=1e18": {0, 0},
		":power_pips=1:pip_chance=1e18:pip_conversion=1e18": {1, 0},
	} {
		left := g.sample(sure+start+" vs mob@1:hp=1", 10).Stages[0].Creatures[0].ResourcesLeft
		if !slices.Equal(left[:2], want) {
			t.Errorf("%s: left with %v, want %v", start, left[:2], want)
		}
	}
}

func TestWizardLogNamesEachRoll(t *testing.T) {
	replay := must(odds.Play(t.Context(), load(t, "wizard").plan("storm@160 vs boss@160"), odds.DefaultSeed, 1))(t)
	var rolls []formula.Roll
	for _, event := range replay.Events {
		rolls = append(rolls, event.Rolls...)
	}
	for _, name := range []string{"fizzle", "crit", "block"} {
		if !slices.ContainsFunc(rolls, func(r formula.Roll) bool { return r.Name == name }) {
			t.Errorf("no roll is called %s", name)
		}
	}
}

func TestWizardPvPParamsMoveOnlyPvP(t *testing.T) {
	g := load(t, "wizard").at(160)
	outcome := func(g game) []float64 {
		r := g.sample("storm ice vs fire boss", 100)
		hits := []float64{r.Win, r.Rounds}
		for _, c := range r.Stages[0].Creatures {
			for _, action := range c.Actions {
				hits = append(hits, action.Damage)
			}
		}
		return hits
	}
	pve, pvp, tried := outcome(g), outcome(g.with("pvp")), 0
	for _, param := range g.Params.All() {
		if !strings.HasPrefix(param.Name, "pvp_") {
			continue
		}
		tried++
		setting := fmt.Sprint(param.Name, "=", param.Min)
		if !slices.Equal(outcome(g.with(setting)), pve) {
			t.Errorf("%s moved PvE", setting)
		}
		if slices.Equal(outcome(g.with("pvp", setting)), pvp) {
			t.Errorf("%s did not move PvP", setting)
		}
	}
	between(t, "PvP params", float64(tried), 5, 100)
}

func TestWizardPvEDamageStaysNearLegacy(t *testing.T) {
	g := load(t, "wizard")
	for _, level := range []float64{1, 20, 50, 80, 120, 160} {
		soft, legacy := g.at(level), g.with("legacy").at(level)
		for _, school := range schools {
			for _, pair := range [][2]string{{school, "boss"}, {"boss", school}} {
				ratio := soft.eval(spellMultiplier, pair[0], pair[1]).Mean() / legacy.eval(spellMultiplier, pair[0], pair[1]).Mean()
				between(t, fmt.Sprintf("%s on %s at level %v", pair[0], pair[1], level), ratio, 0.9, 1.1)
			}
		}
	}
}

func TestWizardRunsOutOfRoomOnlyInLegacy(t *testing.T) {
	soft := load(t, "wizard")
	legacy := soft.with("legacy")
	for _, step := range [][2]string{{"ice@90:resist=100", "ice@90:resist=300"}, {"ice@130:damage=200", "ice@130:damage=300"}} {
		win := func(g game, hero string) float64 { return g.sample(hero+" vs mob@160", 500).Win }
		between(t, "legacy, "+step[0], win(legacy, step[0]), 0.01, 0.99)
		near(t, "legacy, "+step[1], win(legacy, step[1]), win(legacy, step[0]), 0)
		between(t, "the worth of "+step[1], win(soft, step[1])-win(soft, step[0]), 0.2, 1)
	}
}

func TestWizardPierceNeverRunsOut(t *testing.T) {
	soft := load(t, "wizard")
	// By hand: 36 × 36 / (36 + 3.5 × 36) leaves 8, against a half of 0.35 × 200.
	near(t, "Pierce equal to Resist", soft.value("resist_multiplier(36, 36, 100)"), 70.0/78, 1e-12)
	const gain = "resist_multiplier(target.resist, self.pierce + 1, 177) - resist_multiplier(target.resist, self.pierce, 177)"
	for mode, helps := range map[string]bool{"pve": true, "pvp": true, "legacy": false} {
		least := soft.with(mode).eval(gain, "storm:pierce=randint(-20,500)", "mob:resist=d10*d3*7-6").Min()
		if least > 0 != helps {
			t.Errorf("%s: the least that a point of Pierce gains is %v", mode, least)
		}
	}
}

func TestWizardSchoolsKeepTheirIdentities(t *testing.T) {
	g := load(t, "wizard")
	leaders := map[string]string{ // the school that has most of each
		"damage_a_pip * damage_multiplier(damage, 0)": "storm",
		"-hp":                                   "storm",
		"-cast_chance(base_accuracy, accuracy)": "storm",
		"cast_chance(base_accuracy, accuracy)":  "life",
		"hp / resist_multiplier(resist, 0, 0)":  "ice",
	}
	for _, level := range []float64{1, 40, 80, 120, 160} {
		for measure, leader := range leaders {
			most := g.at(level).stat(leader, measure)
			for _, school := range schools {
				if school != leader && g.at(level).stat(school, measure) >= most {
					t.Errorf("at level %v, %s has as much %s as %s", level, school, measure, leader)
				}
			}
		}
		for _, school := range schools {
			between(t, fmt.Sprintf("%s vs mob at level %v", school, level), g.at(level).sample(school+" vs mob", 200).Win, 0.6, 1)
		}
	}
}

func TestWizardGearTradesDamageForResist(t *testing.T) {
	g := load(t, "wizard").at(160)
	for creature, want := range map[string][2]float64{"storm": {177, 32}, "storm+striker": {217, 20}, "storm+bulwark": {137, 44}} {
		near(t, creature+" damage", g.stat(creature, "damage"), want[0], 1e-9)
		near(t, creature+" resist", g.stat(creature, "resist[fire]"), want[1], 1e-9)
	}
}
