package lower

import (
	"math"
	"slices"
	"strings"

	"github.com/steelyard/steelyard/internal/export/ir"
	"github.com/steelyard/steelyard/internal/formula"
)

// builtins are the runtime's functions for those of formulas, and for their operators.
var builtins = map[string]string{
	"chance": "chance", "randint": "randint", "clamp": "clamp", "abs": "abs", "mod": "modulo", "sqrt": "squareRoot",
	"exp": "exponential", "ln": "logarithm", "floor": "roundDown", "ceil": "roundUp", "trunc": "truncate", "round": "roundOff",
	"limit": "limit", "min": "least", "max": "most",
	"^": "power", ">=": "atLeast", "<=": "atMost", "==": "same",
}

var opposites = map[string]string{"<": ">=", ">": "<=", "!=": "=="}

// formula returns e as a Number or a Bool, and adds what must run before it.
func (c coder) formula(e *formula.Expr) *ir.Expr {
	switch operator := e.Operator(); operator {
	case formula.SyntaxNumber:
		return c.literal(e.Value())
	case formula.SyntaxFail:
		return c.fail("a cell or a field that a formula reads is empty")
	case formula.SyntaxQuote:
		c.scope = scope{}
		return c.formula(e.Args[0])
	case formula.SyntaxRef:
		return c.reference(e)
	case formula.SyntaxCall:
		return c.invoke(e)
	case formula.SyntaxNot:
		return ir.Not(c.formula(e.Args[0]))
	case formula.SyntaxNegate:
		return ir.Negate(c.formula(e.Args[0]))
	case formula.SyntaxDice:
		return c.dice(c.operands(e.Args))
	case formula.SyntaxPool:
		return c.pool(e.Modifiers(), c.operands(e.Args))
	case formula.SyntaxNumbered:
		return c.numberedOption(e)
	case "and", "or":
		return c.logic(operator, e.Args[0], e.Args[1])
	case "":
		return c.omit(e)
	default:
		return c.operation(operator, c.operands(e.Args))
	}
}

func (l *lowering) literal(value float64) *ir.Expr {
	if word := l.words[value]; word != nil {
		return ir.Ref(word)
	}
	return ir.Float(value)
}

func (c coder) pieceOf(e *formula.Expr) piece {
	return c.piece(func(c coder) *ir.Expr { return c.formula(e) })
}

func (c coder) operands(exprs []*formula.Expr) []*ir.Expr {
	pieces := make([]piece, len(exprs))
	for i, e := range exprs {
		pieces[i] = c.pieceOf(e)
		pieces[i].value = pieces[i].value.As(ir.Number)
	}
	return c.inOrder(pieces...)
}

// condition returns e as a Bool, which is true if e is nil.
func (c coder) condition(e *formula.Expr) *ir.Expr {
	if e == nil {
		return ir.Truth(true)
	}
	return c.formula(e).As(ir.Bool)
}

// amount returns e rounded down and never negative, or absent if e is nil.
func (c coder) amount(e *formula.Expr, absent float64) *ir.Expr {
	if e == nil {
		return ir.Float(absent)
	}
	return c.rounded(c.formula(e))
}

func (c coder) rounded(x *ir.Expr) *ir.Expr {
	if x.Op == ir.OpLiteral {
		return ir.Float(max(0, formula.Floor(x.Number)))
	}
	return c.call("amount", x)
}

func (c coder) operation(operator string, args []*ir.Expr) *ir.Expr {
	if opposite := opposites[operator]; opposite != "" {
		return ir.Not(c.operation(opposite, args))
	}
	x, xKnown := args[0].Constant()
	y, yKnown := args[1].Constant()
	switch {
	case operator == "==" && xKnown && yKnown:
		return ir.Truth(formula.AtLeast(x, y) && formula.AtMost(x, y))
	case operator == "==" && yKnown && c.words[y] != nil:
		return ir.Binary(args[0], "==", args[1])
	case operator == "==" && c.eitherIsSmall(args):
		return c.call("near", args...)
	case operator == ">=" && c.eitherIsSmall(args):
		return ir.Binary(args[0], operator, ir.Binary(args[1], "-", c.constant("hair")))
	case operator == "<=" && c.eitherIsSmall(args):
		return ir.Binary(args[0], operator, ir.Binary(args[1], "+", c.constant("hair")))
	case operator == "/" && (!yKnown || y == 0):
		return c.call("divide", args...)
	case builtins[operator] != "":
		return c.call(builtins[operator], args...)
	}
	return ir.Binary(args[0], operator, args[1])
}

// eitherIsSmall reports whether an operand is a literal or dice below the size from which comparisons snap by more than a hair.
func (l *lowering) eitherIsSmall(args []*ir.Expr) bool {
	return slices.ContainsFunc(args, func(e *ir.Expr) bool {
		size, known := e.Constant()
		if e.Func == l.Module.Func("die") {
			size, known = e.Args[1].Number, true
		}
		return known && math.Abs(size) < 1e4
	})
}

func (c coder) logic(operator string, left, right *formula.Expr) *ir.Expr {
	x, settles := c.condition(left), ir.Truth(operator == "or")
	if x.Op == ir.OpLiteral && x.Number == settles.Number {
		return x
	}
	y := c.piece(func(c coder) *ir.Expr { return c.condition(right) })
	switch {
	case operator == "and":
		return c.both(x, y)
	case y.before == nil:
		return ir.Binary(x, "||", y.value)
	}
	return c.choose(ir.Not(x), y, piece{value: settles})
}

// both works y out only if x holds.
func (c coder) both(x *ir.Expr, y piece) *ir.Expr {
	if y.before == nil {
		return ir.Binary(x, "&&", y.value)
	}
	return c.choose(x, y, piece{value: ir.Truth(false)})
}

