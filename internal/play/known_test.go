package play

import (
	"context"
	"errors"
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/steelyard/steelyard/internal/compile"
	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/odds"
	"github.com/steelyard/steelyard/internal/rules"
	"github.com/steelyard/steelyard/internal/testenv"
)

const (
	examples   = "../../examples/rulesets/"
	partyFight = "knight@10 mage@10 cleric@10 vs ogre@10 spider@10 spider@10"
)

var best = odds.Options{Play: rules.PlayBest, Seed: 1}

func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func load(t testing.TB, name string, settings ...rules.Setting) *rules.Ruleset {
	return must(must(rules.Load(examples+name, rules.Options{}))(t).With(nil, settings))(t)
}

func loadText(t testing.TB, text string) *rules.Ruleset {
	t.Helper()
	read := func(string) ([]byte, error) { return []byte("format: 1\n" + text), nil }
	return must(rules.Load("test.yaml", rules.Options{Read: read}))(t)
}

func prepare(t testing.TB, r *rules.Ruleset, text string) *compile.Plan {
	t.Helper()
	fight := must(rules.ParseFight(diag.NewSource("fight", text)))(t)
	return must(compile.Prepare(r, must(r.Encounter(fight, rules.Casting{}))(t), compile.Options{}))(t)
}

// The answers are from models that were written apart from the engine.
func TestKnownAnswers(t *testing.T) {
	for _, known := range []struct {
		rules       *rules.Ruleset
		fight, play string
		win, rounds float64
	}{
		{load(t, "summon.yaml"), "knight vs necromancer", rules.PlayBest, 0.778462782031, 0},
		{load(t, "stunlock.yaml"), "rogue vs giant", rules.PlayRandom, 0.035335835488, 14.414080506},
		{load(t, "stunlock.yaml"), "rogue vs giant", rules.PlayBest, 1, 0},
		{load(t, "stunlock.yaml", rules.Setting{Name: "sap_cost", Value: 3}), "rogue vs giant", rules.PlayBest, 0.476806825721, 0},
	} {
		r := must(Solve(t.Context(), prepare(t, known.rules, known.fight), odds.Options{Play: known.play}))(t)
		if r.Method != odds.Exact || r.AtLeast || math.Abs(r.Win-known.win) > 1e-11 || known.rounds > 0 && math.Abs(r.Rounds-known.rounds) > 1e-8 {
			t.Errorf("%s under %s play: %s, %.12f in %.9f rounds, want %.12f", known.fight, known.play, r.Method, r.Win, r.Rounds, known.win)
		}
	}
}

func TestPartyFight(t *testing.T) {
	testenv.Long(t)
	testenv.Slow(t)
	plan := prepare(t, load(t, "party.yaml"), partyFight)
	if r := must(Solve(t.Context(), plan, odds.Options{Play: rules.PlayRandom, Fights: 40_000}))(t); math.Abs(r.Win-0.156) > 0.008 {
		t.Errorf("random play wins %v, want 0.156", r.Win)
	}
	played := must(Apply(t.Context(), plan, best))(t)
	r := must(odds.Solve(t.Context(), played, best))(t)
	if t.Logf("%v\n%s", r.Win, YAML(ListsOf(played))); !r.AtLeast || r.Win < 0.74 {
		t.Errorf("best play wins %v, want at least 0.74", r.Win)
	}
	if _, err := Apply(t.Context(), plan, odds.Options{Play: rules.PlayBest, Method: odds.Exact}); !errors.Is(err, odds.ErrTooLarge) {
		t.Errorf("the exact method gave %v", err)
	}
}

func TestSearchIsTheSameOnAnyNumberOfWorkers(t *testing.T) {
	plan := prepare(t, load(t, "party.yaml"), partyFight)
	goal := Objective{Score: worth, Rounds: 100, Turns: 2_000_000, Enough: 1}
	one := YAML(must(Pursue(t.Context(), plan, odds.Options{Workers: 1}, goal))(t))
	if three := YAML(must(Pursue(t.Context(), plan, odds.Options{Workers: 3}, goal))(t)); one != three || one == "" {
		t.Errorf("one worker found\n%s\nand three\n%s", one, three)
	}
}

func TestStoppedSearchGivesTheBestSoFar(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	o := best
	o.Progress = func(done, _ int64) {
		if done > 3_000_000 {
			stop()
		}
	}
	played, err := Apply(ctx, prepare(t, load(t, "party.yaml"), partyFight), o)
	if played == nil || !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v, %v", played, err)
	}
	if r, err := Measure(ctx, played, o); err == nil || !r.Partial || !r.AtLeast || r.Win < 0.63 {
		t.Errorf("got %+v, %v", r, err)
	}
}

// The wall cannot hurt back, and each try fells it with a chance that can be worked out by hand.
const gamble = `
max_rounds: 3
creatures:
  a: {stats: {hp: 1}, actions: [chip, lunge]}
  wall: {stats: {hp: 4}}
actions:
  chip: {damage: 1}
  lunge:
    damage: if(chance(10%), 4, 0)
`

func TestBestPlayHeedsTheLastRound(t *testing.T) {
	for rounds, want := range map[string]float64{"1": 0.1, "3": 1 - 0.9*0.9*0.9, "4": 1} {
		r := must(Solve(t.Context(), prepare(t, loadText(t, strings.Replace(gamble, "3", rounds, 1)), "a vs wall"), best))(t)
		if r.Method != odds.Exact || r.AtLeast || math.Abs(r.Win-want) > 1e-12 {
			t.Errorf("in %s rounds: %v, want %v", rounds, r.Win, want)
		}
	}
}

