package combat

import (
	"reflect"
	"slices"
	"testing"

	"github.com/steelyard/steelyard/internal/compile"
	"github.com/steelyard/steelyard/internal/rulegen"
	"github.com/steelyard/steelyard/internal/rules"
	"github.com/steelyard/steelyard/internal/testenv"
)

// eachPlan checks generated fights. Odd seeds draw on every mechanic, and some of the even ones suit the fast loop.
func eachPlan(t *testing.T, check func(t *testing.T, plan *compile.Plan)) {
	testenv.Slow(t)
	for seed := range testenv.Count(120, 1200) {
		g, text := rulegen.New(seed), ""
		switch seed % 4 {
		case 0:
			text = rulegen.Loosen(g.Plain())
		case 2:
			text = g.Plain()
		default:
			text = g.Mechanics()
		}
		fight := []string{g.Fight(), "a b c vs c b a"}[g.IntN(2)]
		func() {
			defer func() {
				if t.Failed() {
					t.Fatalf("seed %d, %s\n%s", seed, fight, text)
				}
			}()
			r, err := rules.Load("test.yaml", rules.Options{Read: func(string) ([]byte, error) { return []byte("format: 1\n" + text), nil }})
			if err != nil {
				t.Fatal(err)
			}
			plan, err := prepareText(r, fight)
			if err != nil {
				t.Fatal(err)
			}
			check(t, plan)
		}()
	}
}

func playThrough(f *Fight) {
	f.Start()
	for f.Play(); f.HasNextStage(); f.Play() {
		f.NextStage()
	}
}

// advance takes one step of a fight or a run, and reports whether there was one to take.
func advance(f *Fight) bool {
	switch {
	case f.HasNextStage():
		f.NextStage()
	case f.Outcome == Ongoing:
		f.Step()
	default:
		return false
	}
	return true
}

func TestEveryWayOfPlayingMakesTheSameDraws(t *testing.T) {
	eachPlan(t, func(t *testing.T, plan *compile.Plan) {
		fast, counted, stepped, traced := NewFight(plan, Mode{}), NewFight(plan, Mode{Count: true}), NewFight(plan, Mode{}), NewFight(plan, Mode{Trace: true})
		want := NewCounts(plan)
		for index := range uint64(20) {
			for _, f := range []*Fight{fast, counted, traced} {
				f.Seed(1, index)
				playThrough(f)
			}
			stepped.Seed(1, index)
			for stepped.Start(); advance(stepped); {
				checkHitPoints(t, stepped)
			}
			if stepped.Outcome == Failed {
				t.Fatal(stepped.Err())
			}
			for name, f := range map[string]*Fight{"fast": fast, "counted": counted, "traced": traced} {
				if f.Round() != stepped.Round() || !slices.Equal(f.Save(nil), stepped.Save(nil)) {
					t.Fatalf("fight %d:\n%s %v\nstepped %v", index, name, f.Save(nil), stepped.Save(nil))
				}
			}
			for _, e := range traced.Events {
				inRoundOne := 0.0
				if e.Round == 1 {
					inRoundOne = 1
				}
				want.Event(&e, 1, inRoundOne)
			}
			traced.Events = nil
		}
		got := counted.Counts()
		for i, cause := range plan.Causes {
			if got.Causes[i] != want.Causes[i] {
				t.Fatalf("%s of %s:\ncounted %+v\nevents  %+v", cause.Name, cause.Member.Label, got.Causes[i], want.Causes[i])
			}
		}
		if !reflect.DeepEqual(got.FellInRoundOne, want.FellInRoundOne) {
			t.Fatalf("falls in round one: counted %v, events %v", got.FellInRoundOne, want.FellInRoundOne)
		}
	})
}

func checkHitPoints(t *testing.T, f *Fight) {
	for i, a := range f.m.Actors {
		if hp := f.HP(i); hp < 0 || f.Standing(i) != (hp > 0 && f.Appeared(i) && !f.Gone(i)) {
			t.Fatalf("%s has %v hit points, and standing is %v", a.Member.Label, hp, f.Standing(i))
		}
	}
}

// A fight that was left in the middle of something else must go on from a saved state just as the one that saved it.
func TestAStateHoldsAllThatMatters(t *testing.T) {
	eachPlan(t, func(t *testing.T, plan *compile.Plan) {
		played, loaded, copied := NewFight(plan, Mode{}), NewFight(plan, Mode{}), NewFight(plan, Mode{})
		for index := range uint64(6) {
			played.Seed(1, index)
			played.Start()
			for step := uint64(0); played.Outcome == Ongoing || played.HasNextStage(); step++ {
				for _, f := range []*Fight{loaded, copied} {
					f.Seed(index, step)
					f.Start()
					for range step % 7 {
						advance(f)
					}
				}
				before := played.Save(nil)
				loaded.Load(before)
				copied.CopyFrom(played)
				for _, f := range []*Fight{played, loaded, copied} {
					f.Seed(2+index, step)
					advance(f)
				}
				want := played.Save(nil)
				if !slices.Equal(copied.Save(nil), want) || played.Outcome != OutOfRounds && !slices.Equal(loaded.Save(nil), want) {
					t.Fatalf("fight %d, step %d:\nfrom   %v\nplayed %v\nloaded %v\ncopied %v", index, step, before, want, loaded.Save(nil), copied.Save(nil))
				}
			}
		}
	})
}
