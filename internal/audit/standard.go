package audit

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/steelyard/steelyard/internal/bestiary"
	"github.com/steelyard/steelyard/internal/compile"
	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/rules"
)

// A yardstick is a ruleset's bestiary section, ready for use. It is safe for concurrent use.
type yardstick struct {
	*rules.Bestiary
	rules  *rules.Ruleset
	levels []float64 // at which the standard is fought

	measured []string // the fields that a measure depends on, those of conditions aside
	optional []string // those of them that a record may lack

	scales     memo[string, *scale]
	steps      memo[int, float64]
	conditions memo[condition, verdict]
	readBy     memo[*formula.Expr, []string]
}

// A memo works out each key's value once.
type memo[K comparable, V any] struct{ values sync.Map }

func (m *memo[K, V]) get(key K, work func() V) V {
	value, known := m.values.Load(key)
	if !known {
		value, _ = m.values.LoadOrStore(key, sync.OnceValue(work))
	}
	return value.(func() V)()
}

func newYardstick(r *rules.Ruleset) (*yardstick, error) {
	b := r.Bestiary
	switch {
	case b == nil:
		return nil, fmt.Errorf("ruleset %s has no bestiary section to say what a record's fields mean", r.Name)
	case b.Standard == nil:
		return nil, fmt.Errorf("ruleset %s has no standard to hold records to: name that creature with like: in its bestiary section", r.Name)
	case b.Levels == nil:
		return nil, b.Standard.Span.Errorf("records are measured against %s, so it needs its range of levels, as in levels: 1..30", b.Standard.Name)
	}
	y := &yardstick{Bestiary: b, rules: asMeasured(r), levels: b.Levels.Values()}
	formulas := slices.DeleteFunc(slices.Clone(r.Formulas), func(e *formula.Expr) bool {
		return slices.ContainsFunc(b.With, func(w rules.Wearing) bool { return w.When == e }) ||
			slices.ContainsFunc(b.LeftOut, func(gap rules.Gap) bool { return gap.When == e }) || e == b.Gear.Wears
	})
	read, tested := rules.MentionedFields(formulas...)
	y.measured = slices.Concat(read, tested)
	for _, field := range b.Fields {
		if field.Compare != rules.ComparePeers {
			y.measured = append(y.measured, field.Name)
		}
	}
	for _, name := range read {
		if b.Field(name) == nil && (slices.Contains(tested, name) || b.Defaults[name] != nil) {
			y.optional = append(y.optional, name)
		}
	}
	slices.Sort(y.measured)
	y.measured = slices.Compact(y.measured)
	return y, nil
}

// asMeasured returns the ruleset with creatures that lack the traits to be ignored. Nor have records their own
// left_out, which records with the same numbers do not share.
func asMeasured(r *rules.Ruleset) *rules.Ruleset {
	measured, b := *r, *r.Bestiary
	b.With = slices.DeleteFunc(slices.Clone(b.With), func(w rules.Wearing) bool { return slices.Contains(b.Ignored, w.Trait) })
	b.LeftOut, measured.Bestiary, measured.Unworn = nil, &b, b.Ignored
	return &measured
}

type condition struct {
	when   *formula.Expr
	fields string
}

type verdict struct {
	holds bool
	err   error
}

// holds tests a condition on a record. A world has few distinct flag words, so answers are kept.
func (y *yardstick) holds(when *formula.Expr, record *bestiary.Record) (bool, error) {
	if when == nil {
		return true, nil
	}
	key := condition{when: when}
	for _, name := range y.readBy.get(when, func() []string { return slices.Concat(rules.MentionedFields(when)) }) {
		text, _, _ := record.ForRules().Field(name)
		if field := record.Field(name); field != nil {
			text = field.Written()
		}
		key.fields += text + "\x00"
	}
	v := y.conditions.get(key, func() verdict {
		value, err := y.rules.ValueFor(when, record.ForRules())
		return verdict{value != 0, err}
	})
	return v.holds, v.err
}

// A subject is a record as a creature, with the scale that it is read on.
type subject struct {
	record   *bestiary.Record
	creature *rules.Creature
	level    float64
	scale    *scale
}

func (y *yardstick) subject(record *bestiary.Record) (*subject, error) {
	creature, err := y.rules.RecordCreature(record.ForRules(), rules.Spec{})
	if err != nil {
		return nil, err
	}
	sheet, err := compile.NewSheet(y.rules, creature)
	if err != nil {
		return nil, err
	}
	levels, err := sheet.Dist(creature.Stat(rules.Level))
	if err != nil {
		return nil, err
	}
	settleStats(sheet)
	scale := y.scaleWhere(func(role *rules.Trait) bool { return slices.Contains(creature.Traits, role) })
	return &subject{record, creature, levels.Mean(), scale}, nil
}

