package bestiary

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/rules"
	"github.com/steelyard/steelyard/internal/textfile"
)

// A Change is a new value for a field: a number, or dice such as 2d6-1.
type Change struct {
	Record *Record
	Field  string
	Value  string
}

// A Rewritten file is ready for textfile.Replace(Path, Old, New).
type Rewritten struct {
	Path     string
	Old, New []byte

	before, after string
}

// Diff returns the change as a unified diff. For a workbook, its lines are the sheet's rows.
func (r Rewritten) Diff() string { return textfile.Diff(r.Path, r.before, r.after) }

// Rewrite returns the files that the changes alter, with only those values replaced.
// It writes nothing. If any value cannot be held, it returns every such error and no file.
func (b *Bestiary) Rewrite(changes []Change) ([]Rewritten, error) {
	var records []*Record
	byRecord := map[*Record][]Change{}
	for _, change := range changes {
		if byRecord[change.Record] == nil {
			records = append(records, change.Record)
		}
		byRecord[change.Record] = append(byRecord[change.Record], change)
	}
	editsOf := b.cellEdits
	if b.Format.IsWorld() {
		editsOf = mobEdits
	}
	var errs diag.List
	edits := map[*File][]textfile.Edit{}
	for _, record := range records {
		more, err := editsOf(record, byRecord[record])
		errs.Add(diag.Note(err, "while changing %s", record.Name))
		edits[record.File] = append(edits[record.File], more...)
	}
	if errs != nil {
		return nil, errs.Err()
	}
	var files []Rewritten
	for _, file := range b.Files {
		if len(edits[file]) == 0 {
			continue
		}
		text, err := textfile.Splice([]byte(file.source.Text), edits[file])
		if err != nil {
			return nil, err
		}
		data := text
		if b.Format == XLSX {
			data, err = b.sheet.rewrite(file, edits[file])
		} else if !b.Format.IsWorld() {
			data, err = textfile.Apply(file.Data, b.encoding, edits[file])
		}
		if err != nil {
			return nil, err
		}
		if !bytes.Equal(data, file.Data) {
			files = append(files, Rewritten{file.Path, file.Data, data, file.source.Text, string(text)})
		}
	}
	return files, nil
}

// With returns a copy of the record that has the changed values, as it would read once they were written.
func (r *Record) With(changes []Change) *Record {
	changed := *r
	changed.Fields = slices.Clone(r.Fields)
	set := func(name, text string, dice ...Dice) {
		if field := changed.Field(name); field != nil {
			field.Text, field.Dice, field.Word, field.Err, field.Notation = text, dice, false, nil, nil
		}
	}
	for _, change := range changes {
		terms := parseDice(change.Value)
		set(change.Field, change.Value, terms...)
		if field := r.Field(change.Field); field != nil && field.slot != nil && field.slot.parts != nil && len(terms) == 1 {
			for i, part := range [...]int64{terms[0].Count, terms[0].Sides, terms[0].Bonus} {
				set(field.slot.parts[i].Name, strconv.FormatInt(part, 10))
			}
			unbonused := diceField("", terms[0], field.Span)
			set(change.Field+diceSuffix, unbonused.Text, unbonused.Dice...)
		}
	}
	return &changed
}

// mobEdits turns a mob's changes into edits of single numbers, and checks what results.
func mobEdits(record *Record, changes []Change) ([]textfile.Edit, error) {
	values := map[string]int64{}
	for _, change := range changes {
		if err := setNumbers(values, record, change); err != nil {
			return nil, err
		}
	}
	var edits []textfile.Edit
	var errs diag.List
	for _, field := range record.Fields {
		var overflow *Problem
		if field.slot != nil && field.slot.parts != nil {
			if rolled := changedDice(field, values); rolled != field.Dice[0] {
				overflow = field.slot.diceOverflow(rolled, field.Span)
				if field.slot.Type == rules.SlotRoll {
					edits = append(edits, textfile.Edit{Span: field.Span, Text: spellRoll(rolled, field.Span.Text())})
				}
			}
		} else if value, changed := values[field.Name]; changed && field.slot != nil {
			text := strconv.FormatInt(value, 10)
			if text == field.Text && (!field.slot.signed || field.Span.Text()[0] == '+') {
				continue
			}
			if field.slot.signed {
				text = "+" + text // servers read a penalty only as 1d4+-1
			}
			edits, overflow = append(edits, textfile.Edit{Span: field.Span, Text: text}), field.slot.overflow(value, field.Span)
		}
		if overflow != nil && !slices.ContainsFunc(errs, func(e *diag.Error) bool { return e.Message == overflow.Message }) {
			errs.Add(overflow.Err())
		}
	}
	return edits, errs.Err()
}

