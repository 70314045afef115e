package bestiary

import (
	"math"
	"slices"
	"strings"

	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/table"
)

var (
	circleHitPoints = roll("hp", 16, math.MaxInt16)
	circleLayout    = [][]*slot{
		// The server keeps 20 - thac0 in 8 bits.
		{number("level", 8), {name: "thac0", least: 20 - math.MaxInt8, most: 20 - math.MinInt8}, tenths("ac"), circleHitPoints, roll("damage", 8, math.MaxInt32)},
		{number("gold", 32), number("exp", 32)},
		{number("position", 32), number("default_position", 32), number("sex", 32)},
	}
	alignment = number("alignment", 32)

	// The line before the layout, up to its type letter: tbaMUD's form, then CircleMUD's.
	flagLines = [][]*slot{
		append(each(circleFlags, "action", "action2", "action3", "action4", "affect", "affect2", "affect3", "affect4"), alignment),
		append(each(circleFlags, "action", "affect"), alignment),
	}
)

// lastVnum and those above it end a mob file.
const lastVnum = 99999

// readMobFiles reads mobs, and the zones and objects that go with their folder.
func (w *world) readMobFiles(files []*File, folder, stem string) {
	w.Format = Circle
	for _, file := range files {
		w.readMobs(file)
	}
	for _, file := range w.companions(folder, stem, zoneFiles) {
		w.readZones(newScanner(file.source))
	}
	if len(w.wields) > 0 {
		for _, file := range w.companions(folder, stem, objectFiles) {
			w.readObjects(newScanner(file.source), tildeEndsLine)
		}
	}
	w.placeInZones()
	w.arm()
}

func (w *world) readMobs(file *File) {
	s := w.open(file)
	if s == nil {
		return
	}
	// Only DikuMUD's reader lets values wrap, and only its files end so.
	mayWrap := strings.HasSuffix(s.text[:s.end().End], "$~")
	for lost := false; !w.tooLarge(); {
		header := s.line()
		vnum, isHeader := vnumOf(header)
		switch {
		case header.Text() == "":
			w.report(fatal(CutOff, s.end(), "the file ends without its closing $; it may have been cut off"))
			return
		case header.Text()[0] == '$' || vnum >= lastVnum || isHeader && s.peekLine().Text() == "$~":
			s.at = header.Start
			w.reportAfterEnd(s, header)
			return
		case !isHeader:
			if !lost {
				w.report(fatal(Broken, header, "a mob must start here with its vnum, such as #3060"))
			}
			lost = true
			continue
		}
		lost = false
		var texts [4]diag.Span
		failure := w.readMob(s, tildeEndsLine, texts[:], mayWrap)
		if failure != nil {
			var retried [4]diag.Span
			s.rewind(header.End)
			if w.readMob(s, tildeDropsLine, retried[:], mayWrap) == nil {
				texts, failure = retried, nil
			}
		}
		if failure == nil {
			w.keep(file, header, vnum, texts[:])
		} else if !w.skipBroken(s, header, vnum, texts[:], failure) {
			return
		}
	}
}

func (w *world) reportAfterEnd(s *scanner, marker diag.Span) {
	var last, first diag.Span
	count := 0
	for line := s.line(); line.Text() != ""; line = s.line() {
		if _, ok := vnumOf(line); ok {
			last = line
		} else if last.Source != nil && isStatLine(line) {
			if count++; count == 1 {
				first = last
			}
		}
	}
	if count > 0 {
		w.report(problem(AfterEnd, first, "%.20s on line %d ends the file, so the server does not load the mobs from here on (%d in all)",
			marker.Text(), marker.Position().Line, count))
	}
}

