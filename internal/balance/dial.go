package balance

import (
	"context"
	"math"
	"slices"
	"strings"

	"github.com/steelyard/steelyard/internal/compile"
	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/odds"
	"github.com/steelyard/steelyard/internal/play"
	"github.com/steelyard/steelyard/internal/rules"
)

// A dial is one stat of one creature that can be turned to other values, and what is learnt of its
// range from quick looks at the fight, before any is solved.
type dial struct {
	*Weight
	trial   Trial
	played  *compile.Plan // the fight as it stands
	who     string
	side    int
	at      diag.Span
	seed    uint64
	workers int
	effort  effort
	rolled  bool
	shifts  bool // it is added to rather than set, so that dice and differences between namesakes stay
	given   bool // the range is the user's, so a value that fails is an error
	values  []float64
	pastCap []float64 // the values at which the cap was seen to hold, the furthest last
	refused bool      // the rules allow no better value than the best of values
	leaps   []leap

	prints map[float64]*fingerprint // nil where the rules refuse the value
}

// An effort is how closely a stat's range is looked at.
type effort struct {
	near, far []float64 // in steps: a curve is dense near the stat's value, and reaches far in the direction that helps
	events    int       // in a fingerprint
	fights    int       // to tell which direction that is
}

var (
	fullEffort  = effort{[]float64{1, 2, 4, 7, 10}, []float64{15, 22, 30, 45, 70}, 20_000, 400}
	briefEffort = effort{[]float64{1, 4, 10}, []float64{22, 70}, 2_000, 100}
)

func (d *dial) restats(value float64) []restat {
	switch {
	case value == d.Value:
		return nil
	case d.shifts:
		return []restat{shiftStat(d.who, d.Stat, d.at, formula.Tidy(value-d.Value))}
	}
	return []restat{setStat(d.who, d.Stat, d.at, value)}
}

func (d *dial) plan(value float64) (*compile.Plan, error) {
	return d.trial.prepareWith(d.restats(value)...)
}

// closeUp is plan without the line-ups and stages that lack the creature, so that a rare one is in every fight.
func (d *dial) closeUp(value float64) (*compile.Plan, error) {
	encounter, err := d.trial.encounterWith(d.restats(value)...)
	if err != nil {
		return nil, err
	}
	keepOnly(encounter, d.who)
	plan, err := d.trial.prepare(encounter)
	if err != nil {
		return nil, err
	}
	return play.Roughly(d.played, plan)
}

// fingerprintAt returns the fight's fingerprint at a value, or nil if the rules refuse that, as past the end of a table.
func (d *dial) fingerprintAt(ctx context.Context, value float64) *fingerprint {
	d.takeFingerprints(ctx, value)
	return d.prints[value]
}

// takeFingerprints takes those that are not yet known, side by side.
func (d *dial) takeFingerprints(ctx context.Context, values ...float64) {
	values = slices.DeleteFunc(slices.Clone(values), func(value float64) bool { _, known := d.prints[value]; return known })
	prints := make([]*fingerprint, len(values))
	// Only ctx can end this early, which the weighing itself reports.
	_ = Each(ctx, len(values), odds.Options{Workers: d.workers}, func(i int, _ odds.Options) error {
		if plan, err := d.closeUp(values[i]); err == nil {
			if taken, err := takeFingerprint(ctx, plan, d.seed, d.effort.events); err == nil {
				prints[i] = &taken
			}
		}
		return nil
	})
	for i, value := range values {
		d.prints[value] = prints[i]
	}
}

func (d *dial) alike(ctx context.Context, a, b float64) bool {
	first, second := d.fingerprintAt(ctx, a), d.fingerprintAt(ctx, b)
	return first != nil && second != nil && *first == *second
}

func (d *dial) isPastCap(value float64) bool {
	return d.CappedAt != nil && (value-*d.CappedAt)*d.Step >= 0
}

