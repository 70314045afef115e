package audit

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"github.com/steelyard/steelyard/internal/baseline"
	"github.com/steelyard/steelyard/internal/rules"
)

const tbaMobs = 3705

// benchmarkAudit times all that the command does before it prints: loading, reading and auditing.
func benchmarkAudit(b *testing.B, ruleset, path string, mobs int) {
	b.ReportAllocs()
	for b.Loop() {
		r := must(rules.Load(ruleset, rules.Options{}))(b)
		if report := must(Run(b.Context(), r, read(b, r, path), Options{}))(b); len(report.Creatures) != mobs {
			b.Fatalf("audited %d mobs of %d", len(report.Creatures), mobs)
		}
	}
	baseline.Exact.Compare(b, mobs)
}

func BenchmarkAuditTbaMUD(b *testing.B) {
	benchmarkAudit(b, "tba", shared(b, "worlds/tbamud"), tbaMobs)
}

func BenchmarkAuditAllDifferent(b *testing.B) {
	for _, ruleset := range []string{"tba", "diku"} {
		for _, mobs := range []int{tbaMobs, 10 * tbaMobs} {
			b.Run(fmt.Sprintf("%s/%d", ruleset, mobs), func(b *testing.B) {
				benchmarkAudit(b, ruleset, generateWorld(b, ruleset, mobs), mobs)
			})
		}
	}
}

func BenchmarkAuditROM(b *testing.B) { benchmarkAudit(b, "rom", shared(b, "worlds/rom24"), 986) }

func BenchmarkAuditForks(b *testing.B) {
	for name, mobs := range map[string]int{"rot": 810, "dalila": 1565} {
		b.Run(name, func(b *testing.B) {
			benchmarkAudit(b, "../../examples/forks/"+name+".yaml", shared(b, "worlds/"+name), mobs)
		})
	}
}

// BenchmarkAuditGiants has mobs with thousands of hit points, whose fights last hundreds of rounds.
func BenchmarkAuditGiants(b *testing.B) {
	rng, mobs := rand.New(rand.NewPCG(1, 2)), make([]mob, 200)
	for i := range mobs {
		level := 10 + rng.IntN(90)
		mobs[i] = mob{id: i + 1, stats: fmt.Sprintf("%d %d %d 1d%[1]d+%[4]d %dd%d+%d",
			level, rng.IntN(21), rng.IntN(30)-19, level*(40+rng.IntN(80)), 1+rng.IntN(4), 3+rng.IntN(6), level/2)}
	}
	benchmarkAudit(b, "diku", folder(b, map[string]string{"1.mob": mobFile(mobs...)}), len(mobs))
}

// generateWorld writes mobs of all the standard's levels whose combat stats all differ. Each has from half
// to twice the standard's hit points, and THAC0, AC and damage a few points either way.
func generateWorld(b testing.TB, ruleset string, mobs int) string {
	y := must(newYardstick(must(rules.Load(ruleset, rules.Options{}))(b)))(b)
	scale := y.withoutRoles()
	rng, seen := rand.New(rand.NewPCG(1, 2)), map[string]bool{}
	near := func(value float64, reach int) int { return int(value) + rng.IntN(2*reach+1) - reach }
	var text strings.Builder
	for len(seen) < mobs {
		level := 1 + rng.IntN(int(y.Levels.High))
		standard := scale.at(float64(level))
		hp, damage := standard.target("hp").mean, standard.target("damage").dice
		line := fmt.Sprintf("%d %d %d %dd%d+%d %dd%d+%d", level, near(standard.target("thac0").mean, 3), near(standard.target("ac").mean, 3),
			1+rng.IntN(5), 2+rng.IntN(9), int(hp*(0.5+1.5*rng.Float64()*rng.Float64())), damage.Count, max(2, near(float64(damage.Sides), 2)), max(0, near(float64(damage.Bonus), 2)))
		if !seen[line] {
			seen[line] = true
			text.WriteString(mob{id: len(seen), stats: line, exp: int(standard.target("exp").mean)}.String())
		}
	}
	return filepath.Join(folder(b, map[string]string{"1.mob": text.String() + "$\n"}), "1.mob")
}
