package app

import (
	"cmp"
	"context"
	"slices"

	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/rules"
)

// A ScaleRequest asks what an ability becomes on its ladder.
type ScaleRequest struct {
	Setup
	Ability  string   `json:"ability"`
	Level    *float64 `json:"level,omitempty" doc:"The user's level."`
	Levels   string   `json:"levels,omitempty" doc:"A range of levels, such as 1..50. With neither this nor level, those of the ruleset's creatures."`
	Modifier *float64 `json:"modifier,omitempty" doc:"Replaces the ability's own tier modifier."`
	Ladder   string   `json:"ladder,omitempty" doc:"The ladder to use, where several have the ability. The default is the first that is switched on."`
}

// A ScaleResult is what an ability becomes at the level asked for, or else at the first of the levels.
type ScaleResult struct {
	Ability  string  `json:"ability"`
	Modifier float64 `json:"modifier"`
	ScaleRow
	Rows        []ScaleRow   `json:"rows" doc:"One for each of levels; empty if only one level was asked for."`
	FirstLevels []FirstLevel `json:"first_levels" doc:"Each ability in rows, in the order that they appear."`
}

// A ScaleRow is what an ability becomes at one level.
type ScaleRow struct {
	Level float64 `json:"level"`
	Swaps
}

// A FirstLevel is the lowest of the levels asked for at which an ability can appear.
type FirstLevel struct {
	Name  string  `json:"name"`
	Level float64 `json:"level"`
}

// Scale works out the exact chances of what an ability is swapped for.
func (s *Session) Scale(ctx context.Context, request ScaleRequest) (*ScaleResult, error) {
	r, err := s.Ruleset(request.Setup)
	if err != nil {
		return nil, err
	}
	c, err := climberFor(r, request)
	if err != nil {
		return nil, err
	}
	var levels []float64
	if request.Levels != "" || request.Level == nil {
		if levels, err = levelsOf(request.Levels, r.Levels()); err != nil {
			return nil, err
		}
		request.Level = cmp.Or(request.Level, &levels[0])
	}
	result := &ScaleResult{Ability: c.action.Name, Modifier: c.rung.Modifier, Rows: []ScaleRow{}, FirstLevels: []FirstLevel{}}
	if result.ScaleRow, err = c.at(*request.Level); err != nil {
		return nil, err
	}
	for _, level := range levels {
		row, err := c.at(level)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		result.Rows = append(result.Rows, row)
		for _, ability := range row.Abilities {
			if !slices.ContainsFunc(result.FirstLevels, func(f FirstLevel) bool { return f.Name == ability.Name }) {
				result.FirstLevels = append(result.FirstLevels, FirstLevel{ability.Name, level})
			}
		}
	}
	return result, nil
}

// A climber is an ability on its ladder, or on none.
type climber struct {
	globals *formula.Globals
	action  *rules.Action
	ladder  *rules.Ladder
	rung    rules.Rung
}

func climberFor(r *rules.Ruleset, request ScaleRequest) (c climber, err error) {
	c.globals = r.Globals
	if c.action, err = r.Actions.Find("ability", request.Ability, diag.NewSource("ability", request.Ability).All()); err != nil {
		return c, err
	}
	ladders := r.Ladders.All()
	if request.Ladder != "" {
		ladder, err := r.Ladders.Find("ladder", request.Ladder, diag.Span{})
		if err != nil {
			return c, err
		}
		ladders = []*rules.Ladder{ladder}
	}
	if c.ladder, err = r.LadderOf(c.action, ladders); c.ladder != nil {
		c.rung = c.ladder.Rungs[c.action]
		c.rung.Modifier = *cmp.Or(request.Modifier, &c.rung.Modifier)
	}
	return c, err
}

func (c climber) at(level float64) (ScaleRow, error) {
	var swaps []rules.Swap
	if c.ladder != nil {
		var err error
		if swaps, err = c.ladder.At(c.globals, c.rung, level); err != nil {
			return ScaleRow{}, diag.Note(err, "while scaling %s at level %s", c.action.Name, formula.Format(level))
		}
	}
	return ScaleRow{level, swapsOf(c.action, c.ladder, swaps)}, nil
}
