package app

import (
	"context"

	"github.com/steelyard/steelyard/internal/compile"
	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/rules"
)

// A TableRequest asks for a creature's level chart.
type TableRequest struct {
	Setup
	Creature string `json:"creature" doc:"Without a level, as in mob+elite."`
	Levels   string `json:"levels,omitempty" doc:"A range: 0..39, or with a step, 10..160:10. The default is the creature's levels, or else those of the tables keyed by level, or else 1..20."`
}

// A TableResult is a creature at each level.
type TableResult struct {
	Creature string      `json:"creature"`
	Rows     []StatBlock `json:"rows"`
}

// levelsOf reads a range of levels, or without one, lists the usual ones.
func levelsOf(text string, usual rules.Ranges) ([]float64, error) {
	if text == "" {
		return rules.Spread(usual.Values(), rules.MaxLevels), nil
	}
	return rules.LevelValues("levels", text)
}

// Table works out a level chart.
func (s *Session) Table(ctx context.Context, request TableRequest) (*TableResult, error) {
	r, err := s.Ruleset(request.Setup)
	if err != nil {
		return nil, err
	}
	spec, err := rules.ParseSpec(diag.NewSource("creature", request.Creature).All())
	if err != nil {
		return nil, err
	}
	if spec.Level != nil && !spec.Level.Mentions(rules.Level) {
		return nil, spec.Level.Span.Errorf("a table has a row for each level: leave out the @, and give a range with --levels")
	}
	template, _ := r.Creatures.Get(spec.Name)
	levels, err := levelsOf(request.Levels, r.LevelsOf(template))
	if err != nil {
		return nil, err
	}
	if spec.Level == nil { // a record would otherwise keep its own
		if spec.Level, err = formula.Parse(diag.NewSource("creature", rules.Level)); err != nil {
			return nil, err
		}
	}
	result := &TableResult{Creature: request.Creature}
	for _, level := range levels {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		row, err := specBlock(r, spec, s.Casting(&level))
		if err != nil {
			return nil, err
		}
		result.Rows = append(result.Rows, *row)
	}
	return result, nil
}

func specBlock(r *rules.Ruleset, spec rules.Spec, casting rules.Casting) (*StatBlock, error) {
	sheet, err := specSheet(r, spec, casting)
	if err != nil {
		return nil, err
	}
	return NewStatBlock(r, sheet)
}

func specSheet(r *rules.Ruleset, spec rules.Spec, casting rules.Casting) (*compile.Sheet, error) {
	c, err := r.Creature(spec, casting)
	if err != nil {
		return nil, err
	}
	return compile.NewSheet(r, c)
}
