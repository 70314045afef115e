package balance

import (
	"context"
	"errors"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/steelyard/steelyard/internal/compile"
	"github.com/steelyard/steelyard/internal/odds"
	"github.com/steelyard/steelyard/internal/rules"
)

// In a quick draw one hit ends the fight, so its odds are a geometric series: see drawOdds.
const quickDraw = `format: 1
params:
  luck: {value: 0, min: 0, max: 50%, step: 5%}
  arena_luck: 0
  arena: 0
modes:
  wilds: {arena: 0}
  arena: {arena: 1}
tables:
  chart:
    key: level
    csv: |
      level,aim
      1,10%
      2,20%
      3,30%
      4,40%
      5,50%
creatures:
  hero:
    stats:
      hp: 1
      aim: chart.aim[level] + luck + arena * arena_luck
      fumble: 0
      charm: 7
    actions: [shoot]
  bandit:
    like: hero
    stats:
      aim: chart.aim[level]
actions:
  shoot:
    damage: chance(self.aim - self.fumble)
traits:
  scope:
    add: {aim: 15%}
  steady:
    multiply: {aim: 1.6}
groups:
  ambush: [bandit]
`

// drawOdds is the chance that one who hits a of the time beats one who hits b, and shoots first with the given chance.
func drawOdds(a, b, first float64) float64 {
	a = min(1, max(0, a))
	return (first*a + (1-first)*(1-b)*a) / (1 - (1-a)*(1-b))
}

