package rules

import (
	"slices"
	"strings"

	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/yamltree"
)

// A Bestiary says how a record of a world or a spreadsheet becomes a creature.
type Bestiary struct {
	Template           // its formulas mention record.x
	Standard *Template // the creature that it is like, which records are measured against; may be nil
	Defaults map[string]*formula.Expr
	Yardstick

	IDColumn, NameColumn, Sheet string // of a spreadsheet; "" leaves it to the reader
}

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
}

// A Term is one part of a roll, with its type or "".
type Term struct{ Text, Type string }

// otherType is the key that takes every term whose type is not under kinds.
const otherType = "other"

func (l *loader) readBestiary(n *yamltree.Node, creatures *section) {
	if n == nil || !l.checkKeys(n, "bestiary", bestiaryKeys) {
		return
	}
	d := &draft{Definition: Definition{Name: "record", Span: n.Span}, node: n}
	l.resolve(creatures, d, 0)
	l.Bestiary = &Bestiary{Defaults: map[string]*formula.Expr{}}
	l.row = d.row
	d.LeftOut = l.gaps(mergeGaps(d.node.Get(leftOutKey), n.Get("unpriced")), "record")
	l.readTemplate(&l.Bestiary.Template, d, "record")
	l.row = nil
	if d.parent != nil {
		l.Bestiary.Standard, _ = l.Creatures.Get(d.parent.Name)
	}
	for _, entry := range l.entries(n.Get("defaults"), "fields and their values") {
		if text, at := l.word(entry.Value); text != "" {
			var err error
			l.Bestiary.Defaults[strings.ToLower(entry.Key)], err = l.literal(text, at)
			l.errs.Add(err)
		}
	}
	l.Bestiary.IDColumn, l.Bestiary.NameColumn = l.text(n.Get("id_column")), l.text(n.Get("name_column"))
	l.Bestiary.Sheet = l.text(n.Get("sheet"))
	l.readYardstick(n, l.Bestiary)
}

// fieldsOf returns what replaces record.x in a formula. A field that is missing
// or unreadable becomes an error only where a formula comes to use it.
func (r *Ruleset) fieldsOf(record *Record) func(ref *formula.Expr) *formula.Expr {
	return func(ref *formula.Expr) *formula.Expr {
		if ref.Path[0] != "record" || len(ref.Path) < 2 {
			return nil
		}
		name := strings.ToLower(ref.Path[len(ref.Path)-1])
		text, at, ok := record.Field(name)
		if len(ref.Args) == 1 && ref.Args[0].IsRef() {
			if text = r.termsOfType(record, name, text, ref.Args[0].Name()); text == "" {
				return formula.Number(0, ref.Span)
			}
		}
		switch {
		case len(ref.Path) == 3 && ref.Path[1] == "has" && ok:
			return formula.Number(1, ref.Span)
		case len(ref.Path) == 3 && ref.Path[1] == "has":
			return formula.Number(0, ref.Span)
		case !ok && r.Bestiary.Defaults[name] != nil:
			return formula.Quote(r.Bestiary.Defaults[name], ref.Name(), ref.Span)
		case !ok:
			return formula.Failing(record.Span, "this record has no field \""+name+"\", which "+ref.Span.Position().String()+
				" reads"+diag.Suggest(name, record.Fields())+": fill it in, or give it a value under the bestiary's defaults")
		}
		field, err := r.literal(text, at)
		switch {
		case record.Fault != nil && record.Fault(name) != nil:
			field = formula.Failing(at, diag.Flatten(record.Fault(name))[0].Message)
		case err != nil && !strings.ContainsAny(text, "0123456789") && len(ref.Args) == 0 && !r.defaultsToNumber(name):
			other, _ := r.Globals.Symbols.Value(otherText)
			field = formula.Number(other, at)
		case err != nil:
			field = formula.Failing(at, diag.Flatten(err)[0].Message)
		}
		return formula.Quote(field, ref.Name(), ref.Span)
	}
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

// templateFor returns the bestiary's template with a record's fields in its formulas.
func (r *Ruleset) templateFor(record *Record) *Template {
	t, field := r.Bestiary.Template, r.fieldsOf(record)
	t.Name, t.Span = record.Name, record.Span
	t.Stats, t.With, t.Resources = slices.Clone(t.Stats), slices.Clone(t.With), slices.Clone(t.Resources)
	for i := range t.Stats {
		t.Stats[i].Formula = t.Stats[i].Formula.Replace(field)
	}
	for i := range t.With {
		t.With[i].When = t.With[i].When.Replace(field)
	}
	return &t
}

// isRecordID reports whether a name can only be a record's, which cannot be checked without its bestiary.
func isRecordID(name string) bool { return strings.Trim(name, "0123456789") == "" }
