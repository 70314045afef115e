package tune

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/steelyard/steelyard/internal/balance"
	"github.com/steelyard/steelyard/internal/dist"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/odds"
	"github.com/steelyard/steelyard/internal/rules"
)

// How many fights a sampled case gets in a search, unless the request says.
const (
	roughFights  = 400 // enough to tell that a setting is hopeless
	fewestFights = 1000
	mostFights   = 50_000
	allowedNoise = 0.07 // the standard error to aim for, in widths of a band
)

// A search is one request being worked on. Once its context ends every setting is invalid, so its loops run out at once.
type search struct {
	Request
	ctx context.Context

	dials   []*dial
	series  []*series
	reloads bool // whether a setting can only be tried by loading the files again
	all     []*trialCase
	cases   []*trialCase // those that some dial moves, or one cluster of them

	seed   uint64
	budget float64 // the work at which a cluster is given up
	*tally
}

// A tally is what a search and its clusters have done.
type tally struct {
	trials   int
	work     float64
	reported int64
}

// A trialCase is a goal at one level, as the search tries it.
type trialCase struct {
	goal, level int // its place in a check's results
	before      *balance.CaseResult
	heldAtStart bool
	targets     []target
	possible    []*dial // those that its rules mention: no other can move it
	dials       []*dial // those that it is tried with
	proof       string  // why no setting meets it and the rest of its cluster

	searched bool // for best play or findings, at some setting, so that trying them all proves nothing
	sampled  bool
	work     float64 // of its latest trial
	options  odds.Options
	known    map[string][]mark // by the values of its dials; nil where the rules fail
}

func (c *trialCase) in(results []balance.GoalResult) *balance.CaseResult {
	return results[c.goal].Cases[c.level]
}

func (c *trialCase) key(x setting) string {
	values := make([]float64, len(c.dials))
	for i, d := range c.dials {
		values[i] = x[d.index]
	}
	return string(formula.AppendKey(nil, values))
}

// measure takes the case's readings under r, which may be a reloaded copy of the request's ruleset.
func (s *search) measure(r *rules.Ruleset, c *trialCase, o odds.Options) (*balance.CaseResult, error) {
	goal, _ := r.Goals.Get(c.before.Goal.Name)
	own := balance.Case{Goal: goal, Level: c.before.Level}
	if o.Method == odds.Sampled && o.Fights > 2*roughFights {
		rough := o
		rough.Fights = roughFights
		if result, err := own.Measure(s.ctx, r, s.Casting, rough); err != nil || slices.ContainsFunc(result.Readings, isFarOff) {
			return result, err
		}
	}
	return own.Measure(s.ctx, r, s.Casting, o)
}

// isFarOff reports whether a reading misses by so much that more fights would not change where the search goes.
func isFarOff(r balance.Reading) bool { return math.Abs(r.Off()) > 1.5*(r.Most-r.Least) }

func (s *search) start() setting {
	x := make(setting, len(s.dials))
	for i, d := range s.dials {
		x[i] = d.start
	}
	return x
}

// sampleAfresh chooses how each case is solved. Every setting meets the same fights, so that their
// differences are not noise. Each later try has another seed and four times as many.
func (s *search) sampleAfresh(try int) {
	stream := dist.Stream(s.Options.Seed, uint64(try))
	s.seed = s.Options.Seed ^ (stream.Uint64()>>33 | 1)
	for _, c := range s.cases {
		needed := float64(fewestFights)
		for _, reading := range c.before.Readings {
			const farInside = 5 // standard errors, for a measure that is well clear of the one end of its band
			p, allowed := ruler(c.before, reading), allowedNoise
			if math.IsInf(p.width, 1) && try == 0 {
				allowed = max(allowed, p.at/farInside)
			}
			needed = max(needed, p.noise*p.noise/(allowed*allowed))
		}
		c.work = 1
		c.known, c.options = map[string][]mark{}, odds.Options{Method: s.Options.Method, Seed: s.seed}
		if c.options.Fights = s.Options.Fights; c.options.Fights == 0 {
			c.options.Fights = int64(min(needed, mostFights))
		}
		c.options.Fights = min(odds.MaxFights, c.options.Fights<<(2*try))
		// Solving states exactly costs more than the few fights that a wide band needs.
		cheaper := c.solver() == odds.States && needed < mostFights && try == 0 && s.Options.Method != odds.Exact
		if c.sampled = cheaper || c.solver() == odds.Sampled; c.sampled {
			c.options.Method = odds.Sampled
		}
	}
}

