package balance

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/steelyard/steelyard/internal/compile"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/odds"
)

// The kinds of [Stretch], besides [Plateau].
const (
	Breakpoint = "breakpoint" // the chance to win leaps between two neighbouring values
	Dip        = "dip"        // more of the stat makes it fall
)

// A Stretch is a part of a stat's curve that a designer should know of. From is the worse end of the stat.
type Stretch struct {
	Kind     string
	From, To CurvePoint
}

const (
	glanceFights = 500  // played at each step of a sampled curve, to find where to look closely
	leastTurn    = 0.01 // of the chance to win, for a breakpoint or a dip
	mostTurns    = 12   // looked at closely on one curve, the nearest first
)

// A leap is two neighbouring values between which the chance to win changes abruptly.
type leap struct{ from, to float64 }

// isLike reports whether the odds are the same at two points: exactly, or in every fight that was played at both.
func (p *CurvePoint) isLike(other *CurvePoint) bool {
	sameScore := math.Abs(p.Win-other.Win) < 1e-11 && math.Abs(p.Rounds-other.Rounds) < 1e-8
	if p.fights == other.fights || p.fights == 0 || other.fights == 0 {
		return sameScore
	}
	return slices.EqualFunc(p.early, other.early, func(a, b ending) bool { return a.won == b.won && a.rounds == b.rounds })
}

// mayEqual is isLike, but where only one of the points is exact, it allows for the other's noise.
func (p *CurvePoint) mayEqual(other *CurvePoint) bool {
	if (p.fights == 0) == (other.fights == 0) {
		return p.isLike(other)
	}
	return math.Abs(p.Win-other.Win) <= winNoise(&p.Score, &other.Score)
}

// gain is how much more often the subject's side wins at one point than at another, and how much of that could be luck.
func (s *scales) gain(from, to *CurvePoint) (gain, noise float64) {
	gain, noise = to.Win-from.Win, winNoise(&from.Score, &to.Score)
	if min(from.fights, to.fights) <= glanceFights && len(from.early) > 0 && len(from.early) == len(to.early) {
		paired := readEndings(to.early, from.early)
		gain, noise = paired.Win, 1.5*paired.WinMargin
	}
	if s.Side == compile.Right {
		return -gain, noise
	}
	return gain, noise
}

// worstFirst sorts points in the direction that a step goes.
func (d *dial) worstFirst(points []CurvePoint) []CurvePoint {
	slices.SortStableFunc(points, func(a, b CurvePoint) int { return cmp.Compare(a.Value*d.Step, b.Value*d.Step) })
	return slices.CompactFunc(points, func(a, b CurvePoint) bool { return a.Value == b.Value })
}

// glance is a quick look at one value. It returns nil if the rules refuse that.
func (s *scales) glance(ctx context.Context, d *dial, value float64, o odds.Options) *CurvePoint {
	point, err := s.solvePoint(ctx, d, value, o, func(plan *compile.Plan) ([]ending, error) {
		return playEndings(ctx, plan, o.Seed, min(glanceFights, s.Fights))
	})
	if err != nil {
		return nil
	}
	return &point
}

// everyStep returns the curve with a glance at each step between its points, but for where the fight is decided.
func (s *scales) everyStep(ctx context.Context, d *dial, o odds.Options) []CurvePoint {
	curve := d.worstFirst(slices.Clone(d.Curve))
	all := slices.Clone(curve)
	for i := 1; i < len(curve) && !d.given; i++ {
		a, b := curve[i-1], curve[i]
		if isSettled(&a.Score) && isSettled(&b.Score) && (a.Win > 0.5) == (b.Win > 0.5) {
			continue
		}
		for steps := 1.0; steps < (b.Value-a.Value)/d.Step-0.5; steps++ {
			if point := s.glance(ctx, d, formula.Tidy(a.Value+float64(steps*d.Step)), o); point != nil {
				all = append(all, *point)
			}
		}
	}
	return d.worstFirst(all)
}

