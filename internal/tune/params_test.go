package tune

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/steelyard/steelyard/internal/dist"
	"github.com/steelyard/steelyard/internal/odds"
	"github.com/steelyard/steelyard/internal/rules"
	"github.com/steelyard/steelyard/internal/testenv"
)

func TestRecoversWizardsThreeFromThePublishedFigures(t *testing.T) {
	published := copyOf(t, "wizard")
	wrong := maps.Clone(published)
	wrong[mainFile] = strings.Replace(published[mainFile], " crit_weight: {value: 3,", " crit_weight: {value: 8,", 1)
	if len(wrong.missed(t)) == 0 {
		t.Fatal("the goals hold with a weight of 8")
	}
	result, after := wrong.tune(t, vary("crit_weight"))
	if result.Params["crit_weight"] != 3 || after[mainFile] != published[mainFile] {
		t.Errorf("got %v, and changes %+v", result.Params, result.Changes)
	}
}

func party(t *testing.T) files {
	t.Helper()
	data, err := os.ReadFile("../../examples/rulesets/party.yaml")
	if err != nil {
		t.Fatal(err)
	}
	return files{mainFile: string(data)}
}

func TestFixesThePartyWithOneNumberWhateverTheWorkers(t *testing.T) {
	t.Parallel()
	var first []Change
	for _, workers := range []int{1, 3} {
		q := Request{Vary: []string{"crit_weight", "poison_chance", "ogre_bulk"}, Options: odds.Options{Workers: workers}}
		result, after := party(t).tune(t, q)
		if len(result.Changes) != 1 || result.Changes[0].Name != "ogre_bulk" || len(result.Changes[0].New) > len("0.9") || after.missed(t) != nil {
			t.Fatalf("got changes %+v, and misses %v", result.Changes, after.missed(t))
		}
		if !result.Sampled || result.SearchSeed == odds.DefaultSeed {
			t.Errorf("the search had seed %d, which is not fresh", result.SearchSeed)
		}
		if first != nil && first[0].To != result.Changes[0].To {
			t.Errorf("got %v on one worker and %v on more", first[0].To, result.Changes[0].To)
		}
		first = result.Changes
	}
}

// values makes a game with a goal for each "formula: band".
func values(params string, goals ...string) files {
	text := "params: {" + params + "}\ngoals:\n"
	for i, goal := range goals {
		value, band, _ := strings.Cut(goal, ": ")
		text += fmt.Sprintf("  g%d:\n    value: %s\n    expect:\n      mean: %s\n", i+1, value, band)
	}
	return game(text)
}

func TestFindsTheRoundestNearbyAnswer(t *testing.T) {
	for name, c := range map[string]struct {
		game files
		want map[string]float64
	}{
		"inside the band":          {values("a: 1", "a: 10..20"), map[string]float64{"a": 15}},
		"not far into one end":     {values("a: 100", "a: ..43"), map[string]float64{"a": 40}},
		"the nearer of two":        {values("a: 9", "abs(a - 6): 0.9..1.1"), map[string]float64{"a": 7}},
		"a point":                  {values("a: 1", "a ^ 2: 6.25..6.25"), map[string]float64{"a": 2.5}},
		"a narrow band":            {values("a: 1", "a ^ 2: 1.9999..2.0001"), map[string]float64{"a": 1.4142}},
		"from zero":                {values("a: 0", "a + 3: 52..54"), map[string]float64{"a": 50}},
		"through zero":             {values("a: 2", "a: -3.2..-2.8"), map[string]float64{"a": -3}},
		"on its steps":             {values("a: {value: 1, min: 1, step: 3}", "a: 8..12"), map[string]float64{"a": 10}},
		"across a plateau":         {values("a: 1", "floor(a / 50): 2..2"), map[string]float64{"a": 100}},
		"short of an error":        {values("a: 1", "sqrt(10 - a): 0.95..1.05"), map[string]float64{"a": 9}},
		"a switch":                 {values("a: {value: false, min: 0, max: 1, step: 1}", "if(a, 5, 1): 4..6"), map[string]float64{"a": 1}},
		"where bands overlap":      {values("a: 1", "a: 0..50.2", "a: 49.8..100"), map[string]float64{"a": 50}},
		"two equations":            {values("a: 1, b: 1", "a + b: 9.9..10.1", "a - b: 3.9..4.1"), map[string]float64{"a": 7, "b": 3}},
		"a curved valley":          {values("a: 20, b: 20", "a * b: 11.99..12.01", "a / b: 2.99..3.01"), map[string]float64{"a": 6, "b": 2}},
		"two with steps":           {values("a: {value: 1, step: 1}, b: {value: 1, step: 1}", "3 * a + b: 25..25", "a + 2 * b: 15..15"), map[string]float64{"a": 7, "b": 4}},
		"the one that moves least": {values("a: 10, b: 10", "a + 10 * b: 128..132"), map[string]float64{"a": 10, "b": 12}},
		"what holds stays":         {values("a: 1.234", "a: 1.2..9"), map[string]float64{"a": 1.234}},
		"only what must":           {values("a: 1.234, b: 1, c: 1", "a: 1.2..9", "b: 4..6", "c: 4..6"), map[string]float64{"a": 1.234, "b": 5, "c": 5}},
	} {
		result, after := c.game.tune(t, vary(slices.Sorted(maps.Keys(c.want))...))
		if !maps.Equal(result.Params, c.want) || after.missed(t) != nil {
			t.Errorf("%s: got %v, want %v; missed %v", name, result.Params, c.want, after.missed(t))
		}
	}
}

