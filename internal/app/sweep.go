package app

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/steelyard/steelyard/internal/balance"
	"github.com/steelyard/steelyard/internal/compile"
	"github.com/steelyard/steelyard/internal/odds"
	"github.com/steelyard/steelyard/internal/rules"
)

// sweepMargin is wider than one fight's, since a sweep is read as a curve.
const sweepMargin = 0.005

// A SweepRequest asks for a fight's odds at every point of up to three axes.
type SweepRequest struct {
	Setup
	Solving
	Fight  string   `json:"fight,omitempty" doc:"The two sides. For a matrix it may be one list of creatures, or empty for all."`
	Rest   string   `json:"rest,omitempty" doc:"The rest to take between the fights of a run."`
	Levels string   `json:"levels,omitempty" doc:"Levels for creatures written without one: 1..30, 10..160:10 or 1,10,20."`
	Gaps   string   `json:"gaps,omitempty" doc:"Amounts to add to the right side's levels: -3..3."`
	Vary   []string `json:"vary,omitempty" doc:"Each is name=lo..hi[:step], for a param, a stat of the left side, or creature.stat."`
	Traits []string `json:"traits,omitempty" doc:"Traits to compare: plate, plate+keen or none."`
	Wearer string   `json:"wearer,omitempty" doc:"Who wears the traits: a name in the fight, left or right. The default is the first named."`
	Matrix bool     `json:"matrix,omitempty" doc:"Level against level if there is one fight and several levels, and otherwise creature against creature. The first strike is shared."`
}

// A SweepResult is a row for each point, and what stands out among them.
type SweepResult struct {
	Fight     string          `json:"fight"`
	Title     string          `json:"title,omitempty" doc:"The fight with the names that its creatures and groups have, if those are not what was typed."`
	Axes      []SweepAxis     `json:"axes"`
	Rows      []SweepRow      `json:"rows" doc:"In the order of the axes, the last changing fastest."`
	Features  []SweepFeature  `json:"features" doc:"Along the first axis that has several numbers."`
	Standings []SweepStanding `json:"standings" doc:"The traits, or a matrix's creatures, best first."`
	Leads     []SweepLead     `json:"leads" doc:"Which trait is best where, if one other thing varies."`
	Skipped   int             `json:"skipped" doc:"Points with no row, since the gap takes a foe to a level that it cannot have."`
	Warnings  []Problem       `json:"warnings,omitempty" doc:"Why a reward could not be worked out, for the first row where one could not."`
	Partial   bool            `json:"partial,omitempty" doc:"The sweep was stopped early, and these rows were done."`
	Caveats
}

// A SweepAxis is one thing that is varied.
type SweepAxis struct {
	Kind   string    `json:"kind" enum:"level,gap,foe_level,param,stat,trait,creature,foe"`
	Name   string    `json:"name"`
	Labels []string  `json:"labels" doc:"Each point as text."`
	Values []float64 `json:"values,omitempty" doc:"Each point as a number; absent for traits and creatures."`
}

// A SweepRow is the fight at one point.
type SweepRow struct {
	Level    float64            `json:"level" doc:"Without an axis of levels, that of the first creature."`
	Gap      *float64           `json:"gap,omitempty"`
	FoeLevel *float64           `json:"foe_level,omitempty"`
	Values   map[string]float64 `json:"values,omitempty" doc:"The params and stats that are varied."`
	Trait    string             `json:"trait,omitempty"`
	Creature string             `json:"creature,omitempty"`
	Foe      string             `json:"foe,omitempty"`
	At       []int              `json:"at" doc:"Its index along each axis."`
	Odds
	Rewards []Reward `json:"rewards"`
}

// A SweepFeature is a stretch of a sweep that is worth a look. None is within sampling noise.
type SweepFeature struct {
	Kind    string `json:"kind" enum:"spike,plateau,even" doc:"A step far larger than those around it; a run of steps that change nothing; or where the chance to win crosses a half."`
	Measure string `json:"measure" enum:"win,rounds"`
	Axis    int    `json:"axis" doc:"The index of the axis that it runs along."`
	From    int    `json:"from" doc:"The index of its first row."`
	To      int    `json:"to" doc:"The index of its last row."`
}

// A SweepStanding is how a trait or a creature does on average, mirror matches aside.
type SweepStanding struct {
	Name   string  `json:"name"`
	Win    float64 `json:"win"`
	Rounds float64 `json:"rounds"`
}

// A SweepLead is a stretch over which one trait is the best.
type SweepLead struct {
	Trait string  `json:"trait" doc:"Empty where it is too close to call."`
	Along string  `json:"along" doc:"The name of the axis."`
	From  float64 `json:"from"`
	To    float64 `json:"to"`
}

