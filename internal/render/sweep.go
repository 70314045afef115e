package render

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/steelyard/steelyard/internal/app"
	"github.com/steelyard/steelyard/internal/balance"
)

// widestGrid is the most columns that are shown as numbers rather than as a heat map.
const widestGrid = 13

// A sweepView is a sweep and the axes that it really varies.
type sweepView struct {
	*app.SweepResult
	varied []int
}

func viewOf(r *app.SweepResult) sweepView {
	v := sweepView{SweepResult: r}
	for i, axis := range r.Axes {
		if len(axis.Labels) > 1 {
			v.varied = append(v.varied, i)
		}
	}
	return v
}

// Sweep lays out a sweep: what stands out, and then a plot and a table, or grids.
func Sweep(p *Page, r *app.SweepResult) {
	v := viewOf(r)
	if r.Partial {
		p.Say(Warning, "Partial: stopped early, with %s done.", Count(float64(len(r.Rows)), "fight"))
	}
	v.summary(p)
	v.features(p)
	p.Gap()
	if len(v.varied) < 2 {
		v.plot(p)
		p.Gap()
		p.Table(v.table())
	} else {
		v.drawGrids(p)
	}
	p.Gap()
	v.footnote(p)
	var how app.Played
	for _, row := range r.Rows {
		how = app.Played{Play: row.Play, AtLeast: how.AtLeast || row.AtLeast}
	}
	played(p, how)
}

func (v sweepView) plot(p *Page) {
	if len(v.varied) == 0 || len(v.Rows) < 5 || v.Axes[v.varied[0]].Values == nil {
		return
	}
	axis := v.Axes[v.varied[0]]
	var x, wins, rounds []float64
	for _, row := range v.Rows {
		x, wins, rounds = append(x, axis.Values[row.At[v.varied[0]]]), append(wins, row.Win), append(rounds, row.Rounds.Mean)
	}
	p.oddsCurve(axisName(axis), x, wins, rounds)
}

func axisName(axis app.SweepAxis) string {
	if axis.Kind == balance.AxisFoeLevel {
		return "foe level"
	}
	return axis.Name
}

func axisCell(axis app.SweepAxis, index int) Cell {
	if axis.Values == nil {
		return Text(axis.Labels[index])
	}
	return Value(axis.Values[index]).Showing(axis.Labels[index])
}

// table is the rows as a terminal shows them.
func (v sweepView) table() *Sheet {
	s := &Sheet{}
	for _, axis := range v.Axes {
		s.Columns = append(s.Columns, axisName(axis))
	}
	s.Columns = append(s.Columns, "win", "draw", "flight", "rounds")
	rewards := v.rewardNames()
	for _, name := range rewards {
		s.Columns = append(s.Columns, name+" a win", "wins to level")
	}
	s.Columns = append(s.Columns, "")
	for i, row := range v.Rows {
		var cells []Cell
		for a, axis := range v.Axes {
			cells = append(cells, axisCell(axis, row.At[a]))
		}
		fled := *cmp.Or(row.Flight, &app.Flight{})
		cells = append(cells, Chance(row.Win), either(row.Draw >= 0.0005, Chance(row.Draw), Cell{}), unlessNever(fled.Win+fled.Loss+fled.Draw), Figure(Fixed(row.Rounds.Mean, 1)))
		paid := make([]Cell, 2*len(rewards))
		for j, reward := range row.Rewards {
			if paid[2*j] = Value(reward.PerVictory); reward.VictoriesToLevel > 0 {
				paid[2*j+1] = Figure(Fixed(reward.VictoriesToLevel, 1))
			}
		}
		note := Cell{}
		if slices.ContainsFunc(v.Features, func(f app.SweepFeature) bool { return f.Kind == balance.Spike && f.To == i }) {
			note = Text("spike").In(Warning)
		}
		s.Add(slices.Concat(cells, paid, []Cell{note})...)
	}
	return s.WithoutEmptyColumns()
}

func (v sweepView) rewardNames() []string {
	var names []string
	for _, row := range v.Rows {
		for _, reward := range row.Rewards[min(len(names), len(row.Rewards)):] {
			names = append(names, reward.Name)
		}
	}
	return names
}

// A sweepGrid is the rows of one grid: all of them, or with three axes, those at one point of the first.
type sweepGrid struct {
	title        string
	down, across app.SweepAxis
	rows         [][]*app.SweepRow
}

func (v sweepView) grids() []sweepGrid {
	if len(v.varied) < 2 {
		return nil
	}
	down, across := v.varied[len(v.varied)-2], v.varied[len(v.varied)-1]
	var all []sweepGrid
	for i := range v.Rows {
		row, title := &v.Rows[i], ""
		if outer := v.varied[0]; len(v.varied) > 2 {
			title = axisName(v.Axes[outer]) + " " + v.Axes[outer].Labels[row.At[outer]]
		}
		if len(all) == 0 || all[len(all)-1].title != title {
			s := sweepGrid{title, v.Axes[down], v.Axes[across], make([][]*app.SweepRow, len(v.Axes[down].Labels))}
			for j := range s.rows {
				s.rows[j] = make([]*app.SweepRow, len(s.across.Labels))
			}
			all = append(all, s)
		}
		all[len(all)-1].rows[row.At[down]][row.At[across]] = row
	}
	return all
}

