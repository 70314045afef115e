package bestiary

import (
	"slices"
	"strings"

	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/rules"
	"github.com/steelyard/steelyard/internal/table"
)

// readMobFiles reads mobs, and the zones, objects and shops that go with their folder.
func (w *world) readMobFiles(files []*File, folder, stem string) error {
	if err := w.start(Circle); err != nil {
		return err
	}
	for _, file := range files {
		w.readMobs(file)
	}
	if err := w.misfit(); err != nil {
		return err
	}
	for _, s := range w.companions(folder, stem, zoneFiles) {
		w.readZones(s)
	}
	if len(w.resets) > 0 {
		for _, s := range w.companions(folder, stem, objectFiles) {
			w.readObjects(s)
		}
	}
	for _, s := range w.companions(folder, stem, shopFiles) {
		w.readShops(s)
	}
	w.placeInZones()
	return w.populate()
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
		case header.Text()[0] == '$' || vnum > w.layout.lastVnum || isHeader && s.peekLine().Text() == "$~":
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
		d := &w.mob
		if failure := d.readWithEitherTilde(s, d.readMob); failure != nil {
			if !w.skipBroken(s, file, header, vnum, failure) {
				return
			}
			continue
		}
		if d.wrapped != nil && !mayWrap {
			at := d.wrapped.Span.Source.Line(d.wrapped.Span.Position().Line)
			d.note(fatal(Syntax, at, "this mob's numbers are not on the layout's lines, which stops the boot of any server but DikuMUD"))
			w.mobFit.differs(file, vnum, d.wrapped)
		}
		w.keep(file, header, vnum)
	}
}

// readWithEitherTilde reads a record as tbaMUD would, and failing that as CircleMUD would.
func (d *draft) readWithEitherTilde(s *scanner, read func(*scanner) *Problem) *Problem {
	start := s.at
	d.tilde = tildeEndsLine
	failure := read(s)
	if failure == nil {
		return nil
	}
	texts := slices.Clone(d.strings)
	s.rewind(start)
	if d.tilde = tildeDropsLine; read(s) == nil {
		return nil
	}
	d.strings = texts
	return failure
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
	advice := ""
	if _, isVnum := vnumOf(marker); isVnum {
		advice = "; if yours takes higher vnums, raise the layout's limits.vnum (" + layoutsPage + ")"
	}
	if count > 0 {
		w.report(problem(AfterEnd, first, "%.20s on line %d ends the file, so the server does not load the mobs from here on (%d in all)%s",
			marker.Text(), marker.Position().Line, count, advice))
	}
}

// readMob drafts the mob whose header has just been read.
func (d *draft) readMob(s *scanner) *Problem {
	if p := d.readParts(s); p != nil {
		return p
	}
	// The field that says whether keys follow.
	kind := Field{Span: s.source.Span(s.at, s.at)}
	if field := d.field("kind"); field != nil {
		kind = *field
		d.fields = slices.DeleteFunc(d.fields, func(f Field) bool { return f.Name == kind.Name })
	}
	words := int64(1)
	if d.field("affect4") != nil {
		words = 4
	}
	d.fields = append(d.fields, numberField("flag_words", words, kind.Span))
	fixed, inKeys := len(d.fields), kind.Text != "s"
	for line := s.peekLine(); !endsRecord(line); line = s.peekLine() {
		if inKeys && line.Text() == "E" {
			s.line()
			inKeys = false
		} else if known, failure := d.readEntry(s, line); failure != nil {
			return failure
		} else if !known && (!inKeys || !d.readKey(line, fixed)) {
			d.skipUnknown(s.line())
		} else if !known {
			s.line()
		}
	}
	if inKeys && kind.Text == "e" && !s.done() {
		d.note(fatal(Syntax, kind.Span, "this mob is of type E, but no line with E alone ends it"))
	}
	return nil
}

func endsRecord(line diag.Span) bool {
	text := line.Text()
	return text == "" || text[0] == '#' || text[0] == '$'
}

var keySlot = &slot{Slot: rules.Slot{Name: "the value", Type: rules.SlotNumber}, least: -1 << 31, most: 1<<31 - 1}

// readKey reads a `Key: value` line, if this is one. It may not hide the first fixed fields.
func (d *draft) readKey(line diag.Span, fixed int) bool {
	key, value, hasValue := strings.Cut(line.Text(), ":")
	name := table.ColumnName(key)
	if name == "" || !hasValue && strings.ContainsAny(key, " \t") {
		return false
	}
	if strings.HasPrefix(name, weaponField) || fieldIn(d.fields[:fixed], name) != nil {
		name = "e_" + name
	}
	field := numberField(name, 1, line)
	if hasValue {
		at := line.Source.Span(line.End-len(strings.TrimLeft(value, " \t")), line.End)
		if field = wordOrNumber(name, at.Text(), at); !field.Word {
			field.slot = keySlot
		}
	}
	d.add(field, false)
	return true
}
