package formula

import (
	"math"
	"strconv"
)

type op uint8

const (
	opConst op = iota
	opFail

	// Only in an Expr.
	opRef
	opCall
	opArrow
	opQuote
	opAnd
	opOr
	opClamp
	opMean
	opAggregate
	opNumbered

	// Only in a Node.
	opVar
	opLet
	opLookup

	opIf
	opPick

	// Chance, from independent arguments.
	opChance
	opRandint
	opDice
	opPool // dice with modifiers

	// Arithmetic on one value.
	opNegate
	opNot
	opTruth
	opAbs
	opSqrt
	opExp
	opLn
	opFloor
	opCeil
	opTrunc
	opRound

	// Arithmetic on two values.
	opAdd
	opSubtract
	opMultiply
	opDivide
	opPower
	opMod
	opMin
	opMax
	opLimit
	opLess
	opLessEqual
	opGreater
	opGreaterEqual
	opEqual
	opNotEqual
)

type builtin struct {
	op          op
	least, most int
	usage       string
}

const many = math.MaxInt32

var builtins = map[string]builtin{
	"if":      {opIf, 3, 3, "if(condition, a, b)"},
	"pick":    {opPick, 1, many, "pick(weight -> value, …)"},
	"chance":  {opChance, 1, 1, "chance(p)"},
	"randint": {opRandint, 2, 2, "randint(low, high)"},
	"min":     {opMin, 1, many, "min(a, b, …)"},
	"max":     {opMax, 1, many, "max(a, b, …)"},
	"clamp":   {opClamp, 3, 3, "clamp(x, low, high)"},
	"mean":    {opMean, 1, 1, "mean(x)"},
	"count":   {opAggregate, 1, 2, "count(allies) or count(allies, member.hp < 10)"},
	"sum":     {opAggregate, 2, 3, "sum(allies, member.hp), and a condition if need be"},
	"lowest":  {opAggregate, 2, 3, "lowest(allies, member.hp), and a condition if need be"},
	"highest": {opAggregate, 2, 3, "highest(allies, member.hp), and a condition if need be"},
	"abs":     {opAbs, 1, 1, "abs(x)"},
	"mod":     {opMod, 2, 2, "mod(x, divisor)"},
	"sqrt":    {opSqrt, 1, 1, "sqrt(x)"},
	"exp":     {opExp, 1, 1, "exp(x)"},
	"ln":      {opLn, 1, 1, "ln(x)"},
	"floor":   {opFloor, 1, 1, "floor(x)"},
	"ceil":    {opCeil, 1, 1, "ceil(x)"},
	"trunc":   {opTrunc, 1, 1, "trunc(x)"},
	"round":   {opRound, 1, 1, "round(x)"},
	"limit":   {opLimit, 2, 2, "limit(x, a)"},
}

func truth(b bool) float64 {
	if b {
		return 1
	}
	return 0
}

func finite(x float64) bool { return x-x == 0 } //nolint:staticcheck,gocritic // false for NaN and infinities

// apply is the meaning of every arithmetic operation. One on a single value ignores y.
// A result that is not finite is an error, which [Node.arithmeticError] words.
func apply(o op, x, y float64) float64 {
	switch o {
	case opNegate:
		return 0 - x
	case opNot:
		return truth(x == 0)
	case opTruth:
		return truth(x != 0)
	case opAbs:
		return math.Abs(x)
	case opSqrt:
		return math.Sqrt(x)
	case opExp:
		return portableExp(x)
	case opLn:
		return portableLn(x)
	case opFloor:
		return Floor(x)
	case opCeil:
		return 0 - Floor(-x)
	case opTrunc:
		return math.Copysign(Floor(math.Abs(x)), x) + 0
	case opRound:
		return math.Copysign(math.Round(math.Abs(x)+Snap(x)), x) + 0
	case opAdd:
		return x + y
	case opSubtract:
		return x - y
	case opMultiply:
		return float64(x * y)
	case opDivide:
		return x / y
	case opPower:
		return portablePow(x, y)
	case opMod:
		return mod(x, y)
	case opMin:
		return min(x, y)
	case opMax:
		return max(x, y)
	case opLimit:
		if x <= 0 {
			return 0
		}
		return x / (x + y)
	case opLess:
		return truth(!AtLeast(x, y))
	case opLessEqual:
		return truth(AtMost(x, y))
	case opGreater:
		return truth(!AtMost(x, y))
	case opGreaterEqual:
		return truth(AtLeast(x, y))
	case opEqual:
		return truth(same(x, y))
	default:
		return truth(!same(x, y))
	}
}

// arithmeticError explains why n's operation has no finite result for x and y.
func (n *Node) arithmeticError(x, y float64) error {
	problem := "the result is too large"
	switch {
	case n.op == opDivide && y == 0, n.op == opMod, n.op == opLimit && x+y == 0, n.op == opPower && x == 0:
		problem = "division by zero"
	case n.op == opLn && x <= 0:
		problem = "ln needs a value above 0"
	case n.op == opSqrt:
		problem = "sqrt needs a value of 0 or more"
	case n.op == opPower && x < 0 && y != math.Trunc(y):
		problem = "a negative number has no fractional power"
	}
	if len(n.args) == 1 {
		return n.errorf("%s: the value was %s", problem, Format(x))
	}
	return n.errorf("%s: the values were %s and %s", problem, Format(x), Format(y))
}

// Format writes a number for people: up to ten significant digits, with no exponent unless it is extreme.
func Format(x float64) string {
	if size := math.Abs(x); size >= 1e15 || size < 1e-6 && size > 0 {
		return strconv.FormatFloat(x, 'g', 10, 64)
	}
	if x == math.Trunc(x) {
		return strconv.FormatInt(int64(x), 10)
	}
	return strconv.FormatFloat(Significant(x, 10), 'f', -1, 64)
}

// Significant rounds to a number of significant digits.
func Significant(x float64, digits int) float64 {
	x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'g', digits, 64), 64)
	return x + 0 // never -0
}

// Tidy drops the noise of binary fractions, so that 3 steps of 0.1 are 0.3.
func Tidy(x float64) float64 { return Significant(x, 12) }
