package bestiary

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/rules"
	"github.com/steelyard/steelyard/internal/table"
)

var typeNames = map[string]string{
	rules.SlotNumber: "a whole number", rules.SlotFlags: "flags (a number or letters)", rules.SlotWord: "a word",
	rules.SlotDice: "dice with a bonus, such as 2d6+0", rules.SlotRoll: "dice or a whole number",
	rules.SlotRemoval: "the name of some flags, and those to remove", rules.SlotSkip: "a value",
}

func (s *slot) label() string { return cmp.Or(s.Name, "next value") }

func (s *slot) expected() string {
	if s.Type == rules.SlotChoice {
		_, choices, _ := strings.Cut(s.Span.Text(), "=")
		return strings.ReplaceAll(choices, "|", " or ")
	}
	return typeNames[s.Type]
}

func (s *slot) allows(word string) bool { return slices.Contains(s.Choices, strings.ToLower(word)) }

func numberField(name string, value int64, at diag.Span) Field {
	return Field{Name: name, Text: strconv.FormatInt(value, 10), Span: at}
}

func (f *Field) bits() int64 {
	bits, _ := strconv.ParseInt(f.Text, 10, 64)
	return bits
}

func (f *Field) addFlags(more int64) { f.Text = strconv.FormatInt(f.bits()|more, 10) }

// readValue adds the field, or fields, that the line's next word gives.
func (d *draft) readValue(s *scanner, slot *slot) *Problem {
	token := s.tokenOnLine()
	text, before := token.Text(), len(d.fields)
	switch {
	case text == "":
		return fatal(Broken, token, "this line ends before the %s's %s, %s", d.noun, slot.label(), slot.expected()).about(slot.Name)
	case text[0] != '#' && d.parse(s, slot, token):
		if slot.Name == "" && slot.Type != rules.SlotRemoval {
			d.fields = d.fields[:before]
		}
		return nil
	case strings.HasSuffix(s.source.Span(token.Start, max(token.End, s.restOfLine().End)).Text(), "~"):
		return d.oneMoreString(token, slot)
	case slot.Type == rules.SlotChoice:
		return problem(Layout, token, "the %s's %s must be %s, not %.40q", d.noun, slot.label(), slot.expected(), text).about(slot.Name)
	}
	return fatal(Broken, token, "the %s's %s must be %s, not %.40q", d.noun, slot.label(), slot.expected(), text).about(slot.Name)
}

func (d *draft) oneMoreString(at diag.Span, slot *slot) *Problem {
	return problem(Layout, at, "here is one more string, where the layout has the %s's %s", d.noun, slot.label())
}

func (d *draft) parse(s *scanner, slot *slot, token diag.Span) bool {
	text := token.Text()
	switch slot.Type {
	case rules.SlotSkip:
		return !strings.HasSuffix(text, "~")
	case rules.SlotWord:
		d.addWord(slot, text, token)
		return true
	case rules.SlotChoice:
		d.fields = append(d.fields, wordOrNumber(slot.Name, lowerWord(text), token))
		return slot.allows(text)
	case rules.SlotDice:
		return d.readDice(slot, token)
	case rules.SlotRoll:
		return d.readRoll(slot, token)
	case rules.SlotRemoval:
		return d.removeFlags(text, s.tokenOnLine())
	case rules.SlotFlags:
		bits, ok := d.flagBits(text)
		field := numberField(slot.Name, bits, token)
		field.flags = true
		d.fields = append(d.fields, field)
		return ok
	}
	value, ok := integer(text)
	if !ok && d.format == ROM {
		value, ok = sum(text, integer)
	}
	if ok {
		field := numberField(slot.Name, value, token)
		field.slot = slot
		d.fields = append(d.fields, field)
		d.note(slot.overflow(value, token))
	}
	return ok
}

func wordOrNumber(name, text string, at diag.Span) Field {
	if number, ok := integer(text); ok {
		return numberField(name, number, at)
	}
	return Field{Name: name, Text: strings.ToValidUTF8(text, "\uFFFD"), Word: true, Span: at}
}

func lowerWord(text string) string {
	return strings.ToLower(strings.ToValidUTF8(strings.Trim(text, `'"`), "\uFFFD"))
}

func (d *draft) addWord(slot *slot, text string, at diag.Span) {
	word := lowerWord(text)
	d.fields = append(d.fields, Field{Name: slot.Name, Text: word, Word: true, Span: at})
	if slot.Table == nil || slot.Table.Data == nil {
		return
	}
	data := slot.Table.Data
	key := data.Index(slot.Table.Keys[0])
	// As in the servers, a word may be cut short, and one that is not known means the first row.
	row := max(0, slices.IndexFunc(data.Rows, func(row table.Row) bool {
		name := row.Cells[key].Text
		return len(word) <= len(name) && strings.EqualFold(name[:len(word)], word)
	}))
	for i, cell := range data.Rows[row].Cells {
		if i != key && cell.Text != "" {
			d.looked = append(d.looked, lookedUp{slot.Name, data.Columns[i].Name, cell})
		}
	}
}

// A lookedUp cell is from the row of a table that one of a record's words names.
type lookedUp struct {
	word, column string
	cell         table.Cell
}

// addLookedUp adds each cell to the flags of its column's name, or else makes a field of it, such as attack_blow.
func (d *draft) addLookedUp() {
	for _, found := range d.looked {
		if field := d.field(found.column); field != nil && field.flags {
			bits, _ := d.flagBits(found.cell.Text)
			field.addFlags(bits)
		} else {
			d.fields = append(d.fields, wordOrNumber(found.word+"_"+found.column, found.cell.Text, found.cell.Span))
		}
	}
	d.looked = d.looked[:0]
}

