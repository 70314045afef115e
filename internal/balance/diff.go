package balance

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/steelyard/steelyard/internal/compile"
	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/odds"
	"github.com/steelyard/steelyard/internal/play"
	"github.com/steelyard/steelyard/internal/reach"
	"github.com/steelyard/steelyard/internal/rules"
)

// A fight has moved if it changes by this much, and by more than sampling could explain.
const (
	LeastWinMove    = 0.005
	LeastRoundsMove = 0.02 // of its length
)

const (
	// screenPairs is how many fights must end alike under both rulesets for a bout to go no further.
	screenPairs = 1000
	// allPairs are shared between the bouts of a large diff, unless the user gives a count or a margin.
	allPairs = 3_000_000
)

// What a diff can say of the fights.
const (
	Same        = "same"        // the rules are
	Unreachable = "unreachable" // proved: no fight depends on what changed
	NotFound    = "not_found"   // some could, and none of those compared moved
	Moved       = "moved"
)

// An Omission is something that a change can reach, and that a diff left out in whole or in part.
type Omission struct {
	reach.Part
	Reason string
	Err    error // if it failed
}

// The reasons for an [Omission].
const (
	OnlyInOne = "only_in_one" // of the rulesets
	Failed    = "failed"
	OverLimit = "over_limit"
	Unnamed   = "unnamed" // a bestiary's records are compared only if the user names them
)

// DiffOptions say which fights a diff compares.
type DiffOptions struct {
	Fights    []*rules.Fight // none for all that the change can reach
	Levels    []float64      // nil for each goal's own
	Casting   rules.Casting
	Ties      string
	EveryMode bool // also compare the fights in each mode that both rulesets have
}

// A Difference is what changed between two rulesets, and what came of it.
type Difference struct {
	Verdict string
	Bound   float64      // the most that the chance to win may have changed in a fight that did not move, at 95%
	Reached []reach.Part // the creatures, traits, groups, runs and rests that the change can reach, unless fights were named
	Omitted []Omission

	Rules  []RuleChange
	Goals  []GoalShift  // those that changed, verdicts first and then the largest
	Fights []FightShift // all that were compared, those that moved most first
	Modes  []ModeShift
}

// A FightShift is one fight under the old rules and the new.
type FightShift struct {
	Bout
	Play             string // "" for the lists
	AtLeast          bool
	Method           string
	Old, New, Change Score
	Moved            bool
	Identical        bool // all its first fights ended alike, so it was not solved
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
	Unreachable     bool // no fight in it depends on what changed
}

// Diff compares two rulesets, each under its own modes.
func Diff(ctx context.Context, before, after *rules.Ruleset, d DiffOptions, o odds.Options) (*Difference, error) {
	pairs, err := pairsFor(o)
	if err != nil {
		return nil, err
	}
	result := &Difference{Verdict: Same, Rules: RuleChanges(before, after)}
	if len(result.Rules)+len(d.Fights) == 0 {
		return result, nil
	}
	base := newVersions(before, after, nil)
	a, err := newAgenda(ctx, base, d, result.Rules, o)
	if err != nil {
		return nil, err
	}
	screen := pairs
	if o.Fights == 0 && o.Margin == 0 {
		screen, pairs = screenPairs, min(pairs, max(screenPairs, allPairs/max(1, len(a.bouts))))
	}
	shifts, failures := make([]*FightShift, len(a.bouts)), make([]error, len(a.bouts))
	err = Each(ctx, len(a.bouts), o, func(i int, o odds.Options) error {
		b := a.bouts[i]
		b.ties = cmp.Or(d.Ties, b.ties)
		shifts[i], failures[i] = compareBout(ctx, b, d.Casting, screen, pairs, o)
		if b.isNamed() {
			return failures[i]
		}
		return ctx.Err()
	})
	if err != nil {
		return nil, err
	}
	for i, err := range failures {
		if err != nil {
			a.omit(a.bouts[i].about, Failed, err)
		}
	}
	result.sumUp(a, slices.DeleteFunc(shifts, func(shift *FightShift) bool { return shift == nil }))
	if len(result.Rules) > 0 {
		result.Goals, err = compareGoals(ctx, base, d.Casting, o)
	}
	return result, err
}

