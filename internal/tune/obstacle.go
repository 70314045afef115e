package tune

import (
	"cmp"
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
	Kind     string
	Goals    []string
	Message  string
	Proved   bool     // no allowed setting meets the goals; otherwise none was found
	Evidence []string // the proof, or what was tried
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
		if o := s.unaffected(i, goal); o != nil {
			obstacles = append(obstacles, *o)
		}
		if needed != "" && !s.NoMonotone && s.score(unordered, own).misses < s.score(x, own).misses {
			helped = append(helped, name)
		}
		explained := slices.ContainsFunc(obstacles, func(o Obstacle) bool { return o.Kind == Conflict && slices.Contains(o.Goals, name) })
		if worst := s.worst(unordered, own); worst != nil && !explained {
			o := s.explain(unordered, worst)
			if worst.proof != "" {
				o.Proved, o.Evidence = true, append(o.Evidence, worst.proof)
			}
			obstacles = append(obstacles, o)
		}
	}
	if len(helped) > 0 {
		obstacles = append(obstacles, Obstacle{
			Kind: Monotone, Goals: helped, Message: fmt.Sprintf("%s may need %s: allow that with --no-monotone", strings.Join(helped, ", "), needed),
			Evidence: []string{fmt.Sprintf("of %d bands, the best numbers found miss %d in order, and %d out of order",
				len(targetsOf(s.cases)), s.score(x, s.cases).misses, s.score(unordered, s.cases).misses)},
		})
	}
	return obstacles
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
	if o := cmp.Or(s.contradiction(c), s.conflict(x, c)); o != nil {
		return *o
	}
	own := []*trialCase{c}
	o := Obstacle{Kind: OutOfReach, Goals: goalsOf(c)}
	var limits []string
	var step, rival string
	for _, d := range c.dials {
		l := s.newLine(x, d, own, d.room())
		l.spread()
		p := l.settle()
		if o.Evidence = append(o.Evidence, l.report()); p.misses == 0 {
			if other := s.worst(x.with(d, p.value), d.cases); other != nil {
				rival = " together with " + other.before.String()
				o.Evidence[len(o.Evidence)-1] = fmt.Sprintf("%s at %s meets it, but then %s is missed", d.label(), d.roughly(p.value), other.before.Case)
			}
			continue
		}
		switch next, jumps := s.jump(x.with(d, p.value), d, c); {
		case jumps:
			step = fmt.Sprintf("%s jumps over its band when %s goes from %s to %s: %s", c.before.Case, d.label(), d.show(p.value), d.show(next), d.finerSteps())
		case p.value == d.grid.Min:
			limits = append(limits, fmt.Sprintf("%s below %s, its lowest", d.label(), d.show(p.value)))
		case p.value == d.grid.Max:
			limits = append(limits, fmt.Sprintf("%s above %s, its highest", d.label(), d.show(p.value)))
		case s.failsNear(x.with(d, p.value), d, own):
			limits = append(limits, fmt.Sprintf("%s past %s, where a formula fails", d.label(), d.roughly(p.value)))
		}
	}
	switch {
	case rival == "" && step != "":
		o.Kind, o.Message = Step, step
	case rival == "" && len(limits) > 0:
		o.Kind, o.Message = Limit, fmt.Sprintf("%s may need %s", c.before.Case, strings.Join(limits, ", or "))
	default:
		o.Message = fmt.Sprintf("nothing that was tried meets %s%s: vary more, or start elsewhere with --set%s", c.before.Case, rival, s.separatelyHint())
	}
	return o
}

// report says what the measures of a line's one case came to.
func (l *line) report() string {
	points := l.meeting()
	if len(points) == 0 {
		return "a formula fails at every value of " + l.dial.label() + " that was tried"
	}
	var ranges []string
	for i, reading := range l.cases[0].before.Readings {
		low, high := math.Inf(1), math.Inf(-1)
		for _, p := range points {
			low, high = min(low, p.marks[i].value), max(high, p.marks[i].value)
		}
		show := func(value float64) string {
			if reading.Band.IsShare() {
				value = math.Round(1e4*value) / 1e4
			}
			return formatShare(formula.Significant(value, 4), reading.Band.InPercent())
		}
		if show(low) == show(high) {
			ranges = append(ranges, fmt.Sprintf("%s stayed at %s", reading.Band.Measure, show(low)))
		} else {
			ranges = append(ranges, fmt.Sprintf("%s ran from %s to %s", reading.Band.Measure, show(low), show(high)))
		}
	}
	return fmt.Sprintf("with %s %s (%d tried), %s", l.dial.label(), l.span(points), len(points), strings.Join(ranges, " and "))
}

