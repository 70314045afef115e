package odds

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"testing"

	"github.com/steelyard/steelyard/internal/combat"
	"github.com/steelyard/steelyard/internal/compile"
	"github.com/steelyard/steelyard/internal/dist"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/rulegen"
	"github.com/steelyard/steelyard/internal/testenv"
)

// bruteForce solves a plan with no tables, no graph and no cut-offs: it rolls every die
// separately, and carries every state through every step until the fight is over.
func bruteForce(t failer, plan *compile.Plan) (win, loss, rounds float64) {
	type state struct {
		values []float64
		round  int
	}
	var walk dist.Walk
	f := combat.NewFight(plan, combat.Mode{Walk: &walk, Direct: true})
	states, chances := map[string]state{}, map[string]float64{}
	branch := func(p float64, round int, run func() (newRounds int)) {
		for walk.Start(); walk.Next(); {
			s := state{round: round + run()}
			if f.Outcome == combat.Failed {
				t.Fatalf("%v", f.Err())
			}
			s.values = f.Save(nil)
			key := string(formula.AppendKey(nil, append(s.values, float64(s.round))))
			states[key], chances[key] = s, chances[key]+p*walk.P
		}
	}
	branch(1, 0, func() int { f.Start(); return f.Round() })
	for len(chances) > 0 {
		now := chances
		chances = map[string]float64{}
		for key, p := range now {
			s := states[key]
			switch f.Load(s.values); {
			case s.round > plan.Rules.MaxRounds:
				rounds += p * float64(s.round-1)
			case f.Outcome == combat.Ongoing && p > 1e-22:
				branch(p, s.round, func() int { f.Load(s.values); before := f.Round(); f.Step(); return f.Round() - before })
			default:
				if rounds += p * float64(s.round); f.HasNextStage() {
					branch(p, 0, func() int { f.Load(s.values); f.NextStage(); return f.Round() })
				} else if f.Outcome == combat.Win {
					win += p
				} else if f.Outcome == combat.Loss {
					loss += p
				}
			}
		}
	}
	return win, loss, rounds
}

// figures flattens a result, so that two solvers can be compared on all of it.
func figures(r *Result) map[string]float64 {
	all := map[string]float64{"win": r.Win, "loss": r.Loss, "draw": r.Draw, "rounds": r.Rounds, "flight": r.Flight.Win + r.Flight.Loss}
	for _, s := range r.Stages {
		all["first"] = s.FirstStrike
		for _, o := range s.Rounds {
			all[fmt.Sprint("round ", o.Value)] = o.P
		}
		for side, won := range []float64{s.Win, s.Loss} {
			all[fmt.Sprint("casualty ", side)] = s.Casualty[side]
			for _, o := range s.HPLeft[side] {
				all[fmt.Sprint("hp left ", side, o.Value)] = o.P * won
			}
			for _, o := range s.HP[side][Drawn] {
				all[fmt.Sprint("hp after a draw ", side, o.Value)] = o.P * s.Draw
			}
		}
		for _, c := range s.Creatures {
			label := c.Member.Label
			all[label+" falls"], all[label+" falls at once"] = c.Present*c.Falls, c.Present*c.FallsInRoundOne
			all[label+" is there"], all[label+" flees"] = c.Present, c.Present*c.Flees
			all[label+" hp"] = c.Present * c.HPLeft * []float64{s.Win, s.Loss}[c.Member.Side]
			all[label+" hp at any end"] = c.Present * c.End.HP
			for i, p := range c.End.Statuses {
				all[label+" ends "+c.Member.Statuses[i]] = c.Present * p
			}
			for _, a := range c.Actions {
				name := label + " " + a.Cause.Kind + " " + a.Cause.Name
				all[name+" uses"], all[name+" hits"], all[name+" damage"], all[name+" healing"] = c.Present*a.Uses, c.Present*a.Hits, c.Present*a.Damage, c.Present*a.Healing
			}
		}
	}
	return all
}

func near(a, b, tolerance float64) bool { return math.Abs(a-b) <= tolerance*max(1, math.Abs(a)) }

