package app

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"github.com/steelyard/steelyard/internal/balance"
	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/lint"
	"github.com/steelyard/steelyard/internal/odds"
	"github.com/steelyard/steelyard/internal/rules"
)

// A CheckRequest holds the ruleset to its goals. Sampling stops as soon as a verdict is clear, unless Fights is given.
type CheckRequest struct {
	Setup
	Solving
	Goals      []string `json:"goals,omitempty" doc:"The goals to check; all by default."`
	Strict     bool     `json:"strict,omitempty" doc:"Fail on a warning too, and on a goal that is too close to call."`
	MostLevels int      `json:"most_levels,omitempty" minimum:"0" doc:"For a quick look, judge at most this many of each goal's levels, evenly spaced."`
	NoWarnings bool     `json:"no_warnings,omitempty" doc:"Do not look for likely mistakes."`
}

// A CheckResult is a verdict on each goal, and what looks like a mistake.
type CheckResult struct {
	OK       bool          `json:"ok" doc:"Whether every goal is ok and, if strict, there is no warning."`
	Ruleset  string        `json:"ruleset"`
	Goals    []CheckedGoal `json:"goals"`
	Warnings []Warning     `json:"warnings"`
	Caveats
}

// A CheckedGoal is a goal and how it stands.
type CheckedGoal struct {
	Name    string        `json:"name"`
	OK      bool          `json:"ok" doc:"False if it is missed or, if strict, too close to call."`
	Verdict string        `json:"verdict" enum:"met,too_close,missed" doc:"The worst of its bands'."`
	Doc     string        `json:"doc,omitempty"`
	Fight   string        `json:"fight,omitempty"`
	Value   string        `json:"value,omitempty" doc:"Its formula, if it is not a fight."`
	Play    string        `json:"play,omitempty" enum:"list,random,best" doc:"If the goal says."`
	Modes   []string      `json:"modes"`
	File    string        `json:"file"`
	Line    int           `json:"line"`
	Bands   []CheckedBand `json:"bands"`
}

// A CheckedBand is one measure of a goal at each of its levels.
type CheckedBand struct {
	Measure  string        `json:"measure" doc:"A key of the goal's expect, such as win or rounds, or a kind of finding that it forbids."`
	Percent  bool          `json:"percent" doc:"Whether its numbers are shares, best shown as percentages."`
	Verdict  string        `json:"verdict" enum:"met,too_close,missed" doc:"The worst of its readings'."`
	Line     int           `json:"line"`
	Readings []BandReading `json:"readings" doc:"By rising level; one, if the goal has no levels."`
}

// A BandReading is a measure at one level, beside its band.
type BandReading struct {
	Level   *float64 `json:"level,omitempty"`
	Value   float64  `json:"value"`
	Low     *float64 `json:"low,omitempty" doc:"Absent if the band has no lower end."`
	High    *float64 `json:"high,omitempty" doc:"Absent if the band has no upper end."`
	Off     float64  `json:"off" doc:"How far the value is above the band or, if negative, below it."`
	Verdict string   `json:"verdict" enum:"met,too_close,missed"`
	Method  string   `json:"method" enum:"exact,sampled"`
	Margin  float64  `json:"margin,omitempty" doc:"If sampled: half the width of the 99.9% interval that the verdict rests on."`
	Fights  int64    `json:"fights,omitempty" doc:"If sampled: how many."`
	Rolls   int      `json:"rolls,omitempty" doc:"For a value with too many outcomes to list: how many times it was rolled."`
	Unseen  float64  `json:"unseen,omitempty" doc:"For a sampled min, max or largest_hit, which is only the furthest that came up: at most this share of fights or rolls go further, at 99.9%."`

	AtLeast  bool     `json:"at_least,omitempty" doc:"It is of the best play that a search found, and better play may win more."`
	Unproved bool     `json:"unproved,omitempty" doc:"The value is in its band, but a search cannot show that it is met, so the verdict is too_close."`
	Findings []string `json:"findings,omitempty" doc:"For a kind of finding that is forbidden, each one that was found. The value counts them."`
}

// A Warning is something that is almost always a mistake.
type Warning struct {
	Kind string `json:"kind" enum:"weaker_level,weaker_tier,unaffordable,unused_param,misspelt"`
	Problem
}

