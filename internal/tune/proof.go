package tune

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/steelyard/steelyard/internal/balance"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/odds"
	"github.com/steelyard/steelyard/internal/reach"
	"github.com/steelyard/steelyard/internal/yamltree"
)

// unaffected explains the missed levels of a goal that no dial was seen to move, or returns nil.
func (s *search) unaffected(index int, goal balance.GoalResult) *Obstacle {
	still := slices.DeleteFunc(slices.Clone(s.all), func(c *trialCase) bool {
		return c.goal != index || len(c.dials) > 0 || goal.Cases[c.level].Verdict() != balance.Missed
	})
	if len(still) == 0 {
		return nil
	}
	what, possible := goal.Goal.Name, still[0].possible
	o := &Obstacle{Kind: Unaffected, Goals: []string{what}, Proved: true}
	if len(still) < len(goal.Cases) {
		levels := make([]float64, len(still))
		for i, c := range still {
			levels[i] = c.before.Level
		}
		what += " at " + balance.Spans("level", levels)
	}
	o.Message = "nothing that is varied affects " + what
	probedExactly := !slices.ContainsFunc(still, func(c *trialCase) bool {
		return c.before.Method() != odds.Exact || c.before.IsSearched() || c.solver() == odds.States // a probe samples what the states solver would solve
	})
	names := strings.Join(namesOf(possible), " or ")
	switch {
	case len(possible) == 0:
		o.Evidence = []string{fmt.Sprintf("none of the rules that %s draws on reads %s", goal.Goal.Name, strings.Join(namesOf(s.dials), " or "))}
	case probedExactly && !slices.ContainsFunc(possible, func(d *dial) bool { return !d.isRow() }) && s.trapsCatch(possible):
		o.Evidence = []string{fmt.Sprintf("it was solved exactly without reading any varied row of %s", names)}
	default:
		o.Kind, o.Proved, o.Message = OutOfReach, false, "nothing that was tried moves "+what
		o.Evidence = []string{fmt.Sprintf("it stayed the same with the varied rows of %s far up and far down", names)}
	}
	return o
}

// contradiction looks for another case that wants the very same figure in a band apart from c's.
func (s *search) contradiction(c *trialCase) *Obstacle {
	for _, other := range s.cases {
		if other.goal == c.goal || other.before.Level != c.before.Level || !s.sameSubject(c, other) {
			continue
		}
		for _, a := range c.before.Readings {
			for _, b := range other.before.Readings {
				const tolerance = 1e-8 // more than a verdict forgives on both sides
				low, high := max(a.Low, b.Low), min(a.High, b.High)
				if a.Band.Measure != b.Band.Measure || low-high <= tolerance*max(1, math.Abs(low)) || s.movesBand(a) || s.movesBand(b) {
					continue
				}
				return &Obstacle{
					Kind: Conflict, Goals: goalsOf(c, other), Proved: true, Message: fmt.Sprintf("%s conflicts with %s", c.before.Case, other.before.Case),
					Evidence: []string{fmt.Sprintf("they judge the same %s, which must be at least %s for one and at most %s for the other",
						a.Band.Measure, formatShare(low, a.Band.InPercent()), formatShare(high, a.Band.InPercent()))},
				}
			}
		}
	}
	return nil
}

func (s *search) movesBand(r balance.Reading) bool {
	drawnOn := reach.Of(s.Rules).DrawnOn(r.Band)
	return slices.ContainsFunc(s.dials, func(d *dial) bool { return d.isIn(drawnOn) })
}

// sameSubject reports whether two cases' goals are written alike, but for what they expect.
func (s *search) sameSubject(a, b *trialCase) bool {
	subject := func(c *trialCase) *yamltree.Node {
		return s.Rules.Tree.Get("goals").Get(c.before.Goal.Name).Without("expect").Without("doc").Without("levels")
	}
	return (a.before.Goal.Levels == nil) == (b.before.Goal.Levels == nil) && sameNode(subject(a), subject(b))
}

func sameNode(a, b *yamltree.Node) bool {
	return a != nil && b != nil && a.Text == b.Text && len(a.Entries) == len(b.Entries) && slices.EqualFunc(a.Items, b.Items, sameNode) &&
		!slices.ContainsFunc(a.Entries, func(e yamltree.Entry) bool { return !sameNode(e.Value, b.Get(e.Key)) })
}

// values lists all that a dial can take, or returns nil if they are more than most.
func (d *dial) values(most int) []float64 {
	if d.pinned() {
		return []float64{d.grid.Min}
	}
	steps := formula.Floor((d.grid.Max - d.grid.Min) / d.grid.Step)
	if steps >= float64(most) {
		return nil
	}
	values := make([]float64, int(steps)+1)
	for i := range values {
		values[i] = d.snap(d.grid.Min + float64(float64(i)*d.grid.Step))
	}
	return values
}

// tryAll tries every setting of a cluster, if it has few enough. If each is solved exactly and misses, its cases get that proof.
func (s *search) tryAll(x setting) (best setting, tried bool) {
	const mostSettings = 5000
	cost := s.loadWork()
	for _, c := range s.cases {
		cost += c.work
	}
	most, count, live := int(min(mostSettings, (s.budget-s.work)/cost)), 1, s.live()
	values := make([][]float64, len(live))
	for i, d := range live {
		values[i] = d.values(most)
		if count *= len(values[i]); count == 0 || count > most {
			return nil, false
		}
	}
	best, least, valid := x, s.score(x, s.cases), true
	for n := range count {
		x = slices.Clone(x)
		for i, d := range live {
			x[d.index], n = values[i][n%len(values[i])], n/len(values[i])
		}
		now := s.score(x, s.cases)
		if valid = valid && now.valid(); now.compare(least) < 0 {
			best, least = x, now
		}
	}
	if valid && least.misses > 0 && !slices.ContainsFunc(s.cases, func(c *trialCase) bool { return c.sampled || c.searched || len(c.dials) < len(c.possible) }) {
		for _, c := range s.cases {
			c.proof = fmt.Sprintf("each allowed setting of %s, %d in all, was solved exactly, and none meets %s",
				strings.Join(namesOf(live), " and "), count, strings.Join(goalsOf(s.cases...), " together with "))
		}
	}
	return best, true
}

func goalsOf(cases ...*trialCase) []string {
	var names []string
	for _, c := range cases {
		if !slices.Contains(names, c.before.Goal.Name) {
			names = append(names, c.before.Goal.Name)
		}
	}
	return names
}
