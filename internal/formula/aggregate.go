package formula

import (
	"maps"
	"slices"
	"strings"

	"github.com/steelyard/steelyard/internal/diag"
)

// Member is the root by which count, sum, lowest and highest see each creature of a side.
const Member = "member"

// IsAggregate reports whether e is a call of count, sum, lowest or highest. Its first argument is then a side's word.
func (g *Globals) IsAggregate(e *Expr) bool {
	return e.op == opCall && len(e.Args) > 0 && g.Functions[e.Path[0]] == nil && builtins[strings.ToLower(e.Path[0])].op == opAggregate
}

// An Aggregate is a count, sum, lowest or highest over a side, as a [Scope] is asked for it.
type Aggregate struct {
	Function, Side   string
	Value, Condition *Expr // either may be nil
}

// AsAggregate returns what e stands for, if a [Builder] made it for an aggregate.
func (e *Expr) AsAggregate() (Aggregate, bool) {
	if e.op != opAggregate {
		return Aggregate{}, false
	}
	a, args := Aggregate{Function: e.Path[0], Side: e.Path[1]}, e.Args
	if a.Function != "count" {
		a.Value, args = args[0], args[1:]
	}
	if len(args) > 0 {
		a.Condition = args[0]
	}
	return a, true
}

// aggregate leaves the work to the scope, which alone knows who is in the fight.
func (b *Builder) aggregate(e *Expr, scope Scope) (*Node, error) {
	if side := e.Args[0]; scope != nil && side.IsRef() {
		ref := &Expr{Span: e.Span, Path: []string{strings.ToLower(e.Path[0]), side.Name()}, Args: e.Args[1:], op: opAggregate}
		if n, err := scope(ref, nil); n != nil || err != nil {
			return n, err
		}
	}
	return nil, outsideFight(e)
}

func outsideFight(e *Expr) error {
	return e.Span.Errorf("%s goes over a side, and there is no fight here", e.Path[0])
}

// Fold returns an aggregate's result, given for each creature whether it counts and its value.
func (b *Builder) Fold(a Aggregate, counts, values []*Node) (*Node, error) {
	o, none := opAdd, zero
	switch a.Function {
	case "lowest":
		o, none = opMin, Const(1e300)
	case "highest":
		o, none = opMax, Const(-1e300)
	}
	result := none // the stand-in for whoever does not count
	for i := range counts {
		result = arithmetic(o, nil, result, If(counts[i], values[i], none))
	}
	if o == opAdd {
		return result, nil
	}
	return b.Let(result, func(result *Node) (*Node, error) { return If(Equal(result, none), zero, result), nil })
}

func (g *Globals) checkAggregate(errs *diag.List, e *Expr, v Vocabulary) {
	side := e.Args[0]
	switch {
	case v.Sides == nil:
		errs.Add(outsideFight(e))
		return
	case !side.IsRef() || !slices.Contains(v.Sides, side.Name()):
		errs.Add(side.Span.Errorf("%s goes over a side%s", e.Path[0], diag.Choices(side.String(), v.Sides)))
	}
	v.Roots = maps.Clone(v.Roots)
	v.Roots[Member] = v.Roots["self"]
	for _, arg := range e.Args[1:] {
		g.check(errs, arg, v)
	}
}
