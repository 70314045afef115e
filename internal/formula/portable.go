package formula

import "math"

// The standard library's Exp, Log and Pow differ in their last bits between processors, which
// would let a seed play different fights. These use only operations that IEEE 754 fixes, and
// each float64(a*b) keeps the compiler from fusing a product into the sum that follows it.

// ln 2 in two parts, the first short enough that a whole multiple of it is exact.
const (
	ln2High = 0x1.62e42feep-1
	ln2Low  = math.Ln2 - ln2High
)

func portableExp(x float64) float64 {
	switch {
	case x > 710:
		return math.Inf(1)
	case x < -746:
		return 0
	}
	doublings := math.Round(x / math.Ln2)
	rest := x - float64(doublings*ln2High) - float64(doublings*ln2Low)
	sum := 1.0
	for n := 14.0; n >= 1; n-- {
		sum = 1 + float64(sum*rest)/n
	}
	return math.Ldexp(sum, int(doublings))
}

func portableLn(x float64) float64 {
	if x <= 0 {
		return math.NaN()
	}
	fraction, exponent := math.Frexp(x)
	if fraction < math.Sqrt2/2 {
		fraction, exponent = fraction+fraction, exponent-1
	}
	// ln f = 2 (s + s³/3 + s⁵/5 + …) for s = (f-1)/(f+1)
	s := (fraction - 1) / (fraction + 1)
	square, series := float64(s*s), 0.0
	for n := 23.0; n >= 1; n -= 2 {
		series = 1/n + float64(series*square)
	}
	doublings := float64(exponent)
	return float64(doublings*ln2High) + (float64((s+s)*series) + float64(doublings*ln2Low))
}

func portablePow(x, y float64) float64 {
	switch {
	case y < 0 && x == 0:
		return math.NaN()
	case y < 0:
		return 1 / portablePow(x, -y)
	case y == 0.5:
		return math.Sqrt(x)
	}
	whole, fraction := math.Modf(y)
	result := 1.0
	if fraction != 0 {
		if x == 0 {
			return 0
		}
		if x < 0 {
			return math.NaN()
		}
		result = portableExp(float64(fraction * portableLn(x)))
	}
	for ; whole > 0; whole = math.Floor(whole / 2) {
		if whole != 2*math.Floor(whole/2) {
			result = float64(result * x)
		}
		x = float64(x * x)
	}
	return result
}
