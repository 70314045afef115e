package rules

import (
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

// ParseLevels is [ParseRange] for a range whose values will all be visited.
func ParseLevels(text diag.Span) (Range, error) {
	r, err := ParseRange(text)
	if err == nil && r.count() > MaxLevels {
		err = text.Errorf("this range has more than the limit of %d values: give it a step, as in 1..100000:100", MaxLevels)
	}
	return r, err
}

func (l *loader) levels(n *yamltree.Node) *Range {
	text, at := l.word(n)
	if text == "" {
		return nil
	}
	r, err := ParseLevels(at.Embed(text).All())
	if l.errs.Add(err); err != nil {
		return nil
	}
	return &r
}