func TestMeetsGoalsThatWereMadeFromAHiddenAnswer(t *testing.T) {
	stream := dist.Stream(1, 0)
	draw := func() float64 { return float64(1+stream.Below(200)) / 4 }
	for range testenv.Count(15, 50) {
		a, b, c := draw(), draw(), draw()
		around := func(formula string, value float64) string {
			return fmt.Sprintf("%s: %.9f..%.9f", formula, 0.98*value, 1.02*value)
		}
		f := values(fmt.Sprintf("a: {value: %v, min: 0}, b: {value: %v, min: 0}, c: {value: %v, min: 0}", draw(), draw(), draw()),
			around("limit(a, b)", a/(a+b)), around("a * c", a*c), around("b + c", b+c))
		if result, after := f.tune(t, vary("a", "b", "c")); after.missed(t) != nil {
			t.Errorf("%v misses %v in\n%s", result.Params, after.missed(t), f[mainFile])
		}
	}
}

// The hero wins only if it kills first, which it never does at the start, so sampling shows no slope there.
func TestTunesEveryKindOfMeasure(t *testing.T) {
	t.Parallel()
	for _, expect := range []string{"win: 40%..60%", "loss: ..5%", "win: 100%..", "rounds: 5.5..6", "rounds_p90: 4..4", "hp_left: 45%..50%", "casualty: 10%..30%"} {
		f := game(`
params: {bulk: 400}
creatures:
  hero: {stats: {hp: 60}, actions: [hit]}
  ogre: {stats: {hp: bulk}, actions: [hit]}
actions: {hit: {damage: 2d6}}
goals: {g: {fight: hero vs ogre, expect: {` + expect + `}}}`)
		for _, method := range []string{odds.Exact, odds.Sampled} {
			if method == odds.Sampled && expect == "win: 100%.." {
				continue // no sample can show that
			}
			if result, after := f.tune(t, Request{Vary: []string{"bulk"}, Options: odds.Options{Method: method}}); after.missed(t) != nil {
				t.Errorf("%s, %s: missed with %v", expect, method, result.Params)
			}
		}
	}
}

