package bestiary

import (
	"cmp"
	"path/filepath"
	"slices"
	"sort"
	"strings"

	"github.com/steelyard/steelyard/internal/diag"
)

// readZones reads a .zon file, which in DikuMUD holds every zone.
func (w *world) readZones(s *scanner) {
	for header := s.line(); header.Text() != "" && header.Text()[0] != '$' && !w.tooLarge(); header = s.line() {
		number, ok := vnumOf(header)
		if !ok {
			continue
		}
		if isEndMarker(s.peekLine()) {
			return
		}
		zone := &Zone{Number: int(number), Span: header}
		if !w.readZoneHeader(s, zone) {
			w.report(problem(Layout, header, "this zone's header is not understood, so it gives no gear; after its name comes a line such as `3000 3099 15 2`"))
			continue
		}
		w.Zones = append(w.Zones, zone)
		if !w.readResets(s, zone) {
			w.report(fatal(CutOff, header, "no line with S ends this zone; it may have been cut off"))
		}
	}
}

// readZoneHeader reads up to the zone's first command. Forks add strings and lines of numbers,
// so the vnums are taken from the first line that agrees with the zone's own number, or else the first of all.
func (w *world) readZoneHeader(s *scanner, zone *Zone) bool {
	const mostLines = 32
	var lines []diag.Span
	var names []string
	for range mostLines {
		line := s.peekLine()
		words := within(line)
		if lines != nil && (endsRecord(line) || isCommand(line)) {
			break
		}
		s.line()
		if name, _, isString := strings.Cut(line.Text(), "~"); !isString && len(words.integers()) >= 3 {
			lines = append(lines, line)
		} else if name = w.display(name); name != "" && lines == nil {
			names = append(names, name)
		}
	}
	if lines == nil {
		return false
	}
	if len(names) > 0 {
		zone.Name = names[len(names)-1] // after the builders, in tbaMUD
	}
	agrees := func(line diag.Span) bool {
		w.setVnums(zone, line)
		return zone.FirstVnum/100 == zone.Number && zone.FirstVnum <= zone.LastVnum
	}
	chosen := max(0, slices.IndexFunc(lines, agrees))
	w.setVnums(zone, lines[chosen])
	if values := strings.Fields(lines[chosen].Text()); len(values) >= 10 {
		least, _ := integer(values[8])
		most, _ := integer(values[9])
		zone.MinLevel, zone.MaxLevel = int(max(least, 0)), int(max(most, 0))
	}
	return true
}

func isCommand(line diag.Span) bool {
	words := within(line)
	letter := words.token().Text()
	return len(letter) == 1 && 'A' <= letter[0] && letter[0] <= 'Z' && !strings.HasSuffix(line.Text(), "~")
}

// setVnums reads a line that starts with the zone's lowest and highest vnums, or with only the highest.
func (w *world) setVnums(zone *Zone, line diag.Span) {
	words := within(line)
	numbers := words.integers()
	if len(numbers) > 3 && numbers[0] <= numbers[1] && numbers[0] >= 0 {
		zone.FirstVnum, zone.LastVnum = numbers[0], numbers[1]
		return
	}
	zone.FirstVnum, zone.LastVnum = 100*zone.Number, numbers[0]
	if last := len(w.Zones) - 1; last >= 0 && (w.Zones[last].Span.Source == line.Source || zone.FirstVnum > zone.LastVnum) {
		zone.FirstVnum = w.Zones[last].LastVnum + 1
	}
}

func (z *Zone) holds(vnum int64) bool { return int64(z.FirstVnum) <= vnum && vnum <= int64(z.LastVnum) }

// zonesByVnum returns a function that finds the zone which holds a vnum, or nil.
func zonesByVnum(zones []*Zone) func(vnum int64) *Zone {
	zones = slices.SortedStableFunc(slices.Values(zones), func(a, b *Zone) int { return cmp.Compare(a.FirstVnum, b.FirstVnum) })
	return func(vnum int64) *Zone {
		after := sort.Search(len(zones), func(i int) bool { return int64(zones[i].FirstVnum) > vnum })
		if after == 0 || !zones[after-1].holds(vnum) {
			return nil
		}
		return zones[after-1]
	}
}

// placeInZones gives each mob the zone that its file is named for, unless only another holds its vnum.
func (w *world) placeInZones() {
	holding, numbered := zonesByVnum(w.Zones), map[int]*Zone{}
	for _, zone := range w.Zones {
		numbered[zone.Number] = zone
	}
	for _, record := range w.Records {
		named := numbered[numberInName(filepath.Base(record.File.Path))]
		if record.Zone = named; named == nil || !named.holds(record.vnum) {
			record.Zone = cmp.Or(holding(record.vnum), named)
		}
	}
}
