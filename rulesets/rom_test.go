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
