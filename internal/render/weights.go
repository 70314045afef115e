package render

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/steelyard/steelyard/internal/app"
	"github.com/steelyard/steelyard/internal/balance"
	"github.com/steelyard/steelyard/internal/rules"
)

// Weights lays out what each stat is worth. With inFull, each stat's curve is plotted and listed.
func Weights(p *Page, r *app.WeightsResult, inFull bool) {
	stats := slices.DeleteFunc(slices.Clone(r.Stats), func(s app.StatWeight) bool { return s.Idle })
	weightsLead(p, r, stats)
	often := Percent(r.Base.Win) + " of the time"
	if r.Base.WinMargin > 0 && (r.Base.Win == 0 || r.Base.Win == 1) {
		often = either(r.Base.Win == 0, "in no sample", "in every sample")
	}
	p.Line("As it stands, %s is won %s, in %s rounds.", cmp.Or(r.Title, r.Fight), often, Fixed(r.Base.Rounds, 1))
	played(p, r.Played)
	p.Gap()
	s := &Sheet{Columns: []string{"stat", "now", "step", "win", "rounds", hpName(r), "win over the range", "room"}}
	for _, stat := range stats {
		s.Add(
			Text(stat.Name), Figure(either(stat.Samples > 0, "~", "")+statValue(stat, stat.Value)), Figure(signed(stat.Step, statValue(stat, math.Abs(stat.Step)))),
			winChange(stat.Worth), Figure(shift(stat.Worth.Rounds, 2)), Figure(shift(hpLeft(r, stat.Worth), hpPlaces(r))),
			Text(sparkline(stat)), room(stat),
		)
	}
	if len(stats) > 0 {
		p.Table(s)
	}
	p.Gap()
	for _, stat := range stats {
		weightFeatures(p, stat, inFull)
	}
	idleStats(p, r.Stats)
	for _, stat := range stats {
		if inFull {
			weightCurve(p, r, stat)
		}
	}
	p.Gap()
	p.Say(Faint, "Changes are to the left side's odds; win is in percentage points. %s %s", weightsMethod(r),
		either(r.Ties == "left", "Equal initiatives go to the left side.", "Equal initiatives go by a coin."))
	if slices.ContainsFunc(stats, func(s app.StatWeight) bool { return s.Samples > 0 }) {
		p.Say(Faint, "~ is a sampled mean, of a stat with too many outcomes to list.")
	}
}

func weightsMethod(r *app.WeightsResult) string {
	if r.Fights > 0 {
		return "Up to " + Count(float64(r.Fights), "fight") + " a point, on shared seeds; ± is a 95% interval. An effect on under " +
			twoDigits(100*r.Unseen) + "% of fights could be missed."
	}
	sampled := 0.0
	for _, stat := range r.Stats {
		for _, point := range stat.Curve {
			sampled += either(point.WinMargin > 0, 1.0, 0)
		}
	}
	if sampled > 0 {
		return "Exact, but for " + Count(sampled, "sampled point") + " of the curves."
	}
	return "Exact at each value tried."
}

// idleStats tells those that cannot matter from those that were not seen to.
func idleStats(p *Page, stats []app.StatWeight) {
	var unread, unseen []string
	for _, stat := range stats {
		if stat.Unread {
			unread = append(unread, stat.Name)
		} else if stat.Idle {
			unseen = append(unseen, stat.Name+" ("+curveRange(stat)+")")
		}
	}
	if unread != nil {
		p.Line("No effect on this fight, since nothing in it reads %s: %s.", either(len(unread) == 1, "the stat", "them"), strings.Join(unread, ", "))
	}
	if unseen != nil {
		p.Line("No effect was found over the values tried: %s.", strings.Join(unseen, ", "))
	}
}

func curveRange(stat app.StatWeight) string {
	return statValue(stat, stat.Curve[0].Value) + ".." + statValue(stat, stat.Curve[len(stat.Curve)-1].Value)
}

