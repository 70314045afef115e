package odds

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/steelyard/steelyard/internal/dist"
)

// A clock finds how long a creature lasts under the same damage each turn.
//
// It counts hits rather than turns: misses are split off as a binomial, so only the hits are
// convolved. And it follows the damage taken rather than the hit points left, so one pass serves
// every hit-point total that the creature can spawn with. Damage is counted in units of its
// greatest common divisor.
type clock struct {
	standing []float64 // by turns taken against it

	hp       dist.Dist
	unit     float64
	hit      window  // the damage of one hit
	hitShare float64 // the chance that a turn hits

	fewest, most int       // units that bring it down, with its lowest and highest hit points
	outlasts     []float64 // the chance that it stands after fewest+i units

	hits      window    // how many there have been
	taken     window    // the damage after the hits worked out so far, where it can be survived
	afterHits []float64 // the chance that it stands, by hits

	spectrum *spectrum // if set, it stands in for taken
	spare    [2][]float64
	budget   *int
}

// A window holds the chances of start, start+1 and so on. All others are too small to matter.
type window struct {
	start int
	p     []float64
}

// trim drops ends whose chances could not add up to 1e-13 in a whole race.
func (w window) trim() window {
	const tiny = 1e-18
	for len(w.p) > 0 && w.p[len(w.p)-1] < tiny {
		w.p = w.p[:len(w.p)-1]
	}
	for len(w.p) > 0 && w.p[0] < tiny {
		w.start, w.p = w.start+1, w.p[1:]
	}
	return w
}

const maxUnits = 1 << 22

func newClock(hp, damage dist.Dist, budget *int) (*clock, error) {
	c := &clock{standing: startingAtOne(), hp: hp.Scale(1 / hp.Total()), budget: budget}
	if damage.Min() == 0 {
		damage = damage[1:]
	}
	// A blow that is sure to kill counts as the least that is, which keeps the arrays short.
	for _, o := range damage {
		for other := min(o.Value, hp.Max()); other != 0; {
			c.unit, other = other, math.Mod(c.unit, other)
		}
	}
	if c.hitShare = min(1, damage.Total()); c.hitShare == 0 {
		c.unit, damage = hp.Max(), nil
	}
	if hp.Max()/c.unit > maxUnits {
		return nil, ErrTooLarge
	}
	c.fewest, c.most = c.units(hp.Min()), c.units(hp.Max())
	c.hit = window{c.units(min(damage.Min(), hp.Max())), nil}
	c.hit.p = make([]float64, c.units(min(damage.Max(), hp.Max()))-c.hit.start+1)
	for _, o := range damage {
		c.hit.p[c.units(min(o.Value, hp.Max()))-c.hit.start] += o.P / c.hitShare
	}
	c.outlasts = make([]float64, c.most-c.fewest+1)
	for _, o := range c.hp {
		if i := c.units(o.Value) - c.fewest; i > 0 {
			c.outlasts[i-1] += o.P
		}
	}
	for i := len(c.outlasts) - 2; i >= 0; i-- {
		c.outlasts[i] += c.outlasts[i+1]
	}
	*budget -= len(c.outlasts) + len(c.hit.p)
	c.hits, c.taken, c.afterHits = window{0, startingAtOne()}, window{0, []float64{1}}, startingAtOne()
	return c, nil
}

// startingAtOne returns the list [1], with room for a fight of ordinary length.
func startingAtOne() []float64 { return append(make([]float64, 0, 64), 1) }

func (c *clock) units(amount float64) int { return int(math.Ceil(amount / c.unit)) }

// falls returns the chance that a given turn is the one that brings the creature down.
func (c *clock) falls(turn int) float64 { return c.standing[turn-1] - c.standing[turn] }

// tick works out one more turn, and reports whether the budget allowed it.
func (c *clock) tick() bool {
	c.hits = c.anotherTurn(c.hits)
	last := c.hits.start + len(c.hits.p) - 1
	standing := 0.0
	if hardest := c.hit.start + len(c.hit.p) - 1; last*hardest < c.fewest {
		standing = 1 // nothing needs convolving until it could be down
	} else {
		for c.spectrum != nil && len(c.afterHits) <= last {
			if chance, ok := c.spectrum.stands(len(c.afterHits)); ok {
				c.afterHits = append(c.afterHits, chance)
			} else {
				c.spectrum, c.afterHits = nil, c.afterHits[:1]
			}
		}
		for len(c.afterHits) <= last && len(c.taken.p) > 0 && *c.budget >= 0 {
			c.taken = c.anotherHit(c.taken)
			c.afterHits = append(c.afterHits, c.stands(c.taken))
		}
		if known := min(len(c.hits.p), len(c.afterHits)-c.hits.start); known > 0 {
			standing = floats.Dot(c.hits.p[:known], c.afterHits[c.hits.start:][:known])
		}
	}
	c.standing = append(c.standing, min(standing, c.standing[len(c.standing)-1]))
	return *c.budget >= 0
}

