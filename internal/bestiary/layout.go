package bestiary

import (
	"math"
	"strconv"
	"strings"

	"github.com/steelyard/steelyard/internal/diag"
)

// A slot is one value in a record's layout.
type slot struct {
	name        string
	shape       shape
	least, most int64    // what the stock server can hold
	parts       [3]*slot // of dice: count, sides, bonus
}

type shape int

const (
	wholeNumber shape = iota
	circleFlags       // a number, or letters from a
	romFlags          // sums of numbers, or of letters from A
	dice
	bonus // the last number of dice
	word
)

var shapeNames = map[shape]string{
	wholeNumber: "a whole number", circleFlags: "flags (a number or letters)", romFlags: "flags (a number or letters)",
	dice: "dice with a bonus, such as 2d6+0", word: "a word",
}

func number(name string, bits int) *slot {
	return &slot{name: name, least: -1 << (bits - 1), most: 1<<(bits-1) - 1}
}

// tenths is an armour class, which servers multiply by ten into 16 bits.
func tenths(name string) *slot {
	return &slot{name: name, least: math.MinInt16 / 10, most: math.MaxInt16 / 10}
}

// roll is dice whose three numbers each have some bits, and whose highest roll is at most most.
func roll(name string, bits int, most int64) *slot {
	parts := [3]*slot{number(name+"_count", bits), number(name+"_sides", bits), number(name+"_bonus", bits)}
	parts[0].least, parts[1].least, parts[2].shape = 0, 0, bonus
	return &slot{name: name, shape: dice, most: most, parts: parts}
}

func each(s shape, names ...string) (slots []*slot) {
	for _, name := range names {
		slots = append(slots, &slot{name: name, shape: s})
	}
	return slots
}

// overflow returns a problem if the server cannot hold a number here.
func (s *slot) overflow(value int64, at diag.Span) *Problem {
	if s.least <= value && value <= s.most {
		return nil
	}
	return problem(Overflow, at, "%s %d does not fit the server's field, which holds %d to %d", s.name, value, s.least, s.most)
}

func (s *slot) diceOverflow(d Dice, at diag.Span) *Problem {
	for i, value := range [...]int64{d.Count, d.Sides, d.Bonus} {
		if p := s.parts[i].overflow(value, at); p != nil {
			return p
		}
	}
	if highest := d.Count*d.Sides + d.Bonus; highest > s.most {
		return problem(Overflow, at, "%s %s can roll %d, but the server's field holds at most %d", s.name, d, highest, s.most)
	}
	return nil
}

// A draft is a record being read. Nothing of it is kept unless all of it reads.
type draft struct {
	format   Format
	fields   []Field
	problems []*Problem
	extra    diag.Span // the first value past the end of a line's layout
}

func (d *draft) reset() { *d = draft{format: d.format, fields: d.fields[:0]} }

func (d *draft) note(p *Problem) {
	if p != nil {
		d.problems = append(d.problems, p)
	}
}

func numberField(name string, value int64, at diag.Span) Field {
	return Field{Name: name, Text: strconv.FormatInt(value, 10), Span: at}
}

// readLines reads a layout, line for line or else as values that wrap across lines.
func (d *draft) readLines(s *scanner, layout [][]*slot) (wrapped bool, failure *Problem) {
	start, before := s.at, *d
	if failure = d.readByLine(s, layout); failure == nil {
		return false, nil
	}
	s.rewind(start)
	*d = before
	for _, slots := range layout {
		for _, slot := range slots {
			if d.read(slot, s.token()) != nil {
				return false, failure
			}
		}
	}
	// With lines gone, only the count shows that no value slipped.
	if s.restOfLine().Text() != "" {
		return false, failure
	}
	return true, nil
}

func (d *draft) readByLine(s *scanner, layout [][]*slot) *Problem {
	for _, slots := range layout {
		line := s.line()
		if line.Text() == "" {
			return fatal(CutOff, s.end(), "the file ends in the middle of a mob, before its %s", slots[0].name)
		}
		words := within(line)
		for _, slot := range slots {
			if p := d.read(slot, words.token()); p != nil {
				return p
			}
		}
		if extra := words.token(); extra.Text() != "" && d.extra.Source == nil {
			d.extra = extra
		}
	}
	return nil
}

