package bestiary

import (
	"math"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/steelyard/steelyard/internal/diag"
)

var romLayout = [][]*slot{
	append(each(romFlags, "act", "affect"), number("alignment", 16), number("group", 16)),
	append([]*slot{number("level", 16), number("hitroll", 16),
		roll("hp", 16, math.MaxInt16), roll("mana", 16, math.MaxInt16), roll("damage", 16, math.MaxInt32)}, each(word, "attack")...),
	{tenths("ac_pierce"), tenths("ac_bash"), tenths("ac_slash"), tenths("ac_exotic")},
	each(romFlags, "offence", "immune", "resist", "vulnerable"),
	append(each(word, "position", "default_position", "sex"), number("wealth", 32)),
	append(each(romFlags, "form", "parts"), each(word, "size", "material")...),
}

// removable is the field that each F line takes flags from, by the line's first three letters.
var removable = map[string]string{
	"act": "act", "aff": "affect", "off": "offence", "imm": "immune", "res": "resist", "vul": "vulnerable", "for": "form", "par": "parts",
}

var (
	smaugSection = regexp.MustCompile(`(?m)^#(FUSSAREA|AUTHOR|RANGES|ECONOMY|REPAIRS)\b`)
	mercFlagLine = regexp.MustCompile(`^[^\s~]+\s+\S+\s+[-+]?\d+\s+[SCV]$`)
	levelRange   = regexp.MustCompile(`^\s*[{\[]\s*(\d{1,4})[\s-]+(\d{1,4})\s*[}\]]`)
)

func (w *world) readAreas(files []*File) {
	w.Format = ROM
	for _, file := range files {
		w.readArea(file)
	}
	w.arm()
}

// readArea reads the sections that bear on mobs, and passes over the others.
func (w *world) readArea(file *File) {
	s := w.open(file)
	if s == nil {
		return
	}
	zone := &Zone{Name: filepath.Base(file.Path), Span: file.source.Span(0, 0)}
	for line := s.line(); line.Text() != ""; line = s.line() {
		if line.Text()[0] != '#' {
			continue
		}
		words := within(line)
		switch section := words.token(); section.Text() {
		case "#$":
			w.reportAfterEnd(s, section)
			return
		case "#FUSSAREA":
			w.report(foreignArea(s, section))
			return
		case "#AREA":
			s.at = section.End
			zone = w.readAreaHeader(s, section)
		case "#AREADATA":
			zone = w.readAreaData(s, section)
		case "#HELPS":
			skipHelps(s)
		case "#MOBOLD":
			w.report(problem(Layout, section, "#MOBOLD holds mobs in Merc's format, which has no numbers but the level; they are left out"))
		case "#MOBILES":
			if !w.readMobiles(s, file, zone) {
				return
			}
		case "#OBJECTS":
			w.readObjects(s, tildeAnywhere)
		case "#RESETS":
			w.readResets(s)
		case "#SPECIALS":
			w.readSpecials(s)
		}
	}
	w.report(fatal(CutOff, s.end(), "the area ends without its closing #$; it may have been cut off"))
}

// foreignArea names the server whose areas look like ROM's but mean something else.
func foreignArea(s *scanner, at diag.Span) *Problem {
	if smaugSection.MatchString(s.text) || !strings.HasSuffix(at.Text(), "S") {
		return problem(Layout, at, "this is a SMAUG area, whose numbers do not mean what ROM's do; only ROM 2.4 areas can be read")
	}
	return problem(Layout, at, "this is a Merc area, and Merc ignores every number of a mob but its level; only ROM 2.4 areas can be read")
}

// readAreaHeader reads a file name, a name, credits and two vnums.
func (w *world) readAreaHeader(s *scanner, section diag.Span) *Zone {
	zone := &Zone{Span: section}
	var texts []string
	for len(texts) < 3 && !endsRecord(s.peekLine()) {
		var text [1]diag.Span
		s.strings(tildeAnywhere, text[:])
		texts = append(texts, text[0].Text())
	}
	if len(texts) > 0 {
		zone.Name = w.display(texts[len(texts)/3])
		zone.setLevels(texts[len(texts)-1])
	}
	if !endsRecord(s.peekLine()) {
		zone.setVnums(within(s.line()))
	}
	return zone
}

// readAreaData reads the header that online editors save.
func (w *world) readAreaData(s *scanner, section diag.Span) *Zone {
	zone := &Zone{Span: section}
	for !endsRecord(s.peekLine()) {
		words := within(s.line())
		switch words.token().Text() {
		case "Name":
			zone.Name = w.display(strings.TrimSuffix(words.restOfLine().Text(), "~"))
		case "Credits":
			zone.setLevels(words.restOfLine().Text())
		case "VNUMs":
			zone.setVnums(words)
		}
	}
	return zone
}

func (z *Zone) setLevels(credits string) {
	if levels := levelRange.FindStringSubmatch(credits); levels != nil {
		z.MinLevel, _ = strconv.Atoi(levels[1])
		z.MaxLevel, _ = strconv.Atoi(levels[2])
	}
}

