package tactics

import (
	"fmt"
	"slices"

	"github.com/steelyard/steelyard/internal/compile"
	"github.com/steelyard/steelyard/internal/odds"
	"github.com/steelyard/steelyard/internal/play"
	"github.com/steelyard/steelyard/internal/rules"
)

// What the findings about an action's worth come to. docs/tactics.md states them for users.
const (
	clearGain   = 0.02   // in the chance to win, without a trap
	aboutAsMuch = 0.02   // less, with only a dominant action, or a tenth of best play's wins or of its losses if that is smaller
	aboutAsLong = 1.1    // times the rounds
	noLoss      = 0.0001 // without a needless action
	noLonger    = 1.001
	hopeless    = 0.005 // best play's chance, below which no action is told from another
)

// measure solves a plan exactly, or samples it until isClear or for long enough to tell a point or so.
func (s *study) measure(plan *compile.Plan, detail bool, isClear func(*odds.Result) bool) (*odds.Result, error) {
	const fights = 24_000
	return odds.Solve(s.ctx, plan, odds.Options{Seed: s.o.Seed, Workers: s.o.Workers, Fights: fights, Quick: true, Detail: detail, Enough: isClear})
}

// bounds returns what the chance to win surely lies between.
func bounds(r *odds.Result) (low, high float64) {
	if r.Method == odds.Exact {
		return r.Win, r.Win
	}
	return odds.Wilson(r.Win, float64(r.Fights), 3)
}

func isExact(results ...*odds.Result) bool {
	return !slices.ContainsFunc(results, func(r *odds.Result) bool { return r.Method != odds.Exact || r.AtLeast })
}

// isUsed reports whether a skill was ever chosen in a detailed result.
func isUsed(r *odds.Result, skill play.Skill) bool {
	for _, stage := range r.Stages {
		for _, c := range stage.Creatures {
			chosen := func(a odds.Action) bool {
				return a.Cause.Name == skill.Action.Name && a.Cause.Kind == compile.CauseAction && a.Unused == ""
			}
			if c.Member.Side == compile.Left && c.Member.Sheet.Creature.Name == skill.Creature && slices.ContainsFunc(c.Actions, chosen) {
				return true
			}
		}
	}
	return false
}

// keeping returns a list with only the options that keep holds for.
func keeping(entries []rules.Entry, keep func(*rules.Action) bool) (kept []rules.Entry) {
	for _, e := range entries {
		if e.Options = slices.DeleteFunc(slices.Clone(e.Options), func(o rules.Option) bool { return !keep(o.Action) }); len(e.Options) > 0 {
			kept = append(kept, e)
		}
	}
	return kept
}

// without returns a plan whose lists lack a skill. One with no creature is taken from everybody.
func without(plan *compile.Plan, skill play.Skill) (*compile.Plan, error) {
	return play.Relist(plan, func(c *rules.Creature) []rules.Entry {
		return keeping(c.Actions, func(a *rules.Action) bool {
			return a != skill.Action || skill.Creature != "" && c.Name != skill.Creature
		})
	})
}

// only returns a plan in which a skill is all that its creature has, and is used whenever it can be.
func only(plan *compile.Plan, skill play.Skill) (*compile.Plan, error) {
	return play.Relist(plan, func(c *rules.Creature) []rules.Entry {
		if c.Name != skill.Creature {
			return c.Actions
		}
		kept := keeping(c.Actions, func(a *rules.Action) bool { return a == skill.Action })
		for _, e := range kept {
			o := e.Options[0]
			o.When, o.Weight = nil, nil
			kept = append(kept, rules.Entry{Options: []rules.Option{o}})
		}
		return kept
	})
}

func (s *study) traps() (decided bool, err error) {
	list, err := s.measure(s.plan, true, nil)
	if err != nil {
		return false, err
	}
	_, high := bounds(list)
	for _, skill := range s.skills {
		if list.Win+clearGain > 1 || !isUsed(list, skill) {
			continue
		}
		plan, err := without(s.plan, skill)
		if err != nil {
			return false, err
		}
		r, err := s.measure(plan, false, func(r *odds.Result) bool { _, most := bounds(r); return most < list.Win+clearGain })
		if err != nil {
			return false, err
		}
		if low, _ := bounds(r); r.Win >= list.Win+clearGain && low > high {
			s.note(rules.FindingTrap, skill, list, r, "%s's list uses %s, and does better without it: it wins %s, up from %s.", skill.Creature, skill.Action.Name, percent(r.Win), percent(list.Win))
		}
	}
	return true, nil
}