// readMob drafts the mob whose header has just been read.
func (w *world) readMob(s *scanner, rule tildeRule, texts []diag.Span, mayWrap bool) *Problem {
	d := &w.draft
	d.format = Circle
	d.reset()
	if p := readStrings(s, rule, texts); p != nil {
		return p
	}
	letter, p := d.readFlagLine(s)
	if p != nil {
		return p
	}
	if !mayWrap {
		s.restOfLine()
	}
	numbers := s.peekLine()
	wrapped, p := d.readLines(s, circleLayout)
	if p != nil {
		return p
	}
	if wrapped && !mayWrap {
		d.note(fatal(Syntax, numbers, "this mob's numbers are not on their usual three lines, which stops the boot of any server but DikuMUD"))
	}
	if strings.EqualFold(letter.Text(), "E") {
		d.readKeys(s, letter)
	}
	var triggers int64
	for line := s.peekLine(); !endsRecord(line); line = s.peekLine() {
		if words := within(s.line()); words.token().Text() == "T" {
			triggers++
		} else {
			d.skipUnknown(line)
		}
	}
	d.fields = append(d.fields, numberField("triggers", triggers, letter))
	return nil
}

func endsRecord(line diag.Span) bool {
	text := line.Text()
	return text == "" || text[0] == '#' || text[0] == '$'
}

// readFlagLine returns the type letter that ends it, and stops just after that.
func (d *draft) readFlagLine(s *scanner) (letter diag.Span, failure *Problem) {
	line := s.peekLine()
	if line.Text() == "" {
		return line, fatal(CutOff, s.end(), "the file ends before its flags")
	}
	// The line alone is tried first, and then what follows, for values that wrap.
	for _, end := range [...]int{line.End, len(s.text)} {
		for _, slots := range flagLines {
			d.reset()
			words := within(s.source.Span(line.Start, end))
			misfit := slices.ContainsFunc(slots, func(slot *slot) bool { return d.read(slot, words.token()) != nil })
			if letter = words.token(); misfit || !slices.Contains([]string{"S", "E", "s", "e"}, letter.Text()) {
				continue
			}
			d.fields = append(d.fields, numberField("flag_words", int64(len(slots)/2), line))
			s.at = letter.End
			return letter, nil
		}
	}
	s.at = line.End
	return line, problem(Layout, line, "this layout is not understood; after four strings, each closed by ~, comes `action affect alignment S` or `E`, with four words of each in tbaMUD")
}

const maxKeys = 10_000

// readKeys reads the `Key: value` lines of a mob of type E.
func (d *draft) readKeys(s *scanner, letter diag.Span) {
	fixed := len(d.fields)
	var positions map[string]int
	for line := s.peekLine(); !endsRecord(line); line = s.peekLine() {
		if s.line().Text() == "E" {
			return
		}
		key, value, hasValue := strings.Cut(line.Text(), ":")
		name := table.ColumnName(key)
		if name == "" || !hasValue && strings.ContainsAny(key, " \t") {
			d.skipUnknown(line)
			continue
		}
		if name == "triggers" || strings.HasPrefix(name, "weapon") || slices.ContainsFunc(d.fields[:fixed], func(f Field) bool { return f.Name == name }) {
			name = "e_" + name
		}
		field := keyField(name, s.source.Span(line.End-len(strings.TrimLeft(value, " \t")), line.End))
		if !hasValue {
			field = numberField(name, 1, line)
		}
		if at, repeated := positions[name]; repeated {
			d.fields[at] = field
			continue
		}
		if len(positions) == maxKeys {
			d.note(problem(Layout, line, "this mob is past the limit of %d keys, so the rest are skipped", maxKeys))
			for !endsRecord(s.peekLine()) {
				s.line()
			}
			return
		}
		if positions == nil {
			positions = map[string]int{}
		}
		positions[name], d.fields = len(d.fields), append(d.fields, field)
	}
	if !s.done() {
		d.note(fatal(Syntax, letter, "this mob is of type E, but no line with E alone ends it"))
	}
}

var keySlot = number("the value", 32)

func keyField(name string, value diag.Span) Field {
	number, ok := integer(value.Text())
	if !ok {
		return Field{Name: name, Text: strings.ToValidUTF8(value.Text(), "\uFFFD"), Word: true, Span: value}
	}
	field := numberField(name, number, value)
	field.slot = keySlot
	return field
}