func TestBestPlaySavesForTheBoss(t *testing.T) {
	r := loadText(t, `
creatures:
  hero: {stats: {hp: 3}, resources: {bombs: 1}, actions: [bomb, poke]}
  rat: {stats: {hp: 2}, actions: [poke]}
  boss: {stats: {hp: 9}, actions: [poke]}
actions:
  bomb: {cost: {bombs: 1}, damage: 9}
  poke: {damage: 1}
`)
	plan := prepare(t, r, "hero vs rat then boss")
	if lists, played := must(Solve(t.Context(), plan, odds.Options{}))(t), must(Solve(t.Context(), plan, best))(t); lists.Win != 0 || played.Win != 1 || played.Rounds != 3 {
		t.Errorf("the lists win %v, and best play %v in %v rounds", lists.Win, played.Win, played.Rounds)
	}
	found := must(Following(plan, must(Improve(t.Context(), plan, best))(t)))(t)
	if win := must(odds.Solve(t.Context(), found, odds.Options{}))(t).Win; win != 1 {
		t.Errorf("these lists win %v:\n%s", win, YAML(ListsOf(found)))
	}
}

// Rock, paper, scissors is won every time by one who sees the other's choice, and a third of the time by one who cannot.
func TestDeclaredChoicesAreBlind(t *testing.T) {
	const game = `
max_rounds: 1
creatures:
  a: {stats: {hp: 1}, actions: [beat_1, beat_2, beat_3]}
  b: {stats: {hp: 1, initiative: 1}, resources: {hand: {start: 0, max: 3}}, actions: [{one_of: [show_1, show_2, show_3]}]}
actions:
  show_1: {target: self, change: {hand: 1}}
  show_2: {target: self, change: {hand: 2}}
  show_3: {target: self, change: {hand: 3}}
  beat_1: {damage: target.hand == 1}
  beat_2: {damage: target.hand == 2}
  beat_3: {damage: target.hand == 3}
`
	for order, want := range map[string]float64{"turns": 1, "declared": 1.0 / 3} {
		if r := must(Solve(t.Context(), prepare(t, loadText(t, "order: "+order+game), "a vs b"), best))(t); math.Abs(r.Win-want) > 1e-12 {
			t.Errorf("under %s: %v, want %v", order, r.Win, want)
		}
	}
}

func TestListsReadBackAsTheyWereWritten(t *testing.T) {
	const list = `
      - use: a
        when: min(self.hp, 2) > 1
        requires: self.level > 0
        aim: -target.hp
      - one_of: [{use: a, weight: 'max(1, 2)', aim: random}, {use: b, when: chance(50%), aim: {weight: target.hp}}]
      - b
`
	r := loadText(t, "actions: {a: {damage: 1}, b: {damage: 2}}\ncreatures:\n  c:\n    stats: {hp: 5}\n    actions:"+list)
	got := parts(prepare(t, r, "c vs c").Encounter.Left[0].Creatures[0])[0].Lines()
	if want := strings.Split(strings.TrimSuffix(list, "\n"), "\n      ")[1:]; !reflect.DeepEqual(got, want) {
		t.Errorf("got\n%s", strings.Join(got, "\n"))
	}
}

// The ogre's smash kills unless it is guarded, and it gives each one away. So a list with the right condition always wins.
func TestSearchReadsTheEnemysSigns(t *testing.T) {
	const game = `
order: declared
creatures:
  hero: {stats: {hp: 10}, actions: [stab, guard]}
  ogre:
    stats: {hp: 12}
    resources: {rage: {start: 0, max: 4}}
    actions: [LIST]
actions:
  stab: {damage: 1}
  guard: {target: self, initiative: 9, apply: guarding}
  smash: {damage: 10, self: {remove: wound_up}}
  wind_up: {target: self, apply: wound_up}
  seethe: {target: self, change: {rage: 1d2}}
  rampage: {cost: {rage: 4}, damage: 10}
statuses:
  guarding: {turns: 1, tick: round_end, set: {damage_taken: 0}}
  wound_up: {}
`
	for _, list := range []string{
		"{use: smash, when: self.has.wound_up}, {use: wind_up, when: chance(40%)}",
		"{use: smash, when: 'mod(fight.round, 3) == 0'}",
		"rampage, seethe",
	} {
		plan := prepare(t, loadText(t, strings.Replace(game, "LIST", list, 1)), "hero vs ogre")
		lists := must(Pursue(t.Context(), plan, odds.Options{}, Objective{Score: worth, Rounds: 100, Turns: 2_000_000, Enough: 0.9}))(t)
		if r := must(odds.Solve(t.Context(), must(WithLists(plan, lists))(t), odds.Options{}))(t); r.Win < 1-1e-9 {
			t.Errorf("against %s it wins %v with\n%s", list, r.Win, YAML(lists))
		}
	}
}

// Stabs take 12 turns and the ogre 7. Oil and a spark take 4, and neither does anything alone.
func TestSearchFindsACombo(t *testing.T) {
	plan := prepare(t, loadText(t, `
creatures:
  hero: {stats: {hp: 7}, actions: [stab, oil, spark]}
  ogre: {stats: {hp: 12}, actions: [stab]}
actions:
  stab: {damage: 1}
  oil: {apply: oiled}
  spark: {damage: 6 * target.has.oiled, remove: oiled}
statuses:
  oiled: {}
`), "hero vs ogre")
	lists := must(Pursue(t.Context(), plan, odds.Options{}, Objective{Score: worth, Rounds: 100, Turns: 1, Enough: 0.9}))(t)
	if r := must(odds.Solve(t.Context(), must(WithLists(plan, lists))(t), odds.Options{}))(t); r.Win != 1 || r.Rounds != 4 {
		t.Errorf("it wins %v in %v rounds with\n%s", r.Win, r.Rounds, YAML(lists))
	}
}
