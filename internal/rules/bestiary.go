package rules

import (
	"slices"
	"strings"

	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/yamltree"
)

// A Bestiary says how a record of a world or a spreadsheet becomes a creature.
type Bestiary struct {
	Template           // its formulas mention record.x
	Standard *Template // the creature that it is like, which records are measured against; may be nil
	Defaults map[string]*formula.Expr
	Layout   *Layout // of a world; nil for the stock ones
	Gear     Gear
	Yardstick

	IDColumn, NameColumn, Sheet string // of a spreadsheet; "" leaves it to the reader

	tested []string // the fields that its formulas test for
}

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
	l.leavesOut = l.leavesOut || l.Bestiary.isIdle()
	if len(d.parents) > 0 {
		l.Bestiary.Standard, _ = l.Creatures.Get(d.parents[0].Key)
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
	l.Bestiary.Layout = l.readLayout(n.Get("layout"))
	l.readGear(n.Get("gear"), l.Bestiary, ownContext(l.Bestiary.statNames()).withRoots("record"))
	l.readYardstick(n, l.Bestiary)
	_, l.Bestiary.tested = MentionedFields(l.Formulas...)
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

// isIdle reports whether there is nothing at all to do in a fight.
func (b *Behaviour) isIdle() bool { return len(b.Entries()) == 0 && len(b.EachTurn) == 0 }

// idleRecord is said of a record that is, since that is seldom meant.
const idleRecord = "it has no actions, so it does nothing: give the bestiary section actions, or make it like a creature that has some"

// isRecordID reports whether a name can only be a record's, which cannot be checked without its bestiary.
func isRecordID(name string) bool { return strings.Trim(name, "0123456789") == "" }
