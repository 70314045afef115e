package scaffold

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/steelyard/steelyard/internal/bestiary"
)

var (
	listEntry   = regexp.MustCompile(`^(.*?)_\d+(_.+)$`)
	sidesColumn = regexp.MustCompile(`^(.+?)(_(dice|die)_(sides|size|faces)|_sides|_die)$`)
	laterEntry  = regexp.MustCompile(`_([2-9]|\d\d+)(_|$)`)
)

// joinLists lets one column speak for each value that the entries of a list in JSON have. Where some
// creatures' first entries lack it, as a first action may be no attack, it makes one of the first that has it.
func (s *sheet) joinLists() {
	const mostJoined = 4
	var names []string
	lists := map[string][]*column{}
	for _, c := range s.columns {
		if parts := listEntry.FindStringSubmatch(c.name); parts != nil && c.isValued() && c.runs == 0 && c.isReadable() {
			name := parts[1] + parts[2]
			if c.later = laterEntry.MatchString(parts[2]); c.later { // of a list within the entry
				continue
			}
			if lists[name] == nil {
				names = append(names, name)
			}
			lists[name] = append(lists[name], c)
		}
	}
	for _, name := range names {
		entries := lists[name]
		slices.SortFunc(entries, func(a, b *column) int { return cmp.Or(len(a.name)-len(b.name), cmp.Compare(a.name, b.name)) })
		for _, c := range entries[1:] {
			c.later = true
		}
		// An entry is needed if some creature has it and none before it.
		var needed []*column
		for _, record := range s.Records {
			if i := slices.IndexFunc(entries, func(c *column) bool { return record.Field(c.name) != nil }); i >= len(needed) && i < mostJoined {
				needed = entries[:i+1]
			}
		}
		if len(needed) > 1 && s.column(name) == nil {
			s.join(name, needed, false)
		}
	}
}

// joinDice makes one column of dice whose count, sides and bonus have one each.
func (s *sheet) joinDice() {
	for _, sides := range s.free((*column).isFlat) {
		found := sidesColumn.FindStringSubmatch(sides.name)
		if found == nil {
			continue
		}
		stem := found[1]
		sibling := func(endings string) []*column {
			for ending := range strings.FieldsSeq(endings) {
				if c := s.column(stem + "_" + ending); c != nil && c.isFlat() && c.isReadable() {
					return []*column{c}
				}
			}
			return nil
		}
		name := stem
		if s.column(name) != nil {
			name += "_roll"
		}
		if count := sibling("dice count num number dice_count dice_num num_dice"); count != nil && s.column(name) == nil {
			s.join(name, slices.Concat(count, []*column{sides}, sibling("bonus plus mod modifier dice_bonus")), true)
		}
	}
}

func (s *sheet) join(name string, parts []*column, isDice bool) {
	(&column{name: name, parts: parts, isDice: isDice}).fill(s.Records)
	joined := survey(name, s.Records)
	joined.parts, joined.isDice = parts, isDice
	for _, part := range parts {
		part.later = true
	}
	s.columns = append(s.columns, joined)
}

// read returns the formula that takes the column from a record.
func (c *column) read() string {
	if c.parts == nil {
		return "record." + c.name
	}
	if c.isDice {
		read := "(" + c.parts[0].read() + ")d(" + c.parts[1].read() + ")"
		for _, bonus := range c.parts[2:] {
			read += fmt.Sprintf(" + if(record.has.%s, %s, 0)", bonus.name, bonus.read())
		}
		return read
	}
	read := c.parts[len(c.parts)-1].read()
	for _, earlier := range slices.Backward(c.parts[:len(c.parts)-1]) {
		read = fmt.Sprintf("if(record.has.%s, %s, %s)", earlier.name, earlier.read(), read)
	}
	return read
}

// fill gives records the field of a column that stands for others.
func (c *column) fill(records []*bestiary.Record) {
	for _, record := range records {
		if c.isDice {
			count, counted := meanOf(record, c.parts[0])
			sides, sided := meanOf(record, c.parts[1])
			dice := bestiary.Dice{Count: int64(count), Sides: int64(sides)}
			for _, part := range c.parts[2:] {
				bonus, _ := meanOf(record, part)
				dice.Bonus = int64(bonus)
			}
			if counted && sided {
				record.Fields = append(record.Fields, bestiary.Field{Name: c.name, Text: dice.String(), Dice: []bestiary.Dice{dice}})
			}
		} else if i := slices.IndexFunc(c.parts, func(entry *column) bool { return record.Field(entry.name) != nil }); i >= 0 {
			field := *record.Field(c.parts[i].name)
			field.Name = c.name
			record.Fields = append(record.Fields, field)
		}
	}
}

// last returns the column whose default serves for this one.
func (c *column) last() *column {
	if c.parts == nil || c.isDice {
		return c
	}
	return c.parts[len(c.parts)-1]
}
