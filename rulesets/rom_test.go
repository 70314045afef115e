package rulesets_test

import (
	"testing"

	"github.com/steelyard/steelyard/internal/odds"
)

func TestROMRolesReadOtherRows(t *testing.T) {
	g := load(t, "rom")
	// The means of the chart's rows 17 to 21, by hand.
	for creature, want := range map[string][3]float64{
		"mob@20":         {348, -4, 14},
		"mob@20+warrior": {382, -4, 14},
		"mob@20+thief":   {323, -4, 13},
		"mob@20+cleric":  {348, -4, 12},
		"mob@20+mage":    {323, -4, 11.5},
		"mob@1+mage":     {17, 9, 2.5},
	} {
		for i, stat := range []string{"hp", "ac", "dice + damroll"} {
			near(t, creature+" "+stat, g.stat(creature, stat), want[i], 1e-9)
		}
	}
}

func TestROMTHAC0(t *testing.T) {
	g := load(t, "rom")
	for creature, want := range map[string]float64{
		"mob@4":                    17 + 1,      // skill 68 costs 1
		"mob@32":                   -2 - 3 - 1,  // -4 halved; strength 19 is 3; skill 120 gives 1
		"mob@32+mage":              6 - 2 - 1,   // strength 18
		"mob@60+warrior":           -11 - 7 - 1, // -36 halved, and its part below -5 again; strength 25
		"mob@32+cleric:hitroll=10": 2 - 15 - 1,  // (10 + 3) × 120%
	} {
		near(t, creature, g.stat(creature, "thac0"), want, 0)
	}
}

func TestROMMelee(t *testing.T) {
	g := load(t, "rom")
	// At level 20: THAC0 5 - 1 = 4, against AC -4 and dexterity 16 (-5.5, truncated), needs 9 of 0..19.
	// The blow is 2d8 + 5, and 2 for strength 16.
	const hit, blow = 11.0 / 20, 16
	for fight, want := range map[string]float64{
		"mob@20 vs mob@20":                    hit * blow,
		"mob@20 vs mob@20+dodge":              hit * blow * (1 - 0.19),
		"mob@20 vs mob@20+parry":              hit * blow * (1 - 0.09),
		"mob@20 vs mob@20+parry:armed=true":   hit * blow * (1 - 0.19),
		"mob@20 vs mob@20+sanctuary":          hit * (blow - 0.5) / 2,
		"mob@20 vs mob@20+immune":             0,
		"mob@20:dice=93 vs mob@20":            hit * 67,       // 100 is 35 and half of the rest
		"mob@20:dice=10:armed=true vs mob@20": hit * (12 + 7), // skill 110%, and a tenth more without a shield
	} {
		swing := g.solve(fight, odds.Options{Detail: true}).Stages[0].Creatures[0].Actions[0]
		near(t, fight, swing.Damage/swing.Uses, want, 1e-9)
	}
	// Second attack: skill 70, halved, less 1 in 100. Third: skill 40, quartered, likewise.
	near(t, "a fast warrior's attacks", g.stat("mob@20+warrior+fast", "actions_per_turn"), 2+0.34+0.09, 1e-12)
	if solver := g.solve("mob@20+warrior+fast+parry vs mob@24", odds.Options{}).Solver; solver != odds.Race {
		t.Errorf("extra attacks left the race solver for %s", solver)
	}
}

// romAction finds an action of the left side, and how often it is used for each swing.
func romAction(g game, fight, name string) (damage, share float64) {
	g.t.Helper()
	result := g.solve(fight, odds.Options{Detail: true})
	if result.Solver != odds.Race {
		g.t.Errorf("%s left the race solver for %s", fight, result.Solver)
	}
	actions := result.Stages[0].Creatures[0].Actions
	for _, action := range actions {
		if action.Cause.Name == name && action.Uses > 0 {
			return action.Damage / action.Uses, action.Uses / actions[0].Uses
		}
	}
	return 0, 0
}

