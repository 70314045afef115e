package formula

import (
	"slices"

	"github.com/steelyard/steelyard/internal/diag"
)

// A Node is a formula with its names resolved and its constant parts folded.
// What is left reads numbered variables, which the caller gives meaning to.
//
// The constructors fold too. Sharing a node between two parents repeats its rolls.
type Node struct {
	op     op
	random bool
	slot   int
	value  float64
	args   []*Node
	expr   *Expr // for errors and logs; nil for a node that the engine made
	column *column
	err    error
}

// smallWholes are the commonest constants, made once.
var smallWholes = func() (nodes [256]Node) {
	for i := range nodes {
		nodes[i].value = float64(i)
	}
	return nodes
}()

var zero = &smallWholes[0]

// Const returns a constant.
func Const(value float64) *Node {
	if value >= 0 && value < float64(len(smallWholes)) && value == float64(int(value)) {
		return &smallWholes[int(value)]
	}
	return &Node{value: value}
}

// Var returns a node that reads a variable.
func Var(slot int) *Node { return &Node{op: opVar, slot: slot} }

// Fail returns a node that is an error if it is ever evaluated.
func Fail(err error) *Node { return &Node{op: opFail, err: err} }

// Constant returns n's value if it has only one.
func (n *Node) Constant() (float64, bool) { return n.value, n.op == opConst }

// Is reports whether n is the constant value.
func (n *Node) Is(value float64) bool { return n.op == opConst && n.value == value }

// Variable returns the variable that n reads, if that is all it does.
func (n *Node) Variable() (int, bool) { return n.slot, n.op == opVar }

// NegatedVariable returns the variable if n is just minus that variable.
func (n *Node) NegatedVariable() (int, bool) {
	if n.op != opNegate {
		return 0, false
	}
	return n.args[0].Variable()
}

// Random reports whether evaluating n can roll anything.
func (n *Node) Random() bool { return n.random }

// Err returns the error that n is certain to give, if any.
func (n *Node) Err() error { return n.err }

// Boolean reports whether n is known to be 0 or 1.
func (n *Node) Boolean() bool {
	switch n.op {
	case opIf:
		return n.args[1].Boolean() && n.args[2].Boolean()
	case opLet:
		return n.args[1].Boolean()
	}
	return n.op == opChance || n.op == opNot || n.op == opTruth || n.op >= opLess || n.Is(0) || n.Is(1)
}

// Reads calls visit for each mention of a variable that is set outside n.
func (n *Node) Reads(visit func(slot int)) {
	switch n.op {
	case opVar:
		visit(n.slot)
	case opLet:
		n.args[0].Reads(visit)
		n.args[1].Reads(func(slot int) {
			if slot != n.slot {
				visit(slot)
			}
		})
	default:
		for _, arg := range n.args {
			arg.Reads(visit)
		}
	}
}

func (n *Node) errorf(format string, args ...any) error {
	if n.expr == nil {
		return diag.Span{}.Errorf(format, args...)
	}
	return n.expr.Span.Errorf(format, args...)
}

// newNode returns an operation that evaluates all of args, or the first of them that must fail.
func newNode(o op, e *Expr, args ...*Node) *Node {
	random := false
	for _, arg := range args {
		if arg.op == opFail {
			return arg
		}
		random = random || arg.random
	}
	// The node and its arguments take one allocation, and the caller's list can stay on its stack.
	made := &struct {
		Node
		room [2]*Node
	}{Node: Node{op: o, expr: e, random: random}}
	made.args = append(made.room[:0], args...)
	return &made.Node
}

func allConstant(nodes []*Node) bool {
	return !slices.ContainsFunc(nodes, func(n *Node) bool { return n.op != opConst })
}

func constants(nodes []*Node) []float64 {
	values := make([]float64, len(nodes))
	for i, n := range nodes {
		values[i] = n.value
	}
	return values
}

func arithmetic(o op, e *Expr, args ...*Node) *Node {
	x, y := args[0], args[len(args)-1]
	switch {
	case x.op == opConst && y.op == opConst:
		value := apply(o, x.value, y.value)
		if !finite(value) {
			return Fail(newNode(o, e, args...).arithmeticError(x.value, y.value))
		}
		return Const(value)
	case (o == opAdd || o == opSubtract) && y.Is(0), (o == opMultiply || o == opDivide) && y.Is(1):
		return x
	case o == opAdd && x.Is(0), o == opMultiply && x.Is(1):
		return y
	case o == opMultiply && (x.Is(0) && y.op == opVar || y.Is(0) && x.op == opVar):
		return zero
	}
	return newNode(o, e, args...)
}

// Add returns x + y. Errors in it, as in the other constructors, point at e, which may be nil.
func Add(e *Expr, x, y *Node) *Node { return arithmetic(opAdd, e, x, y) }

// Multiply returns x * y.
func Multiply(e *Expr, x, y *Node) *Node { return arithmetic(opMultiply, e, x, y) }

// Equal returns x == y.
func Equal(x, y *Node) *Node { return arithmetic(opEqual, nil, x, y) }

// Positive returns x > 0.
func Positive(x *Node) *Node { return arithmetic(opGreater, nil, x, zero) }

// Min returns the lesser of x and y.
func Min(x, y *Node) *Node { return arithmetic(opMin, nil, x, y) }

// Max returns the greater of x and y.
func Max(x, y *Node) *Node { return arithmetic(opMax, nil, x, y) }

// Not returns 1 where x is 0.
func Not(x *Node) *Node { return arithmetic(opNot, nil, x) }

// Trunc returns x rounded toward zero.
func Trunc(x *Node) *Node { return arithmetic(opTrunc, nil, x) }

// NotNegative returns max(0, x).
func NotNegative(x *Node) *Node { return arithmetic(opMax, nil, x, zero) }

// Amount returns x rounded down and never negative, as damage and healing are.
func Amount(x *Node) *Node { return NotNegative(arithmetic(opFloor, nil, x)) }

// Truth returns 1 where x is not 0.
func Truth(x *Node) *Node {
	if x.Boolean() {
		return x
	}
	return arithmetic(opTruth, nil, x)
}

// If returns a node that evaluates only the branch taken.
func If(condition, yes, no *Node) *Node {
	switch {
	case condition.op == opFail:
		return condition
	case condition.Is(0):
		return no
	case condition.op == opConst, yes.op == opConst && no.Is(yes.value):
		return yes
	case yes.Is(1) && no.Is(0) && condition.Boolean():
		return condition
	}
	return &Node{op: opIf, args: []*Node{condition, yes, no}, random: condition.random || yes.random || no.random}
}

// Settled reports whether n needs no variable of its own to be read many times: it is one already, a constant, or an error.
func (n *Node) Settled() bool { return n.op == opConst || n.op == opVar || n.op == opFail }
