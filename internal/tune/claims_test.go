package tune

import (
	"strings"
	"testing"
)

const duel = `
creatures:
  knight: {stats: {hp: 100 * level, power: 10 * level}, actions: [hit]}
  orc: {stats: {hp: "50 + chart.hp[level]", power: 10 * level}, actions: [hit]}
actions: {hit: {damage: self.power * (2d6 + 3) / 10}}
`

func TestCrossesPlateaus(t *testing.T) {
	for name, c := range map[string]struct {
		game files
		vary string
	}{
		"a column of zeros": {game(duel + `
tables: {chart: {csv: "level,hp\n1,0\n2,0\n3,0\n4,0"}}
goals: {even: {levels: 1..4, fight: knight vs orc, expect: {win: 60%..70%}}}`), "chart.hp"},
		"rows that are only read along a line": {chart("level,hp\n1,0\n9,0\n", ", between: linear", "5", "floor(chart.hp[level] / 100)", "1..1"), "chart.hp"},
		"a row that a param hides":             {files{mainFile: chart("", "", "1", "a * chart.hp[level]", "69..71")[mainFile] + "params: {a: {value: 0, min: 0, max: 2}}", "chart.csv": tens}, "a chart.hp"},
		"a long one":                           {values("a: 1", "floor(a / 20000): 1..1"), "a"},
		"a product of zeros":                   {values("a: 0, b: 0", "a * b: 11..13"), "a b"},
		"the least of three":                   {values("a: 1, b: 1, c: 1", "min(a, b, c): 4..5"), "a b c"},
		"two thresholds":                       {values("a: 1, b: 10", "a > 4 and b < 3: 1..1"), "a b"},
		"a pocket between two steps":           {values("a: 1", "a > 2.9 and a < 3.4: 1..1"), "a"},
		"one setting of a grid":                {values("a: {value: 1, min: 1, max: 30, step: 1}, b: {value: 1, min: 1, max: 30, step: 1}", "a == 17 and b == 23: 1..1"), "a b"},
		"a goal that only both can break":      {values("a: 1, b: 1", "a: 4..6", "b: 4..6", "a < 3 or b < 3 or a > b + 0.5: 1..1"), "a b"},
		"a number shared by an alias":          {values("a: &n 1, b: *n", "b: 4..6"), "a"},
	} {
		if result, after := c.game.tune(t, vary(strings.Fields(c.vary)...)); after.missed(t) != nil {
			t.Errorf("%s: got %+v and %+v", name, result.Changes, result.Obstacles)
		}
	}
}

func TestMovesTwoNumbersTogetherOutOfAHollow(t *testing.T) {
	t.Parallel()
	f := game(`
params:
  boss_hp: {value: 1, min: 0.1, max: 10}
  boss_atk: {value: 1, min: 0.1, max: 10}
creatures:
  hero: {stats: {hp: 600, atk: 120}, actions: [attack]}
  boss:
    stats: {hp: 1000 * boss_hp, atk: 60 * boss_atk, initiative: 1}
    actions: [{use: slam, when: self.hp < self.max_hp / 2}, attack]
actions:
  attack: {aim: random, damage: "chance(95%) * self.atk * randint(8, 12) / 10"}
  slam: {like: attack, target: enemies, aim: null}
goals: {boss: {fight: hero hero hero hero vs boss, expect: {win: 70%..85%, rounds: 5..12}}}`)
	if result, after := f.tune(t, vary("boss_hp", "boss_atk")); after.missed(t) != nil {
		t.Errorf("got %v and %+v", result.Params, result.Obstacles)
	}
}

func TestTellsProvedFromNotFound(t *testing.T) {
	const die = "{value: 1, min: 1, max: 6, step: 1}"
	for _, c := range []struct {
		game       files
		vary, kind string
		proved     bool
		evidence   string
	}{
		{values("a: 1, b: 1", "a + b: 10..12", "a + b: 20..22"), "a b", Conflict, true, "at least 20 for one and at most 12 for the other"},
		{values("a: 1", "a: 10..12", "2 * a: 40..44"), "a", Conflict, false, "was met only"},
		{values("a: 1, b: 1", "a + b: 10..12", "b + a: 20..22"), "a b", OutOfReach, false, "meets it, but then"},
		{values("a: "+die+", b: "+die, "a * b: 7..7"), "a b", "", true, "36 in all"},
		{values("a: 1, b: 1", "a: 0..2", "b: 4..6"), "a", Unaffected, true, "none of the rules that g2 draws on reads a"},
		{game("params: {a: 1}\ngoals: {g: {value: a, expect: {mean: 0..}}, h: {value: a, set: {a: 2}, expect: {mean: 3..}}}"), "a", Unaffected, true, "reads a"},
		{chart(tens, "", "5..6", "chart.hp[level]", "45..55"), "chart.hp[1..5]", Unaffected, true, "without reading any varied row"},
		{values("a: 1", "a == 123.456: 1..1"), "a", OutOfReach, false, "mean stayed at 0"},
		{values("a: {value: 1, max: 5}", "a: 10..12"), "a", Limit, false, "to 5"},
	} {
		result, _ := c.game.tune(t, vary(strings.Fields(c.vary)...))
		if len(result.Obstacles) == 0 {
			t.Fatalf("no obstacle in %s", c.game[mainFile])
		}
		o := result.Obstacles[0]
		if c.kind != "" && o.Kind != c.kind || o.Proved != c.proved || !strings.Contains(strings.Join(o.Evidence, "\n"), c.evidence) {
			t.Errorf("got %+v for %s", o, c.game[mainFile])
		}
	}
}
