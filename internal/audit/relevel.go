package audit

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"github.com/steelyard/steelyard/internal/bestiary"
	"github.com/steelyard/steelyard/internal/compile"
	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/rules"
)

// RelevelOptions say which records to restat, and to what. With neither Level nor By, each keeps its level.
type RelevelOptions struct {
	Options
	Kinds []Kind // if any, only creatures with such a finding

	Level       *float64
	By          float64
	KeepOffsets bool
}

// A Relevelling is what would change. Nothing has been written.
type Relevelling struct {
	Creatures []Restatted
	Skipped   []Skipped
	Files     []bestiary.Rewritten
}

// A Restatted creature has a new level, or new stats for its old one.
type Restatted struct {
	Record   *bestiary.Record
	From, To float64
	Edits    []Edit // empty if it is right already
}

// An Edit is one field's old and new value.
type Edit struct{ Field, Old, New string }

// A Skipped record was selected along with others, and is left as it is.
type Skipped struct {
	Record *bestiary.Record
	Reason string
}

// Relevel works out new stats for the selected records. One that cannot be restatted, or that is on
// the allow list, is skipped unless it was named. A value that the server cannot hold fails them all.
func Relevel(ctx context.Context, r *rules.Ruleset, b *bestiary.Bestiary, o RelevelOptions) (*Relevelling, error) {
	y, err := newYardstick(r)
	if err != nil {
		return nil, err
	}
	if len(y.Fields) == 0 || y.LevelField() == "" {
		return nil, y.Span.Errorf("to relevel, the bestiary section needs a level from one field, as in level: record.level, and fields: with each one's standard value")
	}
	records, err := o.pickFound(ctx, y, b)
	if err != nil {
		return nil, err
	}
	allowed, _ := allowList(b, slices.Concat(y.Allow, o.Allow))
	named := map[*bestiary.Record]bool{} // one by one, rather than in a range
	for _, who := range o.IDs {
		for _, record := range b.Find(strings.TrimPrefix(who, "#")) {
			named[record] = true
		}
	}
	result := &Relevelling{}
	var changes []bestiary.Change
	var firstErr error
	for _, record := range records {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if reason := allowed[record]; reason != "" && !named[record] {
			result.Skipped = append(result.Skipped, Skipped{record, "it is allowed: " + reason})
			continue
		}
		restatted, err := y.restat(record, o, b.Format.IsWorld())
		if err != nil && named[record] {
			return nil, err
		}
		if err != nil {
			result.Skipped, firstErr = append(result.Skipped, Skipped{record, firstLine(err)}), cmp.Or(firstErr, err)
			continue
		}
		result.Creatures = append(result.Creatures, restatted)
		for _, edit := range restatted.Edits {
			changes = append(changes, bestiary.Change{Record: record, Field: edit.Field, Value: edit.New})
		}
	}
	if result.Creatures == nil && firstErr != nil {
		return nil, firstErr
	}
	if result.Files, err = b.Rewrite(changes); err != nil && len(records) > 1 {
		return nil, diag.Note(err, "nothing is changed; to go on without it, put it on an allow list")
	}
	return result, err
}

// pickFound returns the selected records, less those without a finding of the kinds asked for.
func (o RelevelOptions) pickFound(ctx context.Context, y *yardstick, b *bestiary.Bestiary) ([]*bestiary.Record, error) {
	records, err := o.pick(y, b)
	if err != nil || len(o.Kinds) == 0 {
		return records, err
	}
	report, err := Run(ctx, y.rules, b, o.Options)
	if err != nil {
		return nil, err
	}
	found := map[*bestiary.Record]bool{}
	for _, c := range report.Creatures {
		found[c.Record] = c.Has(o.Kinds...)
	}
	return slices.DeleteFunc(records, func(record *bestiary.Record) bool { return !found[record] }), nil
}