func (c coder) dice(args []*ir.Expr) *ir.Expr {
	count, sides := formula.Floor(args[0].Number), formula.Floor(args[1].Number)
	switch {
	case args[0].Op != ir.OpLiteral || args[1].Op != ir.OpLiteral || count < 1 || count > formula.MaxDice || sides < 2 || sides > 1e5:
		return c.call("dice", args...)
	case count == 1:
		return c.call("die", ir.Float(sides))
	}
	return c.call("roll", ir.Float(count), ir.Float(sides))
}

var (
	keeps     = map[string]string{"": "keepAll", "kh": "keepHighest", "kl": "keepLowest", "dh": "dropHighest", "dl": "dropLowest"}
	faceTests = map[string]int{"<": 1, "==": 2, "<=": 3, ">": 4, "!=": 5, ">=": 6} // sums of the runtime's ifLess, ifEqual and ifMore
)

func (c coder) pool(m formula.Modifiers, args []*ir.Expr) *ir.Expr {
	lowest, explosions := ir.Whole(1), ir.Whole(0)
	if m.Fate {
		lowest = ir.Whole(-1)
	}
	if m.Explode {
		explosions = c.constant("maxExplosions")
	}
	return c.call("pool", args[0], args[1], lowest, explosions, c.constant(keeps[m.Keep]), args[2],
		ir.Whole(faceTests[m.Reroll]), args[3], ir.Whole(faceTests[m.Success]), args[4])
}

// builtin returns the name of the built-in function that e calls, or "".
func (l *lowering) builtin(e *formula.Expr) string {
	if !e.IsCall() || l.r.Globals.Functions[e.Path[0]] != nil {
		return ""
	}
	return strings.ToLower(e.Path[0])
}

func (c coder) invoke(e *formula.Expr) *ir.Expr {
	switch name := c.builtin(e); name {
	case "":
		f := c.r.Globals.Functions[e.Path[0]]
		if c.own && c.meansWithin(f.Body) {
			return c.inline(f, e.Args)
		}
		return c.function(f).Call(append([]*ir.Expr{c.rules}, c.operands(e.Args)...)...)
	case "if":
		condition := c.condition(e.Args[0])
		if condition.Op == ir.OpLiteral {
			return c.formula(e.Args[2-int(condition.Number)])
		}
		return c.choose(condition, c.pieceOf(e.Args[1]), c.pieceOf(e.Args[2]))
	case "pick":
		return c.pick(e.Args)
	case "mean":
		return c.mean(e.Args[0])
	case "min", "max":
		args := c.operands(e.Args)
		result := args[0]
		for _, arg := range args[1:] {
			result = c.call(builtins[name], result, arg)
		}
		return result
	default:
		if c.r.Globals.IsAggregate(e) {
			return c.aggregate(e)
		} else if builtins[name] == "" {
			return c.omit(e)
		}
		return c.call(builtins[name], c.operands(e.Args)...)
	}
}

func (c coder) numberedOption(e *formula.Expr) *ir.Expr {
	number := c.keep("number", c.formula(e.Args[0]).As(ir.Number))
	rest := piece{value: c.fail("the number in " + e.Path[0] + "[] is that of no resource")}
	for i, option := range slices.Backward(e.Args[1:]) {
		rest = c.piece(func(c coder) *ir.Expr {
			return c.choose(c.call("near", number, ir.Whole(i+1)), c.pieceOf(option), rest)
		})
	}
	c.add(rest.before...)
	return rest.value
}

func (c coder) pick(arrows []*formula.Expr) *ir.Expr {
	var sources []*formula.Expr
	for _, arrow := range arrows {
		sources = append(sources, arrow.Args[0])
	}
	weights := c.operands(sources)
	if len(weights) == 1 && weights[0].Op == ir.OpLiteral && weights[0].Number > 0 {
		return c.formula(arrows[0].Args[1])
	}
	array := c.rules.Dot("weights")
	if slices.ContainsFunc(weights, func(w *ir.Expr) bool { return w.Op != ir.OpLiteral }) {
		c.makeRoom("mostWeights", len(weights))
		for i, weight := range weights {
			weights[i] = c.keep("weight", weight) // working one out may pick too
		}
		for i, weight := range weights {
			c.add(ir.Set(array.At(ir.Whole(i)), weight))
		}
	} else {
		array = c.array("weights", weights)
	}
	result, cases := c.local("picked", ir.Float(0)), make([]ir.Case, len(arrows))
	for i, arrow := range arrows {
		cases[i] = ir.Case{Values: []*ir.Expr{ir.Whole(i)}, Body: c.apart(func(c coder) { c.add(ir.Set(result, c.formula(arrow.Args[1]))) })}
	}
	c.block.Switch(c.call("pick", array, ir.Whole(len(arrows))), cases)
	return result
}

// array returns a constant array, which those with the same name and items share.
func (l *lowering) array(name string, items []*ir.Expr) *ir.Expr {
	for _, s := range l.Module.Consts {
		if s.Text == name && slices.EqualFunc(s.Items, items, func(a, b *ir.Expr) bool { return a.Number == b.Number }) {
			return ir.Ref(s)
		}
	}
	return l.Module.Array(name, items)
}

// omit lists a part of a formula that is not exported, and returns what fails in its place.
func (c coder) omit(e *formula.Expr) *ir.Expr {
	what := e.String()
	if e.IsCall() {
		what = e.Path[0] + "(…)"
	}
	c.Omitted = noted(c.Omitted, "parts of formulas, which fail if they are reached", what)
	if c.action != nil {
		c.Partial[c.action] = true
	}
	return c.fail(notExported)
}

// notExported is the error of exported code that reaches a part of a formula which is listed as omitted.
const notExported = "this formula uses something that is not exported"
