// Package dist holds discrete probability: exact distributions ([Dist], built by a [Builder],
// [Dice], [Pool] or [Keep]), a seeded stream ([Rand]) with constant-time draws ([Alias]), and [Walk],
// which stands in for the stream and takes every branch.
//
// Products are written float64(a*b) wherever they feed a sum. That stops the compiler from
// fusing the two, so tables, and the fights drawn from them, are the same on every platform.
package dist

import (
	"cmp"
	"math"
	"slices"
)

// An Outcome is a value and its chance.
type Outcome struct {
	Value float64 `json:"value"`
	P     float64 `json:"p"`
}

// A Dist lists outcomes by rising value, each value once. It is never changed once built.
// The chances may sum to less than 1, where it describes part of a whole.
type Dist []Outcome

// Point returns the distribution of a certain value.
func Point(value float64) Dist { return Dist{{value, 1}} }

// Uniform returns count equally likely whole numbers, starting at low.
func Uniform(low float64, count int) Dist {
	d := make(Dist, count)
	for i := range d {
		d[i] = Outcome{low + float64(i), 1 / float64(count)}
	}
	return d
}

// FromWeights returns the distribution in which low+i has the chance weights[i].
func FromWeights(low float64, weights []float64) Dist {
	d := make(Dist, 0, len(weights))
	for i, p := range weights {
		if p > 0 {
			d = append(d, Outcome{low + float64(i), p})
		}
	}
	return d
}

// Min returns the lowest value, or 0 if there is none.
func (d Dist) Min() float64 {
	if len(d) == 0 {
		return 0
	}
	return d[0].Value
}

// Max returns the highest value, or 0 if there is none.
func (d Dist) Max() float64 {
	if len(d) == 0 {
		return 0
	}
	return d[len(d)-1].Value
}

// Total returns the sum of the chances.
func (d Dist) Total() float64 {
	total := 0.0
	for _, o := range d {
		total += o.P
	}
	return total
}

// Mean returns the average value, given that one of d's outcomes happens.
func (d Dist) Mean() float64 {
	if len(d) <= 1 {
		return d.Min()
	}
	sum := 0.0
	for _, o := range d {
		sum += float64(o.Value * o.P)
	}
	return sum / d.Total()
}

// Percentile returns the lowest value that at least the given share (0 to 1) of outcomes do not exceed.
func (d Dist) Percentile(share float64) float64 {
	const roundoff = 1e-12
	remaining := (share - roundoff) * d.Total()
	for _, o := range d {
		if remaining -= o.P; remaining <= 0 {
			return o.Value
		}
	}
	return d.Max()
}

// Scale returns d with every chance multiplied by factor.
func (d Dist) Scale(factor float64) Dist {
	scaled := slices.Clone(d)
	for i := range scaled {
		scaled[i].P *= factor
	}
	return scaled
}

// Packed reports whether d's values are whole numbers close enough together to index an array by.
func (d Dist) Packed() bool { return packed(d, d.Min(), d.Max()) }

func packed(outcomes []Outcome, low, high float64) bool {
	return high-low <= float64(4*len(outcomes)+64) && math.Abs(low) < 1<<51 &&
		!slices.ContainsFunc(outcomes, func(o Outcome) bool { return o.Value != math.Trunc(o.Value) })
}

// Sum returns the distribution of a+b for independent a and b. It is fastest if both are [Dist.Packed].
func Sum(a, b Dist) Dist {
	if len(a) <= 1 || len(b) <= 1 || !a.Packed() || !b.Packed() {
		var sum Builder
		sum.Grow(len(a) * len(b))
		for _, x := range a {
			for _, y := range b {
				sum.Add(x.Value+y.Value, float64(x.P*y.P))
			}
		}
		return sum.Dist()
	}
	return convolve(a, b)
}

// convolve is [Sum] for whole numbers.
func convolve(a, b Dist) Dist {
	bins := newBins(a.Min()+b.Min(), a.Max()+b.Max())
	bins.addSums(a, b)
	return bins.dist()
}

// bins sums chances by whole-number value. A value whose chance has underflowed to 0
// is still possible, and stays, so that the lowest and highest values are right.
type bins struct {
	low  float64
	p    []float64
	seen []bool
}

func newBins(low, high float64) bins {
	width := int(high-low) + 1
	return bins{low, make([]float64, width), make([]bool, width)}
}

func (b bins) add(value, p float64) {
	i := int(value - b.low)
	b.p[i] += p
	b.seen[i] = true
}

func (b bins) addSums(xs, ys Dist) {
	for _, x := range xs {
		for _, y := range ys {
			b.add(x.Value+y.Value, float64(x.P*y.P))
		}
	}
}

func (b bins) dist() Dist {
	d := make(Dist, 0, len(b.p))
	for i, p := range b.p {
		if b.seen[i] {
			d = append(d, Outcome{b.low + float64(i), p})
		}
	}
	return d
}

// A Builder collects outcomes in any order. The zero Builder is empty.
type Builder struct {
	outcomes []Outcome
	merged   int // how many outcomes there were after the last merge
}

// Add adds chance p to a value.
func (b *Builder) Add(value, p float64) {
	b.outcomes = append(b.outcomes, Outcome{value + 0, p}) // -0 + 0 is 0
	if len(b.outcomes) > 2*b.merged+1<<16 {
		b.Dist()
	}
}

// Mix adds all of d, which happens with chance p.
func (b *Builder) Mix(d Dist, p float64) {
	b.Grow(len(d))
	for _, o := range d {
		b.Add(o.Value, float64(o.P*p))
	}
}

// Dist returns what has been added. Adding more afterwards spoils the returned value.
func (b *Builder) Dist() Dist {
	low, high, rising := math.Inf(1), math.Inf(-1), true
	for _, o := range b.outcomes {
		rising = rising && o.Value > high
		low, high = min(low, o.Value), max(high, o.Value)
	}
	switch {
	case rising:
	case packed(b.outcomes, low, high):
		bins := newBins(low, high)
		for _, o := range b.outcomes {
			bins.add(o.Value, o.P)
		}
		b.outcomes = bins.dist()
	default:
		slices.SortFunc(b.outcomes, func(x, y Outcome) int { return cmp.Compare(x.Value, y.Value) })
		kept := b.outcomes[:1]
		for _, o := range b.outcomes[1:] {
			if last := &kept[len(kept)-1]; last.Value == o.Value {
				last.P += o.P
			} else {
				kept = append(kept, o)
			}
		}
		b.outcomes = kept
	}
	b.merged = len(b.outcomes)
	return b.outcomes
}

// Grow makes room for count more outcomes.
func (b *Builder) Grow(count int) { b.outcomes = slices.Grow(b.outcomes, min(count, 1<<16)) }
