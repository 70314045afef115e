package odds

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/steelyard/steelyard/internal/dist"
	"github.com/steelyard/steelyard/internal/testenv"
)

func TestRoughChangesNoAnswer(t *testing.T) {
	r := loadFile(t, "diku")
	for level := 8; level <= 39; level += 6 {
		for _, changes := range []string{":ac=3", ":ac=-2:hp=hp*1.1", "+sanctuary:hp=hp/2"} {
			fight := fmt.Sprintf("mob@%d%s vs mob@%[1]d", level, changes)
			plan := prepare(t, r, fight)
			plain, rough := must(Solve(t.Context(), plan, Options{}))(t), must(Solve(t.Context(), plan, Options{Rough: true}))(t)
			if math.Abs(rough.Win-plain.Win) > 1e-11 || math.Abs(rough.Rounds-plain.Rounds) > 1e-8 {
				t.Errorf("%s: win is %.13f, and roughly %.13f", fight, plain.Win, rough.Win)
			}
		}
	}
}

func TestSpectrumAgreesWithConvolving(t *testing.T) {
	rng, used, cases := rand.New(rand.NewPCG(3, 4)), 0, testenv.Count(150, 3000)
	// Smooth, lumpy, on a lattice or with a rare great blow.
	some := func(least, values int) dist.Dist {
		var b dist.Builder
		stride, skew := 1+rng.IntN(3), float64(rng.IntN(6))
		for i := range values {
			b.Add(float64(least+stride*i), math.Pow(rng.Float64(), skew))
		}
		if rng.IntN(4) == 0 {
			b.Add(float64(least+4*values+rng.IntN(9)), 0.001)
		}
		d := b.Dist()
		return d.Scale(1 / d.Total())
	}
	for i := range cases {
		damage := some(rng.IntN(12), 2+rng.IntN(30))
		hp := some(int(damage.Mean()*float64(10+rng.IntN(150))), 1+rng.IntN(80))
		budget := math.MaxInt
		plain, rough := must(newClock(hp, damage, &budget))(t), must(newClock(hp, damage, &budget))(t)
		rough.spectrum = newSpectrum(rough)
		for turn := 1; plain.standing[turn-1] > 1e-15; turn++ {
			plain.tick()
			rough.tick()
			if math.Abs(plain.standing[turn]-rough.standing[turn]) > 1e-12 {
				t.Fatalf("case %d: after %d turns it stands with chance %g, not %g", i, turn, plain.standing[turn], rough.standing[turn])
			}
		}
		if rough.spectrum != nil {
			used++
		}
	}
	if 2*used < cases {
		t.Errorf("only %d of %d cases used a spectrum", used, cases)
	}
}