func (z *Zone) setVnums(line scanner) {
	if vnums := line.integers(); len(vnums) >= 2 {
		z.Number, z.FirstVnum, z.LastVnum = vnums[0]/100, vnums[0], vnums[1]
	}
}

// skipHelps passes whole strings, since a help for builders may quote an area.
func skipHelps(s *scanner) {
	var text [1]diag.Span
	for !endsRecord(s.peekLine()) {
		s.token()
		if !s.strings(tildeAnywhere, text[:]) || strings.HasPrefix(text[0].Text(), "$") {
			return
		}
		s.strings(tildeAnywhere, text[:])
	}
}

func (w *world) readSpecials(s *scanner) {
	for !endsRecord(s.peekLine()) {
		words := within(s.line())
		if words.token().Text() != "M" {
			continue
		}
		if vnum, ok := integer(words.token().Text()); ok {
			name := words.token()
			w.specials[vnum] = Field{Name: "special", Text: lowerWord(name.Text()), Word: true, Span: name}
		}
	}
}

// readMobiles reads the section, and reports whether the rest of the file is worth reading.
func (w *world) readMobiles(s *scanner, file *File, zone *Zone) bool {
	first, extraReported := len(w.Records), false
	for !w.tooLarge() {
		header := s.peekLine()
		vnum, ok := vnumOf(header)
		switch {
		case header.Text() == "":
			return true
		case !ok && header.Text()[0] == '#' && strings.Trim(header.Text(), "#$ABCDEFGHIJKLMNOPQRSTUVWXYZ") == "":
			w.report(fatal(Syntax, header, "#MOBILES must end with #0 before this"))
			return true
		case !ok:
			w.report(fatal(Broken, header, "a mob must start here with its vnum, such as #3060"))
			s.line()
			for !endsRecord(s.peekLine()) {
				s.line()
			}
			continue
		}
		if s.line(); vnum == 0 {
			return true
		}
		var texts [5]diag.Span
		failure := w.readMobile(s, texts[:])
		if failure != nil && failure.Kind == Layout && len(w.Records) == first {
			w.report(foreignArea(s, failure.Span))
			return false
		}
		if failure != nil {
			if !w.skipBroken(s, header, vnum, texts[:], failure) {
				return false
			}
			continue
		}
		if w.draft.extra.Source != nil && !extraReported {
			extraReported = true
			w.draft.note(problem(Layout, w.draft.extra, "this area has more values than ROM 2.4; they are taken to be the last on each line, and skipped"))
		}
		w.keep(file, header, vnum, texts[:]).Zone = zone
		if len(w.Zones) == 0 || w.Zones[len(w.Zones)-1] != zone {
			w.Zones = append(w.Zones, zone)
		}
	}
	return false
}

// readMobile drafts the mob whose header has just been read.
func (w *world) readMobile(s *scanner, texts []diag.Span) *Problem {
	d := &w.draft
	d.format = ROM
	d.reset()
	if p := readStrings(s, tildeAnywhere, texts[:4]); p != nil {
		return p
	}
	if line := s.peekLine(); mercFlagLine.MatchString(line.Text()) {
		return problem(Layout, line, "it has no race, as in a Merc area")
	}
	if p := readStrings(s, tildeAnywhere, texts[4:]); p != nil {
		return p
	}
	race := texts[4]
	if strings.ContainsAny(strings.TrimSpace(race.Text()), "\r\n") {
		return fatal(Broken, race, "its race must be here, closed by ~")
	}
	d.fields = append(d.fields, Field{Name: "race", Text: lowerWord(w.display(race.Text())), Word: true, Span: race})
	if _, p := d.readLines(s, romLayout); p != nil {
		return p
	}
	var triggers int64
	for line := s.peekLine(); line.Text() != "" && line.Text()[0] != '#'; line = s.peekLine() {
		words := within(s.line())
		switch words.token().Text() {
		case "F":
			d.removeFlags(words.token(), words.token())
		case "M":
			triggers++
		default:
			d.skipUnknown(line)
		}
	}
	d.fields = append(d.fields, numberField("triggers", triggers, race))
	return nil
}

// removeFlags applies an F line. The flags are also kept apart, since they cancel the race's too.
func (d *draft) removeFlags(which, flags diag.Span) {
	name := removable[strings.ToLower(which.Text()[:min(3, len(which.Text()))])]
	removed, ok := romFlagBits(flags.Text())
	if name == "" || !ok {
		return
	}
	if !slices.ContainsFunc(d.fields, func(f Field) bool { return f.Name == name+"_removed" }) {
		d.fields = append(d.fields, numberField(name+"_removed", 0, flags))
	}
	for i, field := range d.fields {
		switch bits, _ := strconv.ParseInt(field.Text, 10, 64); field.Name {
		case name:
			d.fields[i].Text = strconv.FormatInt(bits&^removed, 10)
		case name + "_removed":
			d.fields[i].Text = strconv.FormatInt(bits|removed, 10)
		}
	}
}
