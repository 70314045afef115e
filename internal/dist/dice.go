package dist

import "math"

// Dice returns the distribution of the sum of count dice. It takes about count*count*sides/4 steps.
func Dice(count, sides int) Dist {
	width := count*(sides-1) + 1
	p, next := make([]float64, width), make([]float64, width)
	p[0] = 1
	for rolled := 1; rolled <= count; rolled++ {
		// A sliding sum is accurate only while it grows, so it stops at the middle and is mirrored.
		last, window := rolled*(sides-1), 0.0
		for i := 0; i <= last/2; i++ {
			window += p[i]
			if i >= sides {
				window -= p[i-sides]
			}
			next[i] = window / float64(sides)
			next[last-i] = next[i]
		}
		p, next = next, p
	}
	d := make(Dist, width)
	for i := range d {
		d[i] = Outcome{float64(count + i), p[i]}
	}
	return d
}

// Keep returns the distribution of the sum of the highest, or lowest, keep of count dice,
// where 1 <= keep <= count. It takes about (keep*sides)^2 * keep steps.
func Keep(count, sides, keep int, highest bool) Dist {
	width := keep*sides + 1
	// Faces are dealt from the highest down. open[placed][sum] has fewer than keep dice placed.
	open := make([][]float64, keep)
	for placed := range open {
		open[placed] = make([]float64, width)
	}
	open[0][0] = 1
	total := make([]float64, width)
	for face := sides; face >= 1; face-- {
		for placed := keep - 1; placed >= 0; placed-- {
			needed := keep - placed
			shows := binomial(count-placed, 1/float64(face), needed)
			for sum, p := range open[placed][:placed*sides+1] {
				if p == 0 {
					continue
				}
				open[placed][sum] = float64(p * shows[0])
				for n := 1; n < needed; n++ {
					open[placed+n][sum+n*face] += float64(p * shows[n])
				}
				total[sum+needed*face] += float64(p * shows[needed])
			}
		}
	}
	d := make(Dist, width-keep)
	for i := range d {
		d[i] = Outcome{float64(keep + i), total[keep+i]}
		if !highest {
			d[i].P = total[width-1-i]
		}
	}
	return d
}

// binomial returns the chances of 0, 1, … successes in n tries, with enough or more as the last entry.
func binomial(n int, p float64, enough int) []float64 {
	chances := make([]float64, enough+1)
	chances[0] = 1
	for range n {
		chances[enough] += float64(chances[enough-1] * p)
		for k := enough - 1; k > 0; k-- {
			chances[k] = float64(chances[k]*(1-p)) + float64(chances[k-1]*p)
		}
		chances[0] = float64(chances[0] * (1 - p))
	}
	chances[enough] = math.Min(1, chances[enough])
	return chances
}
