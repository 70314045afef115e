package combat

import (
	"fmt"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/steelyard/steelyard/internal/compile"
	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/rules"
)

// Every ruleset here has a dummy that does nothing, and a plain hit for 1.
const common = `format: 1
kinds: {element: [fire, ice]}
creatures:
  dummy: {stats: {hp: 10}}
actions:
  hit: {damage: 1}
`

func loadOverCommon(t *testing.T, text string) *rules.Ruleset {
	t.Helper()
	files := map[string]string{"common.yaml": common, "test.yaml": "format: 1\nextends: common.yaml\n" + text}
	r, err := rules.Load("test.yaml", rules.Options{Read: func(name string) ([]byte, error) { return []byte(files[name]), nil }})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func prepareText(r *rules.Ruleset, text string) (*compile.Plan, error) {
	fight, err := rules.ParseFight(diag.NewSource("fight", text))
	if err != nil {
		return nil, err
	}
	encounter, err := r.Encounter(fight, rules.Casting{})
	if err != nil {
		return nil, err
	}
	return compile.Prepare(r, encounter, compile.Options{})
}

// story plays a fight without chance in it, and tells each round in a line: what was used,
// each hit (-) and healing (+) with the hit points left, and how it ended.
func story(t *testing.T, r *rules.Ruleset, text string) string {
	t.Helper()
	plan, err := prepareText(r, text)
	if err != nil {
		return "error: " + diag.Flatten(err)[0].Message
	}
	f := NewFight(plan, Mode{Record: true})
	playThrough(f)
	name := func(m *compile.Member) string { return strings.Replace(m.Label, "@1", "", 1) }
	var told strings.Builder
	round := 1
	for _, e := range f.Events {
		line := map[EventKind]func() string{
			Used:    func() string { return name(e.Actor) + " " + e.Cause.Name },
			Wasted:  func() string { return name(e.Actor) + " wastes " + e.Cause.Name },
			Skipped: func() string { return name(e.Actor) + " is " + e.Name },
			Hit:     func() string { return fmt.Sprintf("%s -%v=%v", name(e.Target), e.Amount, e.Left) },
			Healed:  func() string { return fmt.Sprintf("%s +%v=%v", name(e.Target), e.Amount, e.Left) },

			Entered:    func() string { return name(e.Actor) + " enters" },
			Revived:    func() string { return fmt.Sprintf("%s up=%v", name(e.Target), e.Left) },
			Departed:   func() string { return name(e.Actor) + " leaves" },
			Became:     func() string { return name(e.Actor) + " becomes " + strings.Replace(e.Name, "@1", "", 1) },
			Cancelled:  func() string { return "cancelled" },
			Redirected: func() string { return "onto " + name(e.Target) },
		}[e.Kind]
		if line == nil || e.Kind == Entered && e.Cause == nil || e.Kind == Used && e.Cause.InPlace {
			continue
		}
		if e.Round != round && told.Len() > 0 {
			told.WriteString("\n")
		} else if told.Len() > 0 {
			told.WriteString(", ")
		}
		if round = e.Round; e.Kind == Used && e.Tick > 0 {
			fmt.Fprintf(&told, "%d: ", e.Tick)
		}
		told.WriteString(line())
	}
	if f.Outcome == Failed {
		return "error: " + f.Err().Error()
	}
	outcome := []string{"", "win", "loss", "both out", "out of rounds"}[f.Outcome]
	if f.Fled() {
		outcome += " by flight"
	}
	return fmt.Sprintf("%s\n%s in %d", &told, outcome, f.Round())
}

// Each case of a file is a title, a ruleset, and fights, each after a > and followed by its story, worked out by hand.
func TestStories(t *testing.T) {
	var all string
	for _, name := range []string{"stories", "orders", "presence", "moments", "sides", "loops"} {
		data, err := os.ReadFile("testdata/" + name + ".txt")
		if err != nil {
			t.Fatal(err)
		}
		all += "\n" + string(data)
	}
	for _, chunk := range strings.Split(all, "\n=== ")[1:] {
		title, rest, _ := strings.Cut(chunk, "\n")
		parts := strings.Split(rest, "\n> ")
		t.Run(title, func(t *testing.T) {
			r := loadOverCommon(t, parts[0])
			for _, part := range parts[1:] {
				fight, want, _ := strings.Cut(strings.TrimSpace(part), "\n")
				got := story(t, r, fight)
				if problem, isError := strings.CutPrefix(want, "error: "); got != want && (!isError || !strings.Contains(got, problem)) {
					t.Errorf("%s\ngot:\n%s\nwant:\n%s", fight, got, want)
				}
			}
		})
	}
}

func TestStatsAtSpawn(t *testing.T) {
	r := loadOverCommon(t, `
params: {speed: 4}
creatures:
  hero:
    level: 3
    stats:
      gold: 2 * hp
      hp: 10.5 * might + 1d2
      might: level
      speed: speed + 1
      resist: {default: 10%, fire: resist + 40%}
    rolls: {weapon: 1d6 + might}
    resources: {mana: {max: 8, start: 99}}
    locked: {gold: the admin sets it}
traits:
  double: {multiply: {might: 2, resist: 2}}
  more: {add: {might: 1, "resist[ice]": 5%, weapon: 1}}
  fixed: {set: {might: 10}}
  tough: {add: {hp: hp / 2}}
`)
	for _, c := range []struct {
		creature, formula string
		want              float64
	}{
		{"hero", "hp", 32.5}, {"hero", "gold == 2 * hp", 1}, {"hero", "max_hp - hp", 0}, {"hero", "speed", 5}, {"hero@1", "might", 1},
		{"hero", "weapon == weapon", 1.0 / 6}, {"hero", "resist[fire]", 0.5}, {"hero", "resist[pick(1 -> fire, 1 -> ice)]", 0.3},
		{"hero+double+more+fixed", "might", 22}, {"hero+double+more", "weapon", 12.5}, {"hero+double+more", "resist[ice]", 0.3},
		{"hero+more+more", "might", 4}, {"hero+tough", "hp", 49}, {"hero+double:might=1", "gold", 23}, {"hero+more:might=might*10", "might", 40},
		{"hero:resist[ice]=1", "resist[ice] + resist", 1.1}, {"hero@(1d2)", "might == level", 1}, {"hero", "mean(hp) - hp < 0", 0.5},
	} {
		spec, _ := rules.ParseSpec(diag.NewSource("", c.creature).All())
		creature, err := r.Creature(spec, rules.Casting{})
		if err != nil {
			t.Fatal(err)
		}
		e, _ := formula.Parse(diag.NewSource("", c.formula))
		if d, err := compile.Evaluate(r, e, creature, nil); err != nil || math.Abs(d.Mean()-c.want) > 1e-12 {
			t.Errorf("%s of %s is %v (%v), want %v", c.formula, c.creature, d.Mean(), err, c.want)
		}
	}
	if _, err := prepareText(r, "hero:gold=1 vs dummy"); err == nil || !strings.Contains(err.Error(), "the admin sets it") {
		t.Errorf("overriding a locked stat gave %v", err)
	}
}
