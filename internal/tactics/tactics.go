// Package tactics finds how much skill matters in a fight, and what a player who tries will notice:
// actions that decide it or do nothing for it (actions.go), and ways to break it (exploits.go).
//
// A kind of finding is found, ruled out, or undecided: a search that finds nothing rules nothing out.
package tactics

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/steelyard/steelyard/internal/combat"
	"github.com/steelyard/steelyard/internal/compile"
	"github.com/steelyard/steelyard/internal/odds"
	"github.com/steelyard/steelyard/internal/play"
	"github.com/steelyard/steelyard/internal/rules"
)

// A Report is what was learnt of one fight.
type Report struct {
	Random, List, Best *odds.Result

	Lists     []play.List  // that win more than the ruleset's; none if none were found
	Suggested *odds.Result // under Lists

	Findings
}

// Findings are what was found, the gravest first, and the kinds that were neither found nor ruled out.
type Findings struct {
	Found     []Finding
	Undecided []string
}

// A Finding is one thing that a player will notice.
type Finding struct {
	Kind             string
	Action, Creature string // "" for a stall that needs no action, or whose action is not known
	Message          string
	Proved           bool // it rests on exact figures

	// For a finding about an action's worth: the play that it is about, and that play with the action taken away or left alone.
	Before, After *odds.Result

	// For an exploit: lists that carry it out, and how a fight under them starts.
	Lists  []play.List
	Replay []combat.Event
	Stage  *compile.Stage // that the replay's members are of
}

// A study is one fight being looked into.
type study struct {
	Findings
	ctx    context.Context
	plan   *compile.Plan
	o      odds.Options
	skills []play.Skill
	best   *compile.Plan

	bestResult *odds.Result // in detail, once it is needed

	// Progress is in parts, each of which is worth the same.
	progress    func(done, expected int64)
	done, parts int64
}

func newStudy(ctx context.Context, plan *compile.Plan, o odds.Options, parts int) (*study, error) {
	const grain = 1000
	s := &study{ctx: ctx, plan: plan, o: o, progress: o.Progress, parts: int64(parts)}
	if s.o.Play, s.o.Detail, s.o.Enough = "", false, nil; s.progress != nil {
		s.o.Progress = func(done, expected int64) { s.progress(s.done*grain+grain*done/max(1, expected), s.parts*grain) }
	}
	var err error
	s.skills, err = play.Skills(plan)
	return s, cmp.Or(o.Check(), err)
}

func (s *study) as(how string) odds.Options {
	o := s.o
	o.Play = how
	return o
}

// Examine solves a fight under each way to play, and looks for better lists and for every kind of finding.
// If ctx ends once the three chances are known, it returns what it has along with ctx's error.
func Examine(ctx context.Context, plan *compile.Plan, o odds.Options) (*Report, error) {
	s, err := newStudy(ctx, plan, o, 4+len(rules.FindingKinds))
	if err != nil {
		return nil, err
	}
	r := &Report{}
	if r.List, err = odds.Solve(ctx, plan, s.o); err != nil {
		return nil, err
	}
	s.done++
	if r.Random, err = play.Solve(ctx, plan, s.as(rules.PlayRandom)); err != nil {
		return nil, err
	}
	s.done++
	if s.best, err = play.Apply(ctx, plan, s.as(rules.PlayBest)); s.best == nil {
		return nil, err
	}
	s.done++
	if r.Best, err = play.Measure(ctx, s.best, s.o); r.Best == nil {
		return nil, err
	}
	if err = s.suggest(r); err != nil && ctx.Err() == nil {
		return nil, err
	}
	s.done++
	if err = s.find(rules.FindingKinds); err != nil && ctx.Err() == nil {
		return nil, err
	}
	r.Findings = s.Findings
	return r, ctx.Err()
}

// Find looks for some kinds of finding only.
func Find(ctx context.Context, plan *compile.Plan, o odds.Options, kinds []string) (Findings, error) {
	s, err := newStudy(ctx, plan, o, len(kinds))
	if err == nil && !slices.Equal(kinds, []string{rules.FindingTrap}) {
		s.best, err = play.Apply(ctx, plan, s.as(rules.PlayBest))
	}
	if err != nil {
		return Findings{}, err
	}
	err = s.find(kinds)
	return s.Findings, err
}

// suggest finds lists that come near best play. A search's best play is lists already.
func (s *study) suggest(r *Report) (err error) {
	const worthHaving = 0.001
	if r.Lists = play.ListsOf(s.best); len(r.Lists) > 0 {
		r.Suggested = r.Best
		return nil
	}
	if !s.best.Play.Solved || r.Best.Win < r.List.Win+worthHaving {
		return nil
	}
	lists, err := play.Improve(s.ctx, s.plan, s.o)
	if err != nil || len(lists) == 0 {
		return err
	}
	relisted, err := play.WithLists(s.plan, lists)
	if err != nil {
		return err
	}
	result, err := odds.Solve(s.ctx, relisted, s.o)
	if err == nil {
		r.Lists, r.Suggested = lists, result
	}
	return err
}

func (s *study) find(kinds []string) (failure error) {
	finders := map[string]func() (decided bool, err error){
		rules.FindingLock: s.locks, rules.FindingStall: s.stalls, rules.FindingDominant: s.dominant, rules.FindingTrap: s.traps, rules.FindingNeedless: s.needless,
	}
	for _, kind := range rules.FindingKinds {
		if !slices.Contains(kinds, kind) {
			continue
		}
		before, decided := len(s.Found), false
		if failure = cmp.Or(failure, s.ctx.Err()); failure == nil {
			decided, failure = finders[kind]()
		}
		if s.done++; len(s.Found) == before && (!decided || failure != nil) {
			s.Undecided = append(s.Undecided, kind)
		}
	}
	return failure
}

// percent writes a chance so that it is 0% or 100% only if it is so.
func percent(p float64) string {
	switch {
	case p > 1-1e-9 || p < 1e-9:
		return fmt.Sprintf("%.0f%%", 100*p)
	case p > 0.9995:
		return "over 99.9%"
	case p < 0.0005:
		return "under 0.1%"
	}
	return fmt.Sprintf("%.1f%%", 100*p)
}
