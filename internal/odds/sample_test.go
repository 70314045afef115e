package odds

import (
	"context"
	"errors"
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/steelyard/steelyard/internal/combat"
)

func TestWorkersDoNotChangeTheResult(t *testing.T) {
	plan := prepare(t, loadFile(t, partyFile), partyFight+" then spider@5")
	o := Options{Method: Sampled, Seed: 9, Margin: 0.01, Detail: true, Workers: 1}
	want := must(Solve(t.Context(), plan, o))(t)
	for _, o.Workers = range []int{2, 7} {
		if got := must(Solve(t.Context(), plan, o))(t); !reflect.DeepEqual(got, want) {
			t.Errorf("%d workers gave %+v, and one gave %+v", o.Workers, got, want)
		}
	}
}

func TestFightsAllocateNothing(t *testing.T) {
	f := combat.NewFight(prepare(t, loadFile(t, partyFile), partyFight), combat.Mode{})
	index := uint64(0)
	play := func() {
		index++
		f.Seed(1, index%500)
		PlayThrough(f)
	}
	testing.AllocsPerRun(500, play)
	if allocations := testing.AllocsPerRun(10, func() {
		for range 500 {
			play()
		}
	}); allocations != 0 {
		t.Errorf("500 fights allocated %v times", allocations)
	}
}

func TestReplaysAreTheFightsThatWereCounted(t *testing.T) {
	const fights = 60
	plan, o := prepare(t, loadFile(t, partyFile), partyFight), Options{Method: Sampled, Seed: 3, Fights: fights}
	bulk := must(Solve(t.Context(), plan, o))(t)
	wins, rounds := 0.0, 0.0
	for number := range int64(fights) {
		replay := must(Play(t.Context(), plan, o.Seed, number+1))(t)
		if rounds += float64(replay.Rounds); replay.Outcome == combat.Win {
			wins++
		}
		for _, e := range replay.Events {
			if e.Kind == combat.Hit && e.Cause.Name == "fireball" {
				if d := e.Rolls[0].Dice; len(d) != 4 || float64(d[0]+d[1]+d[2]+d[3]) != e.Amount {
					t.Fatalf("a fireball for %v shows %+v", e.Amount, e.Rolls)
				}
			}
		}
	}
	if !near(bulk.Win, wins/fights, 1e-12) || !near(bulk.Rounds, rounds/fights, 1e-12) {
		t.Errorf("the bulk run won %v in %v rounds; its replays won %v in %v", bulk.Win, bulk.Rounds, wins/fights, rounds/fights)
	}
	for which, want := range map[string]combat.Outcome{Best: combat.Win, Worst: combat.Loss} {
		if got := must(Play(t.Context(), plan, o.Seed, must(Find(t.Context(), plan, o, which))(t)))(t); got.Outcome != want {
			t.Errorf("the %s fight ended as %v", which, got.Outcome)
		}
	}
}

func TestStoppingGivesWhatIsKnown(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	o := Options{Method: Sampled, Fights: MaxFights, Progress: func(int64, int64) { cancel() }}
	r, err := Solve(ctx, prepare(t, loadFile(t, duelFile), "knight vs ogre"), o)
	if !errors.Is(err, context.Canceled) || !r.Partial || r.Fights == 0 || math.Abs(r.Win-0.4809) > 3*r.Margin {
		t.Errorf("got %+v, %v", r, err)
	}
}

func TestExactRefusesAHugeFight(t *testing.T) {
	_, err := Solve(t.Context(), prepare(t, loadFile(t, partyFile), partyFight), Options{Method: Exact})
	if !errors.Is(err, ErrTooLarge) || !strings.Contains(err.Error(), "sampled") {
		t.Errorf("got %v", err)
	}
}

const tactics = `
creatures:
  wall: {stats: {hp: 5}}
  troll: {stats: {hp: 5}, each_turn: {heal: 5}}
  hero:
    stats: {hp: 5}
    resources: {mana: 1}
    actions: [nuke, {use: flee, when: hp < 0}, poke, kick]
    reactions: [kick]
  clumsy: {stats: {hp: 5}, actions: [fumble]}
actions:
  nuke: {cost: {mana: 2}, damage: 99}
  flee: {}
  poke: {damage: 1d4 * 1d2 / 2}
  kick: {damage: 1}
  fumble: {damage: 1 / (d100 - 1)}
`

func TestEverySolverTellsTheSameOfUnusedActionsAndStalemates(t *testing.T) {
	r := loadText(t, tactics)
	for _, method := range []string{Exact, Sampled} {
		o := Options{Method: method, Detail: true, Fights: 20}
		for _, fight := range []string{"wall vs wall", "hero vs troll"} {
			if got := must(Solve(t.Context(), prepare(t, r, fight), o))(t); !near(got.OutOfRounds, 1, 1e-12) || !near(got.Rounds, 1000, 1e-12) {
				t.Errorf("%s, %s: %+v", method, fight, got)
			}
		}
		var told []string
		for _, a := range must(Solve(t.Context(), prepare(t, r, "hero vs wall"), o))(t).Stages[0].Creatures[0].Actions {
			if told = append(told, a.Cause.Name+":"+a.Unused); a.Unused == "" && (a.LargestHit != 4 || a.LargestIsSeen) {
				t.Errorf("%s: the largest poke is %v", method, a.LargestHit)
			}
		}
		if got, want := strings.Join(told, " "), "nuke:cost flee:condition poke: kick:shadowed kick:untriggered"; got != want {
			t.Errorf("%s: got %s, want %s", method, got, want)
		}
	}
}

func TestAnErrorInAFightNamesTheFightToReplay(t *testing.T) {
	plan := prepare(t, loadText(t, tactics), "clumsy vs wall")
	_, err := Solve(t.Context(), plan, Options{Seed: 1})
	for _, want := range []string{"test.yaml:", "1 / (d100 - 1)", "the values were 1 and 0", "clumsy@1", "--replay 1"} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Fatalf("got %v, want %q in it", err, want)
		}
	}
	if replay := must(Play(t.Context(), plan, 1, 1))(t); replay.Err == nil {
		t.Error("the replay does not fail")
	}
}

// The interval for 81 of 263, from Newcombe, "Two-sided confidence intervals for the single proportion" (1998).
func TestWilson(t *testing.T) {
	if low, high := Wilson(81.0/263, 263, z95); math.Abs(low-0.2553) > 5e-5 || math.Abs(high-0.3662) > 5e-5 {
		t.Errorf("got %v to %v", low, high)
	}
}
