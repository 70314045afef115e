// Package emit prints lowered rules, and their conformance program, as C, C# or GDScript.
//
// One printer walks the statements and expressions. A [Language] gives it the spellings, and prints the declarations.
package emit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/steelyard/steelyard/internal/export/ir"
)

// A File is one file of an export.
type File struct{ Name, Text string }

// A Language is one that rules can be exported to.
type Language struct {
	Name  string // as --to takes it
	Title string

	files    func(p *printer, rules, test *ir.Module) []File
	spell    func(p *printer, r role, name ir.Name) string
	reserved map[string]bool

	indent, comment, end    string
	operators, natives      map[string]string
	kinds                   map[ir.Kind]string
	noText, nan             string
	number                  func(x float64) string
	quote                   func(text string) string
	choose                  string // formats
	ifOpen, elseIf, orElse  string
	while, loop, closeBlock string
	convert                 func(p *printer, e *ir.Expr) string
	declare                 func(p *printer, local *ir.Symbol, value string) string
	switchOn                func(p *printer, s *ir.Stmt)
	methods                 bool // the context is an object, and records are references
}

// Languages returns them all.
func Languages() []*Language { return []*Language{c, csharp, gdscript} }

// Files prints the rules and the conformance program. The prefix is a word of ASCII letters, digits and underscores.
func (l *Language) Files(prefix string, rules, test *ir.Module) []File {
	p := &printer{Language: l, prefix: prefix, names: map[*ir.Name]string{}, global: newScope(nil)}
	return l.files(p, rules, test)
}

type printer struct {
	*Language
	prefix string
	names  map[*ir.Name]string
	global *scope

	out      strings.Builder
	depth    int
	module   *ir.Module
	imported string // what stands before a name of the module's import
	function *ir.Func
}

// file returns what has been printed, and starts afresh.
func (p *printer) file(name string) File {
	text := strings.TrimSpace(p.out.String()) + "\n"
	p.out.Reset()
	return File{name, text}
}

func (p *printer) line(format string, args ...any) {
	for text := range strings.SplitSeq(fmt.Sprintf(format, args...), "\n") {
		if text != "" {
			p.out.WriteString(strings.Repeat(p.indent, p.depth) + text)
		}
		p.out.WriteByte('\n')
	}
}

func (p *printer) gap() {
	if text := p.out.String(); !strings.HasSuffix(text, "\n\n") && !strings.HasSuffix(text, "{\n") {
		p.line("")
	}
}

func (p *printer) indented(print func()) {
	p.depth++
	print()
	p.depth--
}

// constants prints each that passes a test, with a gap wherever the first word of their names changes.
func (p *printer) constants(m *ir.Module, wanted func(s *ir.Symbol) bool, print func(s *ir.Symbol)) {
	group := ""
	for _, s := range m.Consts {
		if !wanted(s) {
			continue
		}
		word, _, _ := strings.Cut(s.Text, "_")
		if strings.HasSuffix(s.Text, "_count") {
			word = "count"
		}
		if word != group {
			p.gap()
		}
		group = word
		p.doc(s.Doc)
		print(s)
	}
	p.gap()
}

// items prints an array between two brackets, on one line if it is short.
func (p *printer) items(opening string, s *ir.Symbol, closing string) {
	texts := make([]string, len(s.Items))
	for i, item := range s.Items {
		if texts[i] = p.expr(item); i < len(texts)-1 {
			texts[i] += ","
		}
	}
	lines := wrap(texts)
	if len(lines) == 1 && len(opening)+len(lines[0]) < width {
		p.line("%s%s%s", opening, lines[0], closing)
		return
	}
	p.line("%s", opening)
	p.indented(func() { p.line("%s", strings.Join(lines, "\n")) })
	p.line("%s", closing)
}

// params returns a function's parameters, less the context where that is the object.
func (p *printer) params(f *ir.Func, declare func(s *ir.Symbol) string) string {
	var texts []string
	for i, param := range f.Params {
		if i > 0 || !p.methods || !f.IsMethod() {
			texts = append(texts, declare(param))
		}
	}
	return strings.Join(texts, ", ")
}

func (p *printer) block(b ir.Block) {
	p.indented(func() {
		if len(b) == 0 && p.closeBlock == "" {
			p.line("pass")
		}
		for _, s := range b {
			p.statement(s)
		}
	})
}

func (p *printer) statement(s *ir.Stmt) {
	switch s.Verb {
	case ir.Declare:
		p.line("%s", p.declare(p, s.Target.Symbol, p.argument(s.Value)))
	case ir.Assign:
		target, operator, value := p.expr(s.Target), "", s.Value
		if value.Op == ir.OpBinary && value.Type.Kind != ir.Bool && p.expr(value.Args[0]) == target {
			operator, value = value.Text, value.Args[1]
		}
		p.line("%s %s= %s%s", target, operator, p.expr(value), p.end)
	case ir.Do:
		p.line("%s%s", p.expr(s.Value), p.end)
	case ir.Return:
		if s.Value == nil {
			p.line("return%s", p.end)
		} else {
			p.line("return %s%s", p.expr(s.Value), p.end)
		}
	case ir.Switch:
		p.switchOn(p, s)
	default:
		p.compound(s)
	}
}

func (p *printer) compound(s *ir.Stmt) {
	switch s.Verb {
	case ir.While:
		p.line(p.while, p.expr(s.Value))
	case ir.For:
		p.line(p.loop, p.expr(s.Target), p.operand(s.Value, bindSum))
	default:
		p.line(p.ifOpen, p.expr(s.Value))
	}
	p.block(s.Body)
	for len(s.Else) == 1 && s.Else[0].Verb == ir.If {
		s = s.Else[0]
		p.line(p.elseIf, p.expr(s.Value))
		p.block(s.Body)
	}
	if len(s.Else) > 0 {
		p.line("%s", p.orElse)
		p.block(s.Else)
	}
	if p.closeBlock != "" {
		p.line("%s", p.closeBlock)
	}
}

// braceSwitch prints a switch as C and C# have it.
func braceSwitch(p *printer, s *ir.Stmt) {
	branch := func(label string, body ir.Block) {
		opening, closing := "", ""
		if slices.ContainsFunc(body, func(s *ir.Stmt) bool { return s.Verb == ir.Declare }) {
			opening, closing = " {", "}"
		}
		p.line("%s%s", label, opening)
		p.block(body)
		if !body.Ends() {
			p.line("%sbreak;", p.indent)
		}
		if closing != "" {
			p.line("%s", closing)
		}
	}
	p.line("switch (%s) {", p.expr(s.Value))
	for _, c := range s.Cases {
		var labels []string
		for _, value := range c.Values {
			labels = append(labels, "case "+p.expr(value)+":")
		}
		branch(strings.Join(wrap(labels), "\n"), c.Body)
	}
	if len(s.Else) > 0 {
		branch("default:", s.Else)
	}
	p.line("}")
}
