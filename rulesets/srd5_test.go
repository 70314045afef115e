package rulesets_test

import (
	"fmt"
	"testing"

	"github.com/steelyard/steelyard/internal/combat"
	"github.com/steelyard/steelyard/internal/odds"
	"github.com/steelyard/steelyard/internal/rules"
)

// srd5Props are sparring partners. A post does nothing, a brute hits the first hero once for its blow, and an archer
// attacks once. A judge gives up, and so the heroes win, if its condition holds when the last round ends.
const srd5Props = `
format: 1
extends: srd5
max_rounds: %[1]d
creatures:
  post:
    like: anyone
    stats: {hp: 1000, ac: 15, dex_save: 0, wis_save: 0, initiative: -9, blow: 0, to_hit: 5, failures: 0, hit_dice: 0}
  judge:
    like: post
    stats: {essential: true, damage_taken: 0}
    hooks:
      - on: round_end
        leave: fight.round == %[1]d and (%[2]s)
  brute: {like: judge, actions: [{use: thump, when: fight.round == 1}]}
  archer: {like: judge, rolls: {dice: 0, damage: blow}, actions: [{use: attack, when: fight.round == 1}]}
  statue: {like: post, stats: {spell_dc: 99}, hooks: [{on: fight_start, apply: held}]}
  boss: {like: archer, with: [legendary], stats: {multiattack: false}, actions: []}
actions:
  thump: {damage: self.blow}
`

func srd5For(t *testing.T, rounds int, condition string) game {
	t.Helper()
	read := func(string) ([]byte, error) { return fmt.Appendf(nil, srd5Props, rounds, condition), nil }
	return game{Ruleset: must(rules.Load("props.yaml", rules.Options{Read: read}))(t), t: t}
}

func TestSRD5Heroes(t *testing.T) {
	g := load(t, "srd5")
	for _, c := range []struct {
		hero, stat string
		want       float64
	}{
		{"fighter@1", "hp", 12}, {"fighter@5", "hp", 44}, {"fighter@20", "hp", 224}, {"wizard@1", "hp", 8}, {"wizard@12", "hp", 86},
		{"fighter@6", "to_hit", 8}, {"rogue@6", "to_hit", 7}, {"cleric@17", "spell_dc", 19}, {"rogue@8", "ac", 17}, {"rogue@9", "dex_save", 9},
		{"fighter@4", "attacks", 1}, {"fighter@5", "attacks", 2}, {"fighter@11", "attacks", 3}, {"fighter@20", "attacks", 4},
		{"fighter@1", "surges", 0}, {"fighter@17", "surges", 2},
		{"cleric@5", "100 * slots_1 + 10 * slots_2 + slots_3", 432}, {"cleric@20", "slots_7", 2}, {"wizard@1", "slots_1", 1},
		{"cleric@16", "highest_slot", 8}, {"cleric@17", "highest_slot", 9}, {"cleric@5:slots_1=0", "lowest_slot", 2},
		{"monster@5", "xp", 1800}, {"monster@0.25", "xp", 50}, {"monster@10+multiattack", "attacks", 3},
	} {
		near(t, c.hero+" "+c.stat, g.stat(c.hero, c.stat), c.want, 1e-12)
	}
	near(t, "advantage", g.value("d20_with(1, 0)"), 13.825, 1e-12)
	near(t, "disadvantage", g.value("d20_with(0, 1)"), 7.175, 1e-12)
	near(t, "both", g.value("d20_with(1, 1)"), 10.5, 1e-12)
}

