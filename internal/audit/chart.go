package audit

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/steelyard/steelyard/internal/bestiary"
	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/rules"
	"github.com/steelyard/steelyard/internal/table"
)

// A Chart is a level chart fitted to a bestiary.
type Chart struct {
	Fields    []string
	RankField string // "" if there are no ranks
	Rows      []ChartRow
}

// A ChartRow is one level of a chart.
type ChartRow struct {
	Rank      string
	Level     float64
	Beyond    string      // Above or Below the levels that the rank's creatures have, or ""
	Creatures int         // how many there are of this level; with none, the row is interpolated
	Cells     []ChartCell // in the order of the chart's fields
}

// A ChartCell is a field's typical value at a level.
type ChartCell struct {
	Text string
	Mean float64
	// Where the ruleset's own chart has columns such as hp_min and hp_max, so that this one can replace it.
	Banded   bool
	Min, Max float64
}

// ChartOptions say what to fit a chart to.
type ChartOptions struct {
	Selection
	Allow      []rules.Exception // creatures to leave out, besides the ruleset's own
	LevelField string            // "" for the ruleset's, or else level
	RankField  string            // "" for the one that [RankColumn] finds, or [NoRank]
}

// FitChart draws a chart through a bestiary, with a curve for each rank. Its columns are the ruleset's
// fields, or if the ruleset is nil or cannot read the records, every field that holds numbers or dice.
func FitChart(r *rules.Ruleset, b *bestiary.Bestiary, o ChartOptions) (*Chart, error) {
	var section rules.Bestiary
	if r != nil && Reads(r, b.Records) {
		section = *r.Bestiary
	}
	levelField := cmp.Or(table.ColumnName(o.LevelField), section.LevelField(), rules.Level)
	byLevel, err := o.byLevel(b, levelField, section.Allow)
	if err != nil {
		return nil, err
	}
	chart := &Chart{}
	ranks, err := o.byRank(chart, b, byLevel, levelField)
	if err != nil {
		return nil, err
	}
	levels := chartLevels(byLevel, o.Levels)
	for _, rank := range ranks {
		chart.Rows = append(chart.Rows, rank.rows(levels)...)
	}
	names := slices.DeleteFunc(slices.Clone(b.Columns), func(name string) bool {
		return name == levelField || name == chart.RankField || name == "id" || name == "vnum"
	})
	if len(section.Fields) > 0 {
		names = nil
		for _, field := range section.Fields {
			if field.Standard != nil || field.Derive != nil {
				names = append(names, field.Name)
			}
		}
	}
	for _, name := range names {
		curves := curvesOf(name, ranks, byLevel)
		banded := len(section.Fields) > 0 && slices.ContainsFunc(r.Tables.All(), func(t *rules.Table) bool { return t.Data.Index(name+"_min") >= 0 })
		for i, c := range curves {
			if err := addCells(chart.Rows[i*len(levels):][:len(levels)], c, banded); err != nil {
				return nil, fmt.Errorf("%s cannot be charted: %w", name, err)
			}
		}
		if curves != nil {
			chart.Fields = append(chart.Fields, name)
		}
	}
	if chart.Fields == nil {
		return nil, errors.New("there is nothing to chart: besides the level, no field holds numbers or dice")
	}
	return chart, nil
}

// A rank is the records that share a curve.
type rank struct {
	name    string
	byLevel map[float64][]*bestiary.Record
}

// byRank sorts records into ranks, the commonest first, and notes their column in the chart. Without ranks there is one, with no name.
func (o ChartOptions) byRank(chart *Chart, b *bestiary.Bestiary, byLevel map[float64][]*bestiary.Record, levelField string) (ranks []rank, err error) {
	column := cmp.Or(table.ColumnName(o.RankField), RankColumn(b, levelField), NoRank)
	if column == NoRank {
		return []rank{{byLevel: byLevel}}, nil
	}
	if !slices.ContainsFunc(b.Records, func(r *bestiary.Record) bool { return r.Field(column) != nil }) {
		return nil, fmt.Errorf("no creature has a rank under %q%s", column, diag.Choices(column, b.Columns))
	}
	names := Ranks(slices.Concat(slices.Collect(maps.Values(byLevel))...), column)
	if len(names) > MaxRanks {
		return nil, fmt.Errorf("%s has more than the limit of %d different values, so it cannot be the rank", column, MaxRanks)
	}
	for _, name := range names {
		ranks = append(ranks, rank{name, map[float64][]*bestiary.Record{}})
	}
	for level, records := range byLevel {
		for _, record := range records {
			own := ranks[slices.Index(names, RankOf(record, column))].byLevel
			own[level] = append(own[level], record)
		}
	}
	chart.RankField = column
	return ranks, nil
}

func (r rank) rows(levels []float64) []ChartRow {
	had := slices.Sorted(maps.Keys(r.byLevel))
	rows := make([]ChartRow, len(levels))
	for i, level := range levels {
		rows[i] = ChartRow{Rank: r.name, Level: level, Creatures: len(r.byLevel[level])}
		if level < had[0] {
			rows[i].Beyond = Below
		} else if level > had[len(had)-1] {
			rows[i].Beyond = Above
		}
	}
	return rows
}

