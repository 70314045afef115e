package steelyard_test

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/steelyard/steelyard"
)

func TestLinksNoMoreThanAGameNeeds(t *testing.T) {
	allowed := regexp.MustCompile(`^(github.com/steelyard/steelyard(/rulesets|/internal/(combat|compile|diag|dist|formula|odds|play|pool|project|rpgmaker|rules|table|textfile|yamltree))?$` +
		`|go.yaml.in/|golang.org/x/(text|sync|sys)/|gonum.org/|github.com/gofrs/flock$|github.com/tdewolff/parse/|github.com/natefinch/atomic$|github.com/rogpeppe/go-internal/diff$)`)
	packages := strings.Fields(string(must(exec.Command("go", "list", "-deps", ".").Output())))
	for _, name := range packages {
		if root, _, _ := strings.Cut(name, "/"); root == "net" || root == "archive" || strings.Contains(root, ".") && !allowed.MatchString(name) {
			t.Errorf("a game would link %s", name)
		}
	}
}

func TestLoadFSFindsTablesAndWhatItExtends(t *testing.T) {
	files := fstest.MapFS{
		"data/base.yaml":           {Data: []byte("format: 1\ntables:\n  chart: {file: charts/hp.csv}\n")},
		"data/charts/hp.csv":       {Data: []byte("level,hp\n1,17\n")},
		"data/game/steelyard.yaml": {Data: []byte("format: 1\nextends: ../base.yaml\ncreatures:\n  rat:\n    stats:\n      hp: chart.hp[level]\n")},
		"bad.yaml":                 {Data: []byte("format: 1\nparams:\n  a: b\nties: up\n")},
	}
	for _, name := range []string{"data/game", "./data/game/steelyard.yaml"} {
		expect(t, name, must(must(steelyard.LoadFS(files, name)).Spawn("rat", nil)).HP(), 17)
	}
	_, err := steelyard.LoadFS(files, "bad.yaml")
	fault, ok := errors.AsType[*steelyard.Error](err)
	if !ok || len(fault.Problems) != 2 {
		t.Fatalf("got %v", err)
	}
	at := fault.Problems[1]
	expect(t, "the second problem", []any{at.File, at.Line, at.Column}, []any{"bad.yaml", 4, 7})
}

func TestCreatureFollowsTheSetupOfItsFight(t *testing.T) {
	plain := must(steelyard.Load(keepFile))
	sharp := must(plain.With(steelyard.Setup{Modes: []string{"sharp"}}))
	wisp := must(plain.SpawnGroup("wisp", nil))
	f := must(sharp.NewFight(must(plain.SpawnGroup("hero", nil)), wisp))
	must(f.Resolve(0, "slash", 1, nil))
	expect(t, "damage", wisp[0].HP()-f.HP(1), 15)
	expect(t, "params", []float64{plain.Params()["edge"], sharp.Params()["edge"]}, []float64{0, 5})
	for _, setup := range []steelyard.Setup{{Modes: []string{"blunt"}}, {Set: map[string]float64{"edge": math.NaN()}}} {
		if _, err := plain.With(setup); err == nil {
			t.Errorf("%+v was accepted", setup)
		}
	}
}

func TestSpawnsCoverTheirRanges(t *testing.T) {
	r, random := must(steelyard.Load(keepFile)), rand.NewPCG(1, 2)
	sizes, levels, hp := map[int]bool{}, map[string]bool{}, map[float64]bool{}
	for range 200 {
		group := must(r.SpawnGroup("puddle", random))
		sizes[len(group)], levels[must(r.RestoreCreature(must(group[0].Save()))).String()] = true, true
		hp[must(r.SpawnRecord(steelyard.Record{Name: "rat", Fields: map[string]string{"HP": "1d3+10"}}, random)).HP()] = true
	}
	expect(t, "sizes", sizes, map[int]bool{1: true, 2: true, 3: true})
	expect(t, "levels", levels, map[string]bool{"slime@1": true, "slime@2": true, "slime@3": true, "slime@4": true})
	expect(t, "hit points", hp, map[float64]bool{11: true, 12: true, 13: true})
	expect(t, "an elder", must(r.RestoreCreature(must(must(r.SpawnGroup("slime@3+elder", nil))[0].Save()))).Level(), 5)
	if _, err := r.SpawnRecord(steelyard.Record{Fields: map[string]string{"hpp": "3"}}, nil); err == nil || !strings.Contains(err.Error(), `no field "hp"`) {
		t.Errorf("a missing field: got %v", err)
	}
}

func TestOddsBetweenCountsWoundsAndStatuses(t *testing.T) {
	r := must(steelyard.Load(keepFile))
	solve := func(hero *steelyard.Creature) []float64 {
		o := must(r.OddsBetween(t.Context(), []*steelyard.Creature{hero}, must(r.SpawnGroup("slime", nil)), steelyard.OddsOptions{Method: steelyard.Exact}))
		return []float64{o.Win, o.MeanRounds}
	}
	// A slime that strikes first needs 17 blows, and so takes 16, of 3 each.
	slime := must(r.Spawn("slime", nil))
	expect(t, "with 49", solve(must(slime.With("hp", 49))), []float64{1, 17})
	expect(t, "with 48", solve(must(slime.With("hp", 48))), []float64{0, 16})
	expect(t, "with 0", solve(must(slime.With("hp", 0))), []float64{0, 0})
	f := start(r, "slime", "hero", nil)
	must(f.Resolve(1, "hex", 0, nil))
	expect(t, "cursed for 2 a turn and burnt for 3", solve(f.Creature(0)), []float64{0, 10})
}

func TestOddsStopWithTheirContext(t *testing.T) {
	r := must(steelyard.Load(partyFile))
	ctx, cancel := context.WithCancel(t.Context())
	go cancel()
	if _, err := r.Odds(ctx, "knight vs ogre", steelyard.OddsOptions{Method: steelyard.Sampled, Fights: 1e10}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

// The race detector is the other half of this test.
func TestRulesetsAndCreaturesCanBeShared(t *testing.T) {
	r := must(steelyard.Load("starter"))
	left, right := must(r.SpawnGroup("party@9", nil)), must(r.SpawnGroup("warband@9", nil))
	saves := make([]string, 4)
	var players sync.WaitGroup
	for i := range saves {
		players.Go(func() {
			must(must(left[0].Rest("breather", nil)).Learn("mend"))
			must(r.Spawn("boss@3+elite", nil))
			f, random := must(r.NewFight(left, right)), rand.NewPCG(1, 2)
			for f.Outcome() == steelyard.Ongoing {
				must(f.Step(random))
			}
			saves[i] = string(must(f.Save()))
		})
	}
	players.Wait()
	expect(t, "the same fight", saves[1:], saves[:3])
}
