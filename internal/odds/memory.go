package odds

import (
	"math"

	"github.com/steelyard/steelyard/internal/formula"
)

// A Memory lets a series of races share their costliest work, which is adding up many hits of the
// same damage. It costs a result about 1e-10 of its exactness, whatever was solved before.
// The zero Memory is empty. It is for one goroutine.
type Memory struct {
	sums map[string]*hitSums
	held int // chances, in all
	key  []byte
}

const (
	mostHeld       = 1 << 20
	widestHitKept  = 512
	fewestHitsKept = 12 // shorter races are cheaper to work out again
)

// hitSums are the damage after 0, 1, 2 and more hits, counted from the least that each can do.
type hitSums struct {
	memory *Memory
	hit    []float64
	after  []window
}

// sumsOf returns the sums for a hit, whose chances are rounded so that roundoff does not tell two alike apart.
func (m *Memory) sumsOf(hit []float64) *hitSums {
	const droppedBits = 12
	rounded := make([]float64, len(hit))
	for i, p := range hit {
		rounded[i] = math.Float64frombits((math.Float64bits(p) + 1<<(droppedBits-1)) >> droppedBits << droppedBits)
	}
	m.key = formula.AppendKey(m.key[:0], rounded)
	if sums := m.sums[string(m.key)]; sums != nil {
		return sums
	}
	if m.held += len(hit); m.sums == nil || m.held > mostHeld {
		m.sums, m.held = map[string]*hitSums{}, 0
	}
	sums := &hitSums{m, rounded, []window{{0, []float64{1}}}}
	m.sums[string(m.key)] = sums
	return sums
}

func (s *hitSums) of(hits int) window {
	for len(s.after) <= hits {
		last := s.after[len(s.after)-1]
		next := window{last.start, make([]float64, len(last.p)+len(s.hit)-1)}
		unlimited := math.MaxInt // the clock that asks has a budget
		convolve(next.p, last.p, s.hit, &unlimited)
		s.after, s.memory.held = append(s.after, next.trim()), s.memory.held+len(next.p)
	}
	return s.after[hits]
}

// remember has the clock take its sums from a memory, if the race is long enough to gain and short enough to fit.
func (c *clock) remember(m *Memory) {
	if m == nil || len(c.hit.p) < 2 || len(c.hit.p) > widestHitKept {
		return
	}
	mean := 0.0
	for i, p := range c.hit.p {
		mean += p * float64(c.hit.start+i)
	}
	if hits := float64(c.most) / mean; hits >= fewestHitsKept && hits*hits*float64(len(c.hit.p)) < 8*mostHeld {
		c.sums = m.sumsOf(c.hit.p)
	}
}

// recall is [clock.anotherHit] from memory. It spends the budget as if it had done the work.
func (c *clock) recall(hits int) window {
	w := c.sums.of(hits)
	w.start += hits * c.hit.start
	w.p = w.p[:max(0, min(len(w.p), c.most-w.start))]
	*c.budget -= len(w.p) * len(c.hit.p)
	return w
}
