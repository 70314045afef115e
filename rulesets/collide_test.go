package rulesets_test

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/steelyard/steelyard/internal/combat"
	"github.com/steelyard/steelyard/internal/compile"
	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/rules"
)

// collideWith returns collide with two more creatures: a caster with TunnelArmr's magic power, who goes first
// and uses one of the abilities, and a dummy without defences, who does nothing. Fights last one round.
func collideWith(t *testing.T, abilities ...string) game {
	t.Helper()
	text := `format: 1
extends: collide
max_rounds: 1
creatures:
  caster:
    like: hero
    ladders: [abilities, specials]
    stats: {hp: 4000, max_hp: 9000, magic_power: 15, battle_power: 10, initiative: 99}
    resources: {mp: {start: 500, max: 900}}
    actions: [one_of: ["` + strings.Join(abilities, `", "`) + `"]]
  dummy:
    like: hero
    stats: {hp: 8000, max_hp: 9000, defence: 0, magic_defence: 0, magic_block: 0}
    resources: {mp: 500}
    actions: [Nothing]
`
	read := func(string) ([]byte, error) { return []byte(text), nil }
	return game{Ruleset: must(rules.Load("test.yaml", rules.Options{Read: read}))(t), t: t}
}

// swaps returns the exact chance of each ability that a creature's first mention of one becomes.
func (g game) swaps(creature, ability string) map[string]float64 {
	g.t.Helper()
	action := must(g.Actions.Find("action", ability, diag.Span{}))(g.t)
	slots := must(g.sheet(creature).Slots(g.Ruleset))(g.t)
	at := slices.IndexFunc(slots, func(s compile.Slot) bool { return s.Action == action })
	if at < 0 {
		g.t.Fatalf("%s does not use %s", creature, ability)
	}
	if slots[at].Ladder == nil {
		return map[string]float64{action.Name: 1}
	}
	chances := map[string]float64{}
	for _, swap := range slots[at].Swaps {
		chances[swap.Action.Name] += swap.P
	}
	return chances
}

func sameChances(t *testing.T, what string, got, want map[string]float64) {
	t.Helper()
	if !maps.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) < 1e-12 }) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func TestCollideHasTheWholeTables(t *testing.T) {
	g := load(t, "collide")
	ladder, _ := g.Ladders.Get("abilities")
	near(t, "abilities with a class", float64(len(ladder.Rungs)), 74, 0)
	near(t, "classes", float64(len(ladder.Classes.All())), 12, 0)
	for _, class := range ladder.Classes.All() {
		near(t, class.Name+" tiers", float64(len(class.Pools)), 12, 0)
	}
	for name, rows := range map[string]float64{"abilities": 94, "monsters": 16, "specials": 16} {
		table, _ := g.Tables.Get(name)
		near(t, name, float64(len(table.Rows)), rows, 0)
	}
	for typed, want := range map[string]string{"Pois. Frog": "Poison Frog", "L4 Flare": "L.4 Flare", "fire2": "Fire 2", "s cross": "S. Cross"} {
		if got := must(g.Actions.Find("action", typed, diag.Span{}))(t).Name; got != want {
			t.Errorf("%s names %s, want %s", typed, got, want)
		}
	}
}

// The first three are published. The rest are worked out by hand from the tables.
func TestCollideLadderChances(t *testing.T) {
	type chances = map[string]float64
	for _, known := range []struct {
		ability, change string
		level           float64
		want            chances
	}{
		{"Fire", "element", 40, chances{"Flare Star": 0.5, "Fire 3": 0.15, "Merton": 0.15, "S. Cross": 0.15, "Fire Skean": 0.025, "Elf Fire": 0.025}},
		{"Merton", "element", 40, chances{"Flare Star": 0.1, "Merton": 0.45, "S. Cross": 0.45}},
		{"Demi", "element", 40, chances{"Demi": 1}},
		{"Demi", "random", 3, chances{"Demi": 1}},
		{"Merton", "element", 99, chances{"Flare Star": 0.1, "Merton": 0.45, "S. Cross": 0.45}},
		{"Merton", "ability_factor=0.5", 28, chances{"Flare Star": 0.1, "Merton": 0.45, "S. Cross": 0.45}},
		{"Fire", "vanilla", 40, chances{"Fire": 1}},
		{"Gale Cut", "element", 9, chances{"Gale Cut": 0.95, "Wind Slash": 0.025, "Sand Storm": 0.025}},
		{"Cure", "random", 4, chances{"Cure": 0.975, "Cure 2": 0.025}},
		{"Special", "ability_factor=5", 20, chances{"Special x3": 0.1, "Special x3.5": 0.25, "Special x4": 0.35, "Special x4.5": 0.25, "Special x5": 0.05}},
		{"Special x3.5", "element", 3, chances{"Special x1.5": 0.35, "Special x2": 0.35, "Special x2.5": 0.25, "Special x3": 0.05}},
		{"Special x5.5", "random", 99, chances{"Special x7": 0.1, "Special x7.5": 0.25, "Special x8": 0.35, "Special x8.5": 0.25, "Special x9": 0.05}},
		{"Special x2", "vanilla", 40, chances{"Special x2": 1}},
	} {
		g := collideWith(t, known.ability).with(known.change).at(known.level)
		sameChances(t, fmt.Sprint(known.ability, " at ", known.level, ", ", known.change), g.swaps("caster", known.ability), known.want)
	}
	random := collideWith(t, "Merton").with("random").swaps("caster@40", "Merton")
	near(t, "Ultima for Merton in mode random", random["Ultima"], 0.3, 1e-12)
}

