// Package ir is the small imperative form that a ruleset is lowered to, once, and that each language prints.
//
// A [Module] has constants, records and functions over doubles, ints, truths and constant texts.
// Records and arrays have a fixed size and are passed by reference, so nothing allocates.
// The operands of an expression may be evaluated in any order, as in C.
//
// [Module.Parse] reads the parts that are the same for every ruleset, and a [Machine] runs a module.
package ir

import "slices"

// A Kind is what a value, or each item of an array, is.
type Kind uint8

// The kinds.
const (
	Void Kind = iota
	Number
	Int
	Bool
	Text
	Record
)

// A Type is a kind, or an array of it.
type Type struct {
	Kind   Kind
	Struct *Struct // of a Record
	Array  bool
	Size   *Symbol // the constant that is a field's length
}

// Len returns the length of an array field, which C does not allow to be 0.
func (t Type) Len() int { return max(1, int(t.Size.Value.Number)) }

// An Origin says whose a name is. Where two clash, the earlier origin keeps its spelling.
type Origin uint8

// The origins.
const (
	Public  Origin = iota // the interface that every export has, in the language's style
	Own                   // the ruleset's, kept as it is written
	Private               // left out unless something uses it
)

// A Name is what something is called before a language has had its say. Its text may be anything.
type Name struct {
	Text, Doc string
	Origin    Origin
	Module    *Module // nil for a local or a field
}

// A Symbol is a constant, a field, a parameter or a local.
type Symbol struct {
	Name
	Type  Type
	Value *Expr   // of a constant
	Items []*Expr // of a constant array
	Slot  int     // its place in its record, or among its function's variables
}

// A Struct is a type of record.
type Struct struct {
	Name
	Fields []*Symbol
}

// Add adds a field.
func (s *Struct) Add(name Name, t Type) *Symbol {
	field := &Symbol{Name: name, Type: t, Slot: len(s.Fields)}
	s.Fields = append(s.Fields, field)
	return field
}

// A Func is a function. One whose first parameter is its module's context is a method, in languages that have them.
type Func struct {
	Name
	Params []*Symbol
	Result Kind
	Body   Block
	Native bool   // each language supplies it
	Heat   string // Hot, Rare or ""

	variables int
	read      map[*Symbol]bool
}

// What a compiler is told of a private function.
const (
	Hot  = "hot"  // it is a step of every attack, and never leads back to itself
	Rare = "rare" // writing it out at each call would only crowd the callers
)

// Variable returns a new local.
func (f *Func) Variable(name Name, t Type) *Symbol {
	f.variables++
	return &Symbol{Name: name, Type: t, Slot: f.variables - 1}
}

// Param adds a parameter, which must come before any local.
func (f *Func) Param(name Name, t Type) *Expr {
	f.Params = append(f.Params, f.Variable(name, t))
	return Ref(f.Params[len(f.Params)-1])
}

// IsMethod reports whether f's first parameter is its module's context.
func (f *Func) IsMethod() bool {
	return len(f.Params) > 0 && f.Params[0].Type.Struct == f.Module.Context()
}

// A Module is one file's worth of program.
type Module struct {
	Doc     []string // paragraphs and list items for the top of the file
	Import  *Module  // whose public names it uses, if any
	Consts  []*Symbol
	Structs []*Struct // each after those that it holds
	Funcs   []*Func

	parsed map[string]any // by their names in the source that Parse read
}

// Context returns the record that holds the module's state, which is its last.
func (m *Module) Context() *Struct { return m.Structs[len(m.Structs)-1] }

// Const adds a constant.
func (m *Module) Const(name Name, value *Expr) *Symbol {
	name.Module = m
	m.Consts = append(m.Consts, &Symbol{Name: name, Type: value.Type, Value: value})
	return m.Consts[len(m.Consts)-1]
}

// Array adds a constant array, of at least one item.
func (m *Module) Array(name string, items []*Expr) *Expr {
	s := &Symbol{Name: Name{Text: name, Origin: Private, Module: m}, Type: Type{Kind: items[0].Type.Kind, Array: true}, Items: items}
	m.Consts = append(m.Consts, s)
	return Ref(s)
}

// Method adds a function whose first parameter is the context, and returns that too.
func (m *Module) Method(name Name, result Kind) (*Func, *Expr) {
	name.Module = m
	f := &Func{Name: name, Result: result}
	m.Funcs = append(m.Funcs, f)
	return f, f.Param(Name{Text: snake(m.Context().Text)}, Type{Kind: Record, Struct: m.Context()})
}

// Shake takes out what is private and unused.
func (m *Module) Shake() {
	used := map[any]bool{}
	var visit func(f *Func)
	visit = func(f *Func) {
		if used[f] {
			return
		}
		used[f] = true
		f.Body.Walk(func(e *Expr) {
			if used[e.Symbol] = true; e.Func != nil {
				visit(e.Func)
			}
		})
	}
	for _, f := range m.Funcs {
		if f.Origin != Private {
			visit(f)
		}
	}
	m.Funcs = slices.DeleteFunc(m.Funcs, func(f *Func) bool { return !used[f] || f.Native })
	unused := func(s *Symbol) bool { return s.Origin == Private && !used[s] }
	m.Consts = slices.DeleteFunc(m.Consts, unused)
	for _, s := range slices.Backward(m.Structs) {
		s.Fields = slices.DeleteFunc(s.Fields, unused)
		for slot, field := range s.Fields {
			field.Slot, used[field.Type.Struct] = slot, true
		}
	}
	m.Structs = slices.DeleteFunc(m.Structs, func(s *Struct) bool { return s.Origin == Private && !used[s] })
}
