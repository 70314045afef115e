package emit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/steelyard/steelyard/internal/export/ir"
)

// A role is what a name is for, which decides its style.
type role int

const (
	typeName role = iota
	functionName
	fieldName
	constantName
	arrayName
	localName
)

// Identifier returns text as ASCII letters, digits and single underscores, starting with a letter.
// Accents go, and any other letter becomes its code, as in u706b.
func Identifier(text string) string {
	var out strings.Builder
	for _, r := range norm.NFKD.String(text) {
		switch {
		case r >= 0x300 && r <= 0x36f:
		case !unicode.IsLetter(r) && !unicode.IsNumber(r) && !unicode.IsMark(r):
			out.WriteByte(' ')
		case r <= unicode.MaxASCII:
			out.WriteRune(r)
		default:
			fmt.Fprintf(&out, " u%04x ", r)
		}
	}
	name := strings.Join(strings.Fields(out.String()), "_")
	if name == "" || !unicode.IsLetter(rune(name[0])) {
		return "n" + name
	}
	return name
}

func pascal(name string) string {
	var out strings.Builder
	for word := range strings.SplitSeq(name, "_") {
		if so := out.String(); word == "" {
			continue
		} else if so != "" && unicode.IsDigit(rune(so[len(so)-1])) && unicode.IsDigit(rune(word[0])) {
			out.WriteByte('_')
		}
		out.WriteString(strings.ToUpper(word[:1]) + word[1:])
	}
	return out.String()
}

func set(words string) map[string]bool {
	all := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		all[word] = true
	}
	return all
}

// A scope holds names that must differ from each other, and from those of the scope around it.
type scope struct {
	outer *scope
	taken map[string]bool
}

func newScope(outer *scope, taken ...string) *scope {
	return &scope{outer, set(strings.Join(taken, " "))}
}

func (s *scope) has(name string) bool { return s != nil && (s.taken[name] || s.outer.has(name)) }

type claim struct {
	*ir.Name
	role role
}

// assign names things. A reserved word gains an underscore, and the later of two that clash gains a number.
func (p *printer) assign(s *scope, claims []claim) {
	slices.SortStableFunc(claims, func(a, b claim) int { return cmp.Compare(a.Origin, b.Origin) })
	var clashing []claim
	for _, c := range claims {
		name := p.spell(p, c.role, ir.Name{Text: Identifier(c.Text), Origin: c.Origin})
		if p.reserved[name] {
			name += "_"
		}
		if p.names[c.Name] = name; s.has(name) {
			clashing = append(clashing, c)
		}
		s.taken[name] = true
	}
	next := map[string]int{}
	for _, c := range clashing {
		stem := strings.TrimSuffix(p.names[c.Name], "_")
		for s.has(p.names[c.Name]) {
			next[stem]++
			p.names[c.Name] = fmt.Sprint(stem, "_", 1+next[stem])
		}
		s.taken[p.names[c.Name]] = true
	}
}

func fieldClaims(s *ir.Struct) (claims []claim) {
	for _, field := range s.Fields {
		claims = append(claims, claim{&field.Name, fieldName})
	}
	return claims
}

// name names all that a module declares, its functions' variables included.
func (p *printer) name(m *ir.Module) {
	var types, members, constants []claim
	for _, s := range m.Structs {
		if !p.methods || s != m.Context() {
			types = append(types, claim{&s.Name, typeName})
		}
	}
	if p.methods {
		members = fieldClaims(m.Context())
	}
	for _, f := range m.Funcs {
		members = append(members, claim{&f.Name, functionName})
	}
	for _, s := range m.Consts {
		if s.Type.Array {
			constants = append(constants, claim{&s.Name, arrayName})
		} else {
			constants = append(constants, claim{&s.Name, constantName})
		}
	}
	p.assign(p.global, slices.Concat(types, members, constants))

	unhidden := newScope(nil) // a field would hide a type or a constant, or in C be replaced by it
	for _, c := range slices.Concat(types, constants) {
		unhidden.taken[p.names[c.Name]] = true
	}
	for _, s := range m.Structs {
		if !p.methods || s != m.Context() {
			p.assign(newScope(unhidden), fieldClaims(s))
		}
	}
	for _, f := range m.Funcs {
		var locals []claim
		for _, s := range f.Variables() {
			locals = append(locals, claim{&s.Name, localName})
		}
		p.assign(newScope(p.global), locals)
	}
}
