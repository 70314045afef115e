package odds

import (
	"strings"
	"testing"
	"time"

	"github.com/steelyard/steelyard/internal/baseline"
	"github.com/steelyard/steelyard/internal/rules"
)

// Each exact benchmark includes making the creatures and preparing the plan.
func BenchmarkExact(b *testing.B) {
	for _, c := range []struct{ name, rules, fight string }{
		{"duel", duelFile, "knight vs ogre"},
		{"mob39", "diku", "mob@39 vs mob@39"},
		{"poison", partyFile, "knight@1 vs spider@1"},
		{"healer", partyFile, "cleric@1 vs fighter@1"},
	} {
		b.Run(c.name, func(b *testing.B) {
			r := loadFile(b, c.rules)
			b.ReportAllocs()
			baseline.Exact.Beside(b, 1, func() {
				r.Memo.Clear() // nothing is kept from the run before
				if result := must(Solve(b.Context(), prepare(b, r, c.fight), Options{}))(b); result.Method != Exact {
					b.Fatal("it was not solved exactly")
				}
			})
		})
	}
}

const fightsPerRun = 100_000

// benchmarkSampling returns the nanoseconds of one fight on one core.
func benchmarkSampling(b *testing.B, file, fight string, job baseline.Job, detail bool) float64 {
	const fights = 4000
	plan := prepare(b, loadFile(b, file), fight)
	b.ReportAllocs()
	each := float64(job.Beside(b, fights, func() {
		must(Solve(b.Context(), plan, Options{Method: Sampled, Fights: fights, Workers: 1, Detail: detail}))(b)
	})) / fights
	b.ReportMetric(each, "ns/fight")
	return each
}

func BenchmarkSampled(b *testing.B) {
	for _, c := range []struct {
		name, file, fight string
		job               baseline.Job
		detail            bool
	}{
		{"duel/brief", duelFile, "knight vs ogre", baseline.Duel, false},
		{"duel/detail", duelFile, "knight vs ogre", baseline.Duel, true},
		{"party/brief", partyFile, partyFight, baseline.Party, false},
		{"party/detail", partyFile, partyFight, baseline.Party, true},
		{"wizard", "wizard", "storm@160 vs mob@160", baseline.Party, false},
	} {
		b.Run(c.name, func(b *testing.B) { benchmarkSampling(b, c.file, c.fight, c.job, c.detail) })
	}
}

// Fights differ in length, so the cost of a mechanic shows in the time for each action.
func BenchmarkAction(b *testing.B) {
	for _, c := range []struct{ name, fight string }{
		{"party", partyFight},
		{"declared", "duelist medic vs wolf wolf"},
		{"timeline", "fencer vs troll"},
		{"fallen", "fighter priest vs ogre"},
		{"summon", "knight vs necromancer"},
	} {
		b.Run(c.name, func(b *testing.B) {
			file, o := examples+c.name+".yaml", Options{Method: Sampled, Fights: 10_000, Workers: 1, Detail: true}
			actions := 0.0
			for name, value := range figures(must(Solve(b.Context(), prepare(b, loadFile(b, file), c.fight), o))(b)) {
				if strings.Contains(name, " action ") && strings.HasSuffix(name, " uses") {
					actions += value
				}
			}
			b.ReportMetric(benchmarkSampling(b, file, c.fight, baseline.Party, true)/actions, "ns/action")
		})
	}
}

func timeSampling(b *testing.B, r *rules.Ruleset, fight string, workers int) time.Duration {
	plan, start := prepare(b, r, fight), time.Now()
	must(Solve(b.Context(), plan, Options{Method: Sampled, Fights: fightsPerRun, Workers: workers}))(b)
	return time.Since(start)
}

func BenchmarkTwoCores(b *testing.B) {
	r := loadFile(b, partyFile)
	var one, two time.Duration
	for b.Loop() {
		one, two = one+timeSampling(b, r, partyFight, 1), two+timeSampling(b, r, partyFight, 2)
	}
	b.ReportMetric(one.Seconds()/two.Seconds(), "speed-up")
}

// With full rests, a run plays the same fights as are played apart, so it should cost their sum.
func BenchmarkRun(b *testing.B) {
	const party = "knight@10 mage@10 cleric@10 vs "
	r, foes := loadFile(b, partyFile), []string{"spider@10 spider@10", "ogre@10", "fighter@10 spider@10"}
	var together, apart time.Duration
	for b.Loop() {
		together += timeSampling(b, r, party+strings.Join(foes, " then full then "), 1)
		for _, foe := range foes {
			apart += timeSampling(b, r, party+foe, 1)
		}
	}
	b.ReportMetric(together.Seconds()/apart.Seconds(), "x-apart")
}