func (d *Difference) sumUp(a *agenda, shifts []*FightShift) {
	d.Reached = a.reached
	listed := map[reach.Part]bool{}
	for _, omission := range a.omitted {
		if !listed[omission.Part] {
			listed[omission.Part], d.Omitted = true, append(d.Omitted, omission)
		}
	}
	for _, in := range a.setups {
		isReached := func(o Omission) bool { return o.Reason != OnlyInOne && (in.reached[o.Part] || o.Kind == reach.Goal) }
		d.Modes = append(d.Modes, ModeShift{Modes: in.modes, Unreachable: !slices.ContainsFunc(d.Omitted, isReached)})
	}
	if a.EveryMode {
		d.Modes[0].Aliases = a.setups[0].emptyModes()
	}
	for _, shift := range shifts {
		d.Fights = append(d.Fights, *shift)
		i := slices.IndexFunc(d.Modes, func(m ModeShift) bool { return slices.Equal(m.Modes, shift.Modes) })
		if i < 0 {
			i, d.Modes = len(d.Modes), append(d.Modes, ModeShift{Modes: shift.Modes})
		}
		m := &d.Modes[i]
		m.Compared++
		m.Unreachable = m.Unreachable && !shift.in.reaches(shift.Fight)
		if shift.Moved {
			m.Moved++
		} else {
			d.Bound = max(d.Bound, math.Abs(shift.Change.Win)+shift.Change.WinMargin)
		}
	}
	switch {
	case len(d.Rules) == 0:
	case slices.ContainsFunc(d.Modes, func(m ModeShift) bool { return m.Moved > 0 }):
		d.Verdict = Moved
	case slices.ContainsFunc(d.Modes, func(m ModeShift) bool { return !m.Unreachable }):
		d.Verdict = NotFound
	default:
		d.Verdict = Unreachable
	}
	rank := func(f FightShift) float64 {
		if !f.Moved {
			return 0
		}
		return f.size()
	}
	slices.SortStableFunc(d.Fights, func(a, b FightShift) int { return cmp.Compare(rank(b), rank(a)) })
}

func compareBout(ctx context.Context, b Bout, casting rules.Casting, screen, pairs int, o odds.Options) (*FightShift, error) {
	t, err := newTwins(b, casting, o.Seed)
	if err != nil {
		return nil, err
	}
	if t.plans, err = play.Both(ctx, t.plans, o); err != nil {
		return nil, diag.Note(err, "while comparing %s", b.Name())
	}
	shift := &FightShift{Bout: b, Play: t.plans[0].Play.Name, AtLeast: t.plans[0].Play.AtLeast || t.plans[1].Play.AtLeast}
	if !b.isNamed() && o.Method != odds.Exact {
		if err := t.playWhileAlike(ctx, screen); err != nil {
			return nil, diag.Note(err, "while comparing %s", b.Name())
		}
		if shift.Identical = t.areAlike(); shift.Identical {
			shift.Change.WinMargin = unseenShare(screen)
			return shift, nil
		}
	}
	if err := shift.solve(ctx, t, pairs, o); err != nil {
		return nil, diag.Note(err, "while comparing %s", b.Name())
	}
	// A diff makes many comparisons, so noise is taken as half as much again as the 95% interval.
	shift.Moved = math.Abs(shift.Change.Win) >= max(LeastWinMove, 1.5*shift.Change.WinMargin) ||
		math.Abs(shift.Change.Rounds) >= max(LeastRoundsMove*max(1, shift.Old.Rounds), 1.5*shift.Change.RoundsMargin)
	return shift, nil
}

// solve is exact if both fights can be, and otherwise plays both on the same seeds.
func (f *FightShift) solve(ctx context.Context, t *twins, pairs int, o odds.Options) error {
	old, err := exactly(ctx, t.plans[0], o)
	var now *odds.Result
	if old != nil {
		now, err = exactly(ctx, t.plans[1], o)
	}
	if now != nil {
		f.Method, f.Old, f.New, f.Change = odds.Exact, outlookOf(old).Score, outlookOf(now).Score, outlookOf(now).minus(outlookOf(old)).Score
		return nil
	}
	if err == nil {
		err = t.play(ctx, pairs)
	}
	if err == nil {
		f.Method, f.Old, f.New = odds.Sampled, readEndings(t.endings[0], nil).Score, readEndings(t.endings[1], nil).Score
		f.Change = readEndings(t.endings[1], t.endings[0]).Score
	}
	return err
}

// twins are a bout's fights under the old rules and the new, on the same seeds.
type twins struct {
	plans   [2]*compile.Plan
	seed    uint64
	endings [2][]ending
}

func newTwins(b Bout, casting rules.Casting, seed uint64) (*twins, error) {
	plans, err := b.prepare(casting)
	return &twins{plans: plans, seed: seed}, err
}

// play goes on until there are count fights of each.
func (t *twins) play(ctx context.Context, count int) (err error) {
	for i := 0; i < len(t.plans) && err == nil; i++ {
		t.endings[i], err = playUntil(ctx, t.plans[i], t.seed, t.endings[i], func(played int, _ float64) bool { return played >= count })
	}
	return err
}

// playWhileAlike plays up to count fights of each, and may stop once two differ.
func (t *twins) playWhileAlike(ctx context.Context, count int) error {
	if err := t.play(ctx, min(count, probeFights)); err != nil || !t.areAlike() {
		return err
	}
	return t.play(ctx, count)
}

func (t *twins) areAlike() bool { return slices.Equal(t.endings[0], t.endings[1]) }

func (t *twins) meanWin() float64 {
	win, _ := meanOf(slices.Concat(t.endings[:]...), nil, func(e ending) float32 { return e.won })
	return win
}
