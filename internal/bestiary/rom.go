package bestiary

import (
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/steelyard/steelyard/internal/diag"
)

var (
	smaugSection = regexp.MustCompile(`(?m)^#(FUSSAREA|AUTHOR|RANGES|ECONOMY|REPAIRS)\b`)
	mercFlagLine = regexp.MustCompile(`^[^\s~]+\s+\S+\s+[-+]?\d+\s+[SCV]$`)
	levelRange   = regexp.MustCompile(`^\s*[{\[]\s*(\d{1,4})[\s-]+(\d{1,4})\s*[}\]]`)
)

func (w *world) readAreas(files []*File) error {
	if err := w.start(ROM); err != nil {
		return err
	}
	for _, file := range files {
		w.readArea(file)
	}
	if err := w.misfit(); err != nil {
		return err
	}
	return w.populate()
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
			w.areas = append(w.areas, zone)
		case "#AREADATA":
			zone = w.readAreaData(s, section)
			w.areas = append(w.areas, zone)
		case "#HELPS":
			skipHelps(s)
		case "#MOBOLD":
			w.report(problem(Layout, section, "#MOBOLD holds mobs in Merc's format, which has no numbers but the level; they are left out"))
		case "#MOBILES":
			if !w.readMobiles(s, file, zone) {
				return
			}
		case "#OBJECTS":
			w.readObjects(s)
		case "#RESETS":
			w.readResets(s, zone)
		case "#SHOPS":
			w.readAreaShops(s)
		case "#SPECIALS":
			w.readSpecials(s)
		}
	}
	w.report(fatal(CutOff, s.end(), "the area ends without its closing #$; it may have been cut off"))
}

// mercLine returns the line of flags that follows a mob's four strings in Merc and SMAUG, where ROM has its race.
func mercLine(header diag.Span) (line diag.Span, found bool) {
	s := newScanner(header.Source)
	s.at = header.End
	for range 4 {
		s.string(tildeAnywhere)
	}
	line = s.line()
	return line, mercFlagLine.MatchString(line.Text())
}

// foreignArea names the server whose areas look like ROM's but mean something else.
func foreignArea(s *scanner, at diag.Span) *Problem {
	if smaugSection.MatchString(s.text) || !strings.HasSuffix(at.Text(), "S") {
		return problem(Layout, at, "this is a SMAUG area, whose numbers do not mean what ROM's do; no built-in reads it (see "+layoutsPage+")")
	}
	return problem(Layout, at, "this is a Merc area, and Merc ignores every number of a mob but its level; no built-in reads it (see "+layoutsPage+")")
}

// readAreaHeader reads a file name, a name, credits and two vnums.
func (w *world) readAreaHeader(s *scanner, section diag.Span) *Zone {
	zone := &Zone{Span: section}
	var texts []string
	for len(texts) < 3 && !endsRecord(s.peekLine()) {
		text, _ := s.string(tildeAnywhere)
		texts = append(texts, text.Text())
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
	for !endsRecord(s.peekLine()) {
		s.token()
		if keywords, closed := s.string(tildeAnywhere); !closed || strings.HasPrefix(keywords.Text(), "$") {
			return
		}
		s.string(tildeAnywhere)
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
			w.mark(vnum, name, Field{Name: "special", Text: lowerWord(name.Text()), Word: true, Span: name})
		}
	}
}

// readMobiles reads the section, and reports whether the rest of the file is worth reading.
func (w *world) readMobiles(s *scanner, file *File, zone *Zone) bool {
	first := len(w.Records)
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
		failure := w.mob.readParts(s)
		if failure == nil {
			failure = w.mob.readEntries(s)
		}
		if failure != nil && len(w.Records) == first {
			if line, found := mercLine(header); found && w.layout.isStock() {
				w.report(foreignArea(s, line))
				return false
			}
		}
		if failure != nil {
			if !w.skipBroken(s, file, header, vnum, failure) {
				return false
			}
			continue
		}
		w.keep(file, header, vnum).Zone = zone
		if zone.LastVnum == 0 && len(w.Records) == first+1 {
			zone.Number = int(vnum / 100) // its header gives no vnums
		}
		if len(w.Zones) == 0 || w.Zones[len(w.Zones)-1] != zone {
			w.Zones = append(w.Zones, zone)
		}
	}
	return false
}
