package emit

import (
	"fmt"
	"math"
	"math/bits"
	"strings"

	"github.com/steelyard/steelyard/internal/export/ir"
)

// gdscript is the part of the language that Godot 3 and Godot 4 share.
var gdscript = &Language{
	Name: "gdscript", Title: "GDScript", files: gdscriptFiles, spell: gdscriptSpell, methods: true, noText: `""`, nan: "NAN",
	indent: "\t", comment: "#", ifOpen: "if %s:", elseIf: "elif %s:", orElse: "else:", while: "while %s:", loop: "for %s in range(%s):",
	choose: "%[2]s if %[1]s else %[3]s", convert: gdscriptConvert, number: gdscriptNumber, switchOn: gdscriptMatch,
	operators: map[string]string{"&&": "and", "||": "or", "!": "not "},
	// The keywords, global functions and members of Object in either version.
	reserved: set(`and as assert await break breakpoint case class class_name const continue do elif else enum export extends false for func if
		in is master mastersync match namespace not null onready or pass preload puppet puppetsync remote remotesync return self setget
		signal slave static super switch sync tool trait true var void when while yield bool float int
		abs absf absi acos acosh angle_difference asin asinh atan atan2 atanh bytes2var cartesian2polar ceil ceilf ceili char clamp clampf
		clampi convert cos cosh db2linear db_to_linear decimals dectime deep_equal deg2rad deg_to_rad dict2inst ease error_string exp floor
		floorf floori fmod fposmod funcref get_stack hash inst2dict instance_from_id inverse_lerp is_equal_approx is_finite is_inf
		is_instance_of is_instance_valid is_nan is_same is_zero_approx len lerp lerp_angle lerpf linear2db linear_to_db load log max maxf
		maxi min minf mini move_toward nearest_po2 ord parse_json pingpong polar2cartesian posmod pow print print_debug print_stack
		printerr printraw prints printt push_error push_warning rad2deg rad_to_deg rand_range rand_seed randf randf_range randfn randi
		randi_range randomize range range_lerp remap round roundf roundi seed sign signf signi sin sinh smoothstep snapped snappedf snappedi
		sqrt step_decimals stepify str str2var tan tanh to_json type_exists typeof validate_json var2bytes var2str weakref wrap wrapf wrapi
		bezier_derivative bezier_interpolate bytes_to_var bytes_to_var_with_objects cubic_interpolate cubic_interpolate_angle
		cubic_interpolate_angle_in_time cubic_interpolate_in_time dict_to_inst inst_to_dict is_instance_id_valid print_rich print_verbose
		rand_from_seed rid_allocate_id rid_from_int64 rotate_toward str_to_var type_convert type_string var_to_bytes
		var_to_bytes_with_objects var_to_str
		get_method_argument_count get_signal_connection_list has_connections has_user_signal is_blocking_signals is_queued_for_deletion
		notify_property_list_changed property_can_revert property_get_revert property_list_changed_notify remove_user_signal
		set_block_signals set_message_translation set_translation_domain
		add_user_signal call call_deferred callv can_translate_messages cancel_free connect disconnect emit_signal free get get_class
		get_incoming_connections get_indexed get_instance_id get_meta get_meta_list get_method_list get_property_list get_reference_count
		get_script get_signal_list get_translation_domain has_meta has_method has_signal init_ref is_class is_connected notification
		property_list_changed reference remove_meta script script_changed set set_deferred set_indexed set_meta set_script to_string tr tr_n
		unreference new _get _get_property_list _init _notification _set _to_string`),
	natives: map[string]string{
		"floor": "floor", "abs": "abs", "sqrt": "sqrt", "fmod": "fmod", "is_nan": "is_nan", "random": "random.randf", "report": "_report",
	},
	kinds: map[ir.Kind]string{ir.Void: "void", ir.Number: "float", ir.Int: "int", ir.Bool: "bool", ir.Text: "String"},
	quote: func(text string) string { return quoted(text, func(r rune) string { return string(r) }) },
	declare: func(p *printer, local *ir.Symbol, value string) string {
		return "var " + gdscriptVariable(p, local) + " = " + value
	},
}

func gdscriptSpell(p *printer, r role, name ir.Name) string {
	text := name.Text
	switch r {
	case typeName:
		text = pascal(p.prefix + "_" + text) // an inner class may not have the name of any class_name in the project
	case constantName, arrayName:
		text = strings.ToUpper(text)
	default:
		text = strings.ToLower(text[:1]) + text[1:] // a capital could name one of Godot's classes or constants
	}
	if name.Origin == ir.Private && r != localName {
		return "_" + text
	}
	return text
}

// gdscriptNumber spells out in binary a number that Godot, which reads at most 15 digits exactly, could round.
func gdscriptNumber(x float64) string {
	text, size := decimal(x), math.Abs(x)
	digits, _, _ := strings.Cut(strings.TrimPrefix(text, "-"), "e")
	if len(digits) <= 16 && (size == 0 || size >= 1e-22*math.Pow10(len(digits)) && size < 1e22) {
		return text
	}
	if x == math.Trunc(x) && size < 1<<62 {
		return fmt.Sprintf("(1.0 * %d)", int64(x))
	}
	fraction, exponent := math.Frexp(x)
	whole := int64(math.Ldexp(fraction, 53))
	zeros := bits.TrailingZeros64(uint64(whole))
	return fmt.Sprintf("(%d * pow(2.0, %d.0))", whole>>zeros, exponent-53+zeros)
}