func (c *trialCase) solver() string {
	if c.before.Odds == nil {
		return ""
	}
	return c.before.Odds.Solver
}

// score tries a setting on some cases.
func (s *search) score(x setting, cases []*trialCase) score {
	s.learn(x, slices.DeleteFunc(slices.Clone(cases), func(c *trialCase) bool {
		_, known := c.known[c.key(x)]
		return known
	}))
	var total score
	for _, c := range cases {
		marks := c.known[c.key(x)]
		if marks == nil {
			return score{cost: math.Inf(1), misses: math.MaxInt}
		}
		for i, m := range marks {
			if total.cost += c.targets[i].cost(m.at); m.missed() {
				total.misses++
			}
		}
		total.marks = append(total.marks, marks...)
	}
	return total
}

func (s *search) learn(x setting, cases []*trialCase) {
	if len(cases) > 0 {
		s.work += s.loadWork()
	}
	for i, result := range s.try(x, cases, func(c *trialCase) odds.Options { return c.options }) {
		var marks []mark
		if result != nil {
			for _, reading := range result.Readings {
				marks = append(marks, mark{ruler(result, reading).at, reading.Value, float64(cmp.Compare(reading.Off(), 0))})
			}
			cases[i].work = workOf(result)
			cases[i].sampled = cases[i].sampled || result.Method() == odds.Sampled
			cases[i].searched = cases[i].searched || result.IsSearched()
		}
		cases[i].known[cases[i].key(x)] = marks
		s.work += cases[i].work
	}
}

// loadWork is roughly what it takes to have the rules under a setting.
func (s *search) loadWork() float64 {
	const bytesPerWork = 20
	size := 0
	if s.reloads {
		for _, file := range s.Rules.Files {
			size += len(file.Data)
		}
	}
	return 1 + float64(size)/bytesPerWork
}

// workOf is roughly what a result took to find, where a formula's is 1. Budgets count this and not time, so that a search repeats.
func workOf(result *balance.CaseResult) float64 {
	switch {
	case result.Odds == nil:
		return 1
	case result.Odds.Solver == odds.Race:
		return 10
	case result.Odds.Solver == odds.States:
		return 300
	}
	return 10 + float64(result.Odds.Fights)*result.Odds.Rounds/40
}

// try measures cases under a setting, on all cores. Where the rules fail under it, the result is nil.
func (s *search) try(x setting, cases []*trialCase, options func(*trialCase) odds.Options) []*balance.CaseResult {
	results := make([]*balance.CaseResult, len(cases))
	if len(cases) == 0 || s.ctx.Err() != nil {
		return results
	}
	s.trials += len(cases)
	if r, err := s.ruleset(x); err == nil {
		_ = balance.Each(s.ctx, len(cases), odds.Options{Workers: s.Options.Workers}, func(i int, share odds.Options) error {
			o := options(cases[i])
			o.Workers = share.Workers
			results[i], _ = s.measure(r, cases[i], o)
			return nil
		})
	}
	return results
}

// live returns the dials that move some case.
func (s *search) live() []*dial {
	return slices.DeleteFunc(slices.Clone(s.dials), func(d *dial) bool { return len(d.cases) == 0 || !slices.Contains(s.cases, d.cases[0]) })
}

func targetsOf(cases []*trialCase) []target {
	var targets []target
	for _, c := range cases {
		targets = append(targets, c.targets...)
	}
	return targets
}
