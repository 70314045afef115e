package app

import (
	"math"
	"slices"
	"strconv"

	"github.com/steelyard/steelyard/internal/compile"
	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/dist"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/rules"
)

// An EvalRequest asks for the exact distribution of a formula.
type EvalRequest struct {
	Setup
	Formula string   `json:"formula" doc:"It sees the ruleset's params, tables and functions."`
	Level   *float64 `json:"level,omitempty" doc:"The level of self and target; without a self, what the name level means."`
	Self    string   `json:"self,omitempty" doc:"A creature whose stats the formula sees, bare or after self."`
	Target  string   `json:"target,omitempty" doc:"A creature whose stats the formula sees after target."`
}

// An EvalResult is a formula's distribution.
type EvalResult struct {
	Formula string `json:"formula"`
	Distribution
	Symbols []Share  `json:"symbols,omitempty" doc:"For a value of a kind, such as fire, the names of the outcomes."`
	Notes   []string `json:"notes,omitempty" doc:"What other dice rollers would read differently."`
}

// A Range is the average of a number, and the least and the most that it can be.
type Range struct {
	Mean float64 `json:"mean"`
	Min  float64 `json:"min"`
	Max  float64 `json:"max"`
}

// A Distribution is every value that a number can have.
type Distribution struct {
	Range
	Deviation   float64        `json:"deviation" doc:"The standard deviation."`
	Percentiles Percentiles    `json:"percentiles"`
	Outcomes    []dist.Outcome `json:"outcomes" doc:"Each value and its chance, from the lowest value up."`
}

// Eval works out a formula.
func (s *Session) Eval(request EvalRequest) (*EvalResult, error) {
	r, err := s.Ruleset(request.Setup)
	if err != nil {
		return nil, err
	}
	e, err := formula.Parse(diag.NewSource("formula", request.Formula))
	if err != nil {
		return nil, err
	}
	var creatures [2]*rules.Creature
	for i, text := range []string{request.Self, request.Target} {
		if text != "" {
			if creatures[i], err = s.Creature(r, text, request.Level); err != nil {
				return nil, err
			}
		}
	}
	if request.Level != nil && request.Self == "" {
		e = s.Casting(request.Level).Bind(e)
	}
	if err := needsCreatures(r, e, request); err != nil {
		return nil, err
	}
	d, err := compile.Evaluate(r, r.WithPlainNames(e), creatures[0], creatures[1])
	if err != nil {
		return nil, err
	}
	return &EvalResult{request.Formula, distributionOf(withoutRoundoff(d)), symbolsOf(r, d), e.Notes()}, nil
}

// needsCreatures returns an error for a mention of self, target or level that the request gives no meaning.
func needsCreatures(r *rules.Ruleset, e *formula.Expr, request EvalRequest) error {
	var errs diag.List
	_, levelIsParam := r.Globals.Params[rules.Level]
	e.Walk(func(ref *formula.Expr) {
		switch {
		case !ref.IsRef() || r.Globals.Tables[ref.Path[0]] != nil:
		case len(ref.Path) > 1 && (ref.Path[0] == "self" && request.Self == "" || ref.Path[0] == "target" && request.Target == ""):
			errs.Add(ref.Span.Errorf("there is no %s here: name a creature with --%[1]s", ref.Path[0]))
		case len(ref.Path) > 1 && slices.Contains([]string{"fight", "action", "trigger"}, ref.Path[0]):
			errs.Add(ref.Span.Errorf("only a fight knows this, and there is no fight here"))
		case ref.Name() == rules.Level && request.Self == "" && !levelIsParam:
			errs.Add(ref.Span.Errorf("there is no level here: give one with --level"))
		}
	})
	return errs.Err()
}

// withoutRoundoff merges values such as 0.1+0.2 and 0.3, keeping the one that is shorter to write.
func withoutRoundoff(d dist.Dist) dist.Dist {
	var merged dist.Dist
	for i, o := range d {
		if i == 0 || !differsByRoundoff(d[i-1].Value, o.Value) {
			merged = append(merged, o)
			continue
		}
		last := &merged[len(merged)-1]
		if last.P += o.P; digitsIn(o.Value) < digitsIn(last.Value) {
			last.Value = o.Value
		}
	}
	return merged
}

func differsByRoundoff(low, high float64) bool {
	whole := low == math.Trunc(low) && high == math.Trunc(high)
	return !whole && high-low <= 1e-13*max(math.Abs(low), math.Abs(high))
}

func digitsIn(x float64) int { return len(strconv.FormatFloat(x, 'f', -1, 64)) }

func rangeOf(d dist.Dist) Range { return Range{d.Mean(), d.Min(), d.Max()} }

// distributionOf describes d, given that one of its outcomes happens. d must not be empty.
func distributionOf(d dist.Dist) Distribution {
	if total := d.Total(); math.Abs(total-1) > 1e-9 {
		d = d.Scale(1 / total)
	}
	about, deviation := rangeOf(d), 0.0
	for _, o := range d {
		deviation = math.Hypot(deviation, math.Sqrt(o.P)*(o.Value/2-about.Mean/2)) // halved, so that nothing overflows
	}
	return Distribution{about, 2 * deviation, percentilesOf(d), d}
}
