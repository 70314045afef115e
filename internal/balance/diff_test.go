package balance

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/steelyard/steelyard/internal/odds"
	"github.com/steelyard/steelyard/internal/rules"
)

const drawGoals = `goals:
  fair:
    levels: 1..5
    fight: hero vs bandit
    ties: random
    expect:
      win: 45%..55%
  duel:
    levels: 3..3
    modes: [arena]
    fight: hero vs bandit
    expect:
      win: ..90%
`

func diffOf(t *testing.T, game string, d DiffOptions, o odds.Options, edits ...string) *Difference {
	t.Helper()
	result, err := Diff(t.Context(), rulesFrom(t, game), rulesFrom(t, strings.NewReplacer(edits...).Replace(game)), d, o)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestRuleChanges(t *testing.T) {
	for _, c := range []struct{ from, to, want string }{
		{"arena_luck: 0", "arena_luck: {value: 0.0, doc: Words.} # and a comment", ""},
		{"self.aim - self.fumble", "self.aim-self.fumble", ""},
		{"1,10%\n      2,20%", "2, 0.2\n      1, 10%", ""},
		{"max: 50%, step: 5%}", "max: 1, step: 5%}", "changed params.luck.max 50% 1"},
		{"3,30%", "3,35%", "changed tables.chart.aim[3] 30% 35%"},
		{"      5,50%\n", "", "removed tables.chart[5] 5, 50% "},
		{"key: level", "key: level\n    beyond: clamp", "added tables.chart.beyond  clamp"},
		{"charm: 7", "charm: 1d6", "changed creatures.hero.stats.charm 7 1d6"},
		{"[shoot]", "[shoot, shoot]", "changed creatures.hero.actions [shoot] [shoot, shoot]"},
		{"groups:\n  ambush: [bandit]\n", "", "removed groups.ambush [bandit] "},
		{"format: 1", "format: 1\nties: random", "added ties  random"},
	} {
		var got []string
		for _, change := range RuleChanges(rulesFrom(t, quickDraw), rulesFrom(t, strings.Replace(quickDraw, c.from, c.to, 1))) {
			got = append(got, fmt.Sprint(change.Kind, " ", change.Path, " ", change.Old, " ", change.New))
		}
		if strings.Join(got, "; ") != c.want {
			t.Errorf("%q to %q: got %q, want %q", c.from, c.to, got, c.want)
		}
	}
}

func TestDiffTellsWhichModeMoved(t *testing.T) {
	for _, method := range []string{odds.Exact, odds.Sampled} {
		d := diffOf(t, quickDraw+drawGoals, DiffOptions{EveryMode: true}, odds.Options{Method: method}, "arena_luck: 0", "arena_luck: 50%")
		if got := fmt.Sprint(d.Modes); got != "[{[] [wilds] 12 0 false} {[arena] [] 12 12 false}]" {
			t.Errorf("%s: got %s", method, got)
		}
		top := d.Fights[slices.IndexFunc(d.Fights, func(f FightShift) bool { return f.ties == rules.TiesRandom })]
		if want := drawOdds(0.6, 0.1, 0.5) - 0.5; *top.Level != 1 || top.Method != method || math.Abs(top.Change.Win-want) > 1e-11+2*top.Change.WinMargin {
			t.Errorf("%s: got %+v, want a change of %v", method, top, want)
		}
		if len(d.Goals) != 1 || d.Goals[0].New.Goal.Name != "duel" || !d.Goals[0].VerdictIsChanged || d.Goals[0].New.Verdict() != Missed {
			t.Errorf("%s: got %+v", method, d.Goals)
		}
	}
}

func TestDiffWithoutGoalsFindsTheLevelThatChanged(t *testing.T) {
	d := diffOf(t, quickDraw, DiffOptions{}, odds.Options{}, "2,20%", "2,60%")
	moved := slices.DeleteFunc(d.Fights, func(f FightShift) bool { return !f.Moved })
	for _, f := range moved {
		// Both sides hit more often, so the odds stay and the fight is shorter.
		if *f.Level != 2 || math.Abs(f.Old.Rounds-1/(1-0.8*0.8)) > 1e-8 || math.Abs(f.New.Rounds-1/(1-0.4*0.4)) > 1e-8 {
			t.Errorf("got %+v", f)
		}
	}
	if len(moved) == 0 {
		t.Error("no fight moved")
	}
}

// Where any hit kills and the foes are alike, picking one at random changes the luck of every fight, and none of their odds.
func TestDiffDoesNotReportNoise(t *testing.T) {
	d := diffOf(t, quickDraw, DiffOptions{Fights: []*rules.Fight{fightFrom(t, "hero hero vs bandit bandit")}, Levels: []float64{1, 2, 3, 4, 5}},
		odds.Options{Method: odds.Sampled, Fights: 1000}, "  shoot:", "  shoot:\n    aim: random")
	for _, f := range d.Fights {
		if f.Moved || f.Change.Win == 0 && f.Change.Rounds == 0 {
			t.Errorf("got %+v", f)
		}
	}
}

func TestDiffNamesAFightThatOneVersionLacks(t *testing.T) {
	before, after := rulesFrom(t, quickDraw), rulesFrom(t, strings.ReplaceAll(quickDraw, "bandit", "outlaw"))
	_, err := Diff(t.Context(), before, after, DiffOptions{Fights: []*rules.Fight{fightFrom(t, "hero vs bandit")}}, odds.Options{})
	if err == nil || !strings.Contains(err.Error(), "under the new rules") {
		t.Errorf("got %v", err)
	}
}

const armoury = `format: 1
params: {sword_bonus: 2, venom: 1, spare: 1, dragon_power: 3, nap: 5, cap: 1000, pierce: 0}
functions:
  dose(): venom
tables:
  spells:
    csv: |
      name,power
      zap,8
      fizzle,1
creatures:
  knight: {stats: {hp: 40, power: 5, edge: 0}, actions: [hit]}
  orc: {stats: {hp: 40, power: 6, edge: 0}, actions: [hit]}
  dragon: {stats: {hp: 900, power: dragon_power, edge: 0}, actions: [hit]}
actions:
  hit:
    damage: min(cap, self.power + 1d6 + self.edge * pierce)
  sting: {damage: 6, apply: poison}
  spell: {each: spells, damage: row.power}
statuses:
  poison: {damage: dose()}
traits:
  sword: {add: {power: sword_bonus}}
  wand: {actions: [zap]}
  tail: {actions: [sting]}
  keen: {add: {edge: 1}}
rests:
  camp: {heal: nap}
groups:
  lair: {one_of: {orc: 99, dragon: 1}}
`

func TestDiffFightsAllThatAChangeCanReach(t *testing.T) {
	for _, c := range []struct{ from, to, verdict, reached, top string }{
		{"sword_bonus: 2", "sword_bonus: 20", Moved, "[{trait sword}]", "knight+sword vs"},
		{"zap,8", "zap,30", Moved, "[{trait wand}]", "+wand"},
		{"venom: 1", "venom: 9", Moved, "[{trait tail}]", "+tail"},
		{"nap: 5", "nap: 40", Moved, "[{rest camp}]", "then camp then"},
		{"dragon_power: 3", "dragon_power: -3", Moved, "[{creature dragon} {group lair}]", "dragon"},
		{"pierce: 0", "pierce: 9", Moved, "[{creature knight} {creature orc} {creature dragon} {group lair}]", "+keen"},
		{"cap: 1000", "cap: 2000", NotFound, "[{creature knight} {creature orc} {creature dragon} {group lair}]", ""},
		{"spare: 1", "spare: 2", Unreachable, "[]", ""},
		{"fizzle,1", "fizzle,2", Unreachable, "[]", ""},
	} {
		d := diffOf(t, armoury, DiffOptions{}, odds.Options{}, c.from, c.to)
		if d.Verdict != c.verdict || fmt.Sprint(d.Reached) != c.reached || len(d.Omitted) > 0 || c.top != "" && !strings.Contains(d.Fights[0].Name(), c.top) {
			t.Errorf("%s: got %s, reaching %v, without %v, in %+v", c.to, d.Verdict, d.Reached, d.Omitted, d.Fights)
		}
		if c.verdict == NotFound && d.Bound != 0.003 {
			t.Errorf("%s: 1,000 fights that end alike give a bound of 3 in 1,000, not %v", c.to, d.Bound)
		}
	}
}

func TestDiffListsWhatItLeftOut(t *testing.T) {
	d := diffOf(t, armoury, DiffOptions{}, odds.Options{}, "hp: 900", "hp: 900 / (spare - 1)", "  keen:", "  sharp:")
	var got []string
	for _, o := range d.Omitted {
		got = append(got, o.Name+" "+o.Reason)
	}
	if want := "sharp only_in_one, keen only_in_one, dragon failed, lair failed"; strings.Join(got, ", ") != want || d.Verdict != NotFound {
		t.Errorf("got %s and %v, want %s", d.Verdict, got, want)
	}
}

func TestDiffFindsTheOneFoeAndTheOneLevelThatMatter(t *testing.T) {
	var game strings.Builder
	game.WriteString("format: 1\nkinds: {element: [fire]}\nactions:\n  hit: {damage: 1d6}\n  burn: {damage: 1d6, type: fire}\ncreatures:\n")
	for i := range 100 {
		fmt.Fprintf(&game, "  c%d: {stats: {hp: 20}, actions: [%s]}\n", i, map[bool]string{false: "hit", true: "burn"}[i == 70])
	}
	game.WriteString("  troll:\n    levels: 1..30\n    stats:\n      hp: 20 + 0 * (level == 22)\n      damage_taken: {fire: 1}\n    actions: [hit]\n")
	if d := diffOf(t, game.String(), DiffOptions{}, odds.Options{}, "fire: 1", "fire: 2"); d.Verdict != Moved || d.Fights[0].Name() != "troll vs c70" {
		t.Errorf("got %+v", d)
	}
	if d := diffOf(t, game.String(), DiffOptions{}, odds.Options{}, "0 * (level", "9 * (level"); d.Verdict != Moved || *d.Fights[0].Level != 22 {
		t.Errorf("got %+v", d)
	}
}

// There are too many for each to try every foe, and only those listed beside the one that burns meet it by themselves.
func TestDiffFightsEveryCreatureHoweverMany(t *testing.T) {
	const count = 200
	var game strings.Builder
	game.WriteString("format: 1\nparams: {weakness: 1}\nkinds: {element: [fire]}\nactions:\n  hit: {damage: 1d6}\n  burn: {damage: 1d6, type: fire}\ncreatures:\n")
	for i := range count {
		fmt.Fprintf(&game, "  c%d: {stats: {hp: 9, damage_taken: {fire: weakness}}, actions: [%s]}\n", i, map[bool]string{false: "hit", true: "burn"}[i == 70])
	}
	d := diffOf(t, game.String(), DiffOptions{}, odds.Options{}, "weakness: 1", "weakness: 3")
	if len(d.Omitted) > 0 || d.Modes[0].Compared != count || d.Modes[0].Moved != count {
		t.Errorf("got %+v, without %v", d.Modes, d.Omitted)
	}
}