func TestRaceAgreesWithBruteForceAndStates(t *testing.T) {
	skipIfShort(t)
	for seed := range 150 {
		text := rulegen.New(seed).Race()
		plan := prepare(t, loadText(t, text), "a vs b")
		race := must(solveRace(t.Context(), plan, true, fullBudget, false))(t)
		if plan.Rules.MaxRounds < 10 || seed%8 == 0 && race.Rounds < 6 {
			win, loss, rounds := bruteForce(t, plan)
			if !near(race.Win, win, 1e-12) || !near(race.Loss, loss, 1e-12) || !near(race.Rounds, rounds, 1e-10) {
				t.Fatalf("seed %d: race %v %v %v, brute force %v %v %v\n%s", seed, race.Win, race.Loss, race.Rounds, win, loss, rounds, text)
			}
		}
		raced, walked := figures(race), figures(must(solveStates(t.Context(), plan, true, fullBudget))(t))
		for _, pair := range [][2]map[string]float64{{raced, walked}, {walked, raced}} {
			for name, value := range pair[0] {
				if !near(value, pair[1][name], 1e-10) || name == "win" && !near(value, pair[1][name], 1e-12) {
					t.Fatalf("seed %d: %s is %v by race and %v by states\n%s", seed, name, raced[name], walked[name], text)
				}
			}
		}
	}
}

// generate returns a ruleset and a fight. Odd seeds draw on every mechanic, and some of the even ones suit the fast loop.
func generate(seed int) (text, fight string) {
	switch g := rulegen.New(seed); {
	case seed%2 == 1:
		return g.Mechanics(), g.Fight()
	case seed%4 == 0:
		return rulegen.Loosen(g.Plain()), g.Fight()
	default:
		return g.Plain(), g.Fight()
	}
}

func TestSolversAgreeOnRandomRulesets(t *testing.T) {
	skipIfShort(t)
	const fights = 2000
	rulesets := testenv.Count(120, 600)
	solved, uncertain, covered := 0, 0, 0
	for seed := range rulesets {
		text, fight := generate(seed)
		plan := prepare(t, loadText(t, text), fight)
		exact, err := solveStates(t.Context(), plan, true, budget{paths: 60_000, flow: 1e7})
		if errors.Is(err, ErrTooLarge) {
			continue
		}
		must(exact, err)(t)
		solved++
		if total := exact.Win + exact.Loss + exact.Draw + exact.Unresolved; !near(total, 1, 1e-12) || exact.Unresolved > 1e-12 {
			t.Fatalf("seed %d: the chances sum to %v, with %v unresolved", seed, total, exact.Unresolved)
		}
		if plan.Rules.MaxRounds <= 3 {
			win, loss, rounds := bruteForce(t, plan)
			if !near(exact.Win, win, 1e-11) || !near(exact.Loss, loss, 1e-11) || !near(exact.Rounds, rounds, 1e-10) {
				t.Fatalf("seed %d, %s: states %v %v %v, brute force %v %v %v\n%s", seed, fight, exact.Win, exact.Loss, exact.Rounds, win, loss, rounds, text)
			}
		}
		sampled := must(Solve(t.Context(), plan, Options{Method: Sampled, Fights: fights, Seed: uint64(seed), Detail: true}))(t)
		if len(plan.Stages) == 1 {
			want := figures(exact)
			for name, value := range figures(sampled) {
				if math.Abs(value-want[name]) > 0.08+0.15*want[name] {
					t.Fatalf("seed %d, %s: %s is %v sampled and %v exactly\n%s", seed, fight, name, value, want[name], text)
				}
			}
		}
		if exact.Win > 0.02 && exact.Win < 0.98 {
			if uncertain++; math.Abs(sampled.Win-exact.Win) <= sampled.Margin {
				covered++
			}
		}
	}
	// Three standard deviations of a count that should be 95%.
	slack := 3 * math.Sqrt(0.95*0.05*float64(uncertain))
	if solved < rulesets/2 || uncertain < rulesets*3/10 || math.Abs(float64(covered)-0.95*float64(uncertain)) > slack {
		t.Errorf("%d rulesets were solved; the margin held for %d of the %d in doubt", solved, covered, uncertain)
	}
}

