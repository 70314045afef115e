package formula

import (
	"slices"

	"github.com/steelyard/steelyard/internal/diag"
)

// Numbered returns a formula that is the first of the options where number is 1, the second where it is 2, and so on.
// The options stand for name_1, name_2 and so on, and any other number is an error.
func Numbered(name string, number *Expr, options []*Expr, span diag.Span) *Expr {
	return &Expr{Span: span, Path: []string{name}, Args: slices.Concat([]*Expr{number}, options), op: opNumbered}
}

func (b *Builder) numbered(e *Expr, scope Scope) (*Node, error) {
	name, options := e.Path[0], e.Args[1:]
	number, err := b.Build(e.Args[0], scope)
	switch {
	case err != nil:
		return nil, err
	case number.random: // a cost is one formula for each resource, and all must agree on which is meant
		return nil, e.Args[0].Span.Errorf("the number of one of the %s cannot be rolled here: roll it under once or let", name)
	}
	return b.Let(number, func(number *Node) (*Node, error) {
		n := Fail(e.Span.Errorf("this is none of the resources %[1]s_1 to %[1]s_%[2]d: keep the number in brackets whole, and from 1 to %[2]d", name, len(options)))
		for i, option := range slices.Backward(options) {
			is := Equal(number, Const(float64(i+1)))
			if is.Is(0) {
				continue
			}
			value, err := b.Build(option, scope)
			if err != nil {
				return nil, err
			}
			n = If(is, value, n)
		}
		return n, nil
	})
}

// Sum returns x + y, or nil if either is.
func Sum(x, y *Expr) *Expr {
	if x == nil || y == nil {
		return nil
	}
	return &Expr{Span: y.Span, Args: []*Expr{x, y}, op: opAdd}
}

// Renamed returns a reference without its keys, and with another last name.
func (e *Expr) Renamed(name string) *Expr {
	return &Expr{Span: e.Span, Path: append(slices.Clone(e.Path[:len(e.Path)-1]), name), op: opRef}
}