// anotherTurn updates the chances of each count of hits, in place.
func (c *clock) anotherTurn(hits window) window {
	hits.p = append(hits.p, 0)
	for k := len(hits.p) - 1; k > 0; k-- {
		hits.p[k] += (hits.p[k-1] - hits.p[k]) * c.hitShare
	}
	hits.p[0] *= 1 - c.hitShare
	*c.budget -= 4 * len(hits.p)
	return hits.trim()
}

// anotherHit convolves damage taken with one hit, dropping what cannot be survived. The result reuses the array before last.
func (c *clock) anotherHit(taken window) window {
	next := window{start: taken.start + c.hit.start}
	width := max(0, min(len(taken.p)+len(c.hit.p)-1, c.most-next.start))
	if c.spare[0], c.spare[1] = c.spare[1], c.spare[0]; cap(c.spare[0]) < width {
		c.spare[0] = make([]float64, min(c.most, max(2*width, 256)))
	}
	next.p = c.spare[0][:width]
	clear(next.p)
	convolve(next.p, taken.p, c.hit.p, c.budget)
	*c.budget -= width
	return next.trim()
}

// convolve adds to sum as much of the convolution of taken and hit as it has room for, while the budget lasts.
func convolve(sum, taken, hit []float64, budget *int) {
	for offset, p := range hit[:min(len(hit), len(sum))] {
		if *budget--; p > 0 && *budget >= 0 {
			n := min(len(taken), len(sum)-offset)
			floats.AddScaled(sum[offset:offset+n], p, taken[:n])
			*budget -= n
		}
	}
}

// stands returns the chance that the creature outlasts the damage.
func (c *clock) stands(taken window) float64 {
	safe := min(len(taken.p), max(0, c.fewest-taken.start))
	total := floats.Sum(taken.p[:safe])
	if risky := taken.p[safe:]; len(risky) > 0 {
		total += floats.Dot(risky, c.outlasts[taken.start+safe-c.fewest:][:len(risky)])
	}
	return total
}

// after returns the damage taken, by units that can be survived, after a number of turns that has the given weights.
func (c *clock) after(turns []float64) []float64 {
	byHits, hits := make([]float64, len(turns)+1), window{0, []float64{1}}
	for _, weight := range turns {
		floats.AddScaled(byHits[hits.start:][:len(hits.p)], weight, hits.p)
		hits = c.anotherTurn(hits)
	}
	total, taken := make([]float64, c.most), window{0, []float64{1}}
	for len(byHits) > 0 && byHits[len(byHits)-1] == 0 {
		byHits = byHits[:len(byHits)-1]
	}
	for _, weight := range byHits {
		if len(taken.p) == 0 || *c.budget < 0 {
			break
		}
		floats.AddScaled(total[taken.start:][:len(taken.p)], weight, taken.p)
		taken = c.anotherHit(taken)
	}
	return total
}

// survives returns the weight of taken under which the creature would also outlast some more damage.
func (c *clock) survives(taken []float64, more float64) float64 {
	total, index, above := 0.0, 0, 1.0
	for units, p := range taken {
		for ; index < len(c.hp) && c.hp[index].Value <= float64(units)*c.unit+more; index++ {
			above -= c.hp[index].P
		}
		if index == len(c.hp) {
			break
		}
		total += p * above
	}
	return total
}

// remaining returns the hit points left after taken, where there are any.
func (c *clock) remaining(taken []float64) dist.Dist {
	var lost dist.Dist
	for units, p := range slices.Backward(taken) {
		if p > 0 {
			lost = append(lost, dist.Outcome{Value: -float64(units) * c.unit, P: p})
		}
	}
	cost := 8
	if !lost.Packed() || !c.hp.Packed() {
		cost = 128
	}
	if *c.budget -= cost * len(lost) * len(c.hp); *c.budget < 0 {
		return nil
	}
	return slices.DeleteFunc(dist.Sum(c.hp, lost), func(o dist.Outcome) bool { return o.Value <= 0 })
}
