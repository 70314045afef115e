package emit

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"github.com/steelyard/steelyard/internal/export/ir"
)

// braced returns a language with what C and C# share.
func braced(l Language) *Language {
	l.indent, l.comment, l.end, l.closeBlock = "    ", "//", ";", "}"
	l.ifOpen, l.elseIf, l.orElse = "if (%s) {", "} else if (%s) {", "} else {"
	l.while, l.loop = "while (%s) {", "for (int %[1]s = 0; %[1]s < %[2]s; %[1]s++) {"
	l.choose, l.switchOn = "%s ? %s : %s", braceSwitch
	l.convert = func(p *printer, e *ir.Expr) string {
		return "(" + p.kinds[e.Type.Kind] + ")" + p.operand(e.Args[0], bindSign)
	}
	return &l
}

var c = braced(Language{
	Name: "c", Title: "C", files: cFiles, spell: cSpell, noText: "NULL", nan: "NAN", number: decimal,
	// C's words and C++'s, which may read the header, and the macros in lower case that headers and compilers define.
	reserved: set(`alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t char32_t class co_await
		co_return co_yield compl concept const const_cast consteval constexpr constinit continue decltype default delete do double
		dynamic_cast else enum explicit export extern false float for friend goto if inline int long mutable namespace new noexcept not
		not_eq nullptr operator or or_eq private protected public register reinterpret_cast requires restrict return short signed sizeof
		static static_assert static_cast struct switch template this thread_local throw true try typedef typeid typename typeof
		typeof_unqual union unsigned using virtual void volatile wchar_t while xor xor_eq
		assert complex errno far i386 imaginary interface linux math_errhandling near noreturn pascal small stderr stdin stdout sun unix
		fabs floor fmod isnan sqrt random random_state`),
	natives: map[string]string{
		"floor": "floor", "abs": "fabs", "sqrt": "sqrt", "fmod": "fmod", "is_nan": "isnan",
		"random": "%[1]s->random(%[1]s->random_state)", "report": "report",
	},
	kinds: map[ir.Kind]string{ir.Void: "void", ir.Number: "double", ir.Int: "int", ir.Bool: "bool", ir.Text: "const char *"},
	quote: func(text string) string {
		return quoted(text, func(r rune) (octal string) {
			for _, b := range []byte(string(r)) {
				octal += fmt.Sprintf(`\%03o`, b)
			}
			return octal
		})
	},
	declare: func(p *printer, local *ir.Symbol, value string) string {
		declaration := cVariable(p, local) + " = " + value + ";"
		if !p.function.Reads(local) {
			declaration += "\n(void)" + p.names[&local.Name] + ";"
		}
		return declaration
	},
})

// macroLike matches the names that a header might have defined, such as EOF or M_SQRT1_2.
var macroLike = regexp.MustCompile(`^([A-Z][A-Z0-9_]{2,}|M_.*|[LP]_.*)$`)

func cSpell(p *printer, r role, name ir.Name) string {
	switch {
	case r == constantName:
		return strings.ToUpper(p.prefix + "_" + name.Text)
	case r != fieldName && r != localName:
		return p.prefix + "_" + name.Text
	case macroLike.MatchString(name.Text):
		return name.Text + "_"
	}
	return name.Text
}

func cTyped(p *printer, t ir.Type, rest string) string {
	if t.Kind == ir.Record {
		return p.names[&t.Struct.Name] + " " + rest
	}
	return strings.Replace(p.kinds[t.Kind]+" "+rest, "* ", "*", 1)
}

func cVariable(p *printer, s *ir.Symbol) string {
	switch name := p.names[&s.Name]; {
	case s.Type.Array:
		return "const " + cTyped(p, s.Type, "*"+name)
	case s.Type.Kind == ir.Record:
		return cTyped(p, s.Type, "*"+name)
	default:
		return cTyped(p, s.Type, name)
	}
}

func cSignature(p *printer, f *ir.Func) string {
	signature := cTyped(p, ir.Type{Kind: f.Result}, p.names[&f.Name]+"("+p.params(f, func(s *ir.Symbol) string { return cVariable(p, s) })+")")
	if f.Origin == ir.Private {
		return "static " + cmp.Or(strings.ToUpper(f.Heat), "inline") + " " + signature
	}
	return signature
}

const cRandom = `// The game's source of chance: a number from 0 up to, but not including, 1.
typedef double (*%s_random)(void *state);`

const cExact = `// The results are the engine's only under IEEE 754, with every product rounded before it is added to anything.
#if defined(__FAST_MATH__)
#error "compile this file without -ffast-math"
#elif defined(__clang__)
#pragma STDC FP_CONTRACT OFF
#elif defined(__GNUC__)
#pragma GCC optimize("fp-contract=off")
#elif defined(_MSC_VER)
#pragma fp_contract(off)
#endif`

const cHints = `#if defined(__GNUC__)
#define RARE __attribute__((cold, noinline))
#define HOT inline __attribute__((always_inline))
#else
#define RARE
#define HOT inline
#endif`