func (s *study) note(kind string, skill play.Skill, before, after *odds.Result, format string, args ...any) {
	s.Found = append(s.Found, Finding{
		Kind: kind, Action: skill.Action.Name, Creature: skill.Creature, Message: fmt.Sprintf(format, args...),
		Proved: isExact(before, after), Before: before, After: after,
	})
}

// measureBest returns best play's result, or nil if it has nothing to tell actions apart by. A search
// keeps only what wins more, so in a fight that is always won it says nothing of them.
func (s *study) measureBest() (*odds.Result, error) {
	if s.bestResult == nil {
		r, err := s.measure(s.best, true, nil)
		if err != nil {
			return nil, err
		}
		s.bestResult = r
	}
	if r := s.bestResult; r.Win >= hopeless && (!r.AtLeast || r.Win <= 1-hopeless) {
		return r, nil
	}
	return nil, nil
}

func (s *study) bestWords() string {
	if s.best.Play.AtLeast {
		return "the best play that was found"
	}
	return "best play"
}

// cutDown measures best play under other lists: anew if it is exact, and otherwise by cutting down the lists that were found.
func (s *study) cutDown(cut func(*compile.Plan, play.Skill) (*compile.Plan, error), skill play.Skill, least float64) (*odds.Result, error) {
	plan, err := cut(s.best, skill)
	if err == nil && !s.best.Play.AtLeast {
		plan, err = play.Apply(s.ctx, plan, odds.Options{Play: rules.PlayBest, Method: s.o.Method, Seed: s.o.Seed, Workers: s.o.Workers})
	}
	if err != nil {
		return nil, err
	}
	return s.measure(plan, false, func(r *odds.Result) bool { _, most := bounds(r); return most < least })
}

func (s *study) dominant() (decided bool, err error) {
	counts := map[string]int{}
	for _, skill := range s.skills {
		counts[skill.Creature]++
	}
	if len(counts) == len(s.skills) {
		return true, nil
	}
	best, err := s.measureBest()
	if best == nil {
		return !s.best.Play.AtLeast, err
	}
	decided = !best.AtLeast
	least := best.Win - min(aboutAsMuch, best.Win/10, max(noLoss, (1-best.Win)/10))
	for _, skill := range s.skills {
		if counts[skill.Creature] < 2 || best.AtLeast && !isUsed(best, skill) {
			continue
		}
		r, err := s.cutDown(only, skill, least)
		if err != nil {
			return false, err
		}
		if decided = decided && !r.AtLeast; r.Win >= least && (best.Win < 1-aboutAsMuch || r.Rounds <= aboutAsLong*best.Rounds) {
			s.note(rules.FindingDominant, skill, best, r, "%s needs only %s: with no other action the side wins %s, and %s wins %s.",
				skill.Creature, skill.Action.Name, percent(r.Win), s.bestWords(), percent(best.Win))
		}
	}
	return decided, nil
}

func (s *study) needless() (decided bool, err error) {
	best, err := s.measureBest()
	if best == nil {
		return !s.best.Play.AtLeast, err
	}
	for _, skill := range s.skills {
		if !isUsed(best, skill) {
			s.note(rules.FindingNeedless, skill, best, best, "%s %s no need of %s: %s never uses it.",
				skill.Creature, map[bool]string{false: "has", true: "may have"}[best.AtLeast], skill.Action.Name, s.bestWords())
			continue
		}
		if !isExact(best) || len(s.skills) == 1 {
			continue
		}
		r, err := s.cutDown(without, skill, best.Win)
		if err != nil {
			return false, err
		}
		if isExact(r) && r.Win >= best.Win-noLoss && r.Rounds <= noLonger*best.Rounds {
			s.note(rules.FindingNeedless, skill, best, r, "%s has no need of %s: without it best play still wins %s, and as quickly.", skill.Creature, skill.Action.Name, percent(r.Win))
		}
	}
	return isExact(best) || len(s.skills) == 1, nil
}
