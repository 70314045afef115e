package tune

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/steelyard/steelyard/internal/balance"
	"github.com/steelyard/steelyard/internal/formula"
)

// The kinds of obstacle.
const (
	Conflict   = "conflict"     // meeting one goal breaks another
	Monotone   = "monotone"     // a column would have to go the other way
	Limit      = "limit"        // a number would have to pass its min or max, or make a formula fail
	Step       = "step"         // the band lies between two allowed values
	Unaffected = "unaffected"   // nothing that is varied moves the goal
	OutOfReach = "out_of_reach" // no value that was tried meets it
)

// An Obstacle is why a goal is still missed.
type Obstacle struct {
	Kind    string
	Goals   []string
	Message string
}

// obstacles explains the worst level of each goal that is missed.
func (s *search) obstacles(found answer, after []balance.GoalResult) []Obstacle {
	x, unordered, needed := found.best, found.unordered, disorder(found.cut, found.unordered)
	var obstacles []Obstacle
	var helped []string // by letting columns out of order
	for i, goal := range after {
		if goal.Verdict() != balance.Missed {
			continue
		}
		name := goal.Goal.Name
		own := slices.DeleteFunc(slices.Clone(s.cases), func(c *trialCase) bool { return c.goal != i })
		if levels := unmoved(goal, own); levels != "" {
			obstacles = append(obstacles, Obstacle{Unaffected, []string{name}, "nothing that is varied affects " + levels})
		}
		if needed != "" && !s.NoMonotone && s.score(unordered, own).misses < s.score(x, own).misses {
			helped = append(helped, name)
		}
		explained := slices.ContainsFunc(obstacles, func(o Obstacle) bool { return o.Kind == Conflict && slices.Contains(o.Goals, name) })
		if worst := s.worst(unordered, own); worst != nil && !explained {
			obstacles = append(obstacles, s.explain(unordered, worst))
		}
	}
	if len(helped) > 0 {
		message := fmt.Sprintf("%s needs %s: allow that with --no-monotone", strings.Join(helped, ", "), needed)
		obstacles = append(obstacles, Obstacle{Monotone, helped, message})
	}
	return obstacles
}

// unmoved names a goal's missed levels that are not among the cases which some dial moves.
func unmoved(goal balance.GoalResult, moved []*trialCase) string {
	var levels []float64
	for i, result := range goal.Cases {
		if result.Verdict() == balance.Missed && !slices.ContainsFunc(moved, func(c *trialCase) bool { return c.level == i }) {
			levels = append(levels, result.Level)
		}
	}
	switch {
	case len(levels) == 0:
		return ""
	case len(moved) == 0:
		return goal.Goal.Name
	}
	return goal.Goal.Name + " at " + balance.Spans("level", levels)
}

func (s *search) worst(x setting, cases []*trialCase) (worst *trialCase) {
	highest := -1.0
	for _, c := range cases {
		if own := s.score(x, []*trialCase{c}); own.misses > 0 && own.cost > highest {
			worst, highest = c, own.cost
		}
	}
	return worst
}

// explain turns each of a missed case's dials for that case alone, and sees what happens.
func (s *search) explain(x setting, c *trialCase) Obstacle {
	own, goal := []*trialCase{c}, []string{c.before.Goal.Name}
	var limits []string
	var torn *dial
	var step *Obstacle
	for _, d := range c.dials {
		p := s.along(x, d, own, d.room())
		if p.misses == 0 {
			if other := s.worst(x.with(d, p.value), d.cases); other != nil {
				return s.conflict(x, d, p.value, c, other)
			}
			continue
		}
		switch next, jumps := s.jump(x.with(d, p.value), d, c); {
		case len(c.targets) > 1 && s.meetsEachAlone(x, d, c):
			torn = d
		case jumps:
			step = &Obstacle{Step, goal, fmt.Sprintf("%s jumps over its band when %s goes from %s to %s: %s",
				c.before.Case, d.label(), d.show(p.value), d.show(next), d.finerSteps())}
		case p.value == d.grid.Min:
			limits = append(limits, fmt.Sprintf("%s below %s, its lowest", d.label(), d.show(p.value)))
		case p.value == d.grid.Max:
			limits = append(limits, fmt.Sprintf("%s above %s, its highest", d.label(), d.show(p.value)))
		case s.failsNear(x.with(d, p.value), d, own):
			limits = append(limits, fmt.Sprintf("%s past %s, where a formula fails", d.label(), d.show(formula.Significant(p.value, 4))))
		}
	}
	switch {
	case torn != nil:
		var measures []string
		for _, band := range c.before.Goal.Expect {
			measures = append(measures, band.Measure)
		}
		return Obstacle{Conflict, goal, fmt.Sprintf("in %s, %s conflict: %s can meet each, but not together, so vary one more number%s",
			c.before.Case, strings.Join(measures, " and "), torn.label(), s.separatelyHint())}
	case step != nil:
		return *step
	case len(limits) > 0:
		return Obstacle{Limit, goal, fmt.Sprintf("%s needs %s", c.before.Case, strings.Join(limits, ", or "))}
	}
	return Obstacle{OutOfReach, goal, fmt.Sprintf("nothing that was tried meets %s: vary something that matters more to it", c.before.Case)}
}

