package ir

import (
	"fmt"
	"strings"
)

// An Op is a kind of expression.
type Op uint8

// The kinds of expression.
const (
	OpLiteral Op = iota // Number, or Text
	OpRef               // Symbol
	OpField             // Symbol of Args[0]
	OpIndex             // Args[0] at Args[1]
	OpCall              // Func with Args
	OpUnary             // Text is - or !
	OpBinary            // Text is an operator as C writes it
	OpChoose            // Args[1] if Args[0], and otherwise Args[2]
	OpConvert           // between Int and Number, toward zero
)

// An Expr is an expression. The constructors convert their operands to the kinds that they need.
type Expr struct {
	Op     Op
	Type   Type
	Number float64
	Text   string
	Symbol *Symbol
	Func   *Func
	Args   []*Expr
}

// Float returns a literal Number.
func Float(x float64) *Expr { return &Expr{Type: Type{Kind: Number}, Number: x} }

// Whole returns a literal Int.
func Whole(n int) *Expr { return &Expr{Type: Type{Kind: Int}, Number: float64(n)} }

// Truth returns a literal Bool.
func Truth(b bool) *Expr { return &Expr{Type: Type{Kind: Bool}, Number: number(b)} }

// String returns a literal Text. Texts are only ever compared with the empty one.
func String(text string) *Expr { return &Expr{Type: Type{Kind: Text}, Text: text} }

// Ref reads a constant or a variable.
func Ref(s *Symbol) *Expr { return &Expr{Op: OpRef, Type: s.Type, Symbol: s} }

func number(b bool) float64 {
	if b {
		return 1
	}
	return 0
}

// Constant returns the value of a literal or of a named constant.
func (e *Expr) Constant() (float64, bool) {
	if e.Op == OpRef && e.Symbol.Value != nil {
		e = e.Symbol.Value
	}
	return e.Number, e.Op == OpLiteral
}

// Field reads a field of a record.
func (e *Expr) Field(field *Symbol) *Expr {
	return &Expr{Op: OpField, Type: field.Type, Symbol: field, Args: []*Expr{e}}
}

// Dot reads fields by the names that they have in parsed source.
func (e *Expr) Dot(names ...string) *Expr {
	for _, name := range names {
		s := e.Type.Struct
		e = e.Field(named[*Symbol](s.Module, s.Text+"."+name))
	}
	return e
}

// At reads an item of an array.
func (e *Expr) At(index *Expr) *Expr {
	return &Expr{Op: OpIndex, Type: Type{Kind: e.Type.Kind, Struct: e.Type.Struct}, Args: []*Expr{e, index.As(Int)}}
}

// As converts between Number, Int and Bool. Anything but 0 is true.
func (e *Expr) As(kind Kind) *Expr {
	switch {
	case e.Type.Kind == kind:
		return e
	case e.Op == OpLiteral && kind == Bool:
		return Truth(e.Number != 0)
	case e.Op == OpLiteral:
		return &Expr{Type: Type{Kind: kind}, Number: e.Number}
	case kind == Bool:
		return Binary(e, "!=", Whole(0))
	case e.Type.Kind == Bool:
		return Choose(e, Whole(1).As(kind), Whole(0).As(kind))
	}
	return &Expr{Op: OpConvert, Type: Type{Kind: kind}, Args: []*Expr{e}}
}

// Call calls f.
func (f *Func) Call(args ...*Expr) *Expr {
	if len(args) != len(f.Params) {
		panic(fmt.Sprintf("%s takes %d arguments, not %d", f.Text, len(f.Params), len(args)))
	}
	e := &Expr{Op: OpCall, Type: Type{Kind: f.Result}, Func: f}
	for i, arg := range args {
		e.Args = append(e.Args, arg.As(f.Params[i].Type.Kind))
	}
	return e
}

// Not negates a condition.
func Not(e *Expr) *Expr {
	switch e = e.As(Bool); e.Op {
	case OpLiteral:
		return Truth(e.Number == 0)
	case OpUnary:
		return e.Args[0]
	}
	return &Expr{Op: OpUnary, Type: e.Type, Text: "!", Args: []*Expr{e}}
}

// Negate returns minus e.
func Negate(e *Expr) *Expr {
	if e.Type.Kind == Bool {
		e = e.As(Number)
	}
	if e.Op == OpLiteral {
		return &Expr{Type: e.Type, Number: 0 - e.Number}
	}
	return &Expr{Op: OpUnary, Type: e.Type, Text: "-", Args: []*Expr{e}}
}

// Binary applies an operator. Division is always of Numbers.
func Binary(x *Expr, operator string, y *Expr) *Expr {
	kind := Number
	switch {
	case operator == "&&" || operator == "||":
		if kind = Bool; x.Op == OpLiteral && (x.Number != 0) == (operator == "&&") {
			return y.As(Bool)
		} else if x.Op == OpLiteral {
			return x.As(Bool)
		} else if y.Op == OpLiteral && (y.Number != 0) == (operator == "&&") {
			return x.As(Bool)
		}
	case x.Type.Kind == y.Type.Kind && x.Type.Kind != Bool && operator != "/":
		kind = x.Type.Kind
	}
	e := &Expr{Op: OpBinary, Type: Type{Kind: Bool}, Text: operator, Args: []*Expr{x.As(kind), y.As(kind)}}
	if strings.ContainsAny(operator, "+-*/") {
		e.Type.Kind = kind
	}
	return e
}

// Common returns the kind that holds the values of all of exprs.
func Common(exprs ...*Expr) Kind {
	for _, e := range exprs {
		if e.Type.Kind != exprs[0].Type.Kind {
			return Number
		}
	}
	return exprs[0].Type.Kind
}

// Choose evaluates only the branch taken.
func Choose(condition, yes, no *Expr) *Expr {
	kind := Common(yes, no)
	return &Expr{Op: OpChoose, Type: Type{Kind: kind}, Args: []*Expr{condition.As(Bool), yes.As(kind), no.As(kind)}}
}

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
