package app

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"github.com/steelyard/steelyard/internal/balance"
	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/reach"
	"github.com/steelyard/steelyard/internal/rules"
)

// A DiffRequest asks what a change to the rules does. Its Setup applies to both versions, and then each has its own.
type DiffRequest struct {
	Setup
	Solving
	Old     Setup    `json:"old,omitzero" doc:"Modes and params of the old version only."`
	New     Setup    `json:"new,omitzero" doc:"Modes and params of the new version only."`
	Compare []string `json:"compare,omitempty" doc:"Fights to compare. The default is those of the goals, creatures, traits, groups, runs and rests that the change can reach."`
	Levels  string   `json:"levels,omitempty" doc:"Levels to compare them at: 1..30 or 1,10,20. The default is each goal's own."`
}

// A DiffResult is what changed, and what came of it.
type DiffResult struct {
	Verdict     string        `json:"verdict" enum:"same,unreachable,not_found,moved" doc:"unreachable is a proof that no fight, or none of compare, depends on what changed. not_found says only that none of those compared moved."`
	Bound       float64       `json:"bound" doc:"The most that the chance to win may have changed in any compared fight that did not move, at 95%."`
	Reached     []RulePart    `json:"reached" doc:"The creatures, traits, groups, runs and rests that the change can reach. Empty with compare."`
	NotCompared []NotCompared `json:"not_compared" doc:"What the change can reach, and was left out in whole or in part."`

	Rules  []RuleChange `json:"rules"`
	Goals  []GoalShift  `json:"goals" doc:"Those that the change touched: verdicts that changed first, and then the largest."`
	Fights []FightShift `json:"fights" doc:"Those that the change touched, the largest first. One whose seeded fights all end alike under both is left out, unless it was asked for."`
	Modes  []ModeShift  `json:"modes" doc:"How many fights moved in each mode."`
	Played
	Caveats
}

// A RulePart is a named thing in a ruleset.
type RulePart struct {
	Kind string `json:"kind" enum:"creature,trait,group,run,rest,goal,mode,bestiary"`
	Name string `json:"name"`
}

// NotCompared is a part that a diff left out, and why.
type NotCompared struct {
	RulePart
	Reason string `json:"reason" enum:"only_in_one,failed,over_limit,unnamed" doc:"A bestiary's records are unnamed: they are compared only if compare names them."`
	Error  string `json:"error,omitempty" doc:"If it failed, the first error."`
}

// A RuleChange is one difference in the rules.
type RuleChange struct {
	Kind     string         `json:"kind" enum:"added,removed,changed"`
	Path     string         `json:"path" doc:"Such as creatures.ogre.stats.hp, or for a cell, tables.chart.hp[10]."`
	Old      string         `json:"old,omitempty"`
	New      string         `json:"new,omitempty"`
	Position *diag.Position `json:"position,omitempty" doc:"In the new version, or for what was removed, in the old."`
}

// A GoalShift is a goal under both versions.
type GoalShift struct {
	Name    string        `json:"name"`
	Old     string        `json:"old" enum:"met,too_close,missed,absent"`
	New     string        `json:"new" enum:"met,too_close,missed,absent"`
	Largest *MeasureShift `json:"largest,omitempty" doc:"The measure that left or entered its band, or else moved most."`
}

// A MeasureShift is one of a goal's measures at one level, under both versions.
type MeasureShift struct {
	Measure string   `json:"measure"`
	Level   *float64 `json:"level,omitempty"`
	Percent bool     `json:"percent" doc:"It reads best as a percentage."`
	Old     float64  `json:"old"`
	New     float64  `json:"new"`
	Low     *float64 `json:"low,omitempty" doc:"Of the new version's band."`
	High    *float64 `json:"high,omitempty"`
}

// A FightShift is one fight under both versions.
type FightShift struct {
	Fight  string   `json:"fight"`
	Title  string   `json:"title,omitempty" doc:"The fight with the names that its creatures and groups have, if those are not what was typed."`
	Level  *float64 `json:"level,omitempty"`
	Modes  []string `json:"modes"`
	Method string   `json:"method" enum:"exact,sampled"`
	Old    Outlook  `json:"old"`
	New    Outlook  `json:"new"`
	Change Outlook  `json:"change" doc:"If sampled, its margins are of fights paired by seed."`
	Moved  bool     `json:"moved" doc:"The chance to win changed by half a point, or the length by 2%, and by more than sampling noise."`
	Played
}

