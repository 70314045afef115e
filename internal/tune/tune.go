// Package tune finds numbers that meet a ruleset's goals.
//
// Each number that may change is a dial: a param, or one row of some table columns (vary.go,
// dial.go, column.go), with a place where it is written (place.go). Each band of a goal at one level is a
// target, and a setting of the dials costs more the further it leaves the targets from the middle of their bands (target.go).
//
// [Solve] learns which dials move which targets (probe.go), so that a row is only ever tried on the
// fights that read it. It then searches along one dial at a time (line.go), and moves all together, which
// shares out the change and keeps columns smooth and in order (joint.go, series.go, chain.go). Where that leaves
// a miss, it searches the whole range (explore.go, scan.go). Last it rounds (round.go), checks the rewritten files on a
// seed that the search never saw, and says what stands in the way of any goal still missed (obstacle.go, proof.go).
//
// Nothing here writes a file, and no result depends on timing or on the number of workers.
package tune

import (
	"context"
	"errors"
	"slices"

	"github.com/steelyard/steelyard/internal/balance"
	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/odds"
	"github.com/steelyard/steelyard/internal/rules"
)

// MaxDials is the most params and rows that one search can vary.
const MaxDials = 500

// A Request says what may change, and for which goals.
type Request struct {
	Rules    *rules.Ruleset // as its files have it
	Modes    []string
	Settings []rules.Setting // one for a varied param is where its search starts
	Goals    []*rules.Goal
	Casting  rules.Casting

	Vary       []string // param, mode.param, table.column or table.a+b[5..30], each with an optional =low..high
	Separately bool     // columns of one table do not share a factor, unless + joins them
	NoMonotone bool     // a rising column may fall, and a falling one rise

	Options odds.Options // its Progress hears of rough thousandths
}

// A Change is one number and what it becomes.
type Change struct {
	Name     string  // of the param, or table.column
	Row      string  // "level 12", for a cell
	From, To float64 // for dice, the mean
	Old, New string  // as written
	Span     diag.Span
}

// A Result is the numbers that meet the goals, or else come closest.
type Result struct {
	Params   map[string]float64 // every varied param, changed or not
	Changes  []Change
	Rewrites []rules.Rewrite

	Before, After []balance.GoalResult // After is of the rewritten files
	Obstacles     []Obstacle
	Notes         []string

	Trials     int    // fights and values worked out in the search
	Sampled    bool   // whether any of them was sampled
	SearchSeed uint64 // never the seed of Before and After
}

// Solve searches, and returns its best even if that misses some goals.
func Solve(ctx context.Context, q Request) (*Result, error) {
	if len(q.Goals) == 0 {
		return nil, errors.New("this ruleset has no goals to tune for: add a goals section (see docs/goals.md)")
	}
	s := &search{ctx: ctx, Request: q, tally: &tally{}}
	if err := s.readVary(); err != nil {
		return nil, err
	}
	start, err := q.Rules.With(q.Modes, q.Settings)
	if err != nil {
		return nil, err
	}
	result := &Result{}
	if result.Before, err = s.check(start, s.phase(0, 0.1)); err != nil {
		return nil, err
	}
	if err := s.probe(result.Before); err != nil {
		return nil, err
	}
	const tries = 3
	for try := range tries {
		s.sampleAfresh(try)
		found := s.solve()
		if err := s.confirm(result, found.best); err != nil {
			return nil, err
		}
		// A goal that seemed to ignore a dial at the start may have been broken by it.
		missed := slices.DeleteFunc(slices.Clone(s.all), func(c *trialCase) bool { return c.in(result.After).Verdict() != balance.Missed })
		if try == tries-1 || !s.misled(found.best, result.After) && !s.link(found.best, missed, result.After) {
			result.Obstacles, result.Notes = s.obstacles(found, result.After), s.notes(found.best)
			break
		}
	}
	result.Trials, result.SearchSeed = s.trials, s.seed
	result.Sampled = slices.ContainsFunc(s.cases, func(c *trialCase) bool { return c.sampled })
	return result, ctx.Err()
}

