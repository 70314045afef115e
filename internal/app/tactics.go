package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/steelyard/steelyard/internal/compile"
	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/odds"
	"github.com/steelyard/steelyard/internal/play"
	"github.com/steelyard/steelyard/internal/rules"
	"github.com/steelyard/steelyard/internal/tactics"
	"github.com/steelyard/steelyard/internal/textfile"
)

// A TacticsRequest asks how much skill matters in a fight, and what a player who tries will find.
type TacticsRequest struct {
	Setup
	Solving
	Fight string   `json:"fight,omitempty" doc:"The two sides. Without it, each goal's fight at its lowest, middle and highest level."`
	Level *float64 `json:"level,omitempty" doc:"The level of creatures that are written without one; for the goals' fights, the one level to look at."`
	Rest  string   `json:"rest,omitempty" doc:"The rest to take between the fights of a run."`
}

// A TacticsResult is the tactics of each fight. If one fight was named, its three chances and its lists are repeated here.
type TacticsResult struct {
	Random    *Odds       `json:"random,omitempty"`
	List      *Odds       `json:"list,omitempty"`
	Best      *Odds       `json:"best,omitempty"`
	Suggested *Suggestion `json:"suggested,omitempty"`

	Findings []TacticsFinding `json:"findings" doc:"Those of all the fights."`
	Fights   []TacticsFight   `json:"fights"`
	Written  bool             `json:"written" doc:"Whether the suggested lists were saved."`
	Partial  bool             `json:"partial,omitempty" doc:"The work was stopped early, and this is what was known."`
	Caveats
}

// A TacticsFight is one fight under each way to play.
type TacticsFight struct {
	Names
	Goal      string           `json:"goal,omitempty" doc:"The first that has this fight, unless it was named."`
	Level     *float64         `json:"level,omitempty"`
	Random    Odds             `json:"random"`
	List      Odds             `json:"list"`
	Best      Odds             `json:"best"`
	Skill     float64          `json:"skill" doc:"Best play's chance to win, less random play's."`
	Suggested *Suggestion      `json:"suggested,omitempty" doc:"Absent if no lists were found that win more than the ruleset's."`
	Findings  []TacticsFinding `json:"findings" doc:"The gravest first."`
	Undecided []string         `json:"undecided" doc:"The kinds of finding that were neither found nor ruled out."`
}

// A Suggestion is priority lists that come near best play.
type Suggestion struct {
	Odds       Odds           `json:"odds" doc:"Under these lists, on fights that the search never saw."`
	YAML       string         `json:"yaml" doc:"All of them, as a part of a ruleset."`
	Lists      []PriorityList `json:"lists"`
	Files      []TunedFile    `json:"files" doc:"The ruleset's own file with the lists in it. Empty for a goal's fight, and if unwritable says why."`
	Unwritable string         `json:"unwritable,omitempty"`

	rewrite rules.Rewrite
}

// A TacticsFinding is one thing that a player will notice.
type TacticsFinding struct {
	Kind     string   `json:"kind" enum:"lock,stall,dominant,needless,trap"`
	Action   string   `json:"action" doc:"Empty for a stall that is not put down to one."`
	Creature string   `json:"creature" doc:"Likewise."`
	Message  string   `json:"message"`
	Fight    string   `json:"fight"`
	Level    *float64 `json:"level,omitempty"`
	Proved   bool     `json:"proved" doc:"It rests on exact figures, and not on a search or on sampling."`
	With     *float64 `json:"with,omitempty" doc:"The chance to win as things are: by the lists for a trap, and otherwise by best play."`
	Without  *float64 `json:"without,omitempty" doc:"The chance without the action or, if it is dominant, without the creature's others."`
	YAML     string   `json:"yaml,omitempty" doc:"For a lock or a stall, lists that carry it out."`
	Replay   []Event  `json:"replay,omitempty" doc:"The first rounds of a fight under those lists."`
}

// A subject is a fight whose tactics are wanted.
type subject struct {
	rules *rules.Ruleset
	Sides
	goal, ties string
}

// Tactics looks into a fight, or into those of the goals. If ctx ends, it returns what it has along with ctx's error, or nil if that is nothing.
func (s *Session) Tactics(ctx context.Context, request TacticsRequest) (*TacticsResult, error) {
	const goalsMargin = 0.005
	s = s.noting()
	o, err := request.Options()
	if err = cmp.Or(err, request.byLists("tactics tries every way to play: leave out play")); err != nil {
		return nil, err
	}
	subjects, err := s.subjectsOf(request)
	if err != nil {
		return nil, err
	}
	if request.Fight == "" && o.Fights == 0 {
		o.Margin = cmp.Or(o.Margin, goalsMargin)
	}
	result := &TacticsResult{Findings: []TacticsFinding{}}
	for i := 0; i < len(subjects) && err == nil; i++ {
		if request.Progress != nil {
			o.Progress = func(done, expected int64) { request.Progress(int64(i)*expected+done, int64(len(subjects))*expected) }
		}
		var fight *TacticsFight
		if fight, err = s.examine(ctx, subjects[i], request.Setup, o); fight != nil {
			result.Fights, result.Findings = append(result.Fights, *fight), append(result.Findings, fight.Findings...)
		} else if subjects[i].goal != "" && ctx.Err() == nil {
			err = diag.Note(err, "in the fight of goal %s", subjects[i].goal)
		}
	}
	if len(result.Fights) == 0 || err != nil && ctx.Err() == nil {
		return nil, err
	}
	if only := &result.Fights[0]; request.Fight != "" {
		result.Random, result.List, result.Best, result.Suggested = &only.Random, &only.List, &only.Best, only.Suggested
	}
	result.Partial, result.Caveats = err != nil, s.caveats()
	return result, err
}

