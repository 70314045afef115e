package dist

import (
	"math"
	"slices"
	"testing"
)

// everyRoll lists the sums of the kept dice by trying each combination of faces.
func everyRoll(count, sides, keep int, highest bool) map[float64]float64 {
	chances := map[float64]float64{}
	var walk Walk
	for walk.Start(); walk.Next(); {
		faces := make([]int, count)
		for i := range faces {
			faces[i] = 1 + walk.Below(sides)
		}
		if slices.Sort(faces); highest {
			slices.Reverse(faces)
		}
		sum := 0
		for _, face := range faces[:keep] {
			sum += face
		}
		chances[float64(sum)] += walk.P
	}
	return chances
}

func TestDiceAndKeepAgreeWithEveryRoll(t *testing.T) {
	check := func(got Dist, want map[float64]float64) bool {
		return len(got) == len(want) && !slices.ContainsFunc(got, func(o Outcome) bool { return math.Abs(o.P-want[o.Value]) > 1e-13 })
	}
	for count := 1; count <= 5; count++ {
		for sides := 1; sides <= 6; sides++ {
			if !check(Dice(count, sides), everyRoll(count, sides, count, true)) {
				t.Errorf("%dd%d is %v", count, sides, Dice(count, sides))
			}
			for keep := 1; keep <= count; keep++ {
				for _, highest := range []bool{true, false} {
					faces := make([]Face, sides)
					for i := range faces {
						faces[i] = Face{i + 1, 1}
					}
					if !highest {
						slices.Reverse(faces)
					}
					if got := Keep(faces, count, keep); !check(got, everyRoll(count, sides, keep, highest)) {
						t.Errorf("%dd%d keeping %d (highest: %v) is %v", count, sides, keep, highest, got)
					}
				}
			}
		}
	}
}

func TestManyDiceKeepTheirTails(t *testing.T) {
	d := Dice(100, 6)
	if want := math.Pow(6, -100); math.Abs(d[0].P/want-1) > 1e-12 || math.Abs(d.Total()-1) > 1e-12 || math.Abs(d.Mean()-350) > 1e-9 {
		t.Errorf("P(100) = %g, want %g; total %v, mean %v", d[0].P, want, d.Total(), d.Mean())
	}
	if d := Dice(1000, 6); d.Min() != 1000 || d.Max() != 6000 {
		t.Errorf("1000d6 runs from %v to %v", d.Min(), d.Max())
	}
}

func TestPercentile(t *testing.T) {
	d := Uniform(1, 10)
	for share, want := range map[float64]float64{0: 1, 0.1: 1, 0.11: 2, 0.5: 5, 0.9: 9, 1: 10} {
		if got := d.Percentile(share); got != want {
			t.Errorf("percentile %v of d10 = %v, want %v", share, got, want)
		}
	}
}

func TestAliasGivesEachIndexItsShareOfTheRandomNumbers(t *testing.T) {
	const points = 1 << 20
	chances := []float64{0.5, 0, 0.001, 0.299, 0.2}
	table, shares := NewAlias(chances), make([]float64, len(chances))
	for i := range uint64(points) {
		shares[table.Draw(i<<44)] += 1.0 / points
	}
	for i, want := range chances {
		if math.Abs(shares[i]-want) > 1e-5 || want == 0 && shares[i] != 0 {
			t.Errorf("index %d has %v, want %v", i, shares[i], want)
		}
	}
}

// SplitMix64's reference outputs for the seed 1234567.
func TestRandIsSplitMix64(t *testing.T) {
	r := Rand(1234567)
	for _, want := range []uint64{6457827717110365317, 3203168211198807973, 9817491932198370423} {
		if got := r.Uint64(); got != want {
			t.Errorf("got %d, want %d", got, want)
		}
	}
}