// read adds the field, or fields, that a token gives.
func (d *draft) read(s *slot, token diag.Span) *Problem {
	var value int64
	text, ok := token.Text(), false
	switch s.shape {
	case dice:
		if d.readDice(s, token) {
			return nil
		}
	case word:
		if text != "" && text[0] != '#' {
			d.fields = append(d.fields, Field{Name: s.name, Text: lowerWord(text), Word: true, Span: token})
			return nil
		}
	case circleFlags:
		value, ok = flagBits(text, 'a', 'A')
	case romFlags:
		value, ok = romFlagBits(text)
	default:
		if value, ok = integer(text); !ok && d.format == ROM {
			value, ok = sum(text, integer)
		}
	}
	if text == "" {
		return fatal(Broken, token, "this line ends before the mob's %s, %s", s.name, shapeNames[s.shape])
	} else if !ok {
		return fatal(Broken, token, "the mob's %s must be %s, not %.40q", s.name, shapeNames[s.shape], text)
	}
	field := numberField(s.name, value, token)
	if s.shape == wholeNumber {
		field.slot = s
		d.note(s.overflow(value, token))
	}
	d.fields = append(d.fields, field)
	return nil
}

func lowerWord(text string) string {
	return strings.ToLower(strings.ToValidUTF8(strings.Trim(text, `'"`), "\uFFFD"))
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

func romFlagBits(text string) (int64, bool) {
	return sum(text, func(part string) (int64, bool) { return flagBits(part, 'A', 'a') })
}

// flagBits reads a number, or letters that count from first (bit 0) and second (bit 26).
func flagBits(text string, first, second byte) (bits int64, ok bool) {
	if value, ok := integer(text); ok {
		if value < 0 {
			value = int64(uint32(value)) // bit 31, written by a server with signed flags
		}
		return value, true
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

// readDice adds the roll and its parts: for hp, also hp_count, hp_sides and hp_bonus.
func (d *draft) readDice(s *slot, token diag.Span) bool {
	text := token.Text()
	letter := strings.IndexAny(text, "dD")
	if letter < 0 || letter+2 > len(text) {
		return false
	}
	sign := letter + 2 + strings.IndexAny(text[letter+2:], "+-")
	if sign < letter+2 {
		return false
	}
	var values [3]int64
	var spans [3]diag.Span
	for i, ends := range [...][2]int{{0, letter}, {letter + 1, sign}, {sign + 1, len(text)}} {
		var ok bool
		spans[i] = token.Source.Span(token.Start+ends[0], token.Start+ends[1])
		if values[i], ok = integer(spans[i].Text()); !ok {
			return false
		}
	}
	spans[2].Start-- // a rewrite must replace a wrong sign too
	switch {
	case text[sign] == '-' && d.format == ROM:
		d.note(problem(Syntax, token, "the server loads %s as a bonus of +%d; a penalty is written %s+%s", text, values[2], text[:sign], text[sign:]))
	case text[sign] == '-':
		d.note(fatal(Syntax, token, "%s stops the server's boot; a penalty is written %s+%s", text, text[:sign], text[sign:]))
		values[2] = -values[2]
	case text[letter] == 'D' && d.format != ROM:
		d.note(fatal(Syntax, token, "%s stops the server's boot; write it with a small d", text))
	}
	rolled := Dice{Count: values[0], Sides: values[1], Bonus: values[2]}
	d.note(s.diceOverflow(rolled, token))
	whole := Field{Name: s.name, Text: rolled.String(), Dice: []Dice{rolled}, Span: token, slot: s}
	d.fields = append(d.fields, whole)
	for i, part := range s.parts {
		field := numberField(part.name, values[i], spans[i])
		field.slot = part
		d.fields = append(d.fields, field)
	}
	if s.name == "damage" {
		d.fields = append(d.fields, diceField("damage_dice", rolled, spans[0].To(spans[1])))
	}
	return true
}

// diceField is a field of the dice without their bonus.
func diceField(name string, d Dice, at diag.Span) Field {
	d.Bonus = 0
	return Field{Name: name, Text: strings.TrimSuffix(d.String(), "+0"), Dice: []Dice{d}, Span: at}
}
