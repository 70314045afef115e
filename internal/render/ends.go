package render

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/steelyard/steelyard/internal/app"
	"github.com/steelyard/steelyard/internal/odds"
	"github.com/steelyard/steelyard/internal/rules"
)

// falls shows how each creature comes out of a fight.
func falls(p *Page, stage app.Stage, method string) {
	sheet := &Sheet{Columns: []string{"", "is there", "falls", "in round one", "flees", "left when its side wins", "when it loses", "after a draw"}}
	early := false
	for i, side := range []*app.Side{stage.Left, stage.Right} {
		for _, f := range side.Creatures {
			if f.Present == 0 {
				continue
			}
			won, lost := f.End.Win, f.End.Loss
			if i > 0 {
				won, lost = lost, won
			}
			if lost != nil && lost.HP == 0 {
				lost = nil
			}
			var there Cell
			if f.Present < 1-1e-9 {
				there = Chance(f.Present)
			}
			early = early || f.FallsInRoundOne > 0
			sheet.Add(Text(f.Label), there, Chance(snapped(f.Falls)), unlessNever(f.FallsInRoundOne), unlessNever(f.Flees),
				leftovers(f, won), leftovers(f, lost), leftovers(f, either(stage.Draw >= notableDraws, f.End.Draw, nil)))
		}
	}
	revives := func(f app.Fighter) bool {
		return slices.ContainsFunc(f.Actions, func(a app.ActionUse) bool { return a.Revivals > 0 })
	}
	if slices.ContainsFunc(slices.Concat(stage.Left.Creatures, stage.Right.Creatures), revives) {
		sheet.Columns[2], sheet.Columns[3] = "stays down", "falls in round one"
	}
	p.Heading("Who falls")
	p.WrappedTable(sheet.WithoutEmptyColumns())
	if len(stage.Left.Creatures) > 1 {
		p.Line("  At least one on the left side falls %s of the time.", Percent(snapped(stage.Left.Casualty)))
	}
	if !early {
		p.Line("  %s", either(method == odds.Exact, "Nobody falls in round one.", "Nobody fell in round one of any sample."))
	}
	endStatuses(p, "Statuses at the end, or on falling", slices.Concat(stage.Left.Creatures, stage.Right.Creatures))
}

// notableDraws is the chance from which the state after a draw is worth room in the text.
const notableDraws = 0.001

func unlessNever(p float64) Cell {
	if p == 0 {
		return Cell{}
	}
	return Chance(snapped(p))
}

// leftovers says what a creature has after some outcome, on average. It is empty if that does not happen.
func leftovers(f app.Fighter, end *app.EndState) Cell {
	if end == nil {
		return Cell{}
	}
	parts := []string{Decimals(end.HP, 1) + " hp"}
	for _, name := range f.StatBlock.StatOrder {
		if left, ok := end.Resources[name]; ok && name != rules.Initiative && (left >= 0.05 || f.StatBlock.Stats[name].Max > 0) {
			parts = append(parts, tied(Decimals(left, 1)+" "+name))
		}
	}
	return Text(strings.Join(parts, ", "))
}

// endStatuses lists what each creature ends with, the likeliest first.
func endStatuses(p *Page, heading string, fighters []app.Fighter) {
	const most = 5
	var lines []string
	for _, f := range fighters {
		if f.End.Any == nil || len(f.End.Any.Statuses) == 0 {
			continue
		}
		chances := f.End.Any.Statuses
		names := slices.SortedFunc(maps.Keys(chances), func(a, b string) int { return cmp.Or(cmp.Compare(chances[b], chances[a]), cmp.Compare(a, b)) })
		var parts []string
		for _, name := range names[:min(most, len(names))] {
			parts = append(parts, tied(name+" "+Percent(snapped(chances[name]))))
		}
		if len(names) > most {
			parts = append(parts, "and "+Count(float64(len(names)-most), "other"))
		}
		lines = append(lines, f.Label+": "+strings.Join(parts, ", "))
	}
	if lines != nil {
		p.Heading("%s", heading)
	}
	for _, line := range lines {
		p.Line("  %s", line)
	}
}
