package export

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/steelyard/steelyard/internal/testenv"
)

// The programs in testdata/bench, which set exported attacks against the same ones written by hand.
var attackPrograms = []toolchain{
	{"c", "gcc", gcc + "-O2 attack.c *_rules.c -lm", "./a.out"},
	{"csharp", "mcs", mcs + "-optimize -out:a.exe Attack.cs *Rules.cs", "mono a.exe"},
}

// A timing is one line of what they print.
type timing struct {
	name               string
	damage, handDamage int
	exported, byHand   float64 // nanoseconds
	bytes              int
}

func timeAttacks(t testing.TB, c toolchain, rounds int) (timings []timing) {
	t.Helper()
	c.need(t)
	folder := t.TempDir()
	if err := os.CopyFS(folder, os.DirFS("testdata/bench")); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"../../examples/rulesets/duel.yaml", party, "diku"} {
		exportTo(t, load(t, name), c.language, folder)
	}
	must(t, folder, c.build)
	for line := range strings.Lines(must(t, folder, fmt.Sprint(c.run, " ", rounds))) {
		var m timing
		if _, err := fmt.Sscan(line, &m.name, &m.damage, &m.handDamage, &m.exported, &m.byHand, &m.bytes); err != nil {
			t.Fatal(line, err)
		}
		timings = append(timings, m)
	}
	return timings
}

func TestAttacksMatchThoseWrittenByHand(t *testing.T) {
	for _, c := range attackPrograms {
		t.Run(c.language, func(t *testing.T) {
			t.Parallel()
			timings := timeAttacks(t, c, 1)
			if len(timings) != 3 {
				t.Fatal(timings)
			}
			for _, m := range timings {
				if m.damage != m.handDamage || m.damage == 0 || m.bytes != 0 {
					t.Errorf("%s does %d damage and allocates %d bytes, and by hand does %d", m.name, m.damage, m.bytes, m.handDamage)
				}
			}
		})
	}
}

func BenchmarkAttack(b *testing.B) {
	for _, c := range attackPrograms {
		b.Run(c.language, func(b *testing.B) {
			for _, m := range timeAttacks(b, c, 20) {
				b.ReportMetric(m.exported, m.name+"-ns")
				b.ReportMetric(m.exported/m.byHand, m.name+"-x-hand")
			}
			b.ReportMetric(0, "ns/op")
		})
	}
}

func BenchmarkMake(b *testing.B) {
	run := func(b *testing.B, name string) {
		r := load(b, name)
		for b.Loop() {
			if _, err := Make(b.Context(), r, Options{To: "c"}); err != nil {
				b.Fatal(err)
			}
		}
	}
	b.Run("srd5", func(b *testing.B) { run(b, "srd5") })
	b.Run("lantern", func(b *testing.B) { run(b, "../../examples/lantern") })
	b.Run("traveller", func(b *testing.B) { run(b, testenv.Data(b, "rpgmaker", "traveller")) })
}
