package balance

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/steelyard/steelyard/internal/combat"
	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/odds"
	"github.com/steelyard/steelyard/internal/rules"
)

// A fight has moved if it changes by this much, and by more than sampling could explain.
const (
	LeastWinMove    = 0.005
	LeastRoundsMove = 0.02 // of its length
)

const boutEvents = 100_000

// DiffOptions say which fights a diff compares.
type DiffOptions struct {
	Fights    []*rules.Fight // none for the goals' and a sample of the creatures'
	Levels    []float64      // nil for each goal's own
	Casting   rules.Casting
	Ties      string
	EveryMode bool // also compare the fights in each mode that both rulesets have
}

// A Difference is what changed between two rulesets, and what came of it.
type Difference struct {
	Rules  []RuleChange
	Goals  []GoalShift  // those that changed, verdicts first and then the largest
	Fights []FightShift // all that were compared, those that moved most first
	Modes  []ModeShift
}

// A FightShift is one fight under the old rules and the new.
type FightShift struct {
	Bout
	Method           string
	Old, New, Change Score
	Moved            bool
	Identical        bool // not a blow differs, so it was not solved
}

// size is how many times over the fight has moved, by whichever measure is more.
func (f *FightShift) size() float64 {
	return max(math.Abs(f.Change.Win)/LeastWinMove, math.Abs(f.Change.Rounds)/max(1, f.Old.Rounds)/LeastRoundsMove)
}

// A ModeShift counts the fights that moved in one mode, or with no Modes, outside any.
type ModeShift struct {
	Modes           []string
	Aliases         []string // modes that change nothing, and so are other names for none
	Compared, Moved int
}

// Diff compares two rulesets, each under its own modes.
func Diff(ctx context.Context, before, after *rules.Ruleset, d DiffOptions, o odds.Options) (*Difference, error) {
	pairs, err := pairsFor(o)
	if err != nil {
		return nil, err
	}
	result := &Difference{Rules: RuleChanges(before, after)}
	if len(result.Rules)+len(d.Fights) == 0 {
		return result, nil
	}
	bouts := distinct(chooseBouts(ctx, before, after, d, result.Rules))
	if len(bouts) > MaxSweepFights {
		return nil, fmt.Errorf("this is more than the limit of %d fights to compare: choose some with --compare and --levels", MaxSweepFights)
	}
	shifts := make([]*FightShift, len(bouts))
	err = Each(ctx, len(bouts), o, func(i int, o odds.Options) (err error) {
		bouts[i].ties = cmp.Or(d.Ties, bouts[i].ties)
		shifts[i], err = compareBout(ctx, bouts[i], [2]*rules.Ruleset{before, after}, d.Casting, pairs, o)
		return err
	})
	if err != nil {
		return nil, err
	}
	if result.sumUp(shifts); d.EveryMode && len(result.Modes) > 0 && result.Modes[0].Modes == nil {
		result.Modes[0].Aliases = emptyModes(before, after)
	}
	if len(result.Rules) > 0 {
		result.Goals, err = compareGoals(ctx, before, after, d.Casting, o)
	}
	return result, err
}

func distinct(bouts []Bout) []Bout {
	seen := map[string]bool{}
	return slices.DeleteFunc(bouts, func(b Bout) bool {
		key := fmt.Sprint(b.Name(), b.Fight.Rest.Name, b.Modes, b.ties)
		if b.Level != nil {
			key += fmt.Sprint(*b.Level)
		}
		for _, s := range b.settings {
			key += fmt.Sprint(s.Name, s.Value)
		}
		repeated := seen[key]
		seen[key] = true
		return repeated
	})
}

func (d *Difference) sumUp(shifts []*FightShift) {
	for _, shift := range shifts {
		if shift == nil {
			continue
		}
		d.Fights = append(d.Fights, *shift)
		i := slices.IndexFunc(d.Modes, func(m ModeShift) bool { return slices.Equal(m.Modes, shift.Modes) })
		if i < 0 {
			i, d.Modes = len(d.Modes), append(d.Modes, ModeShift{Modes: shift.Modes})
		}
		if d.Modes[i].Compared++; shift.Moved {
			d.Modes[i].Moved++
		}
	}
	rank := func(f FightShift) float64 {
		if !f.Moved {
			return 0
		}
		return f.size()
	}
	slices.SortStableFunc(d.Fights, func(a, b FightShift) int { return cmp.Compare(rank(b), rank(a)) })
}

// compareBout returns nil for a fight that Steelyard chose and that one of the rulesets cannot stage.
func compareBout(ctx context.Context, b Bout, versions [2]*rules.Ruleset, casting rules.Casting, pairs int, o odds.Options) (*FightShift, error) {
	var plans [2]*combat.Plan
	var prints [2]fingerprint
	for i, r := range versions {
		r, err := r.With(b.Modes, b.settings)
		if err == nil {
			plans[i], err = b.trial(r, casting).Prepare()
		}
		if err != nil && !b.named {
			return nil, nil
		}
		if err == nil {
			prints[i], err = takeFingerprint(ctx, plans[i], o.Seed, boutEvents)
		}
		if err != nil {
			return nil, diag.Note(err, "while comparing %s under the %s rules", b.Name(), [...]string{"old", "new"}[i])
		}
	}
	shift := &FightShift{Bout: b, Identical: prints[0] == prints[1] && !b.named}
	if shift.Identical {
		return shift, nil
	}
	if err := shift.solve(ctx, plans, pairs, o); err != nil {
		return nil, diag.Note(err, "while comparing %s", b.Name())
	}
	// A diff makes many comparisons, so noise is taken as half as much again as the 95% interval.
	shift.Moved = math.Abs(shift.Change.Win) >= max(LeastWinMove, 1.5*shift.Change.WinMargin) ||
		math.Abs(shift.Change.Rounds) >= max(LeastRoundsMove*max(1, shift.Old.Rounds), 1.5*shift.Change.RoundsMargin)
	return shift, nil
}

// solve is exact if both fights can be, and otherwise plays both on the same seeds.
func (f *FightShift) solve(ctx context.Context, plans [2]*combat.Plan, pairs int, o odds.Options) error {
	old, err := exactly(ctx, plans[0], o)
	var now *odds.Result
	if old != nil {
		now, err = exactly(ctx, plans[1], o)
	}
	if now != nil {
		f.Method, f.Old, f.New, f.Change = odds.Exact, outlookOf(old).Score, outlookOf(now).Score, outlookOf(now).minus(outlookOf(old)).Score
		return nil
	}
	var endings [2][]ending
	for i := 0; i < len(plans) && err == nil; i++ {
		endings[i], err = playEndings(ctx, plans[i], o.Seed, pairs)
	}
	if err == nil {
		f.Method, f.Old, f.New = odds.Sampled, readEndings(endings[0], nil).Score, readEndings(endings[1], nil).Score
		f.Change = readEndings(endings[1], endings[0]).Score
	}
	return err
}

// A GoalShift is a goal that the change touched, with the reading that it touched most.
type GoalShift struct {
	Old, New         *GoalResult // nil where the ruleset lacks the goal
	Case             Case
	Before, After    *Reading // nil unless both rulesets have such a reading
	VerdictIsChanged bool

	size float64
}

func compareGoals(ctx context.Context, before, after *rules.Ruleset, casting rules.Casting, o odds.Options) ([]GoalShift, error) {
	var results [2]map[string]*GoalResult
	for i, r := range []*rules.Ruleset{before, after} {
		checked, err := Check(ctx, r, r.Goals.All(), casting, o)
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