// An answer is the best setting that a search found.
type answer struct {
	best      setting
	unordered setting // what it would have been if columns could go any way
	cut       []chain // the places where that would have helped
}

func (s *search) solve() answer {
	start := s.start()
	if !slices.ContainsFunc(s.cases, func(c *trialCase) bool { return !c.heldAtStart }) {
		return answer{best: start, unordered: start}
	}
	if x, ok := s.oneParam(start, s.phase(0.25, 0.4)); ok {
		x = s.round(x, nil, s.phase(0.4, 0.9))
		return answer{best: x, unordered: x}
	}
	a := answer{unordered: s.explore(s.descend(start, s.phase(0.4, 0.55)), s.phase(0.55, 0.8))}
	chains := s.chains(a.unordered)
	x := s.inOrder(a.unordered, chains)
	if fewest := s.score(a.unordered, s.cases).misses; s.score(x, s.cases).misses > fewest {
		var loose []chain
		if loose, a.cut = s.loosen(chains, x, a.unordered); s.NoMonotone {
			// Even then a column goes the wrong way only where it must.
			if x, chains = s.inOrder(a.unordered, loose), loose; s.score(x, s.cases).misses > fewest {
				x, chains = a.unordered, nil
			}
		}
	}
	a.best = s.fill(s.round(x, chains, s.phase(0.8, 0.9)), chains)
	if !s.score(a.best, s.cases).beats(s.score(start, s.cases)) {
		a.best = start
	}
	return a
}

// inOrder returns the best setting near x that keeps to some chains.
func (s *search) inOrder(x setting, chains []chain) setting {
	if !slices.ContainsFunc(chains, func(c chain) bool { return len(c.breaks(x)) > 0 }) {
		return x
	}
	return s.polish(putInOrder(s.joint(x, chains), chains), chains)
}

// check judges the request's goals in r, which may be a reloaded copy of the request's ruleset.
func (s *search) check(r *rules.Ruleset, progress func(done, total int)) ([]balance.GoalResult, error) {
	goals := make([]*rules.Goal, len(s.Goals))
	for i, g := range s.Goals {
		goals[i], _ = r.Goals.Get(g.Name)
	}
	o := s.Options
	o.Progress = func(done, total int64) { progress(int(done), int(total)) }
	return balance.Check(s.ctx, r, goals, s.Casting, o)
}

// confirm fills in a result for x by checking the very bytes that would be written.
func (s *search) confirm(result *Result, x setting) (err error) {
	if err := s.ctx.Err(); err != nil {
		return err
	}
	result.Params, result.Changes, result.After = map[string]float64{}, s.changes(x), result.Before
	for i, d := range s.dials {
		if !d.isRow() {
			result.Params[d.name] = x[i]
		}
	}
	if result.Rewrites, err = s.rewrites(x); err != nil || slices.Equal(x, s.start()) {
		return err
	}
	r, err := s.reloaded(result.Rewrites)
	if err == nil {
		result.After, err = s.check(r, s.phase(0.9, 1))
	}
	return err
}

// misled reports whether the search's samples met every goal that it can move and the fresh ones did not.
func (s *search) misled(x setting, after []balance.GoalResult) bool {
	return s.score(x, s.cases).misses == 0 &&
		slices.ContainsFunc(s.cases, func(c *trialCase) bool { return c.sampled && c.in(after).Verdict() != balance.Met })
}

// phase returns a reporter for work that takes the search from one share of its course to another.
func (s *search) phase(from, to float64) func(done, total int) {
	const whole = 1000
	return func(done, total int) {
		if at := int64(whole * (from + (to-from)*float64(done)/float64(total))); at > s.reported && s.Options.Progress != nil {
			s.reported = at
			s.Options.Progress(at, whole)
		}
	}
}