// sum reads ROM's 2|64.
func sum(text string, read func(string) (int64, bool)) (total int64, ok bool) {
	for part := range strings.SplitSeq(text, "|") {
		value, ok := read(part)
		if !ok {
			return 0, false
		}
		total += value
	}
	return total, true
}

func (d *draft) flagBits(text string) (int64, bool) {
	if d.format == ROM {
		return sum(text, func(part string) (int64, bool) { return flagBits(part, 'A', 'a') })
	}
	return flagBits(text, 'a', 'A')
}

// flagBits reads a number, or letters that count from first (bit 0) and second (bit 26).
func flagBits(text string, first, second byte) (bits int64, ok bool) {
	if value, err := strconv.ParseInt(text, 10, 64); err == nil || isDigits(text) {
		if err != nil {
			unsigned, _ := strconv.ParseUint(text, 10, 64)
			value = int64(unsigned)
		}
		if -1<<31 <= value && value < 0 {
			return int64(uint32(value)), true // bit 31, written by a server with signed flags
		}
		return value & (1<<53 - 1), true // as many as a formula holds exactly
	}
	for _, letter := range []byte(text) {
		switch {
		case letter-first < 26:
			bits |= 1 << (letter - first)
		case letter-second < 26:
			bits |= 1 << (26 + letter - second)
		default:
			return 0, false
		}
	}
	return bits, text != ""
}

func isDigits(text string) bool {
	return text != "" && len(text) <= 20 && strings.Trim(text, "0123456789") == ""
}

// removeFlags takes flags from the field whose name starts as which does. They are also kept apart.
func (d *draft) removeFlags(which string, flags diag.Span) bool {
	removed, ok := d.flagBits(flags.Text())
	start := strings.ToLower(which[:min(3, len(which))])
	if i := slices.IndexFunc(d.fields, func(f Field) bool { return f.flags && strings.HasPrefix(f.Name, start) }); i >= 0 && ok {
		field := &d.fields[i]
		field.Text = strconv.FormatInt(field.bits()&^removed, 10)
		if earlier := d.field(field.Name + "_removed"); earlier != nil {
			removed |= earlier.bits()
		}
		d.fields = append(d.fields, numberField(field.Name+"_removed", removed, flags))
	}
	return ok
}

// diceParts splits dice with a bonus into their three numbers. The span of the last includes its sign.
func diceParts(token diag.Span) (values [3]int64, spans [3]diag.Span, ok bool) {
	text := token.Text()
	letter := strings.IndexAny(text, "dD")
	if letter < 0 || letter+2 > len(text) {
		return values, spans, false
	}
	sign := letter + 2 + strings.IndexAny(text[letter+2:], "+-")
	if sign < letter+2 {
		return values, spans, false
	}
	for i, ends := range [...][2]int{{0, letter}, {letter + 1, sign}, {sign + 1, len(text)}} {
		spans[i] = token.Source.Span(token.Start+ends[0], token.Start+ends[1])
		if values[i], ok = integer(spans[i].Text()); !ok {
			return values, spans, false
		}
	}
	spans[2].Start-- // a rewrite must replace a wrong sign too
	return values, spans, true
}

// readDice adds the roll and its parts: for hp, also hp_count, hp_sides and hp_bonus.
func (d *draft) readDice(s *slot, token diag.Span) bool {
	values, spans, ok := diceParts(token)
	if !ok {
		return false
	}
	text, dice, bonus := token.Text(), spans[0].To(spans[1]).Text(), spans[2].Text()
	switch {
	case bonus[0] == '-' && d.format == ROM:
		d.note(problem(Syntax, token, "the server loads %s as a bonus of +%d; a penalty is written %s+%s", text, values[2], dice, bonus))
	case bonus[0] == '-':
		d.note(fatal(Syntax, token, "%s stops the server's boot; a penalty is written %s+%s", text, dice, bonus))
		values[2] = -values[2]
	case strings.Contains(dice, "D") && d.format != ROM:
		d.note(fatal(Syntax, token, "%s stops the server's boot; write it with a small d", text))
	}
	d.addRoll(s, Dice{Count: values[0], Sides: values[1], Bonus: values[2]}, token)
	for i, part := range s.parts {
		field := numberField(part.Name, values[i], spans[i])
		field.slot = part
		d.fields = append(d.fields, field)
	}
	return true
}

var anyRoll = regexp.MustCompile(`^(?:(\d{1,9})[dD](\d{1,9}))?(?:(?:^|\+)(-?\d{1,15})|(-\d{1,15}))?$`)

// readRoll reads 2d6+1, 2d6-1, 2d6 or 7.
func (d *draft) readRoll(s *slot, token diag.Span) bool {
	found := anyRoll.FindStringSubmatch(token.Text())
	if found == nil {
		return false
	}
	var values [3]int64
	for i, text := range [...]string{found[1], found[2], found[3] + found[4]} {
		values[i], _ = integer(text)
		d.fields = append(d.fields, numberField(s.parts[i].Name, values[i], token))
	}
	d.addRoll(s, Dice{Count: values[0], Sides: values[1], Bonus: values[2]}, token)
	return true
}

func (d *draft) addRoll(s *slot, rolled Dice, at diag.Span) {
	d.note(s.diceOverflow(rolled, at))
	d.fields = append(d.fields, Field{Name: s.Name, Text: rolled.String(), Dice: []Dice{rolled}, Span: at, slot: s})
	if s.Name == "damage" {
		d.fields = append(d.fields, diceField("damage_dice", rolled, at))
	}
}

// diceField is a field of the dice without their bonus.
func diceField(name string, d Dice, at diag.Span) Field {
	d.Bonus = 0
	return Field{Name: name, Text: strings.TrimSuffix(d.String(), "+0"), Dice: []Dice{d}, Span: at}
}
