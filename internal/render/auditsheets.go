package render

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/steelyard/steelyard/internal/app"
	"github.com/steelyard/steelyard/internal/audit"
)

// AuditSheets returns an audit for export. CSV is one table, so there the problems that are in no creature follow the creatures.
func AuditSheets(r *app.AuditResult, format string) []*Sheet {
	if r.Project != nil {
		return projectSheets(r, format)
	}
	creatures, zones := creatureSheet(r), zoneSheet(r.Zones, math.MaxInt16)
	addShowings(r, creatures, zones)
	if format == CSV {
		listed := map[string]bool{}
		for _, c := range r.Creatures {
			listed[c.File+c.ID] = slices.ContainsFunc(c.Findings, func(f app.AuditFinding) bool { return f.Problem }) || listed[c.File+c.ID]
		}
		for _, p := range r.Problems {
			if !listed[p.File+p.ID] {
				creatures.Add(Text(p.ID), Cell{}, Text(p.File), Value(float64(p.Line)), Cell{}, Cell{}, Cell{}, Cell{}, Text(p.Severity), Text(p.Kind), Text(p.Message))
			}
		}
		return []*Sheet{creatures}
	}
	findings := &Sheet{Name: "Findings", Columns: []string{"severity", "kind", "id", "name", "file", "line", "message", "advice", "allow_reason"}}
	for _, p := range r.Problems {
		findings.Add(Text(p.Severity), Text(p.Kind), Text(p.ID), Cell{}, Text(p.File), Value(float64(p.Line)), Text(p.Message))
	}
	for _, c := range r.Creatures {
		for _, f := range c.Findings {
			if !f.Problem {
				findings.Add(Text(f.Severity), Text(f.Kind), Text(c.ID), Text(c.Name), Text(c.File), Value(float64(c.Line)), Text(f.Message), Text(f.Advice), Text(c.AllowReason))
			}
		}
	}
	if len(r.Zones) == 0 {
		return []*Sheet{creatures, findings}
	}
	return []*Sheet{creatures, findings, zones}
}

func creatureSheet(r *app.AuditResult) *Sheet {
	sheet := &Sheet{Name: "Creatures", Columns: []string{
		"id", "name", "file", "line", "zone", "level", "effective_level", "beyond", "severity", "findings", "messages", "extras", "unpriced", "allow_reason",
	}}
	var fields []string
	for _, c := range r.Creatures {
		for _, f := range c.Fields {
			if !slices.Contains(fields, f.Name) {
				fields, sheet.Columns = append(fields, f.Name), append(sheet.Columns, f.Name, f.Name+"_standard")
			}
		}
	}
	for _, c := range r.Creatures {
		var zone, severity Cell
		var kinds, messages []string
		if c.Zone != nil {
			zone = Value(float64(*c.Zone))
		}
		for _, f := range c.Findings {
			kinds, messages = append(kinds, f.Kind), append(messages, f.Message)
		}
		if len(c.Findings) > 0 && !c.Findings[0].Allowed {
			severity = Text(c.Findings[0].Severity)
		}
		values := make([]Cell, 2*len(fields))
		for _, f := range c.Fields {
			at := 2 * slices.Index(fields, f.Name)
			values[at], values[at+1] = numberOrDice(f.Value, f.Mean), numberOrDice(f.Standard, f.StandardMean)
		}
		sheet.Add(append([]Cell{
			Text(c.ID), Text(c.Name), Text(c.File), Value(float64(c.Line)), zone, Value(c.Level), Value(math.Round(100*c.EffectiveLevel) / 100), Text(c.Beyond),
			severity, Text(strings.Join(kinds, " ")), Text(strings.Join(messages, "; ")),
			Text(strings.Join(c.Extras, ", ")), Text(strings.Join(c.Unpriced, ", ")), Text(c.AllowReason),
		}, values...)...)
	}
	return sheet
}

func numberOrDice(text string, mean float64) Cell {
	if strings.Contains(text, "d") {
		return Figure(text)
	}
	return Value(mean)
}

func zoneSheet(zones []app.AuditZone, nameWidth int) *Sheet {
	sheet := &Sheet{Name: "Zones", Columns: []string{"zone", "name", "range", "creatures", "level", "effective", "strong", "weak", "reward", "outside"}}
	for _, z := range zones {
		var levels Cell
		if z.MaxLevel > 0 {
			levels = Figure(fmt.Sprintf("%d..%d", z.MinLevel, z.MaxLevel))
		}
		count := func(kinds ...audit.Kind) (cell Cell) {
			for _, kind := range kinds {
				if found := z.Findings[string(kind)]; found > 0 {
					cell = Value(cell.Value + float64(found))
				}
			}
			return cell
		}
		sheet.Add(Value(float64(z.Number)), Text(shortened(z.Name, nameWidth)), levels, Value(float64(z.Creatures)),
			Value(z.Level), Value(math.Round(10*z.EffectiveLevel)/10).Showing(Fixed(z.EffectiveLevel, 1)),
			count(audit.TooStrong), count(audit.TooWeak), count(audit.RewardHigh, audit.RewardLow), count(audit.OutsideZone))
	}
	return sheet
}

func shortened(text string, width int) string {
	if runes := []rune(text); len(runes) > width {
		return string(runes[:width-1]) + "…"
	}
	return text
}

// auditPlot draws each creature at its level and its effective level. Those beyond the chart have rows of their own.
func auditPlot(p *Page, r *app.AuditResult) {
	const width, height, fewest = 72, 16, 5
	if len(r.Creatures) < fewest || r.MaxLevel <= r.MinLevel {
		return
	}
	low, high := r.MaxLevel, r.MinLevel
	for _, c := range r.Creatures {
		low, high = min(low, c.Level, c.EffectiveLevel), max(high, c.Level, c.EffectiveLevel)
	}
	low, high = max(r.MinLevel, math.Floor(low)), min(r.MaxLevel, math.Ceil(high))
	if high <= low {
		return
	}
	place := func(level float64, places int) int {
		return int(math.Round(max(0, min(1, (level-low)/(high-low))) * float64(places-1)))
	}
	var counts [height + 2][width]int
	for _, c := range r.Creatures {
		row := height - place(c.EffectiveLevel, height) + map[string]int{audit.Above: -1, audit.Below: 1}[c.Beyond]
		counts[max(0, min(height+1, row))][place(c.Level, width)]++
	}
	p.Heading("Effective level against level (· one creature, o a few, ● ten or more)")
	for row, cells := range counts {
		label := ""
		switch {
		case (row == 0 || row == height+1) && cells == [width]int{}:
			continue
		case row == 0:
			label = audit.Above
		case row == height+1:
			label = audit.Below
		case (height-row)%3 == 0:
			label = Decimals(low+(high-low)*float64(height-row)/(height-1), 1)
		}
		line := fmt.Sprintf("  %5s ┤", label)
		for column, count := range cells {
			switch {
			case count >= 10:
				line += "●"
			case count > 1:
				line += "o"
			case count == 1:
				line += "·"
			case column == int(math.Round(float64((height-row)*(width-1))/(height-1))):
				line += p.paint(Faint, "/")
			default:
				line += " "
			}
		}
		p.add(line)
	}
	p.add("        └" + strings.Repeat("─", width))
	middle := Decimals((low+high)/2, 1)
	p.add(fmt.Sprintf("         %-*s%s%*s", width/2-1, Number(low), middle, width/2+1-len(middle), Number(high)))
	p.Say(Faint, "         level; creatures above the diagonal are stronger than they say")
}
