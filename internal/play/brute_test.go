package play

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/steelyard/steelyard/internal/combat"
	"github.com/steelyard/steelyard/internal/compile"
	"github.com/steelyard/steelyard/internal/dist"
	"github.com/steelyard/steelyard/internal/odds"
	"github.com/steelyard/steelyard/internal/rulegen"
	"github.com/steelyard/steelyard/internal/rules"
	"github.com/steelyard/steelyard/internal/testenv"
)

// A brute tries every choice and every roll down to the last round. It shares nothing with the solver but the turn function.
type brute struct {
	plan  *compile.Plan
	known map[string]float64
	left  int // steps
}

// over returns the chance to win after a step from a fight, or from nothing.
func (b *brute) over(from *combat.Fight, step func(f *combat.Fight)) (win float64) {
	var walk dist.Walk
	f := combat.NewFight(b.plan, combat.Mode{Walk: &walk})
	for walk.Start(); walk.Next() && b.left > 0; b.left-- {
		if from != nil {
			f.CopyFrom(from)
		}
		step(f)
		win += walk.P * b.win(f)
	}
	return win
}

func (b *brute) win(f *combat.Fight) float64 {
	key := fmt.Sprint(f.Round(), f.Save(nil))
	win, known := b.known[key]
	switch {
	case known:
	case f.HasNextStage():
		win = b.over(f, (*combat.Fight).NextStage)
	case f.Outcome == combat.Win:
		win = 1
	case f.Outcome != combat.Ongoing:
	case !f.Choosing() || f.Matchup().Actors[f.Current()].Side == compile.Right:
		win = b.over(f, (*combat.Fight).Proceed)
	default:
		choices := append(f.Choices(nil, f.Current()), combat.Choice{})
		for _, c := range choices {
			for i := 0; c.Offer != nil && !c.Offer.Action.HitsMany() && i < len(f.Matchup().Actors); i++ {
				if c.Targets>>i&1 != 0 && c.Targets != 1<<i {
					choices = append(choices, combat.Choice{Offer: c.Offer, Targets: 1 << i})
				}
			}
		}
		for _, c := range choices {
			win = max(win, b.over(f, func(f *combat.Fight) { f.Take(c) }))
		}
		win = max(win, b.over(f, (*combat.Fight).Step))
	}
	b.known[key] = win
	return win
}

var maxRounds = regexp.MustCompile(`max_rounds: \d+`)

func TestBestPlayAgainstBruteForce(t *testing.T) {
	testenv.Slow(t)
	compared, skilled, cases := 0, 0, testenv.Count(24, 300)
	for seed := range cases {
		g := rulegen.New(seed)
		text := []func() string{g.Plain, g.Mechanics}[seed%2]()
		text, fight := maxRounds.ReplaceAllString(text, "max_rounds: "+[]string{"2", "3", "5", "3", "12"}[seed%5]), g.Fight()
		plan := must(playable(prepare(t, loadText(t, text), fight)))(t)
		if _, err := explore(t.Context(), plan, nil, 8000); errors.Is(err, odds.ErrTooLarge) {
			continue
		}
		var wins [3]float64
		for i, how := range rules.Plays {
			r, err := Solve(t.Context(), plan, odds.Options{Play: how, Method: odds.Exact})
			if err != nil || r.AtLeast {
				t.Fatalf("seed %d, %s under %s play: %v\n%s", seed, fight, how, err, text)
			}
			wins[i] = r.Win
		}
		if wins[2] < max(wins[0], wins[1])-1e-11 {
			t.Errorf("seed %d, %s: list, random and best play win %v\n%s", seed, fight, wins, text)
		}
		b := &brute{plan: plan, known: map[string]float64{}, left: 100_000}
		if want := b.over(nil, (*combat.Fight).Start); b.left > 0 {
			if compared++; math.Abs(wins[2]-want) > 1e-11 {
				t.Errorf("seed %d, %s: best play wins %.12f, and brute force %.12f\n%s", seed, fight, wins[2], want, text)
			}
			if want > wins[0]+0.01 {
				skilled++
			}
		}
	}
	if t.Log(compared, skilled); compared < cases/4 || skilled < cases/20 {
		t.Errorf("only %d of %d fights were compared, and play mattered in %d", compared, cases, skilled)
	}
}

// Whatever a search writes must load, play as it was measured, and leave a player the same choices.
func TestFoundListsCanBeWritten(t *testing.T) {
	testenv.Slow(t)
	written, cases := 0, testenv.Count(6, 96)
	for seed := range cases {
		g := rulegen.New(seed)
		text, fight := []func() string{g.Plain, g.Mechanics}[seed%2](), g.Fight()
		if strings.Contains(fight, "then a") {
			continue // the enemy shares the list
		}
		r := loadText(t, text)
		plan := prepare(t, r, fight)
		lists := must(Pursue(t.Context(), plan, best, Objective{Score: worth, Rounds: r.MaxRounds, Turns: 150_000, Enough: 1, Least: 2}))(t)
		if len(lists) == 0 {
			continue
		}
		_, reloaded, err := Write(r, lists)
		if written++; err != nil {
			t.Fatalf("seed %d: %v\n%s", seed, err, YAML(lists))
		}
		again := prepare(t, reloaded, fight)
		if name := ListsDiffer(must(WithLists(plan, lists))(t).Encounter, again.Encounter); name != "" {
			t.Errorf("seed %d: %s's list reads back otherwise\n%s", seed, name, YAML(lists))
		}
		names := func(plan *compile.Plan) (all []string) {
			for _, skill := range must(Skills(plan))(t) {
				all = append(all, skill.Creature+" "+skill.Action.Name)
			}
			return slices.Sorted(slices.Values(all))
		}
		if before, after := names(plan), names(again); !slices.Equal(before, after) {
			t.Errorf("seed %d: the choices were %v, and are %v", seed, before, after)
		}
	}
	if written < cases/4 {
		t.Errorf("only %d of %d searches found anything", written, cases)
	}
}
