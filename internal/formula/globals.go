package formula

import (
	"maps"
	"slices"
	"strings"

	"github.com/steelyard/steelyard/internal/diag"
)

// Globals are the names that every formula of a ruleset sees. The zero value has none.
type Globals struct {
	Params    map[string]float64
	Symbols   *Symbols
	Functions map[string]*Function
	Tables    map[string]*Table

	// OnParam, if set, hears of each param that a formula is built with, in the branches that it can take. It may be called from any goroutine.
	OnParam func(name string)
}

// A Function is a formula with arguments.
type Function struct {
	Name string
	Args []string
	Body *Expr // nil if it did not parse
	Span diag.Span
}

// Symbols gives the values of kinds, such as fire, their numbers. A nil Symbols is empty.
// The numbers lie far above any stat, so a value can always be shown by its name.
type Symbols struct {
	names  []string
	values map[string]float64
}

const firstSymbol = 1 << 50

// Add returns name's number, giving it one if it is new.
func (s *Symbols) Add(name string) float64 {
	if value, ok := s.values[name]; ok {
		return value
	}
	if s.values == nil {
		s.values = map[string]float64{}
	}
	s.values[name] = firstSymbol + float64(len(s.names))
	s.names = append(s.names, name)
	return s.values[name]
}

// Value returns a symbol's number.
func (s *Symbols) Value(name string) (float64, bool) {
	if s == nil {
		return 0, false
	}
	value, ok := s.values[name]
	return value, ok
}

// Names returns the symbols in the order they were added.
func (s *Symbols) Names() []string {
	if s == nil {
		return nil
	}
	return s.names
}

// Name returns the symbol that value stands for, if any.
func (s *Symbols) Name(value float64) (string, bool) {
	if index := value - firstSymbol; s != nil && index >= 0 && index < float64(len(s.names)) {
		return s.names[int(index)], true
	}
	return "", false
}

// Format writes a value as its symbol, or else as a number.
func (s *Symbols) Format(value float64) string {
	if name, ok := s.Name(value); ok {
		return name
	}
	return Format(value)
}

// Names is a set of names.
type Names map[string]bool

// A Vocabulary is what a formula may mention beyond the globals.
type Vocabulary struct {
	Bare  []Names                          // names that stand alone
	Roots map[string]func(ref *Expr) error // checks for dotted names, by their first part
	Sides []string                         // the words that count and its like can go over; nil outside a fight
	Hint  func(ref *Expr) string           // optional advice for a name that is not known
}

// Check returns every unknown name, wrong call and unrolled chance in e, in branches taken or not.
func (g *Globals) Check(e *Expr, v Vocabulary) error {
	var errs diag.List
	if e != nil {
		g.check(&errs, e, v)
	}
	return errs.Err()
}

func (g *Globals) check(errs *diag.List, e *Expr, v Vocabulary) {
	switch e.op {
	case opRef:
		errs.Add(g.checkRef(e, v))
	case opCall:
		_, o, err := g.callee(e)
		if errs.Add(err); o == opIf {
			g.checkConditions(errs, v, e.Args[0])
		}
		if g.IsAggregate(e) {
			g.checkAggregate(errs, e, v)
			return
		}
	case opAnd, opOr, opNot:
		g.checkConditions(errs, v, e.Args...)
	}
	for _, arg := range e.Args {
		g.check(errs, arg, v)
	}
}

func (g *Globals) checkRef(ref *Expr, v Vocabulary) error {
	root := ref.Path[0]
	if len(ref.Path) > 1 {
		if check := v.Roots[root]; check != nil {
			return check(ref)
		}
		if table := g.Tables[root]; table != nil {
			_, err := table.columnFor(ref)
			return err
		}
		return g.unknown(ref, v)
	}
	if v.isBare(root) {
		return nil
	}
	if _, ok := g.constant(root); ok && len(ref.Args) == 0 {
		return nil
	}
	return g.unknown(ref, v)
}

// constant returns the value of a param or a symbol.
func (g *Globals) constant(name string) (float64, bool) {
	if value, ok := g.Params[name]; ok {
		return value, true
	}
	return g.Symbols.Value(name)
}

