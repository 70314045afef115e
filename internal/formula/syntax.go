package formula

// The values of [Expr.Operator] besides the operators that are written between two operands.
const (
	SyntaxNumber   = "number"
	SyntaxFail     = "fail" // its Path is the message
	SyntaxRef      = "ref"
	SyntaxCall     = "call"
	SyntaxQuote    = "quote"
	SyntaxNot      = "not"
	SyntaxNegate   = "negate"
	SyntaxDice     = "dice"     // its Args are the count and the sides
	SyntaxPool     = "pool"     // then the numbers to keep, to reroll at and to count at
	SyntaxNumbered = "numbered" // the first of its Args says which of the rest it is
)

var operators = func() map[op]string {
	names := map[op]string{
		opConst: SyntaxNumber, opFail: SyntaxFail, opRef: SyntaxRef, opCall: SyntaxCall, opQuote: SyntaxQuote,
		opNot: SyntaxNot, opNegate: SyntaxNegate, opDice: SyntaxDice, opPool: SyntaxPool, opNumbered: SyntaxNumbered,
	}
	for symbol, operator := range infix {
		names[operator.op] = symbol
	}
	return names
}()

// Operator says what e is, for whatever translates formulas: "+", "and", [SyntaxRef] and so on. It is "" for anything else.
func (e *Expr) Operator() string { return operators[e.op] }

// Value returns the value of a [SyntaxNumber].
func (e *Expr) Value() float64 { return e.value }

// Modifiers are what is written after dice. Each text is as it is typed, such as "kh" or "<=", or else "".
type Modifiers struct {
	Fate, Explode         bool
	Keep, Reroll, Success string
}

// Modifiers returns those of a [SyntaxPool].
func (e *Expr) Modifiers() Modifiers {
	m := e.modifiers
	return Modifiers{m.fate, m.explode, m.keep, comparisonSymbols[m.reroll], comparisonSymbols[m.success]}
}
