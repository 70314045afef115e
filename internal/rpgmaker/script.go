package rpgmaker

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"

	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/formula"
)

// Limits on one piece of JavaScript. Past them it is not translated.
const (
	maxScript      = 8000 // bytes, as it is written
	maxTranslation = 6000 // bytes of one formula made from it
)

// A script is a piece of JavaScript as formulas. Every path through it is followed, and none is run.
type script struct {
	db *database
	scriptUse

	result  value
	thrown  string      // the condition under which it ends in an error
	lets    [][2]string // names for what is rolled or used twice
	changes []sideEffect

	fault   string   // why the engine itself cannot work it out, if it cannot
	skipped []string // what was not translated

	guard  string // the condition for reaching what is being translated
	locals map[string]value
}

// A scriptUse says what a script's names stand for.
type scriptUse struct {
	user, target string // what formulas call a and b; "" where the script is no damage formula
	inline       bool   // there is nowhere to put a let

	// Known in advance, to show that a formula always gives 0.
	userIsEnemy, targetIsEnemy bool
}

// A sideEffect is something that a formula does besides giving a number.
type sideEffect struct {
	who, method string
	when        string
	args        []value
}

func (db *database) translateScript(source string, use scriptUse) *script {
	s := &script{db: db, scriptUse: use, result: undefined, thrown: no, guard: yes, locals: map[string]value{}}
	if len(source) > maxScript {
		return s.abandon("it is too long")
	}
	program, err := js.Parse(parse.NewInputString(source), js.Options{})
	if err != nil {
		if broken, ok := errors.AsType[*parse.Error](err); ok {
			err = errors.New(broken.Message)
		}
		s.fault, s.thrown = fmt.Sprintf("it is not valid JavaScript (%v)", err), yes
		return s
	}
	if s.statements(program.List, true); s.result.object != "" {
		s.result = undefined
	}
	if slices.ContainsFunc(s.formulas(), tooIntricate) {
		return s.abandon("it is too intricate")
	}
	return s
}

// formulas returns all that the script was translated into.
func (s *script) formulas() []string {
	texts := []string{s.number()}
	for _, let := range s.lets {
		texts = append(texts, let[1])
	}
	for _, change := range s.changes {
		texts = append(texts, change.when, change.args[0].orZero())
	}
	for _, name := range s.assigned() {
		texts = append(texts, s.locals[name].orZero())
	}
	return texts
}

// assigned returns the game's switches and variables that the script sets, in order.
func (s *script) assigned() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(s.locals)), func(name string) bool { return !strings.HasPrefix(name, memoryMark) })
}

func tooIntricate(text string) bool {
	if len(text) < 200 {
		return false
	}
	// The brackets leave room for what the text will be put inside.
	const room = 30
	_, err := formula.Parse(diag.NewSource("", strings.Repeat("(", room)+strings.ReplaceAll(text, memoryMark, "")+strings.Repeat(")", room)))
	return err != nil || len(text) > maxTranslation
}

func (s *script) abandon(why string) *script {
	return &script{db: s.db, scriptUse: s.scriptUse, result: undefined, thrown: yes, skipped: []string{why}}
}

// number returns the script's result as the engine takes it, where an error or NaN is 0.
func (s *script) number() string {
	text := s.result.text
	if s.result.infinite {
		text = call("clamp", text, "-1e8", "1e8")
	}
	return choose(or(s.thrown, s.result.nan), "0", text)
}

// condition returns whether the script's result is truthy.
func (s *script) condition() string { return and(not(s.thrown), s.result.truth()) }

// neverPositive reports that no battle can get more than 0 from the script.
func (s *script) neverPositive() bool { return s.number() == "0" || s.result.high <= 0 }

// throw ends the script in an error wherever it gets this far and a condition holds.
func (s *script) throw(when string) value {
	if len(s.thrown) <= maxTranslation {
		s.thrown = or(s.thrown, and(s.guard, when))
	}
	return undefined
}

func (s *script) skip(n js.INode) {
	if what := excerpt(sourceOf(n)); !slices.Contains(s.skipped, what) {
		s.skipped = append(s.skipped, what)
	}
}

// unknown stands for what cannot be translated: the script gives 0 wherever it gets there.
func (s *script) unknown(n js.INode) value {
	s.skip(n)
	return s.throw(yes)
}

// excerpt is the start of a piece of code, on one line.
func excerpt(code string) string {
	const most = 60
	letters := []rune(strings.Join(strings.Fields(code), " "))
	if len(letters) > most {
		return string(letters[:most]) + "…"
	}
	return string(letters)
}

// bind gives a value a name, so that it is rolled once and written once.
func (s *script) bind(v value, name string) value {
	if s.inline || v.object != "" || v.nan == yes || !strings.ContainsAny(v.text, " (") {
		return v
	}
	name = named(name, len(s.lets)+1)
	s.lets = append(s.lets, [2]string{name, choose(and(s.guard, not(v.nan)), v.text, "0")})
	v.text = name
	return v
}

