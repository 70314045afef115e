package formula

import (
	"slices"

	"github.com/steelyard/steelyard/internal/diag"
)

// Words returns a formula for a list of kinds' values, such as a cell that holds "fire, poison".
// It equals each of them. With more than one, any other use of it is an error.
func Words(values []float64, span diag.Span) *Expr {
	if len(values) == 1 {
		return Number(values[0], span)
	}
	list := Failing(span, "this is a list of several words, so it cannot be one value: test it for each with ==, as in record.immune == fire")
	for _, value := range values {
		list.Args = append(list.Args, Number(value, span))
	}
	return list
}

// amongWords returns a comparison with a list of [Words] as comparisons with each, or nil if e is not one.
func amongWords(e *Expr) *Expr {
	if e.op != opEqual && e.op != opNotEqual {
		return nil
	}
	side := slices.IndexFunc(e.Args, func(arg *Expr) bool { return arg.op == opQuote && arg.Args[0].op == opFail && arg.Args[0].Args != nil })
	if side < 0 {
		return nil
	}
	found := Number(0, e.Span)
	for _, word := range e.Args[side].Args[0].Args {
		found = &Expr{Span: e.Span, op: opOr, Args: []*Expr{found, {Span: e.Span, op: opEqual, Args: []*Expr{word, e.Args[1-side]}}}}
	}
	if e.op == opNotEqual {
		return &Expr{Span: e.Span, op: opNot, Args: []*Expr{found}}
	}
	return found
}
