package balance

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/rules"
)

// The kinds of axis.
const (
	AxisLevel    = "level"     // of the creatures written without @
	AxisGap      = "gap"       // added to the right side's levels
	AxisFoeLevel = "foe_level" // the right side's own level
	AxisParam    = "param"
	AxisStat     = "stat"
	AxisTrait    = "trait"
	AxisCreature = "creature" // the left side of a matrix
	AxisFoe      = "foe"      // the right side of a matrix
)

// NoTrait stands in a list of traits for wearing none of them.
const NoTrait = "none"

// An Axis is one thing that a sweep varies: numbers, or for traits and creatures, labels.
type Axis struct {
	Kind, Name string
	Values     []float64
	Labels     []string

	set func(p *point, index int) error
}

// Len returns how many points the axis has.
func (a Axis) Len() int { return max(len(a.Values), len(a.Labels)) }

// Label returns one point as text.
func (a Axis) Label(index int) string {
	if a.Labels != nil {
		return a.Labels[index]
	}
	return formula.Format(a.Values[index])
}

// A point is one cell of a sweep, as its axes set it up. Its Fight is its own.
type point struct {
	Trial
	restats []restat
	gap     float64
}

// roundStep returns the first of 1, 2, 2.5 and 5 times a power of ten that is at least least.
func roundStep(least float64) float64 {
	unit := math.Pow10(int(math.Floor(math.Log10(least))))
	for _, multiple := range []float64{1, 2, 2.5, 5} {
		if step := formula.Tidy(multiple * unit); step >= formula.Tidy(least) {
			return step
		}
	}
	return formula.Tidy(10 * unit)
}

func isWhole(value float64) bool { return value == math.Trunc(value) }

// naturalStep is 1 for a short run of whole numbers, and otherwise a round step that gives up to 21 points.
func naturalStep(r rules.Range) float64 {
	span := r.High - r.Low
	if span == 0 || isWhole(r.Low) && isWhole(r.High) && span >= 2 && span <= 60 {
		return 1
	}
	return roundStep(span / 20)
}

// parseValues reads numbers and ranges between commas, and returns them in rising order.
// step gives the step of a range that has none.
func parseValues(text diag.Span, step func(rules.Range) float64) ([]float64, error) {
	ranges, err := rules.ParseRanges(text, MaxSweepFights, step)
	return ranges.Values(), err
}

func levelAxis(levels []float64) Axis {
	return Axis{Kind: AxisLevel, Name: AxisLevel, Values: levels, set: func(p *point, i int) error {
		p.Casting = p.Casting.AtLevel(levels[i])
		return nil
	}}
}

func foeLevelAxis(levels []float64) Axis {
	return Axis{Kind: AxisFoeLevel, Name: AxisFoeLevel, Values: levels, set: func(p *point, i int) error {
		foes := p.Casting.AtLevel(levels[i])
		for _, stage := range p.Fight.Stages {
			for j := range stage {
				stage[j].Level = cmp.Or(foes.Bind(stage[j].Level), foes.Level)
			}
		}
		return nil
	}}
}

func gapAxis(gaps []float64) Axis {
	return Axis{Kind: AxisGap, Name: AxisGap, Values: gaps, set: func(p *point, i int) error {
		p.gap = gaps[i]
		p.Casting.Level = cmp.Or(p.Casting.Level, p.Casting.Bind(p.Fight.Left[0].Level))
		return nil
	}}
}

// varyAxis reads name=range, where name is a param, a stat of the left side, or who.stat.
func varyAxis(r *rules.Ruleset, text string) (Axis, error) {
	src := diag.NewSource("vary", text)
	before, _, hasRange := strings.Cut(text, "=")
	name, nameAt, rangeAt := strings.TrimSpace(before), src.Span(0, len(before)), src.Span(min(len(text), len(before)+1), len(text))
	if param, ok := r.Params.Get(name); ok && !strings.Contains(name, ".") {
		return paramAxis(param, hasRange, rangeAt)
	}
	who, stat, isDotted := strings.Cut(name, ".")
	if !isDotted {
		who, stat = leftSide, name
		if !hasStat(r, stat) && !r.IsGroupResource(rules.WithoutMax(stat)) {
			return Axis{}, nameAt.Errorf("no param or stat %q%s", name, diag.Choices(name, r.Params.Names()))
		}
	}
	if !hasRange {
		return Axis{}, src.All().Errorf("give %s a range, as in %[1]s=0..100:10", name)
	}
	values, err := parseValues(rangeAt, naturalStep)
	return Axis{Kind: AxisStat, Name: name, Values: values, set: func(p *point, i int) error {
		p.restats = append(p.restats, setStat(who, stat, nameAt, values[i]))
		return nil
	}}, err
}