// A ModeShift counts the fights that moved in one mode.
type ModeShift struct {
	Modes    []string `json:"modes" doc:"Empty for the rules outside any mode."`
	Aliases  []string `json:"aliases" doc:"Modes that change no param, and so are the same as none."`
	Compared int      `json:"compared"`
	Moved    int      `json:"moved"`

	Unreachable bool `json:"unreachable" doc:"It is proved that no fight in this mode depends on what changed."`
}

// Diff compares old's ruleset with the session's. For two setups of one ruleset, old may be the session itself.
func (s *Session) Diff(ctx context.Context, old *Session, request DiffRequest) (*DiffResult, error) {
	s = s.noting()
	before, oldErr := old.Ruleset(request.then(request.Old))
	after, newErr := s.Ruleset(request.then(request.New))
	options, err := request.Options()
	if err := cmp.Or(oldErr, newErr, err); err != nil {
		return nil, err
	}
	d := balance.DiffOptions{
		Casting: s.Casting(nil), Ties: request.Ties,
		EveryMode: len(request.Modes)+len(request.Old.Modes)+len(request.New.Modes) == 0,
	}
	for _, text := range request.Compare {
		fight, err := ParseFight(text, "")
		if err != nil {
			return nil, err
		}
		d.Fights = append(d.Fights, fight)
	}
	if request.Levels != "" {
		if d.Levels, err = rules.LevelValues("levels", request.Levels); err != nil {
			return nil, err
		}
	}
	difference, err := balance.Diff(ctx, before, after, d, options)
	if err != nil {
		return nil, err
	}
	result := newDiffResult(difference)
	result.Caveats = s.caveats()
	for i := range result.Fights {
		result.Fights[i].Title = s.title(result.Fights[i].Fight)
	}
	return result, nil
}

// then returns the setup with another after it.
func (s Setup) then(later Setup) Setup {
	both := Setup{Modes: slices.Concat(s.Modes, later.Modes), Set: map[string]float64{}}
	for _, setting := range append(s.Settings(), later.Settings()...) {
		both.Set[setting.Name] = setting.Value
	}
	return both
}

func newDiffResult(d *balance.Difference) *DiffResult {
	result := &DiffResult{
		Verdict: d.Verdict, Bound: d.Bound, Reached: describeEach(d.Reached, func(p reach.Part) RulePart { return RulePart(p) }),
		NotCompared: describeEach(d.Omitted, newNotCompared),
		Rules:       []RuleChange{}, Goals: []GoalShift{}, Fights: []FightShift{}, Modes: []ModeShift{},
	}
	for _, c := range d.Rules {
		change := RuleChange{Kind: c.Kind, Path: c.Path, Old: c.Old, New: c.New}
		if c.Span.Source != nil {
			change.Position = new(c.Span.Position())
		}
		result.Rules = append(result.Rules, change)
	}
	for _, goal := range d.Goals {
		result.Goals = append(result.Goals, newGoalShift(goal))
	}
	for _, f := range d.Fights {
		if result.Played = (Played{f.Play, result.AtLeast || f.AtLeast}); !f.Identical {
			result.Fights = append(result.Fights, FightShift{
				f.Name(), "", f.Level, append([]string{}, f.Modes...), f.Method, scoreOutlook(f.Old), scoreOutlook(f.New), scoreOutlook(f.Change), f.Moved, Played{f.Play, f.AtLeast},
			})
		}
	}
	for _, m := range d.Modes {
		result.Modes = append(result.Modes, ModeShift{append([]string{}, m.Modes...), append([]string{}, m.Aliases...), m.Compared, m.Moved, m.Unreachable})
	}
	return result
}

func newNotCompared(o balance.Omission) NotCompared {
	omitted := NotCompared{RulePart: RulePart(o.Part), Reason: o.Reason}
	if o.Err != nil {
		omitted.Error = Problems(o.Err)[0].Message
	}
	return omitted
}

func newGoalShift(g balance.GoalShift) GoalShift {
	verdict := func(r *balance.GoalResult) string {
		if r == nil {
			return "absent"
		}
		return r.Shown().String()
	}
	shift := GoalShift{Name: cmp.Or(g.New, g.Old).Goal.Name, Old: verdict(g.Old), New: verdict(g.New)}
	if g.After == nil {
		return shift
	}
	band := g.After.Band
	shift.Largest = &MeasureShift{Measure: band.Measure, Percent: strings.Contains(band.Span.Text(), "%"), Old: g.Before.Value, New: g.After.Value}
	if g.Case.Goal.Levels != nil {
		shift.Largest.Level = &g.Case.Level
	}
	if !math.IsInf(g.After.Low, 0) {
		shift.Largest.Low = &g.After.Low
	}
	if !math.IsInf(g.After.High, 0) {
		shift.Largest.High = &g.After.High
	}
	return shift
}