func (g *Globals) unknown(ref *Expr, v Vocabulary) error {
	root, span := ref.Path[0], ref.PartSpan(0)
	if v.Hint != nil {
		if hint := v.Hint(ref); hint != "" {
			return span.Errorf("%q is not known here: %s", root, hint)
		}
	}
	_, isConstant := g.constant(root)
	switch {
	case isConstant:
		return ref.Span.Errorf("%q is a single value, with no parts or keys", root)
	case g.Tables[root] != nil:
		return span.Errorf("%q is a table: write %s.column[%s]", root, root, strings.Join(g.Tables[root].Keys, ", "))
	case v.Roots[root] != nil:
		return span.Errorf("%q needs a name after it, as in %s.hp", root, root)
	case g.Functions[root] != nil:
		return span.Errorf("%q is a function: write %s(%s)", root, root, strings.Join(g.Functions[root].Args, ", "))
	case countedDice.MatchString(root):
		return span.Errorf("unknown name %q: as dice it needs a count, as in 1%[1]s", root)
	case len(ref.Path) > 1:
		known := slices.AppendSeq(slices.Collect(maps.Keys(g.Tables)), maps.Keys(v.Roots))
		return span.Errorf("no table %q%s", root, diag.Suggest(root, known))
	}
	known := slices.AppendSeq(slices.Clone(g.Symbols.Names()), maps.Keys(g.Params))
	for _, names := range v.Bare {
		known = slices.AppendSeq(known, maps.Keys(names))
	}
	if suggestion := diag.Suggest(root, known); suggestion != "" {
		return span.Errorf("unknown name %q%s", root, suggestion)
	}
	return span.Errorf("unknown name %q: define it as a param, a stat or a value under kinds", root)
}

// callee finds what a call means, and checks its arguments. A ruleset's function hides a built-in one.
func (g *Globals) callee(call *Expr) (*Function, op, error) {
	name := call.Path[0]
	function := g.Functions[name]
	form, ok := builtins[name]
	if !ok && function == nil {
		form, ok = builtins[strings.ToLower(name)]
	}
	switch {
	case function != nil:
		form = builtin{opCall, len(function.Args), len(function.Args), ""}
	case !ok:
		known := slices.AppendSeq(slices.Collect(maps.Keys(g.Functions)), maps.Keys(builtins))
		return nil, 0, call.PartSpan(0).Errorf("no function %q%s", name, diag.Suggest(name, known))
	}
	misfit := func(arg *Expr) bool { return (arg.op == opArrow) != (form.op == opPick) }
	if len(call.Args) < form.least || len(call.Args) > form.most || slices.ContainsFunc(call.Args, misfit) {
		if function != nil {
			form.usage = name + "(" + strings.Join(function.Args, ", ") + ")"
		}
		return nil, 0, call.Span.Errorf("wrong arguments for %s: write %s", name, form.usage)
	}
	return function, form.op, nil
}

// CheckFunctions checks each function's body, and that none calls itself or expands past the limit.
func (g *Globals) CheckFunctions() error {
	const inProgress = -1
	var errs diag.List
	sizes := map[*Function]int{}
	var measure func(f *Function) int
	measure = func(f *Function) int {
		if size, ok := sizes[f]; ok {
			return size
		}
		sizes[f] = inProgress
		size := 0
		f.Body.Walk(func(e *Expr) {
			size++
			if e.op != opCall || g.Functions[e.Path[0]] == nil {
				return
			}
			inner := measure(g.Functions[e.Path[0]])
			if inner == inProgress {
				errs.Add(e.PartSpan(0).Errorf("%s calls itself, and functions cannot recurse: use a table or a closed formula", e.Path[0]))
			}
			size += max(0, inner)
		})
		if size > MaxExpanded {
			errs.Add(f.Span.Errorf("with its calls written out, %s has more than the limit of %d operations", f.Name, MaxExpanded))
			size = 0 // its callers are not at fault
		}
		sizes[f] = size
		return size
	}
	for _, name := range slices.Sorted(maps.Keys(g.Functions)) {
		f, args := g.Functions[name], Names{}
		for _, arg := range f.Args {
			args[arg] = true
		}
		errs.Add(g.Check(f.Body, Vocabulary{Bare: []Names{args}, Hint: functionHint}))
		measure(f)
	}
	return errs.Err()
}

func functionHint(ref *Expr) string {
	if slices.Contains([]string{"self", "target", "level"}, ref.Path[0]) {
		return "a function sees only its arguments, params and tables, so pass the value in"
	}
	return ""
}
