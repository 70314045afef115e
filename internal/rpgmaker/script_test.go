package rpgmaker_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/steelyard/steelyard/internal/app"
)

// blow returns the mean damage of one use of a formula, and what the fight says that it leaves out.
// The user is a level-3 actor with 10 ATK and 60 of 100 HP, and the target enemy 1, with 4 DEF and state 2.
func blow(t testing.TB, formula string, fights int64) (float64, string) {
	t.Helper()
	session := must(open(arena(edit{
		"skill3": {"damage": damage(1, formula)}, "state2": {}, "troop1": pages(page(atStart, 0, command(0, 333, 0, 0, 2))),
		"enemy1": {"params": list(1000, 20, 0, 4, 0, 0, 1, 0), "actions": list()},
	}), "max_rounds: 1\ncreatures: {actor1: {actions: [skill3]}}"))(t)
	result := fight(t, session, "actor1@3:hp=60 vs troop1", fights, app.Setup{})
	dealt := 0.0
	for _, action := range result.Stages[0].Left.Creatures[0].Actions {
		dealt += action.Damage
	}
	return dealt, fmt.Sprint(result.Omissions())
}

func TestFormulasMeanWhatJavaScriptDoes(t *testing.T) {
	for formula, want := range map[string]float64{
		"a.atk * 4 - b.def * 2":                       32,
		"a.atk - (b.def - 1) - -2":                    9,
		"100 / (a.atk / 2) / 2":                       10,
		"(-a.atk) ** 2 + 2 ** 3 ** 2":                 612,
		"20 + -a.atk % 3":                             19,
		"0x10 + 1e1 + .5 * 2 + true":                  28,
		"a.atk ^ 0 ? 1 : 1":                           -1,
		"b.def - a.atk":                               0,
		"a.level * 5 // a comment":                    15,
		"b.level * 5 + 7":                             0,
		"(b.level || 2) * 5":                          10,
		"b.level > 0 ? 1 : 2":                         2,
		"b.level != 1 ? 1 : 2":                        1,
		"b._enemyId == 1 && a._enemyId != 1 ? 30 : 1": 30,
		"a.enemyId() + 5":                             0,
		"a.isActor() ? a.actorId() + 5 : a.enemyId()": 6,
		"a === b ? 1 : 2":                             2,
		"a.hp / a.mhp < 0.7 ? a.mhp - a.hp : 1":       40,
		"a.hpRate() * 10 + b.mp":                      26,
		"b.isStateAffected(2) * 9 + b.isStateAffected(3) + b.isStateAffected(77)": 9,
		"if (a.atk > 5) {1; 2} else {3};":                                         2,
		"if (a.atk < 5) 9":                                                        0,
		"var x = a.atk; if (b.def > 1) x *= 2; else x = 0; x++; x + 1":            22,
		"let p = 2, q; p += 3; q = p * p, q":                                      25,
		"Math.round(-2.5) + Math.max(1, a.atk, 3) + Math.floor(b.def / 3)":        9,
		"Math.sqrt(b.def) + Math.pow(a.atk, 2) + Math.abs(-b.def)":                106,
		"Math.sqrt(b.def - a.atk) + 5":                                            0,
		"Math.min(50, a.atk / a.def)":                                             50,
		"a.def / a.def + 5":                                                       0,
		"(a.atk * 9).clamp(1, 25)":                                                25,
		"$gameVariables.value(3) + $gameSwitches.value(3) + 4":                    4,
		"v[3] = 6; v[3] * 2":                                                      12,
		"$gameParty.aliveMembers().length + $gameTroop.turnCount()":               2,
		"": 0,
	} {
		got, leftOut := blow(t, formula, 1)
		if want < 0 { // it is not translated, and says so
			want = 0
			if !strings.Contains(leftOut, "could not be translated") {
				t.Errorf("%s: left out %s", formula, leftOut)
			}
		} else if leftOut != "[]" {
			t.Errorf("%s: left out %s", formula, leftOut)
		}
		near(t, formula, got, want, 0)
	}
}

func TestRandomFormulas(t *testing.T) {
	for formula, want := range map[string]float64{
		"Math.random() < 0.25 ? 40 : 0":             10,
		"Math.floor(Math.random() * 5) * 10":        20,
		"var r = Math.randomInt(21); r - r + 10":    10,
		"Math.randomInt(a.atk + 1) + Math.random()": 5.5,
	} {
		got, _ := blow(t, formula, 4000)
		near(t, formula, got, want, 0.05*want)
	}
}

func TestWhatAFormulaLosesIsNamed(t *testing.T) {
	for formula, want := range map[string]struct {
		damage float64
		says   string
	}{
		"a.atk * (4":                              {0, "not valid JavaScript"},
		"Plugin.power(a) + 5":                     {0, "no Plugin"},
		"a.atk + b.Dp":                            {0, "no Dp"},
		"$gameParty.gold() + 5":                   {0, "$gameParty.gold()"},
		"b.result().critical = true; a.atk":       {10, "part of its formula"},
		"for (;;) {}; 5":                          {0, "could not be translated"},
		"5 + v[7]":                                {0, "variable7"},
		strings.Repeat("(", 5000):                 {0, "not valid JavaScript"},
		strings.Repeat("1 + a.atk * ", 900) + "1": {0, "too long"},
		strings.Repeat("a.atk - (", 300) + "1" + strings.Repeat(")", 300): {0, "too intricate"},
	} {
		got, leftOut := blow(t, formula, 1)
		if got != want.damage || !strings.Contains(leftOut, want.says) {
			t.Errorf("%.40s: %v damage, and left out %s", formula, got, leftOut)
		}
	}
}
