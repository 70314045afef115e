package odds

import (
	"fmt"
	"reflect"
	"slices"
	"testing"

	"github.com/steelyard/steelyard/internal/compile"
)

func prepareWithAftermath(t *testing.T, text, fight string) *compile.Plan {
	t.Helper()
	plan := prepare(t, loadText(t, text), fight)
	return must(compile.Prepare(plan.Rules, plan.Encounter, compile.Options{Aftermath: true}))(t)
}

const bounties = `
creatures:
  hero: {stats: {hp: 50}, actions: [hit]}
  tired: {stats: {hp: 50}, resources: {breath: 9}, actions: [puff]}
  wolf: {stats: {hp: 10 * level, xp: 10 * level^2 + 1d3 - 2}, actions: [hit]}
  miser: {stats: {hp: 10 * level, xp: "level * randint(1, 3999999)"}, actions: [hit]}
  hare: {stats: {hp: 20, xp: 100}, actions: [bolt]}
  witch: {stats: {hp: 30, xp: 100}, actions: [call]}
  imp: {stats: {hp: 10, xp: 7}}
  grub: {stats: {hp: 20, xp: 1}, actions: [hatch]}
  moth: {stats: {hp: 20, xp: 41}}
actions:
  hit: {damage: 10}
  puff: {damage: 10, cost: {breath: 1}}
  bolt: {target: self, leave: chance(25%)}
  call: {target: self, when: fight.round == 1, summon: {creature: imp, when: chance(50%), limit: 1}}
  hatch: {target: self, become: {creature: moth, when: chance(50%)}}
rewards:
  xp: target.xp
`

func TestAVictoryPaysForWhoWasBeaten(t *testing.T) {
	for fight, want := range map[string]float64{
		"hero vs wolf@1d10":  110, // only levels 1 to 5 lose: 10 × 55 / 5
		"tired vs wolf@1d10": 110, // not a race
		"hero vs miser@1d10": 3 * 2_000_000,
		"hero vs hare":       75,
		"hero vs witch":      103.5,
		"hero vs grub":       21,
	} {
		plan := prepareWithAftermath(t, bounties, fight)
		for method, tolerance := range map[string]float64{Exact: 1e-12, Sampled: 0.03} {
			r := must(Solve(t.Context(), plan, Options{Method: method, Fights: 20_000}))(t)
			if got := must(plan.Pay(plan.Matchups[0], r.Spoils[0]))(t)[0]; !near(got.Value, want, tolerance) || got.Sampled {
				t.Errorf("%s, %s: a victory pays %+v, want %v", fight, method, got, want)
			}
		}
	}
}

func TestSpoilsTooManyToListLeaveTheOddsExact(t *testing.T) {
	plan := prepareWithAftermath(t, "creatures: {a: {stats: {hp: 1d2000}, actions: [hit]}}\nactions: {hit: {damage: 1000}}\nrewards: {xp: target.hp + self.hp / 1e9}", "a vs a")
	r := must(Solve(t.Context(), plan, Options{Method: Exact}))(t)
	// The lower half always loses, and the upper half loses to the upper half.
	want := (0.5*500.5 + 0.25*1500.5) / 0.75
	if got := must(plan.Pay(plan.Matchups[0], r.Spoils[0]))(t)[0].Value; !near(r.Win, 0.75, 1e-12) || !r.RoughSpoils || !near(got, want, 0.03) {
		t.Errorf("it is won with chance %v and pays %v, want %v", r.Win, got, want)
	}
}

func TestARollThatTheFightIgnoresAddsNoStates(t *testing.T) {
	if plan := prepareWithAftermath(t, bounties, "hero vs wolf@3"); plan.Matchups[0].Bounties != nil {
		t.Error("the wolf's 1d3 of xp is kept in the fight's state")
	}
}

