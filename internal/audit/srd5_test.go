package audit

import (
	"math"
	"slices"
	"testing"
)

func TestSRD5IsCentredOnTheRealMonsters(t *testing.T) {
	r := load(t, "srd5")
	report := must(Run(t.Context(), r, read(t, r, shared(t, "bestiaries/srd-monsters.csv")), Options{}))(t)
	if report.Sampled || len(report.Creatures) != 334 || len(report.Problems) > 0 {
		t.Fatalf("%d creatures, sampled %v, problems %v", len(report.Creatures), report.Sampled, report.Problems)
	}
	for _, tier := range [][2]float64{{0, 0.5}, {1, 4}, {5, 10}, {11, 16}, {17, 30}} {
		var gaps []float64
		for _, c := range report.Creatures {
			if len(c.Unpriced) != 1 {
				t.Fatalf("%s does not say that the sheet is short of it: %q", c.Record.Name, c.Unpriced)
			}
			if c.Level >= tier[0] && c.Level <= tier[1] && !c.Has(Doubtful) {
				gaps = append(gaps, c.Effective-c.Level)
			}
		}
		slices.Sort(gaps)
		if median := gaps[len(gaps)/2]; math.Abs(median) > max(0.1, tier[1]/8) {
			t.Errorf("from CR %v to %v, the median monster is %.2f from its CR", tier[0], tier[1], median)
		}
	}
}