func (s sweepGrid) sheet(cell func(row *app.SweepRow) Cell) *Sheet {
	sheet := &Sheet{Name: strings.TrimSpace("win " + s.title), Columns: append([]string{axisName(s.down) + " \\ " + axisName(s.across)}, s.across.Labels...)}
	for i, rows := range s.rows {
		cells := make([]Cell, 1+len(rows))
		cells[0] = axisCell(s.down, i)
		for j, row := range rows {
			if row != nil {
				cells[1+j] = cell(row)
			}
		}
		sheet.Add(cells...)
	}
	return sheet
}

func (s sweepGrid) heatMap() HeatMap {
	m := HeatMap{RowName: axisName(s.down), ColumnName: axisName(s.across), Rows: s.down.Labels, Columns: s.across.Labels}
	for _, rows := range s.rows {
		chances := make([]float64, len(rows))
		for i, row := range rows {
			if chances[i] = math.NaN(); row != nil {
				chances[i] = row.Win
			}
		}
		m.Chances = append(m.Chances, chances)
	}
	return m
}

func (v sweepView) drawGrids(p *Page) {
	for _, s := range v.grids() {
		if s.title != "" {
			p.Heading("At %s", s.title)
		}
		switch {
		case len(s.across.Values) > widestGrid:
			p.HeatMap(s.heatMap())
		case s.across.Kind == balance.AxisTrait:
			p.WideTable(s.sheet(func(row *app.SweepRow) Cell {
				return Figure(Percent(row.Win) + " in " + Fixed(row.Rounds.Mean, 1))
			}))
			p.Say(Faint, "  Each is the chance to win, and the rounds that the fight takes.")
		default:
			p.WideTable(s.sheet(shadedChance))
		}
	}
}

func shadedChance(row *app.SweepRow) Cell {
	cell := Chance(row.Win).Showing(wholePercent(row.Win))
	for _, shade := range shades {
		if row.Win < shade.below {
			return cell.In(shade.tone)
		}
	}
	return cell
}

// wholePercent is [Percent] without decimals, which still keeps 0% and 100% for what is certain.
func wholePercent(chance float64) string {
	switch text := Percent(chance); {
	case text == "0%" || text == "100%":
		return text
	case chance < 0.005:
		return "<1%"
	case chance >= 0.995:
		return ">99%"
	}
	return Fixed(100*chance, 0) + "%"
}

func (v sweepView) footnote(p *Page) {
	sampled, margin, unresolved := 0, 0.0, 0.0
	for _, row := range v.Rows {
		if row.Margin != nil {
			sampled, margin = sampled+1, max(margin, *row.Margin)
		} else {
			unresolved = max(unresolved, *row.Unresolved)
		}
	}
	var notes []string
	switch sampled {
	case 0:
		notes = append(notes, "Exact.")
	case len(v.Rows):
		notes = append(notes, "Sampled, to within "+Decimals(100*margin, 2)+" points.")
	default:
		notes = append(notes, Number(float64(len(v.Rows)-sampled))+" exact and "+Number(float64(sampled))+" sampled, to within "+Decimals(100*margin, 2)+" points.")
	}
	if unresolved > 1e-9 {
		notes = append(notes, "Up to "+Percent(unresolved)+" of an exact fight is unresolved.")
	}
	if first := v.Rows[0].FirstStrike; !slices.ContainsFunc(v.Rows, func(row app.SweepRow) bool { return math.Abs(row.FirstStrike-first) > 0.03 }) {
		switch {
		case first > 0.99:
			notes = append(notes, "The left side strikes first.")
		case first < 0.01:
			notes = append(notes, "The right side strikes first.")
		case math.Abs(first-0.5) < 0.03:
			notes = append(notes, "The first strike is shared.")
		}
	}
	if v.Skipped > 0 {
		notes = append(notes, "Left out: "+Count(float64(v.Skipped), "fight")+" with a foe at a level that it cannot have.")
	}
	p.Say(Faint, "%s", strings.Join(notes, " "))
	for _, warning := range v.Warnings {
		p.Say(Warning, "%s", warning.Message)
	}
}

// SweepSheets returns a sweep with a row for each fight. With grids, each grid of chances to win follows.
func SweepSheets(r *app.SweepResult, grids bool) []*Sheet {
	v, s := viewOf(r), &Sheet{Name: "sweep"}
	for _, axis := range r.Axes {
		s.Columns = append(s.Columns, axis.Name)
	}
	s.Columns = append(s.Columns, "win", "loss", "draw", "rounds", "method", "margin")
	for _, name := range v.rewardNames() {
		s.Columns = append(s.Columns, name+"_per_victory", name+"_per_round", name+"_victories_to_level")
	}
	for _, row := range r.Rows {
		var cells []Cell
		for i, axis := range r.Axes {
			cells = append(cells, axisCell(axis, row.At[i]))
		}
		margin := 0.0
		if row.Margin != nil {
			margin = *row.Margin
		}
		cells = append(cells, Chance(row.Win), Chance(row.Loss), Chance(row.Draw), Value(row.Rounds.Mean), Text(row.Method), Chance(margin))
		for _, reward := range row.Rewards {
			if cells = append(cells, Value(reward.PerVictory), Value(reward.PerRound), Cell{}); reward.VictoriesToLevel > 0 {
				cells[len(cells)-1] = Value(reward.VictoriesToLevel)
			}
		}
		s.Add(cells...)
	}
	sheets := []*Sheet{s.WithoutEmptyColumns()}
	for _, grid := range v.grids() {
		if grids && len(sheets) <= 100 {
			sheets = append(sheets, grid.sheet(shadedChance))
		}
	}
	return sheets
}
