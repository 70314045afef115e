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
	Fields []string
	Rows   []ChartRow
}

// A ChartRow is one level of a chart.
type ChartRow struct {
	Level     float64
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
}

// FitChart draws a chart through a bestiary. Its columns are the ruleset's fields, or if the ruleset
// cannot read the records, every field that holds numbers or dice.
func FitChart(r *rules.Ruleset, b *bestiary.Bestiary, o ChartOptions) (*Chart, error) {
	var section rules.Bestiary
	if Reads(r, b.Records) {
		section = *r.Bestiary
	}
	levelField := cmp.Or(table.ColumnName(o.LevelField), section.LevelField(), rules.Level)
	byLevel, err := o.byLevel(b, levelField, section.Allow)
	if err != nil {
		return nil, err
	}
	chart := &Chart{}
	for _, level := range chartLevels(byLevel, o.Levels) {
		chart.Rows = append(chart.Rows, ChartRow{Level: level, Creatures: len(byLevel[level])})
	}
	names := slices.DeleteFunc(slices.Clone(b.Columns), func(name string) bool { return name == levelField || name == "id" || name == "vnum" })
	if len(section.Fields) > 0 {
		names = nil
		for _, field := range section.Fields {
			names = append(names, field.Name)
		}
	}
	for _, name := range names {
		if groups := groupsOf(byLevel, name); groups != nil {
			banded := len(section.Fields) > 0 && slices.ContainsFunc(r.Tables.All(), func(t *rules.Table) bool { return t.Data.Index(name+"_min") >= 0 })
			if err := chart.add(name, trend(groups), banded); err != nil {
				return nil, err
			}
		}
	}
	if chart.Fields == nil {
		return nil, errors.New("there is nothing to chart: besides the level, no field holds numbers or dice")
	}
	return chart, nil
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

func (c *Chart) add(name string, groups []group, banded bool) error {
	c.Fields = append(c.Fields, name)
	cells := make([]ChartCell, len(c.Rows))
	for i, row := range c.Rows {
		v, err := valueAt(groups, row.Level)
		if err != nil {
			return fmt.Errorf("%s cannot be charted: %w", name, err)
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
		c.Rows[i].Cells = append(c.Rows[i].Cells, cells[i])
	}
	return nil
}
