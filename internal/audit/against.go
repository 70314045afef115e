package audit

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"github.com/steelyard/steelyard/internal/compile"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/odds"
	"github.com/steelyard/steelyard/internal/play"
	"github.com/steelyard/steelyard/internal/pool"
	"github.com/steelyard/steelyard/internal/rules"
)

// DefaultShare is the share of fights that a side must win, unless another is asked for.
const DefaultShare = 0.5

// A Challenge says how a side's fights are held.
type Challenge struct {
	Share   float64      // of fights that it must win; 0 for [DefaultShare]
	Ties    string       // "" for the ruleset's
	Solving odds.Options // for each fight
}

// A Challenger is a side, such as the player's, that is set against one foe after another.
// It is safe for concurrent use.
type Challenger struct {
	Challenge
	Levels []float64 // those that FirstWin tries; nil if the side cannot change level

	rules   *rules.Ruleset
	casting rules.Casting
	side    []rules.Spec
	lineups [][]rules.Lineup // the side at each of Levels
}

// NewChallenger readies a side. Of casting it uses only the bestiary.
func NewChallenger(r *rules.Ruleset, side []rules.Spec, casting rules.Casting, o Challenge) (*Challenger, error) {
	if o.Share = cmp.Or(o.Share, DefaultShare); !(o.Share > 0 && o.Share <= 1) {
		return nil, errors.New("a share of fights is above 0 and at most 100%: write it as 90% or 0.9")
	}
	casting.Level = nil
	c := &Challenger{Challenge: o, rules: r, casting: casting, side: side}
	typed, err := r.Lineups(side, casting)
	if err != nil {
		return nil, err
	}
	var sums []float64
	for _, level := range levelsMeantFor(r, typed) {
		lineups, sum, err := c.movedTo(level)
		if err == nil {
			c.Levels, c.lineups, sums = append(c.Levels, level), append(c.lineups, lineups), append(sums, sum)
		}
	}
	if len(slices.Compact(sums)) < 2 {
		c.Levels, c.lineups = nil, nil
	}
	return c, o.Solving.Check()
}

// levelsMeantFor returns the levels of the first of a side that gives any, or else the standard's.
func levelsMeantFor(r *rules.Ruleset, side []rules.Lineup) []float64 {
	for _, creature := range side[0].Creatures {
		if creature.Record == nil && creature.Template.Levels != nil {
			return creature.Template.Levels.Values()
		}
	}
	if r.Bestiary != nil && r.Bestiary.Levels != nil {
		return r.Bestiary.Levels.Values()
	}
	return nil
}

// movedTo returns the side at a level, and the sum of its members' levels. Members that follow the
// level take it. If none does, the first takes it and the others keep their distance from the first.
func (c *Challenger) movedTo(level float64) (lineups []rules.Lineup, sum float64, err error) {
	side := slices.Clone(c.side)
	if !slices.ContainsFunc(side, func(s rules.Spec) bool { return s.Level == nil || s.Level.Mentions(rules.Level) }) {
		var first float64
		for i, spec := range side {
			own, err := c.rules.Globals.Distribution(spec.Level)
			if err != nil {
				return nil, 0, err
			}
			if i == 0 {
				first = own.Mean()
			}
			side[i].Level = formula.Number(level+own.Mean()-first, spec.Level.Span)
		}
	}
	if lineups, err = c.rules.Lineups(side, c.casting.AtLevel(level)); err != nil {
		return nil, 0, err
	}
	for _, creature := range lineups[0].Creatures {
		sheet, err := compile.NewSheet(c.rules, creature)
		if err != nil {
			return nil, 0, err
		}
		levels, err := sheet.Dist(creature.Stat(rules.Level))
		if err != nil {
			return nil, 0, err
		}
		sum += levels.Mean()
	}
	return lineups, sum, nil
}

func (c *Challenger) prepare(ctx context.Context, side, foes []rules.Lineup) (*compile.Plan, error) {
	plan, err := compile.Prepare(c.rules, &rules.Encounter{Left: side, Stages: []rules.Stage{{Lineups: foes}}}, compile.Options{Ties: c.Ties})
	if err != nil {
		return nil, err
	}
	return play.Apply(ctx, plan, c.Solving)
}

