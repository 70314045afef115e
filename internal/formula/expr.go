// Package formula is the language of rulesets: spreadsheet arithmetic plus dice.
//
// A formula goes through three stages:
//
//   - [Parse] gives an [Expr], the syntax, which [Globals.Check] holds against the names that exist.
//   - [Builder.Build] gives a [Node]: names are resolved, functions inlined, and everything
//     that is already known (params, level, table rows) is folded to constants.
//   - A [Program] of nodes is then either compiled to closures that roll it once
//     ([Program.Compile]), or enumerated into its exact distribution ([Program.Enumerate]).
//
// Exprs, Nodes and Programs are immutable and safe to share between goroutines.
package formula

import (
	"slices"
	"strings"

	"github.com/steelyard/steelyard/internal/diag"
)

// An Expr is a parsed formula.
type Expr struct {
	Span diag.Span
	Path []string // a reference's dotted names, or a call's one name
	Args []*Expr  // operands, arguments, or a reference's keys

	op        op
	value     float64
	modifiers *modifiers // of an opPool
}

// Number returns a formula that is just a value, written at span.
func Number(value float64, span diag.Span) *Expr { return &Expr{Span: span, op: opConst, value: value} }

// Quote returns a formula that stands for a table's cell or a record's field, which is
// named in explanations. Its span is where it is used.
func Quote(cell *Expr, name string, span diag.Span) *Expr {
	return &Expr{Span: span, Path: []string{name}, Args: []*Expr{cell}, op: opQuote}
}

// Failing returns a formula that is an error if it is ever evaluated.
func Failing(span diag.Span, message string) *Expr {
	return &Expr{Span: span, Path: []string{message}, op: opFail}
}

// IsRef reports whether e is a reference: a name, a dotted name, or either with keys.
func (e *Expr) IsRef() bool { return e.op == opRef }

// IsCall reports whether e calls a function.
func (e *Expr) IsCall() bool { return e.op == opCall }

// AsDice returns the parts of a formula that is written as NdS or NdS + B. The bonus may be nil.
func (e *Expr) AsDice() (count, sides, bonus *Expr, ok bool) {
	if e.op == opAdd {
		e, bonus = e.Args[0], e.Args[1]
	}
	if e.op != opDice {
		return nil, nil, nil, false
	}
	return e.Args[0], e.Args[1], bonus, true
}

// Name returns a reference's dotted name.
func (e *Expr) Name() string { return strings.Join(e.Path, ".") }

// PartSpan returns the place of one of a reference's dotted names.
func (e *Expr) PartSpan(index int) diag.Span {
	start := e.Span.Start
	for _, part := range e.Path[:index] {
		start += len(part) + 1
	}
	return e.Span.Source.Span(start, start+len(e.Path[index]))
}

// String returns the formula as it was written, on one line.
func (e *Expr) String() string { return strings.Join(strings.Fields(e.Span.Text()), " ") }

// Walk calls visit for e and everything in it. A nil Expr has nothing.
func (e *Expr) Walk(visit func(*Expr)) {
	if e == nil {
		return
	}
	visit(e)
	for _, arg := range e.Args {
		arg.Walk(visit)
	}
}

// Mentions reports whether e refers to a name that starts with root, as "target" does in target.hp.
func (e *Expr) Mentions(root string) bool {
	return e != nil && (e.op == opRef && e.Path[0] == root ||
		slices.ContainsFunc(e.Args, func(arg *Expr) bool { return arg.Mentions(root) }))
}

// Replace returns e with each reference swapped for what replace returns, unless that is nil.
func (e *Expr) Replace(replace func(ref *Expr) *Expr) *Expr {
	if e == nil {
		return nil
	}
	if e.op == opRef {
		if other := replace(e); other != nil {
			return other
		}
	}
	result := e
	for i, arg := range e.Args {
		if other := arg.Replace(replace); other != arg {
			if result == e {
				changed := *e
				changed.Args = slices.Clone(e.Args)
				result = &changed
			}
			result.Args[i] = other
		}
	}
	return result
}