// One mechanic more must either keep a duel from the race, or leave the race's answer right.
func TestTheRaceTakesOnlyWhatItCanSolve(t *testing.T) {
	skipIfShort(t)
	raced, refused := 0, 0
	for seed := range testenv.Count(150, 1500) {
		text := rulegen.New(seed).NearRace()
		plan := prepare(t, loadText(t, text), "a vs b")
		race, err := solveRace(t.Context(), plan, true, fullBudget, false)
		if errors.Is(err, ErrTooLarge) {
			refused++
			continue
		}
		raced++
		want := figures(must(solveStates(t.Context(), plan, true, fullBudget))(t))
		for name, value := range figures(must(race, err)(t)) {
			if !near(value, want[name], 1e-10) {
				t.Fatalf("seed %d: %s is %v by race and %v by states\n%s", seed, name, value, want[name], text)
			}
		}
	}
	if raced < 10 || refused < 10 {
		t.Errorf("the race took %d and refused %d", raced, refused)
	}
}

// With no choice that depends on the state, and none of their own keys, the orders are one game.
func TestTheThreeOrdersGiveTheSameOdds(t *testing.T) {
	skipIfShort(t)
	for seed := range testenv.Count(25, 150) {
		text := rulegen.New(seed).Race()
		want := must(Solve(t.Context(), prepare(t, loadText(t, text), "a vs b"), Options{Method: Exact}))(t)
		for _, order := range []string{"declared", "timeline"} {
			got := must(Solve(t.Context(), prepare(t, loadText(t, "order: "+order+"\n"+text), "a vs b"), Options{Method: Exact}))(t)
			if !near(got.Win, want.Win, 1e-11) || !near(got.Loss, want.Loss, 1e-11) || !near(got.Rounds, want.Rounds, 1e-9) {
				t.Fatalf("seed %d: %s gives %v in %v rounds, and turns %v in %v\n%s", seed, order, got.Win, got.Rounds, want.Win, want.Rounds, text)
			}
		}
	}
}

// Tables are shared by every fight of a ruleset, which must not show in any of them.
func TestWhatWasSolvedBeforeChangesNothing(t *testing.T) {
	for seed := range 40 {
		text, _ := generate(seed)
		used := loadText(t, text)
		for _, fight := range []string{"a b vs c", "b:power=3 vs a c", "c:power=1d3 vs a:power=0 b"} {
			fresh, o := loadText(t, text), Options{Method: Sampled, Fights: 100}
			got, want := must(Solve(t.Context(), prepare(t, used, fight), o))(t), must(Solve(t.Context(), prepare(t, fresh, fight), o))(t)
			if !reflect.DeepEqual(got, want) {
				t.Fatalf("seed %d, %s: %+v after other fights, and %+v alone", seed, fight, got, want)
			}
		}
	}
}

// Five hits of 50 outcomes each are too many paths to walk as one step.
func TestARaceTakesRepeatsOneAtATime(t *testing.T) {
	r := loadText(t, `
creatures:
  hydra: {stats: {hp: 200, actions_per_turn: 5}, actions: [bite]}
  flail: {stats: {hp: 200}, actions: [bites]}
actions:
  bite: {damage: "if(chance(60%), 1d50, 0)"}
  bites: {like: bite, repeat: 5}
`)
	solve := func(fight string) *Result {
		return must(Solve(t.Context(), prepare(t, r, fight), Options{Method: Exact, Detail: true}))(t)
	}
	want, got := solve("hydra vs hydra"), solve("flail vs flail")
	dealt := func(r *Result) float64 { return r.Stages[0].Creatures[0].Actions[0].Damage }
	if got.Solver != Race || math.Abs(got.Win-want.Win) > 1e-12 || math.Abs(dealt(got)-dealt(want)) > 1e-9 {
		t.Errorf("got %s, win %v and damage %v; want %v and %v", got.Solver, got.Win, dealt(got), want.Win, dealt(want))
	}
}
