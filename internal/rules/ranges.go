package rules

import (
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/yamltree"
)

// A Range is the numbers from Low to High, both included.
type Range struct {
	Low, High float64
	Step      float64 // 0 if none was given
}

// Values lists the range in its steps, or in steps of 1.
func (r Range) Values() []float64 {
	step := r.step()
	values := make([]float64, int(r.count()))
	for i := range values {
		values[i] = r.Low + float64(float64(i)*step)
	}
	return values
}

// Spread lists at most some of the values, evenly spaced from the first to the last.
func Spread[T any](values []T, most int) []T {
	some := make([]T, min(most, len(values)))
	for i := range some {
		some[i] = values[i*(len(values)-1)/max(1, len(some)-1)]
	}
	return some
}

func (r Range) step() float64 {
	if r.Step == 0 {
		return 1
	}
	return r.Step
}

func (r Range) count() float64 { return formula.Floor((r.High-r.Low)/r.step()) + 1 }

// cutSpan splits a span around the first separator.
func cutSpan(s diag.Span, separator string) (before, after diag.Span, found bool) {
	at := strings.Index(s.Text(), separator)
	if at < 0 {
		return trimmed(s), s.Source.Span(s.End, s.End), false
	}
	return trimmed(s.Source.Span(s.Start, s.Start+at)), trimmed(s.Source.Span(s.Start+at+len(separator), s.End)), true
}

// ParseRange reads 5, 1..39, or with a step, 10..160:10. It does not limit how many values there are.
func ParseRange(text diag.Span) (Range, error) {
	if strings.Contains(text.Text(), ",") {
		return Range{}, text.Errorf("write one range here, without commas: 1..39, or with a step, 10..160:10")
	}
	var errs diag.List
	number := func(s diag.Span) float64 {
		value, err := ParseNumber(s.Embed(s.Text()))
		errs.Add(err)
		return value
	}
	ends, step, stepped := cutSpan(text, ":")
	low, high, isRange := cutSpan(ends, "..")
	if !isRange && strings.LastIndexByte(low.Text(), '-') > 0 || isRange && (low.Text() == "" || high.Text() == "" || high.Text()[0] == '.') {
		return Range{}, text.Errorf("write a range with two dots, as in 1..39, or with a step, 10..160:10")
	}
	if !isRange {
		high = low
	}
	r := Range{Low: number(low), High: number(high)}
	if stepped {
		r.Step = number(step)
	}
	switch {
	case len(errs) > 0:
		return r, errs.Err()
	case r.High < r.Low:
		return r, text.Errorf("this range is empty: write the lower end first, as in %s..%s", high.Text(), low.Text())
	case stepped && r.Step <= 0:
		return r, step.Errorf("a step must be above 0")
	}
	return r, nil
}

// Ranges are the parts of a list such as 1..5,10,20.
type Ranges []Range

// Values lists those of every range, in rising order and once each.
func (ranges Ranges) Values() []float64 {
	var values []float64
	for _, r := range ranges {
		for _, value := range r.Values() {
			if math.Abs(value) < r.step()*1e-9 {
				value = 0
			}
			values = append(values, formula.Tidy(value))
		}
	}
	slices.Sort(values)
	return slices.Compact(values)
}

// Contain reports whether a value is between the ends of a range, and on its step if it has one.
func (ranges Ranges) Contain(value float64) bool {
	return slices.ContainsFunc(ranges, func(r Range) bool {
		steps := (value - r.Low) / r.step()
		return r.Low <= value && value <= r.High && (r.Step == 0 || math.Abs(steps-math.Round(steps)) < 1e-9)
	})
}

// SplitList cuts text at its commas, and drops the empty parts.
func SplitList(text diag.Span) []diag.Span {
	var parts []diag.Span
	for more := true; more; {
		var part diag.Span
		if part, text, more = cutSpan(text, ","); part.Text() != "" {
			parts = append(parts, part)
		}
	}
	return parts
}

// thousands is what would make the list 0..1 and 0 of 0..1,000.
var thousands = regexp.MustCompile(`\d,0\d\d`)

// ParseRanges reads numbers and ranges between commas, up to a limit on their values.
// step, which may be nil, gives the step of a range that has none.
func ParseRanges(text diag.Span, limit int, step func(Range) float64) (Ranges, error) {
	if thousands.MatchString(text.Text()) {
		return nil, text.Errorf("a comma makes a list here: write numbers without separators, as in 1000")
	}
	var ranges Ranges
	count := 0.0
	for _, part := range SplitList(text) {
		r, err := ParseRange(part)
		if err != nil {
			return nil, err
		}
		if r.Step == 0 && step != nil {
			r.Step = step(r)
		}
		if count += r.count(); !(count <= float64(limit)) {
			return nil, tooManyValues(part, limit)
		}
		ranges = append(ranges, r)
	}
	if ranges == nil {
		return nil, text.Errorf("this range is empty: write it as 1..30, with a step as 10..160:10, or as a list, 1,10,20")
	}
	return ranges, nil
}

func tooManyValues(text diag.Span, limit int) error {
	return text.Errorf("this range has more than the limit of %d values: give it a larger step, as in 1..100000:1000", limit)
}

// ParseLevels reads levels as 1..30, 10..160:10 or 1,10,20.
func ParseLevels(text diag.Span) (Ranges, error) { return ParseRanges(text, MaxLevels, nil) }

// LevelValues lists the levels in a request's field.
func LevelValues(field, text string) ([]float64, error) {
	ranges, err := ParseLevels(diag.NewSource(field, text).All())
	return ranges.Values(), err
}

func (l *loader) levels(n *yamltree.Node) *Range {
	text, at := l.word(n)
	if text == "" {
		return nil
	}
	span := at.Embed(text).All()
	r, err := ParseRange(span)
	if err == nil && r.count() > MaxLevels {
		err = tooManyValues(span, MaxLevels)
	}
	if l.errs.Add(err); err != nil {
		return nil
	}
	return &r
}
