package odds

import (
	"strings"
	"testing"
)

const evenAndLopsided = `
creatures:
  a:
    stats: {hp: 12 * level, power: level}
    resources: {mana: 1}
    actions: [smash, strike]
actions:
  strike: {damage: "if(chance(90%), self.power * 1d6, 0)"}
  smash: {cost: {mana: 1}, damage: self.power * 1d8}
`

func TestAutoSpendsOnExactnessWhatSamplingWouldCost(t *testing.T) {
	r := loadText(t, evenAndLopsided)
	always, never := func(*Result) bool { return true }, func(*Result) bool { return false }
	const even, lopsided = "a@1:hp=30 vs a@1:hp=30", "a@1:hp=60 vs a@1:hp=15"
	for name, c := range map[string]struct {
		fight string
		o     Options
		want  string
	}{
		"an even fight is dear to sample":     {even, Options{Among: 1000}, Exact},
		"unless a rough answer will do":       {even, Options{Among: 1000, Margin: 0.05}, Sampled},
		"a lopsided one is cheap":             {lopsided, Options{Among: 1000}, Sampled},
		"but by itself it is exact for free":  {lopsided, Options{}, Exact},
		"a verdict that is clear at once":     {even, Options{Among: 1000, Fights: 20_000, Enough: always}, Sampled},
		"a verdict that sampling cannot give": {even, Options{Among: 1000, Fights: 5000, Enough: never}, Exact},
	} {
		if got := must(Solve(t.Context(), prepare(t, r, c.fight), c.o))(t).Method; got != c.want {
			t.Errorf("%s: it is %s", name, got)
		}
	}
}

// Sixty creatures with 100 hit points each have far more states than the budget has paths.
func TestALongCrowdedFightIsNotTriedExactly(t *testing.T) {
	side := strings.Repeat("a:hp=100 ", 30)
	if mayFit(prepare(t, loadText(t, hitFor("3d6")), side+"vs "+side), budgetOf(freePaths)) {
		t.Error("the states solver would be started")
	}
}
