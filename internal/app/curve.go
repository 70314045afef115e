package app

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/steelyard/steelyard/internal/compile"
	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/rules"
)

// MaxCurvePoints is the most points that one [CurveRequest] may ask for, over all its curves.
const MaxCurvePoints = 5000

// A CurveRequest asks how one of the ruleset's functions, such as a soft cap, follows one argument.
type CurveRequest struct {
	Setup
	Function string               `json:"function"`
	Vary     string               `json:"vary" doc:"The argument that changes along each curve."`
	Values   []float64            `json:"values" doc:"What it is at each point."`
	Against  []map[string]float64 `json:"against,omitempty" doc:"The other arguments, once for each curve."`
}

// A CurveResult has the function's mean at each of the request's values, once for each curve.
type CurveResult struct {
	Values []float64 `json:"values"`
	Curves []Curve   `json:"curves"`
}

// A Curve is a function's means under one choice of its other arguments.
type Curve struct {
	Against map[string]float64 `json:"against"`
	Means   []float64          `json:"means"`
}

// Curve works out a function over a range.
func (s *Session) Curve(ctx context.Context, request CurveRequest) (*CurveResult, error) {
	r, err := s.Ruleset(request.Setup)
	if err != nil {
		return nil, err
	}
	return drawCurves(ctx, r, request)
}

// drawCurves takes r as already set up.
func drawCurves(ctx context.Context, r *rules.Ruleset, request CurveRequest) (*CurveResult, error) {
	if len(request.Against) == 0 {
		request.Against = []map[string]float64{{}}
	}
	f := r.Globals.Functions[request.Function]
	switch {
	case f == nil:
		return nil, fmt.Errorf("no function %q%s", request.Function, diag.Choices(request.Function, slices.Sorted(maps.Keys(r.Globals.Functions))))
	case !slices.Contains(f.Args, request.Vary):
		return nil, fmt.Errorf("%s has no argument %q%s", f.Name, request.Vary, diag.Choices(request.Vary, f.Args))
	case max(1, len(request.Values))*len(request.Against) > MaxCurvePoints:
		return nil, fmt.Errorf("that is past the limit of %d points", MaxCurvePoints)
	}
	call, err := formula.Parse(diag.NewSource("function", f.Name+"()"))
	if err != nil {
		return nil, err
	}
	result := &CurveResult{Values: append([]float64{}, request.Values...)}
	for _, against := range request.Against {
		curve := Curve{against, []float64{}}
		for _, x := range request.Values {
			if call.Args, err = argumentsOf(f, against, request.Vary, x); err != nil {
				return nil, err
			}
			d, err := compile.Evaluate(r, call, nil, nil)
			if err != nil {
				return nil, err
			}
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			curve.Means = append(curve.Means, d.Mean())
		}
		result.Curves = append(result.Curves, curve)
	}
	return result, nil
}

func argumentsOf(f *formula.Function, against map[string]float64, vary string, x float64) ([]*formula.Expr, error) {
	var args []*formula.Expr
	for _, name := range f.Args {
		value, given := against[name]
		if name == vary {
			value = x
		} else if !given {
			return nil, fmt.Errorf("against needs a value for %s's argument %s", f.Name, name)
		}
		args = append(args, formula.Number(value, f.Span))
	}
	return args, nil
}
