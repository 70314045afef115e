package bestiary

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/rules"
)

// A draft is a record being read by a layout. Nothing of it is kept unless all of it reads.
type draft struct {
	*recordLayout
	format Format
	tilde  tildeRule

	fields         []Field
	problems       []*Problem
	strings        []diag.Span
	keywords, name diag.Span
	looked         []lookedUp
	extra          *Problem       // about the first value past the end of a line's pattern
	wrapped        *Problem       // why it could not be read line for line, if it could not
	added          map[string]int // the places in fields of what entries and keys have given
}

func (d *draft) reset() {
	*d = draft{recordLayout: d.recordLayout, format: d.format, tilde: d.tilde, fields: d.fields[:0], strings: d.strings[:0]}
}

func (d *draft) note(p *Problem) {
	if p != nil {
		d.problems = append(d.problems, p)
	}
}

func (d *draft) field(name string) *Field { return fieldIn(d.fields, name) }

// readParts reads the lines that every record has: line for line, or else as values that wrap across lines.
func (d *draft) readParts(s *scanner) *Problem {
	start := s.at
	failure := d.readEachPart(s, false)
	if failure == nil && d.format == ROM {
		failure = d.extra // its server reads value after value, so one more moves all the rest
	}
	if failure != nil {
		texts := slices.Clone(d.strings)
		s.rewind(start)
		// With lines gone, only the count shows that no value slipped.
		if d.readEachPart(s, true) != nil || s.tokenOnLine().Text() != "" {
			d.strings = texts
			return failure
		}
		d.wrapped = failure
	}
	d.addLookedUp()
	for _, roll := range d.joined {
		d.join(roll)
	}
	for _, name := range d.counts {
		d.fields = append(d.fields, numberField(name, 0, s.source.Span(start, start)))
	}
	return nil
}

func (d *draft) readEachPart(s *scanner, wrap bool) *Problem {
	d.reset()
	for _, alternatives := range d.parts {
		if p := d.readAlternatives(s, alternatives, wrap); p != nil {
			return p
		}
	}
	return nil
}

// readAlternatives takes the first pattern that fits with nothing left over, or else the first that fits.
// One that starts with a choice is the only one for a line that starts so.
func (d *draft) readAlternatives(s *scanner, alternatives []*pattern, wrap bool) (failure *Problem) {
	if len(alternatives) == 1 {
		return d.readPattern(s, alternatives[0], wrap, true)
	}
	start, before, line := s.at, *d, s.peekLine()
	words := within(line)
	first, width := words.token(), len(strings.Fields(line.Text()))
	var loose *pattern
	nearest := 0
	for _, p := range alternatives {
		chosen := p.slots[0].Type == rules.SlotChoice
		if chosen && !p.slots[0].allows(first.Text()) && p != alternatives[len(alternatives)-1] {
			continue
		}
		s.rewind(start)
		*d = before
		d.extra = nil
		misfit := d.readPattern(s, p, wrap, true)
		if misfit == nil && d.extra == nil || chosen && p.slots[0].allows(first.Text()) {
			d.extra = cmp.Or(before.extra, d.extra)
			return misfit
		}
		if off := max(p.width-width, width-p.width); misfit != nil && (failure == nil || off < nearest) {
			failure, nearest = misfit, off
		} else if misfit == nil && loose == nil {
			loose = p
		}
	}
	if loose == nil {
		return failure
	}
	s.rewind(start)
	*d = before
	return d.readPattern(s, loose, wrap, true)
}

// readPattern reads one pattern's values. newLine says that they start on the next line rather than go on with this one.
func (d *draft) readPattern(s *scanner, p *pattern, wrap, newLine bool) *Problem {
	endLine := func() {
		if !newLine && !wrap {
			if extra := s.restOfLine(); extra.Text() != "" && extra.Text()[0] != '*' && d.extra == nil {
				d.extra = fatal(Broken, extra, "this line has more values than the layout's").about(p.Name)
				d.extra.pattern = p
			}
		}
		newLine = true
	}
	for _, slot := range p.slots {
		var failure *Problem
		switch {
		case slot.Type == rules.SlotBreak:
			endLine()
		case slot.Type == rules.SlotRest:
			if !newLine {
				s.restOfLine()
			}
			newLine = true
		case slot.Type == rules.SlotCount:
			count := d.field(slot.Name)
			before, _ := integer(count.Text)
			count.Text = strconv.FormatInt(before+1, 10)
		case slot.String:
			failure, newLine = d.readString(s, slot), true
		case newLine && s.peekLine().Text() == "":
			failure = fatal(CutOff, s.end(), "the file ends in the middle of this %s, before its %s", d.noun, slot.label())
		case newLine && slot.Type == rules.SlotFlags && !wrap && p.isPlain && strings.HasSuffix(s.peekLine().Text(), "~"):
			failure = d.oneMoreString(s.peekLine(), slot) // its words would pass for flags
		default:
			if wrap {
				s.skipSpace()
			}
			failure, newLine = d.readValue(s, slot), false
		}
		if failure != nil {
			failure.pattern = p
			return failure
		}
	}
	endLine()
	return nil
}

