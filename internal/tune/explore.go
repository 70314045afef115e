package tune

import (
	"math"
	"slices"

	"github.com/steelyard/steelyard/internal/dist"
)

const (
	exploreWork = 400_000 // what exploring may spend: see [workOf]
	mostAxes    = 8       // past this many dials, a column moves as one
)

// explore looks far and wide for each cluster that the local search has left with a miss.
func (s *search) explore(x setting, progress func(done, total int)) setting {
	stuck := slices.DeleteFunc(s.clusters(), func(part *search) bool { return s.score(x, part.cases).misses == 0 })
	end := s.work + exploreWork
	for i, part := range stuck {
		part.budget = s.work + (end-s.work)/float64(len(stuck)-i)
		x = part.escape(x, func(done, total int) { progress(i*total+done, len(stuck)*total) })
	}
	return x
}

// clusters splits the search into parts that share no dial.
func (s *search) clusters() []*search {
	var parts []*search
	seen, turned := map[*trialCase]bool{}, map[*dial]bool{}
	for _, first := range s.cases {
		if seen[first] {
			continue
		}
		part := *s
		part.cases, part.series, seen[first] = []*trialCase{first}, nil, true
		for i := 0; i < len(part.cases); i++ {
			for _, d := range part.cases[i].dials {
				if turned[d] {
					continue
				}
				turned[d] = true
				for _, c := range d.cases {
					if !seen[c] {
						part.cases, seen[c] = append(part.cases, c), true
					}
				}
			}
		}
		parts = append(parts, &part)
	}
	return parts
}

// escape returns a better setting of one cluster than x, if it finds one.
func (s *search) escape(x setting, progress func(done, total int)) setting {
	live := s.live()
	done := func() bool { return s.score(x, s.cases).misses == 0 || s.work > s.budget || s.ctx.Err() != nil }
	offer := func(other setting) {
		if s.score(other, s.cases).beats(s.score(x, s.cases)) {
			x = other
		}
		// A band of no width is only met by rounding.
		if s.score(x, s.cases).misses > 0 {
			if rounded := s.round(other, nil, func(int, int) {}); s.score(rounded, s.cases).misses == 0 {
				x = rounded
			}
		}
	}
	offer(x)
	if done() || slices.ContainsFunc(s.cases, func(c *trialCase) bool { return s.contradiction(c) != nil }) {
		return x
	}
	if best, tried := s.tryAll(x); tried {
		offer(best)
		return x
	}
	if len(live) == 1 {
		offer(x.with(live[0], s.scan(x, live[0], s.cases).settle().value))
		return x
	}
	const tries = 12
	for try := 0; try < tries && !done(); try++ {
		progress(try, tries)
		p := s.newPopulation(x, try)
		// The first tries only scatter, which is enough for most hollows.
		generations := []int{0, 0, 10, 10, 25, 25}[min(try, 5)]
		found := p.evolve(generations)
		if s.score(found, s.cases).misses == 0 {
			x = found
		}
		offer(s.polish(s.joint(found, nil), nil))
	}
	return x
}

// A population searches several numbers at once by differential evolution (Storn and Price), which needs
// no slope and drifts across plateaus. Each member has a share from 0 to 1 of each axis.
type population struct {
	*search
	x      setting
	axes   [][]*dial // dials that move together
	turns  float64   // how far from its start a dial without limits goes
	stream dist.Rand
}

type member struct {
	shares []float64
	score
}

func (s *search) newPopulation(x setting, try int) *population {
	p := &population{search: s, x: x, turns: []float64{2, 3, 1, far}[try%4], stream: dist.Stream(0, uint64(try))}
	live := s.live()
	for i, d := range live {
		if len(live) > mostAxes && i > 0 && d.isRow() && d.series == live[i-1].series {
			p.axes[len(p.axes)-1] = append(p.axes[len(p.axes)-1], d)
		} else {
			p.axes = append(p.axes, []*dial{d})
		}
	}
	return p
}

func (p *population) setting(shares []float64) setting {
	x := slices.Clone(p.x)
	for i, axis := range p.axes {
		for _, d := range axis {
			turns := p.turns
			if d.isRow() && d.start == 0 {
				turns = math.Max(turns, far) // it says nothing of the size that is wanted
			}
			low, high := d.within(turns)
			x[d.index] = d.at(between(low, high, shares[i]))
		}
	}
	return x
}

func (p *population) member(shares []float64) member {
	return member{shares, p.score(p.setting(shares), p.cases)}
}

// evolve returns the best setting after some generations, or the first that meets every case.
func (p *population) evolve(generations int) setting {
	members := make([]member, min(60, 10+6*len(p.axes)))
	for i := range members {
		shares := make([]float64, len(p.axes))
		for j := range shares {
			shares[j] = p.stream.Float64()
		}
		members[i] = p.member(shares)
	}
	best := slices.MinFunc(members, func(a, b member) int { return a.compare(b.score) })
	for step := 0; step < generations*len(members) && best.misses > 0 && p.work < p.budget; step++ {
		parent := &members[step%len(members)]
		child := p.member(p.breed(*parent, members))
		if child.compare(parent.score) <= 0 {
			*parent = child
		}
		if child.compare(best.score) < 0 {
			best = child
		}
	}
	return p.setting(best.shares)
}

// breed moves a parent toward the best of a few members, and by the difference between two others.
func (p *population) breed(parent member, members []member) []float64 {
	draw := func() member { return members[p.stream.Below(len(members))] }
	leader := slices.MinFunc([]member{draw(), draw(), draw(), draw()}, func(a, b member) int { return a.compare(b.score) })
	a, b, stride := draw(), draw(), between(0.4, 1, p.stream.Float64())
	shares := make([]float64, len(parent.shares))
	for i, own := range parent.shares {
		shares[i] = between(own, leader.shares[i], stride) + float64(stride*(a.shares[i]-b.shares[i]))
		if edge := min(1, max(0, shares[i])); edge != shares[i] {
			shares[i] = between(own, edge, 0.5)
		}
	}
	return shares
}