const lastRound = `
max_rounds: 4
creatures:
  wraith: {stats: {hp: 14, max_hp: 20}, actions: [sip]}
  ghoul: {stats: {hp: 15}, actions: [claw]}
  ember: {stats: {hp: 100}, hooks: [{on: round_start, damage: 1}]}
  rock: {stats: {hp: 1}}
actions:
  sip: {damage: "if(chance(60%), 7, 0)", drain: 50%}
  claw:
    when: fight.round <= 3
    let: {hit: chance(50%)}
    damage: if(hit, 6, 0)
    apply: {poisoned: hit}
statuses:
  poisoned: {}
`

func TestTheStateThatAFightEndsIn(t *testing.T) {
	for method, tolerance := range map[string]float64{Exact: 1e-12, Sampled: 0.01} {
		o := Options{Method: method, Fights: 20_000, Detail: true}
		stage := must(Solve(t.Context(), prepareWithAftermath(t, lastRound, "wraith vs ghoul"), o))(t).Stages[0]
		// Three sips in a row leave the ghoul two claws, and otherwise it has three.
		if got, want := stage.Creatures[0].End.Statuses[0], 0.216*0.75+0.784*0.875; !near(got, want, tolerance) {
			t.Errorf("%s: the wraith ends poisoned with chance %v, want %v", method, got, want)
		}
		if got := stage.Creatures[0].Ends[Lost]; got.Statuses[0] != 1 || got.Falls != 1 || got.HP != 0 {
			t.Errorf("%s: after a loss the wraith is %+v", method, got)
		}
		stage = must(Solve(t.Context(), prepareWithAftermath(t, lastRound, "ember vs rock"), o))(t).Stages[0]
		if got := stage.HP[compile.Left][Drawn].Mean(); got != 96 {
			t.Errorf("%s: after four rounds the ember has %v hp", method, got)
		}
	}
}

func TestFallingTwiceInRoundOneCountsOnce(t *testing.T) {
	const game = `
max_rounds: 2
creatures:
  phoenix: {stats: {hp: 1}, reactions: [{use: rise, on: falling}]}
  cat: {stats: {hp: 1}, actions: [swipe]}
actions:
  rise: {target: self, heal: 1}
  swipe: {damage: chance(50%)}
`
	for method, tolerance := range map[string]float64{Exact: 1e-12, Sampled: 0.02} {
		r := must(Solve(t.Context(), prepareWithAftermath(t, game, "phoenix vs cat cat"), Options{Method: method, Fights: 5000, Detail: true}))(t)
		if got := r.Stages[0].Creatures[0].FallsInRoundOne; !near(got, 0.75, tolerance) {
			t.Errorf("%s: it falls in round one with chance %v", method, got)
		}
	}
}

const rosters = `
creatures:
  hero: {stats: {hp: 9}, actions: [hit]}
  rat: {stats: {hp: 1, xp: 6}, actions: [nip]}
  bat: {stats: {hp: 1, xp: 12, initiative: 1}, actions: [nip]}
actions:
  hit: {target: enemies, damage: chance(90%)}
  nip: {when: self.place <= 2 or fight.allies > 4, damage: 2}
groups:
  either: {one_of: {rat: 3, bat: 1}}
  few: {members: [{creature: either, count: 1d3 - 1}, {creature: rat, count: 1d2}]}
  many: {members: [{creature: either, count: 1d7}]}
  padding: {one_of: {few: 1, many: 1e-30}}
rewards:
  xp: target.xp / fight.enemies
`

func TestARosterIsTheMixOfItsLineups(t *testing.T) {
	type figures struct{ win, rounds, pay float64 }
	solve := func(fight string) (f figures, matchups int) {
		plan := prepareWithAftermath(t, rosters, fight)
		r := must(Solve(t.Context(), plan, Options{Method: Exact}))(t)
		for i, m := range plan.Matchups {
			pay := must(plan.Rewards(m))(t)
			if r.Spoils[i] != nil {
				pay = must(plan.Pay(m, r.Spoils[i]))(t)
			}
			f.pay += r.MatchupWins[i] * pay[0].Value
		}
		f.win, f.rounds = r.Win, r.Rounds
		return f, len(plan.Matchups)
	}
	want, listed := solve("hero vs few")
	got, drawn := solve("hero vs padding") // its 254 other line-ups make it rosters, and never come up
	if listed != 14 || drawn != 2 || !near(got.win, want.win, 1e-11) || !near(got.rounds, want.rounds, 1e-11) || !near(got.pay, want.pay, 1e-11) {
		t.Errorf("%d rosters give %+v, and %d line-ups %+v", drawn, got, listed, want)
	}
}

