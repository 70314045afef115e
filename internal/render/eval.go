package render

import "github.com/steelyard/steelyard/internal/app"

// Eval lays out a formula's distribution.
func Eval(p *Page, r *app.EvalResult) {
	switch {
	case r.Symbols != nil:
		p.Lead("%s is %s.", r.Formula, statText(app.Stat{Symbols: r.Symbols}))
	case len(r.Outcomes) == 1:
		p.Lead("%s is %s.", r.Formula, precise(r.Mean))
	case len(r.Outcomes) == 2 && r.Min == 0 && r.Max == 1:
		p.Lead("%s is true (1) %s of the time: its mean is %s.", r.Formula, Percent(r.Mean), precise(r.Mean))
	default:
		spread(p, r)
	}
	for _, note := range r.Notes {
		p.Line("%s", note)
	}
}

func spread(p *Page, r *app.EvalResult) {
	const mostListed = 32 // outcomes that each get a row
	p.Lead("%s averages %s, from %s to %s.", r.Formula, precise(r.Mean), precise(r.Min), precise(r.Max))
	p.Line("The median is %s, the standard deviation %s, and the middle 90%% runs from %s to %s.",
		Number(r.Percentiles.P50), Number(r.Deviation), Number(r.Percentiles.P5), Number(r.Percentiles.P95))
	p.Gap()
	if len(r.Outcomes) <= mostListed {
		p.bins(binned(r.Outcomes, func(value float64) float64 { return value }))
	} else {
		p.Histogram(r.Outcomes, 20)
	}
}