func TestSaysWhatStandsInTheWay(t *testing.T) {
	for _, c := range []struct {
		game       files
		vary       string
		closest    [2]float64
		kind, says string
		goals      []string
	}{
		{values("a: 1", "a: 10..12", "a: 20..22", "a: 0.."), "a", [2]float64{15, 17}, Conflict, "g1 conflicts with g2", []string{"g1", "g2"}},
		{values("a: {value: 1, max: 5}", "a: 10..12"), "a", [2]float64{5, 5}, Limit, "a above 5", []string{"g1"}},
		{values("a: 50%", "a: ..10%"), "a=20%..", [2]float64{0.2, 0.2}, Limit, "a below 20%", []string{"g1"}},
		{values("a: {value: 1, step: 5, min: 1}", "a: 8.4..9"), "a", [2]float64{11, 11}, Step, "from 11 to 6", []string{"g1"}},
		{values("a: 1, b: 1", "a: 4..6", "b: 4..6"), "a", [2]float64{5, 5}, Unaffected, "affects g2", []string{"g2"}},
		{game("params: {a: 1}\ngoals: {g: {value: a * d6, expect: {min: 4..5, max: 6..12}}}"), "a", [2]float64{2, 4}, Conflict, "min and max conflict", []string{"g"}},
		{values("a: 1", "sqrt(10 - a): ..-1"), "a", [2]float64{9.5, 10}, Limit, "where a formula fails", []string{"g1"}},
		{values("a: 1", "(a - 4) ^ 2: ..-1"), "a", [2]float64{3.5, 4.5}, OutOfReach, "meets g1", []string{"g1"}},
	} {
		result, _ := c.game.tune(t, vary(c.vary))
		if a := result.Params["a"]; a < c.closest[0] || a > c.closest[1] || len(result.Obstacles) != 1 {
			t.Errorf("%s: got %v and %+v", c.kind, a, result.Obstacles)
		} else if o := result.Obstacles[0]; o.Kind != c.kind || !strings.Contains(o.Message, c.says) || !slices.Equal(o.Goals, c.goals) {
			t.Errorf("%s: got %+v", c.kind, o)
		}
	}
}

const modalGame = `
params:
  a: {value: 1} # plain
  idle: 4
modes:
  hard: {a: 2}
goals:
  plain: {value: a, expect: {mean: 0..}}
  hard: {value: a, modes: hard, expect: {mean: 9..11}}
`

func TestAModesValueIsWrittenInTheMode(t *testing.T) {
	want := game(strings.Replace(modalGame, "{a: 2}", "{a: 10}", 1))
	for _, q := range []Request{vary("hard.a"), {Vary: []string{"a"}, Modes: []string{"hard"}}} {
		if _, after := game(modalGame).tune(t, q); !reflect.DeepEqual(after, want) {
			t.Errorf("%v: got %s", q.Vary, after[mainFile])
		}
	}
}

func TestNotesAnIdleParamAndOneThatIsOnlySet(t *testing.T) {
	result, _ := values("a: 1, b: 1, idle: 1", "a + b: 9..11").tune(t, Request{Vary: []string{"a", "idle"}, Settings: []rules.Setting{{Name: "b", Value: 5}}})
	if notes := strings.Join(result.Notes, "\n"); result.Params["a"] != 5 || !strings.Contains(notes, "idle affects no goal") || !strings.Contains(notes, "b=5") {
		t.Errorf("got %v and %q", result.Params, notes)
	}
}

func TestBadRequestsAreNamed(t *testing.T) {
	f := game(modalGame + "tables: {chart: {csv: \"level,hp,ac,note\\n1,5,-1,1d4+1d6\"}}")
	for names, want := range map[string]string{
		"":                  "choose from a, idle, chart.hp",
		"idle":              "idle affects no goal",
		"idle chart.hp":     "idle, chart.hp affect no goal",
		"idel":              `did you mean "idle"`,
		"chrt.hp":           `did you mean "chart.hp"`,
		"chart.hq":          `did you mean "hp"`,
		"chart.level":       "is the key",
		"chart.note":        "cannot vary this cell",
		"chart.hp chart.ac": "--separately",
		"chart.hp chart.hp": "varied twice",
		"chart.hp[1..9:2]":  "leave out the step",
		"chart.hp[9..1]":    "1..9",
		"chart.hp[5..9]":    "has no row in this range",
		"chart.hp=0.2..0.8": "leaves no value",
		"a a":               "varied twice",
		"a=5..1":            "this range is empty: write 1..5",
		"a=5":               "as a range",
		"hard.idle":         "does not set idle",
	} {
		if _, err := Solve(t.Context(), f.request(t, vary(strings.Fields(names)...))); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", names, err, want)
		}
	}
}

func TestProgressRisesAndCancellingStops(t *testing.T) {
	for _, stopAt := range []int64{1, 200, 400, 900} {
		ctx, cancel := context.WithCancel(t.Context())
		var heard []int64
		q := party(t).request(t, vary("ogre_bulk"))
		q.Options.Progress = func(done, _ int64) {
			if heard = append(heard, done); done >= stopAt {
				cancel()
			}
		}
		if _, err := Solve(ctx, q); !errors.Is(err, context.Canceled) || !slices.IsSorted(heard) {
			t.Errorf("stopped at %d: got %v after %v", stopAt, err, heard)
		}
		cancel()
	}
}
