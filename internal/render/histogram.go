package render

import (
	"math"
	"slices"
	"strings"

	"github.com/steelyard/steelyard/internal/dist"
)

// Bar draws a share, from 0 to 1, of a width in columns.
func Bar(share float64, width int) string {
	eighths := int(math.Round(min(1, max(0, share)) * float64(8*width)))
	return strings.Repeat("█", eighths/8) + []string{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"}[eighths%8]
}

// A bin is the outcomes from low to high.
type bin struct{ low, high, p float64 }

// Histogram draws a distribution in at most about rows rows. Thin tails share a row.
func (p *Page) Histogram(d dist.Dist, rows int) { p.bins(binned(d, placer(d, rows))) }

func (p *Page) bins(bins []bin) {
	tallest, total := 0.0, 0.0
	for _, b := range bins {
		tallest, total = max(tallest, b.p), total+b.p
	}
	sheet := &Sheet{}
	for _, b := range bins {
		sheet.Add(Figure(Range(b.low, b.high)), Chance(b.p/total), Text(Bar(b.p/tallest, 40)).In(Accent))
	}
	p.Table(sheet)
}

// binned joins the outcomes to which place gives the same number.
func binned(d dist.Dist, place func(value float64) float64) []bin {
	var bins []bin
	for i, o := range d {
		if i == 0 || place(o.Value) != place(d[i-1].Value) {
			bins = append(bins, bin{low: o.Value})
		}
		last := &bins[len(bins)-1]
		last.high, last.p = o.Value, last.p+o.P
	}
	return bins
}

// placer returns what numbers the bins: they are of one round width, but for a bin for each tail.
func placer(d dist.Dist, rows int) func(value float64) float64 {
	const tail = 0.005
	low, high := d.Percentile(tail), d.Percentile(1-tail)
	width := roundWidth(high/float64(rows) - low/float64(rows))
	if !slices.ContainsFunc(d, func(o dist.Outcome) bool { return o.Value != math.Trunc(o.Value) }) {
		if whole := math.Ceil((high - low + 1) / float64(rows)); whole <= 4 {
			width = whole
		}
	}
	number := func(value float64) float64 { return math.Floor(value/width + 1e-9) }
	return func(value float64) float64 { return min(number(high)+1, max(number(low)-1, number(value))) }
}

// roundWidth returns the least of 1, 2 or 5 times a power of ten that is at least width.
func roundWidth(width float64) float64 {
	if width <= 0 {
		return 1
	}
	unit := math.Pow10(int(math.Floor(math.Log10(width))))
	for _, step := range []float64{1, 2, 5} {
		if step*unit >= width {
			return step * unit
		}
	}
	return 10 * unit
}
