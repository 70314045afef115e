package emit

import (
	"fmt"
	"math/big"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/steelyard/steelyard/internal/export/ir"
)

var csharp = braced(Language{
	Name: "csharp", Title: "C#", files: csharpFiles, spell: csharpSpell, methods: true, noText: "null", nan: "double.NaN",
	reserved: set(`abstract as await base bool break byte case catch char checked class const continue decimal default delegate do double
		else enum event explicit extern false finally fixed float for foreach goto if implicit in int interface internal is lock long
		nameof namespace new null object operator out override params private protected public readonly ref return sbyte sealed short
		sizeof stackalloc static string struct switch this throw true try typeof uint ulong unchecked unsafe ushort using var virtual
		void volatile while Equals Finalize GetHashCode GetType MemberwiseClone ReferenceEquals ToString System`),
	natives: map[string]string{
		"floor": "System.Math.Floor", "abs": "System.Math.Abs", "sqrt": "System.Math.Sqrt", "fmod": "Remainder", "is_nan": "double.IsNaN",
		"random": "Random.Next", "report": "Report",
	},
	kinds:  map[ir.Kind]string{ir.Void: "void", ir.Number: "double", ir.Int: "int", ir.Bool: "bool", ir.Text: "string"},
	number: csharpNumber,
	quote: func(text string) string {
		return quoted(text, func(r rune) (escaped string) {
			for _, unit := range utf16.AppendRune(nil, r) {
				escaped += fmt.Sprintf(`\u%04x`, unit)
			}
			return escaped
		})
	},
	declare: func(p *printer, local *ir.Symbol, value string) string {
		return csharpVariable(p, local) + " = " + value + ";"
	},
})

// csharpNumber gives all 17 digits where the shortest text is almost halfway to the next double, which Mono's compiler can misread.
func csharpNumber(x float64) string {
	text := decimal(x)
	if finer, _, err := big.ParseFloat(text, 10, 61, big.ToNearestEven); err == nil && finer.MinPrec() == 54 {
		return strconv.FormatFloat(x, 'e', 16, 64)
	}
	return text
}

func csharpSpell(_ *printer, r role, name ir.Name) string {
	styled := pascal(name.Text)
	switch {
	case name.Origin == ir.Own:
		return name.Text
	case r == localName:
		return strings.ToLower(styled[:1]) + styled[1:]
	}
	return styled
}

func csharpType(p *printer, t ir.Type) string {
	name := p.kinds[t.Kind]
	if t.Kind == ir.Record {
		if name = p.qualified(&t.Struct.Name); t.Struct == t.Struct.Module.Context() {
			name = p.names[&t.Struct.Name]
		}
	}
	if t.Array {
		return name + "[]"
	}
	return name
}

func csharpVariable(p *printer, s *ir.Symbol) string {
	return csharpType(p, s.Type) + " " + p.names[&s.Name]
}

func csharpAccess(name ir.Name) string {
	if name.Origin == ir.Private {
		return "private"
	}
	return "public"
}

const csharpStart = `// The game's source of chance.
public interface IRandom
{
    // A number from 0 up to, but not including, 1.
    double Next();
}

public IRandom Random;

public %s(IRandom random)
{
    Random = random;
    Reset();
}

private static double Remainder(double x, double y)
{
    return x %% y;
}

private static T[] Many<T>(int count) where T : new()
{
    T[] items = new T[count];
    for (int i = 0; i < count; i++) {
        items[i] = new T();
    }
    return items;
}`

const csharpMain = `public static int Main()
{
    %[1]s test = new %[1]s();
    int failed = test.%[4]s();
    System.Console.WriteLine("{0} of {1} cases differ from the engine", failed, %[5]s);
    return failed > 0 ? 1 : 0;
}

public %[1]s()
{
    %[6]s = new %[2]s(this);
    for (int i = 0; i < %[7]s.Length; i++) {
        %[7]s[i] = new %[2]s.Creature();
        %[8]s[i] = new %[2]s.Outcome();
    }
}

double %[2]s.IRandom.Next()
{
    return %[3]s();
}

private static void Report(string where, string what, double got, double wanted)
{
    System.Console.WriteLine("{0}: {1} is {2:R}, and the engine gave {3:R}", where, what, got, wanted);
}`