func TestROMSpellDamage(t *testing.T) {
	g := load(t, "rom")
	// Between equals, 49 rolls in 100 save. Each figure is after halving what is above 35, and then above 80.
	even := func(whole, halved float64) float64 { return 0.51*whole + 0.49*halved }
	for _, c := range []struct {
		fight, action string
		want          float64
	}{
		{"mob@20+spec_cast_mage vs mob@20", "acid_blast", even(81, 50)},                // 20d12 is 130
		{"mob@20+spec_cast_mage vs mob@20+sanctuary", "acid_blast", even(40, 25)},      // half of that
		{"mob@20+spec_cast_mage vs mob@20:magic_share=0", "acid_blast", 0},             // immune to magic
		{"mob@20+spec_cast_mage vs mob@20+immune", "acid_blast", even(81, 50)},         // but not to weapons alone
		{"mob@20+spec_cast_mage vs mob@40", "acid_blast", 0.06*81 + 0.94*50},           // the best save is 95
		{"mob@20+spec_cast_mage vs mob@20", "fireball", even(52, 34)},                  // 27..110 is 69
		{"mob@20+spec_cast_mage vs mob@20", "colour_spray", even(53, 35)},              // 28..114 is 71
		{"mob@20+spec_cast_mage vs mob@20", "chill_touch", even(21, 10)},               // 8..34
		{"mob@21+spec_cast_mage vs mob@21", "energy_drain", even(11, 0)},               // 1d21
		{"mob@20+spec_cast_cleric vs mob@20", "cause_serious", 19},                     // 2d8 + 10
		{"mob@20+spec_cast_cleric vs mob@20", "earthquake", 29},                        // 2d8 + 20
		{"mob@20+spec_cast_cleric vs mob@20", "flamestrike", even(53, 35)},             // 16d8 is 72
		{"mob@20+spec_cast_undead vs mob@20", "harm", even(67, 42)},                    // 100, or 50
		{"mob@20+spec_cast_judge vs mob@20", "high_explosive", even(55, 36)},           // 75
		{"mob@20+spec_breath_fire vs mob@20", "fire_breath", even(101, 70)},            // 210, and 20..34 from 174 hp: 212
		{"mob@20+spec_breath_frost:hp=6600 vs mob@20", "frost_breath", even(159, 104)}, // 301..550 is 425, and 17: 442
		{"mob@20+spec_breath_gas vs mob@20", "gas_breath", even(81, 50)},               // 130, and a tenth of 12
		{"mob@20+spec_poison vs mob@20", "poison", 3},
	} {
		damage, _ := romAction(g, c.fight, c.action)
		near(t, c.fight+": "+c.action, damage, c.want, 1e-9)
	}
	// Rolled, chill touch at level 3 is 3..12, whose halves add up to 35.
	damage, _ := romAction(g.with("roll_spells=1"), "mob@3+spec_cast_mage vs mob@3", "chill_touch")
	near(t, "a rolled chill touch", damage, even(7.5, 3.5), 1e-9)
}

func TestROMSpecialsComeOnTopOfTheSwing(t *testing.T) {
	g := load(t, "rom")
	const pulse, cast = 3.0 / 4, 3.0 / 4 / 4
	for _, c := range []struct {
		creature, action string
		want             float64
	}{
		{"mob@20+spec_cast_mage", "acid_blast", cast * 5 / 16},
		{"mob@19+spec_cast_mage", "acid_blast", 0},
		{"mob@19+spec_cast_mage", "fireball", cast * 3 / 10}, // choices above its level are made again
		{"mob@15+spec_cast_cleric", "harm", cast * 3 / 12},
		{"mob@16+spec_cast_cleric", "harm", cast * 3 / 16},
		{"mob@18+spec_cast_undead", "harm", cast * 8 / 14},
		{"mob@20+spec_cast_judge", "high_explosive", cast},
		{"mob@20+spec_breath_acid", "acid_breath", pulse / 8},
		{"mob@20+spec_breath_lightning", "lightning_breath", pulse / 8},
		{"mob@20+spec_breath_gas", "gas_breath", pulse},
		{"mob@20+spec_breath_any", "gas_breath", pulse / 8},
		{"mob@20+spec_breath_any", "frost_breath", pulse * 3 / 8 / 8},
		{"mob@20+spec_poison", "poison", 3.0 / 60},
	} {
		// No swing fells this foe, so each is followed by its chance to cast.
		_, share := romAction(g, c.creature+" vs mob@20+immune", c.action)
		near(t, c.creature+": "+c.action, share, c.want, 1e-9)
	}
}
