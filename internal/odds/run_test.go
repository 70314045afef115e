package odds

import (
	"reflect"
	"testing"
)

const dungeon = `
creatures:
  hero:
    stats: {hp: 14, power: 1}
    resources: {mana: 2}
    actions: [mend, hit]
  veteran:
    like: hero
    stats: {hp: 21, power: 3}
    actions: [cleave, mend, hit]
  rat:
    stats: {hp: 3 + level + 1d2, power: 0, exp: 10 * level}
    actions: [hit]
  ogre:
    stats: {hp: 12, power: 1, exp: 100}
    actions: [hit]
actions:
  hit:
    damage: if(chance(75%), 1d4 + self.power, 0)
  mend: {target: self, when: self.hp < 5, cost: {mana: 1}, heal: 2d3}
  cleave: {target: enemies, cooldown: 2, damage: 1d4}
traits:
  seasoned:
    add: {power: 2}
    multiply: {hp: 1.5}
    actions: [cleave]
groups:
  rats:
    members:
      - {creature: rat, count: 1d2, level: level + 1d2 - 1}
  cave:
    one_of: {rats: 3, ogre: 1}
rewards:
  exp: target.exp
`

func solveDungeon(t *testing.T, fight string) *Result {
	t.Helper()
	return must(Solve(t.Context(), prepare(t, loadText(t, dungeon), fight), Options{Method: Exact}))(t)
}

func TestARunWithFullRestsIsTheProductOfItsFights(t *testing.T) {
	want := solveDungeon(t, "hero vs rats").Win * solveDungeon(t, "hero vs ogre").Win * solveDungeon(t, "hero vs cave").Win
	if got := solveDungeon(t, "hero vs rats then full then ogre then full then cave").Win; !near(got, want, 1e-11) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestARunWithoutRestAgreesWithBruteForce(t *testing.T) {
	const fight = "hero:hp=7 vs rat:hp=3 then ogre:hp=4"
	win, _, rounds := bruteForce(t, prepare(t, loadText(t, "max_rounds: 12"+dungeon), fight))
	got := must(Solve(t.Context(), prepare(t, loadText(t, "max_rounds: 12"+dungeon), fight), Options{Method: Exact}))(t)
	if !near(got.Win, win, 1e-11) || !near(got.Rounds, rounds, 1e-10) {
		t.Errorf("got %v in %v rounds, want %v in %v", got.Win, got.Rounds, win, rounds)
	}
}

func TestARandomEncounterIsTheMixOfItsLineups(t *testing.T) {
	want := solveDungeon(t, "hero vs ogre@2").Win / 4
	for fight, p := range map[string]float64{
		"rat@2": 0.25, "rat@3": 0.25, "rat@2 rat@2": 0.125, "rat@2 rat@3": 0.125, "rat@3 rat@2": 0.125, "rat@3 rat@3": 0.125,
	} {
		want += 0.75 * p * solveDungeon(t, "hero vs "+fight).Win
	}
	if got := solveDungeon(t, "hero vs cave@2").Win; !near(got, want, 1e-11) {
		t.Errorf("got %v, want %v", got, want)
	}
	plan := prepare(t, loadText(t, dungeon), "hero vs cave@2")
	for i, want := range []float64{25, 50, 100} {
		if got := must(plan.Rewards(plan.Matchups[i]))(t)[0].Value; got != want {
			t.Errorf("line-up %d pays %v, want %v", i, got, want)
		}
	}
}

func TestATraitFightsLikeTheCreatureWrittenOut(t *testing.T) {
	r := loadText(t, dungeon)
	for _, o := range []Options{{Method: Exact}, {Method: Sampled, Fights: 500}} {
		worn, written := must(Solve(t.Context(), prepare(t, r, "hero+seasoned vs ogre rat"), o))(t), must(Solve(t.Context(), prepare(t, r, "veteran vs ogre rat"), o))(t)
		if !reflect.DeepEqual(worn, written) {
			t.Errorf("with the trait %+v, written out %+v", worn, written)
		}
	}
}