// weightFeatures gives a line to the plateau that a stat is on and to each dip, and one to the other breakpoints and plateaus: those ahead, or all.
func weightFeatures(p *Page, stat app.StatWeight, inFull bool) {
	odds := func(f app.WeightFeature) string {
		return "the win goes from " + Percent(f.FromWin) + " to " + Percent(f.ToWin)
	}
	var others []string
	for i := 0; i < len(stat.Features); i++ {
		f := stat.Features[i]
		from, to := statValue(stat, f.From), statValue(stat, f.To)
		isOnIt := f.Kind == balance.Plateau && (stat.Value-f.From)*(f.To-stat.Value) >= 0
		next := stat.Features[min(i+1, len(stat.Features)-1)]
		switch {
		case isOnIt && next.Kind == balance.Breakpoint && next.From == f.To:
			p.Say(Warning, "%s does nothing until %s, where %s.", stat.Name, statValue(stat, next.To), odds(next))
			i++
		case isOnIt && stat.Value != f.To:
			p.Say(Warning, "%s leaves the odds as they are from %s to %s.", stat.Name, from, to)
		case f.Kind == balance.Dip:
			p.Say(Warning, "%s harms from %s to %s: %s.", stat.Name, from, to, odds(f))
		case !inFull && (f.To-stat.Value)*stat.Step <= 0:
		case f.Kind == balance.Breakpoint:
			others = append(others, tied("a breakpoint at "+to+" ("+Percent(f.FromWin)+" → "+Percent(f.ToWin)+")"))
		case inFull || next.Kind != balance.Breakpoint || next.From != f.To:
			others = append(others, tied("a plateau from "+from+" to "+to))
		}
	}
	const most = 3
	if len(others) > most && !inFull {
		others = append(others[:most-1], Number(float64(len(others)-most+1))+" more")
	}
	if others != nil {
		p.Line("%s has %s.", stat.Name, List(others))
	}
}

func weightsLead(p *Page, r *app.WeightsResult, stats []app.StatWeight) {
	switch {
	case len(stats) > 0:
	case slices.ContainsFunc(r.Stats, func(s app.StatWeight) bool { return !s.Unread }):
		p.Lead("No effect of these stats of %s on this fight was found.", r.Creature)
		return
	default:
		p.Lead("None of these stats of %s changes this fight.", r.Creature)
		return
	}
	best := stats[0]
	if best.Best != nil {
		best.Step, best.Worth = best.Best.Value-best.Value, best.Best.Change
	}
	step := signed(best.Step, statValue(best, math.Abs(best.Step))) + " " + best.Name
	worth := Fixed(math.Abs(100*best.Worth.Win), 1) + " points of win chance"
	if harms := (best.Worth.Win < 0) == (r.Side == "left"); harms && math.Abs(best.Worth.Win) >= 0.0005 {
		worth = "-" + worth
	}
	switch decided := (r.Base.Win > 0.995 || r.Base.Win < 0.005) && math.Abs(best.Worth.Win) < 0.01; {
	case decided && len(r.Stats) == 1:
		p.Lead("For %s, %s does not turn this fight, which is already decided.", r.Creature, step)
	case decided:
		p.Lead("For %s, %s does most, going by hit points and rounds, since this fight is already decided.", r.Creature, step)
	case math.Abs(best.Worth.Win) < 0.0005 && len(r.Stats) > 1:
		p.Lead("For %s, one step of any of these stats leaves the chance to win as it is.", r.Creature)
	case best.Best != nil && len(r.Stats) > 1:
		p.Lead("For %s, %s is worth most for its size: %s.", r.Creature, step, worth)
	case len(r.Stats) == 1:
		p.Lead("For %s, %s is worth %s.", r.Creature, step, worth)
	default:
		p.Lead("For %s, %s is worth most: %s.", r.Creature, step, worth)
	}
	weightCaps(p, stats)
}

func weightCaps(p *Page, stats []app.StatWeight) {
	var capped, refused []string
	for _, stat := range stats {
		if isRefused(stat) {
			refused = append(refused, stat.Name+" at "+statValue(stat, stat.TriedTo))
		} else if stat.CappedAt != nil {
			capped = append(capped, stat.Name+" at "+statValue(stat, *stat.CappedAt))
		}
	}
	if capped != nil {
		p.Line("More stops mattering for %s.", List(capped))
	}
	if refused != nil {
		p.Line("The rules end for %s: a formula or a table fails past that.", List(refused))
	}
	if capped == nil && refused == nil {
		p.Line("Nothing here runs out of room: more still changes the fight at the end of each range.")
	}
}

func isRefused(stat app.StatWeight) bool {
	return stat.CappedAt != nil && *stat.CappedAt == stat.TriedTo
}

func statValue(stat app.StatWeight, value float64) string {
	if stat.Percent {
		return Number(100*value) + "%"
	}
	return Number(value)
}

func signed(value float64, size string) string {
	if value < 0 {
		return "-" + size
	}
	return "+" + size
}

// shift writes a change with its sign, or as 0 if it rounds to nothing.
func shift(value float64, places int) string {
	if size := Fixed(math.Abs(value), places); strings.Trim(size, "0.") != "" {
		return signed(value, size)
	}
	return "0"
}

// winChange is a change in the chance to win, in points. It is faint if it could be noise.
func winChange(change app.Outlook) Cell {
	text := shift(100*change.Win, 1)
	if change.WinMargin > 0 {
		text += " ± " + Fixed(max(0.1, 100*change.WinMargin), 1)
	}
	if math.Abs(change.Win) <= change.WinMargin {
		return Figure(text).In(Faint)
	}
	return Figure(text)
}