// statements translates a list. Only the last one of a script gives its result.
func (s *script) statements(list []js.IStmt, last bool) {
	list = slices.DeleteFunc(slices.Clone(list), func(n js.IStmt) bool {
		_, isEmpty := n.(*js.EmptyStmt)
		_, isComment := n.(*js.Comment)
		return isEmpty || isComment
	})
	for i, n := range list {
		s.statement(n, last && i == len(list)-1)
	}
}

func (s *script) statement(n js.IStmt, last bool) {
	switch n := n.(type) {
	case nil, *js.EmptyStmt:
	case *js.BlockStmt:
		s.statements(n.List, last)
	case *js.ExprStmt:
		s.result = s.forEffect(n.Value, last)
	case *js.VarDecl:
		s.declare(n)
	case *js.IfStmt:
		s.result = s.either(s.test(n.Cond), s.branch(n.Body, last), s.branch(n.Else, last))
	case *js.ReturnStmt:
		s.fault = "return is an error outside a function"
		s.thrown = yes
	default:
		s.unknown(n)
	}
}

func (s *script) branch(n js.IStmt, last bool) func() value {
	return func() value {
		s.result = undefined
		s.statement(n, last)
		return s.result
	}
}

// forEffect translates an expression. If its value is not needed, what cannot be translated is passed over.
func (s *script) forEffect(n js.IExpr, needed bool) value {
	thrown, skipped, fault := s.thrown, len(s.skipped), s.fault
	v := s.expression(n)
	if !needed && len(s.skipped) > skipped && s.fault == fault && !assignsLocal(n) {
		s.thrown = thrown
	}
	return v
}

func assignsLocal(n js.IExpr) bool {
	assignment, ok := n.(*js.BinaryExpr)
	if ok {
		_, ok = assignment.X.(*js.Var)
	}
	return ok
}

func (s *script) declare(n *js.VarDecl) {
	for _, element := range n.List {
		name, ok := element.Binding.(*js.Var)
		switch {
		case !ok:
			s.unknown(n)
		case element.Default != nil:
			s.locals[string(name.Data)] = s.bind(s.expression(element.Default), "local")
		default:
			s.locals[string(name.Data)] = undefined
		}
	}
}

func (s *script) test(n js.IExpr) string { return s.expression(n).truth() }

// either follows both ways from a condition, and joins their values and their variables.
func (s *script) either(condition string, then, otherwise func() value) value {
	switch condition {
	case yes:
		return then()
	case no:
		return otherwise()
	}
	guard, before := s.guard, s.locals
	s.guard, s.locals = and(guard, condition), maps.Clone(before)
	first, ifSo := then(), s.locals
	s.guard, s.locals = and(guard, not(condition)), maps.Clone(before)
	second := otherwise()
	s.guard = guard
	names := maps.Clone(ifSo)
	maps.Copy(names, s.locals)
	for _, name := range slices.Sorted(maps.Keys(names)) {
		if a, b := s.local(ifSo, name), s.local(s.locals, name); a != b {
			s.locals[name] = s.bind(s.bounded(oneOf(condition, a, b)), "local")
		}
	}
	return s.bounded(oneOf(condition, first, second))
}

// local returns a variable of the script, or of the game as the script has left it.
func (s *script) local(locals map[string]value, name string) value {
	if v, ok := locals[name]; ok {
		return v
	}
	if strings.HasPrefix(name, memoryMark) {
		return remembered(name)
	}
	return undefined
}

// bounded stops a formula from growing without end, as one that doubles a variable again and again would.
func (s *script) bounded(v value) value {
	if len(v.text)+len(v.nan)+len(s.guard) <= maxTranslation {
		return v
	}
	if why := "it is too intricate"; !slices.Contains(s.skipped, why) {
		s.skipped = append(s.skipped, why)
	}
	s.thrown = yes
	return undefined
}

func (s *script) expression(n js.IExpr) value {
	switch n := n.(type) {
	case *js.GroupExpr:
		return s.expression(n.X)
	case *js.LiteralExpr:
		return s.literal(n)
	case *js.Var:
		return s.variable(n)
	case *js.CommaExpr:
		var v value
		for i, part := range n.List {
			v = s.forEffect(part, i == len(n.List)-1)
		}
		return v
	case *js.CondExpr:
		return s.either(s.test(n.Cond), func() value { return s.expression(n.X) }, func() value { return s.expression(n.Y) })
	case *js.UnaryExpr:
		return s.bounded(s.unary(n))
	case *js.BinaryExpr:
		return s.bounded(s.binary(n))
	case *js.DotExpr:
		return s.property(n, s.expression(n.X), sourceOf(n.Y))
	case *js.IndexExpr:
		return s.index(n)
	case *js.CallExpr:
		return s.bounded(s.call(n))
	}
	return s.unknown(n)
}