// restat works out one record's edits. whole says that its file holds only whole levels.
func (y *yardstick) restat(record *bestiary.Record, o RelevelOptions, whole bool) (Restatted, error) {
	s, err := y.subject(record)
	if err != nil {
		return Restatted{}, err
	}
	result := Restatted{Record: record, From: s.level, To: s.level + o.By}
	if o.Level != nil {
		result.To = *o.Level
	}
	from, to := s.scale.at(result.From), s.scale.at(result.To)
	if whole && result.To != math.Trunc(result.To) {
		return result, record.Span.Errorf("a mob's level is a whole number, not %s", formula.Format(result.To))
	}
	if to.err != nil || result.To < min(0, y.levels[0]) {
		return result, y.noLevel(record, result.To, to.err)
	}
	if o.KeepOffsets && from.err != nil {
		return result, diag.Note(y.noLevel(record, result.From, from.err), "its offsets are measured from the standard of its present level")
	}
	values := map[string]value{y.LevelField(): numberValue(result.To)}
	for _, t := range to.targets {
		if field := record.Field(t.Name); field != nil && o.KeepOffsets {
			values[t.Name], err = carried(field, from.target(t.Name), t)
		} else if field != nil {
			values[t.Name] = t.value
		}
		if err != nil {
			return result, err
		}
		if field := record.Field(t.Name); whole && field != nil && field.Dice == nil && values[t.Name].rolled() {
			values[t.Name] = numberValue(math.Round(values[t.Name].mean)) // the layout has a plain number there
		}
	}
	if err := y.derive(record, values); err != nil {
		return result, err
	}
	for i := range record.Fields {
		field := &record.Fields[i]
		if fresh, ok := values[field.Name]; ok {
			if old, err := fieldValue(field); err != nil || !same(old, fresh) {
				result.Edits = append(result.Edits, Edit{field.Name, cmp.Or(old.text, field.Text), fresh.text})
			}
		}
	}
	return result, nil
}

// same reports whether writing b over a would change nothing that matters.
func same(a, b value) bool {
	fixed := !a.rolled() || a.dice != nil && (a.dice.Count < 1 || a.dice.Sides <= 1)
	return a.text == b.text || fixed && b.dice == nil && a.mean == b.mean
}

func (y *yardstick) noLevel(record *bestiary.Record, level float64, cause error) error {
	low, high := y.levels[0], y.levels[len(y.levels)-1]
	if low <= level && level <= high {
		return cause
	}
	return record.Span.Errorf("the standard has no level %s, only %s..%s", formula.Format(level), formula.Format(low), formula.Format(high))
}

// carried returns a field's value at another level, as far from the standard there as it is now.
func carried(field *bestiary.Field, from *target, to target) (value, error) {
	own, err := fieldValue(field)
	switch {
	case err != nil || from.text == to.text:
		return own, err
	case own.mean == from.mean:
		return to.value, nil
	}
	mean := to.mean + own.mean - from.mean
	if to.Offset == rules.Multiply && from.mean != 0 {
		mean = to.mean * own.mean / from.mean
	}
	if len(field.Dice) < 2 {
		return to.shifted(mean)
	}
	// Of "2d6+4 slashing plus 1d6 fire" the first term takes the change, and the others stay.
	first, err := to.shifted(mean - (own.mean - meanOf(field.Dice[0])))
	if err != nil || first.dice == nil {
		return to.shifted(mean)
	}
	terms := slices.Clone(field.Dice)
	terms[0] = *first.dice
	terms[0].Type = field.Dice[0].Type
	return value{text: bestiary.Phrase(terms), mean: mean}, nil
}

// derive adds the fields that follow from a record's new values. The stats that the standard
// locks, such as gold, are worked out by its formulas rather than read from the record. Worn gear has its own worth, so it does not count.
func (y *yardstick) derive(record *bestiary.Record, values map[string]value) error {
	if !slices.ContainsFunc(y.Fields, func(f rules.StandardField) bool { return f.Derive != nil }) {
		return nil
	}
	var changes []bestiary.Change
	for name, v := range values {
		changes = append(changes, bestiary.Change{Field: name, Value: v.text})
	}
	creature, err := y.rules.RecordCreature(y.withoutGear(record.With(changes)).ForRules(), rules.Spec{})
	if err != nil {
		return err
	}
	for _, stat := range y.Standard.Stats {
		if _, locked := y.Standard.Locked[stat.Name]; locked && creature.Stat(stat.Name) != nil {
			creature.Stat(stat.Name).Formula = stat.Formula
		}
	}
	sheet, err := compile.NewSheet(y.rules, creature)
	for _, field := range y.Fields {
		if field.Derive != nil && err == nil {
			values[field.Name], err = evaluate(field.Derive, sheet)
		}
	}
	if err != nil {
		return diag.Note(err, "while deriving the fields of %s", record.Name)
	}
	return nil
}
