package app

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/steelyard/steelyard/internal/compile"
	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/rules"
)

// A CapsRequest asks for a function's curve as two creatures of a fight meet it.
type CapsRequest struct {
	Setup
	Sides
	Function string             `json:"function"`
	Vary     string             `json:"vary" doc:"The argument that changes along each curve."`
	Self     int                `json:"self,omitempty" minimum:"0" doc:"Who acts, by place in the result's creatures."`
	Target   *int               `json:"target,omitempty" minimum:"0" doc:"Who is acted on. The default is the first of the other side."`
	Levels   []float64          `json:"levels,omitempty" maxItems:"10" doc:"Further levels of the fight, each for a curve of its own."`
	To       float64            `json:"to,omitempty" doc:"Where the curves end. The default is well past what the creatures have."`
	Given    map[string]float64 `json:"given,omitempty" doc:"Arguments to take from here, and not from the creatures."`
}

// A CapsResult has a curve for the fight, and then for each further level at which its other arguments differ.
type CapsResult struct {
	Creatures []string   `json:"creatures" doc:"The fight's, the left side's first."`
	Self      int        `json:"self"`
	Target    int        `json:"target"`
	Values    []float64  `json:"values" doc:"What the varied argument is at each point."`
	Curves    []CapCurve `json:"curves"`
}

// A CapCurve is a function along one argument, at one level of a fight.
type CapCurve struct {
	Level     *float64      `json:"level,omitempty"`
	Arguments []CapArgument `json:"arguments"`
	Mean      float64       `json:"mean" doc:"The function of those arguments."`
	Means     []float64     `json:"means"`
}

// A CapArgument is what a function is given in a fight.
type CapArgument struct {
	Name   string  `json:"name"`
	Value  float64 `json:"value" doc:"Of a roll, the mean."`
	Source string  `json:"source,omitempty" doc:"The formula that it comes from. Without one it is the request's, or else 1."`
}

const capPoints = 60

// Caps works out a function with the arguments that the rules call it with, for two creatures of a fight.
func (s *Session) Caps(ctx context.Context, request CapsRequest) (*CapsResult, error) {
	r, err := s.Ruleset(request.Setup)
	if err != nil {
		return nil, err
	}
	f := r.Globals.Functions[request.Function]
	if f == nil {
		return nil, fmt.Errorf("no function %q%s", request.Function, diag.Choices(request.Function, slices.Sorted(maps.Keys(r.Globals.Functions))))
	}
	result := &CapsResult{}
	first, err := s.capAt(r, f, request, result)
	if err != nil {
		return nil, err
	}
	result.Curves = []CapCurve{first}
	for _, level := range request.Levels {
		request.Level = &level
		// A level that the creatures cannot have is only one curve fewer.
		curve, err := s.capAt(r, f, request, &CapsResult{})
		alike := func(a, b CapArgument) bool { return a.Name == request.Vary || a.Value == b.Value }
		if err == nil && !slices.ContainsFunc(result.Curves, func(c CapCurve) bool { return slices.EqualFunc(c.Arguments, curve.Arguments, alike) }) {
			result.Curves = append(result.Curves, curve)
		}
	}
	return result, drawCaps(ctx, r, request, result)
}

// capAt finds a function's arguments in the request's fight, and notes in cast who is in that.
func (s *Session) capAt(r *rules.Ruleset, f *formula.Function, request CapsRequest, cast *CapsResult) (curve CapCurve, err error) {
	fight, err := ParseFight(request.Fight, request.Rest)
	if err != nil {
		return curve, err
	}
	encounter, err := r.Encounter(fight, s.Casting(request.Level))
	if err != nil {
		return curve, err
	}
	var creatures []*rules.Creature
	add := func(lineups []rules.Lineup, from int) {
		for _, lineup := range lineups {
			for _, c := range lineup.Creatures {
				sheet, sheetErr := compile.NewSheet(r, c)
				if err = cmp.Or(err, sheetErr); err == nil && !slices.Contains(cast.Creatures[from:], sheet.Label()) {
					creatures, cast.Creatures = append(creatures, c), append(cast.Creatures, sheet.Label())
				}
			}
		}
	}
	add(encounter.Left, 0)
	left := len(creatures)
	for _, stage := range encounter.Stages {
		add(stage.Lineups, left)
	}
	if err != nil || len(creatures) == 0 {
		return curve, cmp.Or(err, fmt.Errorf("nobody is in %s", request.Fight))
	}
	last := len(creatures) - 1
	if cast.Self = min(request.Self, last); request.Target != nil {
		cast.Target = min(*request.Target, last)
	} else if cast.Self < left {
		cast.Target = min(left, last)
	}
	return CapCurve{Level: request.Level, Arguments: argumentsIn(r, f, creatures[cast.Self], creatures[cast.Target], request.Given)}, nil
}

