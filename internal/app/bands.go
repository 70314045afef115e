package app

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/steelyard/steelyard/internal/balance"
	"github.com/steelyard/steelyard/internal/rules"
)

// A BandsRequest asks what the goals expect of a fight, without solving it.
type BandsRequest struct {
	Setup
	Fight string `json:"fight" doc:"As a goal writes it."`
	Play  string `json:"play,omitempty" enum:"list,random,best" doc:"Likewise."`
}

// A BandsResult has the bands of each goal that is about this very fight: one whose own modes and
// settings change nothing in the request's setup.
type BandsResult struct {
	Bands []LevelBand `json:"bands"`
}

// A LevelBand is where a goal wants one measure at one level.
type LevelBand struct {
	Goal    string   `json:"goal"`
	Measure string   `json:"measure"`
	Level   float64  `json:"level"`
	Low     *float64 `json:"low,omitempty"`
	High    *float64 `json:"high,omitempty"`
}

// Bands lists the goals' bands for a fight, level by level.
func (s *Session) Bands(request BandsRequest) (*BandsResult, error) {
	r, err := s.Ruleset(request.Setup)
	if err != nil {
		return nil, err
	}
	result := &BandsResult{Bands: []LevelBand{}}
	for _, goal := range r.Goals.All() {
		if goal.Levels == nil || goal.Fight == nil || !slices.Equal(strings.Fields(goal.Fight.Span.Text()), strings.Fields(request.Fight)) || !appliesIn(r, goal) ||
			cmp.Or(goal.Play, rules.PlayList) != cmp.Or(request.Play, rules.PlayList) {
			continue
		}
		for _, c := range balance.Cases(goal) {
			for _, band := range slices.DeleteFunc(slices.Clone(goal.Expect), rules.Band.Forbids) {
				low, high, err := band.At(r, s.Casting(&c.Level))
				if err != nil {
					return nil, err
				}
				result.Bands = append(result.Bands, LevelBand{goal.Name, band.Measure, c.Level, finite(low), finite(high)})
			}
		}
	}
	return result, nil
}

func appliesIn(r *rules.Ruleset, goal *rules.Goal) bool {
	own, err := r.With(goal.Modes, goal.Settings)
	return err == nil && maps.Equal(own.Globals.Params, r.Globals.Params)
}

// finite returns nil for an infinity, which JSON lacks.
func finite(x float64) *float64 {
	if math.IsInf(x, 0) {
		return nil
	}
	return &x
}