// Sweep solves a fight at every point. If ctx ends first, it returns ctx's error together with
// the rows that were done, marked as partial, or with nil if none were.
func (s *Session) Sweep(ctx context.Context, request SweepRequest) (*SweepResult, error) {
	s = s.noting()
	r, err := s.Ruleset(request.Setup)
	options, optionsErr := request.Options()
	if err := cmp.Or(err, optionsErr); err != nil {
		return nil, err
	}
	if options.Fights == 0 {
		options.Margin = cmp.Or(options.Margin, sweepMargin)
	}
	if r.Project != nil && request.Levels+request.Gaps == "" && len(request.Vary)+len(request.Traits) == 0 && !request.Matrix {
		low, high := r.Levels().Ends()
		request.Levels = fmt.Sprint(low, "..", high)
	}
	grid, err := balance.NewGrid(balance.Trial{Rules: r, Casting: s.Casting(nil), Ties: request.Ties, Aftermath: len(r.Rewards) > 0}, balance.SweepOptions{
		Fight: request.Fight, Rest: request.Rest, Levels: request.Levels, Gaps: request.Gaps,
		Vary: request.Vary, Traits: request.Traits, Wearer: request.Wearer, Matrix: request.Matrix,
	})
	if err != nil {
		return nil, err
	}
	rows, unpaid := make([]SweepRow, grid.Len()), make([]error, grid.Len())
	survey, err := balance.Sweep(ctx, grid, options, func(cell int, plan *compile.Plan, result *odds.Result) (err error) {
		rows[cell], err = newSweepRow(grid, cell, plan, result)
		rows[cell].Rewards, unpaid[cell] = NewRewards(plan, result)
		return err
	})
	if survey == nil {
		return nil, err
	}
	result := newSweepResult(survey, rows)
	result.Caveats = s.caveats()
	result.Title = s.title(request.Fight)
	result.Fight, result.Partial = strings.Join(strings.Fields(request.Fight), " "), err != nil
	if warning := cmp.Or(unpaid...); warning != nil {
		result.Warnings = Problems(warning)
	}
	if len(result.Rows) == 0 {
		return nil, err
	}
	return result, err
}

func newSweepRow(grid *balance.Grid, cell int, plan *compile.Plan, result *odds.Result) (SweepRow, error) {
	first := plan.Stages[0].Members[0].Sheet
	levels, err := first.Dist(first.Creature.Stat(rules.Level))
	row := SweepRow{Level: levels.Mean(), At: grid.Place(cell), Odds: NewOdds(result)}
	for i, axis := range grid.Axes {
		switch at := row.At[i]; axis.Kind {
		case balance.AxisLevel:
			row.Level = axis.Values[at]
		case balance.AxisGap:
			row.Gap = &axis.Values[at]
		case balance.AxisFoeLevel:
			row.FoeLevel = &axis.Values[at]
		case balance.AxisTrait:
			row.Trait = axis.Labels[at]
		case balance.AxisCreature:
			row.Creature = axis.Labels[at]
		case balance.AxisFoe:
			row.Foe = axis.Labels[at]
		default:
			if row.Values == nil {
				row.Values = map[string]float64{}
			}
			row.Values[axis.Name] = axis.Values[at]
		}
	}
	return row, err
}

func newSweepResult(survey *balance.Survey, cells []SweepRow) *SweepResult {
	result := &SweepResult{Features: []SweepFeature{}, Standings: []SweepStanding{}, Leads: []SweepLead{}, Skipped: survey.Skipped}
	for _, axis := range survey.Axes {
		labels := make([]string, axis.Len())
		for i := range labels {
			labels[i] = axis.Label(i)
		}
		result.Axes = append(result.Axes, SweepAxis{axis.Kind, axis.Name, labels, axis.Values})
	}
	rowOf := make([]int, len(cells))
	for cell, row := range cells {
		if survey.Scores[cell] != nil {
			rowOf[cell], result.Rows = len(result.Rows), append(result.Rows, row)
		}
	}
	for _, f := range survey.Features() {
		result.Features = append(result.Features, SweepFeature{f.Kind, f.Measure, f.Axis, rowOf[f.From], rowOf[f.To]})
	}
	for _, standing := range survey.Standings() {
		result.Standings = append(result.Standings, SweepStanding(standing))
	}
	along, leads := survey.Leads()
	for _, lead := range leads {
		result.Leads = append(result.Leads, SweepLead{lead.Trait, along, lead.From, lead.To})
	}
	return result
}
