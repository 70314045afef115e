package play

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/steelyard/steelyard/internal/combat"
	"github.com/steelyard/steelyard/internal/compile"
	"github.com/steelyard/steelyard/internal/dist"
	"github.com/steelyard/steelyard/internal/odds"
	"github.com/steelyard/steelyard/internal/pool"
)

// An Objective is what a search wants of the lists.
type Objective struct {
	// Score plays a fight that is seeded and not yet started, and returns its worth, where 1 is a great deal, and its rounds.
	Score  func(f *combat.Fight) (score float64, rounds int)
	Rounds int     // after which a fight is cut short
	Turns  int     // the budget, in creatures' turns
	Enough float64 // a mean score at which to stop
	Least  float64 // one below which the lists are of no use, and so not worth tidying
	Idle   bool    // start from lists that do nothing, and not from the ruleset's
}

// A climber improves a draft one edit at a time.
type climber struct {
	*repertoire
	Objective
	ctx    context.Context
	base   *compile.Plan // with its rounds cut short
	o      odds.Options
	random dist.Rand
	spent  int    // turns
	next   uint64 // the first fight that has not been played
	best   *candidate
}

// unseen is the number of the first fight that a search plays. No measurement gets that far.
const unseen = 1 << 62

// A candidate is a draft, and its scores in the fights of the present heat.
type candidate struct {
	draft
	edit   edit
	plan   *compile.Plan // nil if it cannot be prepared, or fails in a fight
	scores []float64
}

func (c *candidate) mean() float64 { return meanOf(c.scores) }

func meanOf(scores []float64) (total float64) {
	for _, score := range scores {
		total += score
	}
	return total / float64(len(scores))
}

// lead returns how much more a candidate scores than another in the same fights, and the standard error of that.
func lead(a, b []float64) (mean, deviation float64) {
	count, squares := float64(min(len(a), len(b))), 0.0
	for i := range int(count) {
		mean, squares = mean+a[i]-b[i], squares+float64((a[i]-b[i])*(a[i]-b[i]))
	}
	mean /= count
	return mean, math.Sqrt(max(0, squares/count-float64(mean*mean)) / count)
}

func newClimber(ctx context.Context, playable *compile.Plan, o odds.Options, goal Objective) *climber {
	short, base := *playable.Rules, *playable
	short.MaxRounds, base.Rules = goal.Rounds, &short
	return &climber{repertoire: newRepertoire(playable), Objective: goal, ctx: ctx, base: &base, o: o, random: dist.Stream(o.Seed, unseen-1), next: unseen}
}

// prepare compiles candidates, and returns those that are sound.
func (c *climber) prepare(candidates ...*candidate) []*candidate {
	const turnsPerPart = 120 // what compiling costs
	_ = pool.Each(c.ctx, c.o.Workers, len(candidates), func(_, i int) error {
		candidates[i].plan, _ = WithLists(c.base, c.lists(candidates[i].draft))
		return nil
	})
	c.spent += len(candidates) * len(c.base.Landings) * turnsPerPart
	return slices.DeleteFunc(candidates, func(one *candidate) bool { return one.plan == nil })
}

// heat moves on to fights that nobody has played, since scores that won a contest were partly luck.
func (c *climber) heat(candidates ...*candidate) {
	c.next += 1 << 20
	for _, one := range append(candidates, c.best) {
		one.scores = one.scores[:0]
	}
}

// score has the best so far and some candidates play the heat's first fights, and returns the candidates that are sound.
func (c *climber) score(fights int, candidates ...*candidate) []*candidate {
	const batch = 64
	type job struct {
		*candidate
		from, turns int
		failed      bool
	}
	var jobs []job
	for _, one := range append(slices.Clip(candidates), c.best) {
		for from := len(one.scores); from < fights; from += batch {
			jobs = append(jobs, job{candidate: one, from: from})
		}
		one.scores = append(one.scores, make([]float64, max(0, fights-len(one.scores)))...)
	}
	err := pool.Each(c.ctx, c.o.Workers, len(jobs), func(_, nth int) error {
		j := &jobs[nth]
		f := combat.NewFight(j.plan, combat.Mode{})
		for i := j.from; i < min(fights, j.from+batch) && c.ctx.Err() == nil; i++ {
			f.Seed(c.o.Seed, c.next+uint64(i))
			score, rounds := c.Score(f)
			j.scores[i], j.turns, j.failed = score, j.turns+(1+rounds)*turnsIn(f.Matchup()), j.failed || f.Outcome == combat.Failed
		}
		return nil
	})
	for _, j := range jobs {
		if c.spent += j.turns; j.failed && j.candidate != c.best {
			j.plan = nil
		}
	}
	if c.o.Progress != nil {
		c.o.Progress(int64(min(c.spent, c.Turns)), int64(c.Turns))
	}
	return slices.DeleteFunc(candidates, func(one *candidate) bool { return one.plan == nil || err != nil })
}

