package render

import (
	"math"
	"strings"

	"github.com/guptarohit/asciigraph"

	"github.com/steelyard/steelyard/internal/diag"
)

// A Plot is lines over one evenly spaced axis.
type Plot struct {
	XName   string
	X       []float64
	Series  []Series
	Percent bool // the values are chances, and the scale runs from 0% to 100%
}

// A Series is one line of a plot, with a value for each X. NaN leaves a gap.
type Series struct {
	Name string
	Y    []float64
}

var seriesColours = []asciigraph.AnsiColor{
	asciigraph.Teal, asciigraph.Olive, asciigraph.Purple, asciigraph.Green, asciigraph.Red, asciigraph.Blue,
}

// Plot draws a plot, unless it has fewer than two points. Without colour, each series is drawn by itself.
func (p *Page) Plot(plot Plot) {
	if len(plot.X) < 2 || len(plot.Series) == 0 {
		return
	}
	if len(plot.Series) > 1 && (!p.Colour || len(plot.Series) > len(seriesColours)) {
		for _, series := range plot.Series {
			p.Gap()
			p.Line("  %s", series.Name)
			p.Plot(Plot{plot.XName, plot.X, []Series{series}, plot.Percent})
		}
		return
	}
	const width, height = 72, 10
	var data [][]float64
	var names []string
	known := false
	for _, series := range plot.Series {
		data, names = append(data, append([]float64(nil), series.Y...)), append(names, diag.Printable(series.Name))
		for _, y := range series.Y {
			known = known || !math.IsNaN(y)
		}
	}
	if !known {
		return
	}
	options := []asciigraph.Option{asciigraph.Width(width), asciigraph.Height(height), asciigraph.YAxisValueFormatter(Number)}
	if plot.Percent {
		options = append(options, asciigraph.LowerBound(0), asciigraph.UpperBound(1),
			asciigraph.YAxisValueFormatter(func(y float64) string { return Fixed(100*y, 0) + "%" }))
	}
	if p.Colour {
		options = append(options, asciigraph.SeriesColors(seriesColours[:len(data)]...))
	}
	if len(data) > 1 {
		options = append(options, asciigraph.SeriesLegends(names...))
	}
	options = append(options, asciigraph.XAxisRange(plot.X[0], plot.X[len(plot.X)-1]), asciigraph.XAxisTickCount(tickCount(len(plot.X))),
		asciigraph.XAxisValueFormatter(Number), asciigraph.Caption(diag.Printable(plot.XName)))
	for line := range strings.Lines(asciigraph.PlotMany(data, options...)) {
		p.add(" " + strings.TrimSuffix(line, "\n"))
	}
}

// tickCount returns a number of evenly spaced ticks that all fall on points.
func tickCount(points int) int {
	for gaps := 8; gaps > 1; gaps-- {
		if (points-1)%gaps == 0 {
			return gaps + 1
		}
	}
	return 2
}
