package audit

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/steelyard/steelyard/internal/bestiary"
	"github.com/steelyard/steelyard/internal/compile"
	"github.com/steelyard/steelyard/internal/dist"
	"github.com/steelyard/steelyard/internal/formula"
)

// A value is what a field can hold: a number or dice.
type value struct {
	text string
	mean float64
	dice *bestiary.Dice // if it is one roll of dice
}

func numberValue(number float64) value { return value{text: formula.Format(number), mean: number} }

func diceValue(d bestiary.Dice) value {
	return value{strings.TrimSuffix(d.String(), "+0"), meanOf(d), &d}
}

func (v value) rolled() bool { return strings.Contains(v.text, "d") }

func meanOf(d bestiary.Dice) float64 { return bestiary.MeanOf([]bestiary.Dice{d}) }

func roundTo(x, step float64) float64 { return math.Round(x/step) / (1 / step) }

func roundToDigits(x float64, digits int) float64 {
	step := math.Pow10(max(0, int(math.Log10(max(1, math.Abs(x))))+1-digits))
	return math.Round(x/step) * step
}

// fieldValue reads a record's field.
func fieldValue(field *bestiary.Field) (value, error) {
	if field.Err != nil {
		return value{}, field.Err
	}
	if field.Word {
		return value{}, field.Span.Errorf("%s must be a number or dice, not %.40q", field.Name, field.Text)
	}
	plain := field.Dice != nil && !slices.ContainsFunc(field.Dice, func(d bestiary.Dice) bool { return d.Modifiers != "" })
	if plain && len(field.Dice) == 1 && strings.Contains(field.Text, "d") {
		return diceValue(field.Dice[0]), nil
	}
	v := value{text: field.Text}
	if plain {
		v.mean = bestiary.MeanOf(field.Dice)
		return v, nil
	}
	var err error
	if v.mean, err = strconv.ParseFloat(field.Text, 64); err == nil {
		return v, nil
	}
	e, err := formula.Parse(field.Span.Embed(field.Text))
	if err != nil {
		return v, err
	}
	d, err := (&formula.Globals{}).Distribution(e)
	v.mean = d.Mean()
	return v, err
}

// evaluate works out a formula on a creature. Dice that are spelt out keep their spelling, even 1d1+50.
func evaluate(e *formula.Expr, sheet *compile.Sheet) (value, error) {
	whole, err := sheet.Evaluate(e)
	if err != nil {
		return value{}, err
	}
	if stat := sheet.Creature.Stat(e.Name()); e.IsRef() && stat != nil && stat.Changes == nil {
		e = stat.Formula
	}
	count, sides, bonus, spelt := e.AsDice()
	var parts [3]int64
	for i, part := range [...]*formula.Expr{count, sides, bonus} {
		if part != nil {
			d, err := sheet.Evaluate(part)
			parts[i], spelt = int64(formula.Floor(d.Min())), spelt && err == nil && len(d) == 1
		}
	}
	if spelt {
		return diceValue(bestiary.Dice{Count: max(0, parts[0]), Sides: max(0, parts[1]), Bonus: parts[2]}), nil
	}
	return valueOf(whole), nil
}

// valueOf returns the dice that have a distribution's range and spread, or else its average.
func valueOf(d dist.Dist) value {
	mean, width := d.Mean(), d.Max()-d.Min()
	if len(d) == 1 {
		return numberValue(mean)
	}
	variance := 0.0
	for _, o := range d {
		variance += o.P * (o.Value - mean) * (o.Value - mean)
	}
	// N dice of S sides span N(S-1), with a variance of N(S²-1)/12.
	sides := max(2, math.Round(12*variance/width-1))
	count := max(1, math.Round(width/(sides-1)))
	bonus := mean - count*(sides+1)/2
	if math.Abs(bonus-math.Round(bonus)) > 1e-6 {
		return numberValue(math.Round(mean))
	}
	return diceValue(bestiary.Dice{Count: int64(count), Sides: int64(sides), Bonus: int64(math.Round(bonus))})
}

// shifted returns a value of the same shape whose average is as near as can be to mean.
// Dice change their bonus, unless they could then roll less than 1.
func (v value) shifted(mean float64) (value, error) {
	const largest = 1 << 50
	if !(math.Abs(mean) < largest) {
		return v, fmt.Errorf("an average of %s is too large to write", formula.Format(mean))
	}
	if v.dice == nil && v.mean != math.Trunc(v.mean) {
		return numberValue(roundTo(mean, 1e-4)), nil
	}
	if v.dice == nil {
		return numberValue(math.Round(mean) + 0), nil
	}
	d := bestiary.Dice{Count: v.dice.Count, Sides: v.dice.Sides}
	if d.Bonus = int64(math.Round(mean - meanOf(d))); d.Count+d.Bonus < 1 {
		d = bestiary.Dice{Count: 1, Sides: max(1, int64(math.Round(2*mean-1)))}
	}
	return diceValue(d), nil
}
