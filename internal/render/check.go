package render

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/steelyard/steelyard/internal/app"
	"github.com/steelyard/steelyard/internal/balance"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/rules"
)

var (
	verdictMet    = balance.Met.String()
	verdictClose  = balance.TooClose.String()
	verdictMissed = balance.Missed.String()

	verdictCells = map[string]Cell{
		verdictMet: Text("met").In(Good), verdictClose: Text("close").In(Warning), verdictMissed: Text("MISSED").In(Bad),
	}
	unprovedCell = Text("unproved").In(Warning)
)

// Check lays out the verdicts on a ruleset's goals, and then each level that is not met, or with all, every level.
func Check(p *Page, r *app.CheckResult, all bool) {
	if len(r.Goals) == 0 {
		p.Lead("%s has no goals. docs/goals.md shows how to write them.", r.Ruleset)
		return
	}
	p.Lead("%s.", goalTally(r.Goals))
	p.Gap()
	goalTable(p, r.Goals, nil)
	sampledGoals(p, r.Goals)
	goalDetails(p, r.Goals, all)
}

// sampledGoals says which verdicts rest on rolls of a value, or on an extreme that sampling may have fallen short of.
func sampledGoals(p *Page, goals []app.CheckedGoal) {
	for _, g := range goals {
		rolls := 0
		for _, band := range g.Bands {
			unseen := 0.0
			for _, r := range band.Readings {
				unseen, rolls = max(unseen, r.Unseen), max(rolls, r.Rolls)
			}
			if unseen > 0 && band.Verdict == verdictMet {
				p.Say(Faint, "  %s: %s is only the furthest that came up. Up to %s%% of %s may go beyond it.",
					g.Name, band.Measure, twoDigits(100*unseen), either(g.Fight == "", "rolls", "fights"))
			}
		}
		if rolls > 0 {
			p.Say(Faint, "  %s: sampled from %s, since it has too many outcomes to list.", g.Name, Count(float64(rolls), "roll"))
		}
	}
}

func goalTally(goals []app.CheckedGoal) string {
	count, unsure := map[string]int{}, "too close to call"
	for _, g := range goals {
		if count[g.Verdict]++; slices.ContainsFunc(g.Bands, isUnproved) {
			unsure = "not proved"
		}
	}
	are := func(n int) string { return map[bool]string{true: "is", false: "are"}[n == 1] }
	switch {
	case len(goals) == 1:
		return "The goal is " + map[string]string{verdictMet: "met", verdictClose: unsure, verdictMissed: "missed"}[goals[0].Verdict]
	case count[verdictMet] == 2 && len(goals) == 2:
		return "Both goals are met"
	case count[verdictMet] == len(goals):
		return fmt.Sprintf("All %d goals are met", len(goals))
	case count[verdictMissed] == 0:
		return fmt.Sprintf("No goal is missed, but %d of %d %s %s", count[verdictClose], len(goals), are(count[verdictClose]), unsure)
	}
	return fmt.Sprintf("%d of %d goals %s missed", count[verdictMissed], len(goals), are(count[verdictMissed]))
}

// goalTable gives each band a row. before, if it is not nil, is the same goals at an earlier time.
func goalTable(p *Page, goals, before []app.CheckedGoal) {
	sheet := &Sheet{Columns: []string{"", "goal", "levels", "measure", "was", "is", "wanted"}}
	for i, g := range goals {
		for j, band := range g.Bands {
			var name, levels, was Cell
			if first, last := band.Readings[0].Level, band.Readings[len(band.Readings)-1].Level; j == 0 && first != nil {
				levels = Figure(Range(*first, *last))
			}
			if j == 0 {
				name = Text(g.Name)
			}
			if before != nil {
				was = Figure(valuesText(before[i].Bands[j])).In(Faint)
			}
			sheet.Add(either(isUnproved(band), unprovedCell, verdictCells[band.Verdict]), name, levels, Text(band.Measure), was, Figure(valuesText(band)), Text(wantedText(band)))
		}
	}
	p.Table(sheet.WithoutEmptyColumns())
}

func goalDetails(p *Page, goals []app.CheckedGoal, all bool) {
	for _, g := range goals {
		if g.Verdict == verdictMet && !all {
			continue
		}
		p.Heading("%s (%s:%d): %s", g.Name, g.File, g.Line, cmp.Or(g.Fight, g.Value))
		for _, band := range g.Bands {
			if band.Verdict != verdictMet {
				p.Line("  %s", missText(band))
			}
			if levelled := len(band.Readings) > 1; all || levelled && band.Verdict != verdictMet {
				readingTable(p, band, all)
			}
		}
	}
}

func readingTable(p *Page, band app.CheckedBand, all bool) {
	const most = 10
	shown := band.Readings
	if !all {
		shown = slices.DeleteFunc(slices.Clone(shown), func(r app.BandReading) bool { return r.Verdict == verdictMet })
		if len(shown) == 1 || len(shown) > most {
			return // the sentence has said it
		}
	}
	sheet := &Sheet{Columns: []string{"", "level", band.Measure, "wanted", "off by", "fights"}}
	for _, r := range shown {
		var level, off, fights Cell
		if r.Level != nil {
			level = Value(*r.Level)
		}
		if r.Off != 0 {
			off = Text(offText(band, r))
		}
		if r.Fights > 0 {
			fights = Value(float64(r.Fights)).In(Faint)
		}
		sheet.Add(either(r.Unproved, unprovedCell, verdictCells[r.Verdict]), level, Figure(readingText(band, r)), Text(bandText(band, r)), off, fights)
	}
	p.Table(sheet.WithoutEmptyColumns())
}