// turnsIn returns what a round costs. A turn off the fast loop, with its reactions and hooks, counts for several.
func turnsIn(m *compile.Matchup) int {
	if m.Plain {
		return len(m.Actors)
	}
	return 3 * len(m.Actors)
}

// climb keeps any edit that proves better, until the budget is spent or none has for a while.
func (c *climber) climb() error {
	const (
		generation = 32
		patience   = 12
	)
	c.best = &candidate{draft: c.given()}
	if c.Idle {
		c.best.draft = make(draft, len(c.owners))
	}
	var err error
	if c.best.plan, err = WithLists(c.base, c.lists(c.best.draft)); err != nil || len(c.owners) == 0 {
		return err
	}
	waiting, seen := c.openers(), map[string]bool{}
	for stale := 0; (stale < patience || len(waiting) > 0) && c.spent < c.Turns && c.ctx.Err() == nil; stale++ {
		seen[c.key(c.best.draft)] = true
		var candidates []*candidate
		for tries := 0; len(candidates) < generation && tries < 10*generation; tries++ {
			if len(waiting) == 0 {
				waiting = append(waiting, c.anyEdit(&c.random, c.best.draft))
			}
			one := &candidate{draft: waiting[0](c.best.draft), edit: waiting[0]}
			if key := c.key(one.draft); !seen[key] {
				seen[key], candidates = true, append(candidates, one)
			}
			waiting = waiting[1:]
		}
		finalists := c.shortlist(c.prepare(candidates...))
		if len(finalists) > 0 && c.beatsBest(finalists[0]) {
			c.best, stale, seen = finalists[0], -1, map[string]bool{}
			for _, other := range finalists[1:] {
				waiting = slices.Insert(waiting, 0, other.edit)
			}
		}
		if len(c.best.scores) > 0 && c.best.mean() >= c.Enough {
			break
		}
	}
	return c.ctx.Err()
}

// shortlist gives more and more fights to fewer and fewer candidates, and returns those that still lead, the best first.
func (c *climber) shortlist(candidates []*candidate) []*candidate {
	c.heat()
	for _, rung := range []struct{ fights, kept int }{{24, 14}, {96, 6}, {384, 3}} {
		candidates = slices.DeleteFunc(c.score(rung.fights, candidates...), func(one *candidate) bool {
			mean, deviation := lead(one.scores, c.best.scores)
			return mean <= -1.5*deviation
		})
		slices.SortStableFunc(candidates, func(a, b *candidate) int { return cmp.Compare(b.mean(), a.mean()) })
		if candidates = candidates[:min(rung.kept, len(candidates))]; len(candidates) == 0 {
			return nil
		}
	}
	return slices.DeleteFunc(candidates, func(one *candidate) bool { return one.mean() <= c.best.mean() })
}

// beatsBest plays on until a candidate is clearly better, or is unlikely to prove so.
func (c *climber) beatsBest(one *candidate) bool {
	const worthwhile = 0.0005
	c.heat(one)
	for _, rung := range []struct {
		fights     int
		drop, keep float64 // in standard errors
	}{{128, -1, 3}, {512, -0.3, 2.5}, {1536, 0.4, 2.2}, {4096, 1, 2}, {8192, 1.8, 1.8}} {
		if len(c.score(rung.fights, one)) == 0 {
			return false
		}
		switch mean, deviation := lead(one.scores, c.best.scores); {
		case mean > rung.keep*deviation && mean > worthwhile:
			return true
		case mean <= rung.drop*deviation || mean+2*deviation < worthwhile:
			return false
		}
	}
	return false
}

// simplify takes out whatever the search put in that turns out to make next to no difference.
func (c *climber) simplify() {
	for owner := range c.best.draft {
		for at := len(c.best.draft[owner]) - 1; at >= 0; at-- {
			for at < len(c.best.draft[owner]) && c.simplifyLine(owner, at) {
			}
		}
	}
}

func (c *climber) simplifyLine(owner, at int) bool {
	const slight = 0.002
	for _, simpler := range c.simpler(c.best.draft, owner, at) {
		left := c.prepare(&candidate{draft: simpler(c.best.draft)})
		for _, fights := range []int{512, 2048, 8192} {
			if left = c.score(fights, left...); len(left) == 0 {
				break
			}
			mean, deviation := lead(left[0].scores, c.best.scores)
			if mean-deviation > -slight || fights == 8192 && mean > -slight {
				c.best = left[0]
				return true
			}
			if mean+2*deviation < -slight {
				break
			}
		}
	}
	return false
}

// Pursue searches for the lists that best serve an objective, and returns those that differ from the ruleset's.
// If ctx ends, it returns the best so far along with ctx's error.
func Pursue(ctx context.Context, plan *compile.Plan, o odds.Options, goal Objective) ([]List, error) {
	offered, err := playable(plan)
	if err != nil {
		return nil, err
	}
	c := newClimber(ctx, offered, o, goal)
	if err = c.climb(); err == nil && len(c.best.scores) > 0 && c.best.mean() >= goal.Least {
		c.heat()
		c.simplify()
	}
	return c.changed(c.best.draft), cmp.Or(err, ctx.Err())
}
