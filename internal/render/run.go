package render

import (
	"cmp"
	"fmt"

	"github.com/steelyard/steelyard/internal/app"
)

// runStages shows where a run is lost.
func runStages(p *Page, r *app.FightResult) {
	sheet := &Sheet{Columns: []string{"", "fight", "reached", "won if reached", "ends the run", "the foe flees", "the party flees", "rounds", "hp left", "someone is out"}}
	for i, stage := range r.Stages {
		row := []Cell{Value(float64(i + 1)), Text(stage.Name), Chance(snapped(stage.Reached))}
		if stage.Rounds != nil {
			ends := stage.Loss + stage.Draw
			won := winChance(app.Odds{Win: stage.Win / stage.Reached, Loss: ends / stage.Reached})
			fled := *cmp.Or(stage.Flight, &app.Flight{})
			row = append(row, Figure(won), Chance(snapped(ends)), unlessNever(fled.Win/stage.Reached), unlessNever(fled.Loss/stage.Reached), amount(stage.Rounds.Mean))
		}
		if side := stage.Left; stage.Rounds != nil && side != nil && side.HPLeft != nil {
			if row = append(row, amount(side.HPLeft.Mean)); len(side.Creatures) > 1 {
				row = append(row, Chance(snapped(side.Casualty)))
			}
		}
		sheet.Add(row...)
	}
	p.Gap()
	p.Table(sheet.WithoutEmptyColumns())
}

// runLeftovers shows how each of the party comes out of each fight.
func runLeftovers(p *Page, r *app.FightResult) {
	sheet := &Sheet{Columns: []string{"", "", "is out", "falls in round one", "flees", "left after a win"}}
	for i, stage := range r.Stages {
		name := Text(fmt.Sprintf("%d %s", i+1, stage.Name))
		for _, f := range stage.Left.Creatures {
			if stage.Reached*f.Present == 0 {
				continue
			}
			sheet.Add(name, Text(f.Label), Chance(snapped(f.Falls)), unlessNever(f.FallsInRoundOne), unlessNever(f.Flees), leftovers(f, f.End.Win))
			name = Cell{}
		}
	}
	p.Heading("The party after each fight")
	p.WrappedTable(sheet.WithoutEmptyColumns())
	endStatuses(p, "Statuses at the end of the last fight, or on falling in it", r.Stages[len(r.Stages)-1].Left.Creatures)
}
