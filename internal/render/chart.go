package render

import (
	"slices"

	"github.com/steelyard/steelyard/internal/app"
)

// Chart lays out a fitted chart.
func Chart(p *Page, r *app.ChartResult) {
	p.Lead("A chart of levels %s, fitted to %s.", Range(r.Rows[0].Level, r.Rows[len(r.Rows)-1].Level), Count(float64(r.Creatures), "creature"))
	if r.RankColumn != "" {
		p.Line("Each rank in the column %s has a curve of its own; --rank-column none pools them.", r.RankColumn)
	}
	if goesBeyond(r) {
		p.Say(Warning, "Rows marked above or below are beyond the data, and only carry its trend on.")
	}
	p.Line("Add --output chart.csv to save it as a table for a ruleset.")
	p.Gap()
	p.WideTable(ChartSheet(r))
}

// ChartSheet returns a fitted chart as a ruleset's table would hold it.
func ChartSheet(r *app.ChartResult) *Sheet {
	sheet, marked := &Sheet{Name: "Chart"}, goesBeyond(r)
	for _, row := range r.Rows {
		columns, cells := []string{"level"}, []Cell{Value(row.Level)}
		if r.RankColumn != "" {
			columns, cells = slices.Insert(columns, 0, "rank"), slices.Insert(cells, 0, Text(row.Rank))
		}
		for _, name := range r.Fields {
			stat := row.Stats[name]
			columns, cells = append(columns, name), append(cells, numberOrDice(stat.Value, stat.Mean))
			if stat.Min != nil {
				columns, cells = append(columns, name+"_min", name+"_max"), append(cells, Value(*stat.Min), Value(*stat.Max))
			}
		}
		columns, cells = append(columns, "creatures"), append(cells, Value(float64(row.Creatures)).In(Faint))
		if marked {
			columns, cells = append(columns, "beyond"), append(cells, Text(row.Beyond).In(Warning))
		}
		sheet.Columns = columns
		sheet.Add(cells...)
	}
	return sheet
}

func goesBeyond(r *app.ChartResult) bool {
	return slices.ContainsFunc(r.Rows, func(row app.ChartRow) bool { return row.Beyond != "" })
}