func TestAStageThatComesAgainIsCompiledOnceAndCountedApart(t *testing.T) {
	again := prepareWithAftermath(t, dungeon, "veteran vs rat@1 then rat@1 then rat@1")
	apart := prepareWithAftermath(t, dungeon, "veteran vs rat@1 then rat@(0+1) then rat@(1+0)")
	if 3*len(again.Landings) != len(apart.Landings) {
		t.Errorf("%d landings, and %d if the stages are written differently", len(again.Landings), len(apart.Landings))
	}
	for _, o := range []Options{{Method: Exact, Detail: true}, {Method: Sampled, Fights: 600, Detail: true}} {
		got, want := must(Solve(t.Context(), again, o))(t), must(Solve(t.Context(), apart, o))(t)
		for i := range got.Stages {
			if a, b := figures(&Result{Stages: got.Stages[i : i+1]}), figures(&Result{Stages: want.Stages[i : i+1]}); !reflect.DeepEqual(a, b) {
				t.Errorf("%s, stage %d: %v, want %v", o.Method, i, a, b)
			}
		}
	}
}

const hopeless = `
max_rounds: 50
creatures:
  hero: {stats: {hp: 100}, actions: [slash]}
  broke: {stats: {hp: 100}, resources: {mana: 0}, actions: [zap]}
  monk: {stats: {hp: 100}, actions: [pray]}
  giant: {stats: {hp: 5000}, actions: [slash]}
  tyrant: {stats: {hp: 200}, actions: [{use: restore, when: "mod(fight.round, 4) == 0"}, glare]}
  ghost: {stats: {hp: 10, damage_taken: 0}, actions: [slash]}
  warden: {stats: {hp: 10, initiative: 1}, actions: [ward]}
  medusa: {stats: {hp: 10, initiative: 1}, actions: [gaze]}
  assassin: {stats: {hp: 10, initiative: 1}, actions: [kill]}
  phoenix: {stats: {hp: 10}, actions: [slash], reactions: [{use: rise, on: falling}]}
  queen: {stats: {hp: 100, initiative: 1}, actions: [{use: lay, when: fight.round <= 9}]}
  drone: {stats: {hp: 40}, actions: [slash]}
actions:
  slash: {damage: 2d10 + 10}
  glare: {damage: 5}
  zap: {damage: 5, cost: {mana: 1}}
  pray: {target: self, heal: 1}
  restore: {target: self, heal: 9999}
  ward: {target: self, apply: warded}
  gaze: {damage: 5, apply: stone}
  kill: {damage: 100}
  rise: {target: self, heal: 10}
  lay: {target: self, summon: {creature: drone, limit: 9}}
statuses:
  warded: {absorb: 99}
  stone: {skip: true}
`

func TestAHopelessFightIsExplained(t *testing.T) {
	for fight, want := range map[string][]string{
		"hero vs hero":             nil,
		"hero vs tyrant":           {"healing restore"},
		"hero vs ghost":            {"no_damage "},
		"hero vs warden":           {"absorbed ", "harmless "},
		"hero vs medusa":           {"held stone"},
		"hero vs assassin":         {"no_turn "},
		"broke vs hero":            {"idle "},
		"monk vs monk":             {"harmless ", "harmless "},
		"hero vs phoenix":          {"revival rise"},
		"hero vs queen":            {"reinforcements lay"},
		"hero vs giant":            {"too_slow "},
		"hero vs broke then ghost": {"no_damage "},
	} {
		plan := prepare(t, loadText(t, hopeless), fight)
		var got []string
		for _, o := range Why(t.Context(), plan, must(Solve(t.Context(), plan, Options{Method: Sampled, Fights: 300}))(t), 1) {
			got = append(got, fmt.Sprint(o.Kind, " ", o.Name))
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: %q, want %q", fight, got, want)
		}
	}
}
