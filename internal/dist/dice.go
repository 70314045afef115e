package dist

import (
	"math"
	"slices"
)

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

// A Face is one side of a die: what it adds to the result, and how likely it is beside the others.
type Face struct {
	Score  int
	Weight float64 // above 0
}

// Pool returns the distribution of the sum of count dice of two or more faces. Each die that shows
// the last face brings another, up to explosions more for each of the first.
func Pool(faces []Face, count, explosions int) Dist {
	total := 0.0
	for _, face := range faces {
		total += face.Weight
	}
	// A die is a run of last faces, and then either another face or the limit.
	var others, runs Builder
	last := faces[len(faces)-1]
	for _, face := range faces[:len(faces)-1] {
		others.Add(float64(face.Score), face.Weight/total)
	}
	run := Outcome{0, 1}
	for range explosions + 1 {
		runs.Add(run.Value, run.P)
		run = Outcome{run.Value + float64(last.Score), float64(run.P * (last.Weight / total))}
	}
	sum, ending, before := Point(0), others.Dist(), runs.Dist()
	for range count {
		ended := convolve(sum, ending)
		next := newBins(min(ended.Min()+before.Min(), sum.Min()+run.Value), max(ended.Max()+before.Max(), sum.Max()+run.Value))
		next.addSums(before, ended)
		next.addSums(Dist{run}, sum)
		sum = next.dist()
	}
	return sum
}

// Keep returns the distribution of the sum of keep of count dice, where 1 <= keep <= count and later faces
// are kept before earlier ones. The scores must leave no gaps. It takes about (keep*sides)^2 * keep steps.
func Keep(faces []Face, count, keep int) Dist {
	byScore := func(a, b Face) int { return a.Score - b.Score }
	low := slices.MinFunc(faces, byScore).Score
	spread := slices.MaxFunc(faces, byScore).Score - low
	// Faces are dealt from the last down. open[placed][sum] has fewer than keep dice placed.
	open := make([][]float64, keep)
	for placed := range open {
		open[placed] = make([]float64, placed*spread+1)
	}
	open[0][0] = 1
	d, undealt := Uniform(float64(keep*low), keep*spread+1).Scale(0), 0.0
	for _, face := range faces {
		undealt += face.Weight
	}
	for _, face := range slices.Backward(faces) {
		score := face.Score - low
		for placed := keep - 1; placed >= 0; placed-- {
			needed := keep - placed
			shows := binomial(count-placed, face.Weight/undealt, needed)
			for sum, p := range open[placed] {
				if p == 0 {
					continue
				}
				open[placed][sum] = float64(p * shows[0])
				for n := 1; n < needed; n++ {
					open[placed+n][sum+n*score] += float64(p * shows[n])
				}
				d[sum+needed*score].P += float64(p * shows[needed])
			}
		}
		undealt -= face.Weight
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
