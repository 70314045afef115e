package lint

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/steelyard/steelyard/internal/odds"
	"github.com/steelyard/steelyard/internal/rules"
	"github.com/steelyard/steelyard/internal/testenv"
	"github.com/steelyard/steelyard/rulesets"
)

func warningsOf(t *testing.T, name, text string) []Warning {
	t.Helper()
	r, err := rules.Load(name, rules.Options{Read: func(string) ([]byte, error) { return []byte("format: 1\n" + text), nil }})
	if err != nil {
		t.Fatal(err)
	}
	warnings, err := Warnings(t.Context(), r, odds.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return warnings
}

func TestOnlyCollideHasWarningsAmongTheBuiltIns(t *testing.T) {
	testenv.Slow(t)
	for _, name := range rulesets.Names() {
		warnings := warningsOf(t, name, "")
		surge := slices.ContainsFunc(warnings, func(w Warning) bool {
			return w.Kind == WeakerTier && strings.HasPrefix(w.Message, "ice tier 11") && strings.Contains(w.Message, "Surge")
		})
		if name == "collide" && (!surge || len(warnings) > 5) || name != "collide" && len(warnings) > 0 {
			t.Errorf("%s: got %+v", name, warnings)
		}
	}
}

// Built-ins are passed over, so each is read as the copy that init makes.
func TestNoCopyOfABuiltInLooksMisspelt(t *testing.T) {
	read := func(path string) ([]byte, error) { return fs.ReadFile(rulesets.FS(), filepath.ToSlash(path)) }
	for _, name := range rulesets.Names() {
		r, err := rules.Load(filepath.Join(name, rulesets.Main), rules.Options{Read: read})
		if err != nil {
			t.Fatal(err)
		}
		if warnings := Misspellings(r); r.Files[0].Builtin || len(warnings) > 0 {
			t.Errorf("%s: got %+v", name, warnings)
		}
	}
}

func fighter(levels, hp, damage string) string {
	return "creatures:\n  orc:\n    levels: " + levels + "\n    stats:\n      hp: " + hp + "\n    actions: [hit]\nactions:\n  hit:\n    damage: " + damage
}

func caster(mana, more string) string {
	return "creatures: {mage: {levels: 1..9, stats: {hp: 50}, resources: {mana: " + mana + "}, actions: [nova, poke]}}\n" +
		"actions: {nova: {cost: {mana: 25}, damage: 9}, poke: {damage: 1d6" + more + "}}"
}

func ladder(upper string) string {
	return `
creatures: {mage: {levels: 1..1, stats: {hp: 500}, resources: {mana: 10}, actions: [spark]}}
statuses: {dazed: {turns: 1, skip: true}}
actions:
  spark: {damage: 4d6}
  upper: ` + upper + `
ladders: {magic: {tier: 1, pools: {bolt: {0: [spark], 1: [upper]}}}}`
}

func TestWarnsOfMistakesAndOfNothingElse(t *testing.T) {
	for name, c := range map[string]struct{ game, kind, says string }{
		"a dropped digit":            {fighter("1..9", "if(level == 7, 17, 100 + 10 * level)", "2d6"), WeakerLevel, "orc is weaker at level 7 than"},
		"among very many levels":     {fighter("1..900", "if(level == 700, 80, 100 + level)", "20d6"), WeakerLevel, "at level 700 than"},
		"a weaker action":            {fighter("1..9", "50 + level", "if(self.level >= 4, 1d6, 2d6)"), WeakerLevel, "at level 4 than"},
		"a sign the wrong way":       {fighter("1..4", "100 - 20 * level", "2d6"), WeakerLevel, "at levels 2..4 than"},
		"hit points traded for hurt": {fighter("1..4", "100 - 5 * level", "2d6 * self.level"), "", ""},
		"levels that are all alike":  {fighter("1..9", "50", "2d6"), "", ""},

		"a weaker tier":              {ladder("{damage: 2d6}"), WeakerTier, "bolt tier 1 of ladder magic is weaker than tier 0"},
		"a tier that hits all":       {ladder("{damage: 2d6, target: enemies}"), "", ""},
		"a tier that stuns":          {ladder("{damage: 2d6, apply: dazed}"), "", ""},
		"a tier with a sequel":       {ladder("{damage: 2d6, then: [more]}\n  more: {damage: 3d6}"), "", ""},
		"a tier that routs":          {ladder("{damage: 2d6, leave: chance(50%)}"), "", ""},
		"a tier that takes a share":  {ladder("{damage: 'min(9, target.hp / 500)'}"), "", ""},
		"a tier that costs too much": {ladder("{damage: 9d6, cost: {mana: 11}}"), Unaffordable, "upper costs 11 mana, and it has at most 10"},

		"over the max":             {caster("{start: 0, max: 20, gain: 5}", ""), Unaffordable, "mage can never afford nova: nova costs 25 mana, and it has at most 20"},
		"nothing to gain it by":    {caster("{start: 5, max: 50}", ""), Unaffordable, "at most 5"},
		"gained by another action": {caster("{start: 5, max: 50}", ", self: {change: {mana: 5}}"), "", ""},
		"gained by a hook":         {caster("{start: 5, max: 50}}, hooks: [{on: damaged, change: {mana: 5}}], rolls: {x: 1", ""), "", ""},
		"carried by its group":     {"creatures: {mage: {stats: {hp: 5}, actions: [toss]}}\nactions: {toss: {cost: {bombs: 1}}}\ngroups: {g: {members: [mage], resources: {bombs: 1}}}", "", ""},
		"paid for with a debt":     {caster("{start: 20, min: -5}", ""), "", ""},
		"too deep a debt":          {caster("{start: 20, min: -4}", ""), Unaffordable, "at most 24"},
		"a max that is raised":     {caster("{start: 0, max: 20, gain: 5}", ", self: {apply: vast}") + "\nstatuses: {vast: {add: {max_mana: 5}}}", "", ""},
		"kept from another form":   {caster("5", ", self: {become: mage}"), "", ""},
		"saved up for":             {caster("{start: 0, max: 30, gain: 5}", ""), "", ""},
		"affordable later":         {caster("5 * level", ""), "", ""},

		"an unused param":           {"params: {spare: 1}", UnusedParam, "param spare"},
		"hidden by an argument":     {"params: {x: 1}\nfunctions:\n  double(x): 2 * x", UnusedParam, "param x"},
		"only set by a mode":        {"params: {x: 1}\nmodes: {hard: {x: 2}}", UnusedParam, "param x"},
		"used by a function":        {"params: {x: 1}\nfunctions:\n  more(y): x + y", "", ""},
		"used by a goal":            {"params: {x: 1}\ngoals: {g: {value: 1, expect: {mean: x..}}}", "", ""},
		"left over from a built-in": {"extends: wizard\nfunctions:\n  maturity(level): 1", "", ""},

		"a misspelt param":    {"extends: diku\nparams: {damage_cpa: 250}", Misspelt, `damage_cpa is a new param, which nothing uses (did you mean "damage_cap"?)`},
		"a misspelt stat":     {"extends: diku\ncreatures: {mob: {stats: {thaco: 5}}}", Misspelt, `"thac0"`},
		"a misspelt function": {"extends: starter\nfunctions:\n  crit_chanse(a, b): 1", Misspelt, `"crit_chance"`},
		"a misspelt let":      {ladder("{like: base, let: {forse: 9}}\n  base: {let: {force: 4}, damage: force * 1d6 + 20}"), Misspelt, `"force"`},
		"a misspelt action":   {"extends: starter\nactions: {strke: {damage: 1}}", Misspelt, `"strike"`},
		"a misspelt built-in": {"creatures: {orc: {stats: {hp: 5, initative: 3}}}", Misspelt, `"initiative"`},
		"two names together":  {"creatures: {orc: {stats: {hp: speed, speed: 3, spend: 2}}}", "", ""},
		"a short name":        {"creatures: {orc: {stats: {hp: 5}}, mage: {like: orc, stats: {mp: 3}}}", "", ""},
		"named in a comment":  {"extends: diku\ncreatures: {mob: {stats: {thaco: 5}}} # the game reads thaco", "", ""},
	} {
		warnings := warningsOf(t, "game.yaml", c.game)
		if c.kind == "" && len(warnings) > 0 || c.kind != "" && (len(warnings) != 1 || warnings[0].Kind != c.kind || !strings.Contains(warnings[0].Message, c.says)) {
			t.Errorf("%s: got %+v", name, warnings)
		}
	}
}