func (s *search) failsNear(x setting, d *dial, cases []*trialCase) bool {
	return slices.ContainsFunc([]float64{-nearest, nearest}, func(turns float64) bool {
		return !s.score(x.with(d, d.nudge(x[d.index], turns)), cases).valid()
	})
}

// meetsEachAlone reports whether a dial can meet any one of a case's bands if the others are ignored.
func (s *search) meetsEachAlone(x setting, d *dial, c *trialCase) bool {
	anywhere := zone{math.Inf(-1), math.Inf(1)}
	for i, own := range c.targets {
		alone := *c
		alone.targets = slices.Repeat([]target{{anywhere, anywhere, anywhere}}, len(c.targets))
		alone.targets[i] = own
		if p := s.along(x, d, []*trialCase{&alone}, d.room()); !p.valid() || p.marks[i].missed {
			return false
		}
	}
	return true
}

func (s *search) conflict(x setting, d *dial, value float64, c, other *trialCase) Obstacle {
	wanted := s.along(x, d, []*trialCase{other}, d.room()).value
	message := fmt.Sprintf("%s conflicts with %s: the first needs %s near %s, and the second near %s",
		c.before.Case, other.before.Case, d.label(), d.show(roughly(d, value, wanted)), d.show(roughly(d, wanted, value)))
	if c.goal == other.goal && d.param != nil {
		message += "; a table's column can differ from level to level"
	}
	message += s.separatelyHint()
	return Obstacle{Conflict, slices.Compact([]string{c.before.Goal.Name, other.before.Goal.Name}), message}
}

// roughly returns a value with three digits, or with all if that would not tell it from another.
func roughly(d *dial, value, other float64) float64 {
	if short := formula.Significant(value, 3); short != formula.Significant(other, 3) {
		return d.snap(short)
	}
	return formula.Significant(value, 6)
}

// jump reports whether the next value of a dial misses a band of the case on its other side.
func (s *search) jump(x setting, d *dial, c *trialCase) (next float64, jumps bool) {
	own := []*trialCase{c}
	here := s.score(x, own).marks
	for _, turns := range []float64{-1e-4, 1e-4} {
		next = d.nudge(x[d.index], turns)
		for i, m := range s.score(x.with(d, next), own).marks {
			if i < len(here) && m.missed && here[i].missed && m.at*here[i].at < 0 {
				return next, true
			}
		}
	}
	return 0, false
}

func (d *dial) finerSteps() string {
	if d.param != nil && d.grid.Step > 0 {
		return "widen the band, or give the param a smaller step"
	}
	return "widen the band, or vary something with finer steps"
}

func (s *search) separatelyHint() string {
	if slices.ContainsFunc(s.dials, func(d *dial) bool { return len(d.cells) > 1 }) && !s.Separately {
		return "; --separately gives each column its own factor"
	}
	return ""
}

// disorder says where x takes columns the wrong way, as in "chart.hp to fall at level 21", or returns "".
func disorder(chains []chain, x setting) string {
	var places []string
	for _, c := range chains {
		if rows := c.breaks(x); len(rows) > 0 {
			way := map[float64]string{1: "fall", -1: "rise"}[c.direction]
			places = append(places, fmt.Sprintf("%s to %s at %s", rows[0].name, way, rowSpans(rows)))
		}
	}
	return strings.Join(places, ", and ")
}

func rowSpans(rows []*dial) string {
	keys := make([]float64, len(rows))
	for i, d := range rows {
		keys[i] = d.key
	}
	return balance.Spans(rows[0].series.table.Keys[rows[0].series.axis], keys)
}

// notes lists what a designer should know of a result, met or not.
func (s *search) notes(x setting) []string {
	var notes []string
	if idle := s.idleMessage(); idle != "" {
		notes = append(notes, idle)
	}
	chains := s.chains(x)
	for i, c := range chains {
		chains[i].links = nil
		for j := 1; j < len(c.dials); j++ {
			if a, b := c.dials[j-1], c.dials[j]; c.inOrder(a, a.start, b, b.start) {
				chains[i].links = append(chains[i].links, [2]*dial{a, b})
			}
		}
	}
	if places := disorder(chains, x); places != "" {
		notes = append(notes, "this allows "+places)
	}
	for _, series := range s.series {
		following := slices.DeleteFunc(slices.Clone(series.dials), func(d *dial) bool { return len(d.cases) > 0 || x[d.index] == d.start })
		if len(following) > 0 {
			notes = append(notes, fmt.Sprintf("no goal reads %s at %s, which changed only to stay in line with the rest", following[0].name, rowSpans(following)))
		}
	}
	for _, setting := range s.otherSettings() {
		notes = append(notes, fmt.Sprintf("this assumes %s=%s, which is set and not varied, so it is not written", setting.Name, formula.Format(setting.Value)))
	}
	return notes
}
