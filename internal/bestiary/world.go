package bestiary

import (
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding"

	"github.com/steelyard/steelyard/internal/diag"
)

// A world gathers what a MUD's files say, until it can be joined up by vnum.
type world struct {
	*Bestiary
	names    *encoding.Decoder
	draft    draft
	weapons  map[int64]Field   // by object
	wields   map[int64][]int64 // objects, by mob
	specials map[int64]Field   // by mob
}

func newWorld(b *Bestiary, names encoding.Encoding) *world {
	return &world{
		Bestiary: b, names: names.NewDecoder(),
		weapons: map[int64]Field{}, wields: map[int64][]int64{}, specials: map[int64]Field{},
	}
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

// keep makes a record of the draft. Its first two strings are its keywords and its name.
func (w *world) keep(file *File, header diag.Span, vnum int64, texts []diag.Span) *Record {
	record := &Record{
		ID: strconv.FormatInt(vnum, 10), Name: w.display(texts[1].Text()), Keywords: w.display(texts[0].Text()),
		Span: header, File: file, Fields: slices.Clone(w.draft.fields), vnum: vnum,
	}
	w.Records = append(w.Records, record)
	for _, p := range w.draft.problems {
		p.ID = record.ID
		w.report(p)
	}
	return record
}

// skipBroken reports a mob that did not read and moves to the next one.
// It returns false if the rest of the file is not worth trying.
func (w *world) skipBroken(s *scanner, header diag.Span, vnum int64, texts []diag.Span, failure *Problem) bool {
	resume := failure.Span.Start
	if line, found := runOn(texts); found {
		failure, resume = fatal(Broken, header, "one of its four strings is missing or lacks its closing ~"), line.Start
	} else if failure.Kind == CutOff {
		resume = header.End
	}
	failure.ID = strconv.FormatInt(vnum, 10)
	failure.Message = "mob " + failure.ID + " is left out: " + failure.Message
	w.report(failure)
	s.rewind(resume)
	if s.hopeless() {
		w.report(problem(Layout, header, "the layout of this file is not understood, so the rest of it is left out"))
		return false
	}
	for line := s.peekLine(); line.Text() != ""; line = s.peekLine() {
		if _, ok := vnumOf(line); ok || isEndMarker(line) {
			return true
		}
		s.line()
	}
	return failure.Kind != CutOff
}

func isEndMarker(line diag.Span) bool { return line.Text() == "$" || line.Text() == "$~" }

// readStrings reads a mob's strings, and notices one that has swallowed the next mob's start.
func readStrings(s *scanner, rule tildeRule, texts []diag.Span) *Problem {
	if !s.strings(rule, texts) {
		return fatal(CutOff, s.end(), "the file ends before the ~ that closes one of its strings")
	}
	if strings.HasPrefix(texts[0].Text(), "#") && strings.ContainsAny(texts[0].Text(), "\r\n") {
		return fatal(Broken, texts[0], "the next mob starts where its keywords should be")
	}
	return nil
}

// runOn returns the line that shows that a string has run on past its mob, if one does:
// the mob's numbers, or the next mob's vnum just before the string's end.
func runOn(texts []diag.Span) (line diag.Span, found bool) {
	for _, text := range texts {
		if text.Source == nil {
			break
		}
		for lines := within(text); !lines.done(); {
			line := lines.line()
			if _, isHeader := vnumOf(line); isStatLine(line) || isHeader && lines.peekLine().End == text.End {
				return line, true
			}
		}
	}
	return line, false
}

// isStatLine reports whether a line has numbers and then dice, as a mob's level line does.
func isStatLine(line diag.Span) bool {
	words := within(line)
	if len(words.integers()) < 2 {
		return false
	}
	return new(draft).readDice(circleHitPoints, words.token())
}

// skipUnknown passes a line that a fork has added after a mob, unless it shows a lost mob.
func (d *draft) skipUnknown(line diag.Span) {
	if isStatLine(line) {
		d.note(fatal(Broken, line, "these are the numbers of a mob that has no #vnum line, and it is left out"))
	}
}

// arm gives each mob its weapon and its special procedure.
func (w *world) arm() {
	for _, record := range w.Records {
		for _, object := range w.wields[record.vnum] {
			if weapon, ok := w.weapons[object]; ok {
				record.Fields = append(record.Fields, weapon,
					numberField("weapon_count", weapon.Dice[0].Count, weapon.Span), numberField("weapon_sides", weapon.Dice[0].Sides, weapon.Span))
				break
			}
		}
		if special, ok := w.specials[record.vnum]; ok {
			record.Fields = append(record.Fields, special)
		}
	}
}
