package ir

import (
	"fmt"
	"slices"
	"strings"
)

// A Verb is a kind of statement.
type Verb uint8

// The kinds of statement.
const (
	Declare Verb = iota // the local Target, as Value
	Assign              // Value to Target
	Do                  // the call Value
	Return              // Value, if there is one
	If                  // Value, then Body, or else Else
	While               // Value, do Body
	For                 // the local Target from 0 to below Value, do Body
	Switch              // on the Int Value, among Cases, or else Else
)

// A Stmt is a statement.
type Stmt struct {
	Verb          Verb
	Target, Value *Expr
	Body, Else    Block
	Cases         []Case
}

// A Case is a branch of a [Switch].
type Case struct {
	Values []*Expr
	Body   Block
}

// A Block is statements in order.
type Block []*Stmt

// Add appends statements.
func (b *Block) Add(more ...*Stmt) { *b = append(*b, more...) }

// Declare adds a local of f, and returns a reference to it.
func (b *Block) Declare(f *Func, name Name, value *Expr) *Expr {
	local := Ref(f.Variable(name, value.Type))
	b.Add(&Stmt{Verb: Declare, Target: local, Value: value})
	return local
}

// Set returns an assignment.
func Set(target, value *Expr) *Stmt {
	return &Stmt{Verb: Assign, Target: target, Value: value.As(target.Type.Kind)}
}

// Run returns a call whose result is not wanted.
func Run(call *Expr) *Stmt { return &Stmt{Verb: Do, Value: call} }

// Give returns a statement that returns value from f.
func (f *Func) Give(value *Expr) *Stmt { return &Stmt{Verb: Return, Value: value.As(f.Result)} }

// When adds statements that run if a condition holds.
func (b *Block) When(condition *Expr, body ...*Stmt) {
	if condition = condition.As(Bool); condition.Op != OpLiteral && len(body) > 0 {
		b.Add(&Stmt{Verb: If, Value: condition, Body: body})
	} else if condition.Op == OpLiteral && condition.Number != 0 {
		b.Add(body...)
	}
}

// Switch adds a switch, in which cases that do the same are one. Without cases it adds otherwise.
func (b *Block) Switch(on *Expr, cases []Case, otherwise ...*Stmt) {
	s, places := &Stmt{Verb: Switch, Value: on, Else: otherwise}, map[string]int{}
	for _, c := range cases {
		key := c.Body.Key()
		if at, seen := places[key]; seen {
			s.Cases[at].Values = append(s.Cases[at].Values, c.Values...)
		} else if len(c.Body) > 0 || len(otherwise) > 0 {
			places[key] = len(s.Cases)
			s.Cases = append(s.Cases, c)
		}
	}
	if s.Cases == nil {
		b.Add(otherwise...)
	} else {
		b.Add(s)
	}
}

// Walk calls visit for every expression of b.
func (b Block) Walk(visit func(*Expr)) {
	b.each(func(s *Stmt) {
		s.Target.Walk(visit)
		s.Value.Walk(visit)
		for _, c := range s.Cases {
			for _, value := range c.Values {
				value.Walk(visit)
			}
		}
	})
}

func (b Block) each(visit func(*Stmt)) {
	for _, s := range b {
		visit(s)
		s.Body.each(visit)
		for _, c := range s.Cases {
			c.Body.each(visit)
		}
		s.Else.each(visit)
	}
}

// Key returns a text that two blocks share only if they do the same.
func (b Block) Key() string {
	var key strings.Builder
	declared := map[*Symbol]int{}
	b.each(func(s *Stmt) {
		fmt.Fprint(&key, s.Verb, len(s.Body), len(s.Else), ";")
		for _, c := range s.Cases {
			fmt.Fprint(&key, len(c.Values), len(c.Body), ";")
		}
		if s.Verb == Declare || s.Verb == For {
			declared[s.Target.Symbol] = len(declared)
		}
	})
	b.Walk(func(e *Expr) {
		if number, local := declared[e.Symbol]; local {
			fmt.Fprint(&key, "local ", number, ";")
		} else {
			fmt.Fprintf(&key, "%d %d %v %q %p %p;", e.Op, e.Type.Kind, e.Number, e.Text, e.Symbol, e.Func)
		}
	})
	return key.String()
}

// Ends reports whether b never runs off its end.
func (b Block) Ends() bool { return len(b) > 0 && b[len(b)-1].Verb == Return }

// Variables returns f's parameters, and the locals that its body declares.
func (f *Func) Variables() []*Symbol {
	all := slices.Clone(f.Params)
	f.Body.each(func(s *Stmt) {
		if s.Verb == Declare || s.Verb == For {
			all = append(all, s.Target.Symbol)
		}
	})
	return all
}

// Reads reports whether f does anything with a variable but give it a value.
func (f *Func) Reads(variable *Symbol) bool {
	if f.read == nil {
		f.read = map[*Symbol]bool{}
		note := func(e *Expr) { f.read[e.Symbol] = true }
		f.Body.each(func(s *Stmt) {
			if s.Value.Walk(note); s.Target != nil && s.Target.Op != OpRef {
				s.Target.Walk(note)
			}
		})
	}
	return f.read[variable]
}

// WorthInlining reports whether f is hot, or short and not rare.
func (f *Func) WorthInlining() bool {
	const most, perCase = 60, 10
	size := 0
	f.Body.Walk(func(*Expr) { size++ })
	f.Body.each(func(s *Stmt) { size += perCase * len(s.Cases) })
	return f.Heat == Hot || size <= most && f.Heat != Rare
}