func rulesFrom(t *testing.T, text string) *rules.Ruleset {
	t.Helper()
	r, err := rules.Load("game.yaml", rules.Options{Read: func(string) ([]byte, error) { return []byte(text), nil }})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func runSweep(ctx context.Context, r *rules.Ruleset, s SweepOptions, o odds.Options) (*Survey, error) {
	g, err := NewGrid(Trial{Rules: r}, s)
	if err != nil {
		return nil, err
	}
	return Sweep(ctx, g, o, func(int, *compile.Plan, *odds.Result) error { return nil })
}

func TestSweepsMatchArithmetic(t *testing.T) {
	const skipped = -1
	left := func(a, b float64) float64 { return drawOdds(a, b, 1) }
	shared := func(a, b float64) float64 { return drawOdds(a, b, 0.5) }
	for name, c := range map[string]struct {
		SweepOptions
		want []float64
	}{
		"levels":        {SweepOptions{Fight: "hero vs bandit@2", Levels: "1..5:2"}, []float64{left(.1, .2), left(.3, .2), left(.5, .2)}},
		"list":          {SweepOptions{Fight: "hero vs bandit@(level+1)", Levels: "4, 1"}, []float64{left(.1, .2), left(.4, .5)}},
		"gaps":          {SweepOptions{Fight: "hero vs ambush", Levels: "1,5", Gaps: "-1..1"}, []float64{skipped, left(.1, .1), left(.1, .2), left(.5, .4), left(.5, .5), skipped}},
		"gaps alone":    {SweepOptions{Fight: "hero@3 vs bandit", Gaps: "-1,2"}, []float64{left(.3, .2), left(.3, .5)}},
		"param":         {SweepOptions{Fight: "hero vs bandit", Vary: []string{"luck=0..10%"}}, []float64{left(.1, .1), left(.15, .1), left(.2, .1)}},
		"mirror's stat": {SweepOptions{Fight: "hero vs hero", Vary: []string{"hero.aim=0.3,0.9"}}, []float64{left(.3, .1), left(.9, .1)}},
		"two stats":     {SweepOptions{Fight: "hero vs ambush", Vary: []string{"aim=20%,40%", "bandit.aim=0.5..0.7:0.2"}}, []float64{left(.2, .5), left(.2, .7), left(.4, .5), left(.4, .7)}},
		"traits":        {SweepOptions{Fight: "hero vs bandit", Traits: []string{"scope", "scope+steady", "none"}}, []float64{left(.25, .1), left(.4, .1), left(.1, .1)}},
		"foe's traits":  {SweepOptions{Fight: "hero vs ambush", Traits: []string{"scope"}, Wearer: "right"}, []float64{left(.1, .25)}},
		"level matrix":  {SweepOptions{Fight: "hero", Levels: "1,3", Matrix: true}, []float64{.5, shared(.1, .3), shared(.3, .1), .5}},
		"matrix":        {SweepOptions{Fight: "hero+scope hero@4 vs bandit bandit@2", Matrix: true}, []float64{shared(.25, .1), shared(.25, .2), shared(.4, .1), shared(.4, .2)}},
		"everyone":      {SweepOptions{Levels: "2", Vary: []string{"luck=30%"}, Matrix: true}, []float64{.5, shared(.5, .2), shared(.2, .5), .5}},
	} {
		s, err := runSweep(t.Context(), rulesFrom(t, quickDraw), c.SweepOptions, odds.Options{})
		if err != nil {
			t.Errorf("%s: %v", name, err)
			continue
		}
		var got []float64
		for _, score := range s.Scores {
			if got = append(got, skipped); score != nil {
				got[len(got)-1] = score.Win
			}
		}
		if !slices.EqualFunc(got, c.want, func(a, b float64) bool { return math.Abs(a-b) < 1e-11 }) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

// A flat 15% beats 1.6 times the aim until the aim is 25%.
func TestLeadsFindWhereGearCrossesOver(t *testing.T) {
	s, err := runSweep(t.Context(), rulesFrom(t, quickDraw), SweepOptions{Fight: "hero vs bandit", Levels: "1..5", Traits: []string{"scope,steady,none"}}, odds.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if along, leads := s.Leads(); along != "level" || !slices.Equal(leads, []Lead{{"scope", 1, 2}, {"steady", 3, 5}}) || s.Standings()[2].Name != NoTrait {
		t.Errorf("got %v along %s, and %v", leads, along, s.Standings())
	}
}

func TestFeatures(t *testing.T) {
	for name, c := range map[string]struct {
		wins   []float64
		margin float64
		want   []Feature
	}{
		"a breakpoint":       {[]float64{.80, .81, .82, .83, .60, .61, .62, .63}, 0, []Feature{{Spike, InWin, 0, 3, 4}}},
		"the same, in noise": {[]float64{.80, .84, .80, .84, .60, .64, .60, .64}, 0.1, nil},
		"a steep S":          {[]float64{.002, .02, .15, .6, .92, .99}, 0, []Feature{{Even, InWin, 0, 2, 3}}},
		"a cap":              {[]float64{.55, .60, .65, .70, .70, .70, .70}, 0, []Feature{{Plateau, InWin, 0, 3, 6}}},
		"a saw":              {[]float64{.9, .6, .9, .6}, 0, []Feature{{Spike, InWin, 0, 0, 1}, {Spike, InWin, 0, 1, 2}, {Spike, InWin, 0, 2, 3}}},
		"a slope":            {[]float64{.55, .60, .65, .70, .75, .80}, 0, nil},
	} {
		s := &Survey{Grid: &Grid{Axes: []Axis{{}}}}
		for i, win := range c.wins {
			s.Axes[0].Values, s.Scores = append(s.Axes[0].Values, float64(i)), append(s.Scores, &Score{Win: win, WinMargin: c.margin, Rounds: 5})
		}
		if got := s.Features(); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestSampledSweepIsTheSameOnAnyWorkers(t *testing.T) {
	var first []*Score
	for _, workers := range []int{1, 3, 16} {
		s, err := runSweep(t.Context(), rulesFrom(t, quickDraw), SweepOptions{Fight: "hero hero vs bandit@5", Levels: "1..5"}, odds.Options{Method: odds.Sampled, Margin: 0.01, Workers: workers})
		if err != nil {
			t.Fatal(err)
		}
		if first == nil {
			first = s.Scores
		} else if !reflect.DeepEqual(s.Scores, first) {
			t.Errorf("%d workers give other scores than one", workers)
		}
	}
}

func TestStoppedSweepKeepsWhatIsDone(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	s, err := runSweep(ctx, rulesFrom(t, quickDraw), SweepOptions{Fight: "hero vs bandit", Levels: "1..5"}, odds.Options{Workers: 1, Progress: func(done, _ int64) {
		if done == 2 {
			cancel()
		}
	}})
	if !errors.Is(err, context.Canceled) || len(slices.DeleteFunc(s.Scores, func(s *Score) bool { return s == nil })) != 2 {
		t.Errorf("got %v and %v", s.Scores, err)
	}
}

func TestBadSweepsAreNamed(t *testing.T) {
	const fight = "hero vs bandit"
	for want, s := range map[string]SweepOptions{
		"say what to sweep":            {Fight: fight},
		"this range is empty":          {Fight: fight, Levels: "5..1"},
		"empty: write it as":           {Fight: fight, Vary: []string{"luck="}},
		`did you mean "luck"`:          {Fight: fight, Vary: []string{"lick=1..2"}},
		"luck cannot be 0.55":          {Fight: fight, Vary: []string{"luck=0..1"}},
		"no min and max":               {Fight: fight, Vary: []string{"arena"}},
		"varied twice":                 {Fight: fight, Vary: []string{"luck", "Luck=0"}},
		`nobody in this fight is`:      {Fight: fight, Vary: []string{"ogre.hp=1..3"}},
		`hero has no stat "am"`:        {Fight: fight, Vary: []string{"hero.am=1..3"}},
		`did you mean "scope"`:         {Fight: fight, Traits: []string{"scop"}},
		`does not name "ogre"`:         {Fight: fight, Traits: []string{"scope"}, Wearer: "ogre"},
		"says who wears":               {Fight: fight, Levels: "1..2", Wearer: "hero"},
		"would change nothing":         {Fight: "hero@1 vs bandit@1", Levels: "1..5"},
		"in the sweep at level 6":      {Fight: fight, Levels: "6..9"},
		"limit of 10000 values":        {Fight: fight, Levels: "1..1e15"},
		"limit of 20000 fights":        {Fight: fight, Levels: "1..1000", Matrix: true},
		"at most 3 things":             {Fight: fight, Levels: "1..2", Gaps: "0..1", Vary: []string{"luck", "hp=1,2"}},
		"a level that it cannot have":  {Fight: fight, Gaps: "10..12"},
		"a matrix sets each creature ": {Fight: fight + " then bandit", Matrix: true},
	} {
		if _, err := runSweep(t.Context(), rulesFrom(t, quickDraw), s, odds.Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}
