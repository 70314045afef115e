package odds

import (
	"maps"
	"math"
	"slices"

	"github.com/steelyard/steelyard/internal/dist"
)

// A histogram sums weights by whole numbers of hit points. The zero value is empty.
type histogram struct {
	small []float64
	large map[float64]float64
}

func (h *histogram) add(hp, weight float64) {
	const mostSmall = 4096
	if hp >= mostSmall {
		if h.large == nil {
			h.large = map[float64]float64{}
		}
		h.large[coarse(hp)] += weight
		return
	}
	if missing := int(hp) + 1 - len(h.small); missing > 0 {
		h.small = append(h.small, make([]float64, missing)...)
	}
	h.small[int(hp)] += weight
}

func (h *histogram) merge(other *histogram) {
	for _, o := range other.dist() {
		h.add(o.Value, o.P)
	}
}

// dist returns the weights as they were added, whatever they sum to.
func (h *histogram) dist() (d dist.Dist) {
	for hp, weight := range h.small {
		if weight != 0 {
			d = append(d, dist.Outcome{Value: float64(hp), P: weight})
		}
	}
	for _, hp := range slices.Sorted(maps.Keys(h.large)) {
		d = append(d, dist.Outcome{Value: hp, P: h.large[hp]})
	}
	return d
}

// coarse keeps four digits of a very large value, so that a histogram cannot grow with the number of fights.
func coarse(hp float64) float64 {
	if hp < 100_000 {
		return hp
	}
	unit := 1.0
	for hp >= 10_000*unit {
		unit *= 10
	}
	return math.Round(hp/unit) * unit
}
