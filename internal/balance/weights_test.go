package balance

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/odds"
	"github.com/steelyard/steelyard/internal/rules"
)

func fightFrom(t *testing.T, text string) *rules.Fight {
	t.Helper()
	fight, err := rules.ParseFight(diag.NewSource("fight", text))
	if err != nil {
		t.Fatal(err)
	}
	return fight
}

// weigh returns the weights by stat.
func weigh(t *testing.T, r *rules.Ruleset, fight string, w WeightsOptions, o odds.Options) map[string]*Weight {
	t.Helper()
	weighing, err := Weights(t.Context(), Trial{Rules: r, Fight: fightFrom(t, fight)}, w, o)
	if err != nil {
		t.Fatal(err)
	}
	weights := map[string]*Weight{}
	for _, weight := range weighing.Weights {
		weights[weight.Stat] = weight
	}
	return weights
}

func TestWeightsMatchArithmetic(t *testing.T) {
	w := weigh(t, rulesFrom(t, quickDraw), "hero@3:fumble=5% vs bandit@4", WeightsOptions{}, odds.Options{})
	base := drawOdds(0.25, 0.4, 0.5)
	for _, point := range w["aim"].Curve {
		if want := drawOdds(point.Value-0.05, 0.4, 0.5); math.Abs(point.Win-want) > 1e-11 || math.Abs(point.Change.Win-(want-base)) > 1e-11 {
			t.Errorf("aim %v: got %+v, want %v", point.Value, point, want)
		}
	}
	if aim := w["aim"]; aim.Step != 0.05 || math.Abs(aim.Worth.Win-(drawOdds(0.3, 0.4, 0.5)-base)) > 1e-11 || aim.CappedAt == nil || *aim.CappedAt != 1.05 || aim.WonAt != nil {
		t.Errorf("aim: got %+v", aim)
	}
	if fumble := w["fumble"]; !fumble.LowerIsBetter || fumble.Step != -0.01 || math.Abs(fumble.Worth.Win-(drawOdds(0.26, 0.4, 0.5)-base)) > 1e-11 {
		t.Errorf("fumble: got %+v", fumble)
	}
	// With 1 hit point the hero loses 1 - base of the time, and each more is another life.
	if hp := w["hp"]; hp.CappedAt != nil || hp.WonAt == nil || hp.Curve[0].Value != 1 || hp.Idle {
		t.Errorf("hp wins the fight, and is never capped: got %+v", hp)
	}
	if !w["charm"].Idle || len(w) != 4 {
		t.Errorf("got %+v of %d stats", w["charm"], len(w))
	}
}

func TestWeightsOfAFoeAndOfAGivenRange(t *testing.T) {
	aim := weigh(t, rulesFrom(t, quickDraw), "hero@3 vs ambush@2", WeightsOptions{Of: "bandit", Stats: []string{"AIM=10%..70%:30%"}}, odds.Options{})["aim"]
	var values []float64
	for _, point := range aim.Curve {
		if values = append(values, point.Value); math.Abs(point.Win-drawOdds(0.3, point.Value, 0.5)) > 1e-11 {
			t.Errorf("got %+v", point)
		}
	}
	if !slices.Equal(values, []float64{0.1, 0.2, 0.4, 0.5, 0.7}) || aim.LowerIsBetter {
		t.Errorf("got %v from %+v", values, aim)
	}
}

func TestAChanceOfZeroIsWeighedAsAChance(t *testing.T) {
	game := strings.Replace(quickDraw, "chance(self.aim - self.fumble)", "chance(self.aim) and not chance(target.fumble)", 1)
	if w := weigh(t, rulesFrom(t, game), "hero@5 vs bandit@5", WeightsOptions{}, odds.Options{})["fumble"]; !w.Percent || w.Step != 0.05 || w.CappedAt == nil || *w.CappedAt != 1 {
		t.Errorf("got %+v", w)
	}
}