func (d *draft) readString(s *scanner, slot *slot) *Problem {
	text, closed := s.string(d.tilde)
	if !closed {
		return fatal(CutOff, s.end(), "the file ends before the ~ that closes one of its strings")
	}
	d.strings = append(d.strings, text)
	severalLines := strings.ContainsAny(strings.TrimSpace(text.Text()), "\r\n")
	switch {
	case len(d.strings) == 1 && severalLines && text.Text()[0] == '#':
		return fatal(Broken, text, "the next %s starts where its %s should be", d.noun, slot.label())
	case strings.Contains(text.Text(), "\n#") && swallowsMob(text):
		return fatal(Broken, text, "this string runs on into the next mob")
	case slot.Type == rules.SlotWord && severalLines:
		return fatal(Broken, text, "its %s must be here, closed by ~", slot.label()).about(slot.Name)
	case slot.Type == rules.SlotWord:
		d.addWord(slot, strings.Join(strings.Fields(text.Text()), " "), text)
	}
	switch slot.Name {
	case "keywords":
		d.keywords = text
	case "name":
		d.name = text
	}
	return nil
}

// maxEntries is the most fields that a record's entries and keys may give.
const maxEntries = 10_000

// readEntry reads the entry that starts a line, if the layout has one with that first word.
func (d *draft) readEntry(s *scanner, line diag.Span) (known bool, failure *Problem) {
	words := within(line)
	p := d.entries[words.token().Text()]
	if p == nil {
		return false, nil
	}
	first := len(d.fields)
	s.at = words.at
	if failure = d.readPattern(s, p, true, false); failure != nil {
		return true, failure
	}
	d.addLookedUp()
	given := slices.Clone(d.fields[first:])
	d.fields = d.fields[:first]
	for _, field := range given {
		before, after, isKeyed := strings.Cut(field.Name, "{")
		if key, rest, _ := strings.Cut(after, "}"); isKeyed && fieldIn(given, key) != nil {
			field.Name = before + strings.ReplaceAll(fieldIn(given, key).Text, "-", "minus_") + rest
		}
		d.add(field, isKeyed)
	}
	return true, nil
}

// add keeps a field of an entry or a key. One that comes again replaces the first or, if it adds up, is added to it.
func (d *draft) add(field Field, addsUp bool) {
	at, repeated := d.added[field.Name]
	switch {
	case repeated && addsUp:
		earlier, _ := integer(d.fields[at].Text)
		value, _ := integer(field.Text)
		if field.flags {
			d.fields[at].addFlags(value)
		} else {
			d.fields[at] = numberField(field.Name, earlier+value, field.Span)
		}
	case repeated:
		d.fields[at] = field
	case len(d.added) < maxEntries:
		if d.added == nil {
			d.added = map[string]int{}
		}
		d.added[field.Name], d.fields = len(d.fields), append(d.fields, field)
	case !slices.ContainsFunc(d.problems, func(p *Problem) bool { return p.Kind == Layout }):
		d.note(problem(Layout, field.Span, "this %s is past the limit of %d keys and entries, so the rest are skipped", d.noun, maxEntries))
	}
}

// join adds a roll whose numbers were read as values of their own.
func (d *draft) join(roll *slot) {
	var values [3]int64
	for i, part := range roll.parts {
		if field := d.field(part.Name); field != nil {
			values[i], _ = integer(field.Text)
		}
	}
	if count := d.field(roll.parts[0].Name); count != nil && d.field(roll.Name) == nil {
		d.addRoll(roll, Dice{Count: values[0], Sides: values[1], Bonus: values[2]}, count.Span)
	}
}