// Odds solves the side's fight with foes, as the fight command does. Members without a level take the one given.
func (c *Challenger) Odds(ctx context.Context, foes []rules.Lineup, level float64) (*odds.Result, error) {
	side, err := c.rules.Lineups(c.side, c.casting.AtLevel(level))
	if err != nil {
		return nil, err
	}
	plan, err := c.prepare(ctx, side, foes)
	if err != nil {
		return nil, err
	}
	return odds.Solve(ctx, plan, c.Solving)
}

// MostStrides is how many levels [Challenger.FirstWin] tries on its way up.
const MostStrides = 128

// FirstWin returns the lowest of Levels at which the side wins its share of fights with foes. It climbs
// from the bottom, since a side may be weaker at a higher level. A very long range is climbed in strides.
func (c *Challenger) FirstWin(ctx context.Context, foes []rules.Lineup) (level float64, found bool, err error) {
	stride := (len(c.Levels) + MostStrides - 1) / MostStrides
	for from := 0; from < len(c.Levels); {
		rung := min(from+stride, len(c.Levels)) - 1
		switch won, err := c.wins(ctx, c.lineups[rung], foes); {
		case err != nil:
			return 0, false, err
		case won && rung == from:
			return c.Levels[rung], true, nil
		case won:
			stride = 1
		default:
			from = rung + 1
		}
	}
	return 0, false, nil
}

// wins reports whether a side wins its share. Where a few sampled fights leave no doubt, it saves solving in full.
func (c *Challenger) wins(ctx context.Context, side, foes []rules.Lineup) (bool, error) {
	plan, err := c.prepare(ctx, side, foes)
	if err != nil {
		return false, err
	}
	if cmp.Or(c.Solving.Method, odds.Auto) == odds.Auto {
		const deviations = 5 // wrong once in three million
		trial := c.Solving
		trial.Method, trial.Margin = odds.Sampled, 0
		for _, trial.Fights = range []int64{64, 2048} {
			result, err := odds.Solve(ctx, plan, trial)
			if err != nil {
				return false, err
			}
			if low, high := odds.Wilson(result.Win, float64(result.Fights), deviations); low > c.Share || high < c.Share-1e-9 {
				return low > c.Share, nil
			}
		}
	}
	result, err := odds.Solve(ctx, plan, c.Solving)
	return err == nil && result.Win >= c.Share-1e-9, err
}

// A Showing is how a [Challenger] does against one creature.
type Showing struct {
	Odds  *odds.Result // nil if Err says why
	Level float64      // at which it first wins its share; +Inf if at none
	Err   error
}

// Face sets the side against each creature. Those that fight alike share their fights.
// It fails only if no fight at all can be held.
func (c *Challenger) Face(ctx context.Context, creatures []*Creature) (map[*Creature]*Showing, error) {
	type likeness struct {
		measure *Measure
		ignored string
	}
	showings, shared := map[*Creature]*Showing{}, map[likeness]*Showing{}
	var distinct []*Creature
	for _, creature := range creatures {
		key := likeness{creature.Measure, creature.ignored}
		if shared[key] == nil {
			shared[key], distinct = &Showing{Level: math.Inf(1)}, append(distinct, creature)
		}
		showings[creature] = shared[key]
	}
	single := *c
	single.Solving.Workers, single.Solving.Progress = 1, nil
	finished := pool.Counter(len(distinct), c.Solving.Progress)
	err := pool.Each(ctx, c.Solving.Workers, len(distinct), func(_, i int) error {
		showing := showings[distinct[i]]
		showing.Err = single.face(ctx, distinct[i], showing)
		finished()
		return nil
	})
	if err == nil && len(distinct) > 0 && !slices.ContainsFunc(distinct, func(c *Creature) bool {
		return showings[c].Odds != nil || !math.IsInf(showings[c].Level, 1)
	}) {
		err = showings[distinct[0]].Err
	}
	return showings, err
}

func (c *Challenger) face(ctx context.Context, creature *Creature, showing *Showing) error {
	foe, err := c.rules.RecordCreature(creature.Record.ForRules(), rules.Spec{})
	if err != nil {
		return err
	}
	foes := []rules.Lineup{{P: 1, Creatures: []*rules.Creature{foe}}}
	level, found, climbErr := c.FirstWin(ctx, foes)
	if found {
		showing.Level = level
	}
	showing.Odds, err = c.Odds(ctx, foes, creature.Level)
	return cmp.Or(err, climbErr)
}