// gdscriptConvert does without float(), which in Godot 3 keeps only 32 bits.
func gdscriptConvert(p *printer, e *ir.Expr) string {
	if e.Type.Kind == ir.Number {
		return "(1.0 * " + p.operand(e.Args[0], bindSign) + ")"
	}
	return "int(" + p.expr(e.Args[0]) + ")"
}

func gdscriptMatch(p *printer, s *ir.Stmt) {
	p.line("match %s:", p.expr(s.Value))
	p.indented(func() {
		for _, c := range s.Cases {
			var patterns []string
			for _, value := range c.Values {
				patterns = append(patterns, p.expr(value))
			}
			p.line("%s:", strings.Join(patterns, ", "))
			p.block(c.Body)
		}
		if len(s.Else) > 0 {
			p.line("_:")
			p.block(s.Else)
		}
	})
}

func gdscriptVariable(p *printer, s *ir.Symbol) string {
	kind := p.kinds[s.Type.Kind]
	switch t := s.Type; {
	case t.Array:
		kind = "Array"
	case t.Kind == ir.Record && t.Struct == t.Struct.Module.Context():
		kind = p.names[&t.Struct.Name]
	case t.Kind == ir.Record:
		kind = p.qualified(&t.Struct.Name)
	}
	return p.names[&s.Name] + ": " + kind
}

const gdscriptMain = `	%[2]s = %[5]s.new(_Recorded.new(self))
	var failed: int = %[3]s()
	print("%%d of %%d cases differ from the engine" %% [failed, %[4]s])
	quit(1 if failed > 0 else 0)


func _report(where: String, what: String, got: float, wanted: float) -> void:
	print("%%s: %%s is %%.17f, and the engine gave %%.17f" %% [where, what, got, wanted])


class _Recorded:
	var test

	func _init(owner) -> void:
		test = owner

	func randf() -> float:
		return test.%[1]s()`

func gdscriptFiles(p *printer, rules, test *ir.Module) []File {
	class := pascal(p.prefix) + "Script"
	p.global = newScope(nil, "random", class, "_Recorded", "_report")
	p.names[&rules.Context().Name] = class
	p.name(rules)
	p.name(test)

	p.heading(rules)
	gdscriptClass(p, func() {
		p.line("# The game's source of chance: a RandomNumberGenerator, or anything else with its randf.\nvar random\n\n")
		p.line("func _init(source) -> void:\n\trandom = source")
		gdscriptArrays(p, rules.Context())
		p.line("\treset()")
	})
	file := p.file(p.prefix + "_rules.gd")

	p.heading(test)
	p.imported = class + "."
	p.line("extends SceneTree\n\nconst %s = preload(\"%s\")", class, file.Name)
	gdscriptClass(p, func() {
		p.line("\nfunc _initialize() -> void:") // some versions of Godot 4 forget an exit status that _init sets
		gdscriptArrays(p, test.Context())
		p.line(gdscriptMain, p.names[&test.Func("Draw").Name], p.names[&test.Context().Fields[0].Name], p.names[&test.Func("Run").Name],
			p.names[&test.Symbol("CaseCount").Name], class)
	})
	return []File{file, p.file("conformance.gd")}
}

func gdscriptClass(p *printer, start func()) {
	m := p.module
	p.constants(m, func(*ir.Symbol) bool { return true }, func(s *ir.Symbol) {
		if s.Type.Array {
			p.items("const "+p.names[&s.Name]+" = [", s, "]")
		} else {
			p.line("const %s = %s", p.names[&s.Name], p.expr(s.Value))
		}
	})
	for _, s := range m.Structs[:len(m.Structs)-1] {
		p.line("")
		p.doc(s.Doc)
		p.line("class %s:", p.names[&s.Name])
		p.indented(func() {
			if gdscriptFields(p, s) {
				p.line("\nfunc _init() -> void:")
				gdscriptArrays(p, s)
			} else if len(s.Fields) == 0 {
				p.line("pass")
			}
		})
		p.line("")
	}
	p.line("")
	gdscriptFields(p, m.Context())
	p.gap()
	start()
	for _, p.function = range m.Funcs {
		f := p.function
		p.line("\n")
		p.doc(f.Doc)
		p.line("func %s(%s) -> %s:", p.names[&f.Name], p.params(f, func(s *ir.Symbol) string { return gdscriptVariable(p, s) }), p.kinds[f.Result])
		p.block(f.Body)
	}
}

func gdscriptZero(p *printer, t ir.Type) string {
	switch {
	case t.Kind != ir.Record:
		return p.literal(&ir.Expr{Type: t})
	case t.Struct == t.Struct.Module.Context():
		return "null"
	}
	return p.qualified(&t.Struct.Name) + ".new()"
}

// gdscriptFields prints a record's fields, and reports whether any is an array, which must then be filled.
func gdscriptFields(p *printer, s *ir.Struct) (arrays bool) {
	for _, field := range s.Fields {
		value := gdscriptZero(p, field.Type)
		if field.Type.Array {
			value, arrays = "[]", true
		}
		p.field("var "+gdscriptVariable(p, field)+" = "+value, field.Doc)
	}
	return arrays
}

func gdscriptArrays(p *printer, s *ir.Struct) {
	for _, field := range s.Fields {
		if field.Type.Array {
			p.line("\tfor _i in range(%d):\n\t\t%s.append(%s)", field.Type.Len(), p.names[&field.Name], gdscriptZero(p, field.Type))
		}
	}
}
