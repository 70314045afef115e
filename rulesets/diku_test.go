package rulesets_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/steelyard/steelyard/internal/compile"
	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/odds"
	"github.com/steelyard/steelyard/internal/rules"
)

// AddictMUD's chart: level, hit points, experience, THAC0, AC and damage.
const builderChart = `0,1,10,25,20,10,1d4+0
1,11,22,100,20,9,1d5+0
2,23,35,200,19,8,1d6+0
3,36,47,350,18,7,1d7+0
4,48,60,600,17,6,1d8+0
5,61,72,900,16,5,2d4+0
6,73,85,1500,15,4,1d8+1
7,86,97,2250,14,4,2d4+1
8,98,110,3750,13,3,2d5+1
9,111,122,6000,12,3,2d5+1
10,123,135,9000,11,2,2d6+1
11,136,147,11000,10,2,2d6+1
12,148,160,13000,9,2,2d7+1
13,161,172,16000,8,2,2d7+1
14,173,185,18000,7,1,2d8+1
15,186,197,21000,6,1,2d8+2
16,198,210,24000,5,1,2d8+2
17,211,222,28000,4,1,3d6+2
18,223,235,30000,3,0,3d6+2
19,236,247,35000,2,0,3d6+3
20,248,260,40000,1,0,3d6+4
21,261,350,50000,0,-1,3d7+4
22,351,400,60000,0,-1,3d8+4
23,401,450,70000,0,-2,3d9+3
24,451,500,90000,0,-3,3d9+3
25,501,550,100000,-1,-3,4d6+4
26,551,600,115000,-1,-4,4d6+5
27,601,650,130000,-2,-4,4d6+5
28,651,700,145000,-3,-4,4d6+5
29,701,800,160000,-3,-5,4d7+4
30,801,950,180000,-4,-5,4d8+5
31,951,1200,200000,-4,-6,4d9+5
32,1201,1500,225000,-5,-6,4d9+7
33,1501,1800,250000,-5,-7,6d7+5
34,1801,2100,280000,-6,-7,6d7+7
35,2101,2400,310000,-7,-8,6d8+6
36,2401,2700,350000,-8,-8,6d9+5
37,2701,3000,400000,-9,-9,8d7+5
38,3001,3500,450000,-10,-9,8d7+7
39,3501,4000,600000,-10,-10,8d8+5`

func TestDikuMobsFollowTheChart(t *testing.T) {
	g, rows := load(t, "diku"), strings.Split(builderChart, "\n")
	if len(rows) != 40 {
		t.Fatalf("the chart has %d rows", len(rows))
	}
	for _, row := range rows {
		var level, low, high, exp, thac0, ac, count, sides, bonus float64
		must(fmt.Sscan(strings.NewReplacer(",", " ", "d", " ", "+", " ").Replace(row), &level, &low, &high, &exp, &thac0, &ac, &count, &sides, &bonus))(t)
		for stat, want := range map[string][3]float64{
			"hp": {low, (low + high) / 2, high}, "exp": {exp, exp, exp}, "thac0": {thac0, thac0, thac0}, "ac": {ac, ac, ac},
			"damage": {count + bonus, count*(sides+1)/2 + bonus, count*sides + bonus},
		} {
			d := g.at(level).eval(stat, "mob", "")
			for i, got := range []float64{d.Min(), d.Mean(), d.Max()} {
				near(t, fmt.Sprint(stat, " at level ", level), got, want[i], 1e-9)
			}
		}
	}
	if _, err := compile.NewSheet(g.Ruleset, g.creature("mob@40")); err == nil || !strings.Contains(err.Error(), "covers level 0 to 39") {
		t.Errorf("level 40 gave %v", err)
	}
}

func TestDikuGoldFollowsTheFinalStats(t *testing.T) {
	g := load(t, "diku")
	near(t, "standard", g.stat("mob@10", "gold"), 524, 0)                // 0.25 × 129 × 8 × 1.45 × 1.4
	near(t, "overridden", g.stat("mob@10:hp=300:ac=0", "gold"), 1305, 0) // 0.25 × 300 × 8 × 1.45 × 1.5
	near(t, "by params", g.with("gold_rate=1").stat("mob@10", "gold"), 2095, 0)
	spec := must(rules.ParseSpec(diag.NewSource("creature", "mob@10:gold=5").All()))(t)
	if _, err := g.Creature(spec, rules.Casting{}); err == nil || !strings.Contains(err.Error(), "admin's rule") {
		t.Errorf("overriding gold gave %v", err)
	}
}

