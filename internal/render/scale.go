package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/steelyard/steelyard/internal/app"
)

// Scale lays out what an ability becomes: at one level, or as a ladder over several.
func Scale(p *Page, r *app.ScaleResult) {
	if r.Ladder == "" {
		p.Lead("%s stays itself at every level: no ladder swaps it.", r.Ability)
		return
	}
	about := fmt.Sprintf("Ladder %s, %s, modifier %s.", r.Ladder, classesText(r.Classes), Number(r.Modifier))
	if len(r.Rows) > 0 {
		p.Lead("From level %s to %s, %s can be %s.", Number(r.Rows[0].Level), Number(r.Rows[len(r.Rows)-1].Level), r.Ability, abilityCount(r))
		p.Line("%s", about)
		p.Gap()
		ladder(p, r)
		return
	}
	if likeliest := r.Abilities[0]; len(r.Abilities) == 1 {
		p.Lead("At level %s, %s is always %s.", Number(r.Level), r.Ability, likeliest.Name)
	} else {
		p.Lead("At level %s, %s is most often %s (%s).", Number(r.Level), r.Ability, likeliest.Name, Percent(likeliest.P))
	}
	p.Line("%s", about)
	abilities, tiers := &Sheet{}, &Sheet{}
	for _, a := range r.Abilities {
		abilities.Add(Text(a.Name), Chance(a.P), Text(Bar(a.P, 50)).In(Accent))
	}
	for _, t := range r.Tiers {
		tiers.Add(Value(float64(t.Tier)), Chance(t.P), Text(Bar(t.P, 50)).In(Accent))
	}
	p.Heading("Abilities")
	p.Table(abilities)
	p.Heading("Tiers")
	p.Table(tiers)
}

func abilityCount(r *app.ScaleResult) string {
	if len(r.FirstLevels) == 1 {
		return "only " + r.FirstLevels[0].Name
	}
	return fmt.Sprintf("any of %d abilities", len(r.FirstLevels))
}

func chanceAt(row app.ScaleRow, ability string) float64 {
	if i := slices.IndexFunc(row.Abilities, func(s app.Share) bool { return s.Name == ability }); i >= 0 {
		return row.Abilities[i].P
	}
	return 0
}

// ladder draws a strip for each ability, whose height at a level is its chance there.
func ladder(p *Page, r *app.ScaleResult) {
	const mostColumns = 60
	heights := []rune("▁▂▃▄▅▆▇█")
	count := len(r.Rows)
	width := min(mostColumns, count*max(1, min(4, mostColumns/count)))
	sheet := &Sheet{Columns: []string{"ability", "first level", "at most", levelAxis(r.Rows, width)}}
	for _, first := range r.FirstLevels {
		strip, peak := []rune(strings.Repeat(" ", width)), 0.0
		for column := range strip {
			from, tallest := column*count/width, 0.0
			for _, row := range r.Rows[from:max(from+1, (column+1)*count/width)] {
				tallest = max(tallest, chanceAt(row, first.Name))
			}
			if peak = max(peak, tallest); tallest > 0 {
				strip[column] = heights[min(len(heights)-1, int(tallest*float64(len(heights))))]
			}
		}
		sheet.Add(Text(first.Name), Value(first.Level), Chance(peak), Text(string(strip)).In(Accent))
	}
	p.Table(sheet)
}

// levelAxis writes levels above the columns where they start, as many as fit well.
func levelAxis(rows []app.ScaleRow, width int) string {
	every := int(max(1, roundWidth(5*float64(len(rows))/float64(width))))
	axis := ""
	for i, row := range rows {
		round := i%every == 0
		if len(rows) > 1 && rows[1].Level-rows[0].Level == 1 {
			round = i == 0 || int(row.Level)%every == 0
		}
		if column := i * width / len(rows); round && (i == 0 || column > len(axis)) {
			axis += strings.Repeat(" ", column-len(axis)) + Number(row.Level)
		}
	}
	return axis
}

// ScaleSheet returns the chance of each ability at each level.
func ScaleSheet(r *app.ScaleResult) *Sheet {
	rows, sheet := r.Rows, &Sheet{Name: r.Ability, Columns: []string{"level"}}
	for _, first := range r.FirstLevels {
		sheet.Columns = append(sheet.Columns, first.Name)
	}
	if len(rows) == 0 {
		rows = []app.ScaleRow{r.ScaleRow}
		for _, ability := range r.Abilities {
			sheet.Columns = append(sheet.Columns, ability.Name)
		}
	}
	for _, row := range rows {
		cells := []Cell{Value(row.Level)}
		for _, name := range sheet.Columns[1:] {
			cells = append(cells, Chance(chanceAt(row, name)))
		}
		sheet.Add(cells...)
	}
	return sheet
}
