package balance

import (
	"cmp"
	"math"
	"slices"
)

// The kinds of feature.
const (
	Spike   = "spike"   // one step changes the fight far more than the steps around it
	Plateau = "plateau" // several steps in a row do not change the chance to win
	Even    = "even"    // the chance to win crosses a half
)

// What a feature is seen in.
const (
	InWin    = "win"
	InRounds = "rounds"
)

// A Feature is a stretch of a sweep that a designer should look at. It runs along Axis between two cells.
type Feature struct {
	Kind, Measure  string
	Axis, From, To int
}

const (
	leastWinSpike    = 0.05
	lurch            = 0.2 // on a line that goes both up and down, this much is a spike whatever is around it
	leastRoundsSpike = 0.2 // of the fight's length
	spikeSharpness   = 3   // times the steps around it
	plateauHeight    = 0.005
	settled          = 0.005 // from certainty: the fight is as good as decided
)

// Features finds spikes, plateaus and even points along the first axis of numbers. None is within sampling noise.
func (s *Survey) Features() []Feature {
	axis := slices.IndexFunc(s.Axes, func(a Axis) bool { return len(a.Values) > 1 })
	if axis < 0 {
		return nil
	}
	var features []Feature
	for start := range s.Scores {
		if s.Place(start)[axis] != 0 {
			continue
		}
		l := line{axis: axis}
		for i, value := range s.Axes[axis].Values {
			if cell := start + i*s.stride(axis); s.Scores[cell] != nil {
				l.cells, l.values, l.scores = append(l.cells, cell), append(l.values, value), append(l.scores, s.Scores[cell])
			}
		}
		features = slices.Concat(features, l.spikes(), l.plateaus(), l.evenPoint())
	}
	return features
}

// A line is the solved cells along one axis, with the others held still.
type line struct {
	axis   int
	cells  []int
	values []float64
	scores []*Score
}

func (l line) feature(kind, measure string, from, to int) Feature {
	return Feature{kind, measure, l.axis, l.cells[from], l.cells[to]}
}

// winNoise is how far apart two chances could be by luck, with room for the many pairs that a sweep has.
func winNoise(a, b *Score) float64 { return 1.5 * math.Hypot(a.WinMargin, b.WinMargin) }

func isSettled(s *Score) bool { return s.Win < settled || s.Win > 1-settled }

// logOdds straightens the S that a chance to win follows as one side grows, so that its steep middle is no spike.
func logOdds(s *Score) float64 {
	p := min(1-settled, max(settled, s.Win))
	return math.Log(p / (1 - p))
}

func (l line) spikes() []Feature {
	var found []Feature
	rises, falls := 0.0, 0.0
	for i := 1; i < len(l.scores); i++ {
		step := l.scores[i].Win - l.scores[i-1].Win
		rises, falls = max(rises, step), max(falls, -step)
	}
	jagged := min(rises, falls) >= lurch/2
	logRounds := func(s *Score) float64 { return math.Log(max(1, s.Rounds)) }
	for i := 1; i < len(l.scores); i++ {
		a, b := l.scores[i-1], l.scores[i]
		switch {
		case math.Abs(b.Win-a.Win) >= leastWinSpike+winNoise(a, b) && l.standsOut(i, logOdds), jagged && math.Abs(b.Win-a.Win) >= lurch+winNoise(a, b):
			found = append(found, l.feature(Spike, InWin, i-1, i))
		case i == 1 || i == len(l.scores)-1: // fights often lengthen fast at one end of a range
		case math.Abs(b.Rounds-a.Rounds) >= leastRoundsSpike*min(a.Rounds, b.Rounds)+a.RoundsMargin+b.RoundsMargin && l.standsOut(i, logRounds):
			found = append(found, l.feature(Spike, InRounds, i-1, i))
		}
	}
	return found
}

// standsOut reports whether the step up to a point is much steeper than is usual among the nearest few, or further along the line.
func (l line) standsOut(to int, height func(*Score) float64) bool {
	slope := func(i int) float64 {
		return math.Abs(height(l.scores[i])-height(l.scores[i-1])) / (l.values[i] - l.values[i-1])
	}
	var around, along []float64
	for i := max(1, to-30); i <= min(len(l.scores)-1, to+30); i++ {
		if i != to && i >= to-2 && i <= to+2 {
			around = append(around, slope(i))
		}
		if slope(i) > 1e-3/(l.values[i]-l.values[i-1]) {
			along = append(along, slope(i))
		}
	}
	slices.Sort(around)
	slices.Sort(along)
	return len(around) >= 2 && slope(to) > spikeSharpness*around[min(len(around)-1, 2)] ||
		len(along) >= 10 && slope(to) > 2*spikeSharpness*along[len(along)/2]
}

