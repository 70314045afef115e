package compile

import (
	"slices"

	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/rules"
)

// Whereabouts are the values of [Actor.Away].
const (
	Here = iota
	InReserve
	Gone
	Unsummoned
)

var whereabouts = []string{"here", "in reserve", "gone", "unsummoned"}

// A Pool is the actors that one summon can bring to one side. They are compiled beforehand, and wait unseen.
type Pool struct {
	Arrival *rules.Arrival
	Actors  uint64
	Counted *uint64 // those that count toward Limit, which are more if its users differ in level
	Limit   int     // above MaxSummoned if there is none
}

type poolKey struct {
	arrival *rules.Arrival
	side    int
	level   float64
}

// level is what an arrival's level is worked out from. One that is rolled counts as its mean.
func (c *compiler) level(s *Sheet) float64 {
	levels, err := s.Dist(s.Creature.Stat(rules.Level))
	c.fail(err)
	if len(levels) == 1 {
		return levels.Min()
	}
	return formula.Floor(levels.Mean())
}

func (c *compiler) arriving(arrival *rules.Arrival, side int, level float64) (*rules.Creature, error) {
	creature, err := c.plan.Rules.Arriving(arrival, level)
	if replace := c.plan.Encounter.Arrive; err == nil && replace != nil {
		return replace(creature, side), nil
	}
	return creature, err
}

// findForms adds all that a body may become.
func (c *compiler) findForms(b *Body) {
	pending := slices.Clone(c.imposed[b.Side])
	addOwn := func(deeds []rules.Deed) {
		for _, deed := range deeds {
			if deed.Become != nil && deed.On == rules.Self {
				pending = append(pending, deed.Become)
			}
		}
	}
	addOwn(c.lent[b.Side])
	addOwn(c.deedsOf(b.Creature))
	for ; len(pending) > 0 && c.err == nil; pending = pending[1:] {
		arrival := pending[0]
		if _, known := b.formOf[arrival]; known {
			continue
		}
		creature, err := c.arriving(arrival, b.Side, c.level(b.Sheet))
		var form *Sheet
		if err == nil {
			form, err = newSheet(c.b, creature)
		}
		if err != nil {
			c.fail(err)
			return
		}
		index := slices.IndexFunc(b.Forms, func(s *Sheet) bool { return s.Label() == form.Label() })
		if index < 0 {
			index, b.Forms = len(b.Forms), append(b.Forms, form)
			addOwn(c.deedsOf(creature))
		}
		if len(b.Forms) > MaxForms {
			c.fail(arrival.Spec.Span.Errorf("with this, %s can take more than the limit of %d forms", b.Creature.Name, MaxForms))
		}
		if b.formOf == nil {
			b.formOf = map[*rules.Arrival]int{}
		}
		b.formOf[arrival] = index
	}
}

// withSummoned adds a body for each creature that a matchup's own may summon, or that those may.
func (c *compiler) withSummoned(bodies []*Body) []*Body {
	if !c.comings {
		return bodies
	}
	c.pools = map[poolKey]*Pool{}
	lineages := make([][]*rules.Arrival, len(bodies))
	for i := 0; i < len(bodies) && c.err == nil; i++ {
		user := bodies[i]
		for _, arrival := range c.summonsOf(user) {
			key := poolKey{arrival, user.Side, c.level(user.Sheet)}
			pool := c.newPool(key)
			generations := len(slices.DeleteFunc(slices.Clone(lineages[i]), func(a *rules.Arrival) bool { return a != arrival }))
			if c.pools[key] != nil || generations >= pool.Limit {
				continue
			}
			creature, err := c.arriving(arrival, key.side, key.level)
			c.fail(err)
			for n := 0; n < min(pool.Limit, MaxSummoned) && c.err == nil; n++ {
				if len(bodies) == rules.MaxCreatures {
					c.fail(arrival.Spec.Span.Errorf("with all that this can summon, the fight has more than the limit of %d creatures: give it a lower limit", rules.MaxCreatures))
					return nil
				}
				pool.Actors |= 1 << len(bodies)
				bodies = append(bodies, c.body(creature, user.Side, bodies))
				lineages = append(lineages, append(slices.Clip(lineages[i]), arrival))
			}
			for other := range c.pools {
				c.m.Reordered = c.m.Reordered || other.side == key.side
			}
			c.pools[key], *pool.Counted = pool, *pool.Counted|pool.Actors
		}
	}
	return bodies
}

func (c *compiler) summonsOf(b *Body) (arrivals []*rules.Arrival) {
	deeds := slices.Clone(c.lent[b.Side])
	for _, form := range b.Forms {
		deeds = append(deeds, c.deedsOf(form.Creature)...)
	}
	for _, deed := range deeds {
		if deed.Summon != nil && (deed.By == rules.Self || slices.Contains(c.lent[b.Side], deed)) {
			arrivals = append(arrivals, deed.Summon)
		}
	}
	return arrivals
}

func (c *compiler) newPool(key poolKey) *Pool {
	limit, constant := formula.Amount(c.buildOr(MaxSummoned+1, key.arrival.Limit, scene{})).Constant()
	if !constant {
		c.fail(key.arrival.Limit.Span.Errorf("limit must be one number"))
	}
	pool := &Pool{Arrival: key.arrival, Counted: new(uint64), Limit: int(min(limit, MaxSummoned+1))}
	for other, kin := range c.pools {
		if other.arrival == key.arrival && other.side == key.side {
			pool.Counted = kin.Counted
		}
	}
	return pool
}

// pool returns whom a summon brings in a's hands. It is empty if its limit is sure to be reached by then.
func (c *compiler) pool(a *Actor, arrival *rules.Arrival) *Pool {
	if pool := c.pools[poolKey{arrival, a.Side, c.level(a.Sheet)}]; pool != nil {
		return pool
	}
	return &Pool{Arrival: arrival, Counted: new(uint64)}
}