// missText says by how much a band is missed at its worst, or that it is too close to call, and at which levels.
func missText(band app.CheckedBand) string {
	var levels []float64
	var worst *app.BandReading
	for i, r := range band.Readings {
		if r.Verdict != band.Verdict {
			continue
		}
		if worst == nil || math.Abs(r.Off) > math.Abs(worst.Off) {
			worst = &band.Readings[i]
		}
		if r.Level != nil {
			levels = append(levels, *r.Level)
		}
	}
	text := fmt.Sprintf("%s is %s", band.Measure, readingText(band, *worst))
	if worst.Level != nil {
		text += " at level " + formula.Format(*worst.Level)
	}
	switch {
	case isForbidden(band):
		text = cmp.Or(strings.Join(worst.Findings, " "), "A search found none, but cannot rule one out.")
		text = band.Measure + " is forbidden. " + text
	case worst.Unproved:
		text += fmt.Sprintf(" under the best play that was found. A search cannot prove that best play is within %s.", bandText(band, *worst))
	case band.Verdict == verdictMissed:
		text += fmt.Sprintf(": %s for %s.", offText(band, *worst), bandText(band, *worst))
		text += either(worst.AtLeast, " That is the best play that was found, and better play may win more.", "")
	default:
		text += fmt.Sprintf(" after %s: too close to call for %s.", either(worst.Rolls > 0, Count(float64(worst.Rolls), "roll"), Count(float64(worst.Fights), "fight")), bandText(band, *worst))
	}
	if len(levels) > 1 || len(levels) > 0 && isForbidden(band) {
		text += " It is " + map[string]string{verdictMissed: "missed", verdictClose: either(worst.Unproved, "unproved", "close")}[band.Verdict] + " at " + balance.Spans("level", levels) + "."
	}
	return text
}

func isForbidden(band app.CheckedBand) bool { return slices.Contains(rules.FindingKinds, band.Measure) }

// isUnproved reports whether all that keeps a band from being met is that a search proves nothing.
func isUnproved(band app.CheckedBand) bool {
	return band.Verdict == verdictClose && !slices.ContainsFunc(band.Readings, func(r app.BandReading) bool { return r.Verdict == verdictClose && !r.Unproved })
}

// measureText writes a number with as many digits as tell it from the ends of its band.
func measureText(band app.CheckedBand, r app.BandReading, value float64) string {
	plain, scale, suffix := Number, 1.0, ""
	if band.Percent {
		plain, scale, suffix = func(p float64) string { return Fixed(100*p, 1) + "%" }, 100, "%"
		if value >= 0 && value <= 1 {
			plain = Percent
		}
	}
	if band.Measure == rules.MeasureRounds {
		plain = func(rounds float64) string { return Fixed(rounds, 1) }
	}
	text := plain(value)
	for _, end := range []*float64{r.Low, r.High} {
		if r.Off != 0 && end != nil && value != *end && text == plain(*end) {
			places := 1 - int(math.Floor(math.Log10(math.Abs(value-*end)*scale)))
			return Decimals(value*scale, min(12, max(2, places))) + suffix
		}
	}
	return text
}

func readingText(band app.CheckedBand, r app.BandReading) string {
	text := measureText(band, r, r.Value)
	switch {
	case r.Margin > 0 && band.Percent:
		return text + " ± " + twoDigits(100*r.Margin)
	case r.Margin > 0:
		return text + " ± " + twoDigits(r.Margin)
	}
	return text
}

func twoDigits(x float64) string {
	return Decimals(x, min(12, max(0, 1-int(math.Floor(math.Log10(x))))))
}

func offText(band app.CheckedBand, r app.BandReading) string {
	amount := twoDigits(math.Abs(r.Off))
	if band.Percent {
		amount = twoDigits(100*math.Abs(r.Off)) + " points"
	}
	if r.Off < 0 {
		return amount + " too low"
	}
	return amount + " too high"
}

// valuesText gives the lowest and highest of a band's readings.
func valuesText(band app.CheckedBand) string {
	byValue := func(a, b app.BandReading) int { return cmp.Compare(a.Value, b.Value) }
	lowest, highest := slices.MinFunc(band.Readings, byValue), slices.MaxFunc(band.Readings, byValue)
	return strings.Join(slices.Compact([]string{measureText(band, lowest, lowest.Value), measureText(band, highest, highest.Value)}), " to ")
}

// bandText writes a band as a ruleset would. An end that a formula has given endless digits is rounded.
func bandText(band app.CheckedBand, r app.BandReading) string {
	end := func(value *float64) string {
		switch {
		case value == nil:
			return ""
		case band.Percent && isShort(100**value):
			return formula.Format(100**value) + "%"
		case isShort(*value) && !band.Percent:
			return formula.Format(*value)
		}
		return measureText(band, app.BandReading{}, *value)
	}
	return end(r.Low) + ".." + end(r.High)
}

func isShort(x float64) bool {
	const digits = 6
	return len(strings.Trim(formula.Format(x), "-0.")) <= digits+1
}

func wantedText(band app.CheckedBand) string {
	first, last := bandText(band, band.Readings[0]), bandText(band, band.Readings[len(band.Readings)-1])
	switch {
	case isForbidden(band):
		return "none"
	case first != last:
		return first + " → " + last
	case slices.ContainsFunc(band.Readings, func(r app.BandReading) bool { return bandText(band, r) != first }):
		return "by level"
	}
	return first
}
