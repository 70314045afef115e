package steelyard_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/steelyard/steelyard"
	"github.com/steelyard/steelyard/internal/baseline"
)

const (
	keepFile  = "testdata/keep.yaml"
	partyFile = "examples/rulesets/party.yaml"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func start(r *steelyard.Ruleset, left, right string, random rand.Source) *steelyard.Fight {
	return must(r.NewFight(must(r.SpawnGroup(left, random)), must(r.SpawnGroup(right, random))))
}

// opened returns a fight of the test ruleset at its first choice.
func opened(left, right string) *steelyard.Fight {
	f := start(must(steelyard.Load(keepFile)), left, right, rand.NewPCG(1, 2))
	must(f.Step(nil))
	return f
}

func expect[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

func choices(f *steelyard.Fight) string {
	var text []string
	for _, c := range f.Choices(0) {
		text = append(text, fmt.Sprint(c.Action, c.Targets))
	}
	return strings.Join(text, " ")
}

func kinds(events []steelyard.Event) string {
	var text []string
	for _, e := range events {
		text = append(text, string(e.Kind))
	}
	return strings.Join(text, " ")
}

func TestPlayerIsBoundByTheActionAndNotByTheList(t *testing.T) {
	f := opened("hero", "slime slime")
	// The turn's gain has brought mana to blast's cost. Nobody is hurt, so mend has no target.
	expect(t, "first turn", choices(f), "blast[1 2] slash[1 2] smite[1 2] hex[1 2] ward[0] daze[1 2]")
	expect(t, "blast", kinds(must(f.Act("blast", steelyard.Nobody, nil))), "used paid hit hit")
	must(f.Step(nil))
	must(f.Step(nil))
	expect(t, "second turn", choices(f), "mend[0] slash[1 2] smite[1 2] hex[1 2] ward[0] daze[1 2]")
	must(f.Act("Smite", 2, nil))
	expect(t, "hit points", []float64{f.HP(0), f.HP(1), f.HP(2)}, []float64{94, 43, 23})
	for turn, ready := range []bool{false, false, true} {
		must(f.Step(nil))
		must(f.Step(nil))
		expect(t, fmt.Sprint("smite after ", turn, " turns"), strings.Contains(choices(f), "smite"), ready)
		expect(t, "waiting", must(f.Wait(nil))[0].Kind, steelyard.Waited)
	}
}

type countingSource int

func (c *countingSource) Uint64() uint64 { *c++; return 0 }

func TestRefusedActionChangesNothing(t *testing.T) {
	f := opened("hero", "slime slime:hp=1")
	must(f.Resolve(0, "blast", steelyard.Nobody, nil))
	must(f.Resolve(0, "smite", 1, nil))
	before, draws := must(f.Save()), new(countingSource)
	for _, c := range []struct {
		actor  int
		action string
		target int
		want   string
	}{
		{0, "slahs", 1, `did you mean "slash"`},
		{0, "gamble", 1, `has no action "gamble"`},
		{0, "blast", 1, "the cost of blast"},
		{0, "smite", 1, "the cooldown of smite"},
		{0, "mend", 0, "the condition of mend"},
		{0, "slash", 0, "not a target"},
		{0, "slash", 2, "not a target"},
		{0, "slash", 64, "no creature 64"},
		{0, "slash", -2, "no creature -2"},
		{2, "slash", 0, "is out"},
		{3, "slash", 0, "no creature 3"},
	} {
		if _, err := f.Resolve(c.actor, c.action, c.target, draws); !errors.Is(err, steelyard.ErrUnusable) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v: got %v", c, err)
		}
	}
	expect(t, "the fight", string(must(f.Save())), string(before))
	expect(t, "numbers drawn", *draws, 0)
}

func TestResolveTakesNoTurn(t *testing.T) {
	f := start(must(steelyard.Load(keepFile)), "hero", "briar slime:hp=10", nil)
	if _, err := f.Act("slash", 1, nil); !errors.Is(err, steelyard.ErrUnusable) {
		t.Errorf("acting before the first step: got %v", err)
	}
	expect(t, "a blow and its answer", must(f.Resolve(0, "slash", 1, nil)), []steelyard.Event{
		{Kind: steelyard.Used, Actor: 0, Target: 1, Cause: "slash", CauseKind: "action"},
		{Kind: steelyard.Hit, Actor: 0, Target: 1, Cause: "slash", CauseKind: "action", Amount: 10, Left: 40},
		{Kind: steelyard.Used, Actor: 1, Target: 0, Cause: "slash", CauseKind: "reaction"},
		{Kind: steelyard.Hit, Actor: 1, Target: 0, Cause: "slash", CauseKind: "reaction", Amount: 3, Left: 97},
	})
	expect(t, "mana", f.Creature(0).Resources()["mana"], 4)
	must(f.Resolve(0, "daze", 1, nil))
	expect(t, "dazed", kinds(must(f.Resolve(1, "slash", 0, nil))), "skipped")

	must(f.Step(nil))
	expect(t, "past the dazed briar", kinds(must(f.Wait(nil))), "waited skipped ended")
	expect(t, "current", f.Current(), 2)
	must(f.Resolve(0, "slash", 2, nil))
	expect(t, "current, felled in its turn", f.Current(), steelyard.Nobody)
	must(must(must(steelyard.Load(keepFile)).RestoreFight(must(f.Save()))).Step(nil))
	must(f.Step(nil))
	expect(t, "next", []int{f.Round(), f.Current()}, []int{2, 0})
	for range 4 {
		must(f.Resolve(0, "slash", steelyard.Nobody, nil))
	}
	expect(t, "outcome", f.Outcome(), steelyard.Win)
	expect(t, "a step after the end", len(must(f.Step(nil))), 0)
}

func TestRewardsAreRolledForTheFallen(t *testing.T) {
	f, random := opened("hero", "slime@1:hp=1 slime@2 slime@4:hp=1"), rand.NewPCG(1, 2)
	must(f.Act("blast", steelyard.Nobody, nil))
	seen := map[float64]bool{}
	for range 50 {
		seen[must(f.Rewards(random))["gold"]] = true
	}
	expect(t, "gold", seen, map[float64]bool{52: true, 53: true, 54: true})
}

func TestSeveralActionsInATurn(t *testing.T) {
	f := opened("twin", "slime")
	must(f.Act("slash", 1, nil))
	expect(t, "after one", f.Current(), 0)
	must(f.Act("slash", 1, nil))
	expect(t, "after two", f.Current(), 1)
}

func TestLearnedActionsAndConditionsLeftToChance(t *testing.T) {
	r, random := must(steelyard.Load(keepFile)), rand.NewPCG(1, 2)
	slime := must(must(r.Spawn("slime", nil)).Learn("gamble", "divide"))
	f := must(r.NewFight([]*steelyard.Creature{slime}, must(r.SpawnGroup("slime:hp=5000 slime", nil))))
	wasted := 0
	for range 1000 {
		if must(f.Resolve(0, "gamble", 1, random))[0].Kind == steelyard.Wasted {
			wasted++
		}
	}
	if wasted < 440 || wasted > 560 || f.HP(1) != float64(4000+wasted) {
		t.Errorf("%d of 1000 were wasted, leaving %v", wasted, f.HP(1))
	}

	_, err := f.Resolve(0, "divide", 2, random)
	fault, ok := errors.AsType[*steelyard.Error](err)
	if !ok || fault.Problems[0].File != keepFile || fault.Problems[0].Line == 0 || f.Outcome() != steelyard.Failed {
		t.Fatalf("dividing by zero: got %v, %s", err, f.Outcome())
	}
	if _, again := f.Step(random); again == nil || again.Error() != err.Error() {
		t.Errorf("the next step: got %v", again)
	}
}

func TestWoundsCarryOver(t *testing.T) {
	r := must(steelyard.Load(keepFile))
	f := start(r, "hero", "wisp:element=ice", rand.NewPCG(1, 2))
	must(f.Resolve(1, "hex", 0, nil))
	must(f.Resolve(1, "slash", 0, nil))
	expect(t, "in the fight", f.Creature(0).Statuses(), []steelyard.Status{{Name: "cursed", Stacks: 1, Turns: -1}, {Name: "burning", Stacks: 1, Turns: 3}})
	for f.Outcome() == steelyard.Ongoing {
		must(f.Resolve(0, "slash", 1, nil))
	}
	hero := f.Creature(0)
	expect(t, "afterwards", hero.Statuses(), []steelyard.Status{{Name: "cursed", Stacks: 1, Turns: -1}})

	// Nothing in the next fight applies the curse, which still remembers that its source was ice.
	next := must(r.NewFight([]*steelyard.Creature{hero}, must(r.SpawnGroup("slime", nil))))
	must(next.Step(nil))
	expect(t, "hit points", []float64{hero.HP(), next.HP(0), hero.MaxHP()}, []float64{97, 96, 100})

	napped := must(must(hero.With("hp", 20.5)).Rest("nap", nil))
	expect(t, "a nap", []float64{napped.HP(), napped.Resources()["mana"], float64(len(napped.Statuses()))}, []float64{30, 6, 1})
	revived := must(must(hero.With("hp", -3)).Rest("full", nil))
	expect(t, "a full rest", []float64{revived.HP(), float64(len(revived.Statuses()))}, []float64{100, 0})
	expect(t, "mana past its max", must(hero.With("mana", 99)).Resources()["mana"], 10)
}

// The answers are those of the party ruleset's exact solution, which was worked out independently.
func TestPlayedFightsMatchTheKnownOdds(t *testing.T) {
	if testing.Short() {
		t.Skip("it plays thousands of fights")
	}
	r, random := must(steelyard.Load(partyFile)), rand.NewPCG(1, 2)
	for _, byHand := range []bool{false, true} {
		const fights, want = 1500, 0.642569882173
		wins := 0.0
		for range fights {
			f := start(r, "knight@1", "spider@1", random)
			for f.Outcome() == steelyard.Ongoing {
				if byHand && f.Current() == 0 {
					must(f.Act([]string{"bash", "strike", "strike", "strike"}[random.Uint64()%4], 1, random))
				} else {
					must(f.Step(random))
				}
			}
			if f.Outcome() == steelyard.Win {
				wins++
			}
		}
		if got := wins / fights; got < want-0.04 || got > want+0.04 {
			t.Errorf("by hand %v: won %.3f, want %.3f", byHand, got, want)
		}
	}
}

func TestKeepingRollsChangesNoOutcome(t *testing.T) {
	r := must(steelyard.Load(partyFile))
	var logs [2][]steelyard.Event
	dice := 0
	for i := range logs {
		random := rand.NewPCG(3, 4)
		f := start(r, "knight@10 mage@10", "ogre@10 spider@10", random)
		for f.KeepRolls(i == 1); f.Outcome() == steelyard.Ongoing; {
			for _, e := range must(f.Step(random)) {
				dice, e.Rolls = dice+len(e.Rolls), nil
				logs[i] = append(logs[i], e)
			}
		}
	}
	logs[1] = slices.DeleteFunc(logs[1], func(e steelyard.Event) bool { return e.Kind == steelyard.Passed })
	if dice == 0 || !reflect.DeepEqual(logs[0], logs[1]) {
		t.Errorf("%d rolls; %d events without them and %d with", dice, len(logs[0]), len(logs[1]))
	}
}

// sparring is the baseline's strike, a knight's on an ogre, with an ogre that never falls.
func sparring() (*steelyard.Fight, rand.Source) {
	random := rand.NewPCG(1, 2)
	return start(must(steelyard.Load(partyFile)), "knight@10", "ogre@10:hp=10^15", random), random
}

func TestResolveAllocatesNothing(t *testing.T) {
	f, random := sparring()
	if allocations := testing.AllocsPerRun(1000, func() { must(f.Resolve(0, "strike", 1, random)) }); allocations != 0 || f.HP(1) == 1e15 {
		t.Errorf("%v allocations an attack, leaving %v", allocations, f.HP(1))
	}
}

func BenchmarkResolve(b *testing.B) {
	f, random := sparring()
	b.ReportAllocs()
	for b.Loop() {
		if _, err := f.Resolve(0, "strike", 1, random); err != nil {
			b.Fatal(err)
		}
	}
	baseline.Strike.Compare(b, 1)
}

func BenchmarkSpawn(b *testing.B) {
	r, random := must(steelyard.Load(partyFile)), rand.NewPCG(1, 2)
	for b.Loop() {
		must(r.Spawn("ogre@10", random))
	}
}

// BenchmarkWholeFight is what a game pays for an encounter: spawning six, compiling their fight and playing it out.
func BenchmarkWholeFight(b *testing.B) {
	r, random := must(steelyard.Load(partyFile)), rand.NewPCG(1, 2)
	for b.Loop() {
		for f := start(r, "knight@10 mage@10 cleric@10", "ogre@10 spider@10 spider@10", random); f.Outcome() == steelyard.Ongoing; {
			must(f.Step(random))
		}
	}
}
