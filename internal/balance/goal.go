package balance

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/steelyard/steelyard/internal/compile"
	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/odds"
	"github.com/steelyard/steelyard/internal/play"
	"github.com/steelyard/steelyard/internal/rules"
	"github.com/steelyard/steelyard/internal/tactics"
)

// A Verdict is how a measure stands to its band. Of several, the greatest is the worst.
type Verdict int

// The verdicts.
const (
	Met      Verdict = iota
	TooClose         // sampling could not tell which side of the band's end it is on
	Missed
)

func (v Verdict) String() string { return [...]string{"met", "too_close", "missed"}[v] }

// A Case is one goal at one of its levels.
type Case struct {
	Goal  *rules.Goal
	Level float64 // 0 if the goal has no levels
}

// Cases lists a goal's levels, or the one case of a goal that has none.
func Cases(g *rules.Goal) []Case { return someCases(g, math.MaxInt) }

func someCases(g *rules.Goal, most int) []Case {
	if g.Levels == nil {
		return []Case{{Goal: g}}
	}
	var cases []Case
	for _, level := range rules.Spread(g.Levels.Values(), most) {
		cases = append(cases, Case{g, level})
	}
	return cases
}

func (c Case) String() string {
	if c.Goal.Levels == nil {
		return c.Goal.Name
	}
	return fmt.Sprintf("%s at level %s", c.Goal.Name, formula.Format(c.Level))
}

// A Reading is one measure of a case, beside its band.
type Reading struct {
	Band        rules.Band
	Low, High   float64 // infinite where the band is open
	Value       float64
	Least, Most float64 // what the true value surely lies between; both are Value if it is exact
	Unseen      float64 // for an extreme that was sampled, the most that the share of samples beyond it can be

	Unproved bool     // it rests on a search, which cannot show that the band is met
	Findings []string // for a band that forbids them, each one's message
}

// tolerance forgives the rounding error of an exact answer that sits on the end of its band.
func tolerance(value float64) float64 { return 1e-9 * max(1, math.Abs(value)) }

// Verdict holds the reading to its band.
func (r Reading) Verdict() Verdict {
	low, high := r.Low-tolerance(r.Value), r.High+tolerance(r.Value)
	switch {
	case r.Least >= low && r.Most <= high:
		return Met
	case r.Most < low || r.Least > high:
		return Missed
	}
	return TooClose
}

// Shown is the verdict to report. A reading that is in its band without proof is too close to call.
func (r Reading) Shown() Verdict {
	if r.Unproved {
		return max(TooClose, r.Verdict())
	}
	return r.Verdict()
}

// mostUnseen is how rare a larger hit must be shown to be, before sampling stops looking for one.
const mostUnseen = 0.0001

// isClear reports whether more fights are not worth playing for this reading.
func (r Reading) isClear() bool {
	return r.Verdict() != TooClose && (r.Unseen <= mostUnseen || r.Off() > 0)
}

// Off returns how far the value is above its band, or, as a negative number, below it.
func (r Reading) Off() float64 {
	if off := r.Value - min(r.High, max(r.Low, r.Value)); math.Abs(off) > tolerance(r.Value) {
		return off
	}
	return 0
}

// A CaseResult is a case and a reading for each of its goal's bands.
type CaseResult struct {
	Case
	Readings []Reading
	Odds     *odds.Result // nil for a value
	Samples  int          // of a value that has too many outcomes to list
}

// Verdict is the worst of the readings'.
func (c *CaseResult) Verdict() Verdict {
	worst := Met
	for _, reading := range c.Readings {
		worst = max(worst, reading.Verdict())
	}
	return worst
}

// IsSearched reports whether a reading rests on what a search for better play found.
func (c *CaseResult) IsSearched() bool {
	return c.Odds != nil && c.Odds.AtLeast || slices.ContainsFunc(c.Readings, func(r Reading) bool { return len(r.Findings) > 0 })
}

// Method says whether the readings are exact or sampled.
func (c *CaseResult) Method() string {
	switch {
	case c.Odds != nil:
		return c.Odds.Method
	case c.Samples > 0:
		return odds.Sampled
	}
	return odds.Exact
}

// MostFights is where sampling gives up on a clear verdict, unless it is given a count or a margin.
const MostFights = 1 << 20

// Judge measures the case with as few fights as give a clear verdict. A count of fights in o is
// played in full, and a margin takes the place of [MostFights].
func (c Case) Judge(ctx context.Context, r *rules.Ruleset, casting rules.Casting, o odds.Options) (*CaseResult, error) {
	if o.Fights > 0 {
		return c.Measure(ctx, r, casting, o)
	}
	if o.Fights = MostFights; o.Margin > 0 {
		o.Fights = int64(min(odds.MaxFights, math.Ceil(1/(o.Margin*o.Margin)))) // enough for an even chance
	}
	return c.measure(ctx, r, casting, o, true)
}

// Measure takes the case's readings under r, with the goal's own modes and settings on top.
func (c Case) Measure(ctx context.Context, r *rules.Ruleset, casting rules.Casting, o odds.Options) (*CaseResult, error) {
	return c.measure(ctx, r, casting, o, false)
}