// Each is the chance that a condition, as the enemy sees it, holds after some rounds.
func TestSRD5Chances(t *testing.T) {
	const (
		dead   = "count(enemies) + count(fallen_enemies) == 1"
		unhurt = "count(enemies, member.hp < member.max_hp) == 0"
	)
	for _, c := range []struct {
		what, fight string
		rounds      int
		condition   string
		want        float64
	}{
		{"death saves end in death", "wizard post vs brute:blow=8:initiative=99", 5, dead, 0.404875},
		{"or in waking", "wizard post vs brute:blow=8:initiative=99", 5, "count(enemies) == 2", 0.181375},
		{"two saves kill with a 1 and any failure", "wizard post vs brute:blow=15", 3, dead, 0.05*0.45 + 0.4*0.05},
		{"massive damage kills outright", "wizard post vs brute:blow=16", 1, dead, 1},
		// +5 hits AC 15 on a 10, and AC 20 on a 15.
		{"Shield", "wizard vs archer:blow=1", 1, unhurt, 14.0 / 20},
		{"no slot for Shield", "wizard:slots_1=0 vs archer:blow=1", 1, unhurt, 9.0 / 20},
		{"Shield lasts for a second attack", "wizard vs archer:blow=1:attacks=2", 1, unhurt, 0.7 * 0.7},
		{"and ends as the wizard's turn starts", "wizard vs archer:blow=1", 2, "count(enemies, member.has.shielded)", 0},
		{"Uncanny Dodge halves 9 to 4", "rogue@5 vs archer:blow=9", 1, "sum(enemies, member.max_hp - member.hp) == 4", 10.0 / 20},
		{"once a round", "rogue@5 vs archer:blow=9:attacks=2", 1, "sum(enemies, member.max_hp - member.hp) == 13", 0.25},
		// Constitution +2 and Bless's d4 against DC 10, and then against half of 30.
		{"concentration holds", "cleric@5:slots_2=0 post vs brute:blow=5", 1, "count(enemies, member.has.blessed) == 2", (11 + 2 + 2.5) / 20},
		{"under a heavy blow", "cleric@5:slots_2=0 post vs brute:blow=30", 1, "count(enemies, member.has.blessed) == 2", (6 + 2 + 2.5) / 20},
		{"Bless goes with a fallen cleric", "cleric post vs brute:blow=10", 1, "count(enemies, member.has.blessed)", 0},
		// 1d4 + 3, and 3 for Disciple of Life.
		{"Healing Word on the fallen", "post:hp=1:max_hp=20 cleric vs brute:blow=1:initiative=99", 1, "highest(enemies, member.hp, member.place == 1) == 10", 0.25},
		// Against DC 17 a bare d20 fails 16 times in 20, and again at the end of its turn.
		{"Hold Monster", "wizard@9 post vs judge", 1, "self.has.held", 0.8 * 0.8},
		{"Second Wind", "fighter@3:hp=5:max_hp=28:surges=0 vs judge", 1, "sum(enemies, member.hp) == 5 + 3 + 10", 0.1},
		{"Survivor", "fighter@18:hp=5:max_hp=99:second_winds=0:attacks=0 vs judge", 2, "sum(enemies, member.hp) == 5 + 2 * 10", 1},
		{"Heal from an 8th-level slot", "cleric@15:hp=5:max_hp=200:slots_2=0 vs judge", 1, "sum(enemies, member.hp) == 5 + 90 + 10", 1},
		{"Legendary Resistance", "wizard@9:ac=99 post vs boss", 1, "self.resistances == 2 and not self.has.held", 0.8},
		{"a breath recharges", "post vs judge+recharge:breaths=0", 1, "sum(enemies, member.hp) < 1000", 1.0 / 3},
	} {
		t.Run(c.what, func(t *testing.T) {
			near(t, c.fight, srd5For(t, c.rounds, c.condition).solve(c.fight, odds.Options{Method: odds.Exact}).Win, c.want, 1e-11)
		})
	}
}