func TestCollideSlotsHaveTheirOwnModifiers(t *testing.T) {
	g := load(t, "collide")
	// At level 4 the base is 0, so a modifier of 1 reaches tier 2 with 25% and tier 3 with 5%.
	near(t, "Whelk's counter", g.swaps("Whelk@4", "Mega Volt")["Bolt 2"], 0.25/3+0.05, 1e-12)
	near(t, "Rizopas's Mega Volt", g.swaps("Rizopas@4", "Mega Volt")["Bolt 2"], 0.05/3, 1e-12)
	for monster, likeliest := range map[string]string{"Leader": "Special x4.5", "Piranha": "Special x4.5", "Vargas": "Special x4"} {
		near(t, monster+"'s Special", g.swaps(monster+"@20", "Special")[likeliest], 0.35, 1e-12)
	}
}

func TestCollideMonsterReachesTheClassesOfItsScript(t *testing.T) {
	g := load(t, "collide")
	classes := map[string]bool{}
	for _, slot := range must(g.sheet("TunnelArmr@30").Slots(g.Ruleset))(t) {
		for _, swap := range slot.Swaps {
			classes[swap.Class.Name] = true
		}
	}
	if got := strings.Join(slices.Sorted(maps.Keys(classes)), " "); got != "bolt fire poison special tek" {
		t.Errorf("got classes %s", got)
	}
}

func TestCollideSampledAbilitiesFitTheExactChances(t *testing.T) {
	for _, mode := range []string{"element", "random"} {
		g := load(t, "collide").with(mode)
		counts, uses := map[string]float64{}, 0.0
		g.watch("TunnelArmr@30:hp=1e9:max_mp=1e9 vs fighter@30:hp=1e9:actions_per_turn=0", 40, func(e combat.Event) {
			if e.Kind == combat.Used && e.Named != nil && e.Named.Name == "Fire" {
				counts[e.Cause.Name]++
				uses++
			}
		})
		near(t, mode+": Fire's share of 40,000 turns", uses/40_000, 0.25, 0.01)
		exact := g.swaps("TunnelArmr@30", "Fire")
		near(t, mode+": abilities seen", float64(len(counts)), float64(len(exact)), 0)
		for ability, p := range exact {
			near(t, mode+": "+ability, counts[ability]/uses, p, 4*math.Sqrt(p*(1-p)/uses))
		}
	}
}

func TestCollideScalesWithProgress(t *testing.T) {
	g := load(t, "collide")
	for progress, want := range map[string]struct{ low, high, scale float64 }{
		"progress=0": {3, 5, 3}, "progress=2": {3, 6, 4}, "progress=10": {19, 22, 20}, "progress=30": {39, 42, 40},
	} {
		g := g.with(progress)
		level, hp := g.eval("level", "TunnelArmr", ""), g.eval("hp", "TunnelArmr", "")
		if level.Min() != want.low || level.Max() != want.high || len(hp) != 1 || hp.Mean() != 243*want.scale {
			t.Errorf("%s: got level %v and hp %v, want %+v", progress, level, hp, want)
		}
		near(t, progress+", mp", g.stat("TunnelArmr", "mp"), 56*want.scale, 1e-9)
		near(t, progress+", gold", g.stat("TunnelArmr", "gold"), 15*want.scale, 1e-9)
	}
	near(t, "hp at a given level", g.stat("TunnelArmr@21", "hp"), 243*21, 0)
	near(t, "the cap on hp", g.stat("Whelk@30", "hp"), 65535, 0)
}