func (c Case) measure(ctx context.Context, r *rules.Ruleset, casting rules.Casting, o odds.Options, untilClear bool) (*CaseResult, error) {
	r, err := r.With(c.Goal.Modes, c.Goal.Settings)
	if err != nil {
		return nil, err
	}
	if casting.Level = nil; c.Goal.Levels != nil {
		casting = casting.AtLevel(c.Level)
	}
	result := &CaseResult{Case: c, Readings: make([]Reading, len(c.Goal.Expect))}
	for i, band := range c.Goal.Expect {
		low, high, bandErr := band.At(r, casting)
		result.Readings[i], err = Reading{Band: band, Low: low, High: high}, cmp.Or(err, bandErr)
	}
	switch {
	case err != nil:
	case c.Goal.Fight == nil:
		err = result.evaluate(r, casting)
	default:
		err = result.solve(ctx, Trial{Rules: r, Fight: c.Goal.Fight, Casting: casting, Ties: c.Goal.Ties}, o, untilClear)
	}
	if err != nil {
		return nil, cmp.Or(ctx.Err(), diag.Note(err, "while checking goal %s", c))
	}
	return result, nil
}

func (c *CaseResult) solve(ctx context.Context, trial Trial, o odds.Options, untilClear bool) error {
	trial.Aftermath = slices.ContainsFunc(c.Readings, func(r Reading) bool { return r.Band.Measure == rules.MeasureFallsInRoundOne })
	plan, err := trial.Prepare()
	if err != nil {
		return err
	}
	if err := c.find(ctx, plan, o); err != nil {
		return err
	}
	o.Play = c.Goal.Play
	if plan, err = play.Apply(ctx, plan, o); err != nil {
		return err
	}
	fullHP := map[*compile.Sheet]float64{}
	for _, reading := range c.Readings {
		o.Detail = o.Detail || needsDetail(reading.Band)
		if reading.Band.Measure == rules.MeasureHPLeft {
			if fullHP, err = partyHP(plan); err != nil {
				return err
			}
		}
	}
	read := func(result *odds.Result) (isClear bool) {
		c.Odds, isClear = result, true
		for i := range c.Readings {
			if r := &c.Readings[i]; !r.Band.Forbids() {
				r.readFight(result, fullHP)
				r.Unproved = result.AtLeast && (r.Band.Measure != rules.MeasureWin || r.High < 1)
				isClear = isClear && r.isClear()
			}
		}
		return isClear
	}
	if untilClear {
		o.Enough = read
	}
	result, err := odds.Solve(ctx, plan, o)
	if err == nil {
		read(result)
	}
	return err
}

// find takes the readings of the bands that forbid findings.
func (c *CaseResult) find(ctx context.Context, plan *compile.Plan, o odds.Options) error {
	var kinds []string
	for _, r := range c.Readings {
		if r.Band.Forbids() {
			kinds = append(kinds, r.Band.Measure)
		}
	}
	if kinds == nil {
		return nil
	}
	findings, err := tactics.Find(ctx, plan, o, kinds)
	for i := range c.Readings {
		r := &c.Readings[i]
		for _, found := range findings.Found {
			if found.Kind == r.Band.Measure {
				r.Findings = append(r.Findings, found.Message)
			}
		}
		count := float64(len(r.Findings))
		r.set(count, count, count)
		r.Unproved = slices.Contains(findings.Undecided, r.Band.Measure)
	}
	return err
}

// A GoalResult is a goal's cases, by rising level.
type GoalResult struct {
	Goal  *rules.Goal
	Cases []*CaseResult
}

// Verdict is the worst of the cases'.
func (g GoalResult) Verdict() Verdict {
	worst := Met
	for _, c := range g.Cases {
		worst = max(worst, c.Verdict())
	}
	return worst
}

// Shown is the worst of the readings' [Reading.Shown].
func (g GoalResult) Shown() Verdict {
	worst := Met
	for _, c := range g.Cases {
		for _, r := range c.Readings {
			worst = max(worst, r.Shown())
		}
	}
	return worst
}

// Check judges every level of goals, which are r's, on all cores. See [Case.Judge] for how long it samples.
func Check(ctx context.Context, r *rules.Ruleset, goals []*rules.Goal, casting rules.Casting, o odds.Options) ([]GoalResult, error) {
	return SpotCheck(ctx, r, goals, math.MaxInt, casting, o)
}

// SpotCheck is [Check] on at most some of each goal's levels.
func SpotCheck(ctx context.Context, r *rules.Ruleset, goals []*rules.Goal, mostLevels int, casting rules.Casting, o odds.Options) ([]GoalResult, error) {
	results := make([]GoalResult, len(goals))
	var cases []Case
	var places []**CaseResult
	for i, g := range goals {
		own := someCases(g, mostLevels)
		results[i] = GoalResult{g, make([]*CaseResult, len(own))}
		for j := range own {
			cases, places = append(cases, own[j]), append(places, &results[i].Cases[j])
		}
	}
	o.Among = len(cases)
	err := Each(ctx, len(cases), o, func(i int, o odds.Options) (err error) {
		*places[i], err = cases[i].Judge(ctx, r, casting, o)
		return err
	})
	if err != nil {
		return nil, err
	}
	return results, nil
}
