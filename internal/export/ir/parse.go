package ir

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"regexp"
	"strconv"
	"strings"
)

// Parse adds declarations that are written in a small part of Go: constants, structs, and functions with
// assignments, if, for and return. A function without a body is native if a line of its comment is
// "native", and is otherwise for the caller to fill in. A last line "hot" or "rare" is its heat.
// An if on one of flags is settled here.
//
// The source is Steelyard's own, so a mistake in it panics.
func (m *Module) Parse(source string, flags map[string]bool) {
	file, err := parser.ParseFile(token.NewFileSet(), "", "package ir\n"+source, parser.ParseComments|parser.SkipObjectResolution)
	if err != nil {
		panic(err)
	}
	if m.parsed == nil {
		m.parsed = map[string]any{}
	}
	r := &reader{module: m, flags: flags}
	for _, declaration := range file.Decls {
		r.declare(declaration)
	}
	for _, declaration := range file.Decls {
		if d, ok := declaration.(*ast.FuncDecl); ok && d.Body != nil {
			r.function, r.locals = m.Func(d.Name.Name), map[string]*Symbol{}
			for _, param := range r.function.Params {
				r.locals[param.Text] = param
			}
			r.function.Body = r.block(d.Body)
		}
	}
}

// Func returns a function by its name in parsed source.
func (m *Module) Func(name string) *Func { return named[*Func](m, name) }

// Struct returns a type of record by its name in parsed source.
func (m *Module) Struct(name string) *Struct { return named[*Struct](m, name) }

// Symbol returns a constant by its name in parsed source.
func (m *Module) Symbol(name string) *Symbol { return named[*Symbol](m, name) }

func named[T any](m *Module, name string) T {
	for ; m != nil; m = m.Import {
		if found, ok := m.parsed[name].(T); ok {
			return found
		}
	}
	panic("nothing is called " + name)
}

var capital = regexp.MustCompile(`([a-z0-9])([A-Z])`)

func snake(name string) string { return strings.ToLower(capital.ReplaceAllString(name, "${1}_$2")) }

type reader struct {
	module   *Module
	flags    map[string]bool
	function *Func
	locals   map[string]*Symbol
}

// name records what an identifier stands for. As in Go, a capital makes it public.
func (r *reader) name(id *ast.Ident, doc *ast.CommentGroup, what any) Name {
	r.module.parsed[id.Name] = what
	name := fieldName(id, doc)
	name.Module = r.module
	return name
}

func fieldName(id *ast.Ident, doc *ast.CommentGroup) Name {
	name := Name{Text: snake(id.Name), Doc: doc.Text(), Origin: Private}
	if id.IsExported() {
		name.Origin = Public
	}
	return name
}

func (r *reader) declare(declaration ast.Decl) {
	m := r.module
	if d, ok := declaration.(*ast.FuncDecl); ok {
		f := &Func{Native: strings.HasSuffix(d.Doc.Text(), "native\n")}
		f.Name, m.Funcs = r.name(d.Name, d.Doc, f), append(m.Funcs, f)
		for _, heat := range []string{Hot, Rare} {
			if doc, marked := strings.CutSuffix("\n"+f.Doc, "\n"+heat+"\n"); marked {
				f.Doc, f.Heat = doc, heat
			}
		}
		for _, field := range d.Type.Params.List {
			for _, id := range field.Names {
				f.Param(Name{Text: snake(id.Name)}, r.typeOf(field.Type))
			}
		}
		if d.Type.Results != nil {
			f.Result = r.typeOf(d.Type.Results.List[0].Type).Kind
		}
		return
	}
	d := declaration.(*ast.GenDecl)
	switch spec := d.Specs[0].(type) {
	case *ast.ValueSpec:
		constant := &Symbol{}
		if spec.Type != nil {
			constant.Type = r.typeOf(spec.Type)
		} else {
			constant.Value = r.expr(spec.Values[0])
			constant.Type = constant.Value.Type
		}
		constant.Name, m.Consts = r.name(spec.Names[0], d.Doc, constant), append(m.Consts, constant)
	case *ast.TypeSpec:
		s := &Struct{}
		s.Name, m.Structs = r.name(spec.Name, d.Doc, s), append(m.Structs, s)
		for _, field := range spec.Type.(*ast.StructType).Fields.List {
			for _, id := range field.Names {
				m.parsed[s.Text+"."+id.Name] = s.Add(fieldName(id, field.Comment), r.typeOf(field.Type))
			}
		}
	}
}

var kinds = map[string]Kind{"float64": Number, "int": Int, "bool": Bool, "string": Text}

