package ir

import (
	"math"
	"slices"
)

// A Value is what a [Machine] computes with. Ints and truths are numbers too.
type Value struct {
	Number float64
	Text   string
	Items  []Value // of a record or an array, shared by every copy of the Value
}

// Zero returns a new value of a type.
func Zero(t Type) Value {
	var v Value
	if t.Array {
		for range t.Len() {
			v.Items = append(v.Items, Zero(Type{Kind: t.Kind, Struct: t.Struct}))
		}
	} else if t.Kind == Record {
		for _, field := range t.Struct.Fields {
			v.Items = append(v.Items, Zero(field.Type))
		}
	}
	return v
}

// Clone returns a copy that shares nothing.
func (v Value) Clone() Value {
	v.Items = slices.Clone(v.Items)
	for i, item := range v.Items {
		v.Items[i] = item.Clone()
	}
	return v
}

// A Machine runs modules. It is for one goroutine.
type Machine struct {
	// Hooks stand in for functions, and may go on to [Machine.Run] them. Natives other than arithmetic need one.
	Hooks map[*Func]func(args []Value) Value
	// Path is the calls that are under way, outermost first.
	Path []*Expr
	// Calls counts those that have been made, as a measure of work.
	Calls int

	arrays map[*Symbol]Value
}

var natives = map[string]func(x, y float64) float64{
	"floor":  func(x, _ float64) float64 { return math.Floor(x) },
	"abs":    func(x, _ float64) float64 { return math.Abs(x) },
	"sqrt":   func(x, _ float64) float64 { return math.Sqrt(x) },
	"is_nan": func(x, _ float64) float64 { return number(math.IsNaN(x)) },
	"fmod":   math.Mod,
}

// Run runs a function's own body.
func (m *Machine) Run(f *Func, args ...Value) Value {
	if f.Native {
		return Value{Number: natives[f.Text](args[0].Number, args[len(args)-1].Number)}
	}
	frame := make([]Value, f.variables)
	copy(frame, args)
	result, _ := m.block(f.Body, frame)
	return result
}

func (m *Machine) block(b Block, frame []Value) (result Value, returned bool) {
	for _, s := range b {
		if result, returned = m.statement(s, frame); returned {
			break
		}
	}
	return result, returned
}

func (m *Machine) statement(s *Stmt, frame []Value) (result Value, returned bool) {
	var value Value
	if s.Value != nil {
		value = m.eval(s.Value, frame)
	}
	switch s.Verb {
	case Declare, Assign:
		*m.place(s.Target, frame) = value
	case Return:
		return value, true
	case If:
		if value.Number != 0 {
			return m.block(s.Body, frame)
		}
		return m.block(s.Else, frame)
	case While:
		for value.Number != 0 {
			if result, returned = m.block(s.Body, frame); returned {
				break
			}
			value = m.eval(s.Value, frame)
		}
	case For:
		for i := 0.0; i < value.Number && !returned; i++ {
			frame[s.Target.Symbol.Slot].Number = i
			result, returned = m.block(s.Body, frame)
		}
	case Switch:
		for _, c := range s.Cases {
			if slices.ContainsFunc(c.Values, func(e *Expr) bool { x, _ := e.Constant(); return x == value.Number }) {
				return m.block(c.Body, frame)
			}
		}
		return m.block(s.Else, frame)
	}
	return result, returned
}

func (m *Machine) place(e *Expr, frame []Value) *Value {
	switch e.Op {
	case OpField:
		return &m.eval(e.Args[0], frame).Items[e.Symbol.Slot]
	case OpIndex:
		return &m.eval(e.Args[0], frame).Items[int(m.eval(e.Args[1], frame).Number)]
	}
	return &frame[e.Symbol.Slot]
}

func (m *Machine) eval(e *Expr, frame []Value) Value {
	switch e.Op {
	case OpLiteral:
		return Value{Number: e.Number, Text: e.Text}
	case OpRef:
		if e.Symbol.Module != nil {
			return m.constant(e.Symbol)
		}
	case OpCall:
		return m.call(e, frame)
	case OpUnary:
		x := m.eval(e.Args[0], frame).Number
		if e.Text == "!" {
			return Value{Number: number(x == 0)}
		}
		return Value{Number: -x}
	case OpBinary:
		return Value{Number: m.binary(e, frame)}
	case OpChoose:
		if m.eval(e.Args[0], frame).Number != 0 {
			return m.eval(e.Args[1], frame)
		}
		return m.eval(e.Args[2], frame)
	case OpConvert:
		return Value{Number: math.Trunc(m.eval(e.Args[0], frame).Number)}
	}
	return *m.place(e, frame)
}

func (m *Machine) constant(s *Symbol) Value {
	if s.Value != nil {
		return m.eval(s.Value, nil)
	}
	array, made := m.arrays[s]
	if !made {
		for _, item := range s.Items {
			array.Items = append(array.Items, m.eval(item, nil))
		}
		if m.arrays == nil {
			m.arrays = map[*Symbol]Value{}
		}
		m.arrays[s] = array
	}
	return array
}

func (m *Machine) call(e *Expr, frame []Value) (result Value) {
	args := make([]Value, len(e.Args))
	for i, arg := range e.Args {
		args[i] = m.eval(arg, frame)
	}
	m.Path, m.Calls = append(m.Path, e), m.Calls+1
	if hook := m.Hooks[e.Func]; hook != nil {
		result = hook(args)
	} else {
		result = m.Run(e.Func, args...)
	}
	m.Path = m.Path[:len(m.Path)-1]
	return result
}

func (m *Machine) binary(e *Expr, frame []Value) float64 {
	left := m.eval(e.Args[0], frame)
	if e.Text == "&&" && left.Number == 0 || e.Text == "||" && left.Number != 0 {
		return left.Number
	}
	right := m.eval(e.Args[1], frame)
	switch x, y := left.Number, right.Number; e.Text {
	case "+":
		return x + y
	case "-":
		return x - y
	case "*":
		return float64(x * y)
	case "/":
		return x / y
	case "<":
		return number(x < y)
	case "<=":
		return number(x <= y)
	case ">":
		return number(x > y)
	case ">=":
		return number(x >= y)
	case "==", "!=":
		return number((x == y && left.Text == right.Text) == (e.Text == "=="))
	}
	return right.Number
}
