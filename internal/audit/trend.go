package audit

import (
	"cmp"
	"math"
	"slices"
)

// A group is the values that one field has at one level, and the average fitted to them.
type group struct {
	level  float64
	values []value
	fitted float64
}

// trend fits a curve that only rises or only falls, and that outliers cannot pull. It drops the
// values that are far from what the neighbouring levels predict, which rids it even of a level that
// is mostly shopkeepers, and then takes medians, pooling levels that are out of order.
func trend(groups []group) []group {
	for i := range groups {
		slices.SortStableFunc(groups[i].values, func(a, b value) int { return cmp.Compare(a.mean, b.mean) })
		groups[i].fitted = groups[i].values[(len(groups[i].values)-1)/2].mean
	}
	groups = withoutOutliers(groups)
	rising, falling := monotone(groups, 1), monotone(groups, -1)
	if misfit(falling) < misfit(rising) {
		return falling
	}
	return rising
}

// squash is a logarithm that is linear near 0, so one distance serves both armour class and experience.
func squash(x float64) float64 { return math.Asinh(x / 10) }

func withoutOutliers(groups []group) []group {
	const neighbours = 8
	farthest := math.Log(4)
	if len(groups) <= neighbours/2 {
		return groups
	}
	var kept []group
	for i, g := range groups {
		first := max(0, min(i-neighbours/2, len(groups)-neighbours-1))
		near := slices.Concat(groups[first:i], groups[i+1:min(len(groups), first+neighbours+1)])
		expected := predict(near, g.level)
		g.values = slices.DeleteFunc(slices.Clone(g.values), func(v value) bool {
			// Curves bend sharply at their first levels, so there only a value that is too high can be told.
			off := squash(v.mean) - expected
			return off > farthest || -off > farthest && i >= neighbours/4
		})
		if len(g.values) > 0 {
			kept = append(kept, g)
		}
	}
	if kept == nil {
		return groups
	}
	return kept
}

// predict returns the squashed value at a level on the Theil-Sen line through groups: the one with their median slope.
func predict(groups []group, level float64) float64 {
	var slopes, heights []float64
	for i, a := range groups {
		for _, b := range groups[:i] {
			slopes = append(slopes, (squash(a.fitted)-squash(b.fitted))/(a.level-b.level))
		}
	}
	slope := Median(slopes)
	for _, g := range groups {
		heights = append(heights, squash(g.fitted)+slope*(level-g.level))
	}
	return Median(heights)
}

// Median returns the middle of some numbers, or the lower of the middle two. It sorts them.
func Median(numbers []float64) float64 {
	slices.Sort(numbers)
	return numbers[(len(numbers)-1)/2]
}

// monotone is isotonic regression on medians, by pooling adjacent violators.
func monotone(groups []group, direction float64) []group {
	type pool struct {
		first  int
		means  []float64
		median float64
	}
	var pools []pool
	for i, g := range groups {
		p := pool{first: i}
		for _, v := range g.values {
			p.means = append(p.means, v.mean)
		}
		for p.median = midpoint(p.means); len(pools) > 0 && (p.median-pools[len(pools)-1].median)*direction < 0; p.median = midpoint(p.means) {
			last := pools[len(pools)-1]
			pools, p.first, p.means = pools[:len(pools)-1], last.first, append(last.means, p.means...)
		}
		pools = append(pools, p)
	}
	fitted := slices.Clone(groups)
	for _, p := range pools {
		for i := p.first; i < len(fitted); i++ {
			fitted[i].fitted = p.median
		}
	}
	return fitted
}

// midpoint is [Median], but halfway between the middle two.
func midpoint(numbers []float64) float64 {
	lower := Median(numbers)
	return (lower + numbers[len(numbers)/2]) / 2
}

func misfit(groups []group) (total float64) {
	for _, g := range groups {
		for _, v := range g.values {
			total += math.Abs(squash(v.mean) - squash(g.fitted))
		}
	}
	return total
}

// valueAt returns the fitted value at a level. It is spelt as most
// creatures with that average spell it, or else in the shape of the nearest that there is.
func (c *curve) valueAt(level float64) (value, error) {
	mean := c.at(level)
	low, high := c.around(level)
	candidates := slices.Concat(low.values, high.values)
	if slices.ContainsFunc(candidates, func(v value) bool { return v.dice != nil }) {
		candidates = slices.DeleteFunc(candidates, func(v value) bool { return v.dice == nil && v.rolled() })
	}
	uses := map[string]int{}
	for _, v := range candidates {
		uses[v.text]++
	}
	nearest := slices.MinFunc(candidates, func(a, b value) int {
		return cmp.Or(cmp.Compare(math.Abs(a.mean-mean), math.Abs(b.mean-mean)), uses[b.text]-uses[a.text])
	})
	if nearest.mean == mean {
		return nearest, nil
	}
	if nearest.dice == nil && nearest.rolled() {
		nearest.mean = 0 // several terms of dice give way to a whole number
	}
	if nearest.dice == nil && math.Abs(mean) >= 1000 {
		mean = roundToDigits(mean, 3)
	}
	return nearest.shifted(mean)
}
