package balance

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/steelyard/steelyard/internal/odds"
	"github.com/steelyard/steelyard/internal/rules"
)

// The hero kills with chance 1/2 a turn and strikes first; the brute kills it in two blows, the assassin in one.
const coinGame = `format: 1
params:
  aim: 50%
modes:
  sure: {aim: 100%}
creatures:
  hero: {stats: {hp: 10}, actions: [flip]}
  brute: {stats: {hp: 1, blow: 5}, actions: [hit]}
  assassin: {like: brute, stats: {blow: 10}}
actions:
  flip: {damage: chance(aim)}
  hit: {damage: self.blow}
goals:
`

func checkGoals(t *testing.T, goals string, o odds.Options) ([]GoalResult, error) {
	t.Helper()
	r, err := rules.Load("game.yaml", rules.Options{Read: func(string) ([]byte, error) { return []byte(coinGame + goals), nil }})
	if err != nil {
		return nil, err
	}
	return Check(t.Context(), r, r.Goals.All(), rules.Casting{}, o)
}

func TestMeasuresMatchArithmetic(t *testing.T) {
	for _, c := range []struct {
		subject, measure string
		want             float64
	}{
		{"fight: hero vs brute", "win", 0.75},
		{"fight: hero vs brute", "loss", 0.25},
		{"fight: hero vs brute", "draw", 0},
		{"fight: hero vs brute", "rounds", 1.5},
		{"fight: hero vs brute", "rounds_p40", 1},
		{"fight: hero vs brute", "rounds_p90", 2},
		{"fight: hero vs brute", "hp_left", (0.5*1 + 0.25*0.5) / 0.75},
		{"fight: hero vs brute", "casualty", 0.25},
		{"fight: hero vs brute", "falls_in_round_one", 0},
		{"fight: hero vs assassin", "falls_in_round_one", 0.5},
		{"fight: hero hero vs assassin", "casualty", 0.25},
		{"fight: hero vs brute, modes: sure", "win", 1},
		{"fight: hero vs brute, set: {aim: 10%}", "win", 0.19},
		{"fight: hero vs brute then brute", "win", 0.5*0.75 + 0.25*0.5},
		{"fight: hero vs brute then brute", "casualty", 0.5},
		{"fight: hero vs brute then brute", "hp_left", (0.25*1 + 0.25*0.5) / 0.5},
		{"value: 2d6 + level, levels: 3", "mean", 10},
		{"value: 2d6", "min", 2},
		{"value: 2d6", "max", 12},
		{"value: d10", "p85", 9},
		{"value: self.hp / target.blow, self: hero, target: brute", "mean", 2},
	} {
		for _, method := range []string{odds.Exact, odds.Sampled} {
			results, err := checkGoals(t, "  g: {"+c.subject+", expect: {"+c.measure+": 0..}}", odds.Options{Method: method, Fights: 20_000})
			if err != nil {
				t.Fatalf("%+v: %v", c, err)
			}
			got := results[0].Cases[0].Readings[0]
			if c.want < got.Least-1e-9 || c.want > got.Most+1e-9 || got.Most-got.Least > 0.03 || method == odds.Exact && got.Least != got.Most {
				t.Errorf("%+v, %s: got %v, from %v to %v", c, method, got.Value, got.Least, got.Most)
			}
		}
	}
}

func TestSamplingGoesOnOnlyWhileTheVerdictIsUnclear(t *testing.T) {
	for _, c := range []struct {
		band        string
		want        Verdict
		least, most int64
	}{
		{"50%..90%", Met, 1, 5000},
		{"90%..", Missed, 1, 5000},
		{"74.3%..", Met, 5000, MostFights - 1},
		{"75%..", TooClose, MostFights, MostFights},
	} {
		results, err := checkGoals(t, "  g: {fight: hero vs brute, expect: {win: "+c.band+"}}", odds.Options{Method: odds.Sampled})
		if err != nil {
			t.Fatal(err)
		}
		if got := results[0].Cases[0]; got.Verdict() != c.want || got.Odds.Fights < c.least || got.Odds.Fights > c.most {
			t.Errorf("%+v: got %v after %d fights", c, got.Verdict(), got.Odds.Fights)
		}
	}
}

func TestBandsFollowTheLevelAndHoldTheirEnds(t *testing.T) {
	results, err := checkGoals(t, "  g: {value: level^2 / 10, levels: 1..5, expect: {mean: 0.2 * level..0.3 * level}}", odds.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range []float64{-0.1, 0, 0, 0.4, 1} {
		got := results[0].Cases[i].Readings[0]
		if math.Abs(got.Off()-want) > 1e-9 || (got.Verdict() == Met) != (want == 0) {
			t.Errorf("level %d: got %v, off by %v; want %v", i+1, got.Verdict(), got.Off(), want)
		}
	}
}

func TestASpotCheckSpreadsItsLevels(t *testing.T) {
	all, err := checkGoals(t, "  g: {value: 2 * level, levels: 10..100:10, expect: {mean: 0..}}", odds.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for most, want := range map[int][]float64{1: {10}, 2: {10, 100}, 4: {10, 40, 70, 100}, 11: {10, 20, 30, 40, 50, 60, 70, 80, 90, 100}} {
		var got []float64
		for _, c := range someCases(all[0].Goal, most) {
			got = append(got, c.Level)
		}
		if !slices.Equal(got, want) {
			t.Errorf("at most %d: got levels %v, want %v", most, got, want)
		}
	}
}

func TestBadGoalsAreNamed(t *testing.T) {
	for goal, want := range map[string]string{
		"fight: hero vs brute, expect: {win: 90%..80%}":                "backwards: write 80%..90%",
		"fight: hero vs brute, expect: {win: 80..90}":                  "write each end with a % sign",
		"fight: hero vs brute, expect: {win: 80..90%}":                 "write each end with a % sign",
		"fight: hero vs brute, expect: {wins: 80%..}":                  `did you mean "win"`,
		"fight: hero vs brute, expect: {rounds_p100: ..3}":             `no key "rounds_p100"`,
		"fight: hero vs brute, expect: {p50: ..3}":                     `no key "p50"`,
		"fight: hero vs brute, expect: {}":                             "expects nothing",
		"fight: hero vs brute, self: hero, expect: {win: 0..}":         "a fight names its own",
		"value: self.hp, expect: {mean: 1..}":                          "as in self: knight",
		"value: 1, levels: 9..1, expect: {mean: 1..}":                  "1..9",
		"value: 1, levels: 1..9, expect: {mean: level..5}":             "from 6 down to 5",
		"value: 1 / (level - 2), levels: 1..3, expect: {mean: -1..10}": "goal g at level 2",
	} {
		if _, err := checkGoals(t, "  g: {"+goal+"}", odds.Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", goal, err, want)
		}
	}
}