// settleStats replaces the formula of each stat that has one value by that value, since every
// fight would work it out again. Hit points are left, being costly to list and seldom fixed.
func settleStats(sheet *compile.Sheet) {
	for i := range sheet.Creature.Stats {
		if stat := &sheet.Creature.Stats[i]; !stat.Roll && stat.Name != rules.HP && stat.Name != rules.MaxHP {
			if d, err := sheet.Dist(stat); err == nil && len(d) == 1 {
				stat.Formula, stat.Changes = formula.Number(d.Min(), stat.Span), nil
			}
		}
	}
}

// extras lists what makes a subject differ from the standard besides the compared fields.
func (y *yardstick) extras(s *subject) (extras []string) {
	for _, w := range y.With {
		if w.When.Mentions("record") && slices.Contains(s.creature.Traits, w.Trait) && !slices.Contains(y.Roles, w.Trait) {
			extras = append(extras, w.Trait.Name)
		}
	}
	var gear []string
	for _, name := range y.optional {
		switch field, usual := s.record.Field(name), y.Defaults[name]; {
		case field == nil || usual != nil && usual.String() == field.Text:
		case y.isGear(name):
			gear = append(gear, strings.TrimPrefix(name, "gear_")+" "+signed(field.Text))
		case s.record.Outfits != nil && strings.HasPrefix(name, "weapon_") || y.rules.FileOf(field.Span) != nil:
			// It is a detail of the weapon, or was looked up in one of the ruleset's tables.
		default:
			extras = append(extras, name+" "+field.Text)
		}
	}
	if gear != nil {
		extras = append(extras, "gear ("+strings.Join(gear, ", ")+")")
	}
	return extras
}

func (y *yardstick) isGear(field string) bool {
	return slices.ContainsFunc(y.Gear.Sums, func(sum rules.Named) bool { return sum.Name == field })
}

func (y *yardstick) withoutGear(record *bestiary.Record) *bestiary.Record {
	bare := record.With(nil)
	bare.Fields = slices.DeleteFunc(bare.Fields, func(f bestiary.Field) bool { return y.isGear(f.Name) })
	return bare
}

func signed(number string) string {
	if strings.HasPrefix(number, "-") {
		return number
	}
	return "+" + number
}

// A scale is the standard creature, in one set of roles, at every level.
type scale struct {
	*yardstick
	name      string
	spec      rules.Spec
	standards memo[float64, *standard]
}

func (y *yardstick) withoutRoles() *scale {
	return y.scaleWhere(func(*rules.Trait) bool { return false })
}

func (y *yardstick) scaleWhere(wears func(role *rules.Trait) bool) *scale {
	spec, name := rules.Spec{Name: y.Standard.Name, Span: y.Standard.Span}, y.Standard.Name
	for _, role := range y.Roles {
		if wears(role) {
			spec.Traits, name = append(spec.Traits, rules.Named{Name: role.Name, Span: role.Span}), name+"+"+role.Name
		}
	}
	return y.scales.get(name, func() *scale { return &scale{yardstick: y, name: name, spec: spec} })
}

// A standard is the standard creature at one level. If it has no such level, err says why.
type standard struct {
	creature *rules.Creature
	reward   float64  // what it pays
	targets  []target // of the fields that have a standard value
	err      error
}

func (s *scale) at(level float64) *standard {
	return s.standards.get(level, func() *standard {
		made, err := s.newStandard(level)
		if err != nil {
			return &standard{err: err}
		}
		return made
	})
}

func (s *scale) newStandard(level float64) (*standard, error) {
	creature, err := s.rules.Creature(s.spec, rules.Casting{}.AtLevel(level))
	if err != nil {
		return nil, err
	}
	sheet, err := compile.NewSheet(s.rules, creature)
	if err != nil {
		return nil, err
	}
	settleStats(sheet)
	made := &standard{creature: creature}
	for i := range s.Fields {
		if s.Fields[i].Standard != nil {
			t, err := s.targetOf(&s.Fields[i], sheet)
			if err != nil {
				return nil, err
			}
			made.targets = append(made.targets, t)
		}
	}
	if t := made.target(s.Reward); t != nil {
		made.reward = t.mean
	} else if field := s.Field(s.Reward); field != nil && field.Derive != nil {
		derived, err := evaluate(field.Derive, sheet)
		made.reward = derived.mean
		return made, err
	}
	return made, nil
}

// firstLine is an error's message without its place.
func firstLine(err error) string {
	line, _, _ := strings.Cut(diag.Flatten(err)[0].Message, "\n")
	return line
}
