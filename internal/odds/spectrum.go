package odds

import (
	"math"
	"math/bits"
	"math/cmplx"
	"sync"

	"gonum.org/v1/gonum/dsp/fourier"
)

// A spectrum finds the chance that a creature stands after each count of hits, without convolving them.
//
// The Fourier transform of n hits is that of one to the nth power, so in a long race all but a few dozen
// frequencies die away. If X is the damage less the hit points, plus a half, and |X| < span, then
//
//	P(X < 0) = 1/2 - Σ Im(E exp(iθX)) / (span sin(θ/2)), over θ = π/span, 3π/span, … up to π.
//
// A result is off by about 1e-13, however small it is.
type spectrum struct {
	*clock
	mean, variance float64 // of a hit
	first, last    int     // the counts of hits between which the answer is neither 1 nor 0
	span           int

	perHit, terms []complex128 // by frequency; terms are for the hits so far
}

const (
	// A chance below exp(-tailExponent) is taken for 0.
	tailExponent = 30
	// A shorter race keeps too many frequencies.
	fewestHits = 16
)

// newSpectrum returns nil if convolving is cheaper.
func newSpectrum(c *clock) *spectrum {
	s := &spectrum{clock: c}
	for i, p := range c.hit.p {
		s.mean += p * float64(i)
	}
	for i, p := range c.hit.p {
		s.variance += p * (float64(i) - s.mean) * (float64(i) - s.mean)
	}
	if s.mean += float64(c.hit.start); len(c.hit.p) < 2 || float64(c.fewest) < fewestHits*s.mean {
		return nil
	}
	// The least count of hits for which something holds that then goes on holding.
	least := func(holds func(hits float64) bool) int {
		low, high := 0, c.most
		for low < high {
			if middle := (low + high) / 2; holds(float64(middle)) {
				high = middle
			} else {
				low = middle + 1
			}
		}
		return low
	}
	s.first = least(func(hits float64) bool { return s.highest(hits) >= float64(c.fewest) })
	s.last = least(func(hits float64) bool { return s.lowest(hits) >= float64(c.most) })
	s.span = 2 * int(1+max(s.highest(float64(s.last))-float64(c.fewest), float64(c.most)-s.lowest(float64(s.first)))/2)
	return s
}

// highest and lowest bound the damage of some hits, by Bernstein's inequality.
func (s *spectrum) highest(hits float64) float64 {
	return hits*s.mean + s.reach(hits, float64(s.hit.start+len(s.hit.p)-1)-s.mean)
}

func (s *spectrum) lowest(hits float64) float64 {
	return hits*s.mean - s.reach(hits, s.mean-float64(s.hit.start))
}

func (s *spectrum) reach(hits, each float64) float64 {
	third := tailExponent * each / 3
	return min(hits*each, third+math.Sqrt(third*third+2*tailExponent*hits*s.variance)) + 1e-6
}

// transforms keeps, by the logarithm of their size, the plans that are costly to make.
var transforms [bits.UintSize]sync.Pool

// frequencies returns the odd multiples of π/span that may outlast the first hits. It finds them on a
// coarse grid, between whose points the transform can rise by no more than its curvature allows.
func (s *spectrum) frequencies() (odd []int) {
	order := bits.Len(uint(max(float64(len(s.hit.p)), 16*math.Sqrt(s.variance))))
	size := 1 << order
	plan, ok := transforms[order].Get().(*fourier.FFT)
	if !ok {
		plan = fourier.NewFFT(size)
	}
	defer transforms[order].Put(plan)
	padded := make([]float64, size)
	copy(padded, s.hit.p)
	grid, step := plan.Coefficients(nil, padded), 2*math.Pi/float64(size)
	floor := max(0, math.Exp(-tailExponent/float64(s.first))-s.variance*step*step/8)
	next := 1
	for i := range len(grid) - 1 {
		end := 2 * (i + 1) * s.span / size
		if max(squared(grid[i]), squared(grid[i+1])) < floor*floor {
			next = max(next, (end+1)|1)
		}
		for ; next <= end; next += 2 {
			odd = append(odd, next)
		}
	}
	*s.budget -= order * size
	return odd
}

func squared(z complex128) float64 { return real(z)*real(z) + imag(z)*imag(z) }

// turned returns exp(iθ halves/2) for θ = odd π/span. Whole turns come off exactly.
func (s *spectrum) turned(odd, halves int) complex128 {
	sin, cos := math.Sincos(math.Pi * float64(int64(odd)*int64(halves)%int64(4*s.span)) / float64(2*s.span))
	return complex(cos, sin)
}

// polynomial returns the sum of p[k] z^k for each z.
func polynomial(p []float64, z []complex128) []complex128 {
	sums := make([]complex128, len(z))
	for i, x := range z {
		// Horner's rule, four terms at a time.
		x2, rest := x*x, p
		x3, x4 := x2*x, x2*x2
		var sum complex128
		for ; len(rest)%4 != 0; rest = rest[:len(rest)-1] {
			sum = sum*x + complex(rest[len(rest)-1], 0)
		}
		for ; len(rest) >= 4; rest = rest[:len(rest)-4] {
			c := rest[len(rest)-4:]
			sum = sum*x4 + complex(c[0]+c[1]*real(x)+c[2]*real(x2)+c[3]*real(x3), c[1]*imag(x)+c[2]*imag(x2)+c[3]*imag(x3))
		}
		sums[i] = sum
	}
	return sums
}

// start works out the terms for the first count of hits, unless convolving is cheaper after all.
func (s *spectrum) start() bool {
	const complexCost = 4 // in the multiplications of a convolution
	odd := s.frequencies()
	cost := complexCost * len(odd) * (len(s.hit.p) + len(s.outlasts) + s.last - s.first + 100)
	if float64(cost) > float64(s.last)*float64(min(s.most, s.span/2))*float64(len(s.hit.p))/2 {
		return false
	}
	if *s.budget -= cost; *s.budget < 0 {
		return false
	}
	z, hp := make([]complex128, len(odd)), make([]float64, len(s.outlasts))
	for i, k := range odd {
		z[i] = s.turned(k, 2)
	}
	for _, o := range s.hp {
		hp[s.units(o.Value)-s.fewest] += o.P
	}
	likely := window{s.fewest, hp}.trim()
	s.perHit, s.terms = polynomial(s.hit.p, z), polynomial(likely.p, z)
	for i, k := range odd {
		s.perHit[i] *= s.turned(k, 2*s.hit.start)
		term := cmplx.Conj(s.terms[i]) * s.turned(k, 1-2*likely.start) * complex(1/(float64(s.span)*imag(s.turned(k, 1))), 0)
		for power, hits := s.perHit[i], s.first; hits > 0; power, hits = power*power, hits/2 {
			if hits%2 == 1 {
				term *= power
			}
		}
		s.terms[i] = term
	}
	return true
}

// stands returns the chance that the creature outlasts some hits, which are one more at each call. It
// reports false if they have to be convolved.
func (s *spectrum) stands(hits int) (chance float64, ok bool) {
	switch {
	case hits < s.first:
		return 1, true
	case hits >= s.last:
		return 0, true
	case hits == s.first && !s.start():
		return 0, false
	}
	// Numbers near the smallest that there are would be slow to multiply.
	chance, kept := 0.5, 0
	for i, term := range s.terms {
		if chance -= imag(term); squared(term) > 1e-36 {
			s.terms[kept], s.perHit[kept] = term*s.perHit[i], s.perHit[i]
			kept++
		}
	}
	s.terms = s.terms[:kept]
	return max(0, min(1, chance)), true
}
