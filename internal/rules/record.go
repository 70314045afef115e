package rules

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/formula"
)

// A Record is one creature of a bestiary, whatever file it came from.
type Record struct {
	ID, Name string
	Span     diag.Span
	// Field returns a field as the text of a formula, or as a word.
	Field func(name string) (text string, at diag.Span, ok bool)
	// Fields lists the names of the fields, for messages.
	Fields func() []string
	// Terms returns the typed parts of a field such as "2d6 slashing plus 1d6 fire". It may be nil.
	Terms func(name string) []Term
	// Fault says why a field that may be meant as a number is not one, or returns nil. It may be nil.
	Fault func(name string) error
	// Part returns a part of a field's notation, or with part "" its roll; if n is above 0, that of its nth
	// attack. The text is "" if the part is not written, and ok is false if the field has no parts. It may be nil.
	Part func(name, part string, n int) (text string, ok bool)
}

// A Term is one part of a roll, with its type or "".
type Term struct{ Text, Type string }

// otherType is the key that takes every term whose type is not under kinds.
const otherType = "other"

// The parts of a cell's notation, which are read as record.times.damage.
const (
	PartTimes      = "times"
	PartToHit      = "to_hit"
	PartThreat     = "threat"
	PartMultiplier = "multiplier"
	PartBonus      = "bonus"
	PartMore       = "more"
)

var parts = []string{PartTimes, PartToHit, PartThreat, PartMultiplier, PartBonus, PartMore}

// fieldsOf returns what replaces record.x in a formula. A field that is missing
// or unreadable becomes an error only where a formula comes to use it.
func (r *Ruleset) fieldsOf(record *Record) func(ref *formula.Expr) *formula.Expr {
	values := map[string]*formula.Expr{} // a ruleset may mention one field dozens of times
	return func(ref *formula.Expr) *formula.Expr {
		if ref.Path[0] != "record" || len(ref.Path) < 2 {
			return nil
		}
		name, part := strings.ToLower(ref.Path[len(ref.Path)-1]), strings.Join(ref.Path[1:len(ref.Path)-1], ".")
		text, at, ok := record.Field(name)
		typed := len(ref.Args) == 1 && ref.Args[0].IsRef()
		switch {
		case part == "has" && ok:
			return formula.Number(1, ref.Span)
		case part == "has" || !ok && (typed || part == PartMore):
			return formula.Number(0, ref.Span)
		case part != "" && !slices.Contains(parts, part):
			return formula.Failing(ref.PartSpan(1), "a field has no part \""+part+"\""+diag.Choices(part, append([]string{"has"}, parts...)))
		case !ok && r.Bestiary.Defaults[name] == nil:
			return formula.Failing(record.Span, "this record has no field \""+name+"\", which "+ref.Span.Position().String()+
				" reads"+r.suggestField(name, record)+": fill it in, or give it a value under the bestiary's defaults")
		case part != "" || len(ref.Args) == 1 && !typed:
			return formula.Quote(r.partOf(record, name, part, ref), ref.Name(), ref.Span)
		case !ok:
			return formula.Quote(r.Bestiary.Defaults[name], ref.Name(), ref.Span)
		case len(ref.Args) == 0:
			if values[name] == nil {
				values[name] = r.valueOf(record, name, text, at, true)
			}
			return formula.Quote(values[name], ref.Name(), ref.Span)
		case typed && record.fault(name) == nil:
			if text = r.termsOfType(record, name, text, ref.Args[0].Name()); text == "" {
				return formula.Number(0, ref.Span)
			}
		}
		return formula.Quote(r.valueOf(record, name, text, at, false), ref.Name(), ref.Span)
	}
}

// suggestField suggests nothing for a field that the ruleset expects some records to lack, which is slow and no slip.
func (r *Ruleset) suggestField(name string, record *Record) string {
	if slices.ContainsFunc(r.Bestiary.tested, func(tested string) bool { return name == tested || strings.HasPrefix(name, tested+"_") }) {
		return ""
	}
	return diag.Suggest(name, record.Fields())
}

func (record *Record) fault(name string) error {
	if record.Fault == nil {
		return nil
	}
	return record.Fault(name)
}

