package app

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"

	"github.com/steelyard/steelyard/internal/audit"
	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/rules"
	"github.com/steelyard/steelyard/internal/textfile"
	"github.com/steelyard/steelyard/rulesets"
)

var errNoBestiary = errors.New("this needs a world or a spreadsheet: give its path with --bestiary")

// OpenWorld is [Open] for jobs on a whole bestiary. If no ruleset is named and the current folder
// has none, it takes the built-in that the bestiary follows best, and reports that it chose.
func OpenWorld(o Options) (s *Session, chose bool, err error) {
	if rules.IsProject(o.Bestiary, o.Read) {
		s, err = openProject(o)
		return s, false, err
	}
	if s, err = Open(o); err != nil || s.Bestiary == nil || o.Rules != "" || o.RulesetName() != DefaultRuleset {
		return s, false, err
	}
	fits := audit.Fits(s.Bestiary.Records)
	if len(fits) == 0 {
		return s, false, nil
	}
	s.Rules, err = rules.Load(fits[0].Ruleset, rules.Options{}) // a built-in reads a world by the stock layout, as it was read
	return s, true, err
}

// openProject loads the game's project that is named in place of a world, under any ruleset that extends it.
func openProject(o Options) (*Session, error) {
	path := o.Bestiary
	o.Bestiary = ""
	if _, err := os.Lstat(rulesets.Main); o.Rules != "" || err == nil {
		s, err := Open(o)
		switch {
		case err != nil || s.Rules.Extends(path):
			return s, err
		case o.Rules != "":
			return nil, fmt.Errorf("ruleset %s does not extend the project %s: leave out --rules", o.Rules, path)
		}
	}
	if o.Rules = path; slices.Contains(rulesets.Names(), path) {
		o.Rules = "./" + path
	}
	return Open(o)
}

// withFit adds to an error which built-in could read the bestiary, if the ruleset cannot.
func (s *Session) withFit(r *rules.Ruleset, err error) error {
	if errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) || audit.Reads(r, s.Bestiary.Records) {
		return err
	}
	if fits := audit.Fits(s.Bestiary.Records); len(fits) > 0 {
		return diag.Note(err, "the built-in %s fits these creatures: add --rules %[1]s", fits[0].Ruleset)
	}
	if s.Bestiary.Format.IsWorld() {
		return diag.Note(err, "docs/layouts.md shows how a ruleset names a fork's fields and says what they mean")
	}
	return diag.Note(err, "a ruleset's bestiary section says what each column means; steelyard init --from PATH writes one")
}

// A Selection picks those of a bestiary's creatures that meet all of its parts.
type Selection struct {
	IDs    []string          `json:"ids,omitempty" doc:"Ids, ranges of ids such as 3000..3010, or names."`
	Zones  []string          `json:"zones,omitempty" doc:"Zones, by number or name."`
	Levels string            `json:"levels,omitempty" doc:"A range of stated levels, such as 10..20."`
	Allow  map[string]string `json:"allow,omitempty" doc:"Deliberate exceptions besides the ruleset's: the reason for each id, range or name."`

	// Listed are further exceptions, from [ReadAllowList].
	Listed []rules.Exception `json:"-"`
}

// ReadAllowList reads a CSV file of deliberate exceptions.
func ReadAllowList(path, encoding string) ([]rules.Exception, error) {
	data, err := textfile.Read(path)
	if err != nil {
		return nil, err
	}
	src, err := textfile.Decode(path, data, encoding)
	if err != nil {
		return nil, err
	}
	return audit.ParseAllow(src)
}

func (s Selection) parse() (picked audit.Selection, allow []rules.Exception, err error) {
	picked, allow = audit.Selection{IDs: s.IDs, Zones: s.Zones}, slices.Clone(s.Listed)
	if len(s.IDs)+len(s.Zones)+len(s.Allow) > audit.MaxListed {
		return picked, nil, audit.ErrTooManyListed
	}
	for _, who := range slices.Sorted(maps.Keys(s.Allow)) {
		at := diag.NewSource("allow", who).All()
		if s.Allow[who] == "" {
			return picked, nil, at.Errorf("each entry of an allow list needs a reason")
		}
		allow = append(allow, rules.Exception{Who: who, Reason: s.Allow[who], Span: at})
	}
	if s.Levels != "" {
		picked.Levels, err = rules.ParseLevels(diag.NewSource("levels", s.Levels).All())
	}
	return picked, allow, err
}

// A ChartRequest asks for a level chart fitted to the session's bestiary.
type ChartRequest struct {
	Selection          // its levels are the chart's rows
	LevelColumn string `json:"level_column,omitempty" doc:"The field that holds levels. The default is the ruleset's, or else level."`
	RankColumn  string `json:"rank_column,omitempty" doc:"The field that holds ranks, which each get a curve, or none. The default is one that plainly does."`
}

// A ChartResult is a level chart that only rises or only falls, fitted by medians.
type ChartResult struct {
	Creatures  int        `json:"creatures" doc:"How many have one of the chart's levels."`
	Fields     []string   `json:"fields" doc:"The chart's columns, in order."`
	RankColumn string     `json:"rank_column,omitempty" doc:"The field that the rows' ranks are from, if they have any."`
	Rows       []ChartRow `json:"rows"`
}

// A ChartRow is one level of a fitted chart.
type ChartRow struct {
	Rank      string               `json:"rank,omitempty"`
	Level     float64              `json:"level"`
	Beyond    string               `json:"beyond,omitempty" enum:"above,below" doc:"The level is past those of the rank's creatures, so the row only carries their trend on."`
	Creatures int                  `json:"creatures" doc:"How many have this level. With none, the row is interpolated."`
	Stats     map[string]ChartStat `json:"stats"`
}

// A ChartStat is a field's typical value at a level.
type ChartStat struct {
	Value string   `json:"value" doc:"A number or dice."`
	Mean  float64  `json:"mean"`
	Min   *float64 `json:"min,omitempty" doc:"With max, the band for a creature's mean, if the ruleset's own chart has such columns."`
	Max   *float64 `json:"max,omitempty"`
}

// Chart fits a level chart to the bestiary. Its columns are the ruleset's fields, if it has any that
// the creatures have, and otherwise every column of numbers or dice.
func (s *Session) Chart(request ChartRequest) (*ChartResult, error) {
	if s.Bestiary == nil {
		return nil, errNoBestiary
	}
	o := audit.ChartOptions{LevelField: request.LevelColumn, RankField: request.RankColumn}
	var err error
	if o.Selection, o.Allow, err = request.parse(); err != nil {
		return nil, err
	}
	chart, err := audit.FitChart(s.Rules, s.Bestiary, o)
	if err != nil {
		return nil, err
	}
	result := &ChartResult{Fields: chart.Fields, RankColumn: chart.RankField}
	for _, row := range chart.Rows {
		stats := map[string]ChartStat{}
		for i, cell := range row.Cells {
			stat := ChartStat{Value: cell.Text, Mean: cell.Mean}
			if cell.Banded {
				stat.Min, stat.Max = &cell.Min, &cell.Max
			}
			stats[chart.Fields[i]] = stat
		}
		result.Creatures, result.Rows = result.Creatures+row.Creatures, append(result.Rows, ChartRow{row.Rank, row.Level, row.Beyond, row.Creatures, stats})
	}
	return result, nil
}
