package formula

import (
	"slices"

	"github.com/steelyard/steelyard/internal/diag"
)

// CheckCondition refuses a bare chance, such as 30%, where a condition is wanted: it would always hold.
// A param or a row's cell counts as its value. [Globals.Check] does this for the conditions inside a formula.
func (g *Globals) CheckCondition(e *Expr, v Vocabulary) error {
	if e == nil {
		return nil
	}
	value := 0.0
	switch {
	case e.op == opConst:
		value = e.value
	case e.op == opQuote && e.Args[0] != nil && e.Args[0].op == opConst:
		value = e.Args[0].value
	case e.op == opRef && len(e.Path) == 1 && !v.isBare(e.Path[0]):
		value = g.Params[e.Path[0]]
	}
	if value <= 0 || value >= 1 {
		return nil
	}
	if e.op == opConst {
		return e.Span.Errorf("as a condition, %[1]s always holds, like anything but 0: to roll for it, write chance(%[1]s)", e)
	}
	return e.Span.Errorf("%[1]s is %[2]s, which as a condition always holds: to roll for it, write chance(%[1]s), or else %[1]s > 0", e, Format(value))
}

func (g *Globals) checkConditions(errs *diag.List, v Vocabulary, conditions ...*Expr) {
	for _, e := range conditions {
		errs.Add(g.CheckCondition(e, v))
	}
}

func (v Vocabulary) isBare(name string) bool {
	return slices.ContainsFunc(v.Bare, func(names Names) bool { return names[name] })
}
