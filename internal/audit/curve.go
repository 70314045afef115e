package audit

import (
	"cmp"
	"math"
	"slices"
)

// A curve is one field's trend at every level: through the groups that have data, between them and past them.
type curve struct {
	groups []group
	power  float64 // the curve is straight once its values are raised to this; 0 is the logarithm
	along  *curve  // if not nil, the curve whose shape it follows past its ends
}

// newCurve fits a curve to groups. One for a lesser rank takes its shape from that of the main one.
func newCurve(groups []group, along *curve) *curve {
	c := &curve{groups: trend(groups), power: 1, along: along}
	lowest := min(c.groups[0].fitted, c.groups[len(c.groups)-1].fitted)
	if along != nil && lowest > 0 {
		c.power = along.power
	}
	if len(c.groups) < 3 || along != nil && len(c.groups) < 5 {
		return c
	}
	// Games grow by steps, squares, cubes or percentages. A bent one must fit clearly better than a straight one.
	const clearly = 0.7
	c.power = 1
	least := clearly * c.bend(1)
	for _, power := range []float64{1.0 / 2, 1.0 / 3, 0} {
		if lowest < 0 || lowest == 0 && power == 0 {
			break
		}
		if bend := c.bend(power); bend < least-1e-9 {
			c.power, least = power, bend
		}
	}
	return c
}

// bend returns how far the groups are from lines between those a third of the way to each side.
func (c *curve) bend(power float64) (total float64) {
	reach := max(1, len(c.groups)/3)
	for i := reach; i+reach < len(c.groups); i++ {
		total += math.Abs(squash(through(c.groups[i-reach], c.groups[i+reach], power, c.groups[i].level)) - squash(c.groups[i].fitted))
	}
	return total
}

// through returns the value at a level on the line through two groups, whose values are raised to a power.
func through(a, b group, power, level float64) float64 {
	along := (level - a.level) / (b.level - a.level)
	switch power {
	case 1:
		return a.fitted + (b.fitted-a.fitted)*along
	case 0:
		return a.fitted * math.Pow(b.fitted/a.fitted, along)
	}
	from, to := math.Pow(a.fitted, power), math.Pow(b.fitted, power)
	return math.Pow(max(0, from+(to-from)*along), 1/power)
}

// around returns the groups on either side of a level. They are the same one at a group's own level, and past the ends.
func (c *curve) around(level float64) (low, high group) {
	upper, found := slices.BinarySearchFunc(c.groups, level, func(g group, level float64) int { return cmp.Compare(g.level, level) })
	if found {
		return c.groups[upper], c.groups[upper]
	}
	return c.groups[max(0, upper-1)], c.groups[min(upper, len(c.groups)-1)]
}

func (c *curve) at(level float64) float64 {
	low, high := c.around(level)
	switch {
	case low.level != high.level:
		return through(low, high, c.power, level)
	case low.level == level:
		return low.fitted
	}
	value := c.past(low, level)
	// What is never below 1, or never below 0, does not become so.
	if lowest := min(c.groups[0].fitted, c.groups[len(c.groups)-1].fitted); lowest >= 0 {
		value = max(value, min(1, lowest))
	}
	return value
}

// past carries the curve on from one of its ends, as it runs over the last quarter of its levels.
func (c *curve) past(end group, level float64) float64 {
	if c.along != nil {
		from, to := c.along.at(end.level), c.along.at(level)
		if from > 0 && to > 0 && end.fitted > 0 {
			return end.fitted * to / from
		}
		return end.fitted + to - from
	}
	inward := slices.Clone(c.groups)
	if level > end.level {
		slices.Reverse(inward)
	}
	quarter := math.Abs(inward[len(inward)-1].level-end.level) / 4
	for _, g := range inward[1:] {
		if math.Abs(g.level-end.level) >= quarter {
			return through(g, end, c.power, level)
		}
	}
	return end.fitted
}