func TestDikuMelee(t *testing.T) {
	for _, c := range []struct {
		mode, fight     string
		hit, largestHit float64
	}{
		{"", "mob@12 vs mob@10", 12.0 / 20, 15}, // 21 - (9+2) + 2
		{"classic", "mob@12 vs mob@10", 14.0 / 20, 15},
		{"", "mob@0 vs mob@39:damage=1", 1.0 / 20, 4},
		{"", "mob@39:damage=500 vs mob@39:dex=25", 19.0 / 20, 100},
		{"", "mob@12:str=18:str_add=100 vs mob@10:dex=18", 11.0 / 20, 21}, // 21 - (9+2-3) + (2-4)
		{"", "mob@12:int=18:wis=3 vs mob@10+sanctuary", 11.0 / 20, 7},     // 21 - (9-3+6) + 2
		{"classic", "mob@30 vs mob@30+sanctuary", 19.0 / 20, 18},
		{"", "mob@12:damage=-3 vs mob@10+sanctuary", 12.0 / 20, 1},
	} {
		g := load(t, "diku").with(strings.Fields(c.mode)...)
		r := g.solve(c.fight, odds.Options{Detail: true})
		swing := r.Stages[0].Creatures[0].Actions[0]
		near(t, c.fight+": hit chance", swing.Hits/swing.Attempts, c.hit, 1e-9)
		if swing.LargestHit != c.largestHit || r.Solver != odds.Race {
			t.Errorf("%s: the largest hit is %v, by the %s solver", c.fight, swing.LargestHit, r.Solver)
		}
	}
}

func TestDikuClasses(t *testing.T) {
	g := load(t, "diku")
	for creature, want := range map[string][3]float64{ // THAC0, and the lowest and highest hit points
		"warrior@1": {20, 20, 25}, "warrior@7": {14, 80, 115}, "warrior@8": {14, 90, 130}, "warrior@30": {1, 310, 460},
		"thief@10": {16, 80, 140}, "cleric@10": {14, 60, 110}, "mage@10": {17, 40, 90}, "mage@10:con=18": {17, 70, 120},
	} {
		hp := g.eval("hp", creature, "")
		if got := [3]float64{g.stat(creature, "thac0"), hp.Min(), hp.Max()}; got != want {
			t.Errorf("%s has %v, want %v", creature, got, want)
		}
	}
	near(t, "plate and shield", g.stat("warrior@10+plate+shield", "ac"), 1, 0)
	near(t, "unarmed", g.stat("mage@10+unarmed", "damage"), 1, 1e-12)
}

func TestDikuSpecialProceduresComeOnTopOfTheSwing(t *testing.T) {
	g := load(t, "diku")
	uses := func(fight, name string) (perSwing float64, action odds.Action) {
		actions := g.sample(fight, 4000).Stages[0].Creatures[0].Actions
		for _, action = range actions {
			if action.Cause.Name == name {
				break
			}
		}
		return action.Uses / actions[0].Uses, action
	}
	const sturdy = ":hp=9999 vs mob@10:hp=400"
	bites, _ := uses("mob@9+snake"+sturdy, "bite")
	near(t, "bites", bites, 0.1, 0.005)
	casts, cast := uses("mob@12+magic_user"+sturdy, "cast")
	near(t, "casts", casts, 0.2*1.2, 0.01) // after each swing, and one round in five besides
	near(t, "the largest spell", cast.LargestHit, 7*6+7, 0)
	plain, healer := g.sample("mob@10 vs mob@10", 2000), g.sample("mob@10+healer vs mob@10", 2000)
	between(t, "what healing adds", healer.Win-plain.Win, 0.2, 1)
}

func TestDikuRewards(t *testing.T) {
	for fight, want := range map[string]float64{
		"warrior@10 vs mob@10": 3000, "warrior@8 vs mob@10": 3750, "warrior@1 vs mob@10": 6000, "warrior@30 vs mob@39": 100_000,
	} {
		plan := load(t, "diku").plan(fight)
		near(t, fight, must(plan.Rewards(plan.Matchups[0]))(t)[0].Value, want, 0)
	}
}

// The rows are worked by hand from tbaMUD's formulas.
func TestTbaMobsFollowTheFormulas(t *testing.T) {
	g := load(t, "tba")
	for creature, want := range map[string]string{
		"mob@34": "6d6+340, 5d5+5, 9, -10, 115600, 340", "mob@99": "6d6+340, 5d5+5, 9, -10, 115600, 340",
		"mob@10": "2d2+100, 1d2+1, 17, 4, 10000, 100", "mob@1": "10, 1d2, 20, 9, 100, 10",
	} {
		for i, text := range strings.Split(want, ", ") {
			stat := []string{"hp", "damage", "thac0", "ac", "exp", "gold"}[i]
			got, want := g.eval(stat, creature, ""), g.eval(text, "", "")
			if got.Min() != want.Min() || got.Max() != want.Max() {
				t.Errorf("%s of %s runs from %v to %v, unlike %s", stat, creature, got.Min(), got.Max(), text)
			}
		}
	}
}