// findTurns looks along a curve for steps that harm or stand out, and returns the values that would show them.
func (s *scales) findTurns(ctx context.Context, d *dial, o odds.Options) (values []float64) {
	points := s.everyStep(ctx, d, o)
	slope := func(i int) float64 {
		return math.Abs((logOdds(&points[i].Score) - logOdds(&points[i-1].Score)) / (points[i].Value - points[i-1].Value))
	}
	var turns []int
	for i := 1; i < len(points); i++ {
		gain, noise := s.gain(&points[i-1], &points[i])
		besideFlat, around := false, 0.0
		for _, j := range []int{i - 1, i + 1} {
			if j > 0 && j < len(points) {
				besideFlat, around = besideFlat || points[j].isLike(&points[j-1]) && !d.isPastCap(points[j-1].Value), max(around, slope(j))
			}
		}
		if math.Abs(gain) >= max(leastTurn, noise) && (gain < 0 || besideFlat || around > 0 && slope(i) > spikeSharpness*around) {
			turns = append(turns, i)
		}
	}
	slices.SortStableFunc(turns, func(a, b int) int {
		return cmp.Compare(math.Abs(points[a].Value-d.Value), math.Abs(points[b].Value-d.Value))
	})
	for _, i := range turns[:min(len(turns), mostTurns)] {
		if found, ok := s.findLeap(ctx, d, &points[i-1], &points[i], o); ok {
			d.leaps, values = append(d.leaps, found), append(values, found.from, found.to)
		} else if gain, _ := s.gain(&points[i-1], &points[i]); gain < 0 {
			values = append(values, points[i-1].Value, points[i].Value)
		}
	}
	return values
}

// findLeap halves a step for as long as most of its change stays in one half.
func (s *scales) findLeap(ctx context.Context, d *dial, from, to *CurvePoint, o odds.Options) (leap, bool) {
	size := func(a, b *CurvePoint) float64 {
		gain, _ := s.gain(a, b)
		return math.Abs(gain)
	}
	whole := size(from, to)
	for size(from, to) > 0.6*whole {
		value, ok := d.between(from.Value, to.Value)
		if !ok {
			return leap{from.Value, to.Value}, true
		}
		switch middle := s.glance(ctx, d, value, o); {
		case middle == nil:
			return leap{}, false
		case size(from, middle) > size(middle, to):
			to = middle
		default:
			from = middle
		}
	}
	return leap{}, false
}

// stretches reads the plateaus, breakpoints and dips off a finished curve.
func (s *scales) stretches(d *dial) (found []Stretch) {
	curve := d.worstFirst(slices.Clone(d.Curve))
	for from := 0; from < len(curve)-1; {
		// runWhile returns the last point that can be reached by steps of one kind.
		runWhile := func(holds func(a, b *CurvePoint) bool) (to int) {
			for to = from; to < len(curve)-1 && holds(&curve[to], &curve[to+1]); {
				to++
			}
			return to
		}
		kind, to := "", runWhile((*CurvePoint).isLike)
		if to == from {
			to = max(from+1, runWhile(func(a, b *CurvePoint) bool {
				gain, _ := s.gain(a, b)
				return gain < -1e-9
			}))
		}
		switch gain, noise := s.gain(&curve[from], &curve[to]); {
		case -gain >= max(leastTurn, noise):
			kind = Dip
		case gain >= max(leastTurn, noise) && slices.Contains(d.leaps, leap{curve[from].Value, curve[to].Value}):
			kind = Breakpoint
		case isSettled(&curve[from].Score) && (curve[from].Win > 0.5) == (s.Side == compile.Left) && (curve[from].Value-d.Value)*d.Step > 0:
			// The fight is won by then.
		case curve[from].isLike(&curve[to]) && to < len(curve)-1 && (curve[to].Value-curve[from].Value)/d.Step > 1-1e-9:
			kind = Plateau // one that runs to the end is a cap
		}
		if kind != "" {
			found = append(found, Stretch{kind, curve[from], curve[to]})
		}
		from = to
	}
	return found
}

// bestRise returns the point ahead that gains most for each step, if that is far more than the next step gains.
func (s *scales) bestRise(d *dial) (best *CurvePoint, perStep float64) {
	toward := 1.0
	if s.Side == compile.Right {
		toward = -1
	}
	// Noise is half as much again as the 95% interval, for the many points. Away from a certainty there is none to speak of.
	perStep, caution := toward*d.Worth.Win, 1.5
	if isSettled(&s.Base.Score) {
		caution = 1
	}
	for i, p := range d.Curve {
		steps, gain := (p.Value-d.Value)/d.Step, toward*p.Change.Win
		if steps > 1+1e-9 && gain >= max(leastTurn, caution*p.Change.WinMargin) && gain/steps > max(perStep, 2*toward*d.Worth.Win) {
			best, perStep = &d.Curve[i], gain/steps
		}
	}
	return best, perStep
}