// between returns a round value about half way between two others, unless they are neighbours.
func (d *dial) between(a, b float64) (float64, bool) {
	unit := min(1, d.unit())
	middle := formula.Tidy(math.Round((a+b)/2/unit) * unit)
	return middle, (middle-a)*(b-middle) > 0
}

// survey chooses the step and the values, unless they are given, and finds where the stat is capped.
// scale is the size of the same stat in the rest of the fight.
func (d *dial) survey(ctx context.Context, scale float64) {
	if !d.given {
		d.chooseStep(ctx, scale)
		d.values = []float64{d.Value}
		d.reach(ctx, 1, d.effort.near)
		d.reach(ctx, -1, d.effort.near)
	}
	if d.LowerIsBetter = d.lowerIsBetter(ctx); d.LowerIsBetter {
		d.Step = -d.Step
	}
	if !d.given {
		d.refused = !d.reach(ctx, 1, slices.Concat(d.effort.near, d.effort.far))
	}
	if d.add(d.Value); d.LowerIsBetter {
		slices.Reverse(d.values)
	}
	d.findCap(ctx)
	d.add(d.Value)
	if next := formula.Tidy(d.Value + d.Step); d.fingerprintAt(ctx, next) != nil {
		d.add(next)
	}
}

func (d *dial) add(values ...float64) {
	d.values = append(d.values, values...)
	slices.Sort(d.values)
	d.values = slices.Compact(d.values)
}

// chooseStep takes about a tenth of the stat, in a round number.
func (d *dial) chooseStep(ctx context.Context, scale float64) {
	if d.Value != 0 {
		scale = math.Abs(d.Value)
	}
	v := d.Value
	if !d.Percent && !d.rolled && (v == 0 || v == 1) && scale <= 1 {
		// A chance of 0 or 1 looks like a count, but changes smoothly for one point and no further.
		d.Percent = d.isSmooth(ctx, 0, 1) && d.alike(ctx, 1, 2) && d.alike(ctx, 1, 3) ||
			v == 0 && d.isSmooth(ctx, 0, -1) && d.alike(ctx, -1, -2) && d.alike(ctx, -1, -3)
	}
	if scale > 0 {
		unit := math.Pow10(int(math.Floor(math.Log10(scale) - 1)))
		d.Step = formula.Tidy(math.Round(scale/10/unit) * unit)
	}
	switch {
	case d.Percent && scale <= 1 && (scale == 0 || scale >= 0.25):
		d.Step = 0.05
	case d.Percent && scale >= 0.01:
		d.Step = max(d.Step, 0.01)
	case d.Percent:
	case d.Step == 0 || d.Step < 1 && (d.rolled || isWhole(v) && !d.isSmooth(ctx, v, 1)) || d.Step < 1 && scale >= 3:
		d.Step = 1
	}
}

// isSmooth reports whether fractions of a point matter, between a whole number and the next in a direction.
func (d *dial) isSmooth(ctx context.Context, from, direction float64) bool {
	near, middle, far := from+direction/8, from+direction/4, from+direction/2
	return d.fingerprintAt(ctx, middle) != nil && !d.alike(ctx, near, middle) && !d.alike(ctx, middle, far)
}

// unit is the place value of the step, to which other values are rounded.
func (d *dial) unit() float64 {
	unit := math.Pow10(int(math.Floor(math.Log10(math.Abs(d.Step)))))
	if d.Percent {
		return min(unit, 0.01)
	}
	return unit
}

// reach adds the values some steps away, as far as the rules allow, and reports whether they allow all. A stat that helps stops at 0.
func (d *dial) reach(ctx context.Context, direction float64, steps []float64) bool {
	var values []float64
	for _, count := range steps {
		value := formula.Tidy(d.Value + float64(direction*count*d.Step))
		if unit := d.unit(); count > 1 && !d.rolled {
			value = formula.Tidy(math.Round(value/unit) * unit)
		}
		if math.Abs(value) < math.Abs(d.Step)*1e-9 || value < 0 && d.Value >= 0 && !d.LowerIsBetter {
			value = 0
		}
		if value < 1 && (d.Stat == rules.HP || d.Stat == rules.Delay && d.trial.Rules.Order == rules.OrderTimeline) {
			break
		}
		values = append(values, value)
	}
	values = slices.Compact(values)
	d.takeFingerprints(ctx, values...)
	allowed := d.Value
	for _, value := range values {
		if d.prints[value] == nil {
			d.add(d.edge(allowed, value, func(middle float64) bool { return d.fingerprintAt(ctx, middle) != nil }))
			return false
		}
		d.add(value)
		allowed = value
	}
	return true
}