// Each is what one action of the left side does in some rounds, on average. Armour class is 15, and saves are bare.
func TestSRD5Damage(t *testing.T) {
	const greatDice = 25.0 / 3 // 2d6, with ones and twos rolled again
	for _, c := range []struct {
		fight  string
		rounds int
		action string
		want   float64
	}{
		{"fighter vs post", 1, "greatsword", 0.55*(greatDice+3) + 0.05*greatDice},
		{"fighter:advantage=1 vs post", 1, "greatsword", (1-0.45*0.45)*(greatDice+3) + (1-0.95*0.95)*greatDice},
		// Extra Attack twice, and once more for Action Surge. A 19 is a critical hit.
		{"fighter@5 vs post", 2, "greatsword", 6 * (0.65*(greatDice+4) + 0.1*greatDice)},
		{"rogue@5 vs post", 1, "shortsword", 0.65*7.5 + 0.05*3.5},
		// With an ally there is Sneak Attack, which the second blade has only if the first missed.
		{"rogue@5 post vs post", 1, "shortsword", 0.65*(14+4) + 0.05*14},
		{"rogue@5 post vs post", 1, "off_hand", 0.7 * (3.5 + 0.35*10.5)},
		{"cleric@5:slots_2=0 vs post", 1, "sacred_flame", 0.7 * 9},
		{"cleric@3 vs post", 2, "spiritual_strike", 0.55*7.5 + 0.05*4.5 + 0.55*((1-0.45*0.45)*7.5+(1-0.95*0.95)*4.5) + 0.45*(0.55*7.5+0.05*4.5)},
		// 8d6 on three of the four. Half rounds down, which costs a quarter on average.
		{"wizard@5 vs post post post post", 1, "fireball", 3 * (0.7*28 + 0.3*13.75)},
		{"wizard@7 vs post post", 2, "fireball", 2 * (0.7*31.5 + 0.3*15.5 + 0.7*28 + 0.3*13.75)},
		{"wizard vs post post post", 1, "burning_hands", 2 * (0.6*10.5 + 0.4*5)},
		{"cleric@9 vs post post", 1, "flame_strike", 2 * 2 * (0.8*14 + 0.2*6.75)},
		{"cleric@3 vs post", 2, "guiding_bolt", 0.6 * 17.5},
		// A hit on the paralysed has advantage, and is critical.
		{"fighter vs statue", 1, "greatsword", (1 - 0.45*0.45) * (2*greatDice + 3)},
		{"wizard@3 vs post", 3, "scorching_ray", 2 * 3 * 0.6 * 7},
		{"wizard@3 vs post", 3, "fire_bolt", 0.6 * 5.5},
		// 8d6 at DC 13. The rogue saves on a 6 for nothing, and fails for half.
		{"monster@5+recharge:initiative=99 vs rogue@7", 1, "breath", 0.25 * 13.75},
		// After three of the four enemies' turns, each for 2d6 + 7.
		{"monster@12+legendary:initiative=99 vs post post post post", 1, "legendary_attack", 3 * (0.8*14 + 0.05*7)},
	} {
		t.Run(c.fight+" "+c.action, func(t *testing.T) {
			const fights = 10_000
			dealt := 0.0
			for _, a := range srd5For(t, c.rounds, "false").sample(c.fight, fights).Stages[0].Creatures[0].Actions {
				if a.Cause.Name == c.action {
					dealt += a.Damage
				}
			}
			near(t, "damage", dealt, c.want, 0.04*c.want)
		})
	}
}

func TestSRD5Rests(t *testing.T) {
	g := srd5For(t, 1, "true")
	// What the first hero has once a rest is over, on average.
	after := func(fight, name string) (mean float64) {
		const fights = 2000
		f := combat.NewFight(g.plan(fight), combat.Mode{})
		for i := range uint64(fights) {
			f.Seed(odds.DefaultSeed, i)
			f.Start()
			f.Play()
			f.NextStage()
			state := f.State(0)
			if name == rules.HP {
				mean += state.HP / fights
			}
			mean += state.Resources[name] / fights
		}
		return mean
	}
	const mauled, slain = "rogue@5 post vs brute:blow=20:initiative=99", "rogue post vs brute:blow=20"
	near(t, "three hit dice of 1d8 + 2 for 20 lost", after(mauled+" then short then judge", "hit_dice"), 2, 1e-9)
	near(t, "which heal 19.5, less what passes the maximum", after(mauled+" then short then judge", "hp"), 38-956.0/512, 0.2)
	near(t, "a long rest brings back half the hit dice", after("rogue@5:hit_dice=0 vs judge then long then judge", "hit_dice"), 2, 1e-9)
	near(t, "and every slot", after("cleric@17:slots_9=0 vs judge then long then judge", "slots_9"), 1, 1e-9)
	near(t, "the dead stay dead", after(slain+" then long then judge", "hp"), 0, 0)
	near(t, "Action Surge", after("fighter@2 vs judge then short then judge", "surges"), 1, 1e-9)
	near(t, "Arcane Recovery", after("wizard@5 vs judge then short then judge", "slots_3"), 2, 1e-9)
	near(t, "is the wizard's alone", after("cleric@5:slots_3=0 vs judge then short then judge", "slots_3"), 0, 0)
}

func TestSRD5RollsInitiativeOnceForEachFight(t *testing.T) {
	// d20 + 2 against d20 + 1, with ties to the heroes: the monster needs to roll 2 more, as 171 of 400 pairs do.
	for _, stage := range load(t, "srd5").sample("fighter@20 vs monster@0 then monster@0", 20_000).Stages {
		near(t, "first strike", stage.FirstStrike, 229.0/400, 0.012)
	}
	rolls := 0
	srd5For(t, 5, "false").watch("fighter vs post", 1, func(e combat.Event) {
		if e.Kind == combat.Changed && e.Name == rules.Initiative {
			rolls++
		}
	})
	near(t, "rolls in five rounds", float64(rolls), 1, 0)
}