func TestAPenaltyOfZeroIsWeighedAsAChance(t *testing.T) {
	if w := weigh(t, rulesFrom(t, quickDraw), "hero vs bandit", WeightsOptions{}, odds.Options{})["fumble"]; w.Step != -0.05 || w.CappedAt == nil || *w.CappedAt != -0.9 {
		t.Errorf("got %+v", w)
	}
}

func TestOverkillIsWonAndNotCapped(t *testing.T) {
	game := strings.NewReplacer("damage: chance(self.aim - self.fumble)", "damage: self.charm * chance(self.aim)", "hp: 1", "hp: 20", "aim: chart.aim[level] + luck + arena * arena_luck", "aim: 100%").Replace(quickDraw)
	if w := weigh(t, rulesFrom(t, game), "hero vs bandit@5", WeightsOptions{}, odds.Options{})["charm"]; w.CappedAt != nil || w.WonAt == nil {
		t.Errorf("got %+v", w)
	}
}

func TestPairedIntervalsHoldTheTruthAndBeatUnpairedOnes(t *testing.T) {
	r, truth, held := rulesFrom(t, quickDraw), drawOdds(0.35, 0.4, 0.5)-drawOdds(0.3, 0.4, 0.5), 0
	const seeds, fights = 40, 2000
	for seed := range uint64(seeds) {
		worth := weigh(t, r, "hero@3 vs bandit@4", WeightsOptions{Stats: []string{"aim=30%,35%"}}, odds.Options{Method: odds.Sampled, Fights: fights, Seed: seed})["aim"].Worth
		if math.Abs(worth.Win-truth) <= worth.WinMargin {
			held++
		}
		if unpaired := 1.96 * math.Sqrt(2*0.25/fights); worth.WinMargin > unpaired/2 {
			t.Fatalf("the margin is %v, and unpaired it would be %v", worth.WinMargin, unpaired)
		}
	}
	if held < 34 {
		t.Errorf("only %d of %d intervals hold the true change", held, seeds)
	}
}

func TestWizardResistRunsOutOfRoomOnlyInLegacy(t *testing.T) {
	wizard, err := rules.Load("wizard", rules.Options{})
	if err != nil {
		t.Fatal(err)
	}
	legacy, err := wizard.With([]string{"legacy"}, nil)
	if err != nil {
		t.Fatal(err)
	}
	const fight = "ice@150 vs storm@160"
	w, o := WeightsOptions{Stats: []string{"resist"}}, odds.Options{Method: odds.Sampled, Fights: 500}
	if resist := weigh(t, legacy, fight, w, o)["resist"]; resist.CappedAt == nil || *resist.CappedAt != legacy.Globals.Params["resist_cap"] {
		t.Errorf("legacy: got %+v", resist)
	}
	resist := weigh(t, wizard, fight, w, o)["resist"]
	last, before := resist.Curve[len(resist.Curve)-1], resist.Curve[len(resist.Curve)-2]
	if resist.CappedAt != nil || before.Value < 200 || last.HPLeft-before.HPLeft < last.HPLeftMargin+before.HPLeftMargin {
		t.Errorf("default: got %+v", resist)
	}
}

