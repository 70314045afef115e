package combat

import (
	"iter"

	"github.com/steelyard/steelyard/internal/compile"
)

// Counts sum what happens over many fights, with no events made.
type Counts struct {
	Causes         []Count     // in the order of the plan's
	FellInRoundOne [][]float64 // by stage and member
	LargestOnLeft  float64     // the most damage that one of the left side took at once, or could have

	again *Counts // of the next time that a stage comes up, since its causes are the same
}

// A ledger is where a fight counts.
type ledger struct {
	counts    *Counts
	scratches []scratchCount // by landing
}

// A Count is what one cause has done.
type Count struct {
	Uses, Swapped, Wasted float64
	Attempts, Hits        float64 // times that it was rolled for damage against another, and did some
	Damage, Healing       float64
	Revivals, Arrivals    float64 // creatures that it got up, and that it summoned or brought in
	Largest               float64
	Unbounded             bool // some hit came from a roll with no table to give its largest
	Passed                [Reasons]float64
}

// A scratchCount is a Count for the uses of one landing that only took hit points off, kept small for speed.
type scratchCount struct{ uses, hits, damage uint64 }

func (c *scratchCount) add(damage int32) {
	c.uses++
	c.hits += uint64(uint32(-damage) >> 31)
	c.damage += uint64(damage)
}

// NewCounts returns counts of nothing.
func NewCounts(p *compile.Plan) *Counts {
	// Spare capacity keeps workers' counts off each other's cache lines.
	var falls [][]float64
	repeats := 0
	for _, stage := range p.Stages {
		falls, repeats = append(falls, make([]float64, len(stage.Members), len(stage.Members)+8)), max(repeats, stage.Repeat)
	}
	var c *Counts
	for range repeats + 1 {
		c = &Counts{Causes: make([]Count, len(p.Causes), len(p.Causes)+1), FellInRoundOne: falls, again: c}
	}
	return c
}

func (c *Counts) repeats() iter.Seq[*Counts] {
	return func(yield func(*Counts) bool) {
		for each := c; each != nil && yield(each); {
			each = each.again
		}
	}
}

// In returns the counts whose Causes are those of a stage.
func (c *Counts) In(stage *compile.Stage) *Counts {
	for range stage.Repeat {
		c = c.again
	}
	return c
}

// Counts returns what has happened in all the fights played with [Mode.Count].
func (f *Fight) Counts() *Counts {
	for _, l := range f.ledgers {
		l.addScratches(f.plan)
	}
	return f.ledgers[0].counts
}

func (to ledger) addScratches(p *compile.Plan) {
	for i, s := range to.scratches {
		l := p.Landings[i]
		if s.uses == 0 {
			continue
		}
		c := &to.counts.Causes[l.Cause.Index]
		if l.Whole {
			c.Uses += float64(s.uses)
		}
		if l.Harms {
			to.counts.taken(l.Target.Member, l.Roll.Only.Load().Largest)
		}
		if l.Harms && isDealt(l.Cause, l.Target.Member) {
			c.Attempts, c.Hits, c.Damage = c.Attempts+float64(s.uses), c.Hits+float64(s.hits), c.Damage+float64(s.damage)
			c.Largest = max(c.Largest, l.Roll.Only.Load().Largest)
		}
	}
	clear(to.scratches)
}

// isDealt reports whether a cause's damage counts as dealt, which an action's to its own user does not.
func isDealt(cause *compile.Cause, target *compile.Member) bool {
	return target != cause.Member || cause.Kind != compile.CauseAction && cause.Kind != compile.CauseReaction
}

func (c *Counts) taken(target *compile.Member, most float64) {
	if most > c.LargestOnLeft && target.Side == compile.Left {
		c.LargestOnLeft = most
	}
}

func (c *Count) hit(amount, largest, weight float64) {
	c.Attempts += weight
	if amount > 0 {
		c.Hits, c.Damage = c.Hits+weight, c.Damage+float64(weight*amount)
	}
	if amount > c.Largest || largest > c.Largest {
		c.Largest = max(amount, largest)
	}
	c.Unbounded = c.Unbounded || largest < 0
}

// Event counts something that happened with a weight, of which inRoundOne was in the first round.
func (c *Counts) Event(e *Event, weight, inRoundOne float64) {
	switch e.Kind {
	case Fell:
		if !e.Again {
			c.FellInRoundOne[e.Stage][e.Actor.Index] += inRoundOne
		}
	case Passed:
		c.Causes[e.Cause.Index].Passed[e.Reason] += weight
	case Used:
		c.Causes[e.Cause.Index].Uses += weight
	case Wasted:
		c.Causes[e.Cause.Index].Wasted += weight
		c.Causes[e.Cause.Index].Passed[e.Reason] += weight
	case Healed:
		c.Causes[e.Cause.Index].Healing += float64(weight * e.Amount)
	case Revived:
		c.Causes[e.Cause.Index].Healing += float64(weight * e.Left)
		c.Causes[e.Cause.Index].Revivals += weight
	case Entered:
		if e.Cause != nil {
			c.Causes[e.Cause.Index].Arrivals += weight
		}
	case Hit:
		c.taken(e.Target, max(e.Amount, e.Largest))
		if isDealt(e.Cause, e.Target) {
			c.Causes[e.Cause.Index].hit(e.Amount, e.Largest, weight)
		}
	}
	if e.Named != nil && e.Named != e.Cause {
		c.Causes[e.Named.Index].Swapped += weight
	}
}

// Add adds other counts of the same plan.
func (c *Counts) Add(other *Counts) {
	for to, from := c, other; to != nil; to, from = to.again, from.again {
		to.addCauses(from)
	}
	for stage, members := range other.FellInRoundOne {
		for i, count := range members {
			c.FellInRoundOne[stage][i] += count
		}
	}
}

func (c *Counts) addCauses(other *Counts) {
	c.LargestOnLeft = max(c.LargestOnLeft, other.LargestOnLeft)
	for i := range other.Causes {
		to, from := &c.Causes[i], &other.Causes[i]
		to.Uses, to.Swapped, to.Wasted = to.Uses+from.Uses, to.Swapped+from.Swapped, to.Wasted+from.Wasted
		to.Attempts, to.Hits = to.Attempts+from.Attempts, to.Hits+from.Hits
		to.Damage, to.Healing = to.Damage+from.Damage, to.Healing+from.Healing
		to.Revivals, to.Arrivals = to.Revivals+from.Revivals, to.Arrivals+from.Arrivals
		to.Largest, to.Unbounded = max(to.Largest, from.Largest), to.Unbounded || from.Unbounded
		for reason, count := range from.Passed {
			to.Passed[reason] += count
		}
	}
}