func csharpFiles(p *printer, rules, test *ir.Module) []File {
	class, tester := pascal(p.prefix)+"Rules", pascal(p.prefix)+"Conformance"
	p.global = newScope(nil, class, tester, "IRandom", "Random", "Remainder", "Many", "Main", "Report", "MethodImpl", "MethodImplOptions")
	p.names[&rules.Context().Name], p.names[&test.Context().Name] = class, tester
	p.name(rules)
	p.name(test)

	p.heading(rules)
	csharpClass(p, class, func() { p.line(csharpStart, class) })
	file := p.file(class + ".cs")

	p.heading(test)
	p.imported = class + "."
	p.line("#if !UNITY_5_3_OR_NEWER && !GODOT")
	fields := test.Context().Fields
	csharpClass(p, tester+" : "+class+".IRandom", func() {
		p.line(csharpMain, tester, class, p.names[&test.Func("Draw").Name], p.names[&test.Func("Run").Name], p.names[&test.Symbol("CaseCount").Name],
			p.names[&fields[0].Name], p.names[&fields[1].Name], p.names[&fields[2].Name])
	})
	p.line("#endif")
	return []File{file, p.file("conformance.cs")}
}

func csharpClass(p *printer, heading string, start func()) {
	m := p.module
	p.line("using System.Runtime.CompilerServices;\n")
	p.line("// A ruleset can leave code unreachable and fields unused.\n#pragma warning disable 162, 169, 219, 414, 429, 649, 1718\n")
	p.doc(m.Context().Doc)
	p.line("public sealed class %s\n{", heading)
	p.depth++
	csharpConstants(p, true)
	for _, s := range m.Structs[:len(m.Structs)-1] {
		p.doc(s.Doc)
		p.line("%s sealed class %s\n{", csharpAccess(s.Name), p.names[&s.Name])
		p.indented(func() { csharpFields(p, s, "internal") })
		p.line("}\n")
	}
	csharpFields(p, m.Context(), "private")
	p.gap()
	start()
	csharpConstants(p, false)
	for _, p.function = range m.Funcs {
		f := p.function
		p.gap()
		p.doc(f.Doc)
		modifiers := csharpAccess(f.Name)
		if !f.IsMethod() {
			modifiers += " static"
		}
		if f.WorthInlining() {
			p.line("[MethodImpl(MethodImplOptions.AggressiveInlining)]")
		}
		p.line("%s %s %s(%s)\n{", modifiers, p.kinds[f.Result], p.names[&f.Name], p.params(f, func(s *ir.Symbol) string { return csharpVariable(p, s) }))
		p.block(f.Body)
		p.line("}")
	}
	p.depth--
	p.line("}")
}

func csharpConstants(p *printer, public bool) {
	p.constants(p.module, func(s *ir.Symbol) bool { return public == (s.Origin != ir.Private) }, func(s *ir.Symbol) {
		if s.Type.Array {
			p.items("private static readonly "+csharpVariable(p, s)+" = {", s, "};")
		} else {
			p.line("%s const %s = %s;", csharpAccess(s.Name), csharpVariable(p, s), p.expr(s.Value))
		}
	})
}

func csharpFields(p *printer, s *ir.Struct, hidden string) {
	for _, field := range s.Fields {
		access, t, value := "public", field.Type, ""
		if field.Origin == ir.Private {
			access = hidden
		}
		switch item := strings.TrimSuffix(csharpType(p, t), "[]"); {
		case t.Array && t.Kind == ir.Record && t.Struct.Module == p.module:
			value = fmt.Sprintf("Many<%s>(%d)", item, t.Len())
		case t.Array:
			value = fmt.Sprintf("new %s[%d]", item, t.Len())
		case t.Kind == ir.Record && t.Struct.Module == p.module:
			value = "new " + item + "()"
		}
		if value != "" {
			access, value = access+" readonly", " = "+value
		}
		p.field(access+" "+csharpVariable(p, field)+value+";", field.Doc)
	}
}
