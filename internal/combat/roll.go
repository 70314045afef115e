package combat

import (
	"slices"

	"github.com/steelyard/steelyard/internal/compile"
	"github.com/steelyard/steelyard/internal/formula"
)

func (f *Fight) eval(s *compile.Scalar) float64 {
	if s.Kind == compile.Constant {
		return s.Value
	}
	return f.compute(s)
}

func (f *Fight) compute(s *compile.Scalar) float64 {
	switch s.Kind {
	case compile.Scaled:
		return float64(s.Value * f.env.Vars[s.Slot])
	case compile.Computed:
		return s.Run(&f.env)
	}
	return f.draw(s.Roll)[0]
}

func (f *Fight) assign(a *compile.Assignment) {
	for i, value := range f.draw(a.Roll) {
		f.env.Vars[a.Slots[i]] = value
	}
}

// draw returns the outputs of a roll. They hold until the same roll is drawn again.
func (f *Fight) draw(r *compile.Roll) []float64 {
	if t := r.Only.Load(); t != nil && f.quiet {
		f.drawn = t
		return t.Row(t.Alias.Draw(f.env.Rand.Uint64()))
	}
	return f.drawSlowly(r)
}

func (f *Fight) drawSlowly(r *compile.Roll) []float64 {
	var t *compile.Table
	if !f.mode.Direct {
		t = f.plan.Table(r, f.env.Vars)
		if t == nil && f.env.Walk != nil && r.Program.Random() {
			t = f.enumerate(r)
		}
	}
	f.drawn = t
	results := f.env.Vars[r.Results:][:len(r.Program.Outputs)]
	switch {
	case f.env.Err != nil:
		clear(results)
	case t == nil:
		r.Run()(&f.env, results)
		if f.env.Walk == nil {
			f.Work += len(r.Program.Steps) + len(results)
		}
	case f.env.Walk != nil:
		return t.Row(f.env.Walk.Pick(t.P, 1))
	default:
		row := t.Row(t.Alias.Draw(f.env.Rand.Uint64()))
		if f.env.Tracing {
			f.findDice(r, row, results)
		}
		return row
	}
	return results
}

// enumerate gives a walk one branch for each outcome of a roll that has no table, rather than one for each die.
func (f *Fight) enumerate(r *compile.Roll) *compile.Table {
	const mostKept = 1 << 21
	f.key = f.key[:0]
	for _, slot := range r.Program.Inputs {
		f.key = formula.AppendKey(f.key, f.env.Vars[slot:slot+1])
	}
	if t := f.enumerated[r][string(f.key)]; t != nil {
		return t
	}
	joint, err := r.Program.Enumerate(f.env.Vars, f.mode.Work)
	if err != nil {
		f.env.Fail(err)
		return nil
	}
	f.Work += len(joint.Values) + len(r.Program.Steps)*len(joint.P)
	f.kept += len(joint.Values) + len(f.key)
	if f.enumerated == nil || f.kept > mostKept {
		f.enumerated, f.kept = map[*compile.Roll]map[string]*compile.Table{}, 0
	}
	if f.enumerated[r] == nil {
		f.enumerated[r] = map[string]*compile.Table{}
	}
	t := compile.NewTable(joint)
	f.enumerated[r][string(f.key)] = t
	return t
}

// findDice rolls from a second stream until the dice give the outcome that was drawn, so that a log can show them.
func (f *Fight) findDice(r *compile.Roll, outcome, results []float64) {
	const patience = 200_000
	f.env.Rand, f.second = f.second, f.env.Rand
	before := len(f.env.Trace)
	for range patience {
		r.Run()(&f.env, results)
		if slices.Equal(results, outcome) {
			break
		}
		f.env.Trace = f.env.Trace[:before]
	}
	f.env.Rand, f.second = f.second, f.env.Rand
}
