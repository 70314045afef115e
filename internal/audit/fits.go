package audit

import (
	"bytes"
	"cmp"
	"io/fs"
	"slices"

	"github.com/steelyard/steelyard/internal/bestiary"
	"github.com/steelyard/steelyard/internal/compile"
	"github.com/steelyard/steelyard/internal/rules"
	"github.com/steelyard/steelyard/rulesets"
)

// A Fit is how closely a bestiary follows a ruleset's standard.
type Fit struct {
	Ruleset  string
	Matching int // records that match on every compared field
	fields   int // fields that match, to settle ties
}

// Fits returns the built-in rulesets that can read some records, best first. It holds no fights.
func Fits(records []*bestiary.Record) []Fit {
	var fits []Fit
	for _, name := range rulesets.Names() {
		text, _ := fs.ReadFile(rulesets.FS(), name+"/"+rulesets.Main)
		if !bytes.Contains(text, []byte("\nbestiary:")) {
			continue // loading it would take as long as a small audit
		}
		r, err := rules.Load(name, rules.Options{})
		if err != nil {
			continue
		}
		if y, err := newYardstick(r); err == nil && Reads(r, records) {
			fits = append(fits, y.fit(records))
		}
	}
	slices.SortStableFunc(fits, func(a, b Fit) int { return cmp.Or(b.Matching-a.Matching, b.fields-a.fields) })
	return fits
}

// Reads reports whether a ruleset can make creatures of some records.
func Reads(r *rules.Ruleset, records []*bestiary.Record) bool {
	// A ruleset for another game fails on every record, so a few are enough to tell.
	const tries = 20
	return slices.ContainsFunc(records[:min(tries, len(records))], func(record *bestiary.Record) bool {
		creature, err := r.RecordCreature(record.ForRules(), rules.Spec{})
		if err == nil {
			_, err = compile.NewSheet(r, creature)
		}
		return err == nil
	})
}

func (y *yardstick) fit(records []*bestiary.Record) (fit Fit) {
	fit.Ruleset = y.rules.Name
	for _, record := range records {
		fields, ok := y.compared(record)
		if !ok {
			continue
		}
		off := len(departures(fields))
		if fit.fields += len(fields) - off; off == 0 {
			fit.Matching++
		}
	}
	return fit
}

// Compare sets each field of each record beside the standard's, passing over records that have no standard. It holds no fights.
func Compare(r *rules.Ruleset, records []*bestiary.Record) (all []Comparison, err error) {
	y, err := newYardstick(r)
	if err != nil {
		return nil, err
	}
	for _, record := range records {
		fields, _ := y.compared(record)
		all = append(all, fields...)
	}
	return all, nil
}

func (y *yardstick) compared(record *bestiary.Record) (fields []Comparison, ok bool) {
	level, known := levelOf(record, y.LevelField())
	if !known {
		return nil, false
	}
	standard := y.scaleWhere(func(role *rules.Trait) bool { return y.wears(record, role) }).at(level)
	fields, err := standard.compare(record)
	return fields, standard.err == nil && err == nil
}

func (y *yardstick) wears(record *bestiary.Record, trait *rules.Trait) bool {
	return slices.ContainsFunc(y.With, func(w rules.Wearing) bool {
		if w.Trait != trait || w.When == nil {
			return w.Trait == trait
		}
		holds, _ := y.holds(w.When, record)
		return holds
	})
}

func levelOf(record *bestiary.Record, name string) (level float64, ok bool) {
	field := record.Field(name)
	if field == nil {
		return 0, false
	}
	v, err := fieldValue(field)
	return v.mean, err == nil
}
