package tune

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/optimize"
)

// A term costs its weight times the square of how far a weighted sum of turns is outside a zone.
type term struct {
	weight float64
	zone   zone
	offset float64
	parts  []part
}

type part struct {
	dial  int
	slope float64
}

func (t term) excess(turns []float64) float64 {
	sum := t.offset
	for _, p := range t.parts {
		sum += float64(p.slope * turns[p.dial])
	}
	return t.zone.excess(sum)
}

// A model is a convex cost that stands in for the true one near some setting.
type model []term

func (m model) cost(turns []float64) float64 {
	total := 0.0
	for _, t := range m {
		excess := t.excess(turns)
		total += float64(t.weight * excess * excess)
	}
	return total
}

func (m model) gradient(gradient, turns []float64) {
	clear(gradient)
	for _, t := range m {
		excess := t.excess(turns)
		for _, p := range t.parts {
			gradient[p.dial] += float64(2 * t.weight * excess * p.slope)
		}
	}
}

func (m model) hessian(hessian *mat.SymDense, turns []float64) {
	hessian.Zero()
	for _, t := range m {
		if t.zone.low < t.zone.high && t.excess(turns) == 0 {
			continue
		}
		for i, a := range t.parts {
			for _, b := range t.parts[i:] {
				hessian.SetSym(a.dial, b.dial, hessian.At(a.dial, b.dial)+float64(2*t.weight*a.slope*b.slope))
			}
		}
	}
}

func (m model) minimum(from []float64) []float64 {
	// An error only means that the last steps were too small to tell apart, and the result is still the best seen.
	result, _ := optimize.Minimize(optimize.Problem{Func: m.cost, Grad: m.gradient, Hess: m.hessian}, from,
		&optimize.Settings{GradientThreshold: 1e-7, MajorIterations: 500},
		&optimize.Newton{Linesearcher: &optimize.Backtracking{}})
	if result == nil || !(m.cost(result.X) < m.cost(from)) {
		return from
	}
	return result.X
}

// joint moves every dial at once, by Levenberg and Marquardt's method: measure the slopes, go to the
// minimum of the model that they give, and take shorter steps whenever the model proves wrong.
func (s *search) joint(x setting, chains []chain) setting {
	now := s.score(x, s.cases)
	if !now.valid() || len(s.live()) < 2 {
		return x
	}
	shape, turns := s.shape(chains), make([]float64, len(x))
	for i, d := range s.dials {
		turns[i] = d.turn(x[i])
	}
	const mostSteps, mostDamping = 30, 1e7
	cost, damping := now.cost+shape.cost(turns), 0.01
	for range mostSteps {
		local, gain := slices.Concat(shape, s.slopes(x)), 0.0
		for gain <= 0 && damping < mostDamping {
			next := slices.Concat(local, restraint(turns, damping)).minimum(turns)
			if local.cost(next) > 0.99*local.cost(turns)-goodEnough/10 {
				return x
			}
			moved := s.settingAt(x, next)
			there := s.score(moved, s.cases)
			nextCost := there.cost + shape.cost(next)
			if gain = cost - nextCost; chains == nil && now.misses == 0 && there.misses > 0 {
				gain = 0
			}
			if gain > 0 {
				x, now, turns, cost, damping = moved, there, next, nextCost, damping/10
			} else {
				damping = max(30*damping, 0.3)
			}
		}
		if gain < 0.01*cost {
			break
		}
	}
	return x
}

func (s *search) settingAt(x setting, turns []float64) setting {
	x = slices.Clone(x)
	for _, d := range s.live() {
		x[d.index] = d.at(turns[d.index])
	}
	return x
}

func restraint(turns []float64, weight float64) model {
	m := make(model, len(turns))
	for i, turn := range turns {
		m[i] = term{weight: weight, offset: -turn, parts: []part{{i, 1}}}
	}
	return m
}

// shape is what a setting costs whatever the goals: change, roughness, limits and disorder.
func (s *search) shape(chains []chain) model {
	var m model
	for i, d := range s.dials {
		own := []part{{i, 1}}
		m = append(m,
			term{weight: d.changeWeight(), offset: -d.turn(d.start), parts: own},
			term{weight: forbiddenWeight, zone: zone{d.turn(d.grid.Min), d.turn(d.grid.Max)}, parts: own})
	}
	for _, series := range s.series {
		m = append(m, series.smoothness()...)
	}
	for _, c := range chains {
		m = append(m, c.order()...)
	}
	return m
}

// slopes returns the targets' costs as they would be if every measure went on as it does at x.
func (s *search) slopes(x setting) model {
	var m model
	for _, d := range s.live() {
		s.neighbour(x, d, d.cases) // all of a dial's cases at once, to use every core
	}
	for _, c := range s.cases {
		own := []*trialCase{c}
		here := s.score(x, own).marks
		terms := make([]term, len(here))
		for i := range terms {
			terms[i].offset = here[i].at
		}
		for _, d := range c.dials {
			there, turns := s.neighbour(x, d, own)
			for i := range there {
				slope := (there[i].at - here[i].at) / turns
				terms[i].parts = append(terms[i].parts, part{d.index, slope})
				terms[i].offset -= float64(slope * d.turn(x[d.index]))
			}
		}
		for i, t := range terms {
			m = append(m, term{aimWeight, c.targets[i].aim, t.offset, t.parts}, term{safeWeight, c.targets[i].safe, t.offset, t.parts})
		}
	}
	return m
}

// neighbour returns the marks a short way along a dial, going further if rounding hides the change. It returns nil if none shows.
func (s *search) neighbour(x setting, d *dial, cases []*trialCase) (marks []mark, turns float64) {
	here := s.score(x, cases).marks
	for _, step := range []float64{0.04, -0.04, 0.2, -0.2} {
		value := d.nudge(x[d.index], step)
		if there := s.score(x.with(d, value), cases); there.valid() && !slices.Equal(there.marks, here) {
			return there.marks, d.turn(value) - d.turn(x[d.index])
		}
	}
	return nil, math.Inf(1)
}
