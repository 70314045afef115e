package app

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/steelyard/steelyard/internal/audit"
	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/odds"
	"github.com/steelyard/steelyard/internal/rules"
)

// A Challenge asks an audit how a side, such as the player's, does against each creature.
type Challenge struct {
	Against string  `json:"against,omitempty" doc:"A side to set against each creature, as in warrior@10. Members without a level take the creature's."`
	Share   float64 `json:"share,omitempty" doc:"With against, the share of fights that win_level asks of the side. The default is 0.5."`
}

// AuditAgainst is the side that an audit set against each creature.
type AuditAgainst struct {
	Played
	Side     string   `json:"side"`
	Share    float64  `json:"share" doc:"Of fights, which win_level asks of it."`
	MinLevel *float64 `json:"min_level,omitempty" doc:"The lowest level that it was tried at. Absent if it cannot change level."`
	MaxLevel *float64 `json:"max_level,omitempty"`
}

// A Showing is how the audit's side does against one creature. It is empty unless a side was given.
type Showing struct {
	Win       *float64 `json:"win,omitempty" doc:"With against, the chance that the side beats it, as fight gives it."`
	WinMargin *float64 `json:"win_margin,omitempty" doc:"Sampled only: half the 95% Wilson interval on win."`
	WinLevel  *float64 `json:"win_level,omitempty" doc:"The lowest level at which the side wins its share. Absent if there is none."`
	WinNote   string   `json:"win_note,omitempty" doc:"Why a fight with the side could not be held."`
}

// A ZoneShowing is how the audit's side does against those of a zone's creatures that are not on the allow list.
type ZoneShowing struct {
	Win        *float64 `json:"win,omitempty" doc:"With against, the median of the creatures' win."`
	WinLevel   *float64 `json:"win_level,omitempty" doc:"The lowest level by which the side has won its share against half of them."`
	ClearLevel *float64 `json:"clear_level,omitempty" doc:"Likewise, against all of them."`
	Unbeaten   int      `json:"unbeaten,omitempty" doc:"How many it wins its share against at no level."`
}

// challenger returns the side that a request names, or nil.
func (s *Session) challenger(r *rules.Ruleset, c Challenge, ties string, solving odds.Options) (*audit.Challenger, error) {
	switch {
	case c.Against == "" && c.Share != 0:
		return nil, errors.New("a share of fights needs a side to win them: add --against")
	case c.Against == "" && ties == rules.TiesLeft:
		return nil, errors.New("an effective level shares the first strike, so ties cannot be left")
	case c.Against == "" && solving.Play != "":
		return nil, errors.New("play needs a side to play: add --against")
	case c.Against == "":
		return nil, nil
	}
	side, err := rules.ParseSide(diag.NewSource("against", c.Against).All())
	if err != nil {
		return nil, err
	}
	return audit.NewChallenger(r, side, s.Casting(nil), audit.Challenge{Share: c.Share, Ties: ties, Solving: solving})
}

// showings are a side's fights with an audit's creatures. Without a side, there are none.
type showings struct {
	of     map[*audit.Creature]*audit.Showing
	climbs bool // the side can change level
}

// challenge holds the fights, and notes the side in the result.
func (r *AuditResult) challenge(ctx context.Context, side string, c *audit.Challenger, creatures []*audit.Creature) (s showings, err error) {
	if c == nil {
		return s, nil
	}
	r.Against = &AuditAgainst{Side: side, Share: c.Share}
	if s.climbs = c.Levels != nil; s.climbs {
		r.Against.MinLevel, r.Against.MaxLevel = &c.Levels[0], &c.Levels[len(c.Levels)-1]
	}
	s.of, err = c.Face(ctx, creatures)
	for _, showing := range s.of {
		if showing.Odds != nil {
			r.Against.Played = Played{showing.Odds.Play, r.Against.AtLeast || showing.Odds.AtLeast}
		}
	}
	return s, err
}

func levelIfAny(level float64) *float64 {
	if math.IsInf(level, 0) {
		return nil
	}
	return &level
}

func (s showings) creature(c *audit.Creature) (made Showing) {
	showing := s.of[c]
	if showing == nil {
		return made
	}
	made.WinLevel = levelIfAny(showing.Level)
	if showing.Err != nil {
		made.WinNote = diag.Flatten(showing.Err)[0].Message
	}
	if showing.Odds != nil {
		made.Win, made.WinMargin = &showing.Odds.Win, NewOdds(showing.Odds).Margin
	}
	return made
}

func (s showings) zone(creatures []*audit.Creature) (made ZoneShowing) {
	var wins, levels []float64
	for _, c := range creatures {
		showing := s.of[c]
		if showing == nil || c.Allowed != "" {
			continue
		}
		if showing.Odds != nil {
			wins = append(wins, showing.Odds.Win)
		}
		if levels = append(levels, showing.Level); s.climbs && levelIfAny(showing.Level) == nil {
			made.Unbeaten++
		}
	}
	if wins != nil {
		made.Win = new(audit.Median(wins))
	}
	if levels != nil {
		made.WinLevel, made.ClearLevel = levelIfAny(audit.Median(levels)), levelIfAny(slices.Max(levels))
	}
	return made
}
