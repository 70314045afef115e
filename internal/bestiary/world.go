package bestiary

import (
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding"

	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/rules"
)

// A world gathers what a MUD's files say, until it can be joined up by vnum.
type world struct {
	*Bestiary
	names   *encoding.Decoder
	ruleset *rules.Ruleset // may be nil
	only    *File          // if one file was asked for, that file

	layout            *layout
	mob, object       draft
	mobFit, objectFit fit

	mobs    map[int64]bool // that have a record, whether it could be read or not
	objects map[int64]*object
	areas   []*Zone           // of ROM, with those that have no mobs
	resets  [][]reset         // by zone, in the order that they run
	marks   map[int64][]Field // what other sections and files say of mobs
}

func newWorld(b *Bestiary, names encoding.Encoding, r *rules.Ruleset) *world {
	return &world{Bestiary: b, names: names.NewDecoder(), ruleset: r, mobs: map[int64]bool{}, objects: map[int64]*object{}, marks: map[int64][]Field{}}
}

// start takes up the layout for a family of files.
func (w *world) start(family Format) (err error) {
	if w.layout, err = layoutFor(w.ruleset, family); err != nil {
		return err
	}
	w.Format, w.mobFit.only = family, w.only
	w.mob = draft{recordLayout: &w.layout.mob, format: family, tilde: tildeAnywhere}
	w.object = draft{recordLayout: &w.layout.object, format: family, tilde: tildeAnywhere}
	return nil
}

// display returns a string of the file as one line of valid UTF-8.
func (w *world) display(raw string) string {
	text, _ := w.names.String(raw) // decoders replace what they cannot read
	return strings.Join(strings.Fields(text), " ")
}

// open starts on a file of mobs, or returns nil if a server could not read it at all.
func (w *world) open(file *File) *scanner {
	w.Files = append(w.Files, file)
	s := newScanner(file.source)
	if strings.Contains(s.text[:min(len(s.text), 8)], "\x00") {
		w.report(fatal(Layout, file.source.Span(0, 0), "this file is UTF-16 or binary, which no server reads; save it as UTF-8"))
		return nil
	}
	if s.at > 0 {
		w.report(fatal(Syntax, file.source.Span(0, 0), "a byte-order mark stops the server's boot; save the file without one"))
	}
	return s
}

// keep makes a record of the mob that has been drafted.
func (w *world) keep(file *File, header diag.Span, vnum int64) *Record {
	d := &w.mob
	record := &Record{
		ID: strconv.FormatInt(vnum, 10), Name: w.display(d.name.Text()), Keywords: w.display(d.keywords.Text()),
		Span: header, File: file, vnum: vnum,
	}
	if d.name.Source == nil {
		record.Name = "mob " + record.ID
	}
	if d.field(rules.Vnum) == nil {
		d.fields = append(d.fields, Field{Name: rules.Vnum, Text: record.ID, Span: header})
	}
	record.Fields = slices.Clone(d.fields)
	w.Records, w.mobs[vnum] = append(w.Records, record), true
	w.mobFit.count(file, d.extra)
	for _, p := range d.problems {
		p.ID = record.ID
		w.report(p)
	}
	return record
}

// skipBroken reports a mob that did not read and moves to the next one.
// It returns false if the rest of the file is not worth trying.
func (w *world) skipBroken(s *scanner, file *File, header diag.Span, vnum int64, failure *Problem) bool {
	resume := failure.Span.Start
	if line, found := runOn(w.mob.strings); found {
		failure, resume = fatal(Broken, header, "one of its strings is missing or lacks its closing ~"), line.Start
		failure.pattern = w.mob.parts[0][0]
	} else if failure.Kind == CutOff {
		resume = header.End
	}
	w.mobs[vnum] = true
	w.mobFit.count(file, nil)
	w.mobFit.differs(file, vnum, failure)
	failure.ID = strconv.FormatInt(vnum, 10)
	failure.Message = "mob " + failure.ID + " is left out: " + failure.Message
	w.report(failure)
	s.rewind(resume)
	if s.hopeless() {
		w.report(problem(Layout, header, "the layout of this file is not understood, so the rest of it is left out"))
		return false
	}
	return s.skipToRecord() || failure.Kind != CutOff
}

// skipToRecord stops at the next record or the end marker, and reports whether there is one.
func (s *scanner) skipToRecord() bool {
	for line := s.peekLine(); line.Text() != ""; line = s.peekLine() {
		if _, ok := vnumOf(line); ok || isEndMarker(line) {
			return true
		}
		s.line()
	}
	return false
}

func isEndMarker(line diag.Span) bool { return line.Text() == "$" || line.Text() == "$~" }

// runOn returns the line that shows that a string has run on past its mob, if one does:
// the mob's numbers, or the next mob's vnum just before the string's end.
func runOn(texts []diag.Span) (line diag.Span, found bool) {
	for _, text := range texts {
		for lines := within(text); !lines.done(); {
			line := lines.line()
			if _, isHeader := vnumOf(line); isStatLine(line) || isHeader && lines.peekLine().End == text.End {
				return line, true
			}
		}
	}
	return line, false
}

// swallowsMob reports whether a string holds the numbers of one mob and then ends in the start of another.
func swallowsMob(text diag.Span) bool {
	numbers := false
	for lines := within(text); !lines.done(); {
		line := lines.line()
		if _, isHeader := vnumOf(line); isHeader && numbers && lines.peekLine().End == text.End {
			return true
		}
		numbers = numbers || isStatLine(line)
	}
	return false
}

// isStatLine reports whether a line has numbers and then dice, as a mob's level line does.
func isStatLine(line diag.Span) bool {
	words := within(line)
	if len(words.integers()) < 2 {
		return false
	}
	_, _, isDice := diceParts(words.token())
	return isDice
}

// skipUnknown passes a line that a fork has added after a mob, unless it shows a lost mob.
func (d *draft) skipUnknown(line diag.Span) {
	if isStatLine(line) {
		d.note(fatal(Broken, line, "these are the numbers of a mob that has no #vnum line, and it is left out"))
	}
}
