package formula

import (
	"strings"

	"github.com/steelyard/steelyard/internal/diag"
)

// Binding powers, loosest first.
const (
	bindNone = iota
	bindOr
	bindAnd
	bindNot
	bindCompare
	bindSum
	bindProduct
	bindSign
	bindPower
)

var infix = map[string]struct {
	op   op
	bind int
}{
	"or": {opOr, bindOr}, "and": {opAnd, bindAnd},
	"<": {opLess, bindCompare}, "<=": {opLessEqual, bindCompare},
	">": {opGreater, bindCompare}, ">=": {opGreaterEqual, bindCompare},
	"==": {opEqual, bindCompare}, "!=": {opNotEqual, bindCompare},
	"+": {opAdd, bindSum}, "-": {opSubtract, bindSum},
	"*": {opMultiply, bindProduct}, "/": {opDivide, bindProduct},
	"^": {opPower, bindPower},
}

// hints answer habits from other languages.
var hints = map[string]string{
	"=":  "compare with ==; a formula does not start with =",
	"&&": "write and", "&": "write and", "||": "write or", "|": "write or", "!": "write not; to explode dice, put it right after them, as in 3d6!",
	"<>": "write !=", "=>": "write >=", "=<": "write <=", "**": "write ^ for a power",
	"%": "% only follows a number, as in 85%; for a remainder write mod(a, b)",
	`"`: "formulas have no quoted text: declare the word under kinds and write it bare",
	"'": "formulas have no quoted text: declare the word under kinds and write it bare",
	"?": "write if(condition, a, b)", ";": "separate arguments with commas",
	",": "write numbers without separators and with a decimal point: 1200, 0.5",
	"×": "write *", "÷": "write /", "−": "write the minus sign as -", "–": "write the minus sign as -",
	"..": "for a random whole number write randint(low, high)",
	"->": "-> belongs inside pick(weight -> value, …)",
}

// Parse parses the whole of src as one formula.
func Parse(src *diag.Source) (*Expr, error) {
	if len(src.Text) > MaxLength {
		return nil, src.Span(0, 1).Errorf("this formula is longer than the limit of %d characters: split it into functions or a table", MaxLength)
	}
	p := parser{scanner: scanner{src: src}}
	p.next()
	e := p.expr(bindNone)
	if p.token.kind != tokenEnd {
		p.unexpected("an operator")
	}
	if p.err != nil {
		return nil, p.err
	}
	return e, nil
}

// A parser is a Pratt parser. After an error it sees only the end of the text, so it unwinds by itself.
type parser struct {
	scanner
	depth int
}

func (p *parser) unexpected(wanted string) {
	t := p.token
	switch hint := hints[t.text]; {
	case t.kind == tokenEnd:
		p.fail(t.span, "the formula ends where %s should be", wanted)
	case hint != "":
		p.fail(t.span, "unexpected %q: %s", t.text, hint)
	case t.kind == tokenModifier:
		p.fail(t.span, "%s belongs after dice: %s", t.text, diceUsage)
	case t.kind == tokenDice:
		p.fail(t.span, "a count of dice that is not a number needs brackets, as in (level)d6")
	case t.kind == tokenName && t.text[0]|0x20 == 'd' && (len(t.text) == 1 || digits(t.text[1:]) > 0):
		p.fail(t.span, "%q is not a way to write dice: %s", t.text, diceUsage)
	default:
		p.fail(t.span, "expected %s, not %q", wanted, t.span.Text())
	}
}

func (p *parser) accept(symbol string) bool {
	if p.token.kind != tokenSymbol || p.token.text != symbol {
		return false
	}
	p.next()
	return true
}

func (p *parser) expect(symbol string) {
	if !p.accept(symbol) {
		p.unexpected(`"` + symbol + `"`)
	}
}

// node returns an expression that runs from start to the last token read.
func (p *parser) node(o op, start int, args ...*Expr) *Expr {
	return &Expr{Span: p.src.Span(start, max(start, p.previousEnd)), op: o, Args: args}
}

func (p *parser) expr(bind int) *Expr {
	if p.depth++; p.depth > MaxNesting {
		p.fail(p.token.span, "this formula nests deeper than the limit of %d", MaxNesting)
	}
	start := p.token.span.Start
	left := p.prefix()
	for compared := false; p.token.kind == tokenSymbol; {
		operator, ok := infix[p.token.text]
		if !ok || operator.bind <= bind {
			break
		}
		if compared && operator.bind == bindCompare {
			p.fail(p.token.span, "comparisons do not chain: write a < b and b < c")
		}
		compared = operator.bind == bindCompare
		p.next()
		if operator.op == opPower {
			operator.bind-- // right to left
		}
		right := p.expr(operator.bind)
		left = p.node(operator.op, start, left, right)
	}
	p.depth--
	return left
}

func (p *parser) prefix() *Expr {
	start := p.token.span.Start
	switch {
	case p.accept("not"):
		operand := p.expr(bindNot)
		return p.node(opNot, start, operand)
	case p.accept("-"):
		operand := p.expr(bindSign)
		return p.node(opNegate, start, operand)
	case p.accept("+"):
		return p.expr(bindSign)
	case p.token.kind == tokenName:
		return p.named()
	case p.token.kind == tokenDice:
		return p.dice(start, Number(1, p.token.span))
	}
	operand := p.operand("a number, a name or dice")
	if p.token.kind == tokenDice {
		return p.dice(start, operand)
	}
	return operand
}

// operand parses what may stand on either side of a die's d: a number or a bracketed formula.
func (p *parser) operand(wanted string) *Expr {
	t := p.token
	switch {
	case t.kind == tokenNumber:
		p.next()
	case p.accept("("):
		inner := p.expr(bindNone)
		p.expect(")")
		return inner
	default:
		p.unexpected(wanted)
	}
	return Number(t.value, t.span)
}

// named parses a reference or a call.
func (p *parser) named() *Expr {
	start, path := p.token.span.Start, strings.Split(p.token.text, ".")
	p.next()
	o := opRef
	var args []*Expr
	switch {
	case len(path) == 1 && p.accept("("):
		o = opCall
		if !p.accept(")") {
			args = p.list(")")
		}
	case p.accept("["):
		args = p.list("]")
	}
	e := p.node(o, start, args...)
	e.Path = path
	return e
}

func (p *parser) list(closer string) (items []*Expr) {
	for {
		start := p.token.span.Start
		item := p.expr(bindNone)
		if closer == ")" && p.accept("->") {
			value := p.expr(bindNone)
			item = p.node(opArrow, start, item, value)
		}
		items = append(items, item)
		if !p.accept(",") {
			p.expect(closer)
			return items
		}
	}
}
