package rules

import (
	"path"
	"slices"
	"strings"

	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/yamltree"
)

// Gear says what the objects that a zone puts on a mob do to it. Its formulas see one of them as item.
type Gear struct {
	Wears  *formula.Expr // whether the mob keeps it on, seeing the record too; nil if it always does
	Weapon *formula.Expr // whether it is the mob's weapon; may be nil
	Sums   []Named       // fields of the record, each added up over all that is worn
	Flags  []Named       // flags for fields of the record
	Add    []Change      // to the stats of a record that has any of Sums
}

const (
	itemRoot = "item"
	// ItemSlot is the field of an item that says where it is worn.
	ItemSlot = "slot"
)

func (l *loader) readGear(n *yamltree.Node, b *Bestiary, own context) {
	if n == nil || !l.checkKeys(n, "gear", gearKeys) {
		return
	}
	item := context{roots: []string{itemRoot}, why: "this is worked out for each object, whoever wears it"}
	first := len(l.Formulas)
	b.Gear = Gear{
		Wears: l.formula(n.Get("wears"), item.withRoots("record")), Weapon: l.formula(n.Get("weapon"), item),
		Sums: l.formulas(n.Get("sum"), "fields and their formulas", item), Flags: l.formulas(n.Get("flags"), "fields and their formulas", item),
	}
	if b.Layout != nil {
		l.checkItemFields(l.Formulas[first:], append(b.Layout.Object.fieldNames(), ItemSlot))
	}
	for _, sum := range b.Gear.Sums {
		if !slotName.MatchString(sum.Name) {
			l.errorf(sum.Span, "%q cannot name a field: use small letters, digits and _", sum.Name)
		}
		if b.Defaults[sum.Name] == nil {
			b.Defaults[sum.Name] = implied("0")
		}
	}
	b.Gear.Add = l.changes(n, own)
	for i := range b.Gear.Add {
		b.Gear.Add[i].By = "gear"
	}
}

// checkItemFields reports a misspelt field, which would otherwise be 0 for every object.
func (l *loader) checkItemFields(formulas []*formula.Expr, names []string) {
	for _, e := range formulas {
		e.Walk(func(ref *formula.Expr) {
			if !ref.IsRef() || ref.Path[0] != itemRoot || len(ref.Path) < 2 || !l.isUsers(ref.Span) {
				return
			}
			field := ref.Path[len(ref.Path)-1]
			if !slices.ContainsFunc(names, func(name string) bool { ok, _ := path.Match(name, field); return ok }) {
				l.errorf(ref.Span, "the layout's object has no field %q%s", field, diag.Suggest(field, names))
			}
		})
	}
}

// ItemValue returns the value of one of [Gear]'s formulas. A field that the item lacks is 0. Only Wears needs the record.
func (r *Ruleset) ItemValue(e *formula.Expr, item, record *Record) (float64, error) {
	e = e.Replace(func(ref *formula.Expr) *formula.Expr {
		if ref.Path[0] != itemRoot || len(ref.Path) < 2 {
			return nil
		}
		name := strings.ToLower(ref.Path[len(ref.Path)-1])
		if _, _, has := item.Field(name); !has {
			return formula.Number(0, ref.Span)
		}
		asRecord := *ref
		asRecord.Path = append([]string{"record"}, ref.Path[1:]...)
		return r.fieldsOf(item)(&asRecord)
	})
	if record == nil {
		return constant(r.Globals, e)
	}
	return r.ValueFor(e, record)
}

// addGear changes the stats of a record's creature by what it wears.
func (c *Creature) addGear(gear Gear) error {
	if !slices.ContainsFunc(gear.Sums, func(sum Named) bool { _, _, has := c.Record.Field(sum.Name); return has }) {
		return nil
	}
	var errs diag.List
	for _, change := range gear.Add {
		change.Formula = change.Formula.Replace(c.field)
		errs.Add(c.change(change, change.Span))
	}
	return errs.Err()
}