// valueOf reads a field's text, which may be words if that is allowed.
func (r *Ruleset) valueOf(record *Record, name, text string, at diag.Span, mayBeWords bool) *formula.Expr {
	if fault := record.fault(name); fault != nil {
		return formula.Failing(at, diag.Flatten(fault)[0].Message)
	}
	value, err := r.literal(text, at)
	if err == nil {
		return value
	}
	if mayBeWords && !r.defaultsToNumber(name) {
		switch words := r.wordsIn(text); {
		case len(words) > 0:
			return formula.Words(words, at)
		case !strings.ContainsAny(text, "0123456789"):
			other, _ := r.Globals.Symbols.Value(otherText)
			return formula.Number(other, at)
		}
	}
	return formula.Failing(at, diag.Flatten(err)[0].Message)
}

// partOf reads record.part.name[n], where either the part or n may be left out. A field in no notation is one attack.
func (r *Ruleset) partOf(record *Record, name, part string, ref *formula.Expr) *formula.Expr {
	n := 0.0
	if len(ref.Args) > 0 {
		var err error
		if n, err = constant(r.Globals, ref.Args[0]); err != nil || n < 1 || n > 1000 || len(ref.Args) > 1 {
			return formula.Failing(ref.Args[0].Span, "an attack is picked by its place in the cell, from 1")
		}
	}
	whole, at, present := record.Field(name)
	if at = cmp.Or(at, record.Span); record.Part != nil {
		if text, ok := record.Part(name, part, int(n)); ok && text != "" {
			return r.valueOf(&Record{}, name, text, at, false)
		}
	}
	value := r.Bestiary.Defaults[name]
	if present {
		value = r.valueOf(record, name, whole, at, false)
	}
	switch _, err := r.literal(whole, at); {
	case present && (err != nil || record.fault(name) != nil) && part != PartMore && part != PartToHit:
		return value
	case n > 1 && part != PartToHit || part == PartBonus || part == PartMore:
		return formula.Number(0, at)
	case part == PartToHit:
		return formula.Failing(at, "this attack has no bonus to hit, which "+ref.Span.Position().String()+" reads: write it as in bite +4 (1d6+2)")
	case part == "":
		return value
	}
	return formula.Number(map[string]float64{PartTimes: 1, PartThreat: 20, PartMultiplier: 2}[part], at)
}

var (
	listMarks = regexp.MustCompile(`(?i)[,|/&+\n、，]|\band\b`)
	qualified = regexp.MustCompile(`(?i)\s(from|except|while|unless|if|when|that)\s`)
)

// wordsIn returns the values of the kinds that a list names: "fire, poison". Those that share a
// condition, as in "piercing and slashing from nonmagical attacks", are not plainly named.
func (r *Ruleset) wordsIn(list string) (values []float64) {
	for group := range strings.SplitSeq(list, ";") {
		if qualified.MatchString(group) {
			continue
		}
		items := listMarks.Split(group, -1)
		if words := strings.Fields(group); len(items) == 1 && (group == strings.ToUpper(group) ||
			!slices.ContainsFunc(words, func(word string) bool { _, known := r.symbol(word); return !known })) {
			items = append(items, words...)
		}
		for _, item := range items {
			if value, known := r.symbol(strings.TrimSpace(item)); known && !slices.Contains(values, value) {
				values = append(values, value)
			}
		}
	}
	return values
}

// defaultsToNumber reports whether a field's default shows that a word there is a mistake.
func (r *Ruleset) defaultsToNumber(field string) bool {
	usual := r.Bestiary.Defaults[field]
	return usual != nil && strings.ContainsAny(usual.String()[:1], "0123456789(+-.")
}

// termsOfType returns the sum of a field's terms of one type, as in record.damage[fire], or "" if it has none.
func (r *Ruleset) termsOfType(record *Record, field, whole, wanted string) string {
	var terms []Term
	if record.Terms != nil {
		terms = record.Terms(field)
	}
	if terms == nil && whole != "" {
		terms = []Term{{Text: whole}}
	}
	var parts []string
	for _, term := range terms {
		if kind, declared := r.Kinds.Get(term.Type); kind == wanted || !declared && wanted == otherType {
			parts = append(parts, term.Text)
		}
	}
	return strings.Join(parts, " + ")
}