const cInit = `void %[1]s_init(%[2]s *rules, %[1]s_random random, void *state)
{
    memset(rules, 0, sizeof *rules);
    rules->random = random;
    rules->random_state = state;
    %[3]s(rules);
}`

const cReport = `static void report(const char *where, const char *what, double got, double wanted)
{
    printf("%%s: %%s is %%.17g, and the engine gave %%.17g\n", where, what, got, wanted);
}`

const cMain = `static double recorded(void *test)
{
    return %[3]s((%[2]s *)test);
}

int main(void)
{
    static %[2]s test;
    %[1]s_init(&test.rules, recorded, &test);
    int failed = %[4]s(&test);
    printf("%%d of %%d cases differ from the engine\n", failed, %[5]s);
    return failed > 0;
}`

func cFiles(p *printer, rules, test *ir.Module) []File {
	p.global = newScope(nil, p.prefix+"_init", p.prefix+"_random", "report", "recorded", "main", strings.ToUpper(p.prefix)+"_RULES_H")
	p.name(rules)
	p.name(test)
	header, context := p.prefix+"_rules.h", p.names[&rules.Context().Name]
	public := func(s *ir.Symbol) bool { return s.Origin != ir.Private }

	p.heading(rules)
	p.line("#ifndef %[1]s_RULES_H\n#define %[1]s_RULES_H\n\n#include <math.h>\n#include <stdbool.h>\n", strings.ToUpper(p.prefix))
	p.line("#ifdef __cplusplus\nextern \"C\" {\n#endif")
	cConstants(p, public)
	p.line(cRandom, p.prefix)
	cStructs(p)
	p.line("// Call this first. The rules keep the state, and pass it to random.")
	p.line("void %[1]s_init(%[2]s *rules, %[1]s_random random, void *state);", p.prefix, context)
	for _, f := range rules.Funcs {
		if f.Origin != ir.Private {
			p.gap()
			p.doc(f.Doc)
			p.line("%s;", cSignature(p, f))
		}
	}
	p.line("\n#ifdef __cplusplus\n}\n#endif\n\n#endif")
	files := []File{p.file(header)}

	p.heading(rules)
	p.line("#include <string.h>\n\n#include \"%s\"\n\n%s\n\n%s", header, cExact, cHints)
	cConstants(p, func(s *ir.Symbol) bool { return !public(s) })
	cFunctions(p)
	p.line(cInit, p.prefix, context, p.names[&rules.Func("Reset").Name])
	files = append(files, p.file(p.prefix+"_rules.c"))

	p.heading(test)
	p.line("#include <stdio.h>\n\n#include \"%s\"", header)
	cStructs(p)
	p.line(cReport)
	cConstants(p, func(*ir.Symbol) bool { return true })
	cFunctions(p)
	p.line(cMain, p.prefix, p.names[&test.Context().Name], p.names[&test.Func("Draw").Name], p.names[&test.Func("Run").Name], p.names[&test.Symbol("CaseCount").Name])
	return append(files, p.file("conformance.c"))
}

func cConstants(p *printer, wanted func(*ir.Symbol) bool) {
	p.constants(p.module, wanted, func(s *ir.Symbol) {
		switch name := p.names[&s.Name]; {
		case s.Type.Kind == ir.Text:
			p.items("static const char *const "+name+"[] = {", s, "};")
		case s.Type.Array:
			p.items("static const "+cTyped(p, s.Type, name)+"[] = {", s, "};")
		default:
			p.line("#define %s %s", name, p.operand(s.Value, bindTightest))
		}
	})
}

func cStructs(p *printer) {
	for _, s := range p.module.Structs {
		p.gap()
		p.doc(s.Doc)
		p.line("typedef struct %s {", p.names[&s.Name])
		p.indented(func() {
			for _, field := range s.Fields {
				name := p.names[&field.Name]
				if field.Type.Array {
					name += fmt.Sprintf("[%d]", field.Type.Len())
				}
				p.field(cTyped(p, field.Type, name)+";", field.Doc)
			}
			if s == p.module.Context() && p.module.Import == nil {
				p.line("%s_random random;\nvoid *random_state;", p.prefix)
			} else if len(s.Fields) == 0 {
				p.line("char unused;")
			}
		})
		p.line("} %s;\n", p.names[&s.Name])
	}
}

func cFunctions(p *printer) {
	for _, f := range p.module.Funcs {
		if f.Origin == ir.Private {
			p.line("%s;", cSignature(p, f))
		}
	}
	for _, p.function = range p.module.Funcs {
		p.gap()
		p.doc(p.function.Doc)
		p.line("%s\n{", cSignature(p, p.function))
		for _, param := range p.function.Params {
			if !p.function.Reads(param) {
				p.line("%s(void)%s;", p.indent, p.names[&param.Name])
			}
		}
		p.block(p.function.Body)
		p.line("}\n")
	}
}
