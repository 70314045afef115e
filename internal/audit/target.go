package audit

import (
	"math"
	"slices"

	"github.com/steelyard/steelyard/internal/bestiary"
	"github.com/steelyard/steelyard/internal/compile"
	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/rules"
)

// A target is what one field should be.
type target struct {
	*rules.StandardField
	value
	low, high float64 // of its average
}

func (y *yardstick) targetOf(field *rules.StandardField, sheet *compile.Sheet) (t target, err error) {
	t.StandardField = field
	if t.value, err = evaluate(field.Standard, sheet); err != nil {
		return t, err
	}
	ends := [2]float64{t.mean, t.mean}
	for i, e := range [...]*formula.Expr{field.Min, field.Max} {
		if e != nil {
			d, err := sheet.Evaluate(e)
			if err != nil {
				return t, err
			}
			ends[i] = d.Mean()
		}
	}
	t.low, t.high = min(ends[0], ends[1]), max(ends[0], ends[1])
	return y.inFieldsTerms(t)
}

// inFieldsTerms serves a fork that gives a field another meaning, as in thac0: 20 - record.thac0.
// Where the standard is a stat that is read from this field alone, it finds the value that reads as that stat.
func (y *yardstick) inFieldsTerms(t target) (target, error) {
	i := slices.IndexFunc(y.Stats, func(stat rules.Stat) bool { return t.Standard.IsRef() && stat.Name == t.Standard.Name() })
	if i < 0 {
		return t, nil
	}
	reading := y.Stats[i].Formula
	if read, tested := rules.MentionedFields(reading); !slices.Equal(read, []string{t.Name}) || tested != nil {
		return t, nil
	}
	reads := func(field float64) float64 {
		text := func(string) (string, diag.Span, bool) { return formula.Format(field), t.Span, true }
		stat, err := y.rules.ValueFor(reading, &rules.Record{Field: text})
		if err != nil {
			return field // it needs more than the field, so the ruleset must say what is meant
		}
		return stat
	}
	near := func(a, b float64) bool { return math.Abs(a-b) <= 1e-6*max(1, math.Abs(b)) }
	if near(reads(t.mean), t.mean) && near(reads(t.low), t.low) && near(reads(t.high), t.high) {
		return t, nil
	}
	slope := reads(t.mean+1) - reads(t.mean)
	field := func(stat float64) float64 { return t.mean + (stat-reads(t.mean))/slope }
	if t.dice != nil || slope == 0 || !near(reads(field(t.mean)), t.mean) {
		return t, reading.Span.Errorf("this reads the standard's %s, %s, as something else: under fields, give %s the standard value as the file should have it", t.Standard, t.text, t.Name)
	}
	low, high := field(t.low), field(t.high)
	t.value, t.low, t.high = numberValue(roundTo(field(t.mean), 1e-6)), min(low, high), max(low, high)
	return t, nil
}

func (s *standard) target(field string) *target {
	if i := slices.IndexFunc(s.targets, func(t target) bool { return t.Name == field }); i >= 0 {
		return &s.targets[i]
	}
	return nil
}

// A Comparison is one field of a record beside the standard's.
type Comparison struct {
	Name               string
	Value, Standard    string // a number or dice
	Mean, StandardMean float64
	Min, Max           float64 // the band for Mean
	Departs            bool
}

// Expected returns the standard as a builder would quote it: its band, if it has one.
func (c Comparison) Expected() string {
	if c.Min < c.Max {
		return formula.Format(c.Min) + ".." + formula.Format(c.Max)
	}
	return c.Standard
}

func (s *standard) compare(record *bestiary.Record) (all []Comparison, err error) {
	for _, t := range s.targets {
		field := record.Field(t.Name)
		if field == nil {
			continue
		}
		own, err := fieldValue(field)
		if err != nil {
			return nil, err
		}
		all = append(all, Comparison{t.Name, own.text, t.text, own.mean, t.mean, t.low, t.high, t.Compare != rules.CompareNone && !t.admits(own)})
	}
	return all, nil
}

func (t *target) admits(v value) bool {
	if t.Compare == rules.CompareDice && t.dice != nil && v.dice != nil {
		return t.dice.Count == v.dice.Count && t.dice.Sides == v.dice.Sides && t.dice.Bonus == v.dice.Bonus
	}
	slack := 1e-9 * max(1, math.Abs(v.mean))
	return t.low-slack <= v.mean && v.mean <= t.high+slack
}

// departures lists the fields that depart, for a message.
func departures(fields []Comparison) (list []string) {
	for _, c := range fields {
		if c.Departs {
			list = append(list, c.Name+" "+c.Value+" (standard "+c.Expected()+")")
		}
	}
	return list
}