// Check judges the ruleset's goals, and looks it over for mistakes.
func (s *Session) Check(ctx context.Context, request CheckRequest) (*CheckResult, error) {
	s = s.noting()
	r, err := s.Ruleset(request.Setup)
	if err != nil {
		return nil, err
	}
	goals, o, err := s.goalsToJudge(request.Goals, request.Solving)
	if err != nil {
		return nil, err
	}
	judged, err := balance.SpotCheck(ctx, r, goals, cmp.Or(request.MostLevels, math.MaxInt), s.Casting(nil), o)
	if err != nil {
		return nil, err
	}
	result := &CheckResult{Ruleset: r.Name, Goals: checkedGoals(judged, request.Strict), Warnings: []Warning{}, Caveats: s.caveats()}
	if !request.NoWarnings {
		warnings, err := lint.Warnings(ctx, r, o)
		if err != nil {
			return nil, err
		}
		result.Warnings = placed(warnings)
	}
	result.OK = allOK(result.Goals) && (!request.Strict || len(result.Warnings) == 0)
	return result, nil
}

// Misspellings returns the warnings that are quick enough to give with any job.
func (s *Session) Misspellings() []Warning { return placed(lint.Misspellings(s.Rules)) }

func placed(found []lint.Warning) []Warning {
	warnings := make([]Warning, len(found))
	for i, w := range found {
		warnings[i] = Warning{w.Kind, Problems(w.Span.Errorf("%s", w.Message))[0]}
	}
	return warnings
}

// goalsToJudge returns the goals with some names, or all for none, and how to solve them.
func (s *Session) goalsToJudge(names []string, solving Solving) ([]*rules.Goal, odds.Options, error) {
	o, err := solving.Options()
	if err == nil && solving.Ties != "" {
		err = errors.New("a goal says for itself who strikes first: give it ties: " + solving.Ties)
	}
	if err = cmp.Or(err, solving.byLists("a goal says for itself how it is played: give it play: "+solving.Play)); err != nil || len(names) == 0 {
		return s.Rules.Goals.All(), o, err
	}
	var goals []*rules.Goal
	var errs diag.List
	for _, name := range names {
		goal, err := s.Rules.Goals.Find("goal", name, diag.Span{})
		if errs.Add(err); err == nil && !slices.Contains(goals, goal) {
			goals = append(goals, goal)
		}
	}
	return goals, o, errs.Err()
}

func allOK(goals []CheckedGoal) bool {
	return !slices.ContainsFunc(goals, func(g CheckedGoal) bool { return !g.OK })
}

func checkedGoals(results []balance.GoalResult, strict bool) []CheckedGoal {
	goals := make([]CheckedGoal, len(results))
	for i, result := range results {
		g, verdict, at := result.Goal, result.Shown(), result.Goal.Span.Position()
		goals[i] = CheckedGoal{
			Name: g.Name, OK: verdict == balance.Met || verdict == balance.TooClose && !strict, Verdict: verdict.String(),
			Doc: g.Doc, Play: g.Play, Modes: append([]string{}, g.Modes...), File: at.File, Line: at.Line,
		}
		if g.Fight != nil {
			goals[i].Fight = g.Fight.Span.Text()
		} else {
			goals[i].Value = g.Value.String()
		}
		for band := range g.Expect {
			goals[i].Bands = append(goals[i].Bands, checkedBand(result, band))
		}
	}
	return goals
}

func checkedBand(result balance.GoalResult, index int) CheckedBand {
	band, worst := result.Goal.Expect[index], balance.Met
	checked := CheckedBand{Measure: band.Measure, Percent: band.InPercent(), Line: band.Span.Position().Line}
	for _, c := range result.Cases {
		r := c.Readings[index]
		reading := BandReading{
			Value: r.Value, Low: finite(r.Low), High: finite(r.High), Off: r.Off(),
			Verdict: r.Shown().String(), Method: c.Method(), Margin: (r.Most - r.Least) / 2, Rolls: c.Samples, Unseen: r.Unseen,
			Unproved: r.Shown() != r.Verdict(), Findings: r.Findings,
		}
		if c.Goal.Levels != nil {
			reading.Level = &c.Level
		}
		if c.Odds != nil && !band.Forbids() {
			reading.Fights, reading.AtLeast = c.Odds.Fights, c.Odds.AtLeast
		}
		checked.Readings, worst = append(checked.Readings, reading), max(worst, r.Shown())
	}
	checked.Verdict = worst.String()
	return checked
}