// argumentsIn takes each argument from a call in the rules or, failing that, from a stat of its name.
func argumentsIn(r *rules.Ruleset, f *formula.Function, self, target *rules.Creature, given map[string]float64) []CapArgument {
	call := firstCall(r, f, self)
	arguments := make([]CapArgument, len(f.Args))
	for i, name := range f.Args {
		value, isGiven := given[name]
		if arguments[i] = (CapArgument{Name: name, Value: value}); isGiven {
			continue
		}
		var sources []*formula.Expr
		if i < len(call) {
			sources = append(sources, call[i])
		}
		for _, who := range []string{"self.", "target."} {
			if stat, err := formula.Parse(diag.NewSource("function", who+name)); err == nil {
				sources = append(sources, stat)
			}
		}
		arguments[i].Value = 1
		for _, source := range sources {
			if d, err := compile.Evaluate(r, source, self, target); err == nil {
				arguments[i].Value, arguments[i].Source = d.Mean(), source.String()
				break
			}
		}
	}
	return arguments
}

// firstCall returns what a function is called with, directly or through others: by a creature's own
// actions or stats if it is, and otherwise by any action.
func firstCall(r *rules.Ruleset, f *formula.Function, self *rules.Creature) []*formula.Expr {
	var actions []*rules.Action
	for _, entry := range self.Entries() {
		for _, option := range entry.Options {
			actions = append(actions, option.Action)
		}
	}
	search := callSearch{globals: r.Globals, wanted: f, entered: map[string]bool{}}
	search.actions(actions)
	for _, stat := range self.Stats {
		search.formula(stat.Formula, nil)
	}
	search.actions(r.Actions.All())
	return search.found
}

type callSearch struct {
	globals *formula.Globals
	wanted  *formula.Function
	entered map[string]bool
	found   []*formula.Expr
}

func (s *callSearch) actions(actions []*rules.Action) {
	for _, action := range actions {
		for _, let := range action.Let {
			s.formula(let.Formula, nil)
		}
		for _, damage := range action.Damage {
			s.formula(damage.Amount, nil)
		}
		s.formula(action.Heal, nil)
	}
}

// formula looks in e, where some names are the arguments of a function that it is the body of.
func (s *callSearch) formula(e *formula.Expr, bound map[string]*formula.Expr) {
	e.Walk(func(call *formula.Expr) {
		if s.found != nil || !call.IsCall() {
			return
		}
		f := s.globals.Functions[call.Name()]
		if f == nil || s.entered[f.Name] || len(call.Args) != len(f.Args) {
			return
		}
		args, inner := make([]*formula.Expr, len(call.Args)), map[string]*formula.Expr{}
		for i, arg := range call.Args {
			args[i] = arg.Replace(func(ref *formula.Expr) *formula.Expr { return bound[ref.Name()] })
			inner[f.Args[i]] = args[i]
		}
		if s.entered[f.Name] = true; f == s.wanted {
			s.found = args
		}
		s.formula(f.Body, inner)
	})
}

// drawCaps leaves out the points at which the function has no value, such as those outside a table.
func drawCaps(ctx context.Context, r *rules.Ruleset, request CapsRequest, result *CapsResult) error {
	var against []map[string]float64
	var own []float64
	for i, curve := range result.Curves {
		arguments := map[string]float64{}
		for _, argument := range curve.Arguments {
			arguments[argument.Name] = argument.Value
		}
		against, own = append(against, arguments), append(own, arguments[request.Vary])
		drawn, err := drawCurves(ctx, r, CurveRequest{request.Setup, request.Function, request.Vary, own[i:], against[i:]})
		if err != nil {
			return err
		}
		result.Curves[i].Mean = drawn.Curves[0].Means[0]
	}
	var failure error
	for _, x := range capValues(cmp.Or(request.To, 2*slices.Max(own), 100), own) {
		drawn, err := drawCurves(ctx, r, CurveRequest{request.Setup, request.Function, request.Vary, []float64{x}, against})
		if err != nil {
			failure = err
			continue
		}
		result.Values = append(result.Values, x)
		for i, curve := range drawn.Curves {
			result.Curves[i].Means = append(result.Curves[i].Means, curve.Means[0])
		}
	}
	if len(result.Values) == 0 {
		return failure
	}
	return ctx.Err()
}

// capValues go from 0 to end and through the creatures' own, by whole numbers unless the range is short.
func capValues(end float64, own []float64) []float64 {
	values := slices.DeleteFunc(slices.Clone(own), func(x float64) bool { return x < min(0, end) || x > max(0, end) })
	for i := range capPoints + 1 {
		x := end * float64(i) / capPoints
		if math.Abs(end) >= 10 {
			x = math.Trunc(x)
		}
		values = append(values, x)
	}
	slices.Sort(values)
	return slices.Compact(values)
}