func changedDice(field Field, values map[string]int64) Dice {
	rolled := field.Dice[0]
	for i, part := range [...]*int64{&rolled.Count, &rolled.Sides, &rolled.Bonus} {
		if value, changed := values[field.slot.parts[i].Name]; changed {
			*part = value
		}
	}
	return rolled
}

// spellRoll writes a roll in the manner of the one that it replaces, as far as that can hold it.
func spellRoll(d Dice, old string) string {
	text := fmt.Sprintf("%dd%d", d.Count, d.Sides)
	switch {
	case !strings.ContainsAny(old, "dD") && d.Sides == 1:
		return strconv.FormatInt(d.Count+d.Bonus, 10)
	case d.Bonus == 0 && !strings.Contains(old, "+"):
		return text
	case strings.Contains(old, "-") && !strings.Contains(old, "+-"):
		return fmt.Sprintf("%s%+d", text, d.Bonus)
	}
	return fmt.Sprintf("%s+%d", text, d.Bonus)
}

// setNumbers notes the whole numbers that a change sets, by field.
func setNumbers(values map[string]int64, record *Record, change Change) error {
	name, diceOnly := strings.CutSuffix(change.Field, "_dice")
	field := record.Field(name)
	if field == nil || field.slot == nil || diceOnly && field.Dice == nil {
		return record.Span.Errorf("this mob has no number named %s that can be changed", change.Field)
	}
	if field.slot.parts == nil {
		value, ok := integer(change.Value)
		if !ok {
			return field.Span.Errorf("%s must be a whole number, not %s", name, change.Value)
		}
		values[name] = value
		return nil
	}
	terms := parseDice(strings.Replace(change.Value, "+-", "-", 1))
	if len(terms) != 1 || diceOnly && terms[0].Bonus != 0 {
		return field.Span.Errorf("%s must be one roll of dice, such as %s, not %s", change.Field, record.Field(change.Field).Span.Text(), change.Value)
	}
	rolled := terms[0]
	if !strings.ContainsAny(change.Value, "dD") {
		rolled = Dice{Count: 1, Sides: 1, Bonus: rolled.Bonus - 1} // DikuMUD cannot roll a die of no sides
	}
	values[name+"_count"], values[name+"_sides"] = rolled.Count, rolled.Sides
	if !diceOnly {
		values[name+"_bonus"] = rolled.Bonus
	}
	return nil
}

func (b *Bestiary) cellEdits(record *Record, changes []Change) (edits []textfile.Edit, err error) {
	for _, change := range changes {
		field := record.Field(change.Field)
		if field == nil {
			return nil, record.Span.Errorf("this creature has no %s to change", change.Field)
		}
		if sameValue(field, change.Value) {
			continue
		}
		cell := *field.cell
		text, err := field.rewritten(change.Value)
		if err != nil {
			return nil, err
		}
		number, isNumber := numberIn(text)
		switch {
		case isNumber && (b.Format != JSON || cell.Typed) && b.Format != XLSX:
			text = b.table.Spell(cell, number)
		case b.Format == JSON:
			quoted, _ := json.Marshal(text) // a string always can be
			text = string(quoted)
		default:
			text = b.table.Quote(cell, text)
		}
		edits = append(edits, textfile.Edit{Span: cell.Span, Text: text})
	}
	return edits, nil
}

func sameValue(field *Field, value string) bool {
	old, wasNumber := numberIn(field.Text)
	if number, isNumber := numberIn(value); isNumber && wasNumber {
		return number == old
	}
	terms := parseDice(value)
	return value == field.Text || terms != nil && terms[0].Type == "" && formulaOf(terms) == field.Text
}

// numberIn reads a plain number, a percentage or a fraction.
func numberIn(text string) (float64, bool) {
	text, divisor, isFraction := strings.Cut(text, "/")
	if !plainNumber.MatchString(text) {
		return 0, false
	}
	if digits, percent := strings.CutSuffix(text, "%"); percent {
		text = digits + "e-2"
	}
	value, err := strconv.ParseFloat(text, 64)
	if !isFraction {
		return value, err == nil
	}
	by, ok := integer(divisor)
	return value / float64(by), err == nil && ok && by != 0
}