// Ifrit's are published. The rest are floor(original × change / original level) × 30, and the experience a level × 30.
func TestCollideChangesBossesBeforeScaling(t *testing.T) {
	g := load(t, "collide").at(30)
	for boss, want := range map[string][2]float64{
		"Ifrit": {9420, 3750}, "Shiva": {8550, 3750}, "Leader": {4560, 2700}, "Marshal": {6300, 2400}, "Vargas": {14490, 2700},
		"Rizopas": {5340, 3150}, "Piranha": {90, 0}, "TunnelArmr": {7290, 3150}, "GhostTrain": {8130, 3300}, "Kefka": {9990, 3450},
		"Nerapa": {6450, 3600}, "FlameEater": {9690, 4200}, "AirForce": {9600, 3750}, "AtmaWeapon": {19440, 6000},
		"Whelk": {65535, 300}, "WhelkHead": {7980, 300},
	} {
		near(t, boss+"'s hp", g.stat(boss, "hp"), want[0], 1e-9)
		near(t, boss+"'s xp", g.stat(boss, "xp"), want[1], 1e-9)
	}
	near(t, "without boss experience", g.with("boss_experience=0").stat("Ifrit", "xp"), 0, 0)
	near(t, "a figure no greater than the original level", g.value("rescale(12, 12, 30) + rescale(5, 12, 30)"), 17, 0)
}

// TunnelArmr is level 16, with 3,900 hit points (243 a level), 900 MP (56), 1,680 experience (105) and 250 gold (15).
func TestCollideHasThreeScales(t *testing.T) {
	for _, known := range []struct {
		creature, settings string
		want               [5]float64 // mean level, hp, mp, xp and gold
	}{
		{"TunnelArmr", "level_factor=3", [5]float64{30.5, 243 * 20, 56 * 20, 105 * 20, 15 * 20}},
		{"TunnelArmr", "hp_mp_factor=1.5 xp_gp_factor=10", [5]float64{20.5, 243 * 15, 56 * 15, 105 * 40, 15 * 40}},
		{"TunnelArmr", "hp_mp_progress=0 xp_gp_progress=7", [5]float64{20.5, 243 * 3, 56 * 3, 105 * 14, 15 * 14}},
		{"TunnelArmr", "progress=91 level_by_time=1 level_factor=3.5 hp_mp_by_time=1 hp_mp_factor=5 xp_gp_progress=6", [5]float64{26.5, 243 * 18, 56 * 18, 105 * 12, 15 * 12}},
		{"TunnelArmr", "progress=30 hp_mp_factor=1", [5]float64{40.5, 243 * 30, 56 * 30, 105 * 40, 15 * 40}},
		{"TunnelArmr", "level_scaling=0", [5]float64{16, 243 * 20, 56 * 20, 105 * 20, 15 * 20}},
		{"TunnelArmr", "hp_mp_scaling=0 xp_gp_scaling=0", [5]float64{20.5, 3900, 900, 1680, 250}},
		{"TunnelArmr@24", "hp_mp_factor=3", [5]float64{24, 243 * 36, 56 * 36, 105 * 24, 15 * 24}},
		{"TunnelArmr@61", "level_factor=3.5 hp_mp_factor=3.5 xp_gp_progress=5", [5]float64{61, 243 * 61, 56 * 61, 105 * 10, 15 * 10}},
	} {
		g := load(t, "collide").with(strings.Fields(known.settings)...)
		for i, stat := range []string{"level", "hp", "mp", "xp", "gold"} {
			near(t, known.creature+" "+known.settings+": "+stat, g.stat(known.creature, stat), known.want[i], 1e-9)
		}
	}
}

// An outcome is the least and the most of one kind of event that a use of an ability brings, misses aside.
type outcome struct {
	kind      combat.EventKind
	low, high float64
}

