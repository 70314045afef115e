package app

import (
	"context"
	"strconv"
	"strings"

	"github.com/steelyard/steelyard/internal/compile"
	"github.com/steelyard/steelyard/internal/odds"
	"github.com/steelyard/steelyard/internal/play"
	"github.com/steelyard/steelyard/internal/rules"
)

// A FightRequest asks how a fight or a run goes.
type FightRequest struct {
	Setup
	Solving
	Sides
	Brief bool `json:"brief,omitempty" doc:"Leave out what befalls each creature, which is faster."`
}

// A FightResult is the odds of a fight or a run, and how they come about.
type FightResult struct {
	Names
	Odds
	Caveats
	Solver    string         `json:"solver" enum:"race,states,sampled"`
	Seed      *uint64        `json:"seed,omitempty" doc:"Sampled only."`
	MaxRounds int            `json:"max_rounds" doc:"After this many rounds a fight is a draw."`
	Stages    []Stage        `json:"stages" doc:"Each fight of a run, or the only one."`
	Lists     []PriorityList `json:"lists,omitempty" doc:"With at_least, those that best play follows in place of the ruleset's."`
	Why       []Why          `json:"why,omitempty" doc:"For a fight that the left side wins under 1% of the time, or that mostly outlasts max_rounds. Absent from a brief result."`
	Rewards   []Reward       `json:"rewards"`
	Warnings  []Problem      `json:"warnings,omitempty" doc:"Why a reward could not be worked out."`
}

// Names are what to call the sides of a fight.
type Names struct {
	Fight string   `json:"fight" doc:"As it was asked for."`
	Left  []string `json:"left" doc:"The left side's creatures and groups."`
	Right []string `json:"right" doc:"The right side's, or for a run, its name or those of its fights."`
}

// Fight solves a fight or a run. If ctx ends while it samples, it returns a partial result along with ctx's error.
func (s *Session) Fight(ctx context.Context, request FightRequest) (*FightResult, error) {
	s = s.noting()
	plan, options, names, err := s.prepare(request.Setup, request.Solving, request.Sides)
	if err != nil {
		return nil, err
	}
	options.Detail = !request.Brief
	if plan, err = play.Apply(ctx, plan, options); plan == nil || err != nil && ctx.Err() == nil {
		return nil, err
	}
	solved, stopped := play.Measure(ctx, plan, options)
	if solved == nil {
		return nil, stopped
	}
	result := &FightResult{Names: names, Odds: NewOdds(solved), Caveats: s.caveats(), Solver: solved.Solver, MaxRounds: plan.Rules.MaxRounds}
	if result.Lists = priorityListsOf(play.ListsOf(plan)); solved.Method == odds.Sampled {
		result.Seed = &options.Seed
	}
	if result.Stages, err = stagesOf(plan, solved); err != nil {
		return nil, err
	}
	if options.Detail {
		result.Why = whysOf(plan, odds.Why(ctx, plan, solved, options.Seed))
	}
	if result.Rewards, err = NewRewards(plan, solved); err != nil {
		result.Warnings = Problems(err)
	}
	return result, stopped
}

// prepare does what solving a fight and replaying one have in common.
func (s *Session) prepare(setup Setup, solving Solving, sides Sides) (plan *compile.Plan, o odds.Options, names Names, err error) {
	if o, err = solving.Options(); err != nil {
		return nil, o, names, err
	}
	r, err := s.Ruleset(setup)
	if err != nil {
		return nil, o, names, err
	}
	if plan, err = s.Plan(r, sides, solving.Ties); err != nil {
		return nil, o, names, err
	}
	names, err = s.namesOf(plan, sides)
	return plan, o, names, err
}

func (s *Session) namesOf(plan *compile.Plan, sides Sides) (Names, error) {
	fight, err := ParseFight(sides.Fight, "")
	if err != nil {
		return Names{}, err
	}
	names := Names{Fight: sides.Fight, Left: s.sideNames(plan.Rules, fight.Left, sides.Level)}
	if len(fight.Stages) == 1 {
		names.Right = s.sideNames(plan.Rules, fight.Stages[0], sides.Level)
		return names, nil
	}
	for _, stage := range plan.Stages {
		names.Right = append(names.Right, stage.Name)
	}
	return names, nil
}

// title returns a fight with the names of their own that its creatures and groups have, or "" if they have none.
func (s *Session) title(text string) string {
	if fight, err := ParseFight(text, ""); err == nil && s.Rules.Retell(fight) != strings.Join(strings.Fields(text), " ") {
		return s.Rules.Retell(fight)
	}
	return ""
}

// sideNames names a side as it was typed, with levels filled in and repeats counted: ogre@10, 2 × spider@10.
func (s *Session) sideNames(r *rules.Ruleset, side []rules.Spec, level *float64) []string {
	var names []string
	last, copies := "", 0
	for _, spec := range side {
		name := s.specName(r, spec, level)
		if name != last {
			names, last, copies = append(names, name), name, 1
			continue
		}
		copies++
		names[len(names)-1] = strconv.Itoa(copies) + " × " + name
	}
	return names
}

func (s *Session) specName(r *rules.Ruleset, spec rules.Spec, level *float64) string {
	_, isGroup := r.Groups.Get(spec.Name)
	if _, isRun := r.Runs.Get(spec.Name); !isGroup && !isRun {
		if sheet, err := specSheet(r, spec, s.Casting(level)); err == nil {
			return sheet.Label()
		}
	}
	if spec.Level == nil {
		spec.Level = s.Casting(level).Level
	}
	spec.Name = r.Called(spec.Name)
	return spec.String()
}
