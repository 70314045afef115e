package scaffold

import (
	"math"
	"slices"
)

// A band is how far a field may be from the standard and still conform: as far as nine creatures in ten are.
type band struct {
	adds      bool // it is in steps, not a factor
	fraction  bool
	distances []float64
}

func (d *Draft) guessBands() {
	d.guess("bands", "9 in 10", "a field conforms if it is as near the chart as it is for nine creatures in ten")
}

func (b *band) note(own, standard float64) {
	if b.adds {
		b.distances = append(b.distances, math.Abs(own-standard))
	} else if own > 0 && standard > 0 {
		b.distances = append(b.distances, math.Abs(math.Log(own/standard)))
	}
}

func (b *band) width() float64 {
	const leastFactor = 1.25
	distances := slices.Sorted(slices.Values(append(b.distances, 0)))
	switch usual := distances[9*(len(distances)-1)/10]; {
	case b.fraction:
		return math.Ceil(100*max(0.05, usual)) / 100
	case b.adds:
		return math.Ceil(max(2, usual))
	default:
		return math.Ceil(20*max(leastFactor, math.Exp(usual))) / 20
	}
}