func (s *Session) subjectsOf(request TacticsRequest) (subjects []subject, err error) {
	const levelsEach = 3
	r, err := s.Ruleset(request.Setup)
	if err != nil || request.Fight != "" {
		return []subject{{r, Sides{request.Fight, request.Level, request.Rest}, "", request.Ties}}, err
	}
	var seen []string
	for _, g := range r.Goals.All() {
		if g.Fight == nil {
			continue
		}
		own, err := r.With(g.Modes, g.Settings)
		if err != nil {
			return nil, err
		}
		levels := []*float64{request.Level}
		if g.Levels != nil && request.Level == nil {
			levels = nil
			for _, level := range rules.Spread(g.Levels.Values(), levelsEach) {
				levels = append(levels, &level)
			}
		}
		for _, level := range levels {
			one := subject{own, Sides{strings.Join(strings.Fields(g.Fight.Span.Text()), " "), level, cmp.Or(request.Rest, g.Fight.Rest.Name)}, g.Name, cmp.Or(request.Ties, g.Ties)}
			if key := fmt.Sprint(one.Fight, one.Rest, one.ties, own.Globals.Params, *cmp.Or(level, new(0.0))); !slices.Contains(seen, key) {
				seen, subjects = append(seen, key), append(subjects, one)
			}
		}
	}
	if len(subjects) == 0 {
		return nil, fmt.Errorf("no goal of %s has a fight: name one, as in knight vs ogre", r.Name)
	}
	return subjects, nil
}

func (s *Session) examine(ctx context.Context, of subject, setup Setup, o odds.Options) (*TacticsFight, error) {
	plan, err := s.Plan(of.rules, of.Sides, of.ties)
	if err != nil {
		return nil, err
	}
	names, err := s.namesOf(plan, of.Sides)
	if err != nil {
		return nil, err
	}
	report, err := tactics.Examine(ctx, plan, o)
	if report == nil {
		return nil, err
	}
	fight := &TacticsFight{
		Names: names, Goal: of.goal, Level: of.Level, Random: NewOdds(report.Random), List: NewOdds(report.List), Best: NewOdds(report.Best),
		Skill: report.Best.Win - report.Random.Win, Findings: []TacticsFinding{}, Undecided: append([]string{}, report.Undecided...),
	}
	for _, found := range report.Found {
		fight.Findings = append(fight.Findings, findingOf(found, of))
	}
	if report.Suggested != nil {
		fight.Suggested = &Suggestion{Odds: NewOdds(report.Suggested), YAML: play.YAML(report.Lists), Lists: priorityListsOf(report.Lists), Files: []TunedFile{}}
		if fight.Suggested.Odds.Played = (Played{}); of.goal == "" {
			s.draft(fight.Suggested, plan, report.Lists, setup, of.Sides)
		}
	}
	return fight, err
}

func findingOf(from tactics.Finding, of subject) TacticsFinding {
	f := TacticsFinding{
		Kind: from.Kind, Action: from.Action, Creature: from.Creature, Message: from.Message,
		Fight: of.Fight, Level: of.Level, Proved: from.Proved, YAML: play.YAML(from.Lists),
	}
	if from.Before != nil {
		f.With, f.Without = &from.Before.Win, &from.After.Win
	}
	if from.Stage != nil {
		labels := labelsOf(from.Stage)
		for _, e := range from.Replay {
			f.Replay = append(f.Replay, eventOf(e, labels, of.rules.Globals.Symbols))
		}
	}
	return f
}

// draft puts lists in a copy of the ruleset's file, if the fight then is the very one that was measured.
func (s *Session) draft(suggestion *Suggestion, plan *compile.Plan, lists []play.List, setup Setup, sides Sides) {
	w, err := func() (rules.Rewrite, error) {
		w, written, err := play.Write(s.Rules, lists)
		if err != nil {
			return w, err
		}
		if written, err = written.With(setup.Modes, setup.Settings()); err != nil {
			return w, err
		}
		got, err := s.Plan(written, sides, "")
		wanted, otherErr := play.WithLists(plan, lists)
		if err = cmp.Or(err, otherErr); err != nil {
			return w, err
		}
		if name := play.ListsDiffer(wanted.Encounter, got.Encounter); name != "" {
			return w, fmt.Errorf("%s, elsewhere in this fight, would take on one of these lists too", name)
		}
		return w, nil
	}()
	if err != nil {
		suggestion.Unwritable = diag.Flatten(err)[0].Message
		return
	}
	suggestion.Files, suggestion.rewrite = []TunedFile{tunedFile(w)}, w
}

// Write saves the suggested lists of the fight that was named, if there are any. If the file has
// changed since it was read, the error is [textfile.ErrChanged].
func (r *TacticsResult) Write() error {
	switch {
	case r.Suggested == nil:
		return nil
	case r.Suggested.Unwritable != "":
		return errors.New("nothing was written: " + r.Suggested.Unwritable)
	}
	w := r.Suggested.rewrite
	if w.File.Builtin {
		return diag.Note(fmt.Errorf("cannot write %s: it is built in", w.File.Source.Name), "make a copy with steelyard init, or a ruleset that extends it")
	}
	err := textfile.ReplaceAll([]textfile.Replacement{{Path: w.File.Path, Old: w.File.Data, New: w.Data}})
	r.Written = err == nil
	return err
}
