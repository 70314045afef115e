package render

import (
	"slices"
	"strings"

	"github.com/steelyard/steelyard/internal/app"
)

// Table lays out a level chart. Stats that are the same at every level are said once.
func Table(p *Page, r *app.TableResult) {
	first, last := r.Rows[0], r.Rows[len(r.Rows)-1]
	if len(r.Rows) == 1 {
		p.Lead("%s at level %s", r.Creature, Number(first.Level))
	} else {
		p.Lead("%s from level %s to %s", r.Creature, Number(first.Level), Number(last.Level))
	}
	p.Gap()
	var fixed []string
	sheet := levelSheet(r)
	for _, name := range chartStats(r) {
		varies := slices.ContainsFunc(r.Rows, func(row app.StatBlock) bool { return statCell(&row, name) != statCell(&first, name) })
		if !varies && len(r.Rows) > 1 {
			fixed = append(fixed, tied(name+" "+statCell(&first, name).Text))
			continue
		}
		addColumn(sheet, r, name, func(row *app.StatBlock) Cell { return statCell(row, name) })
		if first.Stats[name].Kind == app.KindRoll && isRolled(r, name) {
			addColumn(sheet, r, "mean", func(row *app.StatBlock) Cell { return Figure(Fixed(row.Stats[name].Mean, 1)).In(Faint) })
		}
	}
	addAbilities(sheet, r, "likeliest abilities", 3)
	p.WideTable(sheet)
	if len(fixed) > 0 {
		p.Gap()
		p.Line("At every level: %s.", strings.Join(fixed, ", "))
	}
}

// TableSheet returns a level chart for a spreadsheet: a stat that is rolled has columns for its min, max and mean.
func TableSheet(r *app.TableResult) *Sheet {
	sheet := levelSheet(r)
	for _, name := range chartStats(r) {
		number := func(of func(app.Stat) float64) func(*app.StatBlock) Cell {
			return func(row *app.StatBlock) Cell {
				if s, ok := row.Stats[name]; ok && s.Symbols == nil {
					return Value(of(s))
				}
				return statCell(row, name)
			}
		}
		mean := number(func(s app.Stat) float64 { return s.Mean })
		if !isRolled(r, name) {
			addColumn(sheet, r, name, mean)
			continue
		}
		if slices.ContainsFunc(r.Rows, func(row app.StatBlock) bool { return row.Stats[name].Dice != "" }) {
			addColumn(sheet, r, name, func(row *app.StatBlock) Cell { return statCell(row, name) })
		}
		addColumn(sheet, r, name+"_min", number(func(s app.Stat) float64 { return s.Min }))
		addColumn(sheet, r, name+"_max", number(func(s app.Stat) float64 { return s.Max }))
		addColumn(sheet, r, name+"_mean", mean)
	}
	addAbilities(sheet, r, "abilities", 1000)
	return sheet
}

func levelSheet(r *app.TableResult) *Sheet {
	sheet := &Sheet{Name: r.Creature, Rows: make([][]Cell, len(r.Rows))}
	addColumn(sheet, r, "level", func(row *app.StatBlock) Cell { return Value(row.Level) })
	return sheet
}

func addColumn(sheet *Sheet, r *app.TableResult, name string, cell func(*app.StatBlock) Cell) {
	sheet.Columns = append(sheet.Columns, name)
	for i := range r.Rows {
		sheet.Rows[i] = append(sheet.Rows[i], cell(&r.Rows[i]))
	}
}

// addAbilities adds a column for the first line of actions that a ladder scales, if there is one.
func addAbilities(sheet *Sheet, r *app.TableResult, name string, most int) {
	if len(r.Rows[0].Classes) == 0 {
		return
	}
	line := r.Rows[0].Classes[0].Line
	addColumn(sheet, r, name, func(row *app.StatBlock) Cell {
		var list []app.Share
		for _, ability := range row.Abilities {
			if ability.Line == line {
				list = append(list, ability.Share)
			}
		}
		return Text(shares(list, most))
	})
}

func chartStats(r *app.TableResult) []string {
	blocks := make([]*app.StatBlock, len(r.Rows))
	for i := range r.Rows {
		blocks[i] = &r.Rows[i]
	}
	return statsOfAll(blocks)
}

// statsOfAll returns the stats that any of the blocks shows, but for a rolled level, which labels tell.
func statsOfAll(blocks []*app.StatBlock) []string {
	var names []string
	for _, block := range blocks {
		for _, name := range slices.Concat(shownStats(block), block.Unlisted) {
			if name != "level" && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}

func isRolled(r *app.TableResult, name string) bool {
	return slices.ContainsFunc(r.Rows, func(row app.StatBlock) bool { return row.Stats[name].Min != row.Stats[name].Max })
}

func statCell(b *app.StatBlock, name string) Cell {
	if s, ok := b.Stats[name]; ok {
		return Figure(statText(s))
	}
	if slices.Contains(b.Unlisted, name) {
		return Figure("?")
	}
	return Cell{}
}
