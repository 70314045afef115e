package emit

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/steelyard/steelyard/internal/export/ir"
)

// Binding powers, loosest first. Where the languages differ, as over not, the looser one holds.
const (
	bindChoose = iota
	bindOr
	bindAnd
	bindNot
	bindCompare
	bindSum
	bindProduct
	bindSign
	bindTightest
)

var bindings = map[string]int{"||": bindOr, "&&": bindAnd, "+": bindSum, "-": bindSum, "*": bindProduct, "/": bindProduct}

func binding(e *ir.Expr) int {
	switch {
	case e.Op == ir.OpChoose:
		return bindChoose
	case e.Op == ir.OpBinary:
		return cmp.Or(bindings[e.Text], bindCompare)
	case e.Op == ir.OpUnary && e.Text == "!":
		return bindNot
	case e.Op == ir.OpUnary || e.Op == ir.OpConvert || e.Op == ir.OpLiteral && e.Number < 0:
		return bindSign
	}
	return bindTightest
}

// operand prints e, in brackets if it binds less tightly than least.
func (p *printer) operand(e *ir.Expr, least int) string {
	if binding(e) < least {
		return "(" + p.expr(e) + ")"
	}
	return p.expr(e)
}

func (p *printer) expr(e *ir.Expr) string {
	switch e.Op {
	case ir.OpLiteral:
		return p.literal(e)
	case ir.OpRef:
		return p.qualified(&e.Symbol.Name)
	case ir.OpField:
		return p.member(e.Args[0]) + p.names[&e.Symbol.Name]
	case ir.OpIndex:
		return p.expr(e.Args[0]) + "[" + p.expr(e.Args[1]) + "]"
	case ir.OpCall:
		return p.call(e)
	case ir.OpUnary:
		return cmp.Or(p.operators[e.Text], e.Text) + p.operand(e.Args[0], bindTightest)
	case ir.OpBinary:
		left, right := binding(e), binding(e)+1
		if left == bindCompare {
			left = right
		} else if left == bindOr && e.Args[0].Text != "||" {
			left = bindNot // compilers ask for brackets around an and within an or
		}
		return p.operand(e.Args[0], left) + " " + cmp.Or(p.operators[e.Text], e.Text) + " " + p.operand(e.Args[1], max(right, bindNot))
	case ir.OpChoose:
		return fmt.Sprintf(p.choose, p.operand(e.Args[0], bindOr), p.operand(e.Args[1], bindOr), p.operand(e.Args[2], bindOr))
	}
	return p.convert(p, e)
}

func (p *printer) qualified(name *ir.Name) string {
	if name.Module != nil && name.Module != p.module {
		return p.imported + p.names[name]
	}
	return p.names[name]
}

// isContext reports whether e is the object whose method is being printed.
func (p *printer) isContext(e *ir.Expr) bool {
	return p.methods && p.function.IsMethod() && e.Op == ir.OpRef && e.Symbol == p.function.Params[0]
}

// member returns what stands before the name of one of a record's fields or methods.
func (p *printer) member(record *ir.Expr) string {
	switch {
	case p.isContext(record):
		return ""
	case !p.methods && record.Op == ir.OpRef:
		return p.expr(record) + "->"
	}
	return p.expr(record) + "."
}

// argument prints e to be passed or kept, which in C takes a record's address.
func (p *printer) argument(e *ir.Expr) string {
	if !p.methods && e.Type.Kind == ir.Record && e.Op != ir.OpRef {
		return "&" + p.expr(e)
	}
	return p.expr(e)
}

func (p *printer) call(e *ir.Expr) string {
	f, args := e.Func, e.Args
	name := p.qualified(&f.Name)
	if f.Native {
		name = p.natives[f.Text]
	}
	if p.methods && f.IsMethod() {
		name, args = p.member(args[0])+strings.TrimPrefix(name, p.imported), args[1:]
	}
	texts := make([]string, len(args))
	for i, arg := range args {
		texts[i] = p.argument(arg)
	}
	if strings.Contains(name, "%[1]s") {
		return fmt.Sprintf(name, strings.Join(texts, ", "))
	}
	return name + "(" + strings.Join(texts, ", ") + ")"
}

func (p *printer) literal(e *ir.Expr) string {
	switch kind := e.Type.Kind; {
	case kind == ir.Bool:
		return strconv.FormatBool(e.Number != 0)
	case kind == ir.Int:
		return strconv.Itoa(int(e.Number))
	case kind == ir.Text && e.Text == "":
		return p.noText
	case kind == ir.Text:
		return p.quote(plainText(e.Text))
	case math.IsNaN(e.Number):
		return p.nan
	}
	return p.number(e.Number)
}

// decimal writes the shortest text that reads back as x, and as a double.
func decimal(x float64) string {
	format := byte('f')
	if size := math.Abs(x); size >= 1e17 || size < 1e-5 && size > 0 {
		format = 'e'
	}
	text := strconv.FormatFloat(x+0, format, -1, 64)
	if !strings.ContainsAny(text, ".e") {
		text += ".0"
	}
	return text
}