func (r *reader) typeOf(e ast.Expr) Type {
	if array, ok := e.(*ast.ArrayType); ok {
		t := r.typeOf(array.Elt)
		if t.Array = true; array.Len != nil {
			t.Size = r.expr(array.Len).Symbol
		}
		return t
	}
	name := e.(*ast.Ident).Name
	if kind, ok := kinds[name]; ok {
		return Type{Kind: kind}
	}
	return Type{Kind: Record, Struct: r.module.Struct(name)}
}

func (r *reader) block(source ast.Stmt) (b Block) {
	outer := r.locals
	r.locals = maps.Clone(outer)
	if list, ok := source.(*ast.BlockStmt); ok {
		for _, s := range list.List {
			r.statement(&b, s)
		}
	} else if source != nil {
		r.statement(&b, source)
	}
	r.locals = outer
	return b
}

func (r *reader) statement(b *Block, source ast.Stmt) {
	switch s := source.(type) {
	case *ast.AssignStmt:
		value := r.expr(s.Rhs[0])
		if s.Tok == token.DEFINE {
			local := b.Declare(r.function, Name{Text: snake(s.Lhs[0].(*ast.Ident).Name)}, value).Symbol
			r.locals[local.Text] = local
			return
		}
		target := r.expr(s.Lhs[0])
		if s.Tok != token.ASSIGN {
			value = Binary(target, s.Tok.String()[:1], value)
		}
		b.Add(Set(target, value))
	case *ast.IncDecStmt:
		b.Add(Set(r.expr(s.X), Binary(r.expr(s.X), s.Tok.String()[:1], Whole(1))))
	case *ast.ExprStmt:
		b.Add(Run(r.expr(s.X)))
	case *ast.ReturnStmt:
		if s.Results == nil {
			b.Add(&Stmt{Verb: Return})
		} else {
			b.Add(r.function.Give(r.expr(s.Results[0])))
		}
	case *ast.IfStmt:
		if condition := r.expr(s.Cond); condition.Op != OpLiteral {
			b.Add(&Stmt{Verb: If, Value: condition, Body: r.block(s.Body), Else: r.block(s.Else)})
		} else if condition.Number != 0 {
			b.Add(r.block(s.Body)...)
		} else {
			b.Add(r.block(s.Else)...)
		}
	case *ast.ForStmt:
		if condition := r.expr(s.Cond); condition.Op != OpLiteral || condition.Number != 0 {
			b.Add(&Stmt{Verb: While, Value: condition, Body: r.block(s.Body)})
		}
	case *ast.RangeStmt:
		counter := r.function.Variable(Name{Text: s.Key.(*ast.Ident).Name}, Type{Kind: Int})
		r.locals[counter.Text] = counter
		b.Add(&Stmt{Verb: For, Target: Ref(counter), Value: r.expr(s.X), Body: r.block(s.Body)})
	default:
		panic(fmt.Sprintf("a %T in %s", s, r.function.Text))
	}
}

func (r *reader) expr(source ast.Expr) *Expr {
	switch e := source.(type) {
	case *ast.BasicLit:
		if text, err := strconv.Unquote(e.Value); err == nil {
			return String(text)
		}
		value, _ := strconv.ParseFloat(e.Value, 64) // the parser has checked it
		if e.Kind == token.INT {
			return Whole(int(value))
		}
		return Float(value)
	case *ast.Ident:
		if on, isFlag := r.flags[e.Name]; isFlag || e.Name == "true" || e.Name == "false" {
			return Truth(on || e.Name == "true")
		}
		if local := r.locals[snake(e.Name)]; local != nil {
			return Ref(local)
		}
		return Ref(r.module.Symbol(e.Name))
	case *ast.ParenExpr:
		return r.expr(e.X)
	case *ast.SelectorExpr:
		return r.expr(e.X).Dot(e.Sel.Name)
	case *ast.IndexExpr:
		return r.expr(e.X).At(r.expr(e.Index))
	case *ast.UnaryExpr:
		if e.Op == token.NOT {
			return Not(r.expr(e.X))
		}
		return Negate(r.expr(e.X))
	case *ast.BinaryExpr:
		return Binary(r.expr(e.X), e.Op.String(), r.expr(e.Y))
	}
	call := source.(*ast.CallExpr)
	name, args := call.Fun.(*ast.Ident).Name, make([]*Expr, len(call.Args))
	for i, arg := range call.Args {
		args[i] = r.expr(arg)
	}
	if kind, converts := kinds[name]; converts {
		return args[0].As(kind)
	} else if name == "choose" {
		return Choose(args[0], args[1], args[2])
	}
	return r.module.Func(name).Call(args...)
}