func hasStat(r *rules.Ruleset, name string) bool {
	stats := []rules.Stat{}
	for _, t := range r.Creatures.All() {
		stats = append(stats, t.Stats...)
	}
	if r.Bestiary != nil {
		stats = append(stats, r.Bestiary.Stats...)
	}
	return slices.ContainsFunc(stats, func(s rules.Stat) bool { return strings.EqualFold(s.Name, rules.BaseName(name)) })
}

func paramAxis(param *rules.Param, hasRange bool, text diag.Span) (Axis, error) {
	if !hasRange {
		if math.IsInf(param.Max-param.Min, 0) {
			return Axis{}, text.Errorf("%s has no min and max to sweep between: give it a range, as in %[1]s=0..10", param.Name)
		}
		text = diag.NewSource("vary", formula.Format(param.Min)+".."+formula.Format(param.Max)).All()
	}
	values, err := parseValues(text, func(r rules.Range) float64 {
		step := naturalStep(r)
		if r.High > r.Low && (!isWhole(param.Value) || !isWhole(param.Step)) {
			step = roundStep((r.High - r.Low) / 20)
		}
		if param.Step == 0 {
			return step
		}
		return param.Step * max(1, math.Round(step/param.Step))
	})
	for _, value := range values {
		err = cmp.Or(err, param.Check(value, text))
	}
	return Axis{Kind: AxisParam, Name: param.Name, Values: values, set: func(p *point, i int) (err error) {
		p.Rules, err = p.Rules.With(nil, []rules.Setting{{Name: param.Name, Value: values[i]}})
		return err
	}}, err
}

// traitAxis reads outfits such as plate, plate+keen and none.
func traitAxis(r *rules.Ruleset, names []string, wearer string) (Axis, error) {
	var labels []string
	var outfits [][]rules.Named
	for _, part := range rules.SplitList(diag.NewSource("traits", strings.Join(names, ",")).All()) {
		var outfit []rules.Named
		for word := range strings.SplitSeq(strings.TrimPrefix(part.Text(), "+"), "+") {
			if _, isTrait := r.Traits.Get(word); !isTrait && strings.EqualFold(word, NoTrait) {
				continue
			}
			trait, err := r.Traits.Find("trait", word, part)
			if err != nil {
				return Axis{}, err
			}
			outfit = append(outfit, rules.Named{Name: trait.Name, Span: part})
		}
		if !slices.Contains(labels, part.Text()) {
			labels, outfits = append(labels, part.Text()), append(outfits, outfit)
		}
	}
	if len(labels) == 0 {
		return Axis{}, diag.Span{}.Errorf("name the traits to compare, as in --traits plate,robes,none")
	}
	return Axis{Kind: AxisTrait, Name: AxisTrait, Labels: labels, set: func(p *point, i int) error {
		wearers, err := wearersOf(p.Fight, wearer)
		for _, spec := range wearers {
			spec.Traits = slices.Concat(spec.Traits, outfits[i])
		}
		return err
	}}, nil
}

// wearersOf returns a side of the fight, or those of one name on the first side that has any, or else the first named.
func wearersOf(fight *rules.Fight, who string) ([]*rules.Spec, error) {
	if who == "" {
		return []*rules.Spec{&fight.Left[0]}, nil
	}
	words, names := []string{leftSide, rightSide}, []string{}
	for side, stages := range [][][]rules.Spec{{fight.Left}, fight.Stages} {
		var wearers []*rules.Spec
		for _, specs := range stages {
			for i, spec := range specs {
				if names = append(names, spec.Name); strings.EqualFold(who, words[side]) || rules.LooseName(who) == rules.LooseName(spec.Name) {
					wearers = append(wearers, &specs[i])
				}
			}
		}
		if len(wearers) > 0 {
			return wearers, nil
		}
	}
	return nil, diag.Span{}.Errorf("the fight does not name %q to wear the traits%s", who, diag.Choices(who, append(slices.Compact(names), words...)))
}

func creatureAxis(kind string, specs []rules.Spec) Axis {
	labels := make([]string, len(specs))
	for i, spec := range specs {
		labels[i] = spec.String()
	}
	return Axis{Kind: kind, Name: kind, Labels: labels, set: func(p *point, i int) error {
		if kind == AxisCreature {
			p.Fight.Left = []rules.Spec{specs[i]}
		} else {
			p.Fight.Stages = [][]rules.Spec{{specs[i]}}
		}
		return nil
	}}
}
