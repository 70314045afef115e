package balance

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/steelyard/steelyard/internal/odds"
	"github.com/steelyard/steelyard/internal/rules"
)

const drawGoals = `goals:
  fair:
    levels: 1..5
    fight: hero vs bandit
    ties: random
    expect:
      win: 45%..55%
  duel:
    levels: 3..3
    modes: [arena]
    fight: hero vs bandit
    expect:
      win: ..90%
`

func diffOf(t *testing.T, game string, d DiffOptions, o odds.Options, edits ...string) *Difference {
	t.Helper()
	result, err := Diff(t.Context(), rulesFrom(t, game), rulesFrom(t, strings.NewReplacer(edits...).Replace(game)), d, o)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestRuleChanges(t *testing.T) {
	for _, c := range []struct{ from, to, want string }{
		{"arena_luck: 0", "arena_luck: {value: 0.0, doc: Words.} # and a comment", ""},
		{"self.aim - self.fumble", "self.aim-self.fumble", ""},
		{"1,10%\n      2,20%", "2, 0.2\n      1, 10%", ""},
		{"max: 50%, step: 5%}", "max: 1, step: 5%}", "changed params.luck.max 50% 1"},
		{"3,30%", "3,35%", "changed tables.chart.aim[3] 30% 35%"},
		{"      5,50%\n", "", "removed tables.chart[5] 5, 50% "},
		{"key: level", "key: level\n    beyond: clamp", "added tables.chart.beyond  clamp"},
		{"charm: 7", "charm: 1d6", "changed creatures.hero.stats.charm 7 1d6"},
		{"[shoot]", "[shoot, shoot]", "changed creatures.hero.actions [shoot] [shoot, shoot]"},
		{"groups:\n  ambush: [bandit]\n", "", "removed groups.ambush [bandit] "},
		{"format: 1", "format: 1\nties: random", "added ties  random"},
	} {
		var got []string
		for _, change := range RuleChanges(rulesFrom(t, quickDraw), rulesFrom(t, strings.Replace(quickDraw, c.from, c.to, 1))) {
			got = append(got, fmt.Sprint(change.Kind, " ", change.Path, " ", change.Old, " ", change.New))
		}
		if strings.Join(got, "; ") != c.want {
			t.Errorf("%q to %q: got %q, want %q", c.from, c.to, got, c.want)
		}
	}
}

func TestDiffTellsWhichModeMoved(t *testing.T) {
	for _, method := range []string{odds.Exact, odds.Sampled} {
		d := diffOf(t, quickDraw+drawGoals, DiffOptions{EveryMode: true}, odds.Options{Method: method}, "arena_luck: 0", "arena_luck: 50%")
		if got := fmt.Sprint(d.Modes); got != "[{[] [wilds] 5 0} {[arena] [] 6 6}]" {
			t.Errorf("%s: got %s", method, got)
		}
		top := d.Fights[0]
		if want := drawOdds(0.6, 0.1, 0.5) - 0.5; *top.Level != 1 || top.Method != method || math.Abs(top.Change.Win-want) > 1e-11+2*top.Change.WinMargin {
			t.Errorf("%s: got %+v, want a change of %v", method, top, want)
		}
		if len(d.Goals) != 1 || d.Goals[0].New.Goal.Name != "duel" || !d.Goals[0].VerdictIsChanged || d.Goals[0].New.Verdict() != Missed {
			t.Errorf("%s: got %+v", method, d.Goals)
		}
	}
}

func TestDiffWithoutGoalsFindsTheLevelThatChanged(t *testing.T) {
	d := diffOf(t, quickDraw, DiffOptions{}, odds.Options{}, "2,20%", "2,60%")
	moved := slices.DeleteFunc(d.Fights, func(f FightShift) bool { return !f.Moved })
	for _, f := range moved {
		// Both sides hit more often, so the odds stay and the fight is shorter.
		if *f.Level != 2 || math.Abs(f.Old.Rounds-1/(1-0.8*0.8)) > 1e-8 || math.Abs(f.New.Rounds-1/(1-0.4*0.4)) > 1e-8 {
			t.Errorf("got %+v", f)
		}
	}
	if len(moved) == 0 {
		t.Error("no fight moved")
	}
}

// Where any hit kills and the foes are alike, picking one at random changes the luck of every fight, and none of their odds.
func TestDiffDoesNotReportNoise(t *testing.T) {
	d := diffOf(t, quickDraw, DiffOptions{Fights: []*rules.Fight{fightFrom(t, "hero hero vs bandit bandit")}, Levels: []float64{1, 2, 3, 4, 5}},
		odds.Options{Method: odds.Sampled, Fights: 1000}, "  shoot:", "  shoot:\n    aim: random")
	for _, f := range d.Fights {
		if f.Moved || f.Change.Win == 0 && f.Change.Rounds == 0 {
			t.Errorf("got %+v", f)
		}
	}
}

func TestDiffNamesAFightThatOneVersionLacks(t *testing.T) {
	before, after := rulesFrom(t, quickDraw), rulesFrom(t, strings.ReplaceAll(quickDraw, "bandit", "outlaw"))
	_, err := Diff(t.Context(), before, after, DiffOptions{Fights: []*rules.Fight{fightFrom(t, "hero vs bandit")}}, odds.Options{})
	if err == nil || !strings.Contains(err.Error(), "under the new rules") {
		t.Errorf("got %v", err)
	}
}
