package play

import (
	"runtime"
	"testing"
	"time"

	"github.com/steelyard/steelyard/internal/baseline"
	"github.com/steelyard/steelyard/internal/odds"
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
