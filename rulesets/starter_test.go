package rulesets_test

import (
	"fmt"
	"testing"

	"github.com/steelyard/steelyard/internal/odds"
)

func TestStarterFightsAreShortAndInDoubt(t *testing.T) {
	g := load(t, "starter")
	for _, level := range []float64{1, 8, 15, 22, 30} {
		for _, fight := range []string{"knight vs brute", "mage vs brute", "party vs boss"} {
			r, what := g.at(level).sample(fight, 1000), fmt.Sprintf("%s at level %v", fight, level)
			between(t, what+", win", r.Win, 0.5, 0.95)
			between(t, what+", rounds", r.Rounds, 3.5, 10)
		}
	}
}

func TestStarterDungeonIsHarderThanItsFights(t *testing.T) {
	g := load(t, "starter").at(10)
	for _, fight := range []string{"nest", "warband", "wardens"} {
		between(t, fight, g.sample("party vs "+fight, 3000).Win, 0.95, 1)
	}
	between(t, "crypt", g.sample("party vs crypt", 3000).Win, 0.45, 0.65)
}

func TestStarterSoftCaps(t *testing.T) {
	g := load(t, "starter")
	near(t, "crit between equals", g.value("crit_chance(65, 65)"), 0.25, 1e-12)
	near(t, "block between equals", g.value("block_chance(65, 65)"), 0.2, 1e-12)
	near(t, "resist between equals", g.value("resisted(65, 65)"), 0.2, 1e-12)
	between(t, "resist far past the opponent's pierce", g.value("resisted(65000, 65)"), 0.59, 0.5999)
}

func TestStarterLadderIsTheSameInEachSolver(t *testing.T) {
	g := load(t, "starter").at(7)
	exact := g.solve("mage vs caster", odds.Options{Method: odds.Exact})
	sampled := g.sample("mage vs caster", 50_000)
	near(t, "win", sampled.Win, exact.Win, 2*sampled.Margin)
	near(t, "rounds", sampled.Rounds, exact.Rounds, 2*sampled.RoundsMargin)
}
