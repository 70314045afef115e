package scaffold

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"math"
	"slices"

	"github.com/steelyard/steelyard/internal/audit"
	"github.com/steelyard/steelyard/internal/bestiary"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/rules"
)

const chartFile = "standard.csv"

// mostRungs is about how many levels the standard is fought at.
const mostRungs = 200

// fitChart draws the standard through the records' stats, and a little past the highest so that those have something to be measured by.
func (s *sheet) fitChart() (err error) {
	read := &bestiary.Bestiary{}
	for _, st := range s.stats {
		read.Columns = append(read.Columns, st.name)
	}
	for _, record := range s.Records {
		made := &bestiary.Record{}
		add := func(name string, value float64, ok bool) {
			if ok {
				made.Fields = append(made.Fields, bestiary.Field{Name: name, Text: formula.Format(value)})
			}
		}
		level, ok := meanOf(record, s.roles["level"])
		add(rules.Level, level, ok)
		for _, st := range s.stats {
			value, ok := st.of(record)
			add(st.name, value, ok)
		}
		made.Fields = append(made.Fields, bestiary.Field{Name: "rank", Text: s.rankOf(record), Word: true})
		read.Records = append(read.Records, made)
	}
	o := audit.ChartOptions{RankField: "rank"}
	if s.chart, err = audit.FitChart(nil, read, o); err != nil {
		return err
	}
	low, high := s.chart.Rows[0].Level, s.chart.Rows[len(s.chart.Rows)-1].Level
	s.levels = rules.Range{Low: math.Floor(low), High: math.Ceil(high + max(2, (high-low)/5))}
	if low == high {
		s.levels.Low, s.levels.High = min(s.levels.Low, max(0, s.levels.Low-unknownReach)), s.levels.High+unknownReach
	}
	s.levels.Step = math.Ceil((s.levels.High - s.levels.Low) / mostRungs)
	o.Levels = rules.Ranges{s.levels}
	for _, row := range s.chart.Rows {
		if row.Level > 0 && row.Level < 1 && s.levels.High <= 50 {
			s.levels.Step = 0.125 // for challenge ratings such as 1/8
			o.Levels = append(o.Levels, rules.Range{Low: row.Level, High: row.Level})
		}
	}
	if s.chart, err = audit.FitChart(nil, read, o); err != nil {
		return err
	}
	for _, st := range s.stats {
		if !slices.Contains(s.chart.Fields, st.name) {
			return fmt.Errorf("no creature has both a level and a value under %s: name other columns with --column", st.column.name)
		}
	}
	if low == high {
		s.growFrom(low)
		return nil
	}
	s.guess("chart", chartFile, "the sheet's medians for levels %s..%s, and past them its trend", formula.Format(low), formula.Format(high))
	return nil
}

// unknownReach is how many levels a chart is given on each side of a sheet's only one.
const unknownReach = 8

// growFrom makes the standard stronger with each level, where the sheet has only one and so shows no trend.
func (s *sheet) growFrom(level float64) {
	const growth = 1.15
	for _, row := range s.chart.Rows {
		for i, name := range s.chart.Fields {
			if name == "hp" || name == "damage" || name == "reward" {
				row.Cells[i].Mean *= math.Pow(growth, row.Level-level)
			}
		}
	}
	s.guess("chart", chartFile, "the sheet has only level %s, so hit points, damage and rewards grow from its medians by 15%% a level", formula.Format(level))
}

func (s *sheet) rankOf(record *bestiary.Record) string {
	if s.ranks == nil {
		return audit.PlainRank
	}
	return audit.RankOf(record, s.roles["rank"].name)
}

// standardOf returns a stat's value in the chart's row for a record, if it has one.
func (s *sheet) standardOf(record *bestiary.Record, name string) (float64, bool) {
	level, ok := meanOf(record, s.roles["level"])
	rank := s.rankOf(record)
	at := slices.IndexFunc(s.chart.Rows, func(row audit.ChartRow) bool { return row.Level >= level-1e-6 && row.Rank == rank })
	column := slices.Index(s.chart.Fields, name)
	if !ok || at < 0 || column < 0 {
		return 1, false
	}
	return s.chart.Rows[at].Cells[column].Mean, true
}

// bandOf returns the band that a stat's records keep.
func (s *sheet) bandOf(st *stat) float64 {
	b := band{adds: st.adds, fraction: st.fraction}
	for _, record := range s.Records {
		own, has := st.of(record)
		if standard, charted := s.standardOf(record, st.name); has && charted {
			b.note(own, standard)
		}
	}
	return b.width()
}

// longestFight returns roughly how many rounds the standard can take to beat itself.
func (s *sheet) longestFight() (rounds float64) {
	hp, damage := slices.Index(s.chart.Fields, "hp"), slices.Index(s.chart.Fields, "damage")
	for _, row := range s.chart.Rows {
		if damage >= 0 {
			rounds = max(rounds, row.Cells[hp].Mean/max(1, row.Cells[damage].Mean))
		}
	}
	return rounds
}

func (s *sheet) chartCSV() []byte {
	rows := [][]string{slices.Concat([]string{"rank", rules.Level}, s.chart.Fields, []string{"creatures", "beyond"})}
	for _, row := range s.chart.Rows {
		cells := []string{row.Rank, formula.Format(row.Level)}
		for _, cell := range row.Cells {
			cells = append(cells, formula.Format(math.Round(100*cell.Mean)/100))
		}
		rows = append(rows, append(cells, fmt.Sprint(row.Creatures), row.Beyond))
	}
	for i := range rows {
		if s.ranks == nil {
			rows[i] = rows[i][1:]
		}
	}
	return csvOf(rows)
}

func csvOf(rows [][]string) []byte {
	var data bytes.Buffer
	_ = csv.NewWriter(&data).WriteAll(rows) // a buffer takes everything
	return data.Bytes()
}
