package balance

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/steelyard/steelyard/internal/odds"
	"github.com/steelyard/steelyard/internal/rules"
)

// A GoalShift is a goal that the change touched, with the reading that it touched most.
type GoalShift struct {
	Old, New         *GoalResult // nil where the ruleset lacks the goal
	Case             Case
	Before, After    *Reading // nil unless both rulesets have such a reading
	VerdictIsChanged bool

	size float64
}

// compareGoals checks the goals that the change can reach, under both rulesets.
func compareGoals(ctx context.Context, v *versions, casting rules.Casting, o odds.Options) ([]GoalShift, error) {
	before, after := v.rules[0], v.rules[1]
	reached := map[string]bool{}
	for _, g := range slices.Concat(before.Goals.All(), after.Goals.All()) {
		if in, err := v.with(g.Modes, g.Settings); err != nil || in.reaches(g) {
			reached[g.Name] = true
		}
	}
	var results [2]map[string]*GoalResult
	for i, r := range v.rules {
		goals := slices.DeleteFunc(slices.Clone(r.Goals.All()), func(g *rules.Goal) bool { return !reached[g.Name] })
		checked, err := Check(ctx, r, goals, casting, o)
		if err != nil {
			return nil, err
		}
		results[i] = map[string]*GoalResult{}
		for j := range checked {
			results[i][checked[j].Goal.Name] = &checked[j]
		}
	}
	var shifts []GoalShift
	for _, name := range union(before.Goals.Names(), after.Goals.Names()) {
		if !reached[name] {
			continue
		}
		shift := GoalShift{Old: results[0][name], New: results[1][name], VerdictIsChanged: true}
		if shift.Old != nil && shift.New != nil {
			shift.VerdictIsChanged = (shift.Old.Verdict() == Missed) != (shift.New.Verdict() == Missed)
			shift.findLargest()
		}
		if shift.VerdictIsChanged || shift.After != nil {
			shifts = append(shifts, shift)
		}
	}
	rank := func(s GoalShift) float64 {
		if s.VerdictIsChanged {
			return 1e6 + s.size
		}
		return s.size
	}
	slices.SortStableFunc(shifts, func(a, b GoalShift) int { return cmp.Compare(rank(b), rank(a)) })
	return shifts, nil
}

// findLargest prefers a reading that left or entered its band to one that only moved beyond noise.
func (s *GoalShift) findLargest() {
	oldCases := map[float64]*CaseResult{}
	for _, c := range s.Old.Cases {
		oldCases[c.Level] = c
	}
	for _, c := range s.New.Cases {
		old := oldCases[c.Level]
		if old == nil {
			continue
		}
		for i := range c.Readings {
			now := &c.Readings[i]
			j := slices.IndexFunc(old.Readings, func(r Reading) bool {
				return r.Band.Span.Text() == now.Band.Span.Text() && r.Band.Measure == now.Band.Measure
			})
			if j < 0 {
				j = slices.IndexFunc(old.Readings, func(r Reading) bool { return r.Band.Measure == now.Band.Measure })
			}
			if j < 0 {
				continue
			}
			was := &old.Readings[j]
			size := math.Abs(now.Value-was.Value) / max(1, math.Abs(was.Value), math.Abs(now.Value))
			if (was.Verdict() == Missed) != (now.Verdict() == Missed) {
				size += 2
			} else if size < LeastWinMove/10 || now.Least <= was.Most && was.Least <= now.Most {
				continue
			}
			if size > s.size {
				s.size, s.Case, s.Before, s.After = size, c.Case, was, now
			}
		}
	}
}
