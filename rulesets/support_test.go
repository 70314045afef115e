package rulesets_test

import (
	"math"
	"strings"
	"testing"

	"github.com/steelyard/steelyard/internal/combat"
	"github.com/steelyard/steelyard/internal/compile"
	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/dist"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/odds"
	"github.com/steelyard/steelyard/internal/rules"
)

func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

// A game is a built-in under test. Its methods take what a user would type, and fail the test on any error.
type game struct {
	*rules.Ruleset
	t       testing.TB
	casting rules.Casting
}

func load(t testing.TB, name string) game {
	t.Helper()
	return game{Ruleset: must(rules.Load(name, rules.Options{}))(t), t: t}
}

// with applies modes, and then settings, which are written name=value.
func (g game) with(changes ...string) game {
	g.t.Helper()
	var modes []string
	var settings []rules.Setting
	for _, change := range changes {
		if strings.Contains(change, "=") {
			settings = append(settings, must(rules.ParseSetting(diag.NewSource("setting", change)))(g.t))
		} else {
			modes = append(modes, change)
		}
	}
	g.Ruleset = must(g.With(modes, settings))(g.t)
	return g
}

// at sets the level of creatures that are written without one.
func (g game) at(level float64) game {
	g.casting = g.casting.AtLevel(level)
	return g
}

// creature is nil for empty text.
func (g game) creature(text string) *rules.Creature {
	g.t.Helper()
	if text == "" {
		return nil
	}
	spec := must(rules.ParseSpec(diag.NewSource("creature", text).All()))(g.t)
	return must(g.Creature(spec, g.casting))(g.t)
}

func (g game) sheet(creature string) *compile.Sheet {
	g.t.Helper()
	return must(compile.NewSheet(g.Ruleset, g.creature(creature)))(g.t)
}

// eval returns the distribution of a formula. Either creature may be empty.
func (g game) eval(text, self, target string) dist.Dist {
	g.t.Helper()
	e := must(formula.Parse(diag.NewSource("formula", text)))(g.t)
	return must(compile.Evaluate(g.Ruleset, e, g.creature(self), g.creature(target)))(g.t)
}

// value returns the mean of a formula that needs no creature.
func (g game) value(text string) float64 {
	g.t.Helper()
	return g.eval(text, "", "").Mean()
}

// stat returns the mean of a formula over one creature's stats.
func (g game) stat(creature, text string) float64 {
	g.t.Helper()
	return g.eval(text, creature, "").Mean()
}

func (g game) plan(fight string) *compile.Plan {
	g.t.Helper()
	parsed := must(rules.ParseFight(diag.NewSource("fight", fight)))(g.t)
	encounter := must(g.Encounter(parsed, g.casting))(g.t)
	return must(compile.Prepare(g.Ruleset, encounter, compile.Options{}))(g.t)
}

func (g game) solve(fight string, options odds.Options) *odds.Result {
	g.t.Helper()
	return must(odds.Solve(g.t.Context(), g.plan(fight), options))(g.t)
}

func (g game) sample(fight string, fights int64) *odds.Result {
	g.t.Helper()
	return g.solve(fight, odds.Options{Method: odds.Sampled, Seed: odds.DefaultSeed, Fights: fights, Workers: 1, Detail: true})
}

// watch plays fights and shows visit each event of them.
func (g game) watch(fight string, fights int, visit func(combat.Event)) {
	g.t.Helper()
	f := combat.NewFight(g.plan(fight), combat.Mode{Record: true})
	for i := range fights {
		f.Seed(odds.DefaultSeed, uint64(i))
		f.Events = f.Events[:0]
		if odds.PlayThrough(f); f.Err() != nil {
			g.t.Fatal(f.Err())
		}
		for _, event := range f.Events {
			visit(event)
		}
	}
}

func near(t testing.TB, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s: got %v, want %v ± %v", what, got, want, tolerance)
	}
}

func between(t testing.TB, what string, got, low, high float64) {
	t.Helper()
	if !(got >= low && got <= high) {
		t.Errorf("%s: got %v, want %v to %v", what, got, low, high)
	}
}