// Fire's figures are the known answer; the rest follow from the formulas. At level 16, a spell's base is 15 times its power.
func TestCollideAbilitiesActByTheirKind(t *testing.T) {
	near(t, "Fire's base", load(t, "collide").stat("TunnelArmr@16", "magic(21, level, magic_power)"), 315, 0)
	for _, known := range []struct {
		ability, foes string
		want          outcome
	}{
		{"Fire", "dummy", outcome{combat.Hit, 275, 313}}, // 276..314, then a defence of 0 takes 1
		{"Fire", "dummy:magic_defence=127", outcome{combat.Hit, 139, 158}},
		{"Fire", "dummy:affinity[fire]=2", outcome{combat.Hit, 550, 626}},
		{"Fire", "dummy:affinity[fire]=0", outcome{combat.Hit, 0, 0}},
		{"Fire", "dummy:affinity[fire]=-1", outcome{combat.Healed, 275, 313}},
		{"Flare", "dummy:magic_defence=200", outcome{combat.Hit, 788, 897}},
		{"Quasar", "dummy dummy", outcome{combat.Hit, 374, 426}},
		{"Meteor", "dummy dummy", outcome{combat.Hit, 473, 538}},
		{"Flash Rain", "dummy:affinity[ice]=2:affinity[water]=0", outcome{combat.Hit, 0, 0}},
		{"Goner", "dummy:affinity=9:hp=1e6", outcome{combat.Hit, 9999, 9999}},
		{"Cave In", "dummy", outcome{combat.Hit, 6000, 6000}},
		{"Launcher", "dummy", outcome{combat.Hit, 31, 4000}},
		{"Blow Fish", "dummy", outcome{combat.Hit, 1000, 1000}},
		{"Fallen One", "dummy", outcome{combat.Hit, 7999, 7999}},
		{"Flare Star", "dummy dummy", outcome{combat.Hit, 640, 640}},
		{"Step Mine", "dummy", outcome{combat.Hit, 100, 100}},
		{"L.4 Flare", "dummy@17", outcome{combat.Hit, 0, 0}},
		{"L.4 Flare", "dummy@20", outcome{combat.Hit, 867, 987}},
		{"Drain", "dummy", outcome{combat.Healed, 498, 566}},
		{"Rasp", "dummy", outcome{combat.Changed, -150, -132}},
		{"Osmose", "dummy:mp=40", outcome{combat.Changed, -40, 40}},
		{"Cure", "dummy", outcome{combat.Healed, 132, 150}},
		{"Pearl Wind", "dummy", outcome{combat.Healed, 4000, 4000}},
		{"Battle", "dummy", outcome{combat.Hit, 88, 200}},
		{"Special x4", "dummy", outcome{combat.Hit, 350, 398}},
	} {
		got := outcome{kind: known.want.kind}
		collideWith(t, known.ability).with("vanilla").at(16).watch("caster vs "+known.foes, 2000, func(e combat.Event) {
			if e.Kind == got.kind && e.Amount != 0 {
				got.low, got.high = min(cmp.Or(got.low, e.Amount), e.Amount), max(cmp.Or(got.high, e.Amount), e.Amount)
			}
		})
		if got != known.want {
			t.Errorf("%s on %s: got %v, want %v", known.ability, known.foes, got, known.want)
		}
	}
	varied := load(t, "collide").eval("varied(315)", "", "")
	if varied.Min() != 276 || varied.Max() != 314 {
		t.Errorf("Fire after variance: got %v to %v", varied.Min(), varied.Max())
	}
}

func TestCollideHitRollsAndMP(t *testing.T) {
	use := func(ability, fight string) (hits, wasted float64) {
		action := collideWith(t, ability).with("vanilla").at(16).sample(fight, 10_000).Stages[0].Creatures[0].Actions[0]
		return action.Hits, action.Wasted
	}
	hits, _ := use("Fire", "caster vs dummy:magic_block=64")
	near(t, "a hit rate of 150 against a block of 64", hits, 0.75, 0.02)
	hits, _ = use("Demi", "caster vs dummy:magic_block=64")
	near(t, "a hit rate of 120, and then a stamina of 32", hits, 0.6*0.75, 0.02)
	hits, wasted := use("Fire", "caster:mp=3 vs dummy")
	if hits != 0 || wasted != 1 {
		t.Errorf("short of MP: got %v hits and %v wasted casts", hits, wasted)
	}
}

func TestCollideEveryAbilityDoesSomething(t *testing.T) {
	table, _ := load(t, "collide").Tables.Get("abilities")
	var names []string
	for _, row := range table.Data.Rows {
		names = append(names, row.Cells[0].Text)
	}
	acted := map[string]bool{}
	collideWith(t, names...).with("vanilla").at(16).watch("caster vs dummy", 3000, func(e combat.Event) {
		if (e.Kind == combat.Hit || e.Kind == combat.Healed || e.Kind == combat.Changed) && e.Amount != 0 {
			acted[e.Cause.Name] = true
		}
	})
	for _, name := range names {
		if !acted[name] {
			t.Errorf("%s never did anything", name)
		}
	}
}
