package tactics

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/steelyard/steelyard/internal/compile"
	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/odds"
	"github.com/steelyard/steelyard/internal/rules"
	"github.com/steelyard/steelyard/internal/testenv"
)

// In game, a's list is ACTIONS. With stab a needs 4 hits, and b, who goes second, needs 3. The giant has too many states for exact play.
const game = `format: 1
order: ORDER
creatures:
  a: {stats: {hp: 6, initiative: 1}, resources: {mana: 4}, actions: [ACTIONS]}
  b: {stats: {hp: 8}, actions: [bite]}
  giant: {stats: {hp: 100000 + 1000 * 1d1000}, actions: [bite]}
  statue: {stats: {hp: 8}}
actions:
  bite: {damage: 'if(chance(80%), 2, 0)'}
  stab: {damage: 'if(chance(80%), 2, 0)'}
  smite: {damage: 'if(chance(80%), 3, 0)'}
  stun: {apply: stunned}
  trip: {apply: {stunned: chance(50%)}}
  charm: {apply: charmed}
  hex: {cost: {mana: 2}, apply: stunned}
  shove: {push: 100}
  mend: {target: self, heal: 2}
  potion: {target: self, cost: {mana: 1}, heal: 6}
  fumble: {target: self, damage: 0}
statuses:
  stunned: {turns: 1, skip: true}
  charmed: {turns: 1, instead: [fumble]}
`

func find(t *testing.T, order, actions, fight string, kinds ...string) Findings {
	t.Helper()
	text := strings.NewReplacer("ORDER", order, "ACTIONS", actions).Replace(game)
	r, err := rules.Load("test.yaml", rules.Options{Read: func(string) ([]byte, error) { return []byte(text), nil }})
	if err != nil {
		t.Fatal(err)
	}
	sides, _ := rules.ParseFight(diag.NewSource("fight", fight))
	encounter, err := r.Encounter(sides, rules.Casting{})
	if err != nil {
		t.Fatal(err)
	}
	plan, err := compile.Prepare(r, encounter, compile.Options{})
	if err != nil {
		t.Fatal(err)
	}
	findings, err := Find(t.Context(), plan, odds.Options{Seed: 1}, kinds)
	if err != nil {
		t.Fatal(err)
	}
	return findings
}

func TestFindings(t *testing.T) {
	testenv.Slow(t)
	const none, undecided = "", "?"
	for _, c := range []struct{ order, actions, fight, kind, want string }{
		{"turns", "stab, stun", "a vs b", "lock", "stun"},
		{"declared", "stab, stun", "a vs b", "lock", "stun"},
		{"turns", "stab, charm", "a vs b", "lock", "charm"},
		{"timeline", "stab, shove", "a vs b", "lock", "shove"},
		{"turns", "stab, stun", "a vs giant", "lock", "stun"},
		{"turns", "stab, stun", "a vs statue then b", "lock", "stun"},
		{"turns", "stab, trip", "a vs b", "lock", none},
		{"turns", "stab, hex", "a vs b", "lock", none},
		{"turns", "stab, trip", "a vs giant", "lock", undecided},
		{"turns", "stab, mend", "a vs giant", "lock", none},

		{"turns", "stab, mend", "a vs b", "stall", "mend"},
		{"turns", "stab, mend", "a vs giant", "stall", "mend"},
		{"turns", "stab", "a vs statue", "stall", "-"},
		{"turns", "stab, potion", "a vs b", "stall", none},
		{"turns", "stab, potion", "a vs giant", "stall", undecided},

		{"turns", "stab, smite", "a vs b", "dominant", "smite"},
		{"turns", "stab, potion", "a vs b", "dominant", none},
		{"turns", "stab, smite", "a vs b", "trap", "stab"},
		{"turns", "smite, stab", "a vs b", "trap", none},
		{"turns", "stab, potion, fumble", "a vs b", "needless", "fumble"},
		{"turns", "stab, bite", "a vs b", "needless", "stab bite"},
		{"turns", "stab, potion", "a vs b", "needless", none},
	} {
		if strings.Contains(c.fight, "giant") && !testenv.IsLong() {
			continue
		}
		findings, got := find(t, c.order, c.actions, c.fight, c.kind), []string{}
		for _, f := range findings.Found {
			if got = append(got, f.Action); f.Action == "" {
				got = []string{"-"}
			}
		}
		if slices.Contains(findings.Undecided, c.kind) {
			got = append(got, undecided)
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s with %s under %s: %s is %q, want %q", c.fight, c.actions, c.order, c.kind, got, c.want)
		}
	}
}

// With k hits to land first at 80% each, and b needing 3 at 80%, the chances follow from the negative binomial.
func TestATrapsEvidence(t *testing.T) {
	win := func(hits int) (total float64) {
		exactlyOn := func(hits, turn int) float64 {
			ways := 1.0
			for i := 1; i < hits; i++ {
				ways *= float64(turn-i) / float64(i)
			}
			return ways * math.Pow(0.8, float64(hits)) * math.Pow(0.2, float64(turn-hits))
		}
		for turn := hits; turn < 60; turn++ {
			for other := max(3, turn); other < 60; other++ {
				total += exactlyOn(hits, turn) * exactlyOn(3, other)
			}
		}
		return total
	}
	f := find(t, "turns", "stab, smite", "a vs b", "trap").Found[0]
	if !f.Proved || f.Creature != "a" || math.Abs(f.Before.Win-win(4)) > 1e-11 || math.Abs(f.After.Win-win(3)) > 1e-11 {
		t.Errorf("got %+v, from %v to %v, want %v to %v", f, f.Before.Win, f.After.Win, win(4), win(3))
	}
}
