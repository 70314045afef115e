package render

import (
	"math"
	"slices"
)

// oddsCurve plots the chance to win, on a closer scale if it moves little, or the rounds if it hardly moves at all.
func (p *Page) oddsCurve(name string, x, wins, rounds []float64) {
	plot := Plot{XName: "win by " + name}
	y := wins
	switch spread := slices.Max(wins) - slices.Min(wins); {
	case spread >= 0.3:
		plot.Percent = true
	case spread >= 0.02:
		plot.XName, y = "win % by "+name, make([]float64, len(wins))
		for i, win := range wins {
			y[i] = 100 * win
		}
	case slices.Max(rounds) >= 1.05*slices.Min(rounds):
		plot.XName, y = "rounds by "+name, rounds
	default:
		return
	}
	plot.X, y = evenlySpaced(x, y)
	plot.Series = []Series{{Y: y}}
	p.Plot(plot)
}

// evenlySpaced joins points by straight lines, and samples those on an axis whose ticks are round numbers.
func evenlySpaced(x, y []float64) (evenX, evenY []float64) {
	const pointsPerTick = 11 // a prime, so that the plot finds no other count of ticks that fits
	first, last := x[0], x[len(x)-1]
	ticks := func(tick float64) float64 { return math.Ceil(last/tick-1e-9) - math.Floor(first/tick+1e-9) }
	tick := roundWidth((last - first) / 8)
	if ticks(tick) > 8 {
		tick = roundWidth(1.5 * tick)
	}
	for i := range int(ticks(tick))*pointsPerTick + 1 {
		at := (math.Floor(first/tick+1e-9) + float64(i)/pointsPerTick) * tick
		above, _ := slices.BinarySearch(x, at)
		above = min(len(x)-1, max(1, above))
		height := y[above-1] + (y[above]-y[above-1])*min(1, max(0, (at-x[above-1])/(x[above]-x[above-1])))
		if slack := tick / pointsPerTick / 2; at < first-slack || at > last+slack {
			height = math.NaN()
		}
		evenX, evenY = append(evenX, at), append(evenY, height)
	}
	return evenX, evenY
}
