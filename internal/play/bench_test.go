package play

import (
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/steelyard/steelyard/internal/baseline"
	"github.com/steelyard/steelyard/internal/odds"
	"github.com/steelyard/steelyard/internal/rulegen"
	"github.com/steelyard/steelyard/internal/rules"
)

// Random play reaches the same states as best play looks at, but for those that only waiting leads to, so it is the plain solve to compare with.
func BenchmarkExactBest(b *testing.B) {
	for file, fight := range map[string]string{"stunlock.yaml": "rogue vs giant", "summon.yaml": "knight vs necromancer"} {
		b.Run(file, func(b *testing.B) {
			plan := prepare(b, load(b, file), fight)
			var took [2]time.Duration
			var before, after runtime.MemStats
			for b.Loop() {
				for i, how := range []string{rules.PlayRandom, rules.PlayBest} {
					runtime.ReadMemStats(&before)
					start := time.Now()
					must(Solve(b.Context(), plan, odds.Options{Play: how, Method: odds.Exact}))(b)
					took[i] += time.Since(start)
					runtime.ReadMemStats(&after)
				}
			}
			b.ReportMetric(took[1].Seconds()*1000/float64(b.N), "ms/solve")
			b.ReportMetric(took[1].Seconds()/took[0].Seconds(), "x-plain")
			b.ReportMetric(float64(after.TotalAlloc-before.TotalAlloc)/1e6, "MB/solve")
		})
	}
}

// It includes measuring what was found, and x-party is against a million fights.
func BenchmarkSearch(b *testing.B) {
	plan, o, total := prepare(b, load(b, "party.yaml"), partyFight), odds.Options{Play: rules.PlayBest, Workers: 1}, 0.0
	for b.Loop() {
		o.Seed++
		total += must(Solve(b.Context(), plan, o))(b).Win
	}
	b.ReportMetric(100*total/float64(b.N), "%won")
	baseline.Party.Compare(b, 1_000_000)
}

// Of what exact best play gains over the lists in generated fights, how much the search finds.
func BenchmarkSearchAgainstExact(b *testing.B) {
	const wanted, worthSeeking = 40, 0.05
	for b.Loop() {
		var gains []float64
		for seed := 0; len(gains) < wanted; seed++ {
			g := rulegen.New(seed)
			text := []func() string{g.Plain, g.Mechanics}[seed%2]()
			plan := must(playable(prepare(b, loadText(b, text), g.Fight())))(b)
			if _, err := explore(b.Context(), plan, nil, 100_000); err != nil {
				continue
			}
			list, exact := must(Solve(b.Context(), plan, odds.Options{}))(b).Win, must(Solve(b.Context(), plan, best))(b).Win
			if exact > list+worthSeeking {
				found := must(odds.Solve(b.Context(), must(searchBest(b.Context(), plan, best))(b), odds.Options{}))(b).Win
				gains = append(gains, (found-list)/(exact-list))
			}
		}
		slices.Sort(gains)
		b.ReportMetric(100*meanOf(gains), "%mean")
		b.ReportMetric(100*gains[wanted/2], "%median")
		b.ReportMetric(100*gains[wanted/10], "%tenth")
	}
}