// edge halves its way to the last value at which something holds, from one where it does toward one where it does not.
func (d *dial) edge(inside, outside float64, holds func(float64) bool) float64 {
	for {
		middle, ok := d.between(inside, outside)
		switch {
		case !ok:
			return inside
		case holds(middle):
			inside = middle
		default:
			outside = middle
		}
	}
}

// lowerIsBetter compares the ends of the range by the left side's lead in hit points. It needs clear evidence.
func (d *dial) lowerIsBetter(ctx context.Context) bool {
	var ends [2][]ending
	for i, value := range []float64{d.values[0], d.values[len(d.values)-1]} {
		plan, err := d.closeUp(value)
		if err == nil {
			ends[i], err = playEndings(ctx, plan, d.seed, d.effort.fights)
		}
		if err != nil {
			return false
		}
	}
	gain, margin := meanOf(ends[0], ends[1], func(e ending) float32 { return e.hp[compile.Left] - e.hp[compile.Right] })
	if d.side == compile.Right {
		gain = -gain
	}
	return gain > 1.5*margin
}

// findCap looks for a value from which every further one plays the very same fights. d.values run from worst to best.
func (d *dial) findCap(ctx context.Context) {
	last := len(d.values) - 1
	first := last
	for first > 0 && d.alike(ctx, d.values[first-1], d.values[last]) {
		first--
	}
	if first == 0 {
		d.Idle = last > 0
	}
	// Two neighbours can be alike by rounding, so the cap must hold well beyond them too.
	beyond := formula.Tidy(d.values[last] + 20*d.Step)
	if first == 0 || first == last || d.fingerprintAt(ctx, beyond) != nil && !d.alike(ctx, d.values[last], beyond) {
		return
	}
	capped := d.edge(d.values[first], d.values[first-1], func(middle float64) bool { return d.alike(ctx, middle, d.values[last]) })
	if d.pastCap = slices.Clone(d.values[first:]); d.fingerprintAt(ctx, beyond) != nil {
		d.pastCap = append(d.pastCap, beyond)
	}
	if d.CappedAt = &capped; !d.given {
		d.values = append(d.values[:min(last, first+1)+1], capped)
	}
}

// newDial reads a stat of c as it stands. It returns nil for one that is a kind's value and no number.
func newDial(t Trial, c *rules.Creature, stat *rules.Stat) (*dial, error) {
	sheet, err := compile.NewSheet(t.Rules, c)
	if err != nil {
		return nil, err
	}
	values, err := formula.OrSampled(sheet.Dist(stat))
	if err != nil {
		return nil, err
	}
	if _, isSymbol := t.Rules.Globals.Symbols.Name(values.Min()); isSymbol {
		return nil, nil
	}
	value := formula.Tidy(values.Mean())
	if noise := 2 * values.StandardError(); noise > 0 {
		unit := math.Pow10(int(math.Ceil(math.Log10(noise))))
		value = formula.Tidy(math.Round(value/unit) * unit)
	}
	percent := len(values.Dist) == 1 && (!isWhole(value) && math.Abs(value) < 1 || math.Abs(value) <= 3 && strings.Contains(stat.Formula.String(), "%"))
	return &dial{
		Weight: &Weight{Stat: stat.Name, Value: value, Samples: values.Samples, Percent: percent},
		trial:  t, at: stat.Span, rolled: len(values.Dist) > 1, prints: map[float64]*fingerprint{},
	}, nil
}