// A fight that is all but always lost is told by what the foes have left.
func isHopeless(r *app.WeightsResult) bool { return r.Base.Win < 0.005 }

func hpName(r *app.WeightsResult) string {
	if isHopeless(r) {
		return "foe's hp"
	}
	return "hp left"
}

func hpLeft(r *app.WeightsResult, o app.Outlook) float64 {
	if isHopeless(r) {
		return *o.FoeHPLeft
	}
	return *o.HPLeft
}

func hpPlaces(r *app.WeightsResult) int {
	if hpLeft(r, r.Base) >= 200 {
		return 0
	}
	return 1
}

func room(stat app.StatWeight) Cell {
	tried := "; tried to " + statValue(stat, stat.TriedTo)
	switch {
	case isRefused(stat):
		return Text("the rules end at " + statValue(stat, stat.TriedTo)).In(Warning)
	case stat.CappedAt != nil && (*stat.CappedAt-stat.Value)*stat.Step <= 0:
		return Text("capped already" + tried).In(Warning)
	case stat.CappedAt != nil:
		return Text("capped at " + statValue(stat, *stat.CappedAt) + tried).In(Warning)
	case stat.WonAt != nil && (*stat.WonAt-stat.Value)*stat.Step > 0:
		return Text("no cap; won by " + statValue(stat, *stat.WonAt))
	}
	return Text("no cap")
}

// sparkline draws the chance to win at up to ten of a curve's points, between the ends of its range.
func sparkline(stat app.StatWeight) string {
	const most = 10
	bars, points := []rune("▁▂▃▄▅▆▇█"), rules.Spread(stat.Curve, most)
	marks := make([]rune, len(points))
	for i, point := range points {
		marks[i] = bars[min(len(bars)-1, int(point.Win*float64(len(bars))))]
	}
	return column{width: most}.pad(string(marks)) + " " + curveRange(stat)
}

func weightCurve(p *Page, r *app.WeightsResult, stat app.StatWeight) {
	p.Heading("%s", stat.Name)
	s := &Sheet{Columns: []string{stat.Name, "win", "change", "a step", "rounds", hpName(r), ""}}
	var x, wins, rounds []float64
	for i, point := range stat.Curve {
		x, wins, rounds = append(x, point.Value), append(wins, point.Win), append(rounds, point.Rounds)
		perStep, note := Cell{}, ""
		if next := i + int(math.Copysign(1, stat.Step)); next >= 0 && next < len(stat.Curve) {
			perStep = Figure(shift(100*(stat.Curve[next].Win-point.Win)/(stat.Curve[next].Value-point.Value)*stat.Step, 1))
		}
		switch {
		case point.Value == stat.Value:
			note = "now"
		case stat.CappedAt != nil && point.Value == *stat.CappedAt:
			note = "capped"
		}
		s.Add(Figure(statValue(stat, point.Value)), Chance(point.Win), winChange(point.Change), perStep,
			Figure(Fixed(point.Rounds, 1)), Figure(Fixed(hpLeft(r, point.Outlook), hpPlaces(r))), Text(note).In(Accent))
	}
	if len(x) >= 3 {
		p.oddsCurve(stat.Name, x, wins, rounds)
		p.Gap()
	}
	p.Table(s)
}

// WeightsSheets returns every point of every curve, and with summary, first a row for each stat.
func WeightsSheets(r *app.WeightsResult, summary bool) []*Sheet {
	optional := func(value *float64) Cell {
		if value == nil {
			return Cell{}
		}
		return Value(*value)
	}
	steps := &Sheet{Name: "weights", Columns: []string{"stat", "value", "step", "win_change", "win_margin", "rounds_change", "hp_left_change", "capped_at", "won_at"}}
	curves := &Sheet{Name: "curves", Columns: []string{"stat", "value", "win", "rounds", "hp_left", "foe_hp_left", "win_change", "win_margin", "rounds_change", "rounds_margin"}}
	for _, stat := range r.Stats {
		w := stat.Worth
		steps.Add(Text(stat.Name), Value(stat.Value), Value(stat.Step), Chance(w.Win), Chance(w.WinMargin), Value(w.Rounds), optional(w.HPLeft), optional(stat.CappedAt), optional(stat.WonAt))
		for _, point := range stat.Curve {
			c := point.Change
			curves.Add(Text(stat.Name), Value(point.Value), Chance(point.Win), Value(point.Rounds), optional(point.HPLeft), optional(point.FoeHPLeft), Chance(c.Win), Chance(c.WinMargin), Value(c.Rounds), Value(c.RoundsMargin))
		}
	}
	if summary {
		return []*Sheet{steps, curves}
	}
	return []*Sheet{curves}
}