// plateaus finds level stretches of a line that is level throughout, or else climbs enough for them to stand out.
func (l line) plateaus() []Feature {
	var found []Feature
	lowest, highest := 1.0, 0.0
	for _, s := range l.scores {
		lowest, highest = min(lowest, s.Win), max(highest, s.Win)
	}
	for from := 0; from < len(l.scores); {
		to, low, high := from, l.scores[from], l.scores[from]
		for _, next := range l.scores[from+1:] {
			if next.Win < low.Win {
				low = next
			} else if next.Win > high.Win {
				high = next
			}
			if high.Win-low.Win > max(plateauHeight, min(winNoise(low, high), leastWinSpike/2)) {
				break
			}
			to++
		}
		if to-from < max(2, len(l.scores)/8) || highest-lowest < 2*leastWinSpike && to-from+1 < len(l.scores) {
			from++
			continue
		}
		found, from = append(found, l.feature(Plateau, InWin, from, to)), to+1
	}
	return found
}

// evenPoint returns where the line passes from clearly losing to clearly winning or back, if it does so just once.
func (l line) evenPoint() []Feature {
	var found []Feature
	last := -1
	for i, s := range l.scores {
		if math.Abs(s.Win-0.5) <= 1.5*s.WinMargin+1e-9 {
			continue
		}
		if last >= 0 && (s.Win > 0.5) != (l.scores[last].Win > 0.5) {
			found = append(found, l.feature(Even, InWin, last, i))
		}
		last = i
	}
	if len(found) > 1 {
		return nil
	}
	return found
}

// A Standing is how one trait or creature does on average over the cells that it is in.
type Standing struct {
	Name        string
	Win, Rounds float64
}

func (s *Survey) rivals() int {
	if axis := slices.IndexFunc(s.Axes, func(a Axis) bool { return a.Kind == AxisTrait && a.Len() > 1 }); axis >= 0 {
		return axis
	}
	return slices.IndexFunc(s.Axes, func(a Axis) bool { return a.Kind == AxisCreature })
}

// Standings ranks the traits or, without any, the left side's creatures, best first. Mirror matches do not count.
func (s *Survey) Standings() []Standing {
	axis := s.rivals()
	if axis < 0 {
		return nil
	}
	sums, counts := make([]Standing, s.Axes[axis].Len()), make([]float64, s.Axes[axis].Len())
	for cell, score := range s.Scores {
		place := s.Place(cell)
		i := place[axis]
		if score == nil || s.Axes[axis].Kind == AxisCreature && s.Axes[axis+1].Len() > 1 && s.Axes[axis].Label(i) == s.Axes[axis+1].Label(place[axis+1]) {
			continue
		}
		sums[i].Win, sums[i].Rounds, counts[i] = sums[i].Win+score.Win, sums[i].Rounds+score.Rounds, counts[i]+1
	}
	var standings []Standing
	for i, sum := range sums {
		if counts[i] > 0 {
			standings = append(standings, Standing{s.Axes[axis].Label(i), sum.Win / counts[i], sum.Rounds / counts[i]})
		}
	}
	slices.SortStableFunc(standings, func(a, b Standing) int { return cmp.Compare(b.Win, a.Win) })
	return standings
}

// A Lead is a stretch of an axis over which one trait is the best. Trait is "" where it is too close to call.
type Lead struct {
	Trait    string
	From, To float64
}

// Leads says which trait is best along the sweep's other axis, if it has just one and that is of numbers.
func (s *Survey) Leads() (along string, leads []Lead) {
	traits := s.rivals()
	axis := slices.IndexFunc(s.Axes, func(a Axis) bool { return len(a.Values) > 1 })
	if traits < 0 || axis < 0 || s.Axes[traits].Kind != AxisTrait || s.Axes[traits].Len()*s.Axes[axis].Len() != s.Len() {
		return "", nil
	}
	for i, value := range s.Axes[axis].Values {
		scores := s.Scores[i*s.stride(axis):][:s.Axes[traits].Len()] // traits are the last axis
		if slices.Contains(scores, nil) {
			continue
		}
		name := ""
		for j, score := range scores {
			if !slices.ContainsFunc(scores, func(other *Score) bool { return other != score && !beats(score, other) }) {
				name = s.Axes[traits].Label(j)
			}
		}
		if len(leads) == 0 || leads[len(leads)-1].Trait != name {
			leads = append(leads, Lead{Trait: name, From: value})
		}
		leads[len(leads)-1].To = value
	}
	return s.Axes[axis].Name, leads
}

// beats reports whether a wins clearly more often than b or, where both always win, sooner.
func beats(a, b *Score) bool {
	if a.Win > 0.5 && b.Win > 0.5 && isSettled(a) && isSettled(b) {
		return b.Rounds-a.Rounds > math.Hypot(a.RoundsMargin, b.RoundsMargin)+1e-6
	}
	return a.Win-b.Win > math.Hypot(a.WinMargin, b.WinMargin)+1e-6
}