// curvesOf returns a field's curve for each rank, or nil unless it mostly holds numbers or dice. The rank
// that has it at most levels gives the others their shape, and stands in for one that lacks it.
func curvesOf(name string, ranks []rank, all map[float64][]*bestiary.Record) []*curve {
	if groupsOf(all, name) == nil {
		return nil
	}
	groups, widest := make([][]group, len(ranks)), 0
	for i, r := range ranks {
		if groups[i] = groupsOf(r.byLevel, name); len(groups[i]) > len(groups[widest]) {
			widest = i
		}
	}
	curves := slices.Repeat([]*curve{newCurve(groups[widest], nil)}, len(ranks))
	for i := range ranks {
		if i != widest && groups[i] != nil {
			curves[i] = newCurve(groups[i], curves[widest])
		}
	}
	return curves
}

func (o ChartOptions) byLevel(b *bestiary.Bestiary, levelField string, allow []rules.Exception) (map[float64][]*bestiary.Record, error) {
	records, err := Selection{IDs: o.IDs, Zones: o.Zones}.pick(nil, b)
	if err != nil {
		return nil, err
	}
	allowed, _ := allowList(b, slices.Concat(allow, o.Allow))
	byLevel := map[float64][]*bestiary.Record{}
	for _, record := range records {
		if level, ok := levelOf(record, levelField); ok && allowed[record] == "" {
			byLevel[level] = append(byLevel[level], record)
		}
	}
	switch {
	case len(byLevel) == 0:
		return nil, fmt.Errorf("no creature has a number under %q: name the column of levels with --level-column%s", levelField, diag.Choices(levelField, b.Columns))
	case len(byLevel) > rules.MaxLevels:
		return nil, fmt.Errorf("%s has more than the limit of %d different values, so it cannot be the level", levelField, rules.MaxLevels)
	}
	return byLevel, nil
}

// chartLevels returns the range asked for, or else the levels that creatures have and the whole ones between
// them. A few creatures far above the rest, such as gods, would only add rows that nothing supports.
func chartLevels(byLevel map[float64][]*bestiary.Record, asked rules.Ranges) []float64 {
	if asked != nil {
		return asked.Values()
	}
	levels, total := slices.Sorted(maps.Keys(byLevel)), 0
	for _, records := range byLevel {
		total += len(records)
	}
	const widestGap, fewShare = 5, 0.02
	for i, above := len(levels)-1, 0; i > 0; i-- {
		if above += len(byLevel[levels[i]]); float64(above) > fewShare*float64(total) {
			break
		}
		if levels[i]-levels[i-1] > widestGap {
			levels = levels[:i]
		}
	}
	if low, high := math.Ceil(levels[0]), levels[len(levels)-1]; high-low < rules.MaxLevels && low <= high {
		levels = append(levels, rules.Range{Low: low, High: high}.Values()...)
	}
	slices.Sort(levels)
	return slices.Compact(levels)
}

// groupsOf returns a field's values by level, or nil unless most of them are numbers or dice.
func groupsOf(byLevel map[float64][]*bestiary.Record, name string) (groups []group) {
	balance := 0
	for _, level := range slices.Sorted(maps.Keys(byLevel)) {
		g := group{level: level}
		for _, record := range byLevel[level] {
			if field := record.Field(name); field == nil {
				continue
			} else if v, err := fieldValue(field); err == nil {
				g.values, balance = append(g.values, v), balance+1
			} else {
				balance--
			}
		}
		if g.values != nil {
			groups = append(groups, g)
		}
	}
	if balance <= 0 {
		return nil
	}
	return groups
}

func addCells(rows []ChartRow, c *curve, banded bool) error {
	cells := make([]ChartCell, len(rows))
	for i, row := range rows {
		v, err := c.valueAt(row.Level)
		if err != nil {
			return err
		}
		cells[i] = ChartCell{Text: v.text, Mean: v.mean, Banded: banded}
	}
	for i := range cells {
		if cell := &cells[i]; banded {
			// A band reaches halfway to the nearer neighbour on both sides, so that the typical value is its middle.
			reach := math.Inf(1)
			for _, other := range cells[max(0, i-1):min(len(cells), i+2)] {
				if other.Mean != cell.Mean {
					reach = min(reach, math.Abs(other.Mean-cell.Mean)/2)
				}
			}
			if least := math.Abs(cell.Mean) / 20; reach < least || math.IsInf(reach, 1) {
				reach = least
			}
			cell.Min, cell.Max = math.Floor(cell.Mean-reach), math.Ceil(cell.Mean+reach)
			if cell.Mean >= 1 {
				cell.Min = max(1, cell.Min)
			}
		}
		rows[i].Cells = append(rows[i].Cells, cells[i])
	}
	return nil
}

// Mean returns the average of a field that holds a number or dice.
func Mean(field *bestiary.Field) (float64, error) {
	v, err := fieldValue(field)
	return v.mean, err
}
