package scaffold

import (
	"cmp"
	"regexp"
	"slices"

	"github.com/steelyard/steelyard/internal/bestiary"
)

var (
	listEntry  = regexp.MustCompile(`^(.*?)_\d+(_.+)$`)
	laterEntry = regexp.MustCompile(`_([2-9]|\d\d+)(_|$)`)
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
			(&column{name: name, firstOf: needed}).fill(s.Records)
			joined := survey(name, s.Records)
			joined.firstOf, entries[0].later = needed, true
			s.columns = append(s.columns, joined)
		}
	}
}

// fill gives records the field of a column that stands for others.
func (c *column) fill(records []*bestiary.Record) {
	for _, record := range records {
		if i := slices.IndexFunc(c.firstOf, func(entry *column) bool { return record.Field(entry.name) != nil }); i >= 0 {
			field := *record.Field(c.firstOf[i].name)
			field.Name = c.name
			record.Fields = append(record.Fields, field)
		}
	}
}

// last returns the column whose default serves for this one.
func (c *column) last() *column {
	if c.firstOf == nil {
		return c
	}
	return c.firstOf[len(c.firstOf)-1]
}
