package rules

import (
	"slices"
	"strings"

	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/yamltree"
)

// otherText is the symbol for a record's word that no kind declares. It equals none of them.
const otherText = "some other word"

func (l *loader) readKinds(section *yamltree.Node) {
	for _, kind := range l.entries(section, "kinds") {
		for _, item := range l.items(kind.Value) {
			name, at := l.word(item)
			_, repeated := l.Kinds.exact[name]
			_, isParam := l.Globals.Params[name]
			switch {
			case name == "":
			case repeated:
				l.errorf(at, "%q is under kinds twice: declare it once, and it can be used anywhere", name)
			case isParam || name == defaultKey:
				l.errorf(at, "%q is already a param or a word of the format: rename one", name)
			default:
				l.checkName("kind's value", name, at)
				l.Kinds.add(name, name)
				l.Globals.Symbols.Add(name)
			}
		}
	}
	l.Globals.Symbols.Add(otherText)
}

// symbol returns the number of a kind's value, however its name is spelt.
func (r *Ruleset) symbol(text string) (float64, bool) {
	name, ok := r.Kinds.Get(text)
	if !ok {
		return 0, false
	}
	return r.Globals.Symbols.Value(name)
}

// FunctionName returns a function's name without its arguments.
func FunctionName(signature string) string {
	name, _, _ := strings.Cut(signature, "(")
	return strings.TrimSpace(name)
}

func (l *loader) readFunctions(section *yamltree.Node) {
	for _, entry := range l.entries(section, "functions") {
		f := &formula.Function{Name: FunctionName(entry.Key), Body: l.parse(entry.Value), Span: entry.Span}
		_, list, opened := strings.Cut(entry.Key, "(")
		list, closed := strings.CutSuffix(strings.TrimSpace(list), ")")
		if !opened || !closed {
			l.errorf(entry.Span, "write a function's arguments after its name, as in %s(a, b) or %[1]s()", f.Name)
			continue
		}
		if l.checkName("function", f.Name, entry.Span); f.Name == "d" || f.Name == "D" {
			l.errorf(entry.Span, "d(…) is a die: give the function another name")
		}
		if l.Globals.Functions[f.Name] != nil {
			l.errorf(entry.Span, "function %s is defined twice: keep one", f.Name)
		}
		for arg := range strings.SplitSeq(list, ",") {
			if arg = strings.TrimSpace(arg); arg == "" && strings.TrimSpace(list) == "" {
				break
			}
			if slices.Contains(f.Args, arg) {
				l.errorf(entry.Span, "%s has two arguments called %q", f.Name, arg)
			}
			l.checkName("function's argument", arg, entry.Span)
			f.Args = append(f.Args, arg)
		}
		l.Globals.Functions[f.Name] = f
		if f.Body != nil {
			l.Formulas = append(l.Formulas, f.Body)
		}
	}
}