// span words the first and last of some points.
func (l *line) span(points []*point) string {
	first, last := l.dial.roughly(points[0].value), l.dial.roughly(points[len(points)-1].value)
	if first == last {
		return "at " + first
	}
	return "from " + first + " to " + last
}

func (d *dial) roughly(value float64) string { return d.show(d.snap(formula.Significant(value, 4))) }

func (s *search) failsNear(x setting, d *dial, cases []*trialCase) bool {
	return slices.ContainsFunc([]float64{-nearest, nearest}, func(turns float64) bool {
		return !s.score(x.with(d, d.nudge(x[d.index], turns)), cases).valid()
	})
}

// conflict looks for two bands, one of them c's, that hang on one dial alone and are each met, but at no value together.
func (s *search) conflict(x setting, c *trialCase) *Obstacle {
	if len(c.dials) > 1 {
		return nil
	}
	d := c.dials[0]
	others := slices.DeleteFunc(slices.Clone(d.cases), func(other *trialCase) bool { return other == c || len(other.dials) > 1 })
	l := s.scan(x, d, append([]*trialCase{c}, others...))
	var owners []*trialCase
	var measures []string
	for _, owner := range l.cases {
		for _, reading := range owner.before.Readings {
			owners, measures = append(owners, owner), append(measures, reading.Band.Measure)
		}
	}
	isMet := func(target int) bool {
		l.closeIn(target)
		return len(l.meeting(target)) > 0
	}
	for i := range c.targets {
		for j := i + 1; j < len(owners) && isMet(i); j++ {
			if !l.closeIn(i, j) || !isMet(j) || !l.closeIn(i, j) {
				continue
			}
			first, second := measures[i], measures[j]
			message := fmt.Sprintf("in %s, %s and %s conflict", c.before.Case, first, second)
			if owners[j] != c {
				first, second = "the first", "the second"
				message = fmt.Sprintf("%s conflicts with %s", c.before.Case, owners[j].before.Case)
			}
			message += fmt.Sprintf(" at every value of %s that was tried, so vary one more number", d.label())
			if owners[j] != c && owners[j].goal == c.goal && !d.isRow() {
				message += "; a table's column can differ from level to level"
			}
			evidence := fmt.Sprintf("of %d values %s, %s was met only %s, and %s only %s",
				len(l.points), l.span(l.points), first, l.stretches(i), second, l.stretches(j))
			return &Obstacle{Kind: Conflict, Goals: goalsOf(c, owners[j]), Message: message + s.separatelyHint(), Evidence: []string{evidence}}
		}
	}
	return nil
}

// stretches words the runs of points that meet a target.
func (l *line) stretches(target int) string {
	var runs []string
	first := 0
	for i, p := range l.points {
		if !p.meets(target) {
			first = i + 1
		} else if i+1 == len(l.points) || !l.points[i+1].meets(target) {
			runs = append(runs, l.span(l.points[first:i+1]))
		}
	}
	return strings.Join(slices.Compact(runs), " or ")
}

// jump reports whether the next value of a dial misses a band of the case on its other side.
func (s *search) jump(x setting, d *dial, c *trialCase) (next float64, jumps bool) {
	own := []*trialCase{c}
	here := s.score(x, own).marks
	for _, turns := range []float64{-1e-4, 1e-4} {
		next = d.nudge(x[d.index], turns)
		for i, m := range s.score(x.with(d, next), own).marks {
			if i < len(here) && m.side*here[i].side < 0 {
				return next, true
			}
		}
	}
	return 0, false
}

func (d *dial) finerSteps() string {
	if !d.isRow() && d.grid.Step > 0 {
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
