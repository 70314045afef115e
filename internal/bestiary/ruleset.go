package bestiary

import (
	"slices"
	"strconv"
	"strings"

	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/rules"
)

// OptionsFor returns the options that a ruleset's bestiary section asks for.
func OptionsFor(r *rules.Ruleset, encoding string) Options {
	b := r.Bestiary
	if b == nil {
		return Options{Encoding: encoding}
	}
	opts := Options{Rules: r, Encoding: encoding, ID: b.IDColumn, Name: b.NameColumn, Sheet: b.Sheet, Mentions: mentionsIn(r)}
	if level := b.LevelField(); level != "" && b.Defaults[level] == nil {
		opts.Columns = []string{level}
	}
	return opts
}

// ForRules returns the record as a ruleset's formulas read it.
func (r *Record) ForRules() *rules.Record {
	return &rules.Record{ID: r.ID, Name: r.Name, Span: r.Span, Field: r.text, Fields: r.fieldNames, Terms: r.terms, Fault: r.fault, Part: r.part}
}

// diceSuffix after a field's name asks for its dice without their bonus.
const diceSuffix = "_dice"

func (r *Record) text(name string) (text string, at diag.Span, ok bool) {
	if field := r.Field(name); field != nil {
		return field.Text, field.Span, true
	}
	whole, diceOnly := strings.CutSuffix(name, diceSuffix)
	field := r.Field(whole)
	if !diceOnly || field == nil || field.Word {
		return "", diag.Span{}, false
	}
	terms := slices.Clone(field.Dice)
	for i := range terms {
		terms[i].Bonus = 0
	}
	return formulaOf(terms), field.Span, true
}

func (r *Record) fault(name string) error {
	if field := r.Field(name); field != nil {
		return field.Err
	}
	return nil
}

func (r *Record) terms(name string) (terms []rules.Term) {
	whole, diceOnly := name, false
	if r.Field(name) == nil {
		whole, diceOnly = strings.CutSuffix(name, diceSuffix)
	}
	if field := r.Field(whole); field != nil {
		for _, d := range field.Dice {
			if diceOnly {
				d.Bonus = 0
			}
			terms = append(terms, rules.Term{Text: formulaOf([]Dice{d}), Type: d.Type})
		}
	}
	return terms
}

func (r *Record) fieldNames() []string {
	names := make([]string, len(r.Fields))
	for i := range r.Fields {
		names[i] = r.Fields[i].Name
	}
	return names
}

// One returns the record with an id or name, nil if there is none, or an error if several have the name.
// Of records that share an id, it is the first.
func (b *Bestiary) One(key string, at diag.Span) (*Record, error) {
	found := b.Find(key)
	if len(found) == 0 {
		return nil, nil
	}
	if len(found) == 1 || found[0].ID == key {
		return found[0], nil
	}
	const mostListed = 6
	var choices []string
	for _, record := range found[:min(len(found), mostListed)] {
		choices = append(choices, record.ID+" ("+record.Name+")")
	}
	if more := len(found) - mostListed; more > 0 {
		choices = append(choices, "and "+strconv.Itoa(more)+" more")
	}
	return nil, at.Errorf("%q names %d creatures, so give an id: %s", key, len(found), strings.Join(choices, ", "))
}

// Finder returns the bestiary as a [rules.Casting] searches it.
func (b *Bestiary) Finder() func(name string, at diag.Span) (*rules.Record, error) {
	return func(name string, at diag.Span) (*rules.Record, error) {
		record, err := b.One(name, at)
		if record == nil {
			return nil, err
		}
		return record.ForRules(), nil
	}
}