func TestBadWeightsAreNamed(t *testing.T) {
	for want, w := range map[string]WeightsOptions{
		`did you mean "aim"`:    {Stats: []string{"ain"}},
		"has no stat":           {Stats: []string{"a b("}},
		"this range is empty":   {Stats: []string{"aim=1..0"}},
		"from 2 to 200 values":  {Stats: []string{"aim=1"}},
		"with level at 6":       {Stats: []string{"level=5..6:1"}},
		`did you mean "bandit"`: {Of: "bandid"},
	} {
		trial := Trial{Rules: rulesFrom(t, quickDraw), Fight: fightFrom(t, "hero vs bandit")}
		if _, err := Weights(t.Context(), trial, w, odds.Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

const forge = `format: 1
creatures:
  smith: {stats: {hp: 100, wit: 81, greed: 20, lore: 40, charm: 5, luck: 5}, actions: [cannon]}
  golem: {stats: {hp: 120}, actions: [slam]}
actions:
  cannon:
    damage: floor(self.wit / 40) * 8 + 1d6 + self.greed / 10 - 4 * (self.greed >= 25 and self.greed < 29) + max(0, self.luck - 9000)
  slam:
    damage: 2d10 + 8 - 3 * (target.lore >= 57) - target.lore / 40 * (1d100 - 1) / 50 + 1
`

func TestWeightsFindPlateausBreakpointsAndDips(t *testing.T) {
	for _, o := range []odds.Options{{}, {Method: odds.Sampled, Fights: 1000}} {
		w := weigh(t, rulesFrom(t, forge), "smith vs golem", WeightsOptions{Stats: []string{"wit", "greed", "lore", "charm", "luck"}}, o)
		for _, c := range []struct {
			stat, kind string
			from, to   float64
		}{{"wit", Plateau, 80, 119}, {"wit", Breakpoint, 119, 120}, {"greed", Dip, 24, 25}, {"lore", Breakpoint, 56, 57}} {
			if !slices.ContainsFunc(w[c.stat].Stretches, func(s Stretch) bool { return s.Kind == c.kind && s.From.Value == c.from && s.To.Value == c.to }) {
				t.Errorf("%s: no %v", o.Method, c)
			}
		}
		if wit := w["wit"]; wit.Worth.Win != 0 || wit.Best == nil || wit.Best.Value != 120 {
			t.Errorf("%s: the next step of wit is worth %v, and the best is %v", o.Method, wit.Worth.Win, wit.Best)
		}
		if !w["charm"].Unread || !w["luck"].Idle || w["luck"].Unread {
			t.Errorf("%s: nothing reads charm, and luck matters past the values tried", o.Method)
		}
	}
}

func TestARareFoeIsNotIdle(t *testing.T) {
	game := strings.Replace(quickDraw, "ambush: [bandit]", "ambush: {one_of: {hero: 99999, bandit: 1}}", 1)
	aim := weigh(t, rulesFrom(t, game), "hero vs ambush", WeightsOptions{Of: "bandit", Stats: []string{"aim"}}, odds.Options{Method: odds.Sampled, Fights: 100})["aim"]
	if aim.Idle || aim.CappedAt != nil {
		t.Errorf("got %+v", aim)
	}
}

// A point of either stat wins one more fight in 2,000, which the few fights of a curve's far points often miss.
func TestASlowRiseIsNoPlateauAndNoLeap(t *testing.T) {
	const game = `format: 1
max_rounds: 1
creatures:
  hero: {stats: {hp: 1, luck: 10, charm: 10}, actions: [try]}
  door: {stats: {hp: 1}}
actions:
  try: {damage: chance(90% + (self.luck + self.charm) / 2000)}
`
	for seed := range uint64(4) {
		luck := weigh(t, rulesFrom(t, game), "hero vs door", WeightsOptions{}, odds.Options{Method: odds.Sampled, Seed: seed})["luck"]
		for _, s := range luck.Stretches {
			if s.Kind != Plateau || s.From.fights != DefaultPairs || s.To.fights != DefaultPairs {
				t.Errorf("seed %d: got a %s from %v to %v", seed, s.Kind, s.From.Value, s.To.Value)
			}
		}
		for _, p := range luck.Curve {
			if want := (p.Value - 10) / 2000; math.Abs(p.Value-10) < 5 && (math.Abs(p.Change.Win-want) > 2*p.Change.WinMargin || p.Change.WinMargin > 0.01) {
				t.Errorf("seed %d: at %v the change is %v ± %v, and should be %v", seed, p.Value, p.Change.Win, p.Change.WinMargin, want)
			}
		}
	}
}
